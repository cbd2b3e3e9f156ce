"""Results that are slow to make, kept between runs in one SQLite file. It is only a cache."""

import errno
import hashlib
import marshal
import os
import sqlite3
import sys
import zlib
from collections.abc import Iterable, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Memo:
    """A file that is damaged, busy or on a full disk only makes a run slower."""

    path: Path
    version: str  # What another version stored is never read, and goes at the next write.
    needs_room: bool = False  # Hours of work are at stake, so a full disk stops the run.

    def get(self, keys: Iterable[str]) -> dict[str, Any]:
        found = {}
        select = "SELECT crc, value FROM memo WHERE version = ? AND key = ?"
        failures = sqlite3.Error, ValueError, EOFError, TypeError
        if self.path.exists():
            with suppress(*failures), closing(sqlite3.connect(self.path)) as database:
                for key in keys:
                    for crc, value in database.execute(select, (self.version, key)):
                        if zlib.crc32(value) == crc:
                            found[key] = marshal.loads(value)
        return found

    def put(self, values: Mapping[str, Any]) -> None:
        """Strings, numbers and the built-in containers of them."""
        if not values:
            return
        packed = ((key, marshal.dumps(value)) for key, value in values.items())
        rows = ((self.version, key, zlib.crc32(value), value) for key, value in packed)
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.path)) as database, database:
                database.execute("PRAGMA synchronous = OFF")
                columns = "version, key, crc, value, PRIMARY KEY (version, key)"
                database.execute(f"CREATE TABLE IF NOT EXISTS memo ({columns})")
                database.execute(
                    "DELETE FROM memo WHERE version < ?1 OR version > ?1", [self.version]
                )
                database.executemany("REPLACE INTO memo VALUES (?, ?, ?, ?)", rows)
        except (sqlite3.OperationalError, OSError) as error:
            if self.needs_room and getattr(error, "sqlite_errorcode", 0) == sqlite3.SQLITE_FULL:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(self.path)) from None
        except sqlite3.DatabaseError:
            self.path.unlink(missing_ok=True)


def key_of(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode(errors="backslashreplace")).hexdigest()[:32]


@cache
def code_version(folder: Path, *libraries: str) -> str:
    """Changes with any file of a package, so that nobody has to remember to raise a number."""
    digest = hashlib.sha256(repr((sys.version_info[:2], libraries)).encode())
    for path in sorted(p for p in folder.rglob("*") if p.suffix in (".py", ".toml", ".csv")):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]
