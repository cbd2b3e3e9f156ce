"""The zero-shot models, by the name that `--model` takes."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from imagenet_wiki.benchmarks.experiment import Experiment, parse
from imagenet_wiki.benchmarks.models import cada_vae, conse, grounded, linear, simple
from imagenet_wiki.benchmarks.models.base import Scorer, Settings, Task


@dataclass(frozen=True)
class Model:
    fit: Callable[[Task, Any], Scorer]
    settings: type[Settings]
    # What `--preset paper` changes.
    paper: dict[str, Any] = field(
        default_factory=lambda: {"image_scaling": "raw", "text_scaling": "raw"}
    )


MODELS = {
    "simple": Model(simple.fit, simple.SimpleSettings, simple.PAPER),
    "cada-vae": Model(cada_vae.fit, cada_vae.CadaSettings, cada_vae.PAPER),
    "grounded": Model(grounded.fit, grounded.GroundedSettings, grounded.PAPER),
    "eszsl": Model(linear.fit_eszsl, linear.EszslSettings),
    "conse": Model(conse.fit, conse.ConseSettings),
    "ridge": Model(linear.fit_ridge, linear.RidgeSettings),
}


def resolve_settings(experiment: Experiment) -> Any:
    """The model's defaults, under the preset, under the experiment's own settings."""
    model = MODELS[experiment.model]
    preset = model.paper if experiment.preset == "paper" else {}
    return parse(model.settings, preset | experiment.settings, f"Settings of {experiment.model}")
