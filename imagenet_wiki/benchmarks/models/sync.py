"""SynC (synthesised classifiers), as Xian et al. (2018) define it.

One *base* classifier is learnt for each seen class. Any class's classifier is a blend of the bases,
weighted by how near its text is to each seen class's text.
"""

import torch
from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt
from torch import Tensor, nn

from imagenet_wiki.benchmarks.models.base import Model, Scorer, Task, log_uniform
from imagenet_wiki.benchmarks.models.layers import fixed_linear
from imagenet_wiki.benchmarks.models.training import DescentSettings, Trainer


class SyncSettings(DescentSettings):
    """The defaults are the best of 16 trials on one fold of ILSVRC's training classes."""

    sharpness: PositiveFloat = 3.2  # 1/σ², the factor on the texts' squared distances
    penalty: NonNegativeFloat = 0.073  # λ, the weight of the classifiers' squared length
    batch: PositiveInt = 512
    rate: PositiveFloat = 0.041


class Sync(nn.Module):
    """The base classifiers, and each class's fixed blend of them."""

    blends: Tensor  # all classes × seen classes; each row adds up to 1

    def __init__(self, task: Task, settings: SyncSettings) -> None:
        super().__init__()
        self.seen_count = task.seen
        self.penalty = settings.penalty
        seen_texts = task.texts[: task.seen]
        # This is minus the squared distance, without the row's own length, which softmax ignores.
        nearness = 2 * task.texts @ seen_texts.T - seen_texts.square().sum(1)
        self.register_buffer("blends", (settings.sharpness * nearness).softmax(1))
        self.bases = nn.Parameter(torch.zeros(task.seen, task.images.shape[1]))

    def loss(self, images: Tensor, labels: Tensor) -> Tensor:
        """Return the seen classifiers' one-vs-rest squared hinge loss, with the penalty."""
        classifiers = self.blends[: self.seen_count] @ self.bases
        scores = images @ classifiers.T
        signs = torch.full_like(scores, -1).scatter(1, labels[:, None], 1)
        hinge_loss = (1 - signs * scores).relu().square().sum(1).mean()
        return hinge_loss + self.penalty / 2 * classifiers.square().sum()


def prepare(task: Task, settings: SyncSettings) -> tuple[Sync, Trainer]:
    """Return the untrained model, and the Trainer that will train it on the task."""
    model = Sync(task, settings)

    def batch_loss(rows: Tensor) -> Tensor:
        return model.loss(task.images[rows], task.labels[rows])

    return model, settings.make_trainer(batch_loss, model, task)


def fit(task: Task, settings: SyncSettings) -> Scorer:
    """Train the bases, and return the candidate classes' blended classifiers as one layer."""
    model, trainer = prepare(task, settings)
    trainer.run("Training SynC", settings.epochs)
    return fixed_linear(model.blends[task.candidates] @ model.bases)


_SEARCH = log_uniform(sharpness=(0.3, 30.0), penalty=(1e-5, 1.0), rate=(1e-4, 1e-1))
SYNC = Model(fit, SyncSettings, _SEARCH, title="SynC")
