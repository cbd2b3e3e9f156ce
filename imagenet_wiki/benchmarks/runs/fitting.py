"""Training a model on the seen classes' images, and scoring other images with it.

The *candidates* are the classes that the model chooses among: the unseen classes that have a text
vector and, in a *generalised* run, the seen ones too. A *wnid* is a class's id.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from imagenet_wiki.benchmarks.data.dataset import ClassRow
from imagenet_wiki.benchmarks.experiment import Experiment
from imagenet_wiki.benchmarks.features import Part
from imagenet_wiki.benchmarks.models import find_model, resolve_settings
from imagenet_wiki.benchmarks.models.base import DivergenceError, Scorer, Task
from imagenet_wiki.benchmarks.models.clip import AdaptiveScorer
from imagenet_wiki.benchmarks.models.scaling import Scaler
from imagenet_wiki.benchmarks.runs import splits
from imagenet_wiki.benchmarks.runs.bench import Bench
from imagenet_wiki.benchmarks.runs.class_texts import ClassTexts
from imagenet_wiki.support import Error

_OUT_OF_MEMORY_ADVICE = "Make the model smaller, or take fewer images with --images-per-class."


@dataclass(frozen=True)
class FittedModel:
    """A trained scorer, with what it was trained on."""

    texts: ClassTexts
    task: Task
    scaler: Scaler  # Images go through this before the scorer.
    scorer: Scorer

    @property
    def candidates(self) -> list[ClassRow]:
        """Return the class of each of the scorer's columns."""
        return (self.texts.seen + self.texts.unseen)[self.task.candidates]


def fit(bench: Bench, experiment: Experiment, texts: ClassTexts, seed: int) -> FittedModel:
    """Train the experiment's model on the images of the classes `texts.seen`."""
    settings = resolve_settings(experiment)
    seen_wnids = [row.wnid for row in texts.seen]
    part = splits.training_part(bench.features, experiment)
    with bench.compute.reporting_out_of_memory(_OUT_OF_MEMORY_ADVICE):
        training = bench.training_images(
            seen_wnids, part, experiment.images_per_class, settings.image_scaling
        )
        torch.manual_seed(seed)
        task = Task(
            images=training.images,
            labels=training.labels,
            texts=texts.vectors,
            seen=len(seen_wnids),
            generalized=experiment.generalized,
            compute=bench.compute,
            unigram=texts.unigram,
        )
        scorer = find_model(experiment.model).fit(task, settings)
    if not callable(scorer):
        raise Error(f"{experiment.model} must return a function from images to their scores.")
    if isinstance(scorer, torch.nn.Module):
        scorer.eval()
    return FittedModel(texts, task, training.scaler, scorer)


def score_blocks(
    bench: Bench, fitted: FittedModel, wnids: list[str], part: Part
) -> Iterator[tuple[Tensor, Tensor]]:
    """Score these classes' images a block at a time, since a test set can outgrow any memory.

    Yield each block's scores (images × candidates), with the column of each image's true class.
    """
    device = bench.compute.device
    column_by_wnid = {row.wnid: column for column, row in enumerate(fitted.candidates)}
    column_by_label = torch.tensor([column_by_wnid[wnid] for wnid in wnids], device=device)
    blocks = bench.features.blocks(wnids, part)
    if isinstance(fitted.scorer, AdaptiveScorer):
        # This scorer learns from the test images, so it gets them all as one block.
        image_blocks, label_blocks = zip(*blocks, strict=True)
        blocks = iter([(np.concatenate(image_blocks), np.concatenate(label_blocks))])
    for images, labels in blocks:
        with torch.no_grad(), bench.compute.reporting_out_of_memory(_OUT_OF_MEMORY_ADVICE):
            scores = fitted.scorer(fitted.scaler(torch.from_numpy(images).to(device)))
        scores = torch.as_tensor(scores, device=device)
        _check_scores(scores, len(images), len(column_by_wnid))
        yield scores, column_by_label[torch.from_numpy(labels).to(device)]


def _check_scores(scores: Tensor, image_count: int, candidate_count: int) -> None:
    """Raise an Error unless there is a finite score for each image and each candidate."""
    if scores.shape != (image_count, candidate_count):
        raise Error(
            f"The model's scores have the shape {tuple(scores.shape)}. It must give a row for "
            f"each of the {image_count} images, and a column for each of the {candidate_count} "
            "classes in task.texts[task.candidates]."
        )
    if not scores.isfinite().all():
        raise DivergenceError(
            "The model's scores are not finite. Lower the learning rate, or scale the features."
        )
