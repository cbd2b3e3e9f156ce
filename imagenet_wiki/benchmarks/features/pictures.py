"""Finding picture files, and decoding them no larger than they are needed."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from imagenet_wiki.support import Error, format_count, join_first_few, warn

PICTURE_SUFFIXES = {".jpg", ".jpeg", ".png", ".webp", ".bmp", ".gif", ".tif", ".tiff", ".avif"}


def read_picture(path: Path, min_side: int) -> Image.Image:
    """Read a picture upright and in RGB, or raise an Error that says why it cannot be read.

    A large JPEG shrinks while it is decoded, which is quicker, but not below `min_side` pixels.
    """
    try:
        with Image.open(path) as image:
            image.draft(None, (min_side, min_side))
            return _to_rgb(ImageOps.exif_transpose(image))
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise Error(f"Cannot read {path} ({error}).") from None


def _to_rgb(image: Image.Image) -> Image.Image:
    """Convert a picture of any mode to 8-bit RGB."""
    if image.mode.startswith("I;16"):
        # Pillow would clip 16-bit greys to white, so we keep their upper 8 bits.
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    return image.convert("RGB")


def file_stamp(path: Path) -> tuple[str, int, int]:
    """Return a file's real path, size and time of change, as a cache key that follows its edits.

    A link that leads nowhere gets a stamp too, so that it fails later, when it is read.
    """
    status = path.stat() if path.exists() else path.lstat()
    return str(path.resolve()), status.st_size, status.st_mtime_ns


def find_pictures(paths: Iterable[Path]) -> list[Path]:
    """Return the paths with each folder replaced by the pictures in it, at any depth.

    A file is kept whatever its suffix. A missing path, or a folder without pictures, is an Error.
    """
    files = []
    for path in paths:
        if not path.exists():
            raise Error(f"{path}: no such file or folder.")
        pictures = only_pictures(files_under(path)) if path.is_dir() else [path]
        if not pictures:
            raise Error(f"{path} holds no pictures.")
        files += pictures
    return files


def files_under(folder: Path) -> list[Path]:
    """Return the files at any depth of a folder, sorted, without hidden files and folders.

    A link to a folder is followed only at the top level, where a class's folder is often a link.
    """
    paths = []
    for entry in folder.iterdir():
        if not entry.name.startswith("."):
            paths += [entry, *entry.rglob("*")]
    visible = (path for path in paths if not _is_hidden(path.relative_to(folder)))
    return sorted(path for path in visible if not path.is_dir())


def _is_hidden(relative_path: Path) -> bool:
    return any(part.startswith(".") for part in relative_path.parts)


def only_pictures(files: list[Path]) -> list[Path]:
    """Return the files that have a picture's suffix, and warn of the others."""
    others = [str(path) for path in files if path.suffix.lower() not in PICTURE_SUFFIXES]
    if others:
        warn(
            f"Skipped {format_count(len(others), 'file')} not in a picture format: "
            f"{join_first_few(others, 3)}."
        )
    return [path for path in files if path.suffix.lower() in PICTURE_SUFFIXES]
