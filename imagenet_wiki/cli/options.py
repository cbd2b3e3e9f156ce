"""Options that several commands share, in groups."""

import inspect
import json
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, TypeVar

from typer import Option
from typer.core import TyperCommand, TyperGroup

from imagenet_wiki.support import WORK, printable

Options = dict[str, tuple[Any, Any]]  # by keyword: the annotation and the default
F = TypeVar("F", bound=Callable[..., None])
REQUIRED = inspect.Parameter.empty


def option(
    flag: str, kind: Any, default: Any, help: str, metavar: str | None = None, **more: Any
) -> Options:
    """One option. Its keyword is its flag's name, unless `keyword` gives another."""
    keyword = more.pop("keyword", flag.lstrip("-").replace("-", "_"))
    return {keyword: (Annotated[kind, Option(flag, help=help, metavar=metavar, **more)], default)}


def takes(*groups: Options) -> Callable[[F], F]:
    """Give a command these options too. Those that it does not name arrive in its `**options`."""

    def extend(command: F) -> F:
        shared = {name: entry for group in groups for name, entry in group.items()}
        own = inspect.signature(command).parameters.values()
        given = {p.name: (p.annotation, p.default) for p in own if p.kind != p.VAR_KEYWORD}
        entries = {name: entry for name, entry in given.items() if name not in shared} | shared
        command.__annotations__ = {name: kind for name, (kind, _) in entries.items()}
        command.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
            [
                inspect.Parameter(
                    name, inspect.Parameter.KEYWORD_ONLY, annotation=kind, default=default
                )
                for name, (kind, default) in entries.items()
            ]
        )
        return command

    return extend


JSON = option("--json", bool, False, "Print the result as JSON.")
OFFLINE = option("--offline", bool, False, "Open no connection.", envvar="IMAGENET_WIKI_OFFLINE")
CACHE = option("--work", Path, WORK, "The work folder: a cache, safe to delete.", "DIR") | OFFLINE
_LOGS = "The folder of decision logs. By default the last build's, or else curation."
LAST_BUILD = option("--curation", Path | None, None, _LOGS, "DIR") | CACHE
WORKERS = option("--workers", int | None, None, "Processes.", "N", min=1, show_default="all cores")
CLUSTER = WORKERS | option("--scheduler", str | None, None, "Scan on this Dask cluster.", "ADDRESS")
BEST_GUESS_HELP = "Give each pending class its top candidate."
BEST_GUESS = option("--best-guess", bool, False, BEST_GUESS_HELP)
COLUMN = option(
    "--column", str | None, None, "The class file's column or key with the names.", "NAME"
)
KIND = option("--kind", str | None, None, "What all the classes are: bird, food, flower.", "WORD")
WIKI_API = option("--api", str | None, None, "The wiki's api.php.", "URL") | option(
    "--contact", str | None, None, "Your email or URL, for Wikimedia.", "ADDRESS"
)
_FRAME = 'A prompt with {} for the name, such as "a satellite photo of {}." May be repeated.'
TEMPLATE = option("--template", list[str] | None, None, _FRAME, "TEXT")
FORCE_HELP = "Replace a file that was edited, or that we did not write."
FORCE = option("--force", bool, False, FORCE_HELP)
BROADER_HELP = "Give a class without an article a broader one."
BROADER = option("--broader", bool, False, BROADER_HELP)


class PlainFlags:
    def get_params(self, ctx: Any) -> list[Any]:
        """A flag takes no value, but some versions of Typer print <bool> beside it."""
        params = super().get_params(ctx)  # type: ignore[misc]
        for param in params:
            param.metavar = "" if getattr(param, "is_flag", False) else param.metavar
        return params


class Command(PlainFlags, TyperCommand):
    pass


class CommandGroup(PlainFlags, TyperGroup):
    pass


def print_json(value: Any) -> None:
    print_result(True, value)


def print_result(as_json: bool, value: Any, *lines: str) -> None:
    print(json.dumps(value, indent=2, default=str) if as_json else printable("\n".join(lines)))
