"""`status`, `show`, `evaluate` and `diff`: looking at a build or an export, and no more."""

from dataclasses import dataclass, replace
from pathlib import Path

from imagenet_wiki.classes import find_class
from imagenet_wiki.classes.alignments import read_alignment
from imagenet_wiki.classes.correspondences import Correspondences, key_by_class_id
from imagenet_wiki.classes.proposals import BUNDLED
from imagenet_wiki.dataset.diff import Diff, compare_exports
from imagenet_wiki.decisions.entries import CHOOSE
from imagenet_wiki.decisions.identity import ClassList
from imagenet_wiki.decisions.log import DecisionLog
from imagenet_wiki.decisions.status import Status, StatusCounts
from imagenet_wiki.matching.evaluation import Evaluation, evaluate_matches, is_own_output
from imagenet_wiki.matching.result import Candidate, Relation
from imagenet_wiki.meaning.settled import note_on_meaning
from imagenet_wiki.support import DEFAULT_WORK_FOLDER, Error, StrPath, say, warn
from imagenet_wiki.workspace import Workspace, open_workspace


def status(
    *, work: StrPath = DEFAULT_WORK_FOLDER, curation: StrPath | None = None, offline: bool = False
) -> StatusCounts:
    """Count the last build's classes by split, and then by status."""
    workspace = open_workspace(work, curation, offline)
    return workspace.counts(workspace.choices())


@dataclass(frozen=True)
class Explanation:
    """A class, the articles that it gets, and what the matcher found for it."""

    wnid: str
    names: tuple[str, ...]
    gloss: str
    split: str
    ancestors: tuple[str, ...]  # nearest first
    status: Status
    titles: tuple[str, ...]  # the articles that the dataset gets
    automatic: bool  # what the matcher says, whoever has the last word
    verdict: str  # why the match is automatic or is not, in words
    candidates: tuple[Candidate, ...]
    rejected: tuple[Candidate, ...]  # pages that a rule kept from being candidates
    broader: tuple[Candidate, ...] = ()  # what `--broader` would give it
    name: str = ""  # the one by which it goes, whole
    inferred: str = ""  # how its meaning was arrived at, if its list gives only a name


def show(
    name: str,
    *,
    work: StrPath = DEFAULT_WORK_FOLDER,
    curation: StrPath | None = None,
    offline: bool = False,
) -> Explanation:
    """Return the candidates of the class with this id or name, and why each won or lost."""
    workspace = open_workspace(work, curation, offline)
    choices = workspace.choices()
    wnid = find_class(workspace.classes, name).wnid
    image_class = next(c for c in workspace.described(choices) if c.wnid == wnid)
    match = workspace.matches[wnid]
    return Explanation(
        wnid=wnid,
        names=image_class.names,
        gloss=image_class.gloss,
        split=image_class.split,
        ancestors=tuple(ancestor.names[0] for ancestor in image_class.ancestors),
        status=choices[wnid].status,
        titles=choices[wnid].titles,
        automatic=match.automatic,
        verdict=match.verdict,
        candidates=tuple(match.candidates),
        rejected=tuple(match.rejected),
        broader=tuple(match.broader),
        name=image_class.name,
        inferred=note_on_meaning(image_class),
    )


def evaluate(
    against: StrPath,
    *,
    plot: StrPath | None = None,
    force: bool = False,
    work: StrPath = DEFAULT_WORK_FOLDER,
    curation: StrPath | None = None,
    offline: bool = False,
) -> Evaluation:
    """Score the matcher's own matches against a reference list, and list where they differ.

    `against` is a list of titles, a decision log or its folder, or `links` for the build's links.
    `plot` names a picture of precision against coverage, which `force` lets replace any file.
    """
    workspace = open_workspace(work, curation, offline)
    reference = _reference(workspace, against)
    evaluation = evaluate_matches(workspace.index, workspace.classes, workspace.matches, reference)
    automatic = {
        wnid: choice.titles
        for wnid, choice in workspace.choices().items()
        if choice.status == Status.AUTOMATIC
    }
    if is_own_output(automatic, reference):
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
    """Return the right titles of each class by its id, from whatever `--against` names."""
    path = Path(against)
    if str(against) == "links" and not path.exists():
        if not workspace.links:
            raise Error("The last build used no links. Build with --links wikidata.")
        return workspace.links
    log_file = path if path.suffix == ".jsonl" else path / f"{workspace.index.site.name}.jsonl"
    if not log_file.is_file():
        return key_by_class_id(read_alignment(path), workspace.classes, str(against))
    decided = _decided_by_people(workspace, log_file)
    if not decided:
        raise Error(f"{against} holds no decision that a person made on these classes.")
    warn("A log has only the classes that people chose to decide, which are no random sample.")
    return key_by_class_id(decided, workspace.classes, str(against))


def _decided_by_people(workspace: Workspace, log_file: Path) -> Correspondences:
    """Return the titles that a decision log chooses for each class, less any broader articles."""
    # A class that stands for a synset also takes the decisions on that synset's wnid.
    by_synset = [
        replace(c, wnid=c.synset) for c in workspace.classes if c.synset not in ("", c.wnid)
    ]
    classes = ClassList([*workspace.classes, *by_synset], str(workspace.options.wordnet or ""))
    log = DecisionLog(log_file.parent, log_file.stem, classes)
    return {
        wnid: tuple(page.title for page in decision.pages if page.relation != Relation.BROADER)
        for wnid, decision in log.standing().items()
        # What was accepted in bulk is the matcher's answer, and not a person's.
        if decision.action == CHOOSE
    }
