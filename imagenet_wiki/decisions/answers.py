"""Checking and recording the answers that `decide` is given: all of them, or else none.

An answer gives one class its articles, or a note. It comes from the command line, from a sheet (a
spreadsheet of candidates) or from a list (lines such as `n01440764, Tench`). A file may be older
than the decision log, so the files that we export carry each class's stamp, a hash of its history.
A `Choice` is a class's present status and articles. Classes go by their ids, called `wnid`.
"""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from imagenet_wiki.classes import ImageClass, find_class
from imagenet_wiki.decisions.candidates import load_candidates
from imagenet_wiki.decisions.entries import CHOOSE, NOTE, Author, LogEntry
from imagenet_wiki.decisions.identity import ClassIdentity, ClassList, article_subject
from imagenet_wiki.decisions.log import DecisionLog
from imagenet_wiki.decisions.pages import ChosenPage, parse_page, to_chosen_page
from imagenet_wiki.decisions.status import Choice, Status
from imagenet_wiki.decisions.titles import find_titles, replace_section_sign, resolve_typed_pages
from imagenet_wiki.index.store import Index
from imagenet_wiki.matching.result import Candidate
from imagenet_wiki.sources.source import Origin
from imagenet_wiki.support import Error, join_first_few, warn

# Checking stops after this many bad rows, since each costs a search for the nearest titles.
_MAX_PROBLEMS = 10
# Logs hold these hashes, and new ones are compared with them, so the length must not change.
_FILE_ID_HEX_DIGITS = 8


@dataclass(frozen=True)
class Answer:
    """What someone says of one class, as it was typed or read from a file."""

    # The class's id or name.
    name: str
    # The articles, each like `Dog`, `Dog#Breeds` or `Dog [broader]`. An empty tuple says that the
    # class has no article, and None that there is only a note.
    titles: tuple[str, ...] | None
    note: str = ""
    # The file and line, for messages, or "" for an answer that is not from a file.
    place: str = ""
    # Whether it is a decision that we exported and nobody changed. That overrides no other.
    is_exported_decision: bool = False
    # Whether it is from a list, which has titles but cannot mark a section or a broader article.
    is_from_list: bool = False
    # The class's stamp when we exported the file, or "" if the file has none.
    stamp: str = ""
    # The decision that the sheet showed for the class, written as `titles` are, or None.
    shown_decision: tuple[str, ...] | None = None
    # The class as our sheet described it, by which it is found if its id has changed.
    identity: ClassIdentity | None = None

    def is_up_to_date(self, stamp: str, choice: Choice) -> bool:
        """Say whether the answer's file showed the class as it is now, with this stamp and choice.

        An old sheet has no stamps, so there the decision that it showed is compared.
        """
        if self.stamp:
            return self.stamp == stamp
        return self.shown_decision == choice.written


class CheckedAnswer(NamedTuple):
    """An answer, with the class and the articles that it was found to mean."""

    answer: Answer
    image_class: ImageClass
    pages: tuple[ChosenPage, ...] | None  # empty for no article, and None for only a note


@dataclass(frozen=True)
class Outcome:
    """What came of recording some answers."""

    decided: dict[str, tuple[str, ...]]  # the articles that were recorded, by class id
    unchanged: int = 0  # decisions that the log had already
    notes: int = 0  # notes that were recorded
    unchecked: int = 0  # lines of a list that we wrote and nobody changed, which decide nothing
    outdated: int = 0  # answers that were left out, since the class has a later decision


def check_answers(
    answers: Sequence[Answer], class_list: ClassList, index: Index, origin: Origin
) -> list[CheckedAnswer]:
    """Find the class and the articles that each answer means, in the dump that `index` holds.

    `origin` describes that dump. Raise Error if a class, title or section is unknown, or if two
    answers for one class differ. For a file, the message lists the first bad rows together.
    """
    texts = {text for answer in answers for text in answer.titles or ()}
    page_by_text = {text: parse_page(replace_section_sign(index, text)) for text in texts}
    targets = find_titles(index, {page.title for page in page_by_text.values()})
    # An id may be given in any letter case, but an exact one comes first.
    class_by_id = {c.wnid.casefold(): c for c in class_list.classes}
    class_by_id |= {c.wnid: c for c in class_list.classes}

    checked = []
    problems = []
    # The articles and the place of the first answer for each class, by class id.
    first_answers: dict[str, tuple[set[ChosenPage], str]] = {}
    for answer in answers:
        try:
            c = _class_of_answer(answer, class_list, class_by_id)
            pages = None
            if answer.titles is not None:
                typed_pages = [page_by_text[text] for text in answer.titles]
                pages = resolve_typed_pages(index, typed_pages, targets, origin)
                first_pages, first_place = first_answers.setdefault(
                    c.wnid, (set(pages), answer.place)
                )
                if set(pages) != first_pages:
                    raise Error(f"{c.wnid} has another decision at {first_place}. Keep one.")
            checked.append(CheckedAnswer(answer, c, pages))
        except Error as error:
            if not answer.place:
                raise
            problems.append(f"{answer.place}: {error}")
            if len(problems) == _MAX_PROBLEMS:
                problems.append("The rows after these were not checked.")
                break
    if problems:
        raise Error("Nothing was recorded.\n" + "\n".join(problems))
    return checked


