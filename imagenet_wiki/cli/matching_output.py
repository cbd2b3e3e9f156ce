"""How `show` and `evaluate` print their results."""

import shutil
import textwrap
from collections.abc import Sequence

from rich.console import Console
from rich.table import Table

from imagenet_wiki.api.inspecting import Explanation
from imagenet_wiki.matching.evaluation import TOTAL, Difference, Evaluation
from imagenet_wiki.matching.result import Relation
from imagenet_wiki.support import printable

_ANCESTORS = 6
_NO_BREAK = "\xa0"


def print_explanation(shown: Explanation) -> None:
    print(printable(f"{shown.wnid}  {', '.join(shown.names)}  ({shown.split})"))
    _field("gloss", shown.gloss)
    _field("kind of", " > ".join(shown.ancestors[:_ANCESTORS]))
    _field("note", shown.inferred)
    _field("status", shown.status + (f": {'; '.join(shown.titles)}" if shown.titles else ""))
    _field("matcher", f"{'sure' if shown.automatic else 'not sure'}: {shown.verdict}")
    for number, candidate in enumerate(shown.candidates, start=1):
        print(printable(f"\n{number}. {candidate.title}  (confidence {candidate.confidence:.2%})"))
        if candidate.relation != Relation.SAME:
            _field("relation", f"{candidate.relation} {candidate.section}")
        _field("opening", candidate.opening)
        _field("found by", candidate.how)
        _field("categories", " > ".join(candidate.category_path))
        pieces = sorted(candidate.evidence.items(), key=lambda piece: -abs(piece[1]))
        _field("for", ", ".join(f"{name}{_NO_BREAK}{v:+.1f}" for name, v in pieces if v >= 0.05))
        _field(
            "against", ", ".join(f"{name}{_NO_BREAK}{v:+.1f}" for name, v in pieces if v <= -0.05)
        )
    for candidate in shown.broader:
        part = f"the section {candidate.section} of " if candidate.section else ""
        print(printable(f"\nIf it has no article of its own: {part}{candidate.title}"))
        _field("found as", candidate.how)
    for candidate in shown.rejected:
        print(printable(f"\nRejected: {candidate.title}"))
        _field("found by", candidate.how)
        _field("reason", candidate.rejected)


def print_evaluation(evaluation: Evaluation) -> None:
    table = Table("split", box=None, pad_edge=False)
    for heading in (
        "classes",
        "top 1",
        "top 10",
        "automatic",
        "precision",
        "with absent",
        "no article",
        "absent",
    ):
        table.add_column(heading, justify="right")
    for split, score in evaluation.scores.items():
        shares = (
            score.top1,
            score.top10,
            score.coverage,
            score.precision,
            score.precision_with_absent,
        )
        table.add_row(
            split,
            f"{score.classes:,}",
            *("-" if share is None else f"{share:.1%}" for share in shares),
            f"{score.no_article_automatic:,} of {score.no_article:,}",
            f"{score.absent_automatic:,} of {score.absent:,}",
            style=("bold" if split == TOTAL else ""),
        )
    Console(width=100).print(table)


def print_legend(evaluation: Evaluation) -> None:
    print(
        "\nclasses: those whose reference article is in the source.\n"
        "no article: automatic matches of classes said to have none. They count as wrong.\n"
        "absent: automatic matches of classes whose reference article the source lacks.\n"
        "with absent: the precision if those count as wrong too."
    )
    if evaluation.unlisted:
        print(f"Classes that the reference does not list: {evaluation.unlisted:,}.")


def print_differences(differences: Sequence[Difference], limit: int | None) -> None:
    print(f"\nDifferences ({len(differences):,})" + (", the surest first:" if differences else ""))
    for d in differences[:limit]:
        status = "automatic" if d.automatic else "pending"
        ours = f"{d.ours} ({status}, {d.confidence:.1%})" if d.ours else "nothing"
        theirs = f"{'; '.join(d.theirs)} ({d.problem})" if d.theirs else d.problem
        print(printable(f"{d.wnid}  {d.name}: ours {ours}, theirs {theirs}"))
    if limit and len(differences) > limit:
        print(f"... and {len(differences) - limit:,} more. --all lists them.")


def _field(label: str, text: str) -> None:
    width = max(40, min(shutil.get_terminal_size().columns, 100))
    start = f"   {label:<12}"
    lines = textwrap.wrap(
        printable(text), width, initial_indent=start, subsequent_indent=" " * len(start)
    )
    for line in lines:
        print(line.replace(_NO_BREAK, " "))
