"""Plugins: users' own models and encoders, named as MODULE:FUNCTION.

Only `load` imports anything, and it is given only what a command line or a Python call names. A
name that comes from a file, such as a recipe or a record, can therefore never make us run code.
"""

import inspect
import re
import sys
import uuid
from dataclasses import dataclass
from importlib import import_module
from operator import attrgetter
from pathlib import Path
from types import ModuleType
from typing import Any

from imagenet_wiki.benchmarks.cache import DIGEST_LENGTH, digest
from imagenet_wiki.support import Error, file_digest

# Two dotted names with a colon between them, such as "mine:fit" or "my.models:Ridge.fit".
_PLUGIN_NAME = re.compile(r"\w+(\.\w+)*:\w+(\.\w+)*")


@dataclass(frozen=True, eq=False)
class Plugin:
    """A user's function or object, once it is loaded."""

    name: str  # MODULE:FUNCTION
    target: Any  # a function, a `Model` or an `Encoder`
    version: str  # changes with the code, so that an edited model is run again


# The plugins that this process has loaded, by name.
_loaded: dict[str, Plugin] = {}


def is_plugin_name(name: str) -> bool:
    """Tell whether a name has the form MODULE:FUNCTION."""
    return bool(_PLUGIN_NAME.fullmatch(name))


def load(given: Any) -> str:
    """Load a model or encoder if it is a plugin, and return the name that experiments know it by.

    `given` may be MODULE:FUNCTION, which is imported, or the function or object itself, which is
    given such a name. Anything else, such as "ridge" or a path, is only returned as a string.
    """
    if not isinstance(given, str | Path):
        name, module = _name_target(given)
        _register(name, given, module)
        return name
    name = str(given)
    if not is_plugin_name(name):
        return name
    module = _import_module_of(name)
    try:
        target = attrgetter(name.partition(":")[2])(module)
    except AttributeError as error:
        raise Error(f"{name}: {error}.") from None
    _register(name, target, module)
    return name


def find_plugin(name: str) -> Plugin:
    """Return a plugin that `load` has already loaded. This never imports anything."""
    if name not in _loaded:
        raise Error(f"{name} is code, which is run only if the command line or the call names it.")
    return _loaded[name]


def _import_module_of(plugin_name: str) -> ModuleType:
    """Import the MODULE of MODULE:FUNCTION, which is installed or lies in the current folder."""
    module_name = plugin_name.partition(":")[0]
    current_folder = str(Path.cwd())
    if current_folder not in sys.path:
        # `python -m` adds this folder too. Here it comes last, so that it hides no library.
        sys.path.append(current_folder)
    try:
        return import_module(module_name)
    except ModuleNotFoundError as error:
        if not f"{module_name}.".startswith(f"{error.name}."):
            # The module exists, and an import inside it failed. Its author needs the traceback.
            raise
        hint = " Leave out the .py." if module_name.endswith(".py") else ""
        raise Error(
            f"{plugin_name}: {module_name} is neither installed nor in this folder.{hint}"
        ) from None


def _name_target(target: Any) -> tuple[str, ModuleType | None]:
    """Make up a MODULE:FUNCTION name for a function or object that a Python call passed.

    Also return its module if it is defined at that module's top level, and otherwise None.
    Different closures with one name are told apart by number: "mine:fit", "mine:fit_2".
    """
    function = target
    if not callable(target) and getattr(target, "fit", None):
        function = target.fit
    module = inspect.getmodule(function)
    if module:
        for attribute, value in vars(module).items():
            if value is target:
                return f"{module.__name__}:{attribute}", module

    module_name = module.__name__ if module else "code"
    function_name = re.sub(r"\W", "", getattr(function, "__name__", type(function).__name__))
    name = f"{module_name}:{function_name}"
    number = 1
    while name in _loaded and _loaded[name].target != target:
        number += 1
        name = f"{module_name}:{function_name}_{number}"
    return name, None


def _register(name: str, target: Any, module: ModuleType | None) -> None:
    """Remember `target` under `name`. If it is there already, it keeps its version."""
    if name not in _loaded or _loaded[name].target != target:
        _loaded[name] = Plugin(name, target, _code_version(module))


def _code_version(module: ModuleType | None) -> str:
    """Return a digest of the module's source, or of its whole package's if it is in one.

    Code without a file, such as a closure or a notebook's cell, gets a random version, so its
    results are not reused by another process.
    """
    source_file = Path(getattr(module, "__file__", None) or "")
    if not module or not source_file.is_file():
        return uuid.uuid4().hex[:DIGEST_LENGTH]
    top_package = sys.modules.get(module.__name__.partition(".")[0])
    folders = getattr(top_package, "__path__", [])
    package_files = sorted(path for folder in folders for path in Path(folder).rglob("*.py"))
    return digest([file_digest(path) for path in package_files or [source_file]])
