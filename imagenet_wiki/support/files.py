"""Writing files so that neither a crash nor a second writer damages them, and hashing files."""

import hashlib
import json
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from imagenet_wiki.support.messages import Error, say

StrPath = str | Path


@contextmanager
def atomic_write(path: Path) -> Iterator[Path]:
    """Yield a temporary path to write to, which is renamed to `path` if the block succeeds.

    So `path` never holds half a file. Its folder is created if need be. A symbolic link is
    followed, and a pipe or a device is sent the content: neither is replaced.
    """
    if path.is_dir():
        raise Error(f"{path} is a folder. Give the name of a file.")
    is_pipe_or_device = path.exists() and not path.is_file()
    if is_pipe_or_device:
        with TemporaryDirectory() as folder:
            temporary = Path(folder, path.name)
            yield temporary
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
    """Write one of our own working files atomically, as UTF-8, over any file that is there.

    A file that the user names is written through outputs.py instead, which protects their work.
    """
    with atomic_write(path) as temporary:
        temporary.write_bytes(text.encode())


def write_json(path: Path, value: Any) -> None:
    """Write one of our own working files atomically, as JSON."""
    write_text(path, json.dumps(value, indent=1) + "\n")


@contextmanager
def file_lock(path: Path, what: str) -> Iterator[None]:
    """Hold the lock file at `path` within the block, after waiting for any other holder.

    `what` names the thing that the lock guards, for the message that is shown while we wait. The
    system releases the lock if this process is killed.
    """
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
    """Return the hash of a file's content, in hexadecimal.

    `algorithm` is a name that hashlib knows, or "git" for the id that git gives the file.
    """
    with path.open("rb") as file:
        if algorithm == "git":
            blob_header = b"blob %d\0" % path.stat().st_size
            return hashlib.file_digest(file, lambda: hashlib.sha1(blob_header)).hexdigest()
        return hashlib.file_digest(file, algorithm).hexdigest()
