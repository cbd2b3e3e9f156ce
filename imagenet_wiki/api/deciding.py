"""The public functions that record which articles a class has, without a review screen.

All of them work on the last build, and share four keywords. `reviewer` is the name to record, by
default the user's login. `work` is the build's work folder. `curation` is the folder of decision
logs, by default the build's. With `offline`, no connection is opened.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from imagenet_wiki.classes import ImageClass, find_class
from imagenet_wiki.decisions.answers import Answer, Outcome, check_answers, record_answers
from imagenet_wiki.decisions.entries import BULK, UNDO
from imagenet_wiki.decisions.lists import read_list_answers
from imagenet_wiki.decisions.pages import format_page, parse_page, to_chosen_page
from imagenet_wiki.decisions.sheet import read_sheet
from imagenet_wiki.decisions.status import Status
from imagenet_wiki.matching.result import Candidate, Relation
from imagenet_wiki.review.candidates import look_up_candidates
from imagenet_wiki.review.live import LiveBuild
from imagenet_wiki.review.queue import Filters, Order, select_queue, select_scope
from imagenet_wiki.support import DEFAULT_WORK_FOLDER, Error, StrPath
from imagenet_wiki.workspace import Workspace, open_workspace


def decide(
    name: str,
    titles: str | Iterable[str] | None,
    *,
    note: str = "",
    broader: bool = False,
    reviewer: str | None = None,
    work: StrPath = DEFAULT_WORK_FOLDER,
    curation: StrPath | None = None,
    offline: bool = False,
) -> Outcome:
    """Give the class with this name or id its articles, and return what was recorded.

    `titles` is one title or several, where `Title#Heading` means one section. An empty list
    decides that the class has no article, and None records only the `note`. With `broader`, the
    articles are recorded as being about something more general than the class.
    """
    if titles is not None:
        titles = (titles,) if isinstance(titles, str) else tuple(titles)
    if broader:
        if not titles or any("#" in title for title in titles):
            raise Error("--broader goes with the titles of whole articles.")
        titles = tuple(format_page(parse_page(title).title, Relation.BROADER) for title in titles)
    workspace = open_workspace(work, curation, offline)
    return _check_and_record(workspace, [Answer(name, titles, note)], reviewer)


def decide_from(
    path: StrPath,
    *,
    checked: bool = False,
    force: bool = False,
    reviewer: str | None = None,
    work: StrPath = DEFAULT_WORK_FOLDER,
    curation: StrPath | None = None,
    offline: bool = False,
) -> Outcome:
    """Record the decisions in a file, and return what was recorded. One bad row stops them all.

    The file is a sheet with a `decision` column, as `export --sheet` writes, or a list with lines
    such as `n01440764, Tench`. A line that is still as `export --csv` wrote it is no decision,
    unless `checked` says that a person has checked it. With `force`, the file's answers also
    replace decisions that were made after the file was written.
    """
    path = Path(path)
    answers = read_sheet(path)
    workspace = open_workspace(work, curation, offline)
    unchecked_lines = 0
    if answers is None:
        # The file is not a sheet, so it must be a list.
        title_list = read_list_answers(path, workspace.log(), checked)
        answers = title_list.answers
        unchecked_lines = title_list.unchecked
    elif checked:
        raise Error(f"--checked is for a list. In the sheet {path}, write `ok` where you agree.")
    if not answers and not unchecked_lines:
        raise Error(
            f"{path} holds no decision. Fill in a sheet's `decision` column, "
            "or give lines such as `n01440764, Tench`."
        )
    outcome = _check_and_record(workspace, answers, reviewer, path, force)
    return replace(outcome, unchecked=unchecked_lines)


def undo_decision(
    name: str,
    *,
    reviewer: str | None = None,
    work: StrPath = DEFAULT_WORK_FOLDER,
    curation: StrPath | None = None,
    offline: bool = False,
) -> tuple[str, ...]:
    """Take back the decision in force on the class with this name or id, and return its titles."""
    workspace = open_workspace(work, curation, offline)
    image_class = find_class(workspace.classes, name)
    log = workspace.log()
    decisions = log.decisions(image_class.wnid)
    if not decisions:
        raise Error(f"{log.path} has no decision on {image_class.name} ({image_class.wnid}).")
    in_force = decisions[-1]
    log.append([workspace.author(reviewer).record(UNDO, image_class, replaces=[in_force])])
    return in_force.written


def accept_above(
    confidence: float,
    *,
    names: str | Sequence[str] = (),
    classes: StrPath | None = None,
    split: str | Sequence[str] = (),
    status: str | Sequence[str] = (),
    all: bool = False,
    disputed: bool = False,
    against: StrPath | Sequence[StrPath] = (),
    under: str | Sequence[str] = (),
    shard: str | None = None,
    reviewer: str | None = None,
    work: StrPath = DEFAULT_WORK_FOLDER,
    curation: StrPath | None = None,
    offline: bool = False,
) -> Outcome:
    """Accept each pending class's top candidate if it has at least this confidence.

    Return what was recorded. The accepted classes count as automatic, and not as reviewed. The
    keywords from `names` to `shard` narrow down the classes, as the flags of `review` do.
    """
    filters = Filters.from_options(
        names=names,
        classes=classes,
        split=split,
        status=status,
        all=all,
        disputed=disputed,
        against=against,
        under=under,
        shard=shard,
        order=Order.ID,
    )
    live = LiveBuild(open_workspace(work, curation, offline), filters.against)
    accepted = {}
    for image_class in select_queue(live, filters, select_scope(live, filters)):
        candidate = _candidate_to_accept(live, image_class, confidence)
        if candidate:
            accepted[image_class] = candidate
    return _record_in_bulk(live, accepted, reviewer)


def _candidate_to_accept(
    live: LiveBuild, image_class: ImageClass, min_confidence: float
) -> Candidate | None:
    """Return a pending class's top candidate if it may be accepted unseen, and otherwise None."""
    choice = live.choices[image_class.wnid]
    match = live.workspace.matches[image_class.wnid]
    if choice.status != Status.PENDING or not match.candidates:
        return None
    # A person must look if an earlier choice no longer holds, if someone rejected the candidate in
    # the browser's grid, or if a proposed title contradicts the matcher.
    if choice.lapsed or live.log.is_doubted(image_class.wnid) or match.is_disputed:
        return None
    top_candidate = match.candidates[0]
    return top_candidate if top_candidate.confidence >= min_confidence else None


