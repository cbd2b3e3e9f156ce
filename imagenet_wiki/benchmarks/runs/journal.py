"""Optuna's journal of a search, made to survive a write that a full disk cut short.

A journal has one JSON *entry* on each line. After a *torn* (half-written) entry, Optuna appends on
the same line, and can then read neither that line nor any later one. We repair the file instead.
"""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from optuna.storages import journal

from imagenet_wiki.support import Error, warn

# Every entry starts with these bytes.
_ENTRY_START = b'{"op_code"'
# At most this much of the first line is read, in case the file is a large one of another kind.
_MAX_FIRST_LINE_BYTES = 1 << 20


class Journal(journal.JournalFileBackend):
    """A journal file that is repaired when it is opened, and before each write."""

    def __init__(self, path: Path) -> None:
        """Open or create the journal. Raise an Error if the file holds something else."""
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a+b") as file:
            file.seek(0)
            if not _looks_like_journal(file.readline(_MAX_FIRST_LINE_BYTES)):
                raise Error(f"{path} is not an Optuna journal. For SQLite: sqlite:///{path}")
        self._path = path
        self._file_lock = journal.JournalFileOpenLock(str(path))
        super().__init__(str(path), self._file_lock)
        self._checked_bytes = 0  # Up to here, the file is known to hold only whole entries.
        with self._open_locked() as file:
            self._repair(file)

    def append_logs(self, logs: list[dict[str, Any]]) -> None:
        """Append entries to the journal, and flush them to the disk."""
        lines = "".join(json.dumps(log, separators=(",", ":")) + "\n" for log in logs)
        with self._open_locked() as file:
            # Another machine that shares the journal may have left a torn entry since we wrote.
            self._repair(file)
            file.write(lines.encode())
            file.flush()
            os.fsync(file.fileno())

    @contextmanager
    def _open_locked(self) -> Iterator[IO[bytes]]:
        """Open the journal for reading and writing, while no other process may write to it."""
        self._file_lock.acquire()
        try:
            with self._path.open("r+b") as file:
                yield file
        finally:
            self._file_lock.release()

    def _repair(self, file: IO[bytes]) -> None:
        """Remove the torn entries that appeared since the last repair, and seek to the file's end.

        One at the end is cut off. One further up is overwritten with spaces, which need no room on
        the disk, and move no later entry from under another process that is reading.
        """
        file.seek(self._checked_bytes)
        *lines, unfinished_line = file.read().split(b"\n")
        torn_count = 0
        for line in lines:
            torn_bytes = _count_torn_bytes(line)
            if torn_bytes:
                file.seek(self._checked_bytes)
                file.write(b" " * torn_bytes)
                torn_count += 1
            self._checked_bytes += len(line) + 1
        file.seek(self._checked_bytes)
        if unfinished_line:
            file.truncate()
            torn_count += 1
        if torn_count:
            warn(f"{self._path}: dropped {torn_count} half-written entries, and kept the rest.")


def _looks_like_journal(first_line: bytes) -> bool:
    """Tell whether a file with this first line is a journal, even if that entry is torn.

    An empty file counts as a journal.
    """
    start = first_line.lstrip(b" ")[: len(_ENTRY_START)]
    if _ENTRY_START.startswith(start):
        return True
    # An entry was torn within its first few bytes, and another was appended to it.
    return start.startswith(b"{") and _ENTRY_START in first_line[: 2 * len(_ENTRY_START)]


def _count_torn_bytes(line: bytes) -> int:
    """Return how many bytes to blank at the start of a line so that a whole entry remains.

    That is 0 for a sound line. If the line has no whole entry, it is all of it, with its newline.
    """
    last_entry_start = max(line.rfind(_ENTRY_START), 0)
    for start in (0, last_entry_start):
        try:
            json.loads(line[start:])
        except ValueError:
            continue
        return start
    return len(line) + 1
