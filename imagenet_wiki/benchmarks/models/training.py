"""The training loop that the models share.

Steps are so small that launching them costs more than running them. So the data stay on the
device, the optimiser is fused, the loss is read once an epoch, and on CUDA the whole step is
captured as a graph and replayed.
"""

import gc
import warnings
from collections.abc import Callable, Iterable
from typing import Any

import torch
from pydantic import PositiveFloat, PositiveInt
from torch import Tensor
from torch.nn.functional import cross_entropy

from imagenet_wiki.benchmarks.models.base import DivergenceError, Epochs, Task, TextSettings
from imagenet_wiki.benchmarks.runtime import Compute
from imagenet_wiki.support import progress
from imagenet_wiki.support.memory import garbage_collector_paused

# The steps that run normally before a CUDA graph is captured, to create what the capture needs.
_WARM_UP_STEPS = 3
# With fewer training images, a batch shrinks in proportion, or there would be too few steps.
_FULL_BATCH_IMAGES = 4096
# A batch does not shrink below this, which limits the noise of its gradient.
_MIN_BATCH_SIZE = 8

# A function from the numbers of a batch's rows in the training data to the batch's loss.
BatchLoss = Callable[[Tensor], Tensor]


class Trainer:
    """Minimises a loss with Adam, over shuffled batches of the training data.

    So that a step can be captured, the loss must not read a tensor's value in Python. Whatever
    changes between epochs must be a tensor that is written in place.
    """

    def __init__(
        self,
        loss: BatchLoss,
        parameters: Iterable[Tensor],
        row_count: int,
        batch_size: int,
        compute: Compute,
        **adam_options: Any,
    ) -> None:
        """Prepare to train `parameters` on `row_count` examples. `loss` gets their row numbers."""
        self._loss = loss
        self._compute = compute
        self._row_count = row_count
        self._optimiser = torch.optim.Adam(
            parameters,
            fused=None if compute.plain else True,
            capturable=compute.accelerated,
            **adam_options,
        )
        # A graph reads and writes fixed tensors: the current batch's rows, and the epoch's loss.
        self._rows = torch.zeros(
            min(batch_size, row_count), dtype=torch.long, device=compute.device
        )
        self._total_loss = torch.zeros((), device=compute.device)
        self._warm_up_steps_left = _WARM_UP_STEPS
        self._graph: torch.cuda.CUDAGraph | None = None

    def run(
        self, label: str, epochs: int, before_epoch: Callable[[int], None] | None = None
    ) -> None:
        """Train under a progress bar with this `label`. Raise DivergenceError if the loss diverges.

        `before_epoch` is called with each epoch's number, counted from 0.
        """
        with progress.bar(label, epochs) as advance:
            for epoch in range(epochs):
                if before_epoch:
                    before_epoch(epoch)
                if not self.epoch().isfinite():
                    raise DivergenceError(
                        f"The loss diverged in epoch {epoch + 1} ({label}). "
                        "Lower the learning rate (--set rate=...), or scale the features."
                    )
                advance(1)

    def epoch(self) -> Tensor:
        """Train on every row once, in a new random order, and return the mean loss."""
        order = torch.randperm(self._row_count, device=self._compute.device)
        # A graph has one shape, so the last batch is filled up from the start of the order.
        batch_size = len(self._rows)
        shortfall = -self._row_count % batch_size
        batches = torch.cat([order, order[:shortfall]]).view(-1, batch_size)
        self._total_loss.zero_()
        with self._compute.tf32():
            for rows in batches:
                self._rows.copy_(rows)
                if self._compute.accelerated:
                    self._step_by_graph()
                else:
                    self._step()
        return self._total_loss / len(batches)

    def _step(self) -> None:
        """Take one step of Adam on the batch in `_rows`."""
        self._optimiser.zero_grad()
        loss = self._loss(self._rows)
        loss.backward()
        self._optimiser.step()
        self._total_loss += loss.detach()

    def _step_by_graph(self) -> None:
        """Take one step by replaying the CUDA graph, which is captured after a short warm-up."""
        if self._warm_up_steps_left:
            self._warm_up_steps_left -= 1
            self._warm_up_step()
            return
        if self._graph is None:
            self._graph = self._capture_step()
        self._graph.replay()

    def _warm_up_step(self) -> None:
        """Take an ordinary step, but on a side stream.

        A capture needs the optimiser's state and cuBLAS's handles to have been made on such a
        stream. The step counts as training, so no update is lost or repeated.
        """
        side_stream = torch.cuda.Stream()
        side_stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(side_stream), warnings.catch_warnings():
            # PyTorch warns that a capturable optimiser is not being captured. It soon will be.
            warnings.filterwarnings("ignore", ".*capturable=True")
            self._step()
        torch.cuda.current_stream().wait_stream(side_stream)

    def _capture_step(self) -> torch.cuda.CUDAGraph:
        """Record one step as a CUDA graph, without running it."""
        self._optimiser.zero_grad()
        graph = torch.cuda.CUDAGraph()
        # Freeing an earlier trainer's graph during a capture would abort it, so it is freed first.
        gc.collect()
        with garbage_collector_paused(), torch.cuda.graph(graph):
            self._step()
        return graph


class DescentSettings(TextSettings):
    """The settings shared by DeViSE, ALE, SJE, LatEm, SynC and CMT, which train in the same way."""

    epochs: Epochs = 12
    batch: PositiveInt = 128
    rate: PositiveFloat = 1e-3  # Adam's learning rate

    def make_trainer(self, loss: BatchLoss, model: torch.nn.Module, task: Task) -> Trainer:
        """Move the model to the task's device, and return a Trainer with these settings."""
        parameters = model.to(task.compute.device).parameters()
        image_count = len(task.images)
        shrunk_size = max(_MIN_BATCH_SIZE, self.batch * image_count // _FULL_BATCH_IMAGES)
        batch_size = min(self.batch, shrunk_size)
        return Trainer(loss, parameters, image_count, batch_size, task.compute, lr=self.rate)


def hinge_losses(scores: Tensor, labels: Tensor, margin: float) -> Tensor:
    """Return max(0, margin + score - the true class's score) for each image and wrong class.

    The result has the shape of `scores`, images × classes, with 0 at each image's true class.
    """
    true_columns = labels[:, None]
    return (margin - scores.gather(1, true_columns) + scores).relu().scatter(1, true_columns, 0)


def fit_classifier(
    network: torch.nn.Module,
    inputs: Tensor,
    labels: Tensor,
    compute: Compute,
    *,
    epochs: int,
    batch: int,
    rate: float,
) -> None:
    """Train `network` in place, by cross-entropy, to give the logits of each input's label."""
    network.to(compute.device)

    def batch_loss(rows: Tensor) -> Tensor:
        return cross_entropy(network(inputs[rows]), labels[rows])

    trainer = Trainer(batch_loss, network.parameters(), len(inputs), batch, compute, lr=rate)
    trainer.run("Training a classifier", epochs)
