"""Mean per-class top-k accuracy, gathered a block of images at a time.

The *candidates* are the classes that a model gives scores for, one column each.
"""

from collections import Counter

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor

# The values of k for which top-k accuracy is measured.
TOP_KS = (1, 5, 10)


def rank_of_truth(scores: Tensor, true_columns: Tensor, is_competing: Tensor) -> Tensor:
    """Return, for each image, how many of the competing candidates beat its true class.

    Classes that share an article tie. The earlier column wins, so a tie is never a hit for both.
    """
    true_scores = scores.gather(1, true_columns[:, None])
    is_earlier = torch.arange(scores.shape[1], device=scores.device) < true_columns[:, None]
    beats_truth = (scores > true_scores) | ((scores == true_scores) & is_earlier)
    return (beats_truth & is_competing).sum(1)


class Tally:
    """A running count of each class's images, hits and predictions."""

    def __init__(self, candidates: list[str], competing: set[str] | None = None) -> None:
        """Start a count for these class ids. If `competing` is given, only those are predicted."""
        self.candidates = candidates
        self._column_by_wnid = {wnid: column for column, wnid in enumerate(candidates)}
        self._is_competing = torch.tensor(
            [competing is None or wnid in competing for wnid in candidates]
        )
        self._image_counts = np.zeros(len(candidates))
        self._hit_counts = np.zeros((len(candidates), len(TOP_KS)))
        # For each true class, how many of its images were taken for each class.
        self.predicted: dict[str, Counter[str]] = {wnid: Counter() for wnid in candidates}

    def add(self, scores: Tensor, true_columns: Tensor) -> None:
        """Count a block of images, given their scores (images × candidates) and true classes."""
        is_competing = self._is_competing.to(scores.device)
        ranks = rank_of_truth(scores, true_columns, is_competing).cpu().numpy()
        truths = true_columns.cpu().numpy()
        np.add.at(self._image_counts, truths, 1)
        np.add.at(self._hit_counts, truths, ranks[:, None] < TOP_KS)
        winners = scores.masked_fill(~is_competing, -torch.inf).argmax(1).tolist()
        for truth, winner in zip(truths, winners, strict=True):
            self.predicted[self.candidates[truth]][self.candidates[winner]] += 1

    def accuracy(self, wnids: list[str]) -> dict[str, float]:
        """Return "top1", "top5" and "top10" in percent, each a mean over these classes.

        A class that is not a candidate, because it has no text, counts as 0.
        """
        columns = [self._column_by_wnid[wnid] for wnid in wnids if wnid in self._column_by_wnid]
        means = (self._hit_counts[columns] / self._image_counts[columns, None]).sum(0) / len(wnids)
        return {
            f"top{k}": round(100 * float(mean), 4) for k, mean in zip(TOP_KS, means, strict=True)
        }


def harmonic_mean(seen: ArrayLike, unseen: ArrayLike) -> np.ndarray:
    """Return the harmonic mean of the accuracies on seen and unseen classes, or 0 if both are 0.

    Two arrays give the mean of each pair.
    """
    total = np.add(seen, unseen)
    return 2 * np.multiply(seen, unseen) / np.where(total, total, 1)
