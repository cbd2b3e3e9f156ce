"""Scaling image features and text vectors before a model sees them.

Every statistic comes from the seen classes, those that are trained on, so that nothing of the
unseen classes leaks into training.
"""

from dataclasses import dataclass
from typing import Literal

import torch
from torch import Tensor
from torch.nn.functional import normalize

# "raw" changes nothing. "unit" scales each image to unit length, and then centres. "root" does the
# same after a square root. "zscore" gives each dimension a mean of 0 and a deviation of 1.
ImageScaling = Literal["raw", "unit", "root", "zscore"]
# "raw" changes nothing. The others end at unit length: "unit" does only that, "centre" first
# subtracts the mean, and "zscore" also divides each dimension by its deviation.
TextScaling = Literal["raw", "unit", "centre", "zscore"]

# Images are scaled this many at a time, so that no step needs a second copy of them all.
_BLOCK_ROWS = 16384
# A dimension counts as constant if its deviation is at most this share of the mean deviation.
_MIN_RELATIVE_DEVIATION = 1e-3


@dataclass(frozen=True)
class Scaler:
    """The scaling that was fitted to the training images, to be applied to any others."""

    method: ImageScaling
    mean: Tensor  # subtracted from each dimension
    factor: Tensor  # by which each dimension is then multiplied

    def __call__(self, images: Tensor) -> Tensor:
        """Return the images' features, scaled as the training images were."""
        if self.method == "raw":
            return images
        return (_scale_each_image(images, self.method) - self.mean) * self.factor


def _scale_each_image(images: Tensor, method: ImageScaling) -> Tensor:
    """Do the steps that need no statistics: the square root and the unit length, if any."""
    if method == "zscore":
        return images
    if method == "root":
        images = images.sign() * images.abs().sqrt()
    return normalize(images, dim=1)


def scale_images(images: Tensor, method: ImageScaling) -> Scaler:
    """Scale the training images in place, and return the Scaler that does the same to others."""
    factor = images.new_ones(images.shape[1])
    if method == "raw":
        return Scaler(method, torch.zeros_like(factor), factor)
    # The blocks are views, so they follow each change to `images`.
    blocks = images.split(_BLOCK_ROWS)
    for block in blocks:
        block.copy_(_scale_each_image(block, method))
    mean = torch.stack([block.sum(0) for block in blocks]).sum(0) / len(images)
    images -= mean
    if method == "zscore":
        variance = torch.stack([block.square().sum(0) for block in blocks]).sum(0) / len(images)
        factor = _safe_reciprocal(variance.sqrt())
        images *= factor
    return Scaler(method, mean, factor)


def scale_texts(vectors: Tensor, has_text: Tensor, seen_count: int, method: TextScaling) -> Tensor:
    """Return the classes' text vectors scaled. The first `seen_count` rows give the statistics.

    `has_text` marks the classes that have this text. The others' rows come out as zeros.
    """
    if method in ("centre", "zscore"):
        seen = vectors[:seen_count][has_text[:seen_count]]
        vectors = vectors - seen.mean(0)
        if method == "zscore":
            vectors = vectors * _safe_reciprocal(seen.std(0, correction=0))
    if method != "raw":
        vectors = normalize(vectors, dim=1)
    return vectors * has_text[:, None]


def _safe_reciprocal(deviations: Tensor) -> Tensor:
    """Return 1 / deviation, but 0 for a constant dimension, whose rounding errors would blow up."""
    varies = deviations > _MIN_RELATIVE_DEVIATION * deviations.mean()
    return torch.where(varies, 1 / deviations, 0)
