"""The interface of a source of image features, and the helpers that the sources share.

A *backbone* is the pretrained network that made the features. A *wnid* is a class's id.
"""

from collections.abc import Iterator
from typing import Literal, Protocol

import numpy as np

from imagenet_wiki.benchmarks.experiment import BackboneSaw
from imagenet_wiki.support import Error

# Which of a class's images are wanted:
# - "all": those to train on, in an ordinary run.
# - "unseen": those to score an unseen class on.
# - "fit": those to train on in a generalised run, which scores the seen classes too.
# - "held-out": those to score a seen class on, in a generalised run.
# - "test-seen": those that a source with its own splits keeps for the generalised test. They are in
#   no other part.
Part = Literal["all", "unseen", "fit", "held-out", "test-seen"]
# Some images' features, a row each, and their labels.
Block = tuple[np.ndarray, np.ndarray]

# The most images in a block. It bounds the memory that reading and scoring take.
BLOCK_ROWS = 4096
# Where a source has no held-out images of its own, one in this many of a class's images is.
_HELD_OUT_EVERY = 5


class Features(Protocol):
    """A source of labelled image features."""

    name: str
    digest: str  # changes with the content
    dimensions: int
    backbone: str  # its name, or "unknown"
    backbone_saw: BackboneSaw  # what it was trained on
    backbone_place: str  # its name on the Hub or its folder, or "" if it cannot be loaded
    backbone_version: str
    splits: dict[str, str]  # each wnid's split, if the source has its own, and otherwise empty

    def counts(self, part: Part) -> dict[str, int]:
        """Return the number of images in this part by wnid, for each class that has any."""

    def blocks(self, wnids: list[str], part: Part, per_class: int | None = None) -> Iterator[Block]:
        """Yield these classes' features, at most `per_class` of each, as finite float32.

        Each block comes with its labels, which are indices into `wnids`.
        """

    def named_split(self, name: str) -> list[str]:
        """Return the wnids of one of Xian et al.'s splits of ImageNet, such as "mp500"."""


def ranks_within_class(labels: np.ndarray) -> np.ndarray:
    """Number the images of each class from 0, in order: labels [7, 3, 7, 7] give [0, 0, 1, 2]."""
    order = np.argsort(labels, kind="stable")
    sorted_labels = labels[order]
    class_starts = np.searchsorted(sorted_labels, sorted_labels)
    ranks = np.empty(len(labels), np.int64)
    ranks[order] = np.arange(len(labels)) - class_starts
    return ranks


def is_in_part(ranks: np.ndarray, part: Part) -> np.ndarray:
    """Return a mask of the images in this part, given each image's number within its class.

    This is for a source without held-out images of its own. Its second image of each class is held
    out, and every fifth from there on.
    """
    if part in ("all", "unseen"):
        return np.ones(len(ranks), bool)
    is_held_out = ranks % _HELD_OUT_EVERY == 1
    return is_held_out if part == "held-out" else ~is_held_out


def checked_block(
    features: np.ndarray, labels: np.ndarray, wnids: list[str], source_name: str
) -> Block:
    """Return the features as contiguous float32, with their labels, which index `wnids`.

    Raise an Error that names the class if any value is not finite.
    """
    with np.errstate(over="ignore"):
        features = np.ascontiguousarray(features, np.float32)
    is_finite = np.isfinite(features).all(axis=1)
    if not is_finite.all():
        wnid = wnids[labels[is_finite.argmin()]]
        raise Error(
            f"{source_name}: the features of an image of {wnid} are not finite "
            "(NaN or infinite). Extract them again."
        )
    return features, labels
