"""How `show` and `evaluate` print their results."""

import shutil
import textwrap
from collections.abc import Sequence

from rich.console import Console
from rich.table import Table

from imagenet_wiki.api.inspecting import Explanation
from imagenet_wiki.matching.evaluation import TOTAL, Difference, Evaluation
from imagenet_wiki.matching.evidence.wording import explain_signal
from imagenet_wiki.matching.result import Candidate, Relation
from imagenet_wiki.support import printable

_SHOWN_ANCESTORS = 6  # Further ones are too general to tell what a class is.
_MIN_SHOWN_POINTS = 0.05  # A signal that adds less would be printed as 0.0.

# Text is wrapped to the terminal's width, but within these bounds.
_MIN_COLUMNS = 40
_MAX_COLUMNS = 100
_LABEL_COLUMNS = 12
_NO_BREAK_SPACE = "\xa0"

_SCORE_HEADINGS = (
    "classes",
    "top 1",
    "top 10",
    "automatic",
    "precision",
    "with absent",
    "no article",
    "absent",
)


def print_explanation(explanation: Explanation) -> None:
    """Print a class, its candidates with their evidence, any substitute, and the rejected pages."""
    names = ", ".join(dict.fromkeys([explanation.name, *explanation.names]))
    print(printable(f"{explanation.wnid}  {names}  ({explanation.split})"))
    _print_field("gloss", explanation.gloss)
    _print_field("kind of", " > ".join(explanation.ancestors[:_SHOWN_ANCESTORS]))
    _print_field("note", explanation.inferred)
    status = str(explanation.status)
    if explanation.titles:
        status += f": {'; '.join(explanation.titles)}"
    _print_field("status", status)
    sureness = "sure" if explanation.automatic else "not sure"
    _print_field("matcher", f"{sureness}: {explanation.verdict}")

    for rank, candidate in enumerate(explanation.candidates, start=1):
        _print_candidate(rank, candidate)
    for substitute in explanation.broader:
        part = f"the section {substitute.section} of " if substitute.section else ""
        print(printable(f"\nIf it has no article of its own: {part}{substitute.title}"))
        _print_field("found as", substitute.how)
    for page in explanation.rejected:
        print(printable(f"\nRejected: {page.title}"))
        _print_field("found by", page.how)
        _print_field("reason", page.rejected)


def print_evaluation(evaluation: Evaluation) -> None:
    """Print the scores as a table, with a row for each split and one for the total."""
    table = Table("split", box=None, pad_edge=False)
    for heading in _SCORE_HEADINGS:
        table.add_column(heading, justify="right")
    for split, score in evaluation.scores.items():
        table.add_row(
            split,
            f"{score.classes:,}",
            _as_percent(score.top1),
            _as_percent(score.top10),
            _as_percent(score.coverage),
            _as_percent(score.precision),
            _as_percent(score.precision_with_absent),
            f"{score.no_article_automatic:,} of {score.no_article:,}",
            f"{score.absent_automatic:,} of {score.absent:,}",
            style="bold" if split == TOTAL else "",
        )
    Console(width=_MAX_COLUMNS).print(table)


def print_legend(evaluation: Evaluation) -> None:
    """Print what the less obvious columns of the table of scores mean."""
    print(
        "\nclasses: those whose reference article is in the source.\n"
        "no article: automatic matches of classes said to have none. They count as wrong.\n"
        "absent: automatic matches of classes whose reference article the source lacks.\n"
        "with absent: the precision if those count as wrong too."
    )
    if evaluation.unlisted:
        print(f"Classes that the reference does not list: {evaluation.unlisted:,}.")


def print_differences(differences: Sequence[Difference], limit: int | None) -> None:
    """Print a line for each class on which the matcher and the reference differ, up to `limit`."""
    if not differences:
        return
    print(f"\nDifferences ({len(differences):,}), the surest first:")
    for difference in differences[:limit]:
        ours = "nothing"
        if difference.ours:
            status = "automatic" if difference.automatic else "pending"
            ours = f"{difference.ours} ({status}, {difference.confidence:.1%})"
        theirs = difference.problem
        if difference.theirs:
            theirs = f"{'; '.join(difference.theirs)} ({difference.problem})"
        print(printable(f"{difference.wnid}  {difference.name}: ours {ours}, theirs {theirs}"))
    if limit and len(differences) > limit:
        print(f"... and {len(differences) - limit:,} more. --all lists them.")


def _print_candidate(rank: int, candidate: Candidate) -> None:
    """Print a ranked candidate, with the strongest evidence for and against it first."""
    print(printable(f"\n{rank}. {candidate.title}  (confidence {candidate.confidence:.2%})"))
    if candidate.relation != Relation.SAME:
        _print_field("relation", f"{candidate.relation} {candidate.section}")
    _print_field("opening", candidate.opening)
    _print_field("found by", candidate.how)
    _print_field("categories", " > ".join(candidate.category_path))
    reasons_for = []
    reasons_against = []
    for signal, points in sorted(candidate.evidence.items(), key=lambda item: -abs(item[1])):
        reason = f"{explain_signal(signal, points)}{_NO_BREAK_SPACE}({points:+.1f})"
        if points >= _MIN_SHOWN_POINTS:
            reasons_for.append(reason)
        elif points <= -_MIN_SHOWN_POINTS:
            reasons_against.append(reason)
    _print_field("for", "; ".join(reasons_for))
    _print_field("against", "; ".join(reasons_against))


def _print_field(label: str, text: str) -> None:
    """Print a label with its text wrapped beside it. Print nothing if the text is empty."""
    width = max(_MIN_COLUMNS, min(shutil.get_terminal_size().columns, _MAX_COLUMNS))
    margin = f"   {label:<{_LABEL_COLUMNS}}"
    lines = textwrap.wrap(
        printable(text), width, initial_indent=margin, subsequent_indent=" " * len(margin)
    )
    for line in lines:
        print(line.replace(_NO_BREAK_SPACE, " "))


def _as_percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.1%}"
