"""Xian et al.'s ResNet-101 features of all of ImageNet, read from their files a block at a time.

The 1,000 classes of ILSVRC lie in one MATLAB (HDF5) file, with their training and validation images
apart. Each other class has a file `NUMBER.bin`. Classes are numbered from 1 in these files, and
known to us by their WordNet id (wnid). source.py explains the *parts* of a class's images.
"""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import h5py
import numpy as np

from imagenet_wiki.benchmarks.cache import Cache, digest
from imagenet_wiki.benchmarks.data import xian
from imagenet_wiki.benchmarks.experiment import BackboneSaw
from imagenet_wiki.benchmarks.features import source
from imagenet_wiki.support import Error

BACKBONE = "ResNet-101 (Xian et al.)"
# A .bin file starts with two int32s, its numbers of rows and of columns. Then come float64s.
_BIN_HEADER_BYTES = 8
_FLOAT64_BYTES = 8
# What follows "features" and "labels" in the names of the MATLAB file's two pairs of arrays.
_TRAINING_SUFFIX = ""
_VALIDATION_SUFFIX = "_val"


class XianFeatures:
    """A `source.Features` for Xian et al.'s folder."""

    name = "Xian et al."
    backbone = BACKBONE
    backbone_saw: BackboneSaw = "ilsvrc"
    backbone_place = ""
    backbone_version = ""

    def __init__(self, path: Path, cache: Cache) -> None:
        """Read the labels, but no features yet. `path` is the folder or its MATLAB file."""
        self.splits: dict[str, str] = {}
        self._folder = path if path.is_dir() else path.parent
        self._mat = self._find_file(xian.FEATURES_FILE) if path.is_dir() else path
        self._class_numbers, self.dimensions = _read_labels(self._mat)
        self._wnids = xian.read_wnids(self._find_file(xian.NAMES_FILE))
        for numbers in self._class_numbers.values():
            if numbers.min() < 1 or numbers.max() > len(self._wnids):
                raise Error(f"{self._mat} has labels that {xian.NAMES_FILE} does not list.")
        self._bins = self._find_bins()
        # Together these files run to 200 GB, so their sizes stand for their bytes in the digest.
        self._bin_sizes = {wnid: file.stat().st_size for wnid, file in self._bins.items()}
        self.digest = digest([cache.file_digest(self._mat), self._bin_sizes])

    def _find_file(self, name: str) -> Path:
        """Return the file of this name at any depth of the folder, or raise an Error."""
        path = next(self._folder.rglob(name), None)
        if path is None:
            raise Error(f"{self._folder} has no {name}. {xian.where_to_get(name)}")
        return path

    def _find_bins(self) -> dict[str, Path]:
        """Return the .bin file of each class that the MATLAB file does not hold, by wnid."""
        ilsvrc_numbers = set(self._class_numbers[_TRAINING_SUFFIX].tolist())
        bins = {}
        for file in sorted(self._folder.rglob("*.bin")):
            if not file.stem.isdecimal():
                continue
            number = int(file.stem)
            if 1 <= number <= len(self._wnids) and number not in ilsvrc_numbers:
                bins[self._wnids[number - 1]] = file
        return bins

    def named_split(self, name: str) -> list[str]:
        """Return the wnids of one of Xian et al.'s splits, such as "mp500"."""
        return xian.read_split(self._find_file(xian.SPLITS_FILE), name, self._wnids)

    def counts(self, part: source.Part) -> dict[str, int]:
        """Return the number of images in this part by wnid, for each class that has any."""
        by_number = Counter(self._class_numbers[_array_suffix(part)])
        counts = {self._wnids[number - 1]: count for number, count in by_number.items()}
        for wnid in self._bins:
            counts[wnid] = len(self._bin_rows_in_part(wnid, part))
        return {wnid: count for wnid, count in counts.items() if count}

    def blocks(
        self, wnids: list[str], part: source.Part, per_class: int | None = None
    ) -> Iterator[source.Block]:
        """Yield these classes' features, at most `per_class` of each, and indices into `wnids`."""
        yield from self._ilsvrc_blocks(wnids, _array_suffix(part), per_class)
        for label, wnid in enumerate(wnids):
            if wnid in self._bins:
                rows = self._bin_rows_in_part(wnid, part)[:per_class]
                features = self._map_bin(wnid)[rows]
                labels = np.full(len(rows), label)
                yield source.checked_block(features, labels, wnids, str(self._bins[wnid]))

    def _ilsvrc_blocks(
        self, wnids: list[str], suffix: str, per_class: int | None
    ) -> Iterator[source.Block]:
        """Yield the blocks that lie in the MATLAB file's array `features` + `suffix`."""
        label_by_wnid = {wnid: label for label, wnid in enumerate(wnids)}
        label_of_each_class = np.array([label_by_wnid.get(wnid, -1) for wnid in self._wnids])
        labels = label_of_each_class[self._class_numbers[suffix] - 1]
        is_wanted = labels >= 0
        if per_class:
            is_wanted &= source.ranks_within_class(labels) < per_class
        with (
            xian.explaining_errors(self._mat, xian.FEATURES_FILE),
            h5py.File(self._mat, "r") as file,
        ):
            stored = file[f"features{suffix}"]
            for start in range(0, len(labels), source.BLOCK_ROWS):
                span = slice(start, start + source.BLOCK_ROWS)
                keep = is_wanted[span]
                if not keep.any():
                    continue
                # The validation images are stored as rows, and the training images as columns.
                block = stored[span] if len(stored) == len(labels) else stored[:, span].T
                yield source.checked_block(block[keep], labels[span][keep], wnids, self._mat.name)

    def _bin_row_count(self, wnid: str) -> int:
        """Return the number of images in a class's .bin file, going by the file's size."""
        data_bytes = max(0, self._bin_sizes[wnid] - _BIN_HEADER_BYTES)
        return data_bytes // (_FLOAT64_BYTES * self.dimensions)

    def _bin_rows_in_part(self, wnid: str, part: source.Part) -> np.ndarray:
        """Return the numbers of the rows of a class's .bin file that are in this part."""
        return np.flatnonzero(source.is_in_part(np.arange(self._bin_row_count(wnid)), part))

    def _map_bin(self, wnid: str) -> np.ndarray:
        """Map a class's .bin file into memory, having checked its header against its size."""
        path = self._bins[wnid]
        shape = (self._bin_row_count(wnid), self.dimensions)
        if tuple(np.fromfile(path, "<i4", count=2)) != shape:
            raise Error(f"{path} is cut short, or does not hold {self.dimensions} dimensions.")
        return np.memmap(path, "<f8", "r", offset=_BIN_HEADER_BYTES, shape=shape)


def _read_labels(mat: Path) -> tuple[dict[str, np.ndarray], int]:
    """Return every image's class number, by its array's suffix, and the features' dimensions."""
    class_numbers = {}
    dimensions = set()
    with xian.explaining_errors(mat, xian.FEATURES_FILE), h5py.File(mat, "r") as file:
        for suffix in (_TRAINING_SUFFIX, _VALIDATION_SUFFIX):
            class_numbers[suffix] = file[f"labels{suffix}"][()].ravel().astype(int)
            dimensions.add(file[f"features{suffix}"].size / len(class_numbers[suffix]))
        if len(dimensions) > 1:
            raise ValueError("its features and labels differ in number")
    return class_numbers, int(dimensions.pop())


def _array_suffix(part: source.Part) -> str:
    """Return the suffix of the MATLAB arrays that hold this part.

    As in Bujwid and Sullivan's paper, ILSVRC's training images are trained on, and its validation
    images are scored.
    """
    return _VALIDATION_SUFFIX if part in ("unseen", "held-out") else _TRAINING_SUFFIX
