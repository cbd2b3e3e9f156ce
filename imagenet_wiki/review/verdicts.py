"""Decisions that were made away from the screen: checked, then recorded all or not at all."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from imagenet_wiki.classes import ImageClass, find_class
from imagenet_wiki.errors import Error
from imagenet_wiki.index.store import Index, Target
from imagenet_wiki.review.author import author_of
from imagenet_wiki.review.log import DecisionLog
from imagenet_wiki.review.offers import ONLY_CHOSEN, load_offers
from imagenet_wiki.review.records import CHOOSE, NOTE
from imagenet_wiki.review.search import search_offers, title_of
from imagenet_wiki.wiki import title_key
from imagenet_wiki.workspace import Workspace

_PROBLEMS_SHOWN = 10


@dataclass(frozen=True)
class Verdict:
    name: str  # a class's id or name, as it was typed
    titles: tuple[str, ...] | None  # empty for no article; None where there is only a note
    note: str = ""
    place: str = ""  # the file and line, for messages
    is_copy: bool = False  # of a decision, as an export wrote it: it yields to any in the log


@dataclass(frozen=True)
class Outcome:
    decided: dict[str, tuple[str, ...]]  # the titles that were recorded, by wnid
    unchanged: int = 0  # decisions that the log had already
    notes: int = 0


def record_verdicts(
    workspace: Workspace, verdicts: Sequence[Verdict], reviewer: str | None = None
) -> Outcome:
    log = DecisionLog(workspace.curation, workspace.index.site.name)
    author = author_of(workspace, reviewer)
    checked = _check(workspace, verdicts)
    choices = workspace.choices()
    offers = load_offers(workspace.index, (t for _, _, titles in checked for t in titles or ()))
    records, unchanged = {}, set()
    notes = {}
    for verdict, c, titles in checked:
        choice = choices[c.wnid]
        is_same = choice.titles == titles and not log.is_contested(c.wnid)
        if titles is not None and choice.status == "reviewed" and (is_same or verdict.is_copy):
            unchanged.add(c.wnid)
        elif titles is not None:
            pages = [offers[title].page for title in titles]
            records[c.wnid] = author.record(CHOOSE, c, pages, replaces=log.decisions(c.wnid))
        note = " ".join(verdict.note.split())
        if note and note not in (earlier.note for earlier in log.notes(c.wnid)):
            notes[c.wnid, note] = author.record(NOTE, c, note=note)
    log.append([*records.values(), *notes.values()])
    decided = {wnid: record.titles for wnid, record in records.items()}
    return Outcome(decided, len(unchanged), len(notes))


def _check(
    workspace: Workspace, verdicts: Sequence[Verdict]
) -> list[tuple[Verdict, ImageClass, tuple[str, ...] | None]]:
    index = workspace.index
    targets = _find_titles(index, {title for v in verdicts for title in v.titles or ()})
    by_id = {c.wnid.casefold(): c for c in workspace.classes} | {
        c.wnid: c for c in workspace.classes
    }
    checked, problems = [], []
    given: dict[str, dict[frozenset[str], str]] = defaultdict(dict)
    for verdict in verdicts:
        try:
            name = verdict.name
            c = by_id.get(name) or by_id.get(name.casefold()) or find_class(workspace.classes, name)
            titles = None if verdict.titles is None else _articles(workspace, verdict, targets)
            if titles is not None:
                given[c.wnid].setdefault(frozenset(titles), verdict.place)
                if len(given[c.wnid]) > 1:
                    first = next(iter(given[c.wnid].values()))
                    raise Error(f"{c.wnid} has another decision at {first}. Keep one.")
            checked.append((verdict, c, titles))
        except Error as error:
            if not verdict.place:
                raise
            problems.append(f"{verdict.place}: {error}")
            if len(problems) == _PROBLEMS_SHOWN:  # Each costs a search for the nearest.
                problems.append("The rows after these were not checked.")
                break
    if problems:
        raise Error("Nothing was recorded.\n" + "\n".join(problems))
    return checked


def _find_titles(index: Index, typed: set[str]) -> dict[str, Target]:
    """The page that each title means. Letter case is forgiven where only one page can be meant."""
    titles = {text: index.site.normalise(title_of(text)) for text in typed}
    targets = index.resolve(titles.values())
    missing = [title for title in titles.values() if title not in targets]
    entries = index.by_key(map(title_key, missing))
    others = index.resolve(entry.title for found in entries.values() for entry in found)
    for title in missing:
        alike = [e.title for e in entries.get(title_key(title), ()) if e.title in others]
        meant = {others[t].entry: others[t] for t in alike if t.casefold() == title.casefold()}
        if len(meant) == 1:
            [targets[title]] = meant.values()
    return {text: targets[title] for text, title in titles.items() if title in targets}


def _articles(
    workspace: Workspace, verdict: Verdict, targets: dict[str, Target]
) -> tuple[str, ...]:
    index, titles = workspace.index, verdict.titles or ()
    for title in titles:
        if title in targets and not targets[title].entry.is_disambiguation:
            continue
        problem = "is a disambiguation page" if title in targets else "is not in the dump"
        if len(titles) > 1 and index.resolve([joined := ", ".join(titles)]):
            advice = f'If you mean the one title "{joined}", put it in quotes.'
        elif workspace.origin.is_partial:
            advice = ONLY_CHOSEN
        elif nearest := [offer.title for offer in search_offers(index, title)[:5]]:
            advice = f"The nearest: {' | '.join(nearest)}"
        else:
            advice = "No title is like it."
        raise Error(f"{title[:255]!r} {problem}. {advice}")
    return tuple(dict.fromkeys(targets[title].entry.title for title in titles))
