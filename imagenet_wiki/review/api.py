"""What `decide`, `review --accept-above` and the list exports do, as functions."""

from collections.abc import Iterable
from pathlib import Path

from imagenet_wiki.classes import find_class
from imagenet_wiki.errors import Error
from imagenet_wiki.files import replacing
from imagenet_wiki.review.author import author_of
from imagenet_wiki.review.choices import QUEUED
from imagenet_wiki.review.log import DecisionLog
from imagenet_wiki.review.offers import load_offers
from imagenet_wiki.review.queue import Filters, load_opinions, select_classes
from imagenet_wiki.review.records import BULK, UNDO
from imagenet_wiki.review.sheet import read_sheet, sheet_text
from imagenet_wiki.review.verdicts import Outcome, Verdict, record_verdicts
from imagenet_wiki.sources.correspondences import correspondence_lines, correspondences_text
from imagenet_wiki.workspace import open_workspace

_WORK, _CURATION = ".imagenet-wiki", "curation"


def decide(
    name: str,
    titles: str | Iterable[str] | None,
    *,
    note: str = "",
    reviewer: str | None = None,
    work: str | Path = _WORK,
    curation: str | Path = _CURATION,
) -> Outcome:
    """Give a class, by id or name, its articles: `[]` for no article, None for a note alone."""
    if titles is not None:
        titles = (titles,) if isinstance(titles, str) else tuple(titles)
    return record_verdicts(open_workspace(work, curation), [Verdict(name, titles, note)], reviewer)


def decide_from(
    path: str | Path,
    *,
    reviewer: str | None = None,
    work: str | Path = _WORK,
    curation: str | Path = _CURATION,
) -> Outcome:
    """Record a sheet, or a list in the published form. One bad row, and nothing is recorded."""
    verdicts = read_sheet(path := Path(path))
    if verdicts is None:
        lines = correspondence_lines(path)
        verdicts = [Verdict(wnid, titles, place=place) for place, wnid, titles in lines]
    if not verdicts:
        raise Error(
            f"{path} holds no decision. Fill in a sheet's `decision` column, "
            "or give lines such as `n01440764, Tench`."
        )
    return record_verdicts(open_workspace(work, curation), verdicts, reviewer)


def undo_decision(
    name: str,
    *,
    reviewer: str | None = None,
    work: str | Path = _WORK,
    curation: str | Path = _CURATION,
) -> tuple[str, ...]:
    """Take back a class's standing decision, and return its titles."""
    workspace = open_workspace(work, curation)
    c = find_class(workspace.classes, name)
    log = DecisionLog(workspace.curation, workspace.index.site.name)
    if not (standing := log.decisions(c.wnid)[-1:]):
        raise Error(f"{log.path} has no decision on {c.names[0]} ({c.wnid}).")
    author = author_of(workspace, reviewer)
    log.append([author.record(UNDO, c, replaces=standing)])
    return standing[0].titles


def accept_above(
    confidence: float,
    filters: Filters | None = None,
    *,
    reviewer: str | None = None,
    work: str | Path = _WORK,
    curation: str | Path = _CURATION,
) -> Outcome:
    """Accept in bulk the pending classes' top candidates that have at least this confidence."""
    workspace, filters = open_workspace(work, curation), filters or Filters()
    log = DecisionLog(workspace.curation, workspace.index.site.name)
    choices, opinions = workspace.choices(), load_opinions(workspace, filters.against)
    best = {
        c: candidate
        for c in select_classes(workspace, choices, log, opinions, filters)
        if choices[c.wnid].status == "pending" and not choices[c.wnid].lapsed
        for candidate in workspace.matches[c.wnid].candidates[:1]
        if candidate.confidence >= confidence
    }
    offers = load_offers(workspace.index, (top.title for top in best.values()), [*best.values()])
    author = author_of(workspace, reviewer)
    records = [
        author.record(BULK, c, [offers[top.title].page], note=f"confidence {top.confidence:.3f}")
        for c, top in best.items()
        if top.title in offers
    ]
    log.append(records)
    return Outcome({record.wnid: record.titles for record in records})


def export_correspondences(
    path: str | Path,
    *,
    best_guess: bool = False,
    force: bool = False,
    work: str | Path = _WORK,
    curation: str | Path = _CURATION,
) -> int:
    """Write the classes that have an answer in the published CSV form, and count them."""
    choices = open_workspace(work, curation).choices(best_guess)
    answered = {w: c.titles for w, c in choices.items() if c.titles or c.status not in QUEUED}
    _write(Path(path), correspondences_text(answered), force)
    return len(answered)


def export_sheet(
    path: str | Path,
    *,
    force: bool = False,
    work: str | Path = _WORK,
    curation: str | Path = _CURATION,
) -> int:
    """Write a row for every class, to review in a spreadsheet, and count them."""
    workspace = open_workspace(work, curation)
    _write(Path(path), sheet_text(workspace, workspace.choices()), force)
    return len(workspace.classes)


def _write(path: Path, text: str, force: bool) -> None:
    data = text.encode(errors="replace")
    if path.suffix.lower() in (".xlsx", ".xls", ".ods", ".jsonl") or path.is_dir():
        raise Error(f"{path} cannot take a CSV file. Give a name that ends in .csv.")
    if path.exists() and not force and path.read_bytes() != data:
        raise Error(f"{path} exists, and may hold someone's answers. Add --force to replace it.")
    with replacing(path) as temporary:
        temporary.write_bytes(data)
