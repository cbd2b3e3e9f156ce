"""Decisions that were made away from the screen: checked, then recorded all or not at all."""

import hashlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from imagenet_wiki.classes import ImageClass, find_class
from imagenet_wiki.decisions.author import Author
from imagenet_wiki.decisions.entries import CHOOSE, NOTE, ChosenPage, LogEntry
from imagenet_wiki.decisions.identity import ClassIdentity, ClassList, subject_of
from imagenet_wiki.decisions.log import DecisionLog
from imagenet_wiki.decisions.status import Choice, Status
from imagenet_wiki.decisions.titles import (
    articles_meant,
    chosen_page,
    find_titles,
    load_candidates,
    read_written,
)
from imagenet_wiki.index.store import Index
from imagenet_wiki.sources.source import Origin
from imagenet_wiki.support import Error, some, warn

_PROBLEMS_SHOWN = 10


@dataclass(frozen=True)
class Answer:
    name: str  # a class's id or name, as it was typed
    titles: tuple[str, ...] | None  # as `written`; empty for no article; None for only a note
    note: str = ""
    place: str = ""  # the file and line, for messages
    is_copy: bool = False  # a decision as we exported it, which overrides no other
    is_listed: bool = False  # from a list in the published form, which has titles and no more
    stamp: str = ""  # the class's, when we wrote the sheet or list
    saw: tuple[str, ...] | None = None  # the decision that the sheet showed, as `written`
    identity: ClassIdentity | None = None  # the class, as the sheet showed it

    def is_up_to_date(self, stamp: str, choice: Choice) -> bool:
        """Whether it was given in sight of the class's present state. Old sheets have no stamp."""
        return self.stamp == stamp if self.stamp else self.saw == choice.written


@dataclass(frozen=True)
class Outcome:
    decided: dict[str, tuple[str, ...]]  # the titles that were recorded, by wnid
    unchanged: int = 0  # decisions that the log had already
    notes: int = 0
    unchecked: int = 0  # lines of a list that we wrote and nobody changed, which decide nothing
    outdated: int = 0  # answers that were left out, since the class has a later decision


CheckedAnswer = tuple[Answer, ImageClass, tuple[ChosenPage, ...] | None]  # with what it means


def record_answers(
    checked: Sequence[CheckedAnswer],
    index: Index,
    choices: Mapping[str, Choice],
    log: DecisionLog,
    author: Author,
    file: Path | None = None,
    force: bool = False,
) -> Outcome:
    """Record the answers that are new. `file` is the sheet or list that they are from, if any.

    A file's answer replaces no decision that was made after it, except by `force`.
    """
    found = load_candidates(index, (page.title for *_, meant in checked for page in meant or ()))
    file_name = file.name if file else ""
    records, notes, unchanged, outdated, overruled = {}, {}, set(), {}, {}
    for answer, c, meant in checked:
        note = " ".join(answer.note.split())
        earlier = log.history(c.wnid) if file else log.notes(c.wnid)
        if note and note not in (entry.note for entry in earlier):
            notes[c.wnid, note] = author.record(NOTE, c, note=note)
        if meant is None:
            continue
        pages = [
            replace(chosen_page(found[page.title]), relation=page.relation, section=page.section)
            for page in meant
        ]
        choice = choices[c.wnid]
        if answer.is_listed:
            pages = _with_relations_of(choice, pages)
        record = author.record(CHOOSE, c, pages, log.decisions(c.wnid))
        if file:
            record = replace(record, file=file.name, file_id=_file_id(file, answer))
        is_reviewed = choice.status == Status.REVIEWED
        is_same = record.written == choice.written
        is_same |= answer.is_listed and record.titles == tuple(dict.fromkeys(choice.titles))
        now = f"{c.names[0]} ({' | '.join(choice.written) or 'no article'})"
        if is_reviewed and is_same and not log.is_contested(c.wnid):
            unchanged.add(c.wnid)
        elif file and not force and _is_outdated(answer, record, choice, log):
            outdated[c.wnid] = now if is_reviewed else c.names[0]
        else:
            records[c.wnid] = record
            if file and is_reviewed:
                overruled[c.wnid] = now
    log.append([*records.values(), *notes.values()])
    if outdated:
        warn(
            f"Classes that were decided, corrected or undone after {file_name} was written stay as "
            f"they are ({len(outdated):,}): {some(list(outdated.values()))}. To take one of its "
            "answers all the same, run `imagenet-wiki decide CLASS TITLE`. --force takes them all."
        )
    if overruled:
        warn(f"{file_name} replaces decisions ({len(overruled):,}): {some([*overruled.values()])}.")
    decided = {wnid: record.written for wnid, record in records.items()}
    return Outcome(decided, len(unchanged), len(notes), outdated=len(outdated))


