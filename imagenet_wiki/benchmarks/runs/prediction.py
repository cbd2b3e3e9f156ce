"""Classifying pictures with a saved model."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from torch import Tensor

from imagenet_wiki.benchmarks.cache import Cache
from imagenet_wiki.benchmarks.devices import Compute
from imagenet_wiki.benchmarks.features.backbone import Backbone, extract
from imagenet_wiki.benchmarks.features.pictures import find_pictures
from imagenet_wiki.benchmarks.runs.saved import load_model
from imagenet_wiki.support import Error, warn

_AT_ONCE = 512


@dataclass(frozen=True)
class Guess:
    wnid: str
    name: str
    score: float  # the model's own, such as a cosine: not a probability
    titles: list[str]
    urls: list[str]


@dataclass(frozen=True)
class Prediction:
    image: Path
    classes: list[Guess] = field(default_factory=list)  # the best first
    error: str | None = None  # why the picture could not be read


def predict(
    path: Path,
    images: Iterable[Path],
    top: int,
    backbone: str | None,
    cache: Cache,
    compute: Compute,
    offline: bool,
) -> list[Prediction]:
    """One for each picture, in order. A picture that cannot be read does not stop the rest."""
    model, files = load_model(path), find_pictures(images)
    about = model.about
    if not (spec := backbone or about.backbone):
        raise Error(f"{path} does not say which network made its features. Give it as --backbone.")
    if not backbone and Path(spec).is_absolute() and not Path(spec).is_dir():
        raise Error(f"{path} needs the backbone that was in {spec}. Give its place as --backbone.")
    network = Backbone(spec, cache, compute, offline)
    if about.backbone_version not in ("", network.version):
        warn(f"{spec} is not the very backbone that {path} was made with. It may be a wrong one.")

    done = extract(network, files, cache)
    if len(done.features) and done.features.shape[1] != about.dimensions:
        raise Error(
            f"{network.name} gives {done.features.shape[1]} dimensions, and the model takes "
            f"{about.dimensions}: it was made with another backbone."
        )
    guesses = (
        [Guess(score=round(float(row[i]), 4), **about.classes[i].model_dump()) for i in best]
        for block in blocks(done.features)
        for row, best in best_of(model.scores(block), top)
    )
    return [
        Prediction(file, error=done.errors[n])
        if n in done.errors
        else Prediction(file, next(guesses))
        for n, file in enumerate(files)
    ]


def blocks(features: np.ndarray) -> Iterator[np.ndarray]:
    """So few pictures at a time that their scores for 21,000 classes take little memory."""
    return (features[start : start + _AT_ONCE] for start in range(0, len(features), _AT_ONCE))


def best_of(scores: Tensor, top: int) -> Iterator[tuple[Tensor, list[int]]]:
    """Each picture's scores, and its best columns. Of equal ones, the earlier comes first."""
    order = scores.argsort(dim=1, descending=True, stable=True)[:, :top]
    return zip(scores, order.tolist(), strict=True)
