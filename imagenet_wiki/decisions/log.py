"""The decision log: only ever appended to, and the same whatever the order of its lines."""

import codecs
import hashlib
import json
import os
import re
import sys
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from imagenet_wiki.classes.model import WNID
from imagenet_wiki.decisions.entries import BULK, CHOOSE, GRID, NOTE, UNDO, LogEntry, parse_entry
from imagenet_wiki.decisions.identity import ClassList, subject_of
from imagenet_wiki.support import Error, some, warn, write_text

_CONFLICT_MARKERS = (b"<<<<<<<", b"|||||||", b"=======", b">>>>>>>")
# Joined logs bring their byte-order marks along, and the first may lack its last line break.
_ENTRY_START = re.compile(rb'(?:\xef\xbb\xbf|(?<=\}))(?=\{"format")')
_GIT_ATTRIBUTES = (
    "# The order of a decision log's lines does not matter, so a merge keeps both sides.\n"
    "*.jsonl merge=union\n"
)


class DecisionLog:
    """The lines that were meant for these classes. One file may serve many lists."""

    def __init__(self, curation: Path, wiki: str, classes: ClassList):
        self.path, self.classes = curation / f"{wiki}.jsonl", classes
        self._read = b""
        self._by_class: dict[str, dict[str, LogEntry]] = defaultdict(dict)
        self._of_others: dict[str, LogEntry] = {}  # the lines of other lists' classes, by id
        self.damaged: list[int] = []  # line numbers
        self.refresh()
        if self.damaged:
            lines = some(list(map(str, self.damaged)), 10)
            warn_once(
                self.path.absolute(),
                f", line {lines}: half-written or damaged, and passed over. Every other line is "
                "kept. Delete the line to end this warning.",
            )

    def refresh(self) -> set[str]:
        """Take in what was written since, by anyone. Returns the classes concerned."""
        try:
            data = self.path.read_bytes().removeprefix(codecs.BOM_UTF8)
        except FileNotFoundError:
            data = b""
        changed = set()
        if not data.startswith(self._read):  # Git or an editor has rewritten it.
            changed = set(self._by_class)
            self._read, self._by_class, self.damaged = b"", defaultdict(dict), []
            self._of_others = {}
        lines = data[len(self._read) :].split(b"\n")
        for number, line in enumerate(lines, start=self._read.count(b"\n") + 1):
            for part in _ENTRY_START.split(line):
                record = self._parse(part.removeprefix(codecs.BOM_UTF8).strip(), number)
                if record:
                    changed |= self._file(record)
        has_entries = self._by_class or self._of_others
        if self.damaged and not has_entries and not data.lstrip().startswith((b"{", b"\0")):
            raise Error(f"{self.path} is not a decision log: no line of it is JSON in UTF-8.")
        self._read = data[: len(data) - len(lines[-1])]  # The last line may still be growing.
        return changed

    def append(self, records: Sequence[LogEntry]) -> None:
        """All of the records are on disk when this returns; none are if it raises."""
        if not records:
            return
        records = [replace(r, identity=self.classes.identity(r.wnid)) for r in records]
        attributes = self.path.with_name(".gitattributes")
        # An empty one is what a full disk left, and it would let a merge lose lines.
        if not (attributes.stat().st_size if attributes.exists() else self.path.exists()):
            write_text(attributes, _GIT_ATTRIBUTES)
        _append(self.path, b"".join(record.to_line() for record in records))
        for record in records:
            self._by_class[record.wnid][record.id] = record

    def decisions(self, wnid: str) -> list[LogEntry]:
        """A class's decisions that no other replaces. The last one stands.

        There are several where reviewers decided without seeing each other's work. Since each
        names those that it replaces, a slow clock cannot undo a correction.
        """
        records = self._by_class.get(wnid, {})
        live = self._live(wnid, CHOOSE, BULK)
        # What was decided for another list serves only until this list has a decision of its own.
        live = [record for record in live if self.classes.is_same_list(record.identity)] or live
        replaced: set[str] = set()
        waiting = [id for record in live for id in record.replaces]
        while waiting:
            if (id := waiting.pop()) not in replaced and id in records:
                replaced.add(id)
                waiting += records[id].replaces
        heads = [record for record in live if record.id not in replaced] or live
        if len(heads) > 1:  # Those made for a namesake of another kind or id are no rivals.
            ranks = [self.classes.closeness(record.identity, wnid) for record in heads]
            heads = [head for head, rank in zip(heads, ranks, strict=True) if rank == max(ranks)]
        return sorted(heads, key=lambda record: record.action == CHOOSE)

    def standing(self) -> dict[str, LogEntry]:
        return {wnid: found[-1] for wnid in self._by_class if (found := self.decisions(wnid))}

    def is_contested(self, wnid: str) -> bool:
        return len({frozenset(r.written) for r in self.decisions(wnid) if r.action == CHOOSE}) > 1

    def is_doubted(self, wnid: str) -> bool:
        """Whether someone clicked the class out of a grid, and no one has decided it."""
        return any(n.via == GRID for n in self.notes(wnid)) and not self._live(wnid, CHOOSE)

    def wnids(self) -> list[str]:
        """The classes that have a line."""
        return list(self._by_class)

    def live(self, *actions: str) -> list[LogEntry]:
        """The entries of all classes that were not undone, replaced ones included."""
        return [record for wnid in self._by_class for record in self._live(wnid, *actions)]

    def history(self, wnid: str) -> list[LogEntry]:
        """Every entry of a class, undone or not."""
        return list(self._by_class.get(wnid, {}).values())

    def stamp(self, wnid: str) -> str:
        """It changes whenever the class is decided, undone or clicked out of a grid."""
        ids = sorted(e.id for e in self.history(wnid) if e.action != NOTE or e.via)
        # With a letter first, no spreadsheet takes it for a number.
        return "s" + hashlib.sha256(ascii(ids).encode()).hexdigest()[:8]

    def notes(self, wnid: str) -> list[LogEntry]:
        return self._live(wnid, NOTE)

    def set_aside(self) -> list[LogEntry]:
        """Return other classes' decisions that a user may have expected to hold for these.

        They have the id or the name of a class that has no decision of its own.
        """
        found = {}
        for record in self._of_others.values():
            ids = [c.wnid for c in self.classes.namesakes(record.identity)]
            ids += [record.wnid] if record.wnid in self.classes else []
            if record.action == CHOOSE and not all(map(self.decisions, ids)):
                found[record.wnid, record.name] = record
        return list(found.values())

    def _file(self, record: LogEntry) -> set[str]:
        """File a line under the class that it was meant for. Return that, if the line is new."""
        if record.action == UNDO:
            # It takes back only the line that it names, wherever that one is filed.
            owners = self.classes.namesakes(record.identity)
        else:
            owner = self.classes.find(record.identity, _subject(record))
            owners = [owner] if owner else []
        if not owners:
            self._of_others[record.id] = record
        new = {c.wnid for c in owners if record.id not in self._by_class[c.wnid]}
        for wnid in new:
            filed = record if wnid == record.wnid else replace(record, wnid=wnid)
            self._by_class[wnid][record.id] = filed
        return new

    def _live(self, wnid: str, *actions: str) -> list[LogEntry]:
        """The records that were not undone, oldest first."""
        records = self._by_class.get(wnid, {}).values()
        undone = {id for record in records if record.action == UNDO for id in record.replaces}
        live = (r for r in records if r.action in actions and r.id not in undone)
        return sorted(live, key=lambda record: (record.at, record.id))

    def _parse(self, line: bytes, number: int) -> LogEntry | None:
        if not line or line.startswith(_CONFLICT_MARKERS):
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


def _subject(record: LogEntry) -> str:
    """Return the kind of thing that a decision's first article is about, or ""."""
    if not record.pages or WNID.fullmatch(record.wnid):  # A wnid says what its class is.
        return ""
    return subject_of(record.pages[0].title, record.pages[0].opening)


@cache
def warn_once(path: Path, message: str) -> None:
    """A command reads a log more than once."""
    warn(f"{path}{message}")


def _append(path: Path, data: bytes) -> None:
    with path.open("a+b", buffering=0) as file:
        if sys.platform != "win32":
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX)  # On the log itself: no lock file lands in git.
        if size := file.seek(0, os.SEEK_END):
            file.seek(size - 1)
            if file.read(1) != b"\n":  # A half-written line must not swallow this one.
                data = b"\n" + data
        try:
            while data:
                data = data[file.write(data) :]
            os.fsync(file.fileno())
        except OSError as error:
            file.truncate(size)
            raise Error(f"{path}: {error.strerror}. This decision was not recorded.") from None
