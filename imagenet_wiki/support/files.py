"""Writing files so that neither a crash nor a second writer damages them."""

import hashlib
import json
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from imagenet_wiki.support.errors import Error
from imagenet_wiki.support.progress import say

StrPath = str | Path

# The usual folders, relative to where a command runs.
WORK, CURATION, OUT = Path(".imagenet-wiki"), Path("curation"), Path("imagenet-wiki")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary path whose content goes to `path` if the block succeeds.

    A symbolic link is followed, and a pipe or device is written to. Neither is replaced.
    """
    if path.is_dir():
        raise Error(f"{path} is a folder. Give the name of a file.")
    if path.exists() and not path.is_file():
        with TemporaryDirectory() as folder:
            yield (temporary := Path(folder, path.name))
            path.write_bytes(temporary.read_bytes())
        return
    target = Path(os.path.realpath(path)) if path.is_symlink() else path
    target.parent.mkdir(parents=True, exist_ok=True)
    temporary = target.with_name(f".{target.name}.{uuid.uuid4().hex[:8]}.tmp")
    try:
        yield temporary
        temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    """Write one of our own working files. What a user names goes through outputs.py instead."""
    with replacing(path) as temporary:
        temporary.write_bytes(text.encode())


def write_json(path: Path, value: Any) -> None:
    write_text(path, json.dumps(value, indent=1) + "\n")


@contextmanager
def locked(path: Path, what: str) -> Iterator[None]:
    """Hold a lock on `what`. The system lets go of it if we are killed."""
    from filelock import FileLock, Timeout

    lock = FileLock(path)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        say(f"Another command is using {what}. Waiting for it to finish...")
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def file_digest(path: Path, algorithm: str = "sha256") -> str:
    """`algorithm` is one of hashlib's, or `git` for the id that git gives the file."""
    header = b"blob %d\0" % path.stat().st_size
    with path.open("rb") as file:
        kind: Any = partial(hashlib.sha1, header) if algorithm == "git" else algorithm
        return hashlib.file_digest(file, kind).hexdigest()
