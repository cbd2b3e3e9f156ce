"""review and decide."""

from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument

import imagenet_wiki
from imagenet_wiki.cli import options as o
from imagenet_wiki.cli.options import option
from imagenet_wiki.support import Error

if TYPE_CHECKING:
    from imagenet_wiki.decisions.answers import Outcome

_WHO, _BULK = (
    "The name to record with each decision; by default, your login.",
    "Accept each pending class's top candidate if its confidence is at least P, and exit.",
)
_ORDER = (
    "doubt (the default: classes that a decision is likeliest to improve come first), "
    "confidence (surest first), tree (related classes together) or id."
)
_CLASSES = "Only the unreviewed classes of this set (such as 1k), class list or folder."
_STATUS = "Show the classes with this status, instead of the pending and unmatched ones."
_DISPUTED = "Show the classes on which reviewers, or the matcher and a list of titles, disagree."
_AGAINST = "With --disputed: another list of titles to compare with."
_UNDER = "Only this class and those below it, such as every bird."
_SHARD = "Divide the classes among N reviewers and take part I, such as 1/3."
_AUDIT = "Check N random automatic matches, to estimate how many are right."
_PORT = "The server's port: by default 8642, or any free one if that is taken."
_HOST = "Let other machines connect: 0.0.0.0, or this machine's name."
_IMAGES = "Show each class's photographs, from DIR/CLASS_ID/."
_OUT = "Where the page's Export button writes the dataset."
_FROM = "Read decisions from a CSV or .xlsx file, as `export --sheet` or `export --csv` writes."
_CHECKED = "With --from: you have checked the lines that `export --csv` wrote, so they count too."
_FORCE = "With --from: also replace decisions that were made after the file was written."
REVIEWER = option("--reviewer", str | None, None, _WHO, "NAME", envvar="IMAGENET_WIKI_REVIEWER")
_queue = partial(option, rich_help_panel="Choosing the classes")
_web = partial(option, rich_help_panel="In the browser")
FILTERS = (
    _queue("--classes", str | None, None, _CLASSES, "SET|FILE|DIR")
    | _queue("--split", list[str] | None, None, "Only this split; may be repeated.", "NAME")
    | _queue("--status", list[str] | None, None, _STATUS, "NAME")
    | _queue("--all", bool, False, "Show every class that is not yet reviewed.")
    | _queue("--disputed", bool, False, _DISPUTED)
    | _queue("--against", list[Path] | None, None, _AGAINST, "PATH")
    | _queue("--under", list[str] | None, None, _UNDER, "CLASS")
    | _queue("--shard", str | None, None, _SHARD, "I/N")
    | _queue("--order", str | None, None, _ORDER, "NAME")
    | _queue("--audit", int | None, None, _AUDIT, "N", min=1)
)
SERVER = (
    _web("--port", int | None, None, _PORT, "N", min=0, max=65535)
    | _web("--host", str | None, None, _HOST, "H")
    | _web("--images", Path | None, None, _IMAGES, "DIR")
    | _web("--out", Path | None, None, _OUT, "DIR", show_default="the build's")
)
Names = Annotated[list[str] | None, Argument(metavar="CLASS", help="Classes, by id or name.")]
Name = Annotated[str | None, Argument(metavar="CLASS", help="The class's id or name.")]
Titles = Annotated[list[str] | None, Argument(metavar="TITLE", help="Articles, or Title#Section.")]


@o.takes(
    _web("--web", bool, False, "Start a local server, and review in the browser."),
    SERVER | FILTERS,
    option("--accept-above", float | None, None, _BULK, "P", min=0, max=1),
    REVIEWER | o.LAST_BUILD,
)
def review(names: Names = None, *, web: bool, accept_above: float | None, **options: Any) -> None:
    """Choose the articles of the classes that the matcher could not settle.

    Example: imagenet-wiki review --web --images train/
    """
    from imagenet_wiki.review.queue import Filters
    from imagenet_wiki.review.run import review_queue

    filters = Filters.of(names, *map(options.pop, FILTERS))
    server = {name: value for name in SERVER if (value := options.pop(name)) is not None}
    if server and not web:
        raise Error(f"--{next(iter(server))} goes with --web.")
    if web and accept_above is not None:
        raise Error("--accept-above opens no screen. Give it or --web, and not both.")
    if web:
        from imagenet_wiki.review.web.server import serve

        serve(filters, **server, **options)
    elif accept_above is None:
        review_queue(filters, **options)
    else:
        count = len(imagenet_wiki.accept_above(accept_above, filters, **options).decided)
        print(f"Accepted in bulk: {count:,}. They count as automatic, not as reviewed.")


@o.takes(
    option("--none", bool, False, "The class has no article."),
    option("--broader", bool, False, "The articles are on something more general than the class."),
    option("--undo", bool, False, "Take back the class's decision."),
    option("--from", Path | None, None, _FROM, "FILE", keyword="file"),
    option("--checked", bool, False, _CHECKED),
    option("--force", bool, False, _FORCE),
    option("--note", str, "", "A note on the class.", "TEXT"),
    REVIEWER | o.LAST_BUILD | o.JSON,
)
def decide(name: Name = None, titles: Titles = None, *, json: bool, **options: Any) -> None:
    """Record which articles a class has, from the command line or a file.

    Example: imagenet-wiki decide sorrel "Sorrel (horse)"
    """

    none, undo, file, note = map(options.pop, ("none", "undo", "file", "note"))
    answers, broader = bool(titles) + none + undo, options.pop("broader")
    if broader and not titles:
        raise Error("--broader goes with the titles of whole articles.")
    checked, force = options.pop("checked"), options.pop("force")
    if (checked or force) and not file:
        raise Error("--checked and --force go with --from FILE.")
    if file and not (name or answers or note):
        outcome = imagenet_wiki.decide_from(file, checked=checked, force=force, **options)
    elif file or name is None or answers > 1 or not (answers or note) or (undo and note):
        raise Error("Give one of: CLASS TITLE..., CLASS --none, CLASS --undo, --from FILE.")
    elif undo:
        undone = imagenet_wiki.undo_decision(name, **options)
        o.print_result(
            json, {"undone": undone}, f"Undid {name}: {' | '.join(undone) or 'no article'}"
        )
        return
    else:
        chosen = () if none else titles or None
        outcome = imagenet_wiki.decide(name, chosen, note=note, broader=broader, **options)
    o.print_result(json, asdict(outcome), _describe(outcome))


def _describe(outcome: "Outcome") -> str:
    lines = [f"{wnid}: {' | '.join(t) or 'no article'}" for wnid, t in outcome.decided.items()]
    counts = f"Decisions recorded: {len(outcome.decided):,}."
    counts += f" Already decided: {outcome.unchanged:,}." if outcome.unchanged else ""
    counts += f" Notes: {outcome.notes:,}." if outcome.notes else ""
    lines.append(counts)
    if outcome.unchecked:
        lines.append(
            "Lines that are as `export --csv` wrote them, and so no decision: "
            f"{outcome.unchecked:,}. If you have checked them, add --checked."
        )
    return "\n".join(lines)
