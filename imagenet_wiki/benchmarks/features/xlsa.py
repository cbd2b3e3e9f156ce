"""Reading xlsa17, Xian et al.'s release of the datasets AwA2, CUB, SUN, aPY and Flowers.

Each dataset is a folder of two MATLAB files. res101.mat has the images' features and labels.
att_splits.mat has each class's name and attributes, and lists the images of each split:

- `trainval`: the seen classes' images to train on, divided by class into `train` and `val`.
- `test_seen`: the seen classes' other images.
- `test_unseen`: the unseen classes' images.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import scipy.io

from imagenet_wiki.benchmarks.cache import Cache, digest
from imagenet_wiki.benchmarks.data import joining, npz, xian
from imagenet_wiki.benchmarks.data.dataset import Dataset
from imagenet_wiki.benchmarks.features.arrays import ArrayFeatures
from imagenet_wiki.support import Error, warn

FEATURES_FILE = "res101.mat"
SPLITS_FILE = "att_splits.mat"
BACKBONE = "ResNet-101 (xlsa17)"


@dataclass(frozen=True)
class AttSplits:
    """The content of att_splits.mat."""

    wnids: list[str]  # our id of each class, in the file's order
    attributes: np.ndarray  # a row for each class
    rows_by_split: dict[str, np.ndarray]  # each split's images in res101.mat, counted from 0


def is_xlsa(path: Path) -> bool:
    """Tell whether the path is the folder of an xlsa17 dataset, or either of its two files."""
    names = (FEATURES_FILE, SPLITS_FILE)
    return path.name in names or any((path / name).exists() for name in names)


def read_att_splits(path: Path, dataset: Dataset, by_position: bool) -> AttSplits:
    """Read att_splits.mat, and find each of its classes in the dataset by name.

    A copy without names is accepted only with `by_position`, and must be in the dataset's order.
    """
    with xian.explaining_errors(path, SPLITS_FILE):
        file = scipy.io.loadmat(path)
        attributes = file["att"].T.astype(np.float32)
        rows_by_split = {
            key.removesuffix("_loc"): file[key].ravel().astype(np.int64) - 1
            for key in file
            if key.endswith("_loc")
        }
        names = [str(np.squeeze(cell)) for cell in np.ravel(file.get("allclasses_names", []))]
        if len(names) not in (0, len(attributes)) or not np.isfinite(attributes).all():
            raise ValueError("its `att` is not a column of numbers for each class")

    count = len(attributes)
    if names:
        wnids = joining.wnids_by_name(names, dataset, path)
    elif by_position and count != len(dataset.classes):
        raise Error(f"{path} has {count} classes, and {dataset.name} has {len(dataset.classes)}.")
    else:
        wnids = joining.wnids_by_position(range(1, count + 1), 1, dataset, path, by_position)
    return AttSplits(wnids, attributes, rows_by_split)


def read_xlsa(path: Path, dataset: Dataset, cache: Cache, by_position: bool) -> ArrayFeatures:
    """Read an xlsa17 dataset's features and splits. `path` is its folder, or either file."""
    folder = path if path.is_dir() else path.parent
    features_file = folder / FEATURES_FILE
    splits_file = folder / SPLITS_FILE
    for file in (features_file, splits_file):
        if not file.is_file():
            raise Error(f"{folder} has no {file.name}. {xian.where_to_get(file.name)}")
    att_splits = read_att_splits(splits_file, dataset, by_position)
    features, labels = _read_features(features_file)
    with xian.explaining_errors(splits_file, SPLITS_FILE):
        trainval = att_splits.rows_by_split["trainval"]
        test_seen = att_splits.rows_by_split["test_seen"]
        test_unseen = att_splits.rows_by_split["test_unseen"]
    mismatch = _find_mismatch(att_splits, labels)
    if mismatch:
        raise Error(f"{features_file} does not go with {splits_file}: {mismatch}.")

    wnids = np.array(att_splits.wnids)[labels]
    # ArrayFeatures expects the images of `test_seen` at the end.
    rows = np.concatenate([trainval, test_unseen, test_seen])
    file_digests = [cache.file_digest(features_file), cache.file_digest(splits_file)]
    return ArrayFeatures(
        name=f"xlsa17 {folder.resolve().name}",
        digest=digest([*file_digests, att_splits.wnids]),
        features=features[rows].astype(np.float32),
        wnids=wnids[rows],
        backbone=BACKBONE,
        backbone_saw="ilsvrc",
        splits=_split_classes(att_splits, wnids, splits_file),
        test_seen_count=len(test_seen),
    )


def _read_features(path: Path) -> tuple[np.ndarray, np.ndarray]:
    """Read res101.mat: a row of features for each image, and its class counted from 0."""
    with xian.explaining_errors(path, FEATURES_FILE):
        file = scipy.io.loadmat(path, variable_names=["features", "labels"])
        features = file["features"].T
        labels = file["labels"].ravel().astype(int) - 1
        if len(features) != len(labels) or features.dtype.kind not in npz.NUMBER_KINDS:
            raise ValueError("its `features` is not a column for each of its `labels`")
    return features, labels


def _find_mismatch(att_splits: AttSplits, labels: np.ndarray) -> str | None:
    """Return why images with these `labels` cannot be those that the splits mean, or None."""
    rows = att_splits.rows_by_split
    class_count = len(att_splits.wnids)
    if labels.min() < 0 or labels.max() >= class_count:
        return f"its labels are not from 1 to {class_count}"
    if any(np.any((split < 0) | (split >= len(labels))) for split in rows.values()):
        return f"it has {len(labels):,} images, and the splits name others"
    shared_classes = np.intersect1d(labels[rows["trainval"]], labels[rows["test_unseen"]])
    shared_images = np.intersect1d(rows["trainval"], rows["test_seen"])
    if shared_classes.size or shared_images.size:
        return "what is tested would be trained on. Are its images in another order?"
    return None


def _split_classes(att_splits: AttSplits, image_wnids: np.ndarray, path: Path) -> dict[str, str]:
    """Return each class's split, "train", "validation" or "test", given each image's class id."""
    classes = {
        split: set(image_wnids[rows].tolist()) for split, rows in att_splits.rows_by_split.items()
    }
    # Only the classes are taken from `val`: in some copies it takes in images of `test_seen`.
    validation = classes.get("val", set()) & classes["trainval"]
    if validation & classes.get("train", set()):
        warn(f"{path}: `train_loc` and `val_loc` share classes. Tune with --eval holdout.")
        validation = set()
    splits = {wnid: "validation" if wnid in validation else "train" for wnid in classes["trainval"]}
    return splits | dict.fromkeys(classes["test_unseen"], "test")
