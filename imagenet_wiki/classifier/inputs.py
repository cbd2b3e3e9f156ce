"""Taking in whatever a user gives as pictures."""

import io
import os
import threading
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image
from torch import Tensor

from imagenet_wiki.benchmarks.features.pictures import PictureInMemory, find_pictures
from imagenet_wiki.classifier.feature_files import FeatureFile, is_feature_file, read_feature_file
from imagenet_wiki.support import Error

_BYTES = bytes | bytearray | memoryview
# Threads may be given the same open file or lazy PIL image, which only one can read at a time.
_reading_lock = threading.Lock()


@dataclass(frozen=True)
class PictureFile:
    """A picture on disk."""

    path: Path
    folders: tuple[str, ...]  # the names of the folders that may say its class, the likeliest first


@dataclass(frozen=True)
class UnreadablePicture:
    """A picture in memory that failed as we took it in."""

    name: Path
    error: str


Input = PictureFile | PictureInMemory | UnreadablePicture | FeatureFile


def open_inputs(given: Any) -> Iterator[Input]:
    """Yield the inputs in one thing or in several: paths, PIL images, arrays, bytes or open files.

    A folder stands for the pictures in it. A picture in memory is named by its place, `picture#0`.
    """
    for place, item in enumerate([given] if _is_single(given) else given):
        if isinstance(item, Input):
            yield item
        elif isinstance(item, str | os.PathLike):
            yield from _open_path(Path(item))
        else:
            yield _take_in(item, Path(f"picture#{place}"))


def _is_single(given: Any) -> bool:
    """Tell one picture or path from a collection of them. An array of 4 dimensions is a batch."""
    if isinstance(given, np.ndarray | Tensor):
        return given.ndim not in (1, 4)
    is_iterable_anyway = isinstance(given, str | _BYTES) or hasattr(given, "read")
    return is_iterable_anyway or not isinstance(given, Iterable)


def _open_path(path: Path) -> Iterator[Input]:
    """Yield the features file or the picture at a path, or the pictures in the folder there."""
    own_name = Path(os.path.abspath(path)).name  # noqa: PTH100  (`resolve` would follow a link.)
    for file in find_pictures([path]):
        if file != path:
            # As in torchvision's ImageFolder, a class's folder may have subfolders of any name.
            yield PictureFile(file, (*file.parent.relative_to(path).parts, own_name))
        elif is_feature_file(file):
            yield read_feature_file(file)
        else:
            yield PictureFile(file, (file.absolute().parent.name,))


def _take_in(item: Any, name: Path) -> PictureInMemory | UnreadablePicture:
    """Copy a picture now, since its owner may close or reuse it before its turn comes."""
    if isinstance(item, _BYTES):
        return PictureInMemory(name, bytes(item))
    if isinstance(item, Tensor):
        item = item.detach().cpu()
        item = (item.float() if item.is_floating_point() else item).numpy()
    if isinstance(item, np.ndarray):
        return PictureInMemory(name, item.copy())
    if isinstance(item, io.TextIOBase):
        raise Error(f'{name} is a file that is open as text. Open it with "rb".')
    if not (isinstance(item, Image.Image) or hasattr(item, "read")):
        raise Error(
            f"{name} is of type {type(item).__name__}. A picture is a path, a PIL image, an array, "
            "bytes or an open file."
        )
    try:
        with _reading_lock:
            content = item.copy() if isinstance(item, Image.Image) else _read_from_start(item)
    except Exception as error:  # On a damaged file, the decoders raise exceptions of many kinds.
        return UnreadablePicture(name, f"Cannot read {name} ({str(error) or 'it is closed'}).")
    return PictureInMemory(name, content)


def _read_from_start(file: Any) -> bytes:
    """Return all of an open file, even if it was just written or has been read before."""
    if hasattr(file, "seekable") and file.seekable():
        file.seek(0)
    return bytes(file.read())
