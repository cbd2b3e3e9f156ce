"""One of xlsa17's datasets: res101.mat, divided as the att_splits.mat beside it says."""

from pathlib import Path

import numpy as np
import scipy.io

from imagenet_wiki.benchmarks.cache import Cache, digest
from imagenet_wiki.benchmarks.data import xian, xlsa
from imagenet_wiki.benchmarks.data.dataset import Dataset
from imagenet_wiki.benchmarks.features.arrays import ArrayFeatures
from imagenet_wiki.support import Error, warn

BACKBONE = "ResNet-101 (xlsa17)"


def is_xlsa(path: Path) -> bool:
    """Its folder, or either of its files."""
    names = (xlsa.FEATURES, xlsa.SPLITS)
    return path.name in names or any((path / name).exists() for name in names)


def read_xlsa(path: Path, dataset: Dataset, cache: Cache, by_position: bool) -> ArrayFeatures:
    folder = path if path.is_dir() else path.parent
    mat, split_file = folder / xlsa.FEATURES, folder / xlsa.SPLITS
    for file in (mat, split_file):
        if not file.is_file():
            raise Error(f"{folder} has no {file.name}. {xian.where(file.name)}")
    about = xlsa.read_att_splits(split_file, dataset, by_position)
    with xian.reading(mat, xlsa.FEATURES):
        stored = scipy.io.loadmat(mat, variable_names=["features", "labels"])
        features, labels = stored["features"].T, stored["labels"].ravel().astype(int) - 1
        if len(features) != len(labels) or features.dtype.kind not in "fiu":
            raise ValueError("its `features` is not a column for each of its `labels`")
    with xian.reading(split_file, xlsa.SPLITS):
        fit, held, unseen = (about.images[k] for k in ("trainval", "test_seen", "test_unseen"))

    def mismatch(cause: str) -> Error:
        return Error(f"{mat} does not go with {split_file}: {cause}.")

    if not 0 <= labels.min() <= labels.max() < len(about.wnids):
        raise mismatch(f"its labels are not from 1 to {len(about.wnids)}")
    if any(np.any((rows < 0) | (rows >= len(labels))) for rows in about.images.values()):
        raise mismatch(f"it has {len(labels):,} images, and the splits name others")
    wnids = np.array(about.wnids)[labels]
    classes = {name: set(wnids[rows].tolist()) for name, rows in about.images.items()}
    if classes["trainval"] & classes["test_unseen"] or np.intersect1d(fit, held).size:
        raise mismatch("what is tested would be trained on. Are its images in another order?")
    # Only the classes are taken from `val_loc`: in some copies it takes in images of `test_seen`.
    validation = classes.get("val", set()) & classes["trainval"]
    if validation & classes.get("train", set()):
        warn(f"{split_file}: `train_loc` and `val_loc` share classes. Tune with --eval holdout.")
        validation = set()
    splits = {wnid: "validation" if wnid in validation else "train" for wnid in classes["trainval"]}
    rows = np.concatenate([fit, unseen, held])
    return ArrayFeatures(
        f"xlsa17 {folder.resolve().name}",
        digest([cache.file_digest(mat), cache.file_digest(split_file), about.wnids]),
        features[rows].astype(np.float32),
        wnids[rows],
        BACKBONE,
        "ilsvrc",
        splits=splits | dict.fromkeys(classes["test_unseen"], "test"),
        test_seen=len(held),
    )
