"""Measure what `classify --examples` adds, and how true the probabilities then are.

python -m benchmarks.examples DATA [--work DIR] [--choosing]

Each draw sets three pictures of every class aside, takes the examples from those, and scores the
rest. A gain is in points of top-1 accuracy, over the same pictures without examples.
"""

from typing import NamedTuple

import numpy as np
import torch

from benchmarks.classifying import (
    DRAWS,
    Answers,
    LabelledPictures,
    answer,
    calibration_error,
    print_table,
)
from imagenet_wiki.classifier.examples import Examples
from imagenet_wiki.classifier.probabilities import unit_vectors

SET_ASIDE = 3


class Setting(NamedTuple):
    shots: int  # examples for each class that has any
    share_of_classes: float
    adapt: bool = False


SETTINGS = {
    "three each": Setting(3, 1),
    "three each, --adapt": Setting(3, 1, adapt=True),
    "one each": Setting(1, 1),
    "three for a quarter": Setting(3, 1 / 4),
    "one for a quarter": Setting(1, 1 / 4),
}


def draw(labels: np.ndarray, setting: Setting, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the rows of the examples, and those of the pictures to score."""
    random = np.random.default_rng(seed)
    classes = random.permutation(labels.max() + 1)
    aside = np.array([random.permutation(np.flatnonzero(labels == c))[:SET_ASIDE] for c in classes])
    examples = aside[: round(setting.share_of_classes * len(classes)), : setting.shots]
    return examples.flatten(), np.setdiff1d(np.arange(len(labels)), aside)


def measure_setting(
    data: LabelledPictures, strangers: np.ndarray, setting: Setting
) -> dict[str, float]:
    """Return the figures of one setting by name, over all the draws."""
    gains = []
    gains_without_examples = []
    strangers_called_none = []
    all_answers = []
    all_labels = []
    for seed in range(DRAWS):
        given, scored = draw(data.labels, setting, seed)
        images = unit_vectors(data.features[given])
        examples = Examples(images, torch.from_numpy(data.labels[given]), data.texts)
        labels = data.labels[scored]
        before = answer(data.features[scored], data.texts, None, setting.adapt)
        after = answer(data.features[scored], data.texts, examples, setting.adapt)
        changes = 100 * (after.best == labels) - 100 * (before.best == labels)
        gains.append(changes.mean())
        gains_without_examples += list(changes[~np.isin(labels, data.labels[given])])
        strangers_called_none.append(answer(strangers[seed::DRAWS], data.texts, examples).is_none)
        all_answers.append(after)
        all_labels.append(labels)

    answers = Answers(*map(np.concatenate, zip(*all_answers, strict=True)))
    figures = {"gain": np.mean(gains), "gain in the worst draw": min(gains)}
    if gains_without_examples:
        figures["gain of the classes without"] = np.mean(gains_without_examples)
    return figures | {
        "calibration error": calibration_error(answers, np.concatenate(all_labels)),
        "other datasets' called none": 100 * np.concatenate(strangers_called_none).mean(),
    }


def measure(data: LabelledPictures, strangers: np.ndarray) -> dict[str, float]:
    """Return one dataset's figures by name. `strangers` are the features of the other datasets."""
    return {
        f"{name}: {figure}": value
        for name, setting in SETTINGS.items()
        for figure, value in measure_setting(data, strangers, setting).items()
    }


if __name__ == "__main__":
    print_table(__doc__, measure)
