"""Files from `bench features`, which stand in for their pictures."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from imagenet_wiki.benchmarks.data import npz
from imagenet_wiki.classifier import towers
from imagenet_wiki.support import Error


@dataclass(frozen=True)
class FeatureFile:
    """The features of some pictures, and what the file says of the model that made them."""

    path: Path
    features: np.ndarray  # a row for each picture
    labels: list[str]  # the folder that each picture lay in, or "" if the file does not say
    model_name: str  # "" if the file does not say, as the next two are
    model_place: str  # where that model loads from
    model_version: str


def is_feature_file(path: Path) -> bool:
    """Tell by its name whether a file holds features."""
    return path.suffix.lower() == ".npz"


def read_feature_file(path: Path) -> FeatureFile:
    """Read a features file, or raise an Error that says what is wrong with it."""
    arrays = npz.FEATURES.read(path)
    features = arrays["features"]
    if features.ndim != 2 or not features.size or features.dtype.kind not in npz.NUMBER_KINDS:
        raise npz.FEATURES.error(path, f"`features` is {features.dtype} of shape {features.shape}")
    if not np.isfinite(features).all():
        raise npz.FEATURES.error(path, "some of its `features` are not finite")
    labels = arrays.get("wnids")
    if labels is None or labels.shape != (len(features),):
        labels = np.full(len(features), "")
    name = str(arrays.get("backbone", ""))
    if name == "unknown":
        name = ""
    place = str(arrays.get("backbone_place", "")) or name
    version = str(arrays.get("backbone_version", ""))
    return FeatureFile(path, features, labels.astype(str).tolist(), name, place, version)


def choose_model(given: str | Path | None, files: Iterable[FeatureFile]) -> str:
    """Return the model that was given, or else the one that made the files, or else the default."""
    if given:
        return str(given)
    places = []
    for file in files:
        if not file.model_place:
            raise Error(f"{file.path} does not say which model made it. Give that as --model.")
        places.append(file.model_place)
    return places[0] if places else towers.DEFAULT_MODEL


def check_made_by(file: FeatureFile, model: towers.Towers) -> None:
    """Raise an Error if another model made the file, since its vectors would mean nothing."""
    if file.model_version != model.version and file.model_name not in ("", model.name):
        raise Error(f"{file.path} was made with {file.model_name}, and the model is {model.name}.")
