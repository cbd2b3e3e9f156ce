"""The zero-shot models. base.py has their interface, and ../registry.py lists them."""

from pkgutil import resolve_name
from typing import Any

from imagenet_wiki.benchmarks.experiment import Experiment
from imagenet_wiki.benchmarks.models.base import Model
from imagenet_wiki.benchmarks.models.own import as_model
from imagenet_wiki.benchmarks.plugins import is_code, loaded
from imagenet_wiki.benchmarks.registry import MODELS
from imagenet_wiki.support.validation import parse


def find_model(name: str) -> Model:
    return as_model(loaded(name)) if is_code(name) else resolve_name(f"{__name__}.{MODELS[name]}")


def resolve_settings(experiment: Experiment) -> Any:
    """The model's defaults, under the preset, under the experiment's own settings."""
    model = find_model(experiment.model)
    preset = model.paper if experiment.preset == "paper" else {}
    return parse(model.settings, preset | experiment.settings, f"Settings of {experiment.model}")
