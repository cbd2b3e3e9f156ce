"""ConSE: an image is described by blending the texts of the seen classes that it most resembles.

A candidate class's score is the similarity of its own text to that blend.
"""

from pydantic import PositiveFloat, PositiveInt
from torch import nn
from torch.nn.functional import normalize

from imagenet_wiki.benchmarks.models.base import (
    Epochs,
    Model,
    Scorer,
    Task,
    TextSettings,
    log_uniform,
)
from imagenet_wiki.benchmarks.models.layers import TopProbabilities, fixed_linear
from imagenet_wiki.benchmarks.models.training import fit_classifier


class ConseSettings(TextSettings):
    nearest: PositiveInt = 10  # how many seen classes are blended
    epochs: Epochs = 15
    batch: PositiveInt = 256
    rate: PositiveFloat = 1e-2  # Adam's learning rate


def fit(task: Task, settings: ConseSettings) -> Scorer:
    """Train a linear classifier of the seen classes, and return the layers that score an image."""
    classifier = nn.Linear(task.images.shape[1], task.seen)
    fit_classifier(
        classifier,
        task.images,
        task.labels,
        task.compute,
        epochs=settings.epochs,
        batch=settings.batch,
        rate=settings.rate,
    )
    # The blend's own length is the same for every candidate, so this ranks as cosine does.
    similarities = task.texts[: task.seen] @ normalize(task.texts[task.candidates], dim=1).T
    nearest = TopProbabilities(min(settings.nearest, task.seen))
    return nn.Sequential(classifier, nearest, fixed_linear(similarities.T))


CONSE = Model(fit, ConseSettings, log_uniform(nearest=(1, 1000), rate=(1e-4, 1e-1)), title="ConSE")
