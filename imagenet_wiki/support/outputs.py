"""The one place that decides whether a file may be overwritten.

A file is ours only while its content has the hash that it had when we wrote it. So one that a
person has edited in any way is theirs. The hashes are noted in the user's cache folder, which
every project shares; without the note, a file is taken to be the user's.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from imagenet_wiki.support.errors import Error
from imagenet_wiki.support.files import file_digest, replacing
from imagenet_wiki.support.memo import key_of
from imagenet_wiki.support.network import cache_folder


def check_replaceable(path: Path, kind: str, force: bool, known_hash: str = "") -> None:
    """Refuse to replace any file but one of this `kind` that is as we wrote it.

    `kind` says what is to be written, as in "a sheet". `known_hash` is the start of the SHA-256
    that we gave the file, where the caller has its own record of that.
    """
    if path.is_dir():
        raise Error(f"{path} is a folder. Give the name of a file.")
    if force or not path.is_file() or not path.stat().st_size:
        return
    digest = file_digest(path)
    if known_hash and digest.startswith(known_hash):
        return
    if not _note(digest, kind).exists():
        raise Error(
            f"{path} may hold someone's work: it was edited, or is not {kind} that imagenet-wiki "
            "wrote. Move it, or choose another place. Add --force to replace it."
        )


@contextmanager
def writing_output(path: Path, kind: str, force: bool) -> Iterator[Path]:
    """Yield a temporary path, whose content replaces `path` if `check_replaceable` allows it."""
    with replacing(path) as temporary:
        yield temporary
        digest = file_digest(temporary)
        check_replaceable(path, kind, force, known_hash=digest)
        _take_note(digest, kind)


def write_outputs(files: Mapping[Path, bytes], kind: str, force: bool) -> None:
    """Write all of the files or, if one would take the place of someone's work, none."""
    for path, content in files.items():
        if not (path.is_file() and path.read_bytes() == content):
            check_replaceable(path, kind, force)
    for path, content in files.items():
        with writing_output(path, kind, force) as temporary:
            temporary.write_bytes(content)


def _note(digest: str, kind: str) -> Path:
    return cache_folder() / "written" / key_of(kind) / digest


def _take_note(digest: str, kind: str) -> None:
    note = _note(digest, kind)
    with suppress(OSError):  # The file is then only protected more than it need be.
        note.parent.mkdir(parents=True, exist_ok=True)
        note.touch()
