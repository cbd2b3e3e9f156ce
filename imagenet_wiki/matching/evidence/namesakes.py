"""Classes of one list that share a name compete for its articles, where WordNet cannot judge."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from imagenet_wiki.classes import ImageClass
from imagenet_wiki.matching.evidence.features import FeatureTable

_CLEARLY = 1.5  # points of a score


def mark_taken(
    classes: Sequence[ImageClass],
    tables: Mapping[str, FeatureTable],
    weights: np.ndarray,
    column: int,
) -> None:
    """Set that column of the evidence, for each article that fits a namesake clearly better."""
    by_name = defaultdict(list)
    for c in classes:
        by_name[c.names[0].lower()].append(tables[c.wnid])
    for namesakes in (found for found in by_name.values() if len(found) > 1):
        scores = [table.evidence @ weights for table in namesakes]
        best: dict[str, float] = defaultdict(float)
        for table, of_table in zip(namesakes, scores, strict=True):
            for candidate, score in zip(table.candidates, of_table, strict=True):
                best[candidate.title] = max(best[candidate.title], score)
        for table, of_table in zip(namesakes, scores, strict=True):
            highest = np.array([best[candidate.title] for candidate in table.candidates])
            table.evidence[:, column] = highest > np.maximum(of_table, 0) + _CLEARLY
