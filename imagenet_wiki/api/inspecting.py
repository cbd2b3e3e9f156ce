"""Questions about the last build."""

from dataclasses import dataclass, replace
from pathlib import Path

from imagenet_wiki.classes import find_class
from imagenet_wiki.classes.alignments import read_alignment
from imagenet_wiki.classes.correspondences import Correspondences, for_classes
from imagenet_wiki.classes.proposals import BUNDLED
from imagenet_wiki.dataset.diff import Diff, compare_exports
from imagenet_wiki.decisions.entries import CHOOSE
from imagenet_wiki.decisions.identity import ClassList
from imagenet_wiki.decisions.log import DecisionLog
from imagenet_wiki.decisions.status import Status, StatusCounts
from imagenet_wiki.matching.evaluation import Evaluation, compare, is_own_output
from imagenet_wiki.matching.result import Candidate, Relation
from imagenet_wiki.meaning.infer import inference
from imagenet_wiki.support import WORK, Error, StrPath, say, warn
from imagenet_wiki.workspace import Workspace, open_workspace


def status(
    *, work: StrPath = WORK, curation: StrPath | None = None, offline: bool = False
) -> StatusCounts:
    """The number of classes by split, then status."""
    workspace = open_workspace(work, curation, offline)
    return workspace.counts(workspace.choices())


@dataclass(frozen=True)
class Explanation:
    wnid: str
    names: tuple[str, ...]
    gloss: str
    split: str
    ancestors: tuple[str, ...]  # nearest first
    status: Status
    titles: tuple[str, ...]  # the articles that the dataset gets
    automatic: bool  # what the matcher says, whoever has the last word
    verdict: str
    candidates: tuple[Candidate, ...]
    rejected: tuple[Candidate, ...]
    broader: tuple[Candidate, ...] = ()  # what `--broader` would give it
    inferred: str = ""  # how its meaning was arrived at, if its list gives only a name


def show(
    name: str, *, work: StrPath = WORK, curation: StrPath | None = None, offline: bool = False
) -> Explanation:
    """The candidates of the class with this id or name, and why each won or lost."""
    workspace = open_workspace(work, curation, offline)
    choices, wnid = workspace.choices(), find_class(workspace.classes, name).wnid
    c = next(c for c in workspace.described(choices) if c.wnid == wnid)
    choice, match = choices[wnid], workspace.matches[wnid]
    return Explanation(
        *(c.wnid, c.names, c.gloss, c.split),
        tuple(ancestor.names[0] for ancestor in c.ancestors),
        *(choice.status, choice.titles, match.automatic, match.verdict),
        tuple(match.candidates),
        tuple(match.rejected),
        tuple(match.broader),
        inference(c),
    )


def evaluate(
    against: StrPath,
    *,
    plot: StrPath | None = None,
    force: bool = False,
    work: StrPath = WORK,
    curation: StrPath | None = None,
    offline: bool = False,
) -> Evaluation:
    """Score the matcher's own matches against a reference list, and list where they differ."""
    workspace = open_workspace(work, curation, offline)
    reference = _reference(workspace, against)
    evaluation = compare(workspace.index, workspace.classes, workspace.matches, reference)
    own = {w: c.titles for w, c in workspace.choices().items() if c.status == Status.AUTOMATIC}
    if is_own_output(own, reference):
        evaluation = replace(evaluation, is_own_output=True)
        warn(
            f"{against} repeats this build's automatic matches, as the matcher's own output does "
            "(`export --csv`). If so, these figures say nothing. Score against a list by people, "
            "or run `imagenet-wiki review --audit 100`."
        )
    if workspace.locked_options.get("proposals") == BUNDLED:
        say(
            "These matches use our model-labelled proposals. A model may have met a public list in "
            "its training. For the matcher alone, build with --proposals none."
        )
    if plot is not None:
        from imagenet_wiki.matching.plot import plot_precision  # matplotlib is slow to import.

        plot_precision(evaluation, Path(plot), force)
    return evaluation


def diff(old: StrPath, new: StrPath) -> Diff:
    """Return the classes whose articles, status or text differ between two exported datasets."""
    return compare_exports(Path(old), Path(new))


def _reference(workspace: Workspace, against: StrPath) -> Correspondences:
    path = Path(against)
    if str(against) == "links" and not path.exists():
        if not workspace.links:
            raise Error("The last build used no links. Build with --links wikidata.")
        return workspace.links
    folder, wiki = (
        (path.parent, path.stem) if path.suffix == ".jsonl" else (path, workspace.index.site.name)
    )
    if not (folder / f"{wiki}.jsonl").is_file():
        return for_classes(read_alignment(path), workspace.classes, str(against))
    # A class that stands for a synset also takes the decisions on that synset's wnid.
    by_synset = [
        replace(c, wnid=c.synset) for c in workspace.classes if c.synset not in ("", c.wnid)
    ]
    log = DecisionLog(
        folder,
        wiki,
        ClassList([*workspace.classes, *by_synset], str(workspace.options.wordnet or "")),
    )
    # What was accepted in bulk is the matcher's answer, and not a person's.
    decided = {w: d for w, d in log.standing().items() if d.action == CHOOSE}
    if not decided:
        raise Error(f"{against} holds no decision that a person made on these classes.")
    warn("A log has only the classes that people chose to decide, which are no random sample.")
    own = {
        w: tuple(p.title for p in d.pages if p.relation != Relation.BROADER)
        for w, d in decided.items()
    }
    return for_classes(own, workspace.classes, str(against))
