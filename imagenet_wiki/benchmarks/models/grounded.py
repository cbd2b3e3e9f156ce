"""Hascoet et al.'s visually grounded word vectors, learnt from the words around class names.

A class j is described by p(i|j): the probability that a word near its name is word i. Each word
gets a *context vector* c_i, which should score high on the images x_j of the seen classes that it
stands near. An unseen class's classifier is the sum of its words' vectors, weighted by p(i|j).

The objective is the sum over words i and seen classes j of (p(i|j) - k·u(i)) · c_i·f(x_j). Here u
is the *unigram* distribution (each word's probability in the whole corpus), k is `negatives`, and f
is an optional linear layer. That is linear in c_i. So under a penalty or a limit on its length, the
best c_i points along its gradient, and no descent is needed.
"""

from typing import Literal

import torch
from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt
from torch import nn
from torch.nn.functional import normalize

from imagenet_wiki.benchmarks.data.corpus import VOCABULARY_SIZE
from imagenet_wiki.benchmarks.encoders.base import Encoder, Encoding, Job
from imagenet_wiki.benchmarks.models.base import (
    Epochs,
    Model,
    Scorer,
    Settings,
    Task,
    Width,
    log_uniform,
)
from imagenet_wiki.benchmarks.models.training import fit_classifier

# A length is raised to this before it is divided by, so that a zero vector stays zero.
_MIN_LENGTH = 1e-30


class GroundedSettings(Settings):
    window: int = Field(10, ge=1, le=100)  # words counted on each side of a name
    vocabulary: PositiveInt = VOCABULARY_SIZE  # how many of the commonest words are kept
    negatives: NonNegativeFloat = 1.0  # k, the weight of randomly drawn words
    bound: Literal["unit", "penalty"] = "unit"  # on context vectors: unit length, or an L2 penalty
    subtract_unigram: bool = True  # Describe a class by p(i|j) - u(i).
    cosine: bool = True  # Score by cosine, and not by dot product.
    # The width of f, a layer that is trained to classify the seen classes. None leaves f out.
    layer: Width | None = None
    layer_epochs: Epochs = 10
    layer_batch: PositiveInt = 256
    layer_rate: PositiveFloat = 3e-3


# `--preset paper`, after Hascoet et al.
PAPER = {"bound": "penalty", "subtract_unigram": False, "cosine": False, "layer": 300}


def _encode_word_distributions(job: Job) -> Encoding:
    """Describe each class that the corpus mentions by p(i|j), as a sparse row over the words."""
    resources = job.resources
    counts = resources.corpus.counts(
        resources.dataset, resources.cache, job.settings.window, job.settings.vocabulary
    )
    distributions = {}
    for index, row in enumerate(resources.dataset.classes):
        near = counts.near[[index]]
        if near.sum():
            distributions[row.wnid] = near / near.sum()
    return Encoding(distributions, unigram=counts.totals / counts.totals.sum())


# This is the model's own encoder. No value of `--encoder` selects it.
WORD_COUNTS = Encoder(
    "counts of words",
    accepts=lambda _: False,
    identify=lambda _, resources: resources.corpus.identify(resources.dataset, resources.cache),
    encode=_encode_word_distributions,
)


def fit(task: Task, settings: GroundedSettings) -> Scorer:
    """Compute the context vectors in closed form, and return a scorer of the candidate classes.

    `task.texts` is the sparse matrix of p(i|j), classes × words.
    """
    assert task.unigram is not None
    project = _train_layer(task, settings.layer, settings) if settings.layer else nn.Identity()
    with torch.no_grad():
        means = project(task.class_means())
    # Unseen classes have no images, and so no say in the context vectors.
    means = torch.cat([means, means.new_zeros(len(task.texts) - task.seen, means.shape[1])])

    contexts = torch.sparse.mm(task.texts.t(), means)
    is_near_seen_class = contexts.any(dim=1)
    contexts.addr_(task.unigram, means.sum(0), alpha=-settings.negatives)
    if settings.bound == "unit":
        # A word that never stood near a seen class has no direction worth stretching, so it gets 0.
        contexts *= (is_near_seen_class / contexts.norm(dim=1).clamp_min(_MIN_LENGTH))[:, None]

    classifiers = torch.sparse.mm(task.texts, contexts)[task.candidates]
    if settings.subtract_unigram:
        classifiers -= task.unigram @ contexts
    if settings.cosine:
        classifiers = normalize(classifiers, dim=1)
    return lambda images: project(images) @ classifiers.T


def _train_layer(task: Task, width: int, settings: GroundedSettings) -> nn.Module:
    """Train a linear layer of this width under a classifier of the seen classes, and return it."""
    layer = nn.Linear(task.images.shape[1], width, bias=False)
    fit_classifier(
        nn.Sequential(layer, nn.Linear(width, task.seen)),
        task.images,
        task.labels,
        task.compute,
        epochs=settings.layer_epochs,
        batch=settings.layer_batch,
        rate=settings.layer_rate,
    )
    return layer


_SEARCH = log_uniform(window=(2, 50), negatives=(0.1, 10.0))
GROUNDED = Model(fit, GroundedSettings, _SEARCH, PAPER, encoder=WORD_COUNTS, title="Grounded")
