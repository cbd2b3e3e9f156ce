"""Measure what `classify --adapt` adds, how true the probabilities are, and what is turned away.

python -m benchmarks.classifying DATA [--work DIR] [--choosing]
"""

import argparse
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from benchmarks.suite import CHOOSING, REPORTED, arguments
from imagenet_wiki.api.class_sources import ClassSource, open_classes
from imagenet_wiki.classifier.examples import Examples
from imagenet_wiki.classifier.feature_files import read_feature_file
from imagenet_wiki.classifier.predictor import encode_classes
from imagenet_wiki.classifier.probabilities import compute_probabilities
from imagenet_wiki.classifier.text_scores import TextVectors
from imagenet_wiki.classifier.towers import Towers
from imagenet_wiki.support import progress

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
    is_none: np.ndarray  # whether that is the answer


@dataclass(frozen=True)
class LabelledPictures:
    """One dataset of the suite, with its classes as `classify` has them by their names alone."""

    name: str
    texts: TextVectors
    features: np.ndarray
    labels: np.ndarray


def read_suite(options: argparse.Namespace, towers: Towers) -> Iterator[LabelledPictures]:
    """Yield the datasets that every choice was made on and, unless `--choosing`, the others."""
    for name, kind in (CHOOSING if options.choosing else CHOOSING | REPORTED).items():
        folder = options.data / "suite" / name
        with progress.silenced():
            classes = open_classes(ClassSource(folder / "classes.txt", kind=kind)).dataset
        ids = [row.wnid for row in classes.classes]
        file = read_feature_file(folder / "features.npz")
        labels = np.array([ids.index(label) for label in file.labels])
        yield LabelledPictures(name, encode_classes(towers, classes), file.features, labels)


def answer(
    features: np.ndarray, texts: TextVectors, examples: Examples | None = None, adapt: bool = False
) -> Answers:
    """Classify pictures by their features, all together."""
    [result] = compute_probabilities(features, texts, examples, adapt)
    confidence, best = result.classes.max(1)
    return Answers(best.numpy(), confidence.numpy(), result.none.numpy(), result.is_none.numpy())


def adapting_gain(data: LabelledPictures, rows: np.ndarray | slice) -> float:
    """Return the points of top-1 accuracy that `--adapt` adds on the pictures in these rows."""
    with_adapting = answer(data.features[rows], data.texts, adapt=True).best == data.labels[rows]
    without = answer(data.features[rows], data.texts).best == data.labels[rows]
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


def measure(data: LabelledPictures, strangers: np.ndarray) -> dict[str, float]:
    """Return one dataset's figures by name. `strangers` are the features of the other datasets."""
    labels = data.labels
    answers = answer(data.features, data.texts)
    figures = {
        "top-1": 100 * (answers.best == labels).mean(),
        "right answers": 100 * ((answers.best == labels) & ~answers.is_none).mean(),
        "--adapt, all classes": adapting_gain(data, slice(None)),
    }
    draws = [draw_subsets(labels, seed) for seed in range(DRAWS)]
    for kind in draws[0]:
        figures[f"--adapt, {kind}"] = np.mean([adapting_gain(data, draw[kind]) for draw in draws])

    adapted = answer(data.features, data.texts, adapt=True)
    of_strangers = answer(strangers, data.texts)
    every_other_class = replace(data.texts, classes=data.texts.classes[::2])
    none_with_half = answer(data.features, every_other_class).none
    is_listed = labels % 2 == 0
    return figures | {
        "calibration error": calibration_error(answers, labels),
        "the same, --adapt": calibration_error(adapted, labels),
        "own pictures called none": 100 * answers.is_none.mean(),
        "other datasets' called none": 100 * of_strangers.is_none.mean(),
        "those turned away at 95% kept": percent_turned_away(of_strangers.none, answers.none),
        "its own absent half, likewise": percent_turned_away(
            none_with_half[~is_listed], none_with_half[is_listed]
        ),
    }


def print_table(
    description: str, measure: Callable[[LabelledPictures, np.ndarray], dict[str, float]]
) -> None:
    """Read the arguments, and print a row for each figure, with a column for each dataset."""
    options, towers = arguments(description)
    suite = list(read_suite(options, towers))
    columns = []
    for data in suite:
        strangers = np.vstack([other.features for other in suite if other is not data])
        columns.append(measure(data, strangers))
    print(f"| | {' | '.join(data.name for data in suite)} | mean |")
    for name in columns[0]:
        values = [column[name] for column in columns]
        cells = [f"{value:z.1f}" for value in [*values, np.mean(values)]]
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    print_table(__doc__, measure)
