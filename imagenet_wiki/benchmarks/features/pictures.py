"""Finding picture files, and decoding them no larger than they are needed."""

import io
import os
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import numpy as np
import pillow_heif
from PIL import Image, ImageFile, UnidentifiedImageError
from PIL.JpegImagePlugin import JpegImageFile

from imagenet_wiki.benchmarks.features.pixels import as_shown, picture_from_array
from imagenet_wiki.support import Error, format_count, join_first_few, warn
from imagenet_wiki.support.folders import files_under

PICTURE_SUFFIXES = {
    *(".jpg", ".jpeg", ".jpe", ".jfif", ".jif", ".pjpeg", ".pjp", ".mpo"),
    *(".png", ".apng", ".gif", ".webp", ".avif", ".heic", ".heif", ".hif"),
    *(".jp2", ".j2k", ".j2c", ".jpc", ".jpf", ".jpx"),
    *(".pbm", ".pgm", ".ppm", ".pnm", ".pfm"),
    *(".tif", ".tiff", ".bmp", ".dib", ".tga", ".pcx", ".psd", ".qoi", ".sgi", ".dds", ".ico"),
}
# Raise this when a file would be read as other pixels, so that cached features are not reused.
_READER_VERSION = 2
_JPEG_START = b"\xff\xd8\xff"
_JPEG_END = b"\xff\xd9"
# A JPEG shrinks while it is decoded, so it may be larger than Pillow allows. Phones save 200.
_MAX_JPEG_MEGAPIXELS = 500
# A JPEG that is cut short is read if it has at least this share of its rows.
_MIN_SHARE_OF_ROWS = 0.8
# The decoder fills the missing rows of a JPEG with this grey.
_FILLER_GREY = 128
# Of 16-bit colours Pillow keeps the upper 8 bits. Values below this leave too little to see.
_MIN_UPPER_BYTE = 16

pillow_heif.register_heif_opener()
Image.init()
# Pillow reads PostScript by running it in Ghostscript, which is no way to treat an upload.
_FORMATS = [name for name in Image.ID if name != "EPS"]
# Pillow warns of an attack at a camera's 100 megapixels, and of EXIF fields that we do not use.
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning, append=True)
warnings.filterwarnings("ignore", category=UserWarning, module="PIL.TiffImagePlugin", append=True)


@dataclass(frozen=True)
class PictureInMemory:
    """A picture that a program gave us, with a name for results and messages."""

    name: Path
    content: bytes | Image.Image | np.ndarray  # Bytes are those of a picture file.


Picture = Path | PictureInMemory


def name_of(picture: Picture) -> Path:
    """Return the path of a picture file, or the name of a picture in memory."""
    return picture if isinstance(picture, Path) else picture.name


def read_picture(picture: Picture, min_side: int) -> Image.Image:
    """Return a picture as a viewer shows it, in RGB, or raise an Error that says why we cannot.

    A large JPEG shrinks while it is decoded, which is quicker, but not below `min_side` pixels.
    """
    try:
        return as_shown(_decode(picture, min_side))
    except UnidentifiedImageError:
        cause = "it is in no picture format that we know"
    except Image.DecompressionBombError:
        # Pillow refuses twice the number at which it warns.
        limit = 2 * (Image.MAX_IMAGE_PIXELS or 0) / 1e6
        cause = f"only a JPEG may have over {limit:.0f} megapixels"
    except Exception as error:  # On a damaged file, the decoders raise exceptions of many kinds.
        cause = getattr(error, "strerror", None) or str(error).strip() or type(error).__name__
    raise Error(f"Cannot read {name_of(picture)} ({cause}).")


def _decode(picture: Picture, min_side: int) -> Image.Image:
    """Return the picture's pixels, in whatever mode they have."""
    if isinstance(picture, Path):
        if picture.exists() and not picture.is_file():
            raise ValueError("it is not a regular file")
        with picture.open("rb") as file:
            return _decode_file(file, picture, min_side)
    if isinstance(picture.content, bytes):
        return _decode_file(io.BytesIO(picture.content), picture.name, min_side)
    if isinstance(picture.content, np.ndarray):
        return picture_from_array(picture.content)
    picture.content.load()
    return picture.content


