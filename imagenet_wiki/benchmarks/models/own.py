"""A user's own model, `--model MODULE:FUNCTION`: a function from a Task to a scorer.

docs/your-own.md has an example.
"""

import inspect
from functools import cache, partial
from inspect import Parameter
from typing import Any

from optuna import Trial
from pydantic import create_model

from imagenet_wiki.benchmarks.models.base import Model, Scorer, Settings, Task, TextSettings
from imagenet_wiki.benchmarks.plugins import Plugin
from imagenet_wiki.support import Error

# A number is searched from its default divided by this, to its default times this.
_SEARCH_FACTOR = 10


@cache
def plugin_as_model(plugin: Plugin) -> Model:
    """Wrap the user's function as a Model. If it is a Model already, return that.

    The function is either `fit(task, settings)`, as ours are, or has a keyword with a default for
    each of its settings, as in `fit(task, sharpness=10.0)`.
    """
    function = plugin.target
    if isinstance(function, Model):
        return function
    parameters = _parameters_after_task(plugin)
    required = [parameter for parameter in parameters if parameter.default is Parameter.empty]

    if len(parameters) == 1 and required:
        annotation = parameters[0].annotation
        is_settings_class = isinstance(annotation, type) and issubclass(annotation, Settings)
        settings_class = annotation if is_settings_class else TextSettings
        return Model(function, settings_class, partial(_search_near_defaults, settings_class))
    if required:
        raise Error(f"{plugin.name}: give {required[0].name} a default, since it is a setting.")

    fields: dict[str, Any] = {
        parameter.name: (_type_of(parameter), parameter.default) for parameter in parameters
    }
    settings_class = create_model("OwnSettings", __base__=TextSettings, **fields)

    def fit(task: Task, settings: Settings) -> Scorer:
        return function(task, **{name: getattr(settings, name) for name in fields})

    return Model(fit, settings_class, partial(_search_near_defaults, settings_class))


def _parameters_after_task(plugin: Plugin) -> list[Parameter]:
    """Return the function's parameters after its first, without any *args and **kwargs."""
    parameters = []
    if callable(plugin.target):
        parameters = list(inspect.signature(plugin.target, eval_str=True).parameters.values())
    if not parameters:
        raise Error(f"{plugin.name} is not a function of a Task. See docs/your-own.md.")
    variadic = (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)
    return [parameter for parameter in parameters[1:] if parameter.kind not in variadic]


def _type_of(parameter: Parameter) -> Any:
    """Return the parameter's annotation or, if it has none, the type of its default."""
    if parameter.annotation is not Parameter.empty:
        return parameter.annotation
    return Any if parameter.default is None else type(parameter.default)


def _search_near_defaults(settings_class: type[Settings], trial: Trial) -> dict[str, Any]:
    """Draw one trial's settings: each boolean, and each positive number near its default."""
    settings: dict[str, Any] = {}
    for name, field in settings_class.model_fields.items():
        if field.is_required():
            continue
        if field.annotation is bool:
            settings[name] = trial.suggest_categorical(name, (False, True))
        elif field.annotation is int and field.default > 0:
            low = max(1, field.default // _SEARCH_FACTOR)
            settings[name] = trial.suggest_int(name, low, field.default * _SEARCH_FACTOR, log=True)
        elif field.annotation is float and field.default > 0:
            low = field.default / _SEARCH_FACTOR
            high = field.default * _SEARCH_FACTOR
            settings[name] = trial.suggest_float(name, low, high, log=True)
    return settings
