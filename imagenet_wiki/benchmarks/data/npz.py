"""The .npz files that we read and write: features, class vectors and fitted models."""

import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from imagenet_wiki.support import Error
from imagenet_wiki.support.outputs import check_replaceable, writing_output

FORMAT = 1
UNREADABLE = (ValueError, EOFError, MemoryError, RuntimeError, zipfile.BadZipFile, zlib.error)


@dataclass(frozen=True)
class Kind:
    name: str
    required: tuple[str, ...]
    advice: str

    def refuse(self, path: Path, cause: str) -> Error:
        return Error(f"{path} is not {self.name}: {cause}. {self.advice}")

    def read(self, path: Path) -> dict[str, np.ndarray]:
        """Its arrays. One that is pickled is never loaded, and counts as absent."""
        if not path.is_file():
            raise self.refuse(path, "there is no such file")
        if not zipfile.is_zipfile(path):
            raise self.refuse(path, "it is not an .npz, or is cut short")
        arrays, unread = {}, {}
        try:
            with np.load(path) as file:
                for key in file:
                    try:
                        arrays[key] = np.asarray(file[key])
                    except ValueError as error:
                        unread[key] = f"its `{key}` cannot be read ({error})"
        except UNREADABLE as error:
            raise self.refuse(path, str(error)) from None
        for key in self.required:
            if key not in arrays:
                raise self.refuse(path, unread.get(key, f"it has no `{key}`"))
        version = str(arrays.get("format", np.array(FORMAT)).squeeze()).removesuffix(".0")
        if not version.isdecimal():
            raise self.refuse(path, f"its `format` is {version[:40]!r}, and not a version number")
        if len(version) > 9 or int(version) > FORMAT:
            raise Error(f"{path} is from a newer imagenet-wiki. Upgrade to read it.")
        return arrays

    def check_replaceable(self, path: Path, force: bool) -> None:
        check_replaceable(path, self.name, force)

    def write(self, path: Path, arrays: dict[str, Any], force: bool) -> None:
        with writing_output(path, self.name, force) as temporary, temporary.open("wb") as file:
            np.savez(file, format=FORMAT, **arrays)


FEATURES = Kind(
    "a features file",
    ("features",),
    "It must be an .npz with `features` (N×D) and `wnids` (N strings), or Xian et al.'s folder.",
)
VECTORS = Kind(
    "a file of class vectors",
    ("vectors", "wnids"),
    "It must hold `vectors` (N×D) and `wnids` (N strings), as `bench encode --out` writes them.",
)
