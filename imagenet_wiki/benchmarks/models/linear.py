"""Two models with a closed form: ESZSL, and ridge regression from text to mean image features.

Both learn from the *seen* classes a map from a class's text vector to its linear classifier, and
apply that map to the texts of the *candidates*, the classes to be scored.
"""

import math

import torch
from pydantic import Field, NonNegativeFloat, PositiveFloat
from torch import Tensor
from torch.nn.functional import normalize

from imagenet_wiki.benchmarks.models.base import (
    DivergenceError,
    Model,
    Scorer,
    Task,
    TextSettings,
    log_uniform,
)
from imagenet_wiki.benchmarks.models.layers import fixed_linear
from imagenet_wiki.benchmarks.models.scaling import TextScaling

# Hubness is measured on at most this many training images, which bounds its time and memory,
_HUBNESS_SAMPLE_IMAGES = 16384
# for this many classes at a time, which bounds the memory too.
_HUBNESS_BLOCK_CLASSES = 1024
# A class's hubness is its mean score on this share of those images, the best-scoring ones.
_HUBNESS_TOP_SHARE = 0.002
# The least variance within classes, as a share of the class means' mean square. With one image a
# class nothing varies, and this floor then leaves the plain cosine.
_MIN_RELATIVE_VARIANCE = 1e-4
# A squared length is raised to this before it is divided by, so that a zero vector stays zero.
_MIN_SQUARED_LENGTH = 1e-24


class EszslSettings(TextSettings):
    image_penalty: PositiveFloat = 10.0  # γ
    text_penalty: PositiveFloat = 1.0  # λ


class RidgeSettings(TextSettings):
    text_scaling: TextScaling = "centre"
    penalty: PositiveFloat = 0.1
    # 0 is a linear kernel. Above 0 it is an exponential one, in which near texts count for more.
    sharpness: float = Field(1.0, ge=0, le=50)
    # How far to discount the directions in which one class's images vary. 0 is the plain cosine.
    whitening: NonNegativeFloat = 0.1
    # The weight of a penalty on hubs: classes that score high on many images of other classes.
    hubness: NonNegativeFloat = 0.0
    added_later = ("hubness",)


def fit_eszsl(task: Task, settings: EszslSettings) -> Scorer:
    """Fit Romera-Paredes and Torr's V = (XᵀX + γI)⁻¹ XᵀY S (SᵀS + λI)⁻¹, and return its scorer.

    X is the images, S the seen classes' texts, and Y is 1 for an image's own class and else -1.
    """
    sums = task.class_sums()
    # This is XᵀY, without forming Y: a class's own images, less all the others.
    targets = (2 * sums - sums.sum(0)).T
    classifiers = _solve_ridge(task.images.T @ task.images, settings.image_penalty, targets)
    return fixed_linear(_regress_from_texts(task, classifiers.T, settings.text_penalty))


def fit_ridge(task: Task, settings: RidgeSettings) -> Scorer:
    """Predict each candidate's mean image features from its text, and return a scorer by cosine."""
    means = task.class_means()
    predicted = _regress_from_texts(task, means, settings.penalty, settings.sharpness)
    weights = predicted
    if settings.whitening:
        weights = _whiten(task, means, predicted, settings.whitening)
    # Each predicted mean gets unit length in the whitened space.
    squared_lengths = (weights * predicted).sum(1, keepdim=True)
    weights = weights / squared_lengths.clamp_min(_MIN_SQUARED_LENGTH).sqrt()
    bias = -settings.hubness * _measure_hubness(task, weights) if settings.hubness else None
    return fixed_linear(weights, bias)


def _whiten(task: Task, means: Tensor, predicted: Tensor, strength: float) -> Tensor:
    """Multiply the `predicted` class means by the inverse of the covariance within seen classes.

    `means` are the seen classes' true means. As in linear discriminant analysis, scores are then
    taken where one class's images vary alike in all directions. The lower the `strength`, the more
    the covariance is regularised.
    """
    sums = means * torch.bincount(task.labels)[:, None]
    covariance = (task.images.T @ task.images - sums.T @ means) / len(task.images)
    variance = (
        covariance.diagonal().mean().clamp_min(_MIN_RELATIVE_VARIANCE * means.square().mean())
    )
    return _solve_ridge(covariance, float(variance) / strength, predicted.T).T


def _measure_hubness(task: Task, weights: Tensor) -> Tensor:
    """Return, for each classifier in `weights`, its mean score on its best training images."""
    step = math.ceil(len(task.images) / _HUBNESS_SAMPLE_IMAGES)
    images = task.images[::step]
    top_count = math.ceil(len(images) * _HUBNESS_TOP_SHARE)
    blocks = weights.split(_HUBNESS_BLOCK_CLASSES)
    return torch.cat([(block @ images.T).topk(top_count).values.mean(1) for block in blocks])


def _regress_from_texts(
    task: Task, targets: Tensor, penalty: float, sharpness: float = 0
) -> Tensor:
    """Fit a kernel ridge regression from the seen classes' texts to their rows of `targets`.

    Return its prediction for each candidate. A `sharpness` of 0 is the linear kernel.
    """
    seen = task.texts[: task.seen]
    candidates = task.texts[task.candidates]
    if not sharpness and seen.shape[1] < len(seen):
        # With fewer dimensions than classes, this smaller system has the same solution.
        return candidates @ _solve_ridge(seen.T @ seen, penalty, seen.T @ targets)

    def kernel(texts: Tensor) -> Tensor:
        """Return the similarity of each of these texts to each seen class's text."""
        if not sharpness:
            return texts @ seen.T
        cosines = normalize(texts, dim=1) @ normalize(seen, dim=1).T
        return (sharpness * cosines).expm1() / math.expm1(sharpness)

    return kernel(candidates) @ _solve_ridge(kernel(seen), penalty, targets)


def _solve_ridge(gram: Tensor, penalty: float, targets: Tensor) -> Tensor:
    """Return (gram + penalty · I)⁻¹ targets, computed in float64."""
    gram = gram.double()
    gram.diagonal().add_(penalty)
    try:
        return torch.linalg.solve(gram, targets.double()).float()
    except torch.linalg.LinAlgError:
        raise DivergenceError("The equations have no single solution. Raise the penalty.") from None


ESZSL = Model(
    fit_eszsl,
    EszslSettings,
    log_uniform(image_penalty=(1e-2, 1e6), text_penalty=(1e-3, 1e3)),
    title="ESZSL",
)
RIDGE = Model(
    fit_ridge,
    RidgeSettings,
    log_uniform(
        penalty=(1e-2, 10.0), sharpness=(0.1, 8.0), whitening=(1e-2, 3.0), hubness=(1e-2, 0.4)
    ),
    title="Ridge",
)
