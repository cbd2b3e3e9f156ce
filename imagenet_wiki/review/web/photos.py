"""Find the classes' photographs in the `--images` folder, which has a subfolder for each class id.

That is the layout of ImageNet, and of most other image datasets.
"""

import os
from collections.abc import Collection
from functools import lru_cache
from itertools import islice
from pathlib import Path
from urllib.parse import quote

from imagenet_wiki.support import Error, warn

# SVG is left out, since it is a document and can hold a script.
MEDIA_TYPE_BY_SUFFIX = {
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".png": "image/png",
    ".gif": "image/gif",
    ".webp": "image/webp",
    ".bmp": "image/bmp",
    ".avif": "image/avif",
}
# A class may have over a thousand photographs, and the page loads only this many.
_MAX_PHOTOS_PER_CLASS = 12
# This bounds the memory that the lists of addresses take.
_MAX_CACHED_CLASSES = 4096


class Photos:
    def __init__(self, folder: Path | None, wnids: Collection[str]):
        """`wnids` are the ids of the build's classes. Without `folder`, there are no pictures."""
        self._root = folder.resolve() if folder else None
        self._wnids = wnids
        self.addresses = lru_cache(_MAX_CACHED_CLASSES)(self._list_addresses)
        if folder:
            self._check_folder(folder)

    def find_file(self, wnid: str, file_name: str) -> Path | None:
        """Return the path of a class's photograph, or None if that file must not be served.

        Both arguments come from a request. The file must be a readable picture that is not hidden,
        and must lie inside the folder even after symbolic links are followed.
        """
        if self._root is None or wnid not in self._wnids:
            return None
        if file_name.startswith(".") or file_name != Path(file_name).name:
            return None
        try:
            path = (self._root / wnid / file_name).resolve()
            is_picture = path.suffix.lower() in MEDIA_TYPE_BY_SUFFIX and path.is_file()
            if is_picture and path.is_relative_to(self._root) and os.access(path, os.R_OK):
                return path
        except (OSError, ValueError, RuntimeError):
            # A null byte in a name raises ValueError, and a loop of links raises RuntimeError.
            pass
        return None

    def _list_addresses(self, wnid: str) -> list[str]:
        """Return the addresses on our server of the class's first photographs, by file name."""
        if self._root is None:
            return []
        try:
            file_names = sorted(os.listdir(self._root / wnid))  # noqa: PTH208
        except (OSError, ValueError):
            return []
        pictures = (
            name for name in file_names if name.isprintable() and self.find_file(wnid, name)
        )
        first_pictures = islice(pictures, _MAX_PHOTOS_PER_CLASS)
        return [f"/images/{quote(wnid)}/{quote(name)}" for name in first_pictures]

    def _check_folder(self, folder: Path) -> None:
        """Raise Error if the folder is missing, and warn if it has no picture of any class."""
        if not folder.is_dir():
            raise Error(f"--images {folder}: there is no such folder.")
        wnids_with_folder = (path.name for path in folder.iterdir() if path.name in self._wnids)
        if not any(map(self.addresses, wnids_with_folder)):
            example = folder / next(iter(self._wnids)) / "*.jpg"
            warn(
                f"--images {folder} has no picture of any class. They are looked for as "
                f"{example}, and links that lead out of the folder are not followed."
            )
