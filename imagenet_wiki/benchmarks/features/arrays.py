"""Features held in one array: an `.npz` file, or made-up ones."""

import re
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, get_args

import numpy as np

from imagenet_wiki.benchmarks.cache import Cache, digest
from imagenet_wiki.benchmarks.data import joining, npz, xian
from imagenet_wiki.benchmarks.data.dataset import Dataset
from imagenet_wiki.benchmarks.data.words import words
from imagenet_wiki.benchmarks.experiment import BackboneSaw
from imagenet_wiki.benchmarks.features import source
from imagenet_wiki.support import Error

MADE_UP = "made-up"
_ABOUT = ("backbone", "backbone_saw", "backbone_place", "backbone_version")


@dataclass
class ArrayFeatures:
    name: str
    digest: str
    features: np.ndarray
    wnids: np.ndarray
    backbone: str = "unknown"
    backbone_saw: BackboneSaw = "unknown"
    backbone_place: str = ""
    backbone_version: str = ""
    folder: Path = Path()
    splits: dict[str, str] = field(default_factory=dict)
    test_seen: int = 0  # So many of the last rows are that part.

    def __post_init__(self) -> None:
        self.dimensions = self.features.shape[1]
        self._ranks = source.ranks_within_class(self.wnids)

    def _in(self, part: source.Part) -> np.ndarray:
        apart = np.arange(len(self.wnids)) >= len(self.wnids) - self.test_seen
        return apart if part == "test-seen" else source.in_part(self._ranks, part) & ~apart

    def counts(self, part: source.Part) -> dict[str, int]:
        return dict(Counter(self.wnids[self._in(part)].tolist()))

    def blocks(
        self, wnids: list[str], part: source.Part, per_class: int | None = None
    ) -> Iterator[source.Block]:
        index = {wnid: i for i, wnid in enumerate(wnids)}
        labels = np.array([index.get(wnid, -1) for wnid in self.wnids.tolist()])
        rows = np.flatnonzero((labels >= 0) & self._in(part))
        if per_class:
            rows = rows[source.ranks_within_class(labels[rows]) < per_class]
        for start in range(0, len(rows), source.BLOCK_ROWS):
            some = rows[start : start + source.BLOCK_ROWS]
            yield source.finite(self.features[some], labels[some], wnids, self.name)

    def named_split(self, name: str) -> list[str]:
        splits, names = self.folder / xian.SPLITS, self.folder / xian.NAMES
        if not (splits.is_file() and names.is_file()):
            raise Error(
                f"--eval {name} needs {xian.SPLITS} and {xian.NAMES} beside {self.name}. "
                f"{xian.where(xian.SPLITS)} {xian.where(xian.NAMES)}"
            )
        return xian.read_split(splits, name, xian.read_wnids(names))


def read_npz(path: Path, dataset: Dataset, cache: Cache, by_position: bool) -> ArrayFeatures:
    refuse = partial(npz.FEATURES.refuse, path)
    file = npz.FEATURES.read(path)
    features, key = file["features"], "wnids" if "wnids" in file else "labels"
    if features.ndim != 2 or not features.size or features.dtype.kind not in "fiu":
        raise refuse(f"`features` is {features.dtype} of shape {features.shape}")
    if (ids := file.get(key)) is None:
        raise refuse("it has no `wnids`, or they are pickled")
    if ids.shape != features.shape[:1] or ids.dtype.kind not in ("US" if key == "wnids" else "iu"):
        raise refuse(f"{len(features)} rows have `{key}` of {ids.dtype}, shape {ids.shape}")
    if key == "labels":
        ids = np.array(joining.by_position(ids.tolist(), None, dataset, path, by_position))
    about: dict[str, Any] = {name: str(file[name]) for name in _ABOUT if name in file}
    if re.search("clip|siglip", about.get("backbone", "").lower()):
        about.setdefault("backbone_saw", "web")
    if about.get("backbone_saw", "unknown") not in get_args(BackboneSaw):
        raise refuse(f"`backbone_saw` is none of {', '.join(get_args(BackboneSaw))}")
    if re.fullmatch(r"[\w.-]+/[\w.-]+", about.get("backbone", "")):
        about.setdefault("backbone_place", about["backbone"])  # A name on the Hub.
    return ArrayFeatures(
        path.name, cache.file_digest(path), features, ids.astype(str), folder=path.parent, **about
    )


def no_features() -> ArrayFeatures:
    """For a model that trains nothing, and is only to be saved."""
    return ArrayFeatures("no features", "", np.empty((0, 0)), np.empty(0, str))


def made_up_features(dataset: Dataset, per_class: int = 20, dimensions: int = 64) -> ArrayFeatures:
    """Noise around a point that each class's words choose. For trying the commands, only."""
    noise = np.random.default_rng(0)
    classes = []
    for row in dataset.classes:
        said = set(words(" ".join([row.wnid, row.group, *row.names, row.gloss]).lower()))
        seeds = [zlib.crc32(word.encode()) for word in sorted(said)]
        centre = sum(np.random.default_rng(seed).normal(size=dimensions) for seed in seeds)
        classes.append(centre / len(seeds) ** 0.5 + noise.normal(size=(per_class, dimensions)))
    wnids = np.repeat([row.wnid for row in dataset.classes], per_class)
    features = np.concatenate(classes).clip(0).astype(np.float32)
    return ArrayFeatures(MADE_UP, digest(dataset.digest), features, wnids, MADE_UP, "none")
