"""The arithmetic of calibrated stacking (Chao, Changpinyo, Gong and Sha, 2016).

When seen and unseen classes compete, a model favours the seen ones, which it was trained on.
Calibrated stacking takes one *offset* from the score of every seen class. An image's *margin* is
its best seen score less its best unseen score, so it is taken for an unseen class exactly when the
offset is larger than its margin. Margins thus give the top-1 accuracy at every offset.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.integrate import trapezoid
from torch import Tensor

from imagenet_wiki.benchmarks.runs.metrics import harmonic_mean

# How many points of a curve a record keeps. So many look smooth in a plot.
_KEPT_POINTS = 51


class Margins:
    """The margins of some labelled images, gathered a block at a time."""

    def __init__(self, seen_count: int) -> None:
        """Start with no images. The first `seen_count` columns of scores are the seen classes'."""
        self.seen_count = seen_count
        self.values = np.empty(0)
        self.true_columns = np.empty(0, np.int64)
        # Whether the image's true class is the best of its own side, seen or unseen.
        self.is_best_of_side = np.empty(0, bool)

    def add(self, scores: Tensor, true_columns: Tensor) -> None:
        """Add a block of images, given their scores (images × candidates) and true classes."""
        seen = scores[:, : self.seen_count].max(1)
        unseen = scores[:, self.seen_count :].max(1)
        margins = seen.values.double() - unseen.values.double()
        is_best = seen.indices == true_columns
        is_best |= unseen.indices + self.seen_count == true_columns
        self.values = np.append(self.values, margins.cpu().numpy())
        self.true_columns = np.append(self.true_columns, true_columns.cpu().numpy())
        self.is_best_of_side = np.append(self.is_best_of_side, is_best.cpu().numpy())

    @property
    def is_seen(self) -> np.ndarray:
        """Return a mask of the images of seen classes."""
        return self.true_columns < self.seen_count

    def top1_by_column(self, offset: float) -> np.ndarray:
        """Return each class's top-1 accuracy at this offset, in percent. Seen classes win a tie."""
        is_right = self.is_best_of_side & (self.is_seen == (self.values >= offset))
        return np.bincount(self.true_columns, is_right * self.shares_of_class())

    def shares_of_class(self) -> np.ndarray:
        """Return the percentage that each image is of its class's images."""
        return 100 / np.bincount(self.true_columns)[self.true_columns]


@dataclass(frozen=True)
class Curve:
    """The seen–unseen curve: both mean per-class top-1 accuracies, as the offset rises."""

    margins: np.ndarray  # in rising order: where the accuracies change
    # These have a value for the offsets below the first margin, and one for those above each.
    seen: np.ndarray
    unseen: np.ndarray

    def area(self) -> float:
        """Return the area under the curve (AUSUC), in percent of a perfect model's."""
        return float(trapezoid(self.seen, self.unseen)) / 100

    def best(self) -> tuple[float, float]:
        """Return the offset with the best harmonic mean of the accuracies, and that mean."""
        means = harmonic_mean(self.seen, self.unseen)
        if not means.any():
            return 0.0, 0.0
        # One accuracy is 0 at each end, so the best point has a margin on either side.
        point = int(means.argmax())
        return float(self.margins[point - 1 : point + 1].mean()), float(means[point])

    def sample(self) -> list[tuple[float, float]]:
        """Return a few points (unseen accuracy, seen accuracy), evenly spread along the curve."""
        # This rises at each step, whichever of the two accuracies changes.
        progress = self.unseen - self.seen
        points = np.linspace(progress[0], progress[-1], _KEPT_POINTS)
        seen = np.interp(points, progress, self.seen)
        unseen = np.interp(points, progress, self.unseen)
        return list(zip(unseen.round(2).tolist(), seen.round(2).tolist(), strict=True))


def trace_curve(folds: Sequence[Margins], seen_classes: int, unseen_classes: int) -> Curve:
    """Return the curve of the images of all the folds together.

    The accuracies are means over `seen_classes` and `unseen_classes` classes, counted over all the
    folds. Those that no image was added for count as 0.
    """
    values = np.concatenate([fold.values for fold in folds])
    is_seen = np.concatenate([fold.is_seen for fold in folds])
    shares = np.concatenate([fold.shares_of_class() for fold in folds])
    can_be_right = np.concatenate([fold.is_best_of_side for fold in folds])

    margins, steps = np.unique(values[can_be_right], return_inverse=True)
    seen_lost = np.bincount(steps, (shares * is_seen)[can_be_right]) / seen_classes
    unseen_won = np.bincount(steps, (shares * ~is_seen)[can_be_right]) / unseen_classes
    seen = np.append(seen_lost[::-1].cumsum()[::-1], 0)
    unseen = np.append(0, unseen_won.cumsum())
    return Curve(margins, seen, unseen)
