"""The zero-shot models. base.py has their interface, and ../registry.py lists them."""

from pkgutil import resolve_name
from typing import Any

from imagenet_wiki.benchmarks.experiment import Experiment
from imagenet_wiki.benchmarks.models.base import Model
from imagenet_wiki.benchmarks.models.own import plugin_as_model
from imagenet_wiki.benchmarks.plugins import find_plugin, is_plugin_name
from imagenet_wiki.benchmarks.registry import MODELS
from imagenet_wiki.support.validation import validate_as


def find_model(name: str) -> Model:
    """Return the Model for a value of `--model`: a built-in name, or a loaded MODULE:FUNCTION."""
    if is_plugin_name(name):
        return plugin_as_model(find_plugin(name))
    return resolve_name(f"{__name__}.{MODELS[name]}")


def resolve_settings(experiment: Experiment) -> Any:
    """Return the checked settings of the experiment's model, as an object of its Settings class.

    The experiment's own settings override its preset's, which override the model's defaults.
    """
    model = find_model(experiment.model)
    preset = model.paper if experiment.preset == "paper" else {}
    return validate_as(
        model.settings, preset | experiment.settings, f"Settings of {experiment.model}"
    )