def _decode_file(file: IO[bytes], name: Path, min_side: int) -> Image.Image:
    """Decode an open file of any format. `name` is for messages."""
    if file.read(len(_JPEG_START)) == _JPEG_START:
        try:
            return _decode_jpeg(file, min_side)
        except OSError:
            return _decode_cut_jpeg(file, name, min_side)
    image = Image.open(file, formats=_FORMATS)
    has_deep_colours = _has_16_bit_colours(image)
    image.load()
    if has_deep_colours and np.asarray(image)[:, :, :3].max() < _MIN_UPPER_BYTE:
        raise ValueError("its 16-bit colours are all nearly black; scale them to the full range")
    return image


def _has_16_bit_colours(image: ImageFile.ImageFile) -> bool:
    """Tell whether a file that is open, and not yet decoded, stores 16 bits for each colour."""
    return image.mode in ("RGB", "RGBA") and any(";16" in str(tile.args) for tile in image.tile)


def _decode_jpeg(file: IO[bytes], min_side: int) -> Image.Image:
    """Decode a JPEG at as little as an eighth of its size, but not below `min_side` pixels."""
    file.seek(0)
    # `Image.open` would refuse a large JPEG before it had the chance to shrink.
    image = JpegImageFile(file)
    if image.width * image.height > _MAX_JPEG_MEGAPIXELS * 1e6:
        raise ValueError(f"it is past the limit of {_MAX_JPEG_MEGAPIXELS} megapixels")
    image.draft(None, (min_side, min_side))
    image.load()
    return image


def _decode_cut_jpeg(file: IO[bytes], name: Path, min_side: int) -> Image.Image:
    """Decode the rows that a JPEG without its end still has. Raise ValueError if they are few."""
    file.seek(0)
    image = _decode_jpeg(io.BytesIO(file.read() + _JPEG_END), min_side)
    # The decoder fills in blocks from left to right, so the first column is the last to be lost.
    first_column = np.asarray(image)[:, 0].reshape(image.height, -1).astype(int)
    is_filler = (abs(first_column - _FILLER_GREY) <= 1).all(axis=1)
    row_count = len(np.trim_zeros(~is_filler, "b"))
    if row_count < _MIN_SHARE_OF_ROWS * image.height:
        raise ValueError(f"it is cut short after {row_count / image.height:.0%} of the picture")
    warn(f"{name} is cut short. The part that is there is used.")
    return image.crop((0, 0, image.width, row_count))


def file_stamp(path: Path) -> tuple[str, int, int, int]:
    """Return a cache key for what is read from a file, which changes when the file is edited.

    A link that leads nowhere gets a stamp too, so that it fails later, when it is read.
    """
    try:
        status = path.stat()
    except OSError:
        return str(path), 0, 0, _READER_VERSION
    return str(path.resolve()), status.st_size, status.st_mtime_ns, _READER_VERSION


def find_pictures(paths: Iterable[Path]) -> list[Path]:
    """Return the paths with each folder replaced by the pictures in it, at any depth.

    A file is kept whatever its suffix. A missing path, or a folder without pictures, is an Error.
    """
    files = []
    for path in paths:
        if not os.path.lexists(path):
            raise Error(f"{path}: no such file or folder.")
        pictures = only_pictures(files_under(path)) if path.is_dir() else [path]
        if not pictures:
            raise Error(f"{path} holds no pictures.")
        files += pictures
    return files


def find_labelled_pictures(folder: Path) -> dict[Path, str]:
    """Return the pictures at any depth of a folder's subfolders, each with its subfolder's name.

    Warn of pictures that lie in no subfolder, and raise an Error if there are no others.
    """
    pictures = only_pictures(files_under(folder))
    labels = {path: path.relative_to(folder).parts[0] for path in pictures if path.parent != folder}
    if not labels:
        raise Error(f"{folder} has no images in folders named by class, as in n01440764/a.jpg.")
    others = [str(path) for path in pictures if path not in labels]
    if others:
        count = format_count(len(others), "picture")
        warn(f"Skipped {count} not in a class's folder: {join_first_few(others, 3)}.")
    return labels


def only_pictures(files: list[Path]) -> list[Path]:
    """Return the files that have a picture's suffix, and warn of the others."""
    others = [str(path) for path in files if path.suffix.lower() not in PICTURE_SUFFIXES]
    if others:
        warn(
            f"Skipped {format_count(len(others), 'file')} not in a picture format: "
            f"{join_first_few(others, 3)}."
        )
    return [path for path in files if path.suffix.lower() in PICTURE_SUFFIXES]
