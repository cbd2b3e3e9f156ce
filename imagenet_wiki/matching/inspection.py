"""What `show` and `evaluate` do, as functions of the last build."""

from dataclasses import dataclass
from pathlib import Path

from imagenet_wiki.classes import find_class
from imagenet_wiki.errors import Error
from imagenet_wiki.matching.alignments import read_alignment
from imagenet_wiki.matching.evaluation import Evaluation, compare
from imagenet_wiki.matching.result import Candidate
from imagenet_wiki.workspace import open_workspace


@dataclass(frozen=True)
class Explanation:
    wnid: str
    names: tuple[str, ...]
    gloss: str
    split: str
    ancestors: tuple[str, ...]  # nearest first
    status: str
    titles: tuple[str, ...]  # the articles that the dataset gets
    automatic: bool  # what the matcher says, whoever has the last word
    verdict: str
    candidates: tuple[Candidate, ...]
    rejected: tuple[Candidate, ...]


def show(
    name: str, *, work: str | Path = ".imagenet-wiki", curation: str | Path = "curation"
) -> Explanation:
    """The candidates of the class with this id or name, and why each won or lost."""
    workspace = open_workspace(work, curation)
    c = find_class(workspace.classes, name)
    choice, match = workspace.choices()[c.wnid], workspace.matches[c.wnid]
    return Explanation(
        *(c.wnid, c.names, c.gloss, c.split),
        tuple(ancestor.names[0] for ancestor in c.ancestors),
        *(choice.status, choice.titles, match.automatic, match.verdict),
        tuple(match.candidates),
        tuple(match.rejected),
    )


def evaluate(
    against: str | Path, *, plot: str | Path | None = None, work: str | Path = ".imagenet-wiki"
) -> Evaluation:
    """Score the matcher's own matches against a reference list, and list where they differ."""
    reference = read_alignment(against)
    workspace = open_workspace(work)
    evaluation = compare(workspace.index, workspace.classes, workspace.matches, reference)
    if evaluation.unlisted == len(workspace.classes):
        raise Error(f"{against} has none of the classes of the last build.")
    if plot is not None:
        from imagenet_wiki.matching.plot import plot_precision  # matplotlib is slow to import.

        plot_precision(evaluation, Path(plot))
    return evaluation
