"""Image features: where they come from, and how they are read a block at a time."""

from pathlib import Path

import numpy as np
import psutil

from imagenet_wiki.benchmarks.cache import Cache
from imagenet_wiki.benchmarks.data.dataset import Dataset
from imagenet_wiki.benchmarks.features.arrays import (
    MADE_UP,
    made_up_features,
    no_features,
    read_npz,
)
from imagenet_wiki.benchmarks.features.source import Features, Part
from imagenet_wiki.benchmarks.features.xian_files import XianFeatures
from imagenet_wiki.benchmarks.features.xlsa_files import is_xlsa, read_xlsa
from imagenet_wiki.support import Error

__all__ = ["MADE_UP", "Features", "Part", "load_images", "open_features"]


def open_features(
    spec: str | Path | None, dataset: Dataset, cache: Cache, by_position: bool = False
) -> Features:
    """An `.npz`, Xian et al.'s folder of ImageNet or of xlsa17, or the word `made-up`."""
    if spec is None:
        return no_features()
    if spec == MADE_UP:
        return made_up_features(dataset)
    if not (path := Path(spec)).exists():
        raise Error(f"{spec}: no such file. `imagenet-wiki bench features` makes one from images.")
    if is_xlsa(path):
        return read_xlsa(path, dataset, cache, by_position)
    if path.is_dir() or path.suffix.lower() == ".mat":
        return XianFeatures(path, cache)
    return read_npz(path, dataset, cache, by_position)


def load_images(
    features: Features, wnids: list[str], part: Part, per_class: int | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """The classes' features and labels (indices into `wnids`), in the only copy that is held."""
    counts = features.counts(part)
    total = sum(min(counts[wnid], per_class or counts[wnid]) for wnid in wnids)
    needed, free = total * features.dimensions * 4, psutil.virtual_memory().available
    if needed > free:
        raise Error(
            f"The {total:,} training images need {needed / 1e9:.1f} GB of memory, and "
            f"{free / 1e9:.1f} GB is free. Take fewer with --images-per-class."
        )
    images = np.empty((total, features.dimensions), np.float32)
    labels = np.empty(total, np.int64)
    at = 0
    for block, block_labels in features.blocks(wnids, part, per_class):
        images[at : at + len(block)], labels[at : at + len(block)] = block, block_labels
        at += len(block)
    return images, labels
