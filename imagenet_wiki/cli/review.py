"""The commands `review` and `decide`, with which people choose the classes' articles.

Each `option(...)` is a mapping from the option's keyword to its definition, so `|` joins options
into groups. `takes` gives a command these groups, and any that it does not name arrive in its
`**options`.
"""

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

_filter_option = partial(option, rich_help_panel="Choosing the classes")
_browser_option = partial(option, rich_help_panel="In the browser")

_REVIEWER = option(
    "--reviewer",
    str | None,
    None,
    "The name to record with each decision; by default, your login.",
    "NAME",
    envvar="IMAGENET_WIKI_REVIEWER",
)
_ACCEPT_ABOVE = option(
    "--accept-above",
    float | None,
    None,
    "Accept each pending class's top candidate if its confidence is at least P, and exit.",
    "P",
    min=0,
    max=1,
)
_FILTER_OPTIONS = (
    _filter_option(
        "--classes",
        str | None,
        None,
        "Only the unreviewed classes of this set (such as 1k), class list or folder.",
        "SET|FILE|DIR",
    )
    | _filter_option("--split", list[str] | None, None, "Only this split; may be repeated.", "NAME")
    | _filter_option(
        "--status",
        list[str] | None,
        None,
        "Show the classes with this status, instead of the pending and unmatched ones.",
        "NAME",
    )
    | _filter_option("--all", bool, False, "Show every class that is not yet reviewed.")
    | _filter_option(
        "--disputed",
        bool,
        False,
        "Show the classes on which reviewers, or the matcher and a list of titles, disagree.",
    )
    | _filter_option(
        "--against",
        list[Path] | None,
        None,
        "With --disputed: another list of titles to compare with.",
        "PATH",
    )
    | _filter_option(
        "--under",
        list[str] | None,
        None,
        "Only this class and those below it, such as every bird.",
        "CLASS",
    )
    | _filter_option(
        "--shard",
        str | None,
        None,
        "Divide the classes among N reviewers and take part I, such as 1/3.",
        "I/N",
    )
    | _filter_option(
        "--order",
        str | None,
        None,
        "doubt (the default: classes that a decision is likeliest to improve come first), "
        "confidence (surest first), tree (related classes together) or id.",
        "NAME",
    )
    | _filter_option(
        "--audit",
        int | None,
        None,
        "Check N random automatic matches, to estimate how many are right.",
        "N",
        min=1,
    )
)
_SERVER_OPTIONS = (
    _browser_option(
        "--port",
        int | None,
        None,
        "The server's port: by default 8642, or any free one if that is taken.",
        "N",
        min=0,
        max=65535,
    )
    | _browser_option(
        "--host",
        str | None,
        None,
        "Let other machines connect: 0.0.0.0, or this machine's name.",
        "H",
    )
    | _browser_option(
        "--images", Path | None, None, "Show each class's photographs, from DIR/CLASS_ID/.", "DIR"
    )
    | _browser_option(
        "--out",
        Path | None,
        None,
        "Where the page's Export button writes the dataset.",
        "DIR",
        show_default="the build's",
    )
)
_FILE_OPTIONS = (
    option(
        "--from",
        Path | None,
        None,
        "Read decisions from a CSV or .xlsx file, as `export --sheet` or `export --csv` writes.",
        "FILE",
        keyword="file",
    )
    | option(
        "--checked",
        bool,
        False,
        "With --from: you have checked the lines that `export --csv` wrote, so they count too.",
    )
    | option(
        "--force",
        bool,
        False,
        "With --from: also replace decisions that were made after the file was written.",
    )
)
_DECIDE_USAGE = "Give one of: CLASS TITLE..., CLASS --none, CLASS --undo, --from FILE."

Names = Annotated[list[str] | None, Argument(metavar="CLASS", help="Classes, by id or name.")]
Name = Annotated[str | None, Argument(metavar="CLASS", help="The class's id or name.")]
Titles = Annotated[list[str] | None, Argument(metavar="TITLE", help="Articles, or Title#Section.")]


