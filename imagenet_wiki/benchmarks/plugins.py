"""Users' own models and encoders, as MODULE:FUNCTION.

Only `load` imports anything, and it is given only what a command line or a call names. A name that
comes from a file finds nothing here unless it was loaded in that way.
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

from imagenet_wiki.support import Error, file_digest

_CODE = re.compile(r"\w+(\.\w+)*:\w+(\.\w+)*")


@dataclass(frozen=True, eq=False)
class Plugin:
    name: str
    target: Any
    version: str  # changes with the code, so that an edited model is run again


_loaded: dict[str, Plugin] = {}


def is_code(name: str) -> bool:
    return bool(_CODE.fullmatch(name))


def load(given: Any) -> str:
    """The name by which an experiment knows a model or encoder: a name, a path, or the thing."""
    if not isinstance(given, str | Path):
        name, module = _name_of(given)
        return _register(name, given, module)
    if not is_code(name := str(given)):
        return name
    module = _import(name)
    try:
        target = attrgetter(name.partition(":")[2])(module)
    except AttributeError as error:
        raise Error(f"{name}: {error}.") from None
    return _register(name, target, module)


def loaded(name: str) -> Plugin:
    if name not in _loaded:
        raise Error(f"{name} is code, which is run only if the command line or the call names it.")
    return _loaded[name]


def _import(name: str) -> ModuleType:
    wanted = name.partition(":")[0]
    if (here := str(Path.cwd())) not in sys.path:
        sys.path.append(here)  # As `python -m` has it, but last, so that it hides no library.
    try:
        return import_module(wanted)
    except ModuleNotFoundError as error:
        if not f"{wanted}.".startswith(f"{error.name}."):
            raise  # A fault within their module, whose traceback they will want.
        hint = " Leave out the .py." if wanted.endswith(".py") else ""
        raise Error(f"{name}: {wanted} is neither installed nor in this folder.{hint}") from None


def _name_of(target: Any) -> tuple[str, ModuleType | None]:
    """And its module, if it stands at the top of one."""
    function = target if callable(target) else getattr(target, "fit", None) or target
    module = inspect.getmodule(function)
    place = module.__name__ if module else "code"
    for name, value in vars(module).items() if module else ():
        if value is target:
            return f"{place}:{name}", module
    stem = f"{place}:" + re.sub(r"\W", "", getattr(function, "__name__", type(function).__name__))
    names = (stem + (f"_{n}" if n > 1 else "") for n in range(1, len(_loaded) + 2))
    return next(n for n in names if n not in _loaded or _loaded[n].target == target), None


def _register(name: str, target: Any, module: ModuleType | None) -> str:
    if name not in _loaded or _loaded[name].target != target:
        _loaded[name] = Plugin(name, target, _version(module))
    return name


def _version(module: ModuleType | None) -> str:
    """Of its file or its package. A closure or a notebook's cell has none that lasts."""
    from imagenet_wiki.benchmarks.cache import digest

    if not module or not Path(file := getattr(module, "__file__", None) or "").is_file():
        return uuid.uuid4().hex[:16]
    folders = getattr(sys.modules.get(module.__name__.partition(".")[0]), "__path__", [])
    files = sorted(path for folder in folders for path in Path(folder).rglob("*.py"))
    return digest([file_digest(path) for path in files or [Path(file)]])
