"""The data and the machine that runs share, and what they have loaded so far."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from imagenet_wiki.benchmarks import encoders
from imagenet_wiki.benchmarks.cache import Cache
from imagenet_wiki.benchmarks.corpus import Corpus
from imagenet_wiki.benchmarks.dataset import ClassRow, Dataset, load_dataset
from imagenet_wiki.benchmarks.devices import Compute, choose_compute
from imagenet_wiki.benchmarks.experiment import BackboneSaw, Input
from imagenet_wiki.benchmarks.features import Features, Part, load_images, open_features
from imagenet_wiki.benchmarks.scaling import ImageScaling, scale_images

_KEPT_ENCODINGS = 6


@dataclass(frozen=True)
class TrainingImages:
    images: Tensor
    labels: Tensor
    scale: Callable[[Tensor], Tensor]  # What was done to them, to do to the images scored.


@dataclass
class Bench:
    dataset: Dataset
    features: Features
    cache: Cache
    compute: Compute
    corpus: Corpus = field(default_factory=Corpus)
    offline: bool = False
    _encoders: dict[Input, encoders.Encoder] = field(default_factory=dict)
    _encoded: dict[tuple[object, ...], dict[str, np.ndarray]] = field(default_factory=dict)
    _loaded: dict[tuple[object, ...], TrainingImages] = field(default_factory=dict)

    def encoder(self, spec: Input) -> encoders.Encoder:
        if spec not in self._encoders:
            self._encoders[spec] = encoders.identify(spec, self.cache, self.offline)
        return self._encoders[spec]

    def encode(self, classes: list[ClassRow], spec: Input) -> dict[str, np.ndarray]:
        """A vector by wnid. The last few results are kept for the next seed or trial."""
        key = (spec, frozenset(row.wnid for row in classes))
        corpus, encoder = self.dataset.classes, self.encoder(spec)
        self._encoded[key] = self._encoded.pop(key, {}) or encoders.encode_classes(
            classes, corpus, spec, encoder, self.cache, self.compute, self.offline
        )
        if len(self._encoded) > _KEPT_ENCODINGS:
            del self._encoded[next(iter(self._encoded))]
        return self._encoded[key]

    def training_images(
        self, wnids: list[str], part: Part, per_class: int | None, scaling: ImageScaling
    ) -> TrainingImages:
        """Scaled and on the device, where they stay for the next seed or trial."""
        key = (tuple(wnids), part, per_class, scaling)
        if key not in self._loaded:
            self._loaded.clear()  # First, so that two sets are never held at once.
            arrays = load_images(self.features, wnids, part, per_class)
            images, labels = (torch.from_numpy(a).to(self.compute.device) for a in arrays)
            self._loaded[key] = TrainingImages(images, labels, scale_images(images, scaling))
        return self._loaded[key]


def open_bench(
    dataset: Path,
    features: str,
    work: Path,
    *,
    backbone_saw: BackboneSaw | None = None,
    corpus: Corpus | None = None,
    device: str = "auto",
    plain: bool = False,
    offline: bool = False,
) -> Bench:
    compute = choose_compute(device, plain)
    classes = load_dataset(dataset)
    cache = Cache(work)
    images = open_features(features, classes, cache)
    images.backbone_saw = backbone_saw or images.backbone_saw
    return Bench(classes, images, cache, compute, corpus or Corpus(), offline)
