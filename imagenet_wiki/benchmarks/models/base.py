"""The interface: a model is a function from a `Task` and its settings to a `Scorer`."""

from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor

from imagenet_wiki.benchmarks.devices import Compute
from imagenet_wiki.benchmarks.experiment import Strict
from imagenet_wiki.benchmarks.scaling import ImageScaling, TextScaling
from imagenet_wiki.errors import Error

# From scaled image features to a score for each candidate class.
Scorer = Callable[[Tensor], Tensor]


class Diverged(Error):
    """Training gave numbers that are not finite."""


@dataclass(frozen=True)
class Task:
    """All that a model may see: the seen classes' images, and every class's text."""

    images: Tensor
    labels: Tensor  # Indices into `texts`, all below `seen`.
    texts: Tensor  # A row a class, the seen ones first.
    seen: int
    generalized: bool
    compute: Compute
    unigram: Tensor | None = None  # When `texts` are counts of words: the corpus's own.

    @property
    def candidates(self) -> slice:
        """The rows of `texts` that are scored."""
        return slice(0 if self.generalized else self.seen, None)


class Settings(Strict):
    image_scaling: ImageScaling = "root"


class TextSettings(Settings):
    text_scaling: TextScaling = "zscore"


def class_means(images: Tensor, labels: Tensor, classes: int) -> Tensor:
    sums = images.new_zeros(classes, images.shape[1]).index_add_(0, labels, images)
    return sums / torch.bincount(labels, minlength=classes)[:, None]
