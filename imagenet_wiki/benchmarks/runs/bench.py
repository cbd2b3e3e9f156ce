"""The data and the machine that runs share, and what they have loaded so far."""

from dataclasses import dataclass, field
from typing import Any

import torch
from torch import Tensor

from imagenet_wiki.benchmarks import encoders
from imagenet_wiki.benchmarks.data.dataset import ClassRow
from imagenet_wiki.benchmarks.encoders import find_encoder
from imagenet_wiki.benchmarks.encoders.base import Encoding, Job, Resources
from imagenet_wiki.benchmarks.experiment import Input
from imagenet_wiki.benchmarks.features import Features, Part, load_images
from imagenet_wiki.benchmarks.models.scaling import ImageScaling, Scaler, scale_images
from imagenet_wiki.support import Error

_KEPT_ENCODINGS = 6


@dataclass(frozen=True)
class TrainingImages:
    images: Tensor
    labels: Tensor
    scale: Scaler


@dataclass(kw_only=True)
class Bench(Resources):
    features: Features
    last_fit: dict[object, Any] = field(default_factory=dict)  # to be scored after it is saved
    _identities: dict[Input, tuple[str, str]] = field(default_factory=dict)
    _encoded: dict[tuple[object, ...], Encoding] = field(default_factory=dict)
    _loaded: dict[tuple[object, ...], TrainingImages] = field(default_factory=dict)

    def identify(self, spec: Input) -> tuple[str, str]:
        if spec not in self._identities:
            self._identities[spec] = encoders.identify(spec, self)
        return self._identities[spec]

    def encode(self, classes: list[ClassRow], spec: Input) -> Encoding:
        """The last few results are kept for the next seed or trial."""
        key = (spec, frozenset(row.wnid for row in classes))
        job, kept = Job(spec, self.identify(spec)[1], classes, self), self._encoded.pop(key, None)
        self._encoded[key] = kept or find_encoder(spec.encoder).encode(job)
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
            self._check_varied(images, "")
            scale = scale_images(images, scaling)
            self._check_varied(images, f" under image_scaling={scaling} (zscore keeps lengths)")
            self._loaded[key] = TrainingImages(images, labels, scale)
        return self._loaded[key]

    def _check_varied(self, images: Tensor, when: str) -> None:
        if len(images) and torch.equal(images.amin(0), images.amax(0)):
            raise Error(
                f"{self.features.name}: every training image has the same features{when}, in "
                f"{images.shape[1]} dimensions, so there is nothing to learn from."
            )
