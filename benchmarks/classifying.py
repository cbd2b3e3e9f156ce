"""What `classify --adapt` adds, how true its probabilities are, and what it turns away.

python -m benchmarks.classifying DATA [--work DIR] [--choosing]
"""

import numpy as np
import torch

from benchmarks.suite import Labelled, arguments, datasets
from imagenet_wiki.classifier.chances import chances, everyday_vectors

DRAWS = 10


def folders(labels: np.ndarray, seed: int) -> dict[str, np.ndarray]:
    """The rows of each kind of folder that a user may have."""
    chance, classes = np.random.default_rng(seed), labels.max() + 1
    ranks, size = chance.permutation(classes) + 1, len(labels) // classes
    rows = [chance.permutation(np.flatnonzero(labels == c)) for c in range(classes)]
    shares = 1 / ranks[labels] / (1 / ranks[labels]).sum()
    return {
        "a quarter of the classes": np.flatnonzero(ranks[labels] <= classes // 4),
        "1/rank": np.concatenate(
            [r[: max(1, round(size / n))] for r, n in zip(rows, ranks, strict=True)]
        ),
        "drawn by 1/rank": chance.choice(len(labels), len(labels) // 4, replace=False, p=shares),
        "ten pictures": chance.choice(len(labels), 10, replace=False),
    }


def calibration_error(sure: np.ndarray, right: np.ndarray) -> float:
    bins = np.minimum((10 * sure).astype(int), 9)
    return 100 * np.abs(np.bincount(bins, sure - right)).sum() / len(sure)


def main() -> None:
    given, towers = arguments(__doc__)
    everyday, scale, suite = everyday_vectors(towers), towers.scale(), list(datasets(given))

    def scored(features: np.ndarray, classes: torch.Tensor, adapt: bool = False) -> tuple:
        [found] = chances(features, classes, everyday, scale, adapt)
        return *(t.numpy() for t in found.classes.max(1)), found.none.numpy()

    def figures(data: Labelled) -> dict[str, float]:
        vectors, x, y = data.vectors(towers), data.features, data.labels

        def gain(rows: np.ndarray) -> float:
            after, before = (
                scored(x[rows], vectors, adapt)[1] == y[rows] for adapt in (True, False)
            )
            return 100 * (after.mean() - before.mean())

        sure, best, none = scored(x, vectors)
        sure_adapted, best_adapted, _ = scored(x, vectors, True)
        draws = [folders(y, seed) for seed in range(DRAWS)]
        far = scored(np.vstack([other.features for other in suite if other is not data]), vectors)
        half, kept = scored(x, vectors[::2])[2], y % 2 == 0
        return {
            "top-1": 100 * (best == y).mean(),
            "--adapt, all classes": gain(np.arange(len(y))),
            **{f"--adapt, {k}": np.mean([gain(draw[k]) for draw in draws]) for k in draws[0]},
            "calibration error": calibration_error(sure, best == y),
            "the same, --adapt": calibration_error(sure_adapted, best_adapted == y),
            "own pictures called none": 100 * (none > 0.5).mean(),
            "other datasets' called none": 100 * (far[2] > 0.5).mean(),
            "those turned away at 95% kept": 100 * (far[2] > np.quantile(none, 0.95)).mean(),
            "its own absent half, likewise": 100
            * (half[~kept] > np.quantile(half[kept], 0.95)).mean(),
        }

    columns = [figures(data) for data in suite]
    print(f"| | {' | '.join(data.name for data in suite)} | mean |")
    for row in columns[0]:
        values = [column[row] for column in columns]
        print(f"| {row} | {' | '.join(f'{v:z.1f}' for v in [*values, np.mean(values)])} |")


if __name__ == "__main__":
    main()
