"""A cache of results that are slow to make, kept between runs in one SQLite file."""

import errno
import hashlib
import marshal
import os
import sqlite3
import sys
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

_CREATE_TABLE = (
    "CREATE TABLE IF NOT EXISTS memo (version, key, crc, value, PRIMARY KEY (version, key))"
)
_SELECT_VALUE = "SELECT crc, value FROM memo WHERE version = ? AND key = ?"
# Unlike `!=`, two ranges can use the primary key's index.
_DELETE_OTHER_VERSIONS = "DELETE FROM memo WHERE version < ?1 OR version > ?1"
_STORE_VALUE = "REPLACE INTO memo VALUES (?, ?, ?, ?)"

# What SQLite and marshal raise for a file that is damaged or busy.
_READ_ERRORS = (sqlite3.Error, ValueError, EOFError, TypeError)
# The files of a package that decide what it computes: its code, and its tables of data.
_SOURCE_SUFFIXES = (".py", ".toml", ".csv")


@dataclass(frozen=True)
class DiskCache:
    """Values stored by key in a file. A file that is damaged or busy only makes a run slower."""

    path: Path
    # Values that were stored under another version are never read, and the next write deletes them.
    version: str
    # Whether a full disk is an error. Set it where losing the values would cost hours of work.
    needs_room: bool = False

    def get(self, keys: Iterable[str]) -> dict[str, Any]:
        """Return the stored values by key. A key with no value, or a damaged one, is left out."""
        values: dict[str, Any] = {}
        if not self.path.exists():
            return values
        with suppress(*_READ_ERRORS), closing(sqlite3.connect(self.path)) as database:
            for key in keys:
                for crc, packed in database.execute(_SELECT_VALUE, (self.version, key)):
                    if zlib.crc32(packed) == crc:
                        values[key] = marshal.loads(packed)
        return values

    def put(self, values: Mapping[str, Any]) -> None:
        """Store values by key. They may be strings, numbers and built-in containers of these.

        A failure to write is ignored, except for a full disk when `needs_room` is set.
        """
        if not values:
            return
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.path)) as database, database:
                database.execute("PRAGMA synchronous = OFF")
                database.execute(_CREATE_TABLE)
                database.execute(_DELETE_OTHER_VERSIONS, [self.version])
                database.executemany(_STORE_VALUE, self._as_rows(values))
        except (sqlite3.OperationalError, OSError) as error:
            is_disk_full = getattr(error, "sqlite_errorcode", 0) == sqlite3.SQLITE_FULL
            if is_disk_full and self.needs_room:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(self.path)) from None
        except sqlite3.DatabaseError:
            # The file is damaged, so the next write starts a new one.
            self.path.unlink(missing_ok=True)

    def _as_rows(self, values: Mapping[str, Any]) -> Iterator[tuple[str, str, int, bytes]]:
        """Yield the table's row for each value: version, key, checksum and the value's bytes."""
        for key, value in values.items():
            packed = marshal.dumps(value)
            yield self.version, key, zlib.crc32(packed), packed


def make_cache_key(*parts: object) -> str:
    """Return 32 hexadecimal digits that stand for these values: a hash of their `repr`."""
    return hashlib.sha256(repr(parts).encode(errors="backslashreplace")).hexdigest()[:32]


@cache
def code_version(folder: Path, *libraries: str) -> str:
    """Return a hash of the package in `folder`, to use as the version of a cache of its results.

    The hash changes with any of the package's source files, so nobody has to remember to raise a
    number. It also covers Python's version and `libraries`, the versions of libraries that matter.
    """
    digest = hashlib.sha256(repr((sys.version_info[:2], libraries)).encode())
    sources = [path for path in folder.rglob("*") if path.suffix in _SOURCE_SUFFIXES]
    for path in sorted(sources):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]
