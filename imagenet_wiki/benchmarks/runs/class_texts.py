"""The text side of a run: a row for each class that has text, the seen classes first."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from scipy import sparse
from torch import Tensor
from torch.nn.functional import normalize

from imagenet_wiki.benchmarks.data.dataset import ClassRow
from imagenet_wiki.benchmarks.encoders.base import Job
from imagenet_wiki.benchmarks.experiment import Experiment, Input
from imagenet_wiki.benchmarks.models import find_model
from imagenet_wiki.benchmarks.models.scaling import TextScaling, scale_texts
from imagenet_wiki.benchmarks.runs.bench import Bench
from imagenet_wiki.benchmarks.runs.splits import Split, leave_out
from imagenet_wiki.support import Error


@dataclass(frozen=True)
class ClassTexts:
    seen: list[ClassRow]
    unseen: list[ClassRow]
    seen_without: list[ClassRow]  # No text, so they are not trained on.
    vectors: Tensor
    unigram: Tensor | None = None
    is_image_text: bool = False  # whether an encoder was trained on pictures


def describe_classes(
    bench: Bench, experiment: Experiment, settings: Any, split: Split, seed: int
) -> ClassTexts:
    classes = split.seen + split.unseen
    model = find_model(experiment.model)
    if own := model.encoder:
        encodings = [own.encode(Job(Input(encoder=own.kind), "", classes, bench, settings))]
    else:
        encodings = [bench.encode(classes, spec) for spec in experiment.inputs]
    described = {wnid for encoding in encodings for wnid in encoding.vectors}

    seen = leave_out([row for row in split.seen if row.wnid in described], experiment, seed)
    unseen = [row for row in split.unseen if row.wnid in described]
    without = [row for row in split.seen if row.wnid not in described]
    least = 2 if model.trains else 0
    if len(seen) < least or not unseen:
        raise Error(
            f"Only {len(seen)} seen and {len(unseen)} unseen classes have text with words that are "
            "known. Check the encoder or --corpus, and that the dataset's classes have articles."
        )
    wnids = [row.wnid for row in seen + unseen]
    device = bench.compute.device

    if encodings[0].unigram is not None:  # A distribution is neither scaled nor joined to another.
        rows = [encodings[0].vectors[wnid] for wnid in wnids]
        chances = sparse.vstack(rows).astype(np.float32).tocoo()
        places, values = torch.from_numpy(np.stack(chances.coords)), torch.from_numpy(chances.data)
        vectors = torch.sparse_coo_tensor(places, values, chances.shape, check_invariants=True)
        unigram = torch.from_numpy(encodings[0].unigram).float()
        return ClassTexts(seen, unseen, without, vectors.to(device), unigram.to(device))

    blocks = []
    scaling: TextScaling = getattr(settings, "text_scaling", "raw")
    for spec, (by_wnid, *_) in zip(experiment.inputs, encodings, strict=True):
        if sum(row.wnid in by_wnid for row in seen) < least:
            raise Error(f"{spec.encoder} can encode the {spec.text} text of too few seen classes.")
        blocks.append(spec.weight * _block(by_wnid, wnids, len(seen), scaling))
    vectors = torch.cat(blocks, dim=1)
    if scaling != "raw":
        vectors = normalize(vectors, dim=1)  # Where a class lacks one text, the others count more.
    is_image_text = any(encoding.is_image_text for encoding in encodings)
    return ClassTexts(seen, unseen, without, vectors.to(device), is_image_text=is_image_text)


def _block(by_wnid: dict[str, np.ndarray], wnids: list[str], seen: int, how: TextScaling) -> Tensor:
    blank = np.zeros_like(next(iter(by_wnid.values())))
    vectors = torch.from_numpy(np.stack([by_wnid.get(wnid, blank) for wnid in wnids]))
    return scale_texts(vectors, torch.tensor([wnid in by_wnid for wnid in wnids]), seen, how)
