"""95% confidence intervals over classes: where a score might fall on similar classes."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from imagenet_wiki.benchmarks.runs.metrics import harmonic_mean

# A two-sided 95% interval leaves 2.5% beyond each end.
_LOWER_QUANTILE = 0.025
_UPPER_QUANTILE = 0.975
# The size of a bootstrap. Efron and Tibshirani advise 1,000 or more for an interval.
_RESAMPLES = 2000
# So many are drawn at a time, which bounds the memory that 21,000 classes take.
_RESAMPLES_PER_BLOCK = 100


class Interval(NamedTuple):
    """A score over classes, with its 95% confidence interval."""

    mean: float
    low: float
    high: float
    classes: int


def confidence_interval(values: Collection[float], minimum: float = 0) -> Interval | None:
    """Return the mean of percentages and its 95% interval by Student's t, or None for under two.

    The interval is clipped to between `minimum` and 100. Differences need a `minimum` of -100.
    """
    count = len(values)
    if count < 2:
        return None
    mean = float(np.mean(list(values)))
    deviation = np.std(list(values), ddof=1)
    half_width = float(stdtrit(count - 1, _UPPER_QUANTILE) * deviation / count**0.5)
    low = max(mean - half_width, minimum)
    high = min(mean + half_width, 100)
    return Interval(round(mean, 4), round(low, 4), round(high, 4), count)


def harmonic_interval(
    seen: Sequence[Sequence[float]], unseen: Sequence[Sequence[float]]
) -> Interval | None:
    """Return a harmonic mean with its 95% bootstrap interval, or None if a side has under two.

    `seen` and `unseen` have a row for each class, which holds its accuracy in one run. If the rows
    hold two runs' accuracies, the result is the first run's harmonic mean less the second's.
    """
    if len(seen) < 2 or len(unseen) < 2:
        return None
    sides = [np.array(seen), np.array(unseen)]
    # The seed is fixed, so that a report is the same each time.
    random = np.random.default_rng(0)
    resampled = _harmonic_score(*(_resample_means(side, random) for side in sides))
    low, high = np.quantile(resampled, [_LOWER_QUANTILE, _UPPER_QUANTILE]).round(4).tolist()
    [score] = _harmonic_score(*(side.mean(0, keepdims=True) for side in sides)).round(4).tolist()
    return Interval(score, low, high, len(seen) + len(unseen))


def _resample_means(accuracies: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Draw the rows with replacement many times over, and return the mean row of each draw."""
    count = len(accuracies)
    blocks = [
        random.choice(accuracies, (_RESAMPLES_PER_BLOCK, count)).mean(1)
        for _ in range(_RESAMPLES // _RESAMPLES_PER_BLOCK)
    ]
    return np.concatenate(blocks)


def _harmonic_score(seen: np.ndarray, unseen: np.ndarray) -> np.ndarray:
    """Return, for each row, the harmonic mean of the first columns, less that of any second."""
    means = harmonic_mean(seen, unseen)
    return means[:, 0] - means[:, 1:].sum(1)
