"""Simple ZSL, the linear zero-shot model of Bujwid and Sullivan's paper.

Two affine maps take images and class texts into one space, where their dot product is the score.
They are trained so that an image's own class beats every other seen class by a margin.
"""

from typing import Any

import torch
from optuna import Trial
from pydantic import Field, PositiveFloat, PositiveInt
from torch import Tensor, nn

from imagenet_wiki.benchmarks.models.base import (
    PAPER_SIZES,
    Epochs,
    Model,
    Scorer,
    Task,
    TextSettings,
    Width,
)
from imagenet_wiki.benchmarks.models.layers import fixed_linear
from imagenet_wiki.benchmarks.models.training import Trainer, hinge_losses

# PyTorch's default. It must be given because the first beta is a setting.
_ADAM_BETA2 = 0.999


class SimpleSettings(TextSettings):
    dimensions: Width = 256  # of the shared space
    margin: PositiveFloat = 0.3
    epochs: Epochs = 12
    batch: PositiveInt = 128
    rate: PositiveFloat = 1e-3  # Adam's learning rate
    beta1: float = Field(0.9, ge=0, lt=1)  # Adam's momentum


# `--preset paper`.
PAPER = {"image_scaling": "raw", "text_scaling": "raw", "margin": 1.0, "epochs": 100}


class Simple(nn.Module):
    """The two maps."""

    def __init__(self, image_dimensions: int, text_dimensions: int, settings: SimpleSettings):
        super().__init__()
        self.image = nn.Linear(image_dimensions, settings.dimensions)
        self.text = nn.Linear(text_dimensions, settings.dimensions)
        self.margin = settings.margin

    def forward(self, images: Tensor, texts: Tensor) -> Tensor:
        """Return the scores, images × texts."""
        return self.image(images) @ self.text(texts).T

    def loss(self, images: Tensor, labels: Tensor, texts: Tensor) -> Tensor:
        """Return the mean over images of their summed hinge losses. `labels` index `texts`."""
        return hinge_losses(self(images, texts), labels, self.margin).sum(1).mean()


def prepare(task: Task, settings: SimpleSettings) -> tuple[Simple, Trainer]:
    """Return the untrained model, and the Trainer that will train it on the task."""
    model = Simple(task.images.shape[1], task.texts.shape[1], settings).to(task.compute.device)
    seen_texts = task.texts[: task.seen]

    def batch_loss(rows: Tensor) -> Tensor:
        return model.loss(task.images[rows], task.labels[rows], seen_texts)

    trainer = Trainer(
        batch_loss,
        model.parameters(),
        len(task.images),
        settings.batch,
        task.compute,
        lr=settings.rate,
        betas=(settings.beta1, _ADAM_BETA2),
    )
    return model, trainer


def fit(task: Task, settings: SimpleSettings) -> Scorer:
    """Train the model, and return the layers that score an image against the candidate classes."""
    model, trainer = prepare(task, settings)
    trainer.run("Training Simple ZSL", settings.epochs)
    with torch.no_grad():
        candidates = model.text(task.texts[task.candidates])
    return nn.Sequential(model.image, fixed_linear(candidates))


def _search(trial: Trial) -> dict[str, Any]:
    """Draw one trial's settings, from the paper's ranges."""
    is_margin_fixed = trial.suggest_categorical("fixed_margin", (True, False))
    return {
        "batch": trial.suggest_categorical("batch", PAPER_SIZES),
        "dimensions": trial.suggest_categorical("dimensions", PAPER_SIZES),
        "margin": 1.0 if is_margin_fixed else trial.suggest_float("margin", 0.1, 100, log=True),
        "beta1": trial.suggest_categorical("beta1", (0.5, 0.9)),
        "rate": trial.suggest_float("rate", 3e-5, 1e-2, log=True),
    }


SIMPLE = Model(fit, SimpleSettings, _search, PAPER, title="Simple ZSL")
