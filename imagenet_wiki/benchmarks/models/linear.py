"""Models with a closed form: ESZSL, and ridge regression from text to mean image features."""

import torch
from pydantic import PositiveFloat
from torch import Tensor
from torch.nn.functional import normalize

from imagenet_wiki.benchmarks.models.base import Scorer, Task, TextSettings, class_means


class EszslSettings(TextSettings):
    image_penalty: PositiveFloat = 10.0
    text_penalty: PositiveFloat = 1.0


class RidgeSettings(TextSettings):
    penalty: PositiveFloat = 1.0


def fit_eszsl(task: Task, settings: EszslSettings) -> Scorer:
    """Romera-Paredes and Torr's V = (XᵀX + γI)⁻¹ XᵀY S (SᵀS + λI)⁻¹, with Y in {-1, 1}."""
    images = task.images
    sums = images.new_zeros(task.seen, images.shape[1]).index_add_(0, task.labels, images)
    classifiers = _solve(images.T @ images, settings.image_penalty, (2 * sums - sums.sum(0)).T)
    weights = _regress(task, classifiers.T, settings.text_penalty)
    return lambda batch: batch @ weights.T


def fit_ridge(task: Task, settings: RidgeSettings) -> Scorer:
    """Predict each class's mean image features from its text, and score by cosine."""
    means = class_means(task.images, task.labels, task.seen)
    predicted = normalize(_regress(task, means, settings.penalty), dim=1)
    return lambda batch: batch @ predicted.T


def _regress(task: Task, targets: Tensor, penalty: float) -> Tensor:
    """Ridge regression from the seen classes' texts, applied to the candidates'."""
    seen, candidates = task.texts[: task.seen], task.texts[task.candidates]
    if seen.shape[1] > len(seen):  # The same solution, from the smaller system.
        return candidates @ seen.T @ _solve(seen @ seen.T, penalty, targets)
    return candidates @ _solve(seen.T @ seen, penalty, seen.T @ targets)


def _solve(gram: Tensor, penalty: float, right: Tensor) -> Tensor:
    gram = gram.double()
    gram.diagonal().add_(penalty)
    return torch.linalg.solve(gram, right.double()).float()
