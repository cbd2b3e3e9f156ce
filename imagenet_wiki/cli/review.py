"""review and decide."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from imagenet_wiki.cli import options as o
from imagenet_wiki.errors import Error

if TYPE_CHECKING:
    from imagenet_wiki.review.verdicts import Outcome

Reviewer = Annotated[
    str | None,
    Option(
        metavar="NAME",
        envvar="IMAGENET_WIKI_REVIEWER",
        help="Who decides, for the log.",
        show_default="your login",
    ),
]


def review(
    names: Annotated[
        list[str] | None, Argument(metavar="CLASS", help="Only these, by id or name.")
    ] = None,
    classes: Annotated[
        Path | None, Option(metavar="FILE", help="Only the classes that a file lists.")
    ] = None,
    split: Annotated[
        list[str] | None, Option(metavar="NAME", help="Only this split; may be repeated.")
    ] = None,
    status: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="Only this status.", show_default="pending, unmatched"),
    ] = None,
    everything: Annotated[
        bool, Option("--all", help="Also check the automatic and published matches.")
    ] = False,
    disputed: Annotated[
        bool, Option("--disputed", help="Confident matches that a list contradicts.")
    ] = False,
    against: Annotated[
        list[Path] | None, Option(metavar="PATH", help="Another alignment to compare with.")
    ] = None,
    accept_above: Annotated[
        float | None,
        Option(min=0, max=1, metavar="P", help="Accept in bulk from this confidence, and exit."),
    ] = None,
    reviewer: Reviewer = None,
    work: o.Work = o.WORK,
    curation: o.Curation = o.CURATION,
    offline: o.Offline = False,
) -> None:
    """Go through the undecided classes, and settle each with one key.

    Example: imagenet-wiki review --split test
    """
    from imagenet_wiki.review import api
    from imagenet_wiki.review.queue import Filters
    from imagenet_wiki.review.sitting import review_queue

    filters = Filters(
        names or (), classes, split or (), status or (), everything, disputed, against or ()
    )
    if accept_above is None:
        review_queue(filters, work, curation, reviewer, offline)
        return
    outcome = api.accept_above(
        accept_above, filters, reviewer=reviewer, work=work, curation=curation
    )
    print(f"Accepted in bulk: {len(outcome.decided):,}. They count as automatic, not as reviewed.")


def decide(
    name: Annotated[str | None, Argument(metavar="CLASS", help="An id or a name.")] = None,
    titles: Annotated[
        list[str] | None, Argument(metavar="TITLE", help="Its articles, each in quotes.")
    ] = None,
    none: Annotated[bool, Option("--none", help="The class has no article.")] = False,
    undo: Annotated[bool, Option("--undo", help="Take back the class's decision.")] = False,
    file: Annotated[
        Path | None,
        Option("--from", metavar="FILE", help="A filled-in sheet, or a list in published form."),
    ] = None,
    note: Annotated[str, Option(metavar="TEXT", help="A note on the class.")] = "",
    reviewer: Reviewer = None,
    work: o.Work = o.WORK,
    curation: o.Curation = o.CURATION,
    offline: o.Offline = False,
    json: o.Json = False,
) -> None:
    """Record decisions from a script or a file.

    Example: imagenet-wiki decide sorrel "Sorrel (horse)"
    """
    from imagenet_wiki.progress import printable
    from imagenet_wiki.review import api

    answers = bool(titles) + none + undo
    if file and not (name or answers or note):
        outcome = api.decide_from(file, reviewer=reviewer, work=work, curation=curation)
    elif file or name is None or answers > 1 or not (answers or note) or (undo and note):
        raise Error("Give one of: CLASS TITLE..., CLASS --none, CLASS --undo, --from FILE.")
    elif undo:
        undone = api.undo_decision(name, reviewer=reviewer, work=work, curation=curation)
        if json:
            o.print_json({"undone": undone})
        else:
            print(printable(f"Undid {name}: {' | '.join(undone) or 'no article'}"))
        return
    else:
        chosen = () if none else titles or None
        outcome = api.decide(
            name, chosen, note=note, reviewer=reviewer, work=work, curation=curation
        )
    if json:
        o.print_json(asdict(outcome))
    else:
        print(printable(_describe(outcome)))


def _describe(outcome: "Outcome") -> str:
    lines = [f"{wnid}: {' | '.join(t) or 'no article'}" for wnid, t in outcome.decided.items()]
    counts = f"Decisions recorded: {len(outcome.decided):,}."
    counts += f" Already decided: {outcome.unchanged:,}." * bool(outcome.unchanged)
    counts += f" Notes: {outcome.notes:,}." * bool(outcome.notes)
    return "\n".join([*lines, counts])
