"""The default model's vectors of ImageNet's 1,000 classes and of the everyday things.

They would take minutes to encode, so they come with the package. scripts/vectors makes the file.
A vector is found by its prompts and the model's revision, so a stale one is never used.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import normalize

from imagenet_wiki.benchmarks.cache import digest
from imagenet_wiki.classifier.towers import Towers, class_vectors

SHIPPED_FILE = Path(__file__).with_name("shipped.npz")


def prompts_key(prompts: Sequence[str]) -> str:
    """Return the key of the vector of a class that has these prompts."""
    return digest(sorted(prompts))


def vectors_for(towers: Towers, prompts_by_class: Sequence[Sequence[str]]) -> Tensor:
    """Return a unit vector for each class. Only those that are not shipped are encoded."""
    keys = [prompts_key(prompts) for prompts in prompts_by_class]
    vectors = _read_shipped(towers.version)
    missing = {
        key: prompts
        for key, prompts in zip(keys, prompts_by_class, strict=True)
        if key not in vectors
    }
    if missing:
        vectors |= zip(missing, class_vectors(towers, list(missing.values())), strict=True)
    return torch.stack([vectors[key] for key in keys])


def _read_shipped(model_version: str) -> dict[str, Tensor]:
    """Return the shipped vectors by key, or none if they are of another model or revision."""
    with np.load(SHIPPED_FILE) as file:
        if file["model_version"] != model_version:
            return {}
        vectors = normalize(torch.from_numpy(file["vectors"]).float())
        return dict(zip(file["keys"].tolist(), vectors, strict=True))


def write_shipped(towers: Towers, prompts_by_class: Sequence[Sequence[str]]) -> None:
    """Encode the classes, and write their vectors as the shipped file, in float16."""
    np.savez_compressed(
        SHIPPED_FILE,
        model_version=towers.version,
        keys=[prompts_key(prompts) for prompts in prompts_by_class],
        vectors=class_vectors(towers, prompts_by_class).half().numpy(),
    )
