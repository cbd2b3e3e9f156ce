"""Image features: a vector for each picture, made by a pretrained network, the *backbone*.

source.py has the interface of a source of features. This file opens any of them.
"""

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
from imagenet_wiki.benchmarks.features.xlsa import is_xlsa, read_xlsa
from imagenet_wiki.support import Error

__all__ = ["MADE_UP", "Features", "Part", "load_images", "open_features"]


def open_features(
    name: str | Path | None, dataset: Dataset, cache: Cache, by_position: bool = False
) -> Features:
    """Open what `--features` names: an .npz, one of Xian et al.'s folders, or "made-up".

    None gives an empty source. `by_position` accepts a file that only numbers its classes.
    """
    if name is None:
        return no_features()
    if name == MADE_UP:
        return made_up_features(dataset)
    path = Path(name)
    if not path.exists():
        raise Error(f"{name}: no such file. `imagenet-wiki bench features` makes one from images.")
    if is_xlsa(path):
        return read_xlsa(path, dataset, cache, by_position)
    if path.is_dir() or path.suffix.lower() == ".mat":
        return XianFeatures(path, cache)
    return read_npz(path, dataset, cache, by_position)


def load_images(
    features: Features, wnids: list[str], part: Part, per_class: int | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Load these classes' image features into one array, and return it with each row's label.

    A label is an index into `wnids`. `part` says which of a class's images to take, and `per_class`
    how many at most. The array is filled a block at a time, so no second copy is ever held.
    """
    counts = features.counts(part)
    total = sum(min(counts[wnid], per_class or counts[wnid]) for wnid in wnids)
    needed_bytes = total * features.dimensions * np.dtype(np.float32).itemsize
    free_bytes = psutil.virtual_memory().available
    if needed_bytes > free_bytes:
        raise Error(
            f"The {total:,} training images need {needed_bytes / 1e9:.1f} GB of memory, and "
            f"{free_bytes / 1e9:.1f} GB is free. Take fewer with --images-per-class."
        )
    images = np.empty((total, features.dimensions), np.float32)
    labels = np.empty(total, np.int64)
    start = 0
    for block, block_labels in features.blocks(wnids, part, per_class):
        end = start + len(block)
        images[start:end] = block
        labels[start:end] = block_labels
        start = end
    return images, labels
