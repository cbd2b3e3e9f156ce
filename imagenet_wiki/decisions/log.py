"""The decision log: a file with a line of JSON for each decision, note and undo on a class.

It is only ever appended to, and means the same whatever the order of its lines, so that git can
merge two reviewers' copies. A decision is a person's choice of articles (CHOOSE) or an acceptance
in bulk (BULK). An entry is live unless a later one has undone it. A live decision may still have
been replaced, since each decision names those that it overrides. Classes go by their ids, which
are called `wnid`. The grid is the browser's view of many classes at once.
"""

import codecs
import hashlib
import json
import os
import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from imagenet_wiki.classes.model import WNID, ImageClass
from imagenet_wiki.decisions.entries import BULK, CHOOSE, GRID, NOTE, UNDO, LogEntry, parse_entry
from imagenet_wiki.decisions.identity import ClassList, article_subject
from imagenet_wiki.support import Error, join_first_few, warn, write_text

_GIT_CONFLICT_MARKERS = (b"<<<<<<<", b"|||||||", b"=======", b">>>>>>>")
# Logs that were joined end to end may have two entries on a line. This finds the start of the
# second, which follows its own file's byte-order mark or the closing brace of the first.
_START_OF_JOINED_ENTRY = re.compile(rb'(?:\xef\xbb\xbf|(?<=\}))(?=\{"format")')
_GIT_ATTRIBUTES = (
    "# The order of a decision log's lines does not matter, so a merge keeps both sides.\n"
    "*.jsonl merge=union\n"
)
# Exported sheets and lists hold stamps, so their length must not change.
_STAMP_HEX_DIGITS = 8


