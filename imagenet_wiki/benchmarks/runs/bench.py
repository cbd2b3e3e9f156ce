"""The Bench: the data and the machine that a command's runs share, with what they have loaded."""

from dataclasses import dataclass, field
from typing import Any

import torch
from torch import Tensor

from imagenet_wiki.benchmarks import encoders
from imagenet_wiki.benchmarks.data.dataset import ClassRow
from imagenet_wiki.benchmarks.encoders.base import Encoding, Job, Resources
from imagenet_wiki.benchmarks.experiment import Input
from imagenet_wiki.benchmarks.features import Features, Part, load_images
from imagenet_wiki.benchmarks.models.scaling import ImageScaling, Scaler, scale_images
from imagenet_wiki.support import Error

# How many encodings stay in memory. More would spare reading the cache for a run of many inputs.
_MAX_KEPT_ENCODINGS = 6


@dataclass(frozen=True)
class TrainingImages:
    """The seen classes' scaled image features, on the device."""

    images: Tensor
    labels: Tensor
    scaler: Scaler  # scales any other images in the same way


@dataclass(kw_only=True)
class Bench(Resources):
    """The encoders' Resources, and the image features.

    It keeps what it loads, so that the next seed or trial need not load that again.
    """

    features: Features
    # A model that was just saved, under its `protocol.fit_key`, so that scoring need not refit it.
    last_fit: dict[object, Any] = field(default_factory=dict)
    _identities: dict[Input, tuple[str, str]] = field(default_factory=dict)
    _encodings: dict[tuple[Input, frozenset[str]], Encoding] = field(default_factory=dict)
    _training_images: dict[tuple[object, ...], TrainingImages] = field(default_factory=dict)

    def identify(self, spec: Input) -> tuple[str, str]:
        """Return the name and the version of the input's encoder."""
        if spec not in self._identities:
            self._identities[spec] = encoders.identify(spec, self)
        return self._identities[spec]

    def encode(self, classes: list[ClassRow], spec: Input) -> Encoding:
        """Return the classes' vectors for one input, perhaps with those of further classes.

        The most recently used encodings stay in memory, and serve for any part of their classes.
        """
        wnids = frozenset(row.wnid for row in classes)
        key = (spec, wnids)
        for kept_spec, kept_wnids in self._encodings:
            if kept_spec == spec and kept_wnids >= wnids:
                key = (kept_spec, kept_wnids)
        encoding = self._encodings.pop(key, None)
        if encoding is None:
            _, version = self.identify(spec)
            encoding = encoders.find_encoder(spec.encoder).encode(Job(spec, version, classes, self))
        # A dict keeps its order, so its first key is the one that was used longest ago.
        self._encodings[key] = encoding
        if len(self._encodings) > _MAX_KEPT_ENCODINGS:
            del self._encodings[next(iter(self._encodings))]
        return encoding

    def training_images(
        self, wnids: list[str], part: Part, per_class: int | None, scaling: ImageScaling
    ) -> TrainingImages:
        """Load and scale these classes' images, at most `per_class` of each, labelled by index.

        `part` says which of a class's images to take. The last set stays on the device.
        """
        key = (self.features.digest, tuple(wnids), part, per_class, scaling)
        if key not in self._training_images:
            # The old set is dropped first, so that two sets are never held at once.
            self._training_images.clear()
            image_array, label_array = load_images(self.features, wnids, part, per_class)
            images = torch.from_numpy(image_array).to(self.compute.device)
            labels = torch.from_numpy(label_array).to(self.compute.device)
            self._check_images_differ(images)
            scaler = scale_images(images, scaling)
            self._check_images_differ(images, scaling)
            self._training_images[key] = TrainingImages(images, labels, scaler)
        return self._training_images[key]

    def _check_images_differ(self, images: Tensor, scaling: ImageScaling | None = None) -> None:
        """Raise an Error if all images are the same. `scaling` is the one applied, if any."""
        if not len(images) or not torch.equal(images.amin(0), images.amax(0)):
            return
        message = f"{self.features.name}: every training image has the same features"
        if scaling is None:
            raise Error(f"{message}, so there is nothing to learn from.")
        raise Error(
            f"{message} after image_scaling={scaling}, so there is nothing to learn from. "
            "If they differ only in length, use --set image_scaling=zscore."
        )
