"""Xian et al.'s ResNet-101 features, read from their files in blocks."""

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
_BIN_HEADER = 8


class XianFeatures:
    """The 1,000 classes lie in one HDF5 file, and each of the others in its own `<id>.bin`."""

    name = "Xian et al."
    backbone = BACKBONE
    backbone_saw: BackboneSaw = "ilsvrc"
    backbone_place = backbone_version = ""

    def __init__(self, path: Path, cache: Cache) -> None:
        self.splits: dict[str, str] = {}
        self._folder = path if path.is_dir() else path.parent
        self._mat = self._find(xian.FEATURES) if path.is_dir() else path
        with xian.reading(self._mat, xian.FEATURES), h5py.File(self._mat, "r") as file:
            self._ids = {s: file[f"labels{s}"][()].ravel().astype(int) for s in ("", "_val")}
            sizes = {file[f"features{s}"].size / len(ids) for s, ids in self._ids.items()}
            if len(sizes) > 1:
                raise ValueError("its features and labels differ in number")
            self.dimensions = int(sizes.pop())
        self._wnids = xian.read_wnids(self._find(xian.NAMES))
        if not all(ids.min() >= 1 and ids.max() <= len(self._wnids) for ids in self._ids.values()):
            raise Error(f"{self._mat} has labels that {xian.NAMES} does not list.")
        self._bins = {
            self._wnids[int(file.stem) - 1]: file
            for file in sorted(self._folder.rglob("*.bin"))
            if file.stem.isdecimal() and 1 <= int(file.stem) <= len(self._wnids)
        }
        for number in set(self._ids[""].tolist()):
            self._bins.pop(self._wnids[number - 1], None)
        # Together these files run to 200 GB, so their sizes stand for their bytes.
        self._bin_sizes = {wnid: file.stat().st_size for wnid, file in self._bins.items()}
        self.digest = digest([cache.file_digest(self._mat), self._bin_sizes])

    def _find(self, name: str) -> Path:
        if not (found := next(self._folder.rglob(name), None)):
            raise Error(f"{self._folder} has no {name}. {xian.where(name)}")
        return found

    def named_split(self, name: str) -> list[str]:
        return xian.read_split(self._find(xian.SPLITS), name, self._wnids)

    def counts(self, part: source.Part) -> dict[str, int]:
        counts = {self._wnids[i - 1]: n for i, n in Counter(self._ids[_suffix(part)]).items()}
        for wnid in self._bins:
            counts[wnid] = int(source.in_part(np.arange(self._bin_rows(wnid)), part).sum())
        return {wnid: count for wnid, count in counts.items() if count}

    def _bin_rows(self, wnid: str) -> int:
        return max(0, self._bin_sizes[wnid] - _BIN_HEADER) // (8 * self.dimensions)

    def blocks(
        self, wnids: list[str], part: source.Part, per_class: int | None = None
    ) -> Iterator[source.Block]:
        yield from self._ilsvrc_blocks(wnids, _suffix(part), per_class)
        for label, wnid in enumerate(wnids):
            if wnid in self._bins:
                images = self._map_bin(wnid)
                rows = np.flatnonzero(source.in_part(np.arange(len(images)), part))[:per_class]
                labels = np.full(len(rows), label)
                yield source.finite(images[rows], labels, wnids, str(self._bins[wnid]))

    def _ilsvrc_blocks(
        self, wnids: list[str], suffix: str, per_class: int | None
    ) -> Iterator[source.Block]:
        index = {wnid: i for i, wnid in enumerate(wnids)}
        labels = np.array([index.get(wnid, -1) for wnid in self._wnids])[self._ids[suffix] - 1]
        wanted = labels >= 0
        if per_class:
            wanted &= source.ranks_within_class(labels) < per_class
        with xian.reading(self._mat, xian.FEATURES), h5py.File(self._mat, "r") as file:
            stored = file[f"features{suffix}"]
            for start in range(0, len(labels), source.BLOCK_ROWS):
                span = slice(start, start + source.BLOCK_ROWS)
                if (keep := wanted[span]).any():
                    # The training images are columns, and the validation images rows.
                    block = stored[span] if len(stored) == len(labels) else stored[:, span].T
                    yield source.finite(block[keep], labels[span][keep], wnids, self._mat.name)

    def _map_bin(self, wnid: str) -> np.ndarray:
        path, shape = self._bins[wnid], (self._bin_rows(wnid), self.dimensions)
        if tuple(np.fromfile(path, "<i4", 2)) != shape:
            raise Error(f"{path} is cut short, or does not hold {self.dimensions} dimensions.")
        return np.memmap(path, "<f8", "r", _BIN_HEADER, shape)


def _suffix(part: source.Part) -> str:
    """The paper trains on ILSVRC's training images, and scores its validation images."""
    return "_val" if part in ("unseen", "held-out") else ""