class DecisionLog:
    """The entries of a log file, sorted under the classes of one list that they were meant for.

    One file may serve many lists. The entries for other lists' classes are kept apart.
    """

    def __init__(self, curation: Path, wiki: str, classes: ClassList):
        """Read the log of `wiki`, such as "enwiki", in the folder `curation`. It need not exist."""
        self.path = curation / f"{wiki}.jsonl"
        self.classes = classes
        # The numbers of the lines that are not JSON.
        self.damaged: list[int] = []
        # The whole lines that have been read so far.
        self._bytes_read = b""
        # The entries by the id of their class, and then by their own id.
        self._entries_by_class: dict[str, dict[str, LogEntry]] = defaultdict(dict)
        # The entries that belong to no class of this list, by their own id.
        self._entries_of_other_lists: dict[str, LogEntry] = {}

        self.refresh()
        if self.damaged:
            line_numbers = join_first_few(list(map(str, self.damaged)), 10)
            warn_once(
                self.path.absolute(),
                f", line {line_numbers}: half-written or damaged, and passed over. Every other "
                "line is kept. Delete the line to end this warning.",
            )

    def refresh(self) -> set[str]:
        """Read what anyone has written since the last read. Return the ids of changed classes."""
        try:
            data = self.path.read_bytes().removeprefix(codecs.BOM_UTF8)
        except FileNotFoundError:
            data = b""
        changed = set()
        if not data.startswith(self._bytes_read):
            # Git or an editor has rewritten the file, so it is read again from the start.
            changed = set(self._entries_by_class)
            self._forget_entries()

        new_lines = data[len(self._bytes_read) :].split(b"\n")
        first_number = self._bytes_read.count(b"\n") + 1
        for number, line in enumerate(new_lines, start=first_number):
            for part in _START_OF_JOINED_ENTRY.split(line):
                entry = self._parse_line(part.removeprefix(codecs.BOM_UTF8).strip(), number)
                if entry:
                    changed |= self._add_entry(entry)

        has_entries = self._entries_by_class or self._entries_of_other_lists
        # A crash can leave a new log with half an entry, or with zeros.
        starts_like_a_log = data.lstrip().startswith((b"{", b"\0"))
        if self.damaged and not has_entries and not starts_like_a_log:
            raise Error(f"{self.path} is not a decision log: no line of it is JSON in UTF-8.")
        # What follows the last line break may still be growing, so it will be read again.
        self._bytes_read = data[: len(data) - len(new_lines[-1])]
        return changed

    def append(self, records: Sequence[LogEntry]) -> None:
        """Write new entries to the file. All are on disk if this returns, and none if it raises."""
        if not records:
            return
        entries = [replace(entry, identity=self.classes.identity(entry.wnid)) for entry in records]
        self._ensure_git_attributes()
        _append_durably(self.path, b"".join(entry.to_line() for entry in entries))
        for entry in entries:
            self._entries_by_class[entry.wnid][entry.id] = entry

    def decisions(self, wnid: str) -> list[LogEntry]:
        """Return a class's decisions that are neither undone nor replaced. The last is in force.

        There are several where reviewers decided without seeing each other's work. Those made in
        bulk come first, and then people's, oldest first. Since each decision names those that it
        replaces, a slow clock cannot undo a correction.
        """
        live = self._live_entries(wnid, CHOOSE, BULK)
        # What was decided for another list serves only until this list has a decision of its own.
        for_this_list = [entry for entry in live if self.classes.is_same_list(entry.identity)]
        if for_this_list:
            live = for_this_list

        replaced_ids = _replaced_ids(live, self._entries_by_class.get(wnid, {}))
        current = [entry for entry in live if entry.id not in replaced_ids]
        if not current:
            # Decisions can all replace each other only in a log that was edited by hand.
            current = live
        if len(current) > 1:
            current = self._closest_to_class(current, wnid)
        return sorted(current, key=lambda entry: entry.action == CHOOSE)

    def standing(self) -> dict[str, LogEntry]:
        """Return the decision that is in force for each class that has one, by class id."""
        decision_by_class = {}
        for wnid in self._entries_by_class:
            if decisions := self.decisions(wnid):
                decision_by_class[wnid] = decisions[-1]
        return decision_by_class

    def is_contested(self, wnid: str) -> bool:
        """Say whether people chose different articles for a class, unaware of each other."""
        by_people = [entry for entry in self.decisions(wnid) if entry.action == CHOOSE]
        return len({frozenset(entry.written) for entry in by_people}) > 1

    def is_doubted(self, wnid: str) -> bool:
        """Say whether someone marked a class as doubtful in the grid, and no one has decided it."""
        is_marked = any(note.via == GRID for note in self.notes(wnid))
        return is_marked and not self._live_entries(wnid, CHOOSE)

    def wnids(self) -> list[str]:
        """Return the ids of the classes that have any entry."""
        return list(self._entries_by_class)

    def live(self, *actions: str) -> list[LogEntry]:
        """Return all classes' entries with these actions that were not undone, even if replaced."""
        return [
            entry for wnid in self._entries_by_class for entry in self._live_entries(wnid, *actions)
        ]

    def history(self, wnid: str) -> list[LogEntry]:
        """Return every entry of a class, whether or not it was undone."""
        return list(self._entries_by_class.get(wnid, {}).values())

    def notes(self, wnid: str) -> list[LogEntry]:
        """Return a class's notes that were not undone, oldest first."""
        return self._live_entries(wnid, NOTE)

    def stamp(self, wnid: str) -> str:
        """Return a short hash of a class's history, by which a later change can be detected.

        It changes with every decision, undo or mark in the grid, but not with an ordinary note.
        """
        ids = sorted(entry.id for entry in self._changes(wnid))
        # With a letter first, no spreadsheet takes it for a number.
        return "s" + hashlib.sha256(ascii(ids).encode()).hexdigest()[:_STAMP_HEX_DIGITS]

    def last_change(self, wnid: str) -> LogEntry | None:
        """Return the latest entry that changed the class's stamp, or None if none has."""
        return max(self._changes(wnid), key=lambda entry: entry.at, default=None)

    def set_aside(self) -> list[LogEntry]:
        """Return the decisions on other lists' classes that a user may have expected to hold here.

        Each has the id or the name of a class of this list that has no decision of its own.
        """
        entry_by_id_and_name = {}
        for entry in self._entries_of_other_lists.values():
            if entry.action != CHOOSE:
                continue
            similar_ids = [c.wnid for c in self.classes.namesakes(entry.identity)]
            if entry.wnid in self.classes:
                similar_ids.append(entry.wnid)
            if any(not self.decisions(wnid) for wnid in similar_ids):
                entry_by_id_and_name[entry.wnid, entry.name] = entry
        return list(entry_by_id_and_name.values())

    def _changes(self, wnid: str) -> list[LogEntry]:
        return [entry for entry in self.history(wnid) if entry.action != NOTE or entry.via]

    def _closest_to_class(self, decisions: list[LogEntry], wnid: str) -> list[LogEntry]:
        """Keep the decisions whose recorded kind and id are closest to those of the class.

        The others were made for a class with the same name, and so do not contest these.
        """
        ranks = [self.classes.closeness(decision.identity, wnid) for decision in decisions]
        best_rank = max(ranks)
        return [entry for entry, rank in zip(decisions, ranks, strict=True) if rank == best_rank]

    def _live_entries(self, wnid: str, *actions: str) -> list[LogEntry]:
        """Return a class's entries with these actions that were not undone, oldest first."""
        entries = self._entries_by_class.get(wnid, {}).values()
        undone_ids: set[str] = set()
        for entry in entries:
            if entry.action == UNDO:
                undone_ids.update(entry.replaces)
        live = [
            entry for entry in entries if entry.action in actions and entry.id not in undone_ids
        ]
        return sorted(live, key=lambda entry: (entry.at, entry.id))

    def _forget_entries(self) -> None:
        """Return to the state in which nothing has been read."""
        self.damaged = []
        self._bytes_read = b""
        self._entries_by_class = defaultdict(dict)
        self._entries_of_other_lists = {}

    def _parse_line(self, line: bytes, number: int) -> LogEntry | None:
        """Return the entry on line `number`, or None if that is blank, a git marker or damaged.

        A line that is not JSON is added to `damaged`. JSON that is no valid entry raises Error.
        """
        if not line or line.startswith(_GIT_CONFLICT_MARKERS):
            return None
        try:
            fields = json.loads(line.decode())
        except (ValueError, RecursionError):
            self.damaged.append(number)
            return None
        place = f"{self.path}, line {number}"
        try:
            return parse_entry(fields, place)
        except ValueError as error:
            raise Error(f"{place}: {error}. Mend or delete the line.") from None

    def _add_entry(self, entry: LogEntry) -> set[str]:
        """Keep an entry under the classes that it is for. Return the ids of those it is new to."""
        owners = self._classes_of(entry)
        if not owners:
            self._entries_of_other_lists[entry.id] = entry
        new_to = {c.wnid for c in owners if entry.id not in self._entries_by_class[c.wnid]}
        for wnid in new_to:
            with_present_id = entry if wnid == entry.wnid else replace(entry, wnid=wnid)
            self._entries_by_class[wnid][entry.id] = with_present_id
        return new_to

    def _classes_of(self, entry: LogEntry) -> list[ImageClass]:
        """Return the class of this list that an entry is for, if any. An undo may have several."""
        if entry.action == UNDO:
            # An undo takes back only the entry that it names, so it is safe under every namesake.
            return self.classes.namesakes(entry.identity)
        subject = ""
        # A wnid says what its class is, so there the article need not be read.
        if entry.pages and not WNID.fullmatch(entry.wnid):
            subject = article_subject(entry.pages[0].title, entry.pages[0].opening)
        owner = self.classes.find(entry.identity, subject)
        return [owner] if owner else []

    def _ensure_git_attributes(self) -> None:
        """Put a .gitattributes beside a new log, so that a merge in git keeps both sides' lines."""
        attributes = self.path.with_name(".gitattributes")
        if attributes.exists():
            # An empty one is what a full disk left, and it would let a merge lose lines.
            is_needed = attributes.stat().st_size == 0
        else:
            # Beside a log that exists already, the user may have deleted it on purpose.
            is_needed = not self.path.exists()
        if is_needed:
            write_text(attributes, _GIT_ATTRIBUTES)