@o.takes(
    _browser_option("--web", bool, False, "Start a local server, and review in the browser."),
    _SERVER_OPTIONS,
    _FILTER_OPTIONS,
    _ACCEPT_ABOVE,
    _REVIEWER | o.LAST_BUILD,
)
def review(names: Names = None, *, web: bool, accept_above: float | None, **options: Any) -> None:
    """Choose the articles of the classes that the matcher could not settle.

    Example: imagenet-wiki review --web --images train/
    """
    from imagenet_wiki.review.queue import Filters

    # After these two are taken out, `options` has the reviewer and the build's folders.
    filter_options = {keyword: options.pop(keyword) for keyword in _FILTER_OPTIONS}
    server_options = {keyword: options.pop(keyword) for keyword in _SERVER_OPTIONS}
    filters = Filters.from_options(names=names, **filter_options)
    for keyword, value in server_options.items():
        if value is not None and not web:
            raise Error(f"--{keyword} goes with --web.")

    if accept_above is not None:
        if web:
            raise Error("--accept-above opens no screen. Give it or --web, and not both.")
        if filters.audit:
            raise Error("An audit needs a person's eyes. Give --audit or --accept-above, not both.")
        del filter_options["order"], filter_options["audit"]
        _accept_in_bulk(accept_above, names=names, **filter_options, **options)
    elif web:
        from imagenet_wiki.review.web.server import serve

        serve(filters, **server_options, **options)
    else:
        from imagenet_wiki.review.run import run_review

        run_review(filters, **options)


def _accept_in_bulk(confidence: float, **keywords: Any) -> None:
    """Call `accept_above` with these keywords, and print how many classes it accepted."""
    count = len(imagenet_wiki.accept_above(confidence, **keywords).decided)
    if count:
        print(f"Accepted in bulk: {count:,}. They count as automatic, not as reviewed.")
    else:
        print(f"No pending class could be accepted with a confidence of {confidence:g} or more.")


@o.takes(
    option("--none", bool, False, "The class has no article."),
    option("--broader", bool, False, "The articles are on something more general than the class."),
    option("--undo", bool, False, "Take back the class's decision."),
    _FILE_OPTIONS,
    option("--note", str, "", "A note on the class.", "TEXT"),
    _REVIEWER | o.LAST_BUILD | o.JSON,
)
def decide(
    name: Name = None,
    titles: Titles = None,
    *,
    none: bool,
    broader: bool,
    undo: bool,
    file: Path | None,
    checked: bool,
    force: bool,
    note: str,
    json: bool,
    **options: Any,
) -> None:
    """Record which articles a class has, from the command line or a file.

    Example: imagenet-wiki decide sorrel "Sorrel (horse)"
    """
    if broader and not titles:
        raise Error("--broader goes with the titles of whole articles.")
    if (checked or force) and not file:
        raise Error("--checked and --force go with --from FILE.")

    if file:
        if name or titles or none or undo or note:
            raise Error(_DECIDE_USAGE)
        outcome = imagenet_wiki.decide_from(file, checked=checked, force=force, **options)
        o.print_result(json, asdict(outcome), _describe_outcome(outcome))
    elif name is None:
        raise Error(_DECIDE_USAGE)
    elif undo:
        if titles or none or note:
            raise Error(_DECIDE_USAGE)
        undone = imagenet_wiki.undo_decision(name, **options)
        o.print_result(json, {"undone": undone}, f"Undid {name}: {_join_titles(undone)}")
    else:
        chosen = _titles_to_record(titles, none, note)
        outcome = imagenet_wiki.decide(name, chosen, note=note, broader=broader, **options)
        o.print_result(json, asdict(outcome), _describe_outcome(outcome))


def _titles_to_record(titles: list[str] | None, none: bool, note: str) -> list[str] | None:
    """Return what to give a class: its titles, an empty list for `--none`, or None for only a note.

    Raise Error if both titles and `--none` were given, or nothing at all.
    """
    if titles and none:
        raise Error(_DECIDE_USAGE)
    if titles:
        return titles
    if none:
        return []
    if note:
        return None
    raise Error(_DECIDE_USAGE)


def _describe_outcome(outcome: "Outcome") -> str:
    """Return what `decide` prints: a line for each decided class, and then the counts."""
    lines = [f"{wnid}: {_join_titles(titles)}" for wnid, titles in outcome.decided.items()]
    counts = []
    if outcome.decided:
        counts.append(f"Decisions recorded: {len(outcome.decided):,}.")
    if outcome.unchanged:
        counts.append(f"Already decided: {outcome.unchanged:,}.")
    if outcome.notes:
        counts.append(f"Notes: {outcome.notes:,}.")
    lines.append(" ".join(counts) or "Nothing was recorded.")
    if outcome.unchecked:
        lines.append(
            "Lines that are as `export --csv` wrote them, and so no decision: "
            f"{outcome.unchecked:,}. If you have checked them, add --checked."
        )
    return "\n".join(lines)


def _join_titles(titles: tuple[str, ...]) -> str:
    return " | ".join(titles) or "no article"
