"""Measure what `classify --adapt` adds, how true the probabilities are, and what is turned away.

python -m benchmarks.classifying DATA [--work DIR] [--choosing]
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from torch import Tensor

from benchmarks.suite import Labelled, arguments, datasets
from imagenet_wiki.classifier.chances import chances, everyday_vectors

# Each figure on a subset of the pictures is the mean over this many random subsets.
DRAWS = 10
CALIBRATION_BINS = 10
# The threshold for turning pictures away is set so that this share of the right ones is kept.
KEPT_SHARE = 0.95


class Answers(NamedTuple):
    """What `classify` says of some pictures. Each array has an entry for each picture."""

    best: np.ndarray  # the index of the likeliest class
    confidence: np.ndarray  # that class's probability
    none: np.ndarray  # the probability of "none of these"


@dataclass(frozen=True)
class Classifier:
    """`classify` with a fixed list of classes."""

    classes: Tensor  # a vector for each class
    everyday: Tensor  # a vector for each thing that counts as "none of these"
    scale: float  # from a cosine to a logit

    def answer(self, features: np.ndarray, adapt: bool = False) -> Answers:
        """Classify pictures by their features, all together."""
        [result] = chances(features, self.classes, self.everyday, self.scale, adapt)
        confidence, best = result.classes.max(1)
        return Answers(best.numpy(), confidence.numpy(), result.none.numpy())

    def adapting_gain(self, features: np.ndarray, labels: np.ndarray) -> float:
        """Return the points of top-1 accuracy that `--adapt` adds on these pictures."""
        with_adapting = self.answer(features, adapt=True).best == labels
        without = self.answer(features).best == labels
        return 100 * (with_adapting.mean() - without.mean())


def draw_subsets(labels: np.ndarray, seed: int) -> dict[str, np.ndarray]:
    """Return the indices of random subsets of the pictures, each like a folder that a user has.

    In "1/rank", the classes are put in a random order, and the nth keeps 1/n of its pictures.
    """
    random = np.random.default_rng(seed)
    class_count = labels.max() + 1
    ranks = random.permutation(class_count) + 1
    class_size = len(labels) // class_count
    long_tail = []
    for label, rank in enumerate(ranks):
        pictures = random.permutation(np.flatnonzero(labels == label))
        long_tail.append(pictures[: max(1, round(class_size / rank))])
    weights = 1 / ranks[labels]
    shares = weights / weights.sum()
    return {
        "a quarter of the classes": np.flatnonzero(ranks[labels] <= class_count // 4),
        "1/rank": np.concatenate(long_tail),
        "drawn by 1/rank": random.choice(len(labels), len(labels) // 4, replace=False, p=shares),
        "ten pictures": random.choice(len(labels), 10, replace=False),
    }


def calibration_error(answers: Answers, labels: np.ndarray) -> float:
    """Return the expected calibration error in percent: how far confidence is from accuracy."""
    bins = np.minimum((CALIBRATION_BINS * answers.confidence).astype(int), CALIBRATION_BINS - 1)
    gaps = np.bincount(bins, answers.confidence - (answers.best == labels))
    return 100 * np.abs(gaps).sum() / len(labels)


def percent_turned_away(none_of_strangers: np.ndarray, none_of_members: np.ndarray) -> float:
    """Return the percentage of strangers rejected by a threshold that keeps most members.

    Both arguments are probabilities of "none of these": for pictures of no listed class, and for
    pictures of listed classes.
    """
    return 100 * (none_of_strangers > np.quantile(none_of_members, KEPT_SHARE)).mean()


def measure(data: Labelled, classifier: Classifier, strangers: np.ndarray) -> dict[str, float]:
    """Return one dataset's figures by name. `strangers` are the features of the other datasets."""
    features = data.features
    labels = data.labels
    answers = classifier.answer(features)
    figures = {
        "top-1": 100 * (answers.best == labels).mean(),
        "--adapt, all classes": classifier.adapting_gain(features, labels),
    }
    draws = [draw_subsets(labels, seed) for seed in range(DRAWS)]
    for kind in draws[0]:
        subsets = [draw[kind] for draw in draws]
        gains = [classifier.adapting_gain(features[rows], labels[rows]) for rows in subsets]
        figures[f"--adapt, {kind}"] = np.mean(gains)

    none_of_strangers = classifier.answer(strangers).none
    every_other_class = Classifier(classifier.classes[::2], classifier.everyday, classifier.scale)
    none_with_half = every_other_class.answer(features).none
    is_listed = labels % 2 == 0
    return figures | {
        "calibration error": calibration_error(answers, labels),
        "the same, --adapt": calibration_error(classifier.answer(features, adapt=True), labels),
        "own pictures called none": 100 * (answers.none > 0.5).mean(),
        "other datasets' called none": 100 * (none_of_strangers > 0.5).mean(),
        "those turned away at 95% kept": percent_turned_away(none_of_strangers, answers.none),
        "its own absent half, likewise": percent_turned_away(
            none_with_half[~is_listed], none_with_half[is_listed]
        ),
    }


def main() -> None:
    """Print a table with a row for each figure, and a column for each dataset."""
    options, towers = arguments(__doc__)
    everyday = everyday_vectors(towers)
    suite = list(datasets(options))
    columns = []
    for data in suite:
        classifier = Classifier(data.vectors(towers), everyday, towers.scale())
        strangers = np.vstack([other.features for other in suite if other is not data])
        columns.append(measure(data, classifier, strangers))
    print(f"| | {' | '.join(data.name for data in suite)} | mean |")
    for name in columns[0]:
        values = [column[name] for column in columns]
        cells = [f"{value:z.1f}" for value in [*values, np.mean(values)]]
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