def _replaced_ids(decisions: Iterable[LogEntry], entry_by_id: Mapping[str, LogEntry]) -> set[str]:
    """Return the ids of the entries that these decisions replace, directly or through others."""
    replaced = set()
    to_visit = [entry_id for decision in decisions for entry_id in decision.replaces]
    while to_visit:
        entry_id = to_visit.pop()
        if entry_id not in replaced and entry_id in entry_by_id:
            replaced.add(entry_id)
            to_visit += entry_by_id[entry_id].replaces
    return replaced


@cache
def warn_once(path: Path, message: str) -> None:
    """Warn with the path and then the message, only once, though a command reads its log often."""
    warn(f"{path}{message}")


def _append_durably(path: Path, data: bytes) -> None:
    """Append whole lines to a file and sync it to disk, or leave it as it was and raise Error."""
    with path.open("a+b", buffering=0) as file:
        if sys.platform != "win32":
            import fcntl

            # The lock is on the log itself, so that no lock file lands in git.
            fcntl.flock(file, fcntl.LOCK_EX)
        old_size = file.seek(0, os.SEEK_END)
        if old_size:
            file.seek(old_size - 1)
            if file.read(1) != b"\n":
                # A half-written last line must not swallow the first new one.
                data = b"\n" + data
        try:
            while data:
                bytes_written = file.write(data)
                data = data[bytes_written:]
            os.fsync(file.fileno())
        except OSError as error:
            file.truncate(old_size)
            raise Error(f"{path}: {error.strerror}. This decision was not recorded.") from None