def _class_of_answer(
    answer: Answer, class_list: ClassList, class_by_id: Mapping[str, ImageClass]
) -> ImageClass:
    """Return the class that an answer is for, or raise Error.

    A row of our own sheet goes by the class that it describes, which may have another id by now.
    Any other answer goes by id or name. `class_by_id` has the ids both as they are and casefolded.
    """
    if answer.identity is None:
        by_id = class_by_id.get(answer.name) or class_by_id.get(answer.name.casefold())
        return by_id or find_class(class_list.classes, answer.name)

    subject = article_subject(answer.titles[0], opening="") if answer.titles else ""
    c = class_list.find(answer.identity, subject)
    if c is None:
        raise Error(
            f"The row is for {answer.identity.describe()}, which is not a class of this build. "
            "Build with the classes that the sheet was exported for, or delete the row."
        )
    return c


def record_answers(
    checked: Sequence[CheckedAnswer],
    index: Index,
    choices: Mapping[str, Choice],
    log: DecisionLog,
    author: Author,
    file: Path | None = None,
    force: bool = False,
) -> Outcome:
    """Append the decisions and notes that are new to the log, signed by `author`, and count them.

    `checked` is from `check_answers`, and `choices` has each class's present choice. `file` is the
    sheet or list that the answers are from, if any. A file's answer does not replace a decision
    that was made after it, unless `force` is set.
    """
    titles = [page.title for answer in checked for page in answer.pages or ()]
    article_by_title = load_candidates(index, titles)

    new_decisions = {}
    unchanged_ids = set()
    # These two describe, by class id, the classes that a warning will name.
    outdated = {}
    overruled = {}
    for answer, c, pages in checked:
        if pages is None:
            continue
        choice = choices[c.wnid]
        logged_pages = _with_ids_and_openings(pages, article_by_title)
        if answer.is_from_list:
            logged_pages = _with_present_relations(logged_pages, choice)
        decision = author.record(CHOOSE, c, logged_pages, replaces=log.decisions(c.wnid))
        if file:
            decision = replace(decision, file=file.name, file_id=_file_id(file, answer))

        # Where reviewers disagree, even the same answer again is news: it ends the dispute.
        if _repeats_choice(answer, decision, choice) and not log.is_contested(c.wnid):
            unchanged_ids.add(c.wnid)
        elif file and not force and _is_outdated(answer, decision, choice, log):
            outdated[c.wnid] = _describe_class(c, choice)
        else:
            new_decisions[c.wnid] = decision
            if choice.status == Status.REVIEWED:
                overruled[c.wnid] = _describe_class(c, choice)

    new_notes = _new_notes(checked, log, author, is_from_file=file is not None)
    log.append([*new_decisions.values(), *new_notes])
    if file:
        _warn_of_conflicts(file, list(outdated.values()), list(overruled.values()))
    return Outcome(
        decided={wnid: decision.written for wnid, decision in new_decisions.items()},
        unchanged=len(unchanged_ids),
        notes=len(new_notes),
        outdated=len(outdated),
    )


def _new_notes(
    checked: Sequence[CheckedAnswer], log: DecisionLog, author: Author, is_from_file: bool
) -> list[LogEntry]:
    """Make a log entry for each of the answers' notes that its class does not have yet."""
    entries = {}
    for answer, c, _pages in checked:
        note = " ".join(answer.note.split())
        # Reading a file again must not bring back a note that has been undone.
        earlier = log.history(c.wnid) if is_from_file else log.notes(c.wnid)
        if note and all(entry.note != note for entry in earlier):
            entries[c.wnid, note] = author.record(NOTE, c, note=note)
    return list(entries.values())


