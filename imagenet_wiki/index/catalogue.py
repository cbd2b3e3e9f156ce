"""The indexes in a work folder: listing them, removing them, and keeping their dumps with them.

Each version of each dump has an index of its own, in `WORK/index/vFORMAT-FINGERPRINT/`. An index
can take an hour to make, so it is removed only when the user asks.
"""

import json
import os
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from imagenet_wiki.dumps.dump import Dump
from imagenet_wiki.support import Error, atomic_write, cache_folder, write_json

# These lie in an index's folder.
DUMP_INFO_FILE = "dump.json"  # the dump's name and path, written when a scan starts
MANIFEST_FILE = "manifest.json"  # written when a scan ends, so it marks the index as complete

# These lie beside the indexes' folders. The two caches are filled by exports, from any index.
RENDERED_CACHE_FILE = "imagenet-wiki-rendered.sqlite"
PROMPTS_CACHE_FILE = "imagenet-wiki-prompts.sqlite"
_OWNERSHIP_FILE = ".imagenet-wiki"  # shows that the folder is ours once its last index has gone

_INDEX_FOLDER_NAME = re.compile(r"v\d+-[0-9a-f]{16}")
# We keep no copy of a larger dump: whoever deletes it from the cache wants the space back.
_MAX_KEPT_DUMP_BYTES = 10**9


@dataclass(frozen=True)
class IndexEntry:
    """One index, as `imagenet-wiki indexes` lists it."""

    id: str  # the dump's fingerprint
    name: str  # the dump's name
    dump: str  # the dump's path
    size: int  # of the index, in bytes
    is_complete: bool  # false if its scan was interrupted


def has_held_an_index(work: Path) -> bool:
    """Return whether the work folder holds an index, or held one that has been removed."""
    return bool(_index_folders(work)) or (work / "index" / _OWNERSHIP_FILE).exists()


def list_indexes(work: Path) -> list[IndexEntry]:
    """Describe every index in the work folder, complete or not."""
    return [_describe_index(folder) for folder in _index_folders(work)]


def remove_indexes(work: Path, which: str) -> list[IndexEntry]:
    """Delete the indexes whose id or dump's name is `which`, and return what was deleted.

    A name may fit several, since a changed copy of a dump has an index of its own. The caches of
    rendered articles and prompts go with the last index.
    """
    entries = {folder: _describe_index(folder) for folder in _index_folders(work)}
    chosen = [folder for folder, entry in entries.items() if which in (entry.id, entry.name)]
    if not chosen:
        names = ", ".join(entry.name or entry.id for entry in entries.values()) or "none"
        raise Error(f"{work} has no index of {which}. It has: {names}.")
    (work / "index" / _OWNERSHIP_FILE).touch()
    for folder in chosen:
        # The manifest goes first, so that an index that is half deleted is never used.
        (folder / MANIFEST_FILE).unlink(missing_ok=True)
        shutil.rmtree(folder)
    if not _index_folders(work):
        for name in (RENDERED_CACHE_FILE, PROMPTS_CACHE_FILE):
            (work / "index" / name).unlink(missing_ok=True)
    return [entries[folder] for folder in chosen]


def write_dump_info(index_folder: Path, dump: Dump) -> None:
    """Record in an index's folder which dump it is of, so that it can be listed by name."""
    write_json(index_folder / DUMP_INFO_FILE, {"name": dump.name, "path": str(dump.path)})


def kept_dump_path(index_folder: Path, dump: Path) -> Path:
    """Return where `keep_dump_copy` puts its copy of the dump that is at the path `dump`."""
    return index_folder / "dump" / dump.name


def keep_dump_copy(dump: Dump, index_folder: Path, is_whole_dump: bool) -> None:
    """Copy a dump from the download cache, which may be deleted at any time, into its index.

    Later exports read their articles from the dump. `is_whole_dump` is false for an extract of
    chosen pages, which is always kept. A whole dump is kept only if it is small, and a dump outside
    the cache is left alone.
    """
    # A symbolic link to a file of the user's counts with its own small size.
    size = sum(file.path.lstat().st_size for file in dump.files)
    if not dump.path.is_relative_to(cache_folder()):
        return
    if is_whole_dump and size > _MAX_KEPT_DUMP_BYTES:
        return
    for file in dump.files:
        copy = kept_dump_path(index_folder, dump.path) / file.path.relative_to(dump.path)
        if not copy.exists():
            _link_or_copy(file.path, copy)


def _link_or_copy(source: Path, target: Path) -> None:
    """Make `target` a hard link to `source`, or a copy if the two are on different disks."""
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        os.link(source, target, follow_symlinks=False)
    except OSError:
        with atomic_write(target) as temporary:
            shutil.copy2(source, temporary, follow_symlinks=False)


def _index_folders(work: Path) -> list[Path]:
    """Return the folder of every index in the work folder, of any format."""
    return sorted(path for path in work.glob("index/*") if _INDEX_FOLDER_NAME.fullmatch(path.name))


def _describe_index(folder: Path) -> IndexEntry:
    """Describe the index in a folder. The dump's name and path are empty if they are not known."""
    try:
        dump_info = json.loads((folder / DUMP_INFO_FILE).read_bytes())
    except (OSError, ValueError):
        # An index from the first release has no such file.
        dump_info = {}
    return IndexEntry(
        id=folder.name.partition("-")[2],
        name=dump_info.get("name", ""),
        dump=dump_info.get("path", ""),
        size=sum(path.stat().st_size for path in folder.rglob("*.parquet")),
        is_complete=(folder / MANIFEST_FILE).exists(),
    )
