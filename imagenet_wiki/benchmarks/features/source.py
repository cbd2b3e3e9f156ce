"""What every source of image features offers."""

from collections.abc import Iterator
from typing import Literal, Protocol

import numpy as np

from imagenet_wiki.benchmarks.experiment import BackboneSaw
from imagenet_wiki.support import Error

# "all" is what standard ZSL trains on, and "unseen" what it scores. Generalised ZSL scores seen
# classes too, so it divides their images into "fit" and "held-out". A source with splits of its own
# keeps "test-seen" apart from all of those, for the generalised test alone.
Part = Literal["all", "unseen", "fit", "held-out", "test-seen"]
Block = tuple[np.ndarray, np.ndarray]

BLOCK_ROWS = 4096


class Features(Protocol):
    name: str
    digest: str
    dimensions: int
    backbone: str
    backbone_saw: BackboneSaw
    backbone_place: str  # from which it can be loaded, if it can
    backbone_version: str
    splits: dict[str, str]  # by wnid, where the source has its own in place of the dataset's

    def counts(self, part: Part) -> dict[str, int]:
        """The number of images of each class that has any."""

    def blocks(self, wnids: list[str], part: Part, per_class: int | None = None) -> Iterator[Block]:
        """Finite float32 features of these classes alone, with their indices into `wnids`."""

    def named_split(self, name: str) -> list[str]:
        """The wnids of one of Xian et al.'s splits."""


def ranks_within_class(labels: np.ndarray) -> np.ndarray:
    """0 for the first image of each class, 1 for its second, and so on."""
    order = np.argsort(labels, kind="stable")
    ranks = np.empty(len(labels), np.int64)
    ranks[order] = np.arange(len(labels)) - np.searchsorted(labels[order], labels[order])
    return ranks


def in_part(ranks: np.ndarray, part: Part) -> np.ndarray:
    """Where a source has no held-out images of its own, one in five of each class's is."""
    if part in ("all", "unseen"):
        return np.ones(len(ranks), bool)
    return (ranks % 5 == 1) == (part == "held-out")


def finite(block: np.ndarray, labels: np.ndarray, wnids: list[str], name: str) -> Block:
    with np.errstate(over="ignore"):
        block = np.ascontiguousarray(block, np.float32)
    if not (good := np.isfinite(block).all(axis=1)).all():
        raise Error(
            f"{name}: the features of an image of {wnids[labels[good.argmin()]]} are not finite "
            "(NaN or infinite). Extract them again."
        )
    return block, labels
