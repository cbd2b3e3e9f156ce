"""Reading and writing our .npz files: image features, class vectors and saved models."""

import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from imagenet_wiki.support import Error
from imagenet_wiki.support.outputs import check_replaceable, writing_output

# What numpy may raise on a damaged file.
READ_ERRORS = (ValueError, EOFError, MemoryError, RuntimeError, zipfile.BadZipFile, zlib.error)
# numpy's `dtype.kind` of floats, signed integers and unsigned integers.
NUMBER_KINDS = "fiu"
# numpy's `dtype.kind` of signed and unsigned integers.
INTEGER_KINDS = "iu"
# numpy's `dtype.kind` of strings and bytes.
STRING_KINDS = "US"
# A longer version is not converted to a number, since `int` refuses a very long string.
_MAX_VERSION_DIGITS = 9
# An error quotes at most this much of a faulty `format`.
_MAX_QUOTED_CHARACTERS = 40


@dataclass(frozen=True)
class FileKind:
    """One kind of .npz file, with what it must hold."""

    name: str  # for messages, such as "a features file"
    required: tuple[str, ...]  # the names of the arrays that it must hold
    advice: str  # the sentence that ends each error about such a file
    # The version that we write as the array `format`. A file without that array counts as 1.
    format: int = 1

    def error(self, path: Path, cause: str) -> Error:
        """Return, for the caller to raise, an Error that says why `path` is not of this kind."""
        return Error(f"{path} is not {self.name}: {cause}. {self.advice}")

    def read(self, path: Path) -> dict[str, np.ndarray]:
        """Return the file's arrays by name, having checked its format and the required arrays.

        A pickled array could run code, so it is never loaded, and counts as absent.
        """
        if not path.is_file():
            raise self.error(path, "there is no such file")
        if not zipfile.is_zipfile(path):
            raise self.error(path, "it is not an .npz, or is cut short")
        arrays = {}
        why_unread = {}
        try:
            with np.load(path) as file:
                for key in file:
                    try:
                        arrays[key] = np.asarray(file[key])
                    except ValueError as error:
                        why_unread[key] = f"its `{key}` cannot be read ({error})"
        except READ_ERRORS as error:
            raise self.error(path, str(error)) from None
        for key in self.required:
            if key not in arrays:
                raise self.error(path, why_unread.get(key, f"it has no `{key}`"))
        if "format" in arrays:
            self._check_format(path, arrays["format"])
        return arrays

    def _check_format(self, path: Path, stored: np.ndarray) -> None:
        """Raise an Error unless the `stored` array is a version that we can read."""
        version = str(stored.squeeze()).removesuffix(".0")
        if not version.isdecimal():
            quoted = version[:_MAX_QUOTED_CHARACTERS]
            raise self.error(path, f"its `format` is {quoted!r}, and not a version number")
        if len(version) > _MAX_VERSION_DIGITS or int(version) > self.format:
            raise Error(f"{path} is from a newer imagenet-wiki. Upgrade to read it.")

    def check_replaceable(self, path: Path, force: bool) -> None:
        """Raise an Error if writing `path` would destroy someone's work, unless `force`."""
        check_replaceable(path, self.name, force)

    def write(self, path: Path, arrays: dict[str, Any], force: bool) -> None:
        """Write the arrays and our format. Only with `force` is someone else's file replaced."""
        with writing_output(path, self.name, force) as temporary, temporary.open("wb") as file:
            np.savez(file, format=self.format, **arrays)


FEATURES = FileKind(
    "a features file",
    ("features",),
    "It must be an .npz with `features` (N×D) and `wnids` (N strings), or Xian et al.'s folder.",
)
VECTORS = FileKind(
    "a file of class vectors",
    ("vectors", "wnids"),
    "It must hold `vectors` (N×D) and `wnids` (N strings), as `bench encode --out` writes them.",
)
