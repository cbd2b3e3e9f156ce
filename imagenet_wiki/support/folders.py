"""Listing a user's folders without what operating systems and file servers leave in them."""

import os
from collections.abc import Iterator
from pathlib import Path

from imagenet_wiki.support.messages import warn

# Thumbnails, bins and snapshots, in lower case.
_SYSTEM_NAMES = {
    *("@eadir", "#recycle", "#snapshot"),  # Synology
    *("@recycle", "@recently-snapshot", "@transcode"),  # QNAP
    *("$recycle.bin", "system volume information", "thumbs.db", "desktop.ini"),  # Windows
    "__macosx",
    "lost+found",
}


def is_hidden(name: str) -> bool:
    """Tell whether a file or folder of this name is hidden, or was made by a system for itself."""
    return name.startswith(".") or name.lower() in _SYSTEM_NAMES


def files_under(folder: Path) -> list[Path]:
    """Return the files at any depth of a folder, sorted, without the hidden ones.

    Links to folders are followed. A link that leads nowhere counts as a file, so that whoever reads
    it can name it.
    """
    return sorted(_walk(folder, []))


def _walk(folder: Path, real_parents: list[Path]) -> Iterator[Path]:
    """Yield the files in a folder. `real_parents` are the real paths of the folders on the way."""
    real_folder = folder.resolve()
    if any(parent.is_relative_to(real_folder) for parent in real_parents):
        warn(f"Skipped {folder}: it is a link back to a folder above it.")
        return
    try:
        with os.scandir(folder) as entries:
            paths = [folder / entry.name for entry in entries if not is_hidden(entry.name)]
    except OSError as error:
        warn(f"Skipped {folder}: {error.strerror}.")
        return
    for path in paths:
        # Unlike Path.is_dir, this does not raise for a link into a folder that we may not read.
        if os.path.isdir(path):  # noqa: PTH112
            yield from _walk(path, [*real_parents, real_folder])
        else:
            yield path
