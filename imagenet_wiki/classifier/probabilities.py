"""From pictures' features to a probability for each class, and one more for "none of these"."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import normalize, one_hot

from imagenet_wiki.benchmarks.models.adapt import adapt_scores, split_into_groups
from imagenet_wiki.classifier.examples import Examples
from imagenet_wiki.classifier.text_scores import TextVectors

# These two were chosen on the first three datasets of benchmarks/classifying.py.
# At this lead over the everyday things, "none of these" is as likely as not.
_EVEN_LEAD = -3.2
# Adapted logits lie further apart than they are sure, so they are multiplied by this.
_ADAPTED_SOFTENING = 0.8
# The most pictures × classes to score at a time. It bounds the memory.
_MAX_BLOCK_SCORES = 5_000_000


@dataclass(frozen=True)
class Probabilities:
    """The scores of some of the pictures. Each tensor has a row for each of those."""

    rows: slice  # which of the pictures these are
    cosines: Tensor  # with each class's text
    classes: Tensor  # A picture's probabilities here and in `none` add up to 1.
    none: Tensor
    is_example: Tensor  # whether the picture is itself an example, and so was given its label

    @property
    def is_none(self) -> Tensor:
        """Tell, for each picture, whether "none of these" is likelier than any one class."""
        return self.none > self.classes.amax(1)


def compute_probabilities(
    features: np.ndarray, texts: TextVectors, examples: Examples | None = None, adapt: bool = False
) -> Iterator[Probabilities]:
    """Score the pictures a block at a time, so that the memory does not grow with their number.

    With `adapt`, the pictures of a block also learn from each other.
    """
    if adapt:
        blocks = split_into_groups(len(features), len(texts.classes))
    else:
        size = max(1, _MAX_BLOCK_SCORES // len(texts.classes))
        blocks = [slice(start, start + size) for start in range(0, len(features), size)]
    for rows in blocks:
        yield _score_block(rows, unit_vectors(features[rows]), texts, examples, adapt)


def unit_vectors(features: np.ndarray) -> Tensor:
    """Return each row in float32, at unit length."""
    return normalize(torch.from_numpy(np.array(features, np.float32)))


def _score_block(
    rows: slice, images: Tensor, texts: TextVectors, examples: Examples | None, adapt: bool
) -> Probabilities:
    """Return the probabilities of one block of pictures, which are given as unit vectors."""
    scores = texts.score(images)
    logits, leads = examples.correct(images, scores) if examples else (scores.logits, scores.leads)
    if adapt:
        logits = _adapt_logits(images, logits, scores.scales)
    none = (_EVEN_LEAD - leads).sigmoid()
    classes = logits.softmax(1) * (1 - none[:, None])

    # What the user has said of a picture stands.
    labels = examples.recognise(images) if examples else torch.full((len(images),), -1)
    is_example = labels >= 0
    classes[is_example] = one_hot(labels[is_example], len(texts.classes)).float()
    none[is_example] = 0
    return Probabilities(rows, scores.cosines, classes, none, is_example)


def _adapt_logits(images: Tensor, logits: Tensor, scales: Tensor) -> Tensor:
    """Return the logits after `adapt_scores`, which works on the scale of cosines."""
    before = logits / scales
    after = adapt_scores(images, before)
    if after is before:
        return logits
    return _ADAPTED_SOFTENING * scales * after
