"""A user's own encoder, `--encoder MODULE:FUNCTION`: a function from texts to a row for each."""

from typing import Any

import numpy as np
import torch

from imagenet_wiki.benchmarks.encoders.base import Encoder, Encoding, Job
from imagenet_wiki.benchmarks.plugins import Plugin
from imagenet_wiki.support import Error


def plugin_as_encoder(plugin: Plugin) -> Encoder:
    """Wrap the user's function as an Encoder. If it is an Encoder already, return that."""
    if isinstance(plugin.target, Encoder):
        return plugin.target
    if not callable(plugin.target):
        raise Error(f"{plugin.name} is not a function from a list of texts to their vectors.")

    def encode(job: Job) -> Encoding:
        # The function gets every class's texts at once, since it may weight words by their rarity.
        texts = job.texts(whole_dataset=True)
        vectors = _as_matrix(plugin.target(texts), len(texts), plugin.name)
        return job.pooled(dict(zip(texts, vectors, strict=True)))

    return Encoder(
        "your function",
        accepts=lambda _: False,
        identify=lambda *_: (plugin.name, plugin.version),
        encode=encode,
    )


def _as_matrix(output: Any, text_count: int, plugin_name: str) -> np.ndarray:
    """Convert what the user's function returned to float32, and check it has a row for each text.

    `output` may be a tensor, a sparse matrix, or anything else that numpy can convert.
    """
    if isinstance(output, torch.Tensor):
        output = output.detach().float().cpu()
    try:
        if hasattr(output, "toarray"):
            output = output.toarray()
        vectors = np.asarray(output, np.float32)
    except (TypeError, ValueError) as error:
        raise Error(f"{plugin_name} must return an array of numbers: {error}") from None
    if vectors.ndim != 2 or len(vectors) != text_count or not np.isfinite(vectors).all():
        raise Error(
            f"{plugin_name} must return a row of finite numbers for each of the "
            f"{text_count:,} texts. What it gave has the shape {vectors.shape}."
        )
    return vectors
