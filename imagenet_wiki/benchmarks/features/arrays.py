"""Image features that are held in one array: those of an .npz file, or made-up ones.

source.py explains the interface, and the *parts* into which a class's images are divided.
"""

import re
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, get_args

import numpy as np

from imagenet_wiki.benchmarks.cache import Cache, digest
from imagenet_wiki.benchmarks.data import joining, npz, xian
from imagenet_wiki.benchmarks.data.dataset import Dataset
from imagenet_wiki.benchmarks.data.words import split_words
from imagenet_wiki.benchmarks.experiment import BackboneSaw
from imagenet_wiki.benchmarks.features import source
from imagenet_wiki.support import Error

# The value of `--features` that asks for made-up features.
MADE_UP = "made-up"
# The optional arrays of an .npz that describe the backbone, the network that made the features.
_BACKBONE_KEYS = ("backbone", "backbone_saw", "backbone_place", "backbone_version")
# A model's name on the Hugging Face Hub, such as "microsoft/resnet-50".
_HUB_NAME = re.compile(r"[\w.-]+/[\w.-]+")


@dataclass
class ArrayFeatures:
    """A `source.Features` in memory."""

    name: str
    digest: str
    features: np.ndarray  # a row for each image
    wnids: np.ndarray  # each row's class id
    backbone: str = "unknown"
    backbone_saw: BackboneSaw = "unknown"
    backbone_place: str = ""
    backbone_version: str = ""
    folder: Path = Path()  # where Xian et al.'s files of splits are looked for
    splits: dict[str, str] = field(default_factory=dict)
    test_seen_count: int = 0  # This many rows at the end are the part "test-seen".

    def __post_init__(self) -> None:
        self.dimensions = self.features.shape[1]
        self._ranks = source.ranks_within_class(self.wnids)

    def _is_in_part(self, part: source.Part) -> np.ndarray:
        """Return a mask of the rows that are in this part."""
        is_test_seen = np.arange(len(self.wnids)) >= len(self.wnids) - self.test_seen_count
        if part == "test-seen":
            return is_test_seen
        return source.is_in_part(self._ranks, part) & ~is_test_seen

    def counts(self, part: source.Part) -> dict[str, int]:
        """Return the number of images in this part by class id, for each class that has any."""
        return dict(Counter(self.wnids[self._is_in_part(part)].tolist()))

    def blocks(
        self, wnids: list[str], part: source.Part, per_class: int | None = None
    ) -> Iterator[source.Block]:
        """Yield these classes' features, at most `per_class` of each, and indices into `wnids`."""
        label_by_wnid = {wnid: label for label, wnid in enumerate(wnids)}
        labels = np.array([label_by_wnid.get(wnid, -1) for wnid in self.wnids.tolist()])
        rows = np.flatnonzero((labels >= 0) & self._is_in_part(part))
        if per_class:
            rows = rows[source.ranks_within_class(labels[rows]) < per_class]
        for start in range(0, len(rows), source.BLOCK_ROWS):
            block = rows[start : start + source.BLOCK_ROWS]
            yield source.checked_block(self.features[block], labels[block], wnids, self.name)

    def named_split(self, name: str) -> list[str]:
        """Return the class ids of one of Xian et al.'s splits, from their files beside ours."""
        splits_file = self.folder / xian.SPLITS_FILE
        names_file = self.folder / xian.NAMES_FILE
        if not (splits_file.is_file() and names_file.is_file()):
            raise Error(
                f"--eval {name} needs {xian.SPLITS_FILE} and {xian.NAMES_FILE} beside {self.name}. "
                f"{xian.where_to_get(xian.SPLITS_FILE)} {xian.where_to_get(xian.NAMES_FILE)}"
            )
        return xian.read_split(splits_file, name, xian.read_wnids(names_file))


def read_npz(path: Path, dataset: Dataset, cache: Cache, by_position: bool) -> ArrayFeatures:
    """Read an .npz of `features` and their `wnids` (class ids).

    With `by_position`, it may instead have `labels`: positions in the dataset's class list.
    """
    arrays = npz.FEATURES.read(path)
    features = arrays["features"]
    if features.ndim != 2 or not features.size or features.dtype.kind not in npz.NUMBER_KINDS:
        raise npz.FEATURES.error(path, f"`features` is {features.dtype} of shape {features.shape}")

    if "wnids" in arrays:
        _check_column(arrays, "wnids", npz.STRING_KINDS, path)
        wnids = arrays["wnids"].astype(str)
    elif "labels" in arrays:
        _check_column(arrays, "labels", npz.INTEGER_KINDS, path)
        numbers = arrays["labels"].tolist()
        wnids = np.array(joining.wnids_by_position(numbers, None, dataset, path, by_position))
    else:
        raise npz.FEATURES.error(path, "it has no `wnids`, or they are pickled")
    backbone = _describe_backbone(arrays, path)
    file_digest = cache.file_digest(path)
    return ArrayFeatures(path.name, file_digest, features, wnids, folder=path.parent, **backbone)


def _check_column(arrays: dict[str, np.ndarray], key: str, kinds: str, path: Path) -> None:
    """Raise an Error unless `arrays[key]` has a value of these dtype `kinds` for each image."""
    column = arrays[key]
    row_count = len(arrays["features"])
    if column.shape != (row_count,) or column.dtype.kind not in kinds:
        cause = f"{row_count} rows have `{key}` of {column.dtype}, shape {column.shape}"
        raise npz.FEATURES.error(path, cause)


def _describe_backbone(arrays: dict[str, np.ndarray], path: Path) -> dict[str, Any]:
    """Return the `backbone*` fields of ArrayFeatures that the file gives, or its name implies."""
    fields = {key: str(arrays[key]) for key in _BACKBONE_KEYS if key in arrays}
    name = fields.get("backbone", "")
    if re.search("clip|siglip", name.lower()):
        fields.setdefault("backbone_saw", "web")
    if _HUB_NAME.fullmatch(name):
        fields.setdefault("backbone_place", name)
    choices = get_args(BackboneSaw)
    if fields.get("backbone_saw", "unknown") not in choices:
        raise npz.FEATURES.error(path, f"`backbone_saw` is none of {', '.join(choices)}")
    return fields


def no_features() -> ArrayFeatures:
    """Return a source with no images, for a model that trains nothing and is only to be saved."""
    return ArrayFeatures("no features", "", np.empty((0, 0)), np.empty(0, str))


def made_up_features(dataset: Dataset, per_class: int = 20, dimensions: int = 64) -> ArrayFeatures:
    """Invent features for each class, so that the commands can be tried without images.

    Each word has a fixed random vector. A class's images are noise around the sum of the vectors
    of its words, so a model has something to learn from text.
    """
    noise = np.random.default_rng(0)
    blocks = []
    for row in dataset.classes:
        words = set(split_words(" ".join([row.wnid, row.group, *row.names, row.gloss]).lower()))
        seeds = [zlib.crc32(word.encode()) for word in sorted(words)]
        total = sum(np.random.default_rng(seed).normal(size=dimensions) for seed in seeds)
        centre = total / len(seeds) ** 0.5
        blocks.append(centre + noise.normal(size=(per_class, dimensions)))
    return ArrayFeatures(
        name=MADE_UP,
        digest=digest(dataset.digest),
        features=np.concatenate(blocks).clip(0).astype(np.float32),
        wnids=np.repeat([row.wnid for row in dataset.classes], per_class),
        backbone=MADE_UP,
        backbone_saw="none",
    )
