"""From a class's text to its vector. base.py has the interface, and ../registry.py the list."""

from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import numpy as np

from imagenet_wiki.benchmarks.data import npz
from imagenet_wiki.benchmarks.encoders.base import Encoder, Job, Resources
from imagenet_wiki.benchmarks.encoders.own import as_encoder
from imagenet_wiki.benchmarks.experiment import Input
from imagenet_wiki.benchmarks.plugins import is_code, loaded
from imagenet_wiki.benchmarks.registry import ENCODERS
from imagenet_wiki.support import Error


def find_encoder(given: str) -> Encoder:
    if is_code(given):
        return as_encoder(loaded(given))
    encoders = (resolve_name(f"{__name__}.{place}") for place in ENCODERS)
    return next(encoder for encoder in encoders if encoder.accepts(given))


def identify(spec: Input, on: Resources) -> tuple[str, str]:
    """The encoder's name and version, without loading it."""
    encoder = find_encoder(spec.encoder)
    changed = set(spec.model_dump(exclude_defaults=True)) - {"encoder", "text", "weight"}
    if stray := sorted(changed.difference(encoder.options)):
        raise Error(f"{stray[0]} does not apply to {spec.encoder} ({encoder.kind}).")
    if (
        encoder.reads_text
        and spec.text == "prompts"
        and not any(r.prompts for r in on.dataset.classes)
    ):
        raise Error(f"{on.dataset.name} is from before prompts. Run `imagenet-wiki export` again.")
    return encoder.identify(spec, on)


def encode_dataset(
    inputs: list[Input], on: Resources, out: Path | None, force: bool = False
) -> list[dict[str, Any]]:
    """Fill the cache for each input and say what it gave. `out` gets one input's vectors."""
    if out and (len(inputs) > 1 or out.suffix != ".npz"):
        raise Error("--out takes an .npz, for one encoder and one text.")
    if out:
        npz.VECTORS.check_replaceable(out, force)
    done = []
    for spec in inputs:
        name, version = identify(spec, on)
        job = Job(spec, version, on.dataset.classes, on)
        encoding = find_encoder(spec.encoder).encode(job)
        if not (vectors := encoding.vectors):
            raise Error(f"{spec.encoder} can encode no class's {spec.text} text.")
        matrix = np.stack(list(vectors.values()))
        if out:
            arrays = {"vectors": matrix, "wnids": np.array(list(vectors))}
            npz.VECTORS.write(out, arrays | {"image_text": encoding.is_image_text}, force)
        shape = {"classes": len(matrix), "dimensions": matrix.shape[1]}
        done.append({"encoder": name, "text": spec.text} | shape)
    return done
