"""Encoders, which turn each class's text into a vector.

base.py has their interface, and ../registry.py lists them.
"""

from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import numpy as np

from imagenet_wiki.benchmarks.data import npz
from imagenet_wiki.benchmarks.encoders.base import Encoder, Job, Resources
from imagenet_wiki.benchmarks.encoders.own import plugin_as_encoder
from imagenet_wiki.benchmarks.experiment import Input
from imagenet_wiki.benchmarks.plugins import find_plugin, is_plugin_name
from imagenet_wiki.benchmarks.registry import ENCODERS
from imagenet_wiki.support import Error


def find_encoder(name: str) -> Encoder:
    """Return the Encoder for a value of `--encoder`: the user's own, or the first to accept it."""
    if is_plugin_name(name):
        return plugin_as_encoder(find_plugin(name))
    encoders = (resolve_name(f"{__name__}.{entry}") for entry in ENCODERS)
    return next(encoder for encoder in encoders if encoder.accepts(name))


def identify(spec: Input, resources: Resources) -> tuple[str, str]:
    """Check that the input's options suit its encoder, and return the encoder's name and version.

    The encoder is not loaded, so a run that is already done can be found quickly.
    """
    encoder = find_encoder(spec.encoder)
    options = set(spec.model_dump(exclude_defaults=True)) - {"encoder", "text", "weight"}
    unsupported = sorted(options.difference(encoder.options))
    if unsupported:
        raise Error(f"{unsupported[0]} does not apply to {spec.encoder} ({encoder.kind}).")
    dataset = resources.dataset
    needs_prompts = encoder.reads_text and spec.text == "prompts"
    if needs_prompts and not any(row.prompts for row in dataset.classes):
        raise Error(f"{dataset.name} has no prompts. Run `imagenet-wiki export` again to add them.")
    return encoder.identify(spec, resources)


def encode_dataset(
    inputs: list[Input], resources: Resources, out: Path | None, force: bool = False
) -> list[dict[str, Any]]:
    """Encode every class for each input, so that later runs find the encodings cached.

    Return each input's `encoder`, `text`, and numbers of `classes` and `dimensions`. With a single
    input, the vectors can also be written to `out`. `force` lets that replace someone else's file.
    """
    if out:
        if len(inputs) > 1 or out.suffix != ".npz":
            raise Error("--out takes an .npz, for one encoder and one text.")
        npz.VECTORS.check_replaceable(out, force)
    summaries = []
    for spec in inputs:
        name, version = identify(spec, resources)
        job = Job(spec, version, resources.dataset.classes, resources)
        encoding = find_encoder(spec.encoder).encode(job)
        if not encoding.vectors:
            raise Error(f"{spec.encoder} found nothing to encode in --text {spec.text}.")
        matrix = np.stack(list(encoding.vectors.values()))
        if out:
            wnids = np.array(list(encoding.vectors))
            arrays = {"vectors": matrix, "wnids": wnids, "image_text": encoding.is_image_text}
            npz.VECTORS.write(out, arrays, force)
        classes, dimensions = matrix.shape
        summaries.append(
            {"encoder": name, "text": spec.text, "classes": classes, "dimensions": dimensions}
        )
    return summaries
