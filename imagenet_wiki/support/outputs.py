"""The one place that decides whether a file that the user named may be overwritten.

A file is ours only while its content has the hash that it had when we wrote it. So a file that a
person has edited in any way is theirs. For each file that we write, we leave a note in the user's
cache folder, which every project shares: an empty file named for the hash. Without such a note, a
file is taken to be the user's.

Throughout, `kind` says what is being written, as in "a sheet", and `force` is `--force`.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from imagenet_wiki.support.disk_cache import make_cache_key
from imagenet_wiki.support.environment import cache_folder
from imagenet_wiki.support.files import atomic_write, file_digest
from imagenet_wiki.support.messages import Error


def check_replaceable(path: Path, kind: str, force: bool, known_hash: str = "") -> None:
    """Raise Error if writing to `path` could destroy someone's work.

    Writing is safe if there is no file or an empty one, or if we wrote the file as this `kind` and
    it is unchanged. `known_hash` is the start of the SHA-256 of further content that is safe to
    replace, for a caller that has its own record of what it wrote.
    """
    if path.is_dir():
        raise Error(f"{path} is a folder. Give the name of a file.")
    if force or not path.is_file() or path.stat().st_size == 0:
        return
    digest = file_digest(path)
    if known_hash and digest.startswith(known_hash):
        return
    if not _note_path(digest, kind).exists():
        raise Error(
            f"{path} may hold someone's work: it was edited, or is not {kind} that imagenet-wiki "
            "wrote. Move it, or choose another place. Add --force to replace it."
        )


@contextmanager
def writing_output(path: Path, kind: str, force: bool) -> Iterator[Path]:
    """Yield a temporary path, whose content replaces `path` if `check_replaceable` allows it."""
    with atomic_write(path) as temporary:
        yield temporary
        digest = file_digest(temporary)
        check_replaceable(path, kind, force, known_hash=digest)
        _leave_note(digest, kind)


def write_outputs(files: Mapping[Path, bytes], kind: str, force: bool) -> None:
    """Write all of the files or, if any would replace someone's work, raise and write none."""
    for path, content in files.items():
        is_unchanged = path.is_file() and path.read_bytes() == content
        if not is_unchanged:
            check_replaceable(path, kind, force)
    for path, content in files.items():
        with writing_output(path, kind, force) as temporary:
            temporary.write_bytes(content)


def _note_path(digest: str, kind: str) -> Path:
    """Return the path of the note which says that we wrote a file of this kind and hash."""
    return cache_folder() / "written" / make_cache_key(kind) / digest


def _leave_note(digest: str, kind: str) -> None:
    """Record that we wrote a file of this kind and hash."""
    note = _note_path(digest, kind)
    # Without its note, the file is only protected more than it need be.
    with suppress(OSError):
        note.parent.mkdir(parents=True, exist_ok=True)
        note.touch()
