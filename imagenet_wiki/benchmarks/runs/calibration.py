"""Choosing the offset of calibrated stacking, which stacking.py explains, from training data alone.

The generalised test is rehearsed. A fold of the seen classes is held out to play the unseen ones,
the model is trained afresh without it, and the offset with the best harmonic mean there is taken.
Neither an unseen class nor an image that the run is tested on has any part in it.
"""

from dataclasses import dataclass, replace
from itertools import chain

import numpy as np
import torch
from torch import Tensor

from imagenet_wiki.benchmarks.data.dataset import ClassRow
from imagenet_wiki.benchmarks.experiment import Experiment
from imagenet_wiki.benchmarks.features.training_view import TrainingView
from imagenet_wiki.benchmarks.runs import fitting, splits
from imagenet_wiki.benchmarks.runs.bench import Bench
from imagenet_wiki.benchmarks.runs.class_texts import MIN_SEEN_CLASSES, ClassTexts, encode_classes
from imagenet_wiki.benchmarks.runs.stacking import Margins, trace_curve
from imagenet_wiki.support import format_count, say

# The seen classes are dealt into this many folds. With fewer, the model of a rehearsal would be
# less like the real one.
_FOLD_COUNT = 5
# Each fold costs a training, so no further one is held out once this many classes have been. On
# splits of ILSVRC with 100 unseen classes, one fold of this size scored within 0.5 points of two.
_ENOUGH_HELD_OUT_CLASSES = 140


@dataclass(frozen=True)
class Offset:
    """What to take from the seen classes' scores, with the classes that it was chosen on."""

    value: float
    held_out: list[ClassRow]


def choose_offset(
    bench: Bench, experiment: Experiment, texts: ClassTexts, seed: int
) -> Offset | None:
    """Return the offset for a model that will be trained on the classes `texts.seen`.

    Return None if there are too few classes or images to hold any out. `seed` deals the folds.
    """
    part = splits.training_part(bench.features, experiment)
    training_images = TrainingView(bench.features, part, experiment.images_per_class)
    folds = _deal_folds(texts.seen, seed)
    with_spare_images = training_images.counts("held-out")
    seen_count = sum(row.wnid in with_spare_images for fold in folds for row in fold.seen)
    if len(texts.seen) <= MIN_SEEN_CLASSES or not seen_count:
        return None

    say(f"Choosing the offset, with {format_count(len(folds), 'extra training')}...")
    bench = replace(bench, features=training_images)
    # These options have had their effect already, on `texts.seen` and on the view.
    experiment = experiment.model_copy(update={"leave_out": None, "images_per_class": None})
    margins = [_rehearse(bench, experiment, fold, len(texts.unseen), seed) for fold in folds]
    held_out = [row for fold in folds for row in fold.unseen]
    value, _ = trace_curve(margins, seen_count, len(held_out)).best()
    return Offset(value, held_out)


def _deal_folds(rows: list[ClassRow], seed: int) -> list[splits.Split]:
    """Return splits of these classes at random, in which no class is unseen twice."""
    fold_count = min(_FOLD_COUNT, len(rows))
    fold_of_rows = np.random.default_rng(seed).permutation(len(rows)) % fold_count
    folds = []
    for number in range(fold_count):
        kept = [row for row, fold in zip(rows, fold_of_rows, strict=True) if fold != number]
        held_out = [row for row, fold in zip(rows, fold_of_rows, strict=True) if fold == number]
        folds.append(splits.Split(kept, held_out, without_images=[]))
        if sum(len(fold.unseen) for fold in folds) >= _ENOUGH_HELD_OUT_CLASSES:
            break
    return folds


def _rehearse(
    bench: Bench, experiment: Experiment, fold: splits.Split, unseen_count: int, seed: int
) -> Margins:
    """Train on the fold's seen classes, and return the margins of the images not trained on.

    `unseen_count` is the number of unseen classes in the real run.
    """
    fitted = fitting.fit(bench, experiment, encode_classes(bench, experiment, fold, seed), seed)
    seen_count = len(fold.seen)
    # The fewer unseen classes compete, the larger the best offset is. So an image meets only about
    # as many held-out classes as the real run has unseen ones.
    group_count = max(1, round(len(fold.unseen) / unseen_count))
    margins = Margins(seen_count)
    for scores, true_columns in chain(
        fitting.score_blocks(bench, fitted, [row.wnid for row in fold.unseen], "unseen"),
        fitting.score_blocks(bench, fitted, [row.wnid for row in fold.seen], "held-out"),
    ):
        margins.add(_keep_one_group(scores, true_columns, seen_count, group_count), true_columns)
    return margins


def _keep_one_group(
    scores: Tensor, true_columns: Tensor, seen_count: int, group_count: int
) -> Tensor:
    """Return the scores, with only the seen classes and one group of the others left to compete.

    The columns are dealt into the groups in turn, and an image keeps the group of its true column.
    """
    columns = torch.arange(scores.shape[1], device=scores.device)
    is_other_group = columns % group_count != true_columns[:, None] % group_count
    return scores.masked_fill(is_other_group & (columns >= seen_count), -torch.inf)
