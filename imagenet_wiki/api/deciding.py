"""Recording decisions."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from imagenet_wiki.classes import find_class
from imagenet_wiki.decisions.answers import Answer, Outcome, check_answers, record_answers
from imagenet_wiki.decisions.entries import UNDO, written
from imagenet_wiki.decisions.lists import read_list
from imagenet_wiki.decisions.sheet import read_sheet
from imagenet_wiki.decisions.titles import read_written
from imagenet_wiki.matching.result import Relation
from imagenet_wiki.review.live import LiveBuild
from imagenet_wiki.review.queue import Filters, accept_in_bulk
from imagenet_wiki.support import WORK, Error, StrPath
from imagenet_wiki.workspace import Workspace, open_workspace


def decide(
    name: str,
    titles: str | Iterable[str] | None,
    *,
    note: str = "",
    broader: bool = False,
    reviewer: str | None = None,
    work: StrPath = WORK,
    curation: StrPath | None = None,
    offline: bool = False,
) -> Outcome:
    """Give a class, by id or name, its articles: `[]` for no article, None for a note alone.

    `Title#Heading` is a section. With `broader`, the articles are on more than the class.
    """
    if titles is not None:
        titles = (titles,) if isinstance(titles, str) else tuple(titles)
    if broader and (not titles or any("#" in title for title in titles)):
        raise Error("--broader goes with the titles of whole articles.")
    if broader:
        titles = tuple(written(read_written(t).title, Relation.BROADER) for t in titles or ())
    return _record(open_workspace(work, curation, offline), [Answer(name, titles, note)], reviewer)


def decide_from(
    path: StrPath,
    *,
    checked: bool = False,
    force: bool = False,
    reviewer: str | None = None,
    work: StrPath = WORK,
    curation: StrPath | None = None,
    offline: bool = False,
) -> Outcome:
    """Record a sheet, or a list in the published form. One bad row, and nothing is recorded.

    The lines that `export --csv` wrote count only if they were changed, or are `checked`.
    With `force`, the file's answers also replace decisions that were made after it was written.
    """
    path, unchecked = Path(path), 0
    answers = read_sheet(path)
    workspace = open_workspace(work, curation, offline)
    if answers is None:
        listed = read_list(path, workspace.log(), checked)
        answers, unchecked = listed.answers, listed.unchecked
    elif checked:
        raise Error(f"--checked is for a list. In the sheet {path}, write `ok` where you agree.")
    if not (answers or unchecked):
        raise Error(
            f"{path} holds no decision. Fill in a sheet's `decision` column, "
            "or give lines such as `n01440764, Tench`."
        )
    return replace(_record(workspace, answers, reviewer, path, force), unchecked=unchecked)


def undo_decision(
    name: str,
    *,
    reviewer: str | None = None,
    work: StrPath = WORK,
    curation: StrPath | None = None,
    offline: bool = False,
) -> tuple[str, ...]:
    """Take back a class's standing decision, and return its titles."""
    workspace = open_workspace(work, curation, offline)
    c = find_class(workspace.classes, name)
    log = workspace.log()
    if not (standing := log.decisions(c.wnid)[-1:]):
        raise Error(f"{log.path} has no decision on {c.names[0]} ({c.wnid}).")
    author = workspace.author(reviewer)
    log.append([author.record(UNDO, c, replaces=standing)])
    return standing[0].written


def accept_above(
    confidence: float,
    filters: Filters | None = None,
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
    work: StrPath = WORK,
    curation: StrPath | None = None,
    offline: bool = False,
) -> Outcome:
    """Accept in bulk the pending classes' top candidates that have at least this confidence."""
    chosen = Filters.of(names, classes, split, status, all, disputed, against, under, shard)
    if filters and chosen != Filters():
        raise Error("Choose the classes with `filters` or with keywords, and not both.")
    workspace = open_workspace(work, curation, offline)
    filters = filters or chosen
    if filters.audit:
        raise Error("An audit is done by looking: give --audit or --accept-above, and not both.")
    return accept_in_bulk(LiveBuild(workspace, filters.against), confidence, filters, reviewer)


def _record(
    workspace: Workspace,
    answers: Sequence[Answer],
    reviewer: str | None,
    file: Path | None = None,
    force: bool = False,
) -> Outcome:
    index, log, author = workspace.index, workspace.log(), workspace.author(reviewer)
    checked = check_answers(answers, workspace.class_list, index, workspace.origin)
    return record_answers(checked, index, workspace.choices(), log, author, file, force)
