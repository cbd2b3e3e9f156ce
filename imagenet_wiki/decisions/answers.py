"""Decisions that were made away from the screen: checked, then recorded all or not at all."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from imagenet_wiki.classes import ImageClass, find_class
from imagenet_wiki.decisions.author import Author
from imagenet_wiki.decisions.entries import CHOOSE, NOTE, ChosenPage, LogEntry, written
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
    is_copy: bool = False  # a sheet's cell as it was exported, which overrides no decision
    is_listed: bool = False  # from a list in the published form, which has titles and no more
    stamp: str = ""  # the class's, when the sheet was written
    saw: tuple[str, ...] | None = None  # the decision that the sheet showed, as `written`

    def is_up_to_date(self, stamp: str, choice: Choice) -> bool:
        """Whether it was given in sight of the class's present state. Old sheets have no stamp."""
        return self.stamp == stamp if self.stamp else self.saw == choice.written


@dataclass(frozen=True)
class Outcome:
    decided: dict[str, tuple[str, ...]]  # the titles that were recorded, by wnid
    unchanged: int = 0  # decisions that the log had already
    notes: int = 0


CheckedAnswer = tuple[Answer, ImageClass, tuple[ChosenPage, ...] | None]  # with what it means


def record_answers(
    checked: Sequence[CheckedAnswer],
    index: Index,
    choices: Mapping[str, Choice],
    log: DecisionLog,
    author: Author,
    file: str = "",
) -> Outcome:
    """`file` names the sheet or list that the answers are from, if they are from one."""
    found = load_candidates(index, (page.title for *_, meant in checked for page in meant or ()))
    records, notes, unchanged, outdated, overruled = {}, {}, set(), {}, {}
    for answer, c, meant in checked:
        choice, standing, history = choices[c.wnid], log.decisions(c.wnid), log.history(c.wnid)
        is_reviewed = choice.status == Status.REVIEWED
        pages = [
            replace(chosen_page(found[page.title]), relation=page.relation, section=page.section)
            for page in meant or ()
        ]
        given = tuple(written(page.title, page.relation, page.section) for page in pages)
        is_listed_as_is = answer.is_listed and given == tuple(dict.fromkeys(choice.titles))
        if meant is None:
            pass
        elif (
            is_reviewed
            and (given == choice.written or is_listed_as_is)
            and not log.is_contested(c.wnid)
        ):
            unchanged.add(c.wnid)
        elif (answer.is_copy and is_reviewed) or (
            file
            and not answer.is_up_to_date(log.stamp(c.wnid), choice)
            and _was_taken_back(pages, history, standing, file)
        ):
            outdated[c.wnid] = c.names[0]
        else:
            records[c.wnid] = replace(author.record(CHOOSE, c, pages, standing), file=file)
            if file and is_reviewed:
                overruled[c.wnid] = (
                    f"{c.names[0]} (was {' | '.join(choice.written) or 'no article'})"
                )
        note = " ".join(answer.note.split())
        if note and note not in (entry.note for entry in (history if file else log.notes(c.wnid))):
            notes[c.wnid, note] = author.record(NOTE, c, note=note)
    log.append([*records.values(), *notes.values()])
    if outdated:
        warn(
            f"Answers in {file} that were corrected or undone since, and are not recorded again "
            f"({len(outdated):,}): {some(list(outdated.values()))}. To go back to one, run "
            "`imagenet-wiki decide CLASS TITLE`."
        )
    if overruled:
        warn(f"{file} replaces decisions ({len(overruled):,}): {some([*overruled.values()])}.")
    decided = {wnid: record.written for wnid, record in records.items()}
    return Outcome(decided, len(unchanged | outdated.keys()), len(notes))


def _was_taken_back(
    pages: Sequence[ChosenPage],
    history: Sequence[LogEntry],
    standing: Sequence[LogEntry],
    file: str,
) -> bool:
    """Whether the log had this answer, and someone has since corrected or undone it.

    If the correction came from this same file, then the file has been edited back.
    """

    def is_same(entry: LogEntry) -> bool:
        pairs = zip(entry.pages, pages, strict=False)
        return len(entry.pages) == len(pages) and all(
            (old.title == new.title or old.page_id == new.page_id != 0)
            and (old.relation, old.section) == (new.relation, new.section)
            for old, new in pairs
        )

    past = (entry for entry in history if entry.action == CHOOSE and entry not in standing)
    return any(map(is_same, past)) and not (standing and standing[-1].file == file)


def check_answers(
    answers: Sequence[Answer], classes: Sequence[ImageClass], index: Index, origin: Origin
) -> list[CheckedAnswer]:
    typed = {text: read_written(text) for answer in answers for text in answer.titles or ()}
    targets = find_titles(index, {page.title for page in typed.values()})
    by_id = {c.wnid.casefold(): c for c in classes} | {c.wnid: c for c in classes}
    checked, problems = [], []
    given: dict[str, dict[frozenset[ChosenPage], str]] = defaultdict(dict)
    for answer in answers:
        try:
            name = answer.name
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
    whole = (targets[page.title] for page in typed.values() if not page.section)
    if parts := [f"{target.entry.title}#{target.fragment}" for target in whole if target.fragment]:
        warn(
            f"Titles that redirect to a section are taken for the whole article ({len(parts):,}). "
            f"For the section alone, write {some(parts, 3)}."
        )
    return checked
