"""A build's own copy of pages that lie in the download cache, which may be deleted at any time."""

import os
import shutil
from pathlib import Path

from imagenet_wiki.dumps.dump import Dump
from imagenet_wiki.support import cache_folder, replacing

_LARGE_BYTES = 10**9  # Whoever deletes a downloaded dump of this size wants the space back.


def kept_path(index_folder: Path, dump: Path) -> Path:
    return index_folder / "dump" / dump.name


def keep_pages(dump: Dump, index_folder: Path, is_whole_dump: bool) -> None:
    size = sum(file.path.lstat().st_size for file in dump.files)  # A link to the user's is small.
    if not dump.path.is_relative_to(cache_folder()) or (is_whole_dump and size > _LARGE_BYTES):
        return
    for file in dump.files:
        if not (
            copy := kept_path(index_folder, dump.path) / file.path.relative_to(dump.path)
        ).exists():
            copy.parent.mkdir(parents=True, exist_ok=True)
            try:
                os.link(file.path, copy, follow_symlinks=False)
            except OSError:  # The two folders are on different disks.
                with replacing(copy) as temporary:
                    shutil.copy2(file.path, temporary, follow_symlinks=False)
