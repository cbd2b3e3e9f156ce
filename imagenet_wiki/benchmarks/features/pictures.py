"""Finding pictures, and reading them no larger than they are needed."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from imagenet_wiki.support import Error, counted, some, warn

SUFFIXES = {".jpg", ".jpeg", ".png", ".webp", ".bmp", ".gif", ".tif", ".tiff", ".avif"}


def read_picture(path: Path, least: int) -> Image.Image:
    """Upright and in colour. A JPEG shrinks while it is decoded, to no less than `least` pixels."""
    try:
        with Image.open(path) as image:
            image.draft(None, (least, least))
            return _in_colour(ImageOps.exif_transpose(image))
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise Error(f"Cannot read {path} ({error}).") from None


def _in_colour(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I;16"):  # Pillow would clip it to white.
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    return image.convert("RGB")


def stamp(path: Path) -> tuple[str, int, int]:
    """It changes when the file does. A link that leads nowhere has one too."""
    status = path.stat() if path.exists() else path.lstat()
    return str(path.resolve()), status.st_size, status.st_mtime_ns


def find_pictures(given: Iterable[Path]) -> list[Path]:
    """The files as they are, and the pictures at any depth of the folders."""
    files = []
    for path in given:
        if not path.exists():
            raise Error(f"{path}: no such file or folder.")
        found = only_pictures(files_under(path)) if path.is_dir() else [path]
        if not found:
            raise Error(f"{path} holds no pictures.")
        files += found
    return files


def files_under(folder: Path) -> list[Path]:
    """Without hidden ones. A link to a folder is followed at the top, as a class's often is."""
    entries = [entry for entry in folder.iterdir() if not entry.name.startswith(".")]
    below = [
        path
        for entry in entries
        for path in entry.rglob("*")
        if not any(part.startswith(".") for part in path.relative_to(entry).parts)
    ]
    return sorted(path for path in entries + below if not path.is_dir())


def only_pictures(files: Iterable[Path]) -> list[Path]:
    """The others are named."""
    files = list(files)
    if others := [str(path) for path in files if path.suffix.lower() not in SUFFIXES]:
        warn(f"Passed over {counted(len(others), 'file')} of no picture format: {some(others, 3)}.")
    return [path for path in files if path.suffix.lower() in SUFFIXES]
