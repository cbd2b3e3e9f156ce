"""From cosines to probabilities, with one more for "none of these"."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import normalize

from imagenet_wiki.benchmarks.models.adapt import adapt_scores, split_into_groups
from imagenet_wiki.classifier.towers import Towers, class_vectors
from imagenet_wiki.text.languages.english.captions import indefinite_article

# Chosen on the first three datasets of benchmarks/classifying.py. A picture's lead is by how much
# its best class beats the best everyday thing, in logits. The less that is, the less sure we are.
_SHARPNESS, _SHARPER, _MOST_LEAD = (
    0.75,
    0.08,
    6.0,
)  # times the model's own scale; and for each logit
_ADAPTED = 0.8  # Adapted scores lie further apart than they are sure.
_EVEN_LEAD = -3.2  # at which "none of these" is as likely as not
_SCORES_AT_ONCE = 5_000_000


@dataclass(frozen=True)
class Chances:
    rows: slice  # of the pictures
    cosines: Tensor
    classes: Tensor  # A picture's, with its `none`, add up to 1.
    none: Tensor


def everyday_vectors(towers: Towers) -> Tensor:
    """What else a picture may well show. "None of these" is the best of them."""
    things = Path(__file__).with_name("everyday.txt").read_text(encoding="utf-8").splitlines()
    return class_vectors(towers, [[f"a photo of {indefinite_article(t)} {t}."] for t in things])


def chances(
    features: np.ndarray, classes: Tensor, everyday: Tensor, scale: float, adapt: bool
) -> Iterator[Chances]:
    """Of some pictures at a time, so that the memory does not grow with their number."""
    size = max(1, _SCORES_AT_ONCE // len(classes))
    blocks = [slice(start, start + size) for start in range(0, len(features), size)]
    for rows in split_into_groups(len(features), len(classes)) if adapt else blocks:
        images = normalize(torch.from_numpy(np.array(features[rows], np.float32)))
        cosines = images @ classes.T
        scores = adapt_scores(images, cosines) if adapt else cosines
        lead = scale * (cosines.amax(1) - (images @ everyday.T).amax(1))[:, None]
        sharpness = scale * (_SHARPNESS + _SHARPER * lead.clamp(0, _MOST_LEAD))
        among = (scores * sharpness * (1 if scores is cosines else _ADAPTED)).softmax(1)
        none = (_EVEN_LEAD - lead).sigmoid()
        yield Chances(rows, cosines, among * (1 - none), none[:, 0])