def _with_ids_and_openings(
    pages: Sequence[ChosenPage], article_by_title: Mapping[str, Candidate]
) -> list[ChosenPage]:
    """Add to each page its id and opening words, by which it is found again in another dump."""
    filled = []
    for page in pages:
        whole_article = to_chosen_page(article_by_title[page.title])
        filled.append(replace(whole_article, relation=page.relation, section=page.section))
    return filled


def _with_present_relations(pages: list[ChosenPage], choice: Choice) -> list[ChosenPage]:
    """Give a list's pages the relations and sections that the class has, if the titles are its own.

    A list cannot say that an article is broader, so a line with the same titles leaves that as is.
    """
    if tuple(page.title for page in pages) != choice.titles:
        return pages
    return [
        page if page.section else replace(page, relation=relation, section=section)
        for page, (_title, relation, section) in zip(pages, choice.parts, strict=True)
    ]


def _file_id(file: Path, answer: Answer) -> str:
    """Return a hash that tells the file of an answer from other files with the same name.

    It is of the absolute path. For a sheet it is also of the answer's stamp, so that a sheet that
    is exported to the same path after the class has changed counts as another file.
    """
    stamp = "" if answer.is_from_list else answer.stamp
    digest = hashlib.sha256(ascii((file.absolute(), stamp)).encode())
    return digest.hexdigest()[:_FILE_ID_HEX_DIGITS]


def _repeats_choice(answer: Answer, decision: LogEntry, choice: Choice) -> bool:
    """Say whether a person has already chosen the articles of `decision`, made from `answer`."""
    if choice.status != Status.REVIEWED:
        return False
    if decision.written == choice.written:
        return True
    # A list has no way to mark sections, so two sections of one article are a single title there.
    return answer.is_from_list and decision.titles == tuple(dict.fromkeys(choice.titles))


def _is_outdated(answer: Answer, decision: LogEntry, choice: Choice, log: DecisionLog) -> bool:
    """Say whether the log knows something later than a file's answer, so that it must be left out.

    `decision` is the entry that the answer would add, and `choice` is the class's present choice.
    """
    current = log.decisions(decision.wnid)
    by_people = [entry for entry in current if entry.action == CHOOSE]
    if answer.is_exported_decision and by_people:
        return True
    if answer.is_up_to_date(log.stamp(decision.wnid), choice):
        return False

    is_decided_elsewhere = any(
        entry.by != decision.by or entry.file_id != decision.file_id for entry in by_people
    )
    was_corrected_or_undone = any(
        entry.action == CHOOSE and entry not in current and _has_same_pages(entry, decision)
        for entry in log.history(decision.wnid)
    )
    if was_corrected_or_undone:
        # A person may edit a list of their own back to an earlier answer. That is not allowed for
        # a sheet, since the copies that colleagues fill in would look just the same.
        is_own_list = answer.is_from_list and not answer.stamp
        is_edited_back = is_own_list and by_people and not is_decided_elsewhere
        return not is_edited_back
    # Only a stamp, which our own exports have, can show that the class was decided after the file.
    return bool(answer.stamp) and is_decided_elsewhere


def _has_same_pages(one: LogEntry, other: LogEntry) -> bool:
    return len(one.pages) == len(other.pages) and all(map(_is_same_page, one.pages, other.pages))


def _is_same_page(one: ChosenPage, other: ChosenPage) -> bool:
    """Say whether two pages are the same part of the same article, which may have been renamed."""
    has_same_id = one.page_id != 0 and one.page_id == other.page_id
    is_same_article = one.title == other.title or has_same_id
    return is_same_article and one.relation == other.relation and one.section == other.section


def _describe_class(c: ImageClass, choice: Choice) -> str:
    """Return a class's name for a message, with its articles if a person has decided it."""
    if choice.status != Status.REVIEWED:
        return c.name
    return f"{c.name} ({' | '.join(choice.written) or 'no article'})"


def _warn_of_conflicts(file: Path, outdated: Sequence[str], overruled: Sequence[str]) -> None:
    """Name the classes whose answers in a file were left out, and those that it decided anew."""
    if outdated:
        warn(
            f"Classes that were decided, corrected or undone after {file.name} was written stay as "
            f"they are ({len(outdated):,}): {join_first_few(outdated)}. To take one of its answers "
            f"all the same, run `imagenet-wiki decide CLASS TITLE`. --force takes them all."
        )
    if overruled:
        warn(f"{file.name} replaces decisions ({len(overruled):,}): {join_first_few(overruled)}.")
