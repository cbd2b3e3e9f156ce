"""The command `diff`."""

from collections.abc import Callable, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument

import imagenet_wiki
from imagenet_wiki.cli import options as o

if TYPE_CHECKING:
    from imagenet_wiki.dataset.diff import Change, Diff, TextChange

_LISTED = 20  # classes for each kind of change, unless --all is given
# Each key is a field of `Diff`. The changes that most need a look come first.
_HEADINGS = {
    "shrank": "Text shrank to half or less, as a vandalised page does",
    "lost": "Lost their article",
    "changed": "Changed article",
    "gained": "Gained an article",
    "removed": "Only in the old export",
    "added": "Only in the new export",
    "split": "Changed split",
    "status": "Changed status",
    "relabelled": "Changed label",
    "moved": "In another order",
    "described": "Described otherwise",
    "edited": "Text changed",
    "otherwise": "Other columns changed",
}
Old = Annotated[Path, Argument(metavar="OLD", help="The older dataset's folder.")]
New = Annotated[Path, Argument(metavar="NEW", help="The newer dataset's folder.")]


@o.takes(
    o.option(
        "--all", bool, False, f"List every changed class, not only {_LISTED} for each change."
    ),
    o.JSON | o.OFFLINE,
)
def diff(old: Old, new: New, *, all: bool, json: bool, offline: bool) -> None:
    """Compare two exported datasets: their articles, texts, labels, order and other columns.

    Example: imagenet-wiki diff last-month imagenet-wiki
    """
    found = imagenet_wiki.diff(old, new)
    lines = _lines(found, None if all else _LISTED)
    o.print_result(json, {"summary": found.summary, **asdict(found)}, *lines)


def _lines(found: "Diff", most: int | None) -> Iterator[str]:
    """Yield the summary, and then a list for each kind of change, of at most `most` classes."""
    yield f"{found.summary[0].upper()}{found.summary[1:]}."
    for kind, heading in _HEADINGS.items():
        if changes := getattr(found, kind):
            yield f"\n{heading} ({len(changes):,}):"
            describe = _DESCRIBED_BY.get(kind, _answer)
            yield from (f"  {c.wnid}  {c.name}: {describe(c)}" for c in changes[:most])
            if most and len(changes) > most:
                yield f"  ... and {len(changes) - most:,} more. --all lists them."


def _answer(change: "Change") -> str:
    """Describe a change as `old -> new`."""
    return " -> ".join(" | ".join(side) or "none" for side in (change.old, change.new))


def _text(change: "TextChange") -> str:
    """Describe an edited text by its title and its two lengths."""
    return f"{change.title}, {change.old_length:,} -> {change.new_length:,} characters"


def _columns(change: "Change") -> str:
    """Describe a change by the names of the columns that differ."""
    return ", ".join(change.new)


_DESCRIBED_BY: dict[str, Callable[[Any], str]] = {
    "shrank": _text,
    "edited": _text,
    "described": _columns,
    "otherwise": _columns,
}