def _record_in_bulk(
    live: LiveBuild, accepted: dict[ImageClass, Candidate], reviewer: str | None
) -> Outcome:
    """Log that each class was given its candidate in bulk. Skip articles that the dump lacks."""
    author = live.workspace.author(reviewer)
    pages = look_up_candidates(live.workspace, list(accepted.values()), longer_openings=False)
    entries = []
    for (image_class, candidate), page in zip(accepted.items(), pages, strict=True):
        if page:
            note = f"confidence {candidate.confidence:.3f}"
            entries.append(author.record(BULK, image_class, [to_chosen_page(page)], note=note))
    live.log.append(entries)
    return Outcome({entry.wnid: entry.written for entry in entries})


def _check_and_record(
    workspace: Workspace,
    answers: Sequence[Answer],
    reviewer: str | None,
    file: Path | None = None,
    force: bool = False,
) -> Outcome:
    """Find each answer's class and articles in the build, and log the answers that are new.

    `file` is the sheet or list that the answers come from, if any. With `force`, they replace even
    decisions that are newer than that file.
    """
    index = workspace.index
    log = workspace.log()
    author = workspace.author(reviewer)
    checked_answers = check_answers(answers, workspace.class_list, index, workspace.origin)
    return record_answers(checked_answers, index, workspace.choices(), log, author, file, force)
