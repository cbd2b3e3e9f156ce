"""The work folder, which holds the indexes and what the last build left for later commands.

It is only a cache. This module guards it against other commands and other people's files, and reads
the few things that are wanted of the last build without opening it. workspace.py opens it whole.
"""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from imagenet_wiki.classes import ImageClass
from imagenet_wiki.classes.stored import classes_from_json
from imagenet_wiki.index.catalogue import has_held_an_index
from imagenet_wiki.matching.result import MATCHES
from imagenet_wiki.support import DEFAULT_CURATION_FOLDER, Error, file_lock, warn, write_text
from imagenet_wiki.support.logins import Logins, host_of

BUILD_FILE = "build.json"
REPORT_FILE = "report.json"
_LOCK_FILE = "lock"
_LOGINS_FILE = ".logins.json"
# This is how each of our files starts. One that starts otherwise is the user's, and is never
# replaced. Our lock is always empty.
_FIRST_BYTES = {
    BUILD_FILE: b'{\n "format": ',
    REPORT_FILE: b'{\n "out": ',
    MATCHES: b"PAR1",
    _LOCK_FILE: b"",
}
# Reading a build's file raises one of these if it is missing, damaged or of another format.
_UNREADABLE = (OSError, ValueError, LookupError, TypeError)


def check_work_folder(work: Path) -> None:
    """Refuse a folder in which a file of the user's has the name of one of ours."""
    if work.exists() and not work.is_dir():
        raise Error(f"--work {work} is a file. Give a folder.")
    for name, first_bytes in _FIRST_BYTES.items():
        path = work / name
        if path.exists() and not _may_be_replaced(path, first_bytes):
            raise Error(
                f"{path} is not a file that imagenet-wiki made, so it is left as it is. "
                "Choose another folder with --work."
            )


def _may_be_replaced(path: Path, first_bytes: bytes) -> bool:
    """Say whether a file in the work folder is empty, or starts as ours of that name do."""
    if not path.is_file():
        return False
    if path.stat().st_size == 0:
        return True
    # We write these files only beside an index.
    if not (first_bytes and has_held_an_index(path.parent)):
        return False
    with path.open("rb") as file:
        # A full disk may have cut the file short, even within its first bytes.
        return first_bytes.startswith(file.read(len(first_bytes)))


def make_work_folder(work: Path) -> None:
    """Create the work folder, hidden from git, unless it is there."""
    check_work_folder(work)
    if not work.is_dir():
        write_text(work / ".gitignore", "*\n")


@contextmanager
def holding(work: Path) -> Iterator[None]:
    """Create the work folder if need be, and lock it against other commands that write to it."""
    make_work_folder(work)
    with file_lock(work / _LOCK_FILE, str(work)):
        yield


def curation_for(work: Path, given: str | Path | None) -> Path:
    """Return the folder of decision logs: `--curation` if `given`, or else the last build's."""
    return choose_curation(given, remembered_curation(work))


def choose_curation(given: str | Path | None, last_builds: Path | None) -> Path:
    """Return `given`, or else the last build's folder of decision logs, or else the default.

    It warns if `given` passes over the decisions in the last build's folder.
    """
    if given is None:
        return last_builds or DEFAULT_CURATION_FOLDER
    is_other = last_builds and last_builds.resolve() != Path(given).resolve()
    if is_other and has_decisions(last_builds):
        warn(
            f"The last build's decisions are in {last_builds}. With --curation {given} they are "
            "not used."
        )
    return Path(given)


def has_decisions(curation: Path | None) -> bool:
    """Say whether this folder holds a decision log."""
    return curation is not None and any(curation.glob("*.jsonl"))


def remembered_curation(work: Path) -> Path | None:
    """Return the folder of decision logs that the last build used, or None if there was none."""
    with suppress(*_UNREADABLE):
        return seen_from_here(work, json.loads((work / BUILD_FILE).read_bytes())["curation"])
    return None


def seen_from_here(work: Path, saved: str) -> Path:
    """Turn a path that was saved relative to the work folder into one from the current folder."""
    return Path(os.path.relpath((work.resolve() / saved).resolve()))


def remembered_classes(work: Path) -> list[ImageClass]:
    """Return the classes of the last build, or none if there was no build."""
    with suppress(*_UNREADABLE):
        return classes_from_json(json.loads((work / BUILD_FILE).read_bytes()))
    return []


def remembered_api(work: Path) -> str | None:
    """Return the last build's `--api`, or None."""
    with suppress(*_UNREADABLE):
        return json.loads((work / BUILD_FILE).read_bytes())["options"]["api"]
    return None


def save_login(work: Path, api: str, logins: Logins) -> None:
    """Keep the login of the wiki at `api`, if there is one, in a file that only its owner can read.

    A review or an export may have to ask that wiki for more pages.
    """
    path = work / _LOGINS_FILE
    host = host_of(api)
    path.unlink(missing_ok=True)
    if host in logins:
        path.touch(mode=0o600)
        path.write_text(json.dumps({host: logins[host]}))


def remembered_logins(work: Path) -> Logins:
    """Return what `save_login` kept: the Authorization header of a host, by host."""
    with suppress(OSError, ValueError):
        return json.loads((work / _LOGINS_FILE).read_bytes())
    return {}
