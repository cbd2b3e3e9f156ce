"""A run's training images alone, offered as a source of features in their own right.

Whatever is trained and scored on this source cannot touch an image that the run is tested on.
"""

from collections.abc import Iterator

import numpy as np

from imagenet_wiki.benchmarks.cache import digest
from imagenet_wiki.benchmarks.features import source


class TrainingView:
    """A `source.Features` that divides one part of another source into parts again."""

    def __init__(self, features: source.Features, part: source.Part, per_class: int | None) -> None:
        """Offer the images in this `part` of `features`, at most `per_class` of each class."""
        self._features = features
        self._part = part
        self._per_class = per_class
        self.name = features.name
        self.digest = digest([features.digest, part, per_class])
        self.dimensions = features.dimensions
        self.backbone = features.backbone
        self.backbone_saw = features.backbone_saw
        self.backbone_place = features.backbone_place
        self.backbone_version = features.backbone_version
        self.splits: dict[str, str] = {}

    def counts(self, part: source.Part) -> dict[str, int]:
        """Return the number of images in this part by class id, for each class that has any."""
        counts = {}
        for wnid, count in self._features.counts(self._part).items():
            ranks = np.arange(count)[: self._per_class]
            counts[wnid] = int(source.is_in_part(ranks, part).sum())
        return {wnid: count for wnid, count in counts.items() if count}

    def blocks(
        self, wnids: list[str], part: source.Part, per_class: int | None = None
    ) -> Iterator[source.Block]:
        """Yield these classes' features, and indices into `wnids`. `per_class` must be None."""
        assert per_class is None
        # A class's images may be spread over several blocks, so their numbering carries over.
        earlier_counts = np.zeros(len(wnids), np.int64)
        for images, labels in self._features.blocks(wnids, self._part, self._per_class):
            ranks = earlier_counts[labels] + source.ranks_within_class(labels)
            earlier_counts += np.bincount(labels, minlength=len(wnids))
            keep = source.is_in_part(ranks, part)
            if keep.any():
                yield images[keep], labels[keep]

    def named_split(self, name: str) -> list[str]:
        """Return the class ids of one of Xian et al.'s splits."""
        return self._features.named_split(name)
