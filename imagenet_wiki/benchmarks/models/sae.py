"""SAE (semantic autoencoder), as Xian et al. (2018) define it.

A matrix W encodes an image as its class's text vector, and Wᵀ decodes that back into the image.
It has a closed form.
"""

from typing import Any, Literal

import torch
from optuna import Trial
from pydantic import PositiveFloat
from torch import Tensor
from torch.nn.functional import normalize

from imagenet_wiki.benchmarks.models.base import Model, Scorer, Task, TextSettings
from imagenet_wiki.benchmarks.models.layers import fixed_linear

# A divisor is raised to this share of the largest, so that an empty direction does not blow up.
_MIN_RELATIVE_DIVISOR = 1e-9


class SaeSettings(TextSettings):
    """The defaults are the best of 16 trials on one fold of ILSVRC's training classes."""

    weight: PositiveFloat = 3.2  # λ, the weight of the encoding's error beside the decoding's
    space: Literal["image", "text"] = "image"  # where an image and a class are compared


def solve(task: Task, weight: float) -> Tensor:
    """Return the W (text × image dimensions) that minimises ‖X − WᵀT‖² + λ‖WX − T‖².

    X has a column for each image, T the text of that image's class, and λ is `weight`. The minimum
    solves TTᵀW + λWXXᵀ = (1 + λ)TXᵀ. TTᵀ and XXᵀ are symmetric, so in the bases of their
    eigenvectors, solving that is a division.
    """
    counts = torch.bincount(task.labels, minlength=task.seen)[:, None]
    texts = task.texts[: task.seen].double()
    image_sums = (task.class_means() * counts).double()
    # An SVD spares forming TTᵀ: a bag of words has far more dimensions than there are classes.
    _, singular_values, text_basis = torch.linalg.svd(texts * counts.sqrt(), full_matrices=False)
    eigenvalues, image_basis = torch.linalg.eigh((task.images.T @ task.images).double())
    divisors = singular_values[:, None] ** 2 + weight * eigenvalues.clamp_min(0)
    divisors = divisors.clamp_min(_MIN_RELATIVE_DIVISOR * divisors.max())
    right_side = (1 + weight) * (text_basis @ texts.T) @ image_sums @ image_basis
    return (text_basis.T @ (right_side / divisors) @ image_basis.T).float()


def fit(task: Task, settings: SaeSettings) -> Scorer:
    """Solve for W, and return a scorer that ranks the candidate classes by cosine."""
    encoder = solve(task, settings.weight)
    texts = task.texts[task.candidates]
    # An image's own length is the same for every class, so only the classes need unit length.
    if settings.space == "text":
        return fixed_linear(normalize(texts, dim=1) @ encoder)
    return fixed_linear(normalize(texts @ encoder, dim=1))


def _search(trial: Trial) -> dict[str, Any]:
    """Draw one trial's settings."""
    return {
        "weight": trial.suggest_float("weight", 1e-2, 1e4, log=True),
        "space": trial.suggest_categorical("space", ("image", "text")),
    }


SAE = Model(fit, SaeSettings, _search, title="SAE")
