"""Reading the MATLAB files that go with Xian et al.'s zero-shot benchmark on ImageNet.

These files number the classes from 1, in the order of ImageNet's development kit. We know a class
by its WordNet id (wnid), and Changpinyo et al.'s file of name vectors lists the wnid of each
number.
"""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

import h5py
import numpy as np
import scipy.io

from imagenet_wiki.support import Error

FEATURES_FILE = "ILSVRC2012_res101_feature.mat"
SPLITS_FILE = "ImageNet_splits.mat"
NAMES_FILE = "ImageNet_w2v.mat"
# What scipy and h5py may raise on a damaged file, or our own code on one of another layout.
_READ_ERRORS = (
    OSError,
    LookupError,
    ValueError,
    TypeError,
    ZeroDivisionError,
    NotImplementedError,
    zlib.error,
    scipy.io.matlab.MatReadError,
)


def where_to_get(file_name: str) -> str:
    """Return a sentence that tells the user where one of these files is published."""
    if file_name == NAMES_FILE:
        return (
            f"{file_name} is Changpinyo et al.'s, in ImageNet_w2v.zip of "
            "github.com/pujols/zero-shot-learning."
        )
    return f"{file_name} comes with Xian et al.'s zero-shot benchmark: see docs/data.md."


@contextmanager
def explaining_errors(path: Path, published_name: str) -> Iterator[None]:
    """Turn a failure to read `path` into an Error that names the file that it should have been."""
    try:
        yield
    except _READ_ERRORS as error:
        raise Error(
            f"{path} is not a whole copy of {published_name}: {error}. "
            f"{where_to_get(published_name)}"
        ) from None


@lru_cache(maxsize=4)
def read_wnids(path: Path) -> list[str]:
    """Read every class's wnid from ImageNet_w2v.mat. That of class number n is at index n - 1."""
    with explaining_errors(path, NAMES_FILE), h5py.File(path, "r") as file:
        # MATLAB stores each string as a reference to an array of character codes.
        references = file["wnids"][()].ravel()
        return ["".join(map(chr, file[reference][()].ravel())) for reference in references]


def read_name_vectors(path: Path) -> dict[str, np.ndarray]:
    """Read the word2vec vector of each class's names, by wnid. Classes with none are left out."""
    wnids = read_wnids(path)
    with explaining_errors(path, NAMES_FILE), h5py.File(path, "r") as file:
        vectors = file["w2v"][()].T.astype(np.float32)
        # The classes without a vector are marked either by a flag for each class, or by number.
        marks = file["no_w2v_loc"][()].ravel()
        absent = set(np.flatnonzero(marks) if len(marks) == len(wnids) else marks.astype(int) - 1)
        by_wnid = {}
        for index, (wnid, vector) in enumerate(zip(wnids, vectors, strict=True)):
            if index not in absent and vector.any():
                by_wnid[wnid] = vector
    for wnid, vector in by_wnid.items():
        if not np.isfinite(vector).all():
            raise Error(f"{path}: the vector of {wnid} is not finite.")
    return by_wnid


def read_split(path: Path, name: str, wnids: list[str]) -> list[str]:
    """Read the wnids of one split, such as "mp500". `wnids` is what `read_wnids` returned."""
    with explaining_errors(path, SPLITS_FILE):
        numbers = scipy.io.loadmat(path, variable_names=[name])[name].ravel()
        return [wnids[int(number) - 1] for number in numbers]