def _with_relations_of(choice: Choice, pages: list[ChosenPage]) -> list[ChosenPage]:
    """A list cannot say that an article is broader, so the same titles leave that as it is."""
    if tuple(page.title for page in pages) != choice.titles:
        return pages
    return [
        page if page.section else replace(page, relation=relation, section=section)
        for page, (_, relation, section) in zip(pages, choice.parts, strict=True)
    ]


def _file_id(file: Path, answer: Answer) -> str:
    """Return a hash of a file's path. A sheet that was exported at another time gets another."""
    stamp = "" if answer.is_listed else answer.stamp
    return hashlib.sha256(ascii((file.absolute(), stamp)).encode()).hexdigest()[:8]


def _is_outdated(answer: Answer, record: LogEntry, choice: Choice, log: DecisionLog) -> bool:
    """Say whether the log knows something later than a file's answer, which `record` holds."""
    standing = log.decisions(record.wnid)
    by_people = [entry for entry in standing if entry.action == CHOOSE]
    if answer.is_copy and by_people:
        return True
    if answer.is_up_to_date(log.stamp(record.wnid), choice):
        return False
    # Whether a decision stands that someone else made, or that came from another file.
    is_by_other = any((e.file_id, e.by) != (record.file_id, record.by) for e in by_people)
    past = [e for e in log.history(record.wnid) if e.action == CHOOSE and e not in standing]
    if any(_has_same_pages(entry, record) for entry in past):
        # It was recorded once, and then corrected or undone. Only a person's own list can be
        # edited back: the copies of a sheet that colleagues fill in look just like that.
        is_edited_back = answer.is_listed and not answer.stamp and by_people and not is_by_other
        return not is_edited_back
    # Only a file that we wrote shows that the class was decided after it.
    return bool(answer.stamp) and is_by_other


def _has_same_pages(one: LogEntry, other: LogEntry) -> bool:
    return len(one.pages) == len(other.pages) and all(
        (a.title == b.title or a.page_id == b.page_id != 0)
        and (a.relation, a.section) == (b.relation, b.section)
        for a, b in zip(one.pages, other.pages, strict=True)
    )


def check_answers(
    answers: Sequence[Answer], class_list: ClassList, index: Index, origin: Origin
) -> list[CheckedAnswer]:
    typed = {text: read_written(text) for answer in answers for text in answer.titles or ()}
    targets = find_titles(index, {page.title for page in typed.values()})
    classes = class_list.classes
    by_id = {c.wnid.casefold(): c for c in classes} | {c.wnid: c for c in classes}
    checked, problems = [], []
    given: dict[str, dict[frozenset[ChosenPage], str]] = defaultdict(dict)
    for answer in answers:
        try:
            name = answer.name
            if answer.identity:
                c = _class_of_row(answer, answer.identity, class_list)
            else:
                c = by_id.get(name) or by_id.get(name.casefold()) or find_class(classes, name)
            meant = None
            if answer.titles is not None:
                meant = articles_meant(index, [typed[t] for t in answer.titles], targets, origin)
                given[c.wnid].setdefault(frozenset(meant), answer.place)
                if len(given[c.wnid]) > 1:
                    first = next(iter(given[c.wnid].values()))
                    raise Error(f"{c.wnid} has another decision at {first}. Keep one.")
            checked.append((answer, c, meant))
        except Error as error:
            if not answer.place:
                raise
            problems.append(f"{answer.place}: {error}")
            if len(problems) == _PROBLEMS_SHOWN:  # Each costs a search for the nearest.
                problems.append("The rows after these were not checked.")
                break
    if problems:
        raise Error("Nothing was recorded.\n" + "\n".join(problems))
    return checked


def _class_of_row(answer: Answer, identity: ClassIdentity, classes: ClassList) -> ImageClass:
    """Return the class that a sheet's row was written for, which may have another id by now."""
    subject = subject_of(answer.titles[0], "") if answer.titles else ""
    if c := classes.find(identity, subject):
        return c
    raise Error(
        f"The row is of {identity.describe()}, which is no class of this build. "
        "Build the sheet's own list, or delete the row."
    )
