"""Declaring a command's options, and those that several commands share.

Typer reads a command's options from its signature. Here an option is a value instead, so that it
can be declared once and given to several commands with `@takes`.
"""

import inspect
import json
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, TypeVar

from typer import Option
from typer.core import TyperCommand, TyperGroup

from imagenet_wiki.options import FLAGS, BuildOptions, type_of_option
from imagenet_wiki.support import printable

# These are options by their keyword, each as its annotation and its default. `|` joins them.
Options = dict[str, tuple[Any, Any]]
CommandFunction = TypeVar("CommandFunction", bound=Callable[..., None])
REQUIRED = inspect.Parameter.empty


def option(
    flag: str, kind: Any, default: Any, help: str, metavar: str | None = None, **more: Any
) -> Options:
    """Declare one option, whose value has the type `kind`. `more` goes to Typer's `Option`.

    The command gets the value under the flag's name, as `dump_dir` for `--dump-dir`, unless
    `keyword=` gives another.
    """
    keyword = more.pop("keyword", flag.lstrip("-").replace("-", "_"))
    return {keyword: (Annotated[kind, Option(flag, help=help, metavar=metavar, **more)], default)}


def from_build(*names: str, in_panels: bool = False) -> Options:
    """Declare these fields of `BuildOptions` as options. `in_panels` groups them in `--help`."""
    options: Options = {}
    for name in names:
        flag = FLAGS[name]
        options |= option(
            f"--{name.replace('_', '-')}",
            _type_on_command_line(name),
            getattr(BuildOptions, name, REQUIRED),
            flag.help,
            flag.metavar,
            rich_help_panel=flag.panel if in_panels else None,
            envvar=flag.envvar,
            min=flag.minimum,
            max=flag.maximum,
        )
    return options


def _type_on_command_line(name: str) -> Any:
    """Return the one type that Typer is to parse, for a field that in Python may take several."""
    flag = FLAGS[name]
    python_type = type_of_option(name)
    if flag.may_repeat:
        return list[str] | None
    if flag.metavar in ("DIR", "FILE"):
        return Path | None
    if python_type in (bool, int | None, float | None):
        return python_type
    return str | None


def takes(*groups: Options) -> Callable[[CommandFunction], CommandFunction]:
    """Give a command these options too. Those that it does not name arrive in its `**options`."""
    added = {name: entry for group in groups for name, entry in group.items()}

    def extend_signature(command: CommandFunction) -> CommandFunction:
        own = {
            parameter.name: (parameter.annotation, parameter.default)
            for parameter in inspect.signature(command).parameters.values()
            if parameter.kind != parameter.VAR_KEYWORD and parameter.name not in added
        }
        parameters = [
            inspect.Parameter(
                name, inspect.Parameter.KEYWORD_ONLY, annotation=kind, default=default
            )
            for name, (kind, default) in (own | added).items()
        ]
        command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        return command

    return extend_signature


JSON = option("--json", bool, False, "Print the result as JSON.")
OFFLINE = from_build("offline")
CACHE = from_build("work", "offline")
LAST_BUILD = from_build("curation", "work", "offline")
WORKERS = from_build("workers")
CLUSTER = from_build("workers", "scheduler")
COLUMN = from_build("column")
KIND = from_build("kind")
TEMPLATE = from_build("template")
WIKI_API = from_build("api", "contact")
FORCE_HELP = "Replace a file that was edited, or that we did not write."
FORCE = option("--force", bool, False, FORCE_HELP)


class _PlainFlags:
    """Some versions of Typer print <bool> in `--help` beside a flag that takes no value."""

    def get_params(self, ctx: Any) -> list[Any]:
        """Return the command's parameters, with no such placeholder on any flag."""
        params = super().get_params(ctx)  # type: ignore[misc]
        for param in params:
            if getattr(param, "is_flag", False):
                param.metavar = ""
        return params


class Command(_PlainFlags, TyperCommand):
    pass


class CommandGroup(_PlainFlags, TyperGroup):
    pass


def print_json(value: Any) -> None:
    print_result(True, value)


def print_result(as_json: bool, value: Any, *lines: str) -> None:
    """Print a command's result: `value` as JSON for `--json`, and otherwise the `lines` of text."""
    print(json.dumps(value, indent=2, default=str) if as_json else printable("\n".join(lines)))
