"""DeViSE, ALE, SJE and LatEm, as Xian et al. (2018) define them.

All four score an image x against a class's text t by xᵀWt. A wrong class that comes within a margin
of the true class's score is a *violation*, of the size of its hinge loss. The methods differ in how
they combine an image's violations, and LatEm takes the best score of several matrices W.

Each method's defaults are the best of 16 trials on one fold of ILSVRC's training classes.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from optuna import Trial
from pydantic import Field, PositiveFloat
from torch import Tensor, nn

from imagenet_wiki.benchmarks.models.base import Epochs, Model, Scorer, Task, log_uniform
from imagenet_wiki.benchmarks.models.layers import MaxOverMaps, fixed_linear
from imagenet_wiki.benchmarks.models.training import DescentSettings, Trainer, hinge_losses

# A function from the violations (images × classes) to each image's loss.
RankingLoss = Callable[[Tensor], Tensor]


class DeviseSettings(DescentSettings):
    epochs: Epochs = 23
    rate: PositiveFloat = 3.5e-3


class AleSettings(DescentSettings):
    rate: PositiveFloat = 3e-3


class SjeSettings(DescentSettings):
    epochs: Epochs = 3
    rate: PositiveFloat = 3.5e-2


class LatemSettings(DescentSettings):
    epochs: Epochs = 18
    rate: PositiveFloat = 4.5e-3
    maps: int = Field(4, ge=1, le=100)  # the number of matrices W


def sum_loss(violations: Tensor) -> Tensor:
    """Return the loss of DeViSE and LatEm: the sum of each image's violations."""
    return violations.sum(1)


def rank_weighted_loss(violations: Tensor) -> Tensor:
    """Return ALE's loss: the sum of an image's r violations, times (1 + 1/2 + … + 1/r) / r."""
    ranks = torch.arange(1, violations.shape[1] + 1, device=violations.device)
    weights = (1 / ranks).cumsum(0) / ranks
    violation_counts = (violations > 0).sum(1)
    return violations.sum(1) * weights[(violation_counts - 1).clamp_min(0)]


def max_loss(violations: Tensor) -> Tensor:
    """Return SJE's loss: each image's largest violation."""
    return violations.amax(1)


class Bilinear(nn.Module):
    """The best of the scores xᵀWt over `maps` matrices W. Only LatEm has more than one."""

    def __init__(self, image_dimensions: int, text_dimensions: int, maps: int) -> None:
        super().__init__()
        self.maps = maps
        self.image = nn.Linear(image_dimensions, maps * text_dimensions, bias=False)

    def forward(self, images: Tensor, texts: Tensor) -> Tensor:
        """Return the scores, images × texts."""
        scores = self.image(images).unflatten(1, (self.maps, -1)) @ texts.T
        return scores.amax(1) if self.maps > 1 else scores[:, 0]


def prepare(
    task: Task, settings: DescentSettings, loss: RankingLoss = sum_loss
) -> tuple[Bilinear, Trainer]:
    """Return the untrained model, and the Trainer that will train it under this loss."""
    model = Bilinear(task.images.shape[1], task.texts.shape[1], getattr(settings, "maps", 1))
    seen_texts = task.texts[: task.seen]

    def batch_loss(rows: Tensor) -> Tensor:
        scores = model(task.images[rows], seen_texts)
        return loss(hinge_losses(scores, task.labels[rows], margin=1)).mean()

    return model, settings.make_trainer(batch_loss, model, task)


def _fit(name: str, loss: RankingLoss, task: Task, settings: DescentSettings) -> Scorer:
    """Train the method called `name`, and return the layers that score the candidate classes."""
    model, trainer = prepare(task, settings, loss)
    trainer.run(f"Training {name}", settings.epochs)
    # Each W is multiplied into the texts, which gives maps × candidates × image dimensions.
    weights = task.texts[task.candidates] @ model.image.weight.unflatten(0, (model.maps, -1))
    return nn.Sequential(fixed_linear(weights.flatten(0, 1)), MaxOverMaps(model.maps))


# The epochs are searched because, with a margin fixed at 1, stopping early is what keeps W small.
_SEARCH = log_uniform(rate=(1e-4, 1e-1), epochs=(2, 50))


def _search_latem(trial: Trial) -> dict[str, Any]:
    """Draw one trial's settings for LatEm: those of the other methods, and the number of maps."""
    return _SEARCH(trial) | {"maps": trial.suggest_int("maps", 2, 10)}


DEVISE = Model(partial(_fit, "DeViSE", sum_loss), DeviseSettings, _SEARCH, title="DeViSE")
ALE = Model(partial(_fit, "ALE", rank_weighted_loss), AleSettings, _SEARCH, title="ALE")
SJE = Model(partial(_fit, "SJE", max_loss), SjeSettings, _SEARCH, title="SJE")
LATEM = Model(partial(_fit, "LatEm", sum_loss), LatemSettings, _search_latem, title="LatEm")
