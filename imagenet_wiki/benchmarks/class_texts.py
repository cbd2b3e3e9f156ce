"""The text side of a run: a row for each class that has text, the seen classes first."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import normalize

from imagenet_wiki.benchmarks.bench import Bench
from imagenet_wiki.benchmarks.dataset import ClassRow
from imagenet_wiki.benchmarks.experiment import Experiment
from imagenet_wiki.benchmarks.scaling import TextScaling, scale_texts
from imagenet_wiki.benchmarks.splits import Split, leave_out
from imagenet_wiki.errors import Error


@dataclass(frozen=True)
class ClassTexts:
    seen: list[ClassRow]
    unseen: list[ClassRow]
    seen_without: list[ClassRow]  # No text, so they are not trained on.
    vectors: Tensor
    unigram: Tensor | None = None


def describe_classes(
    bench: Bench, experiment: Experiment, settings: Any, split: Split, seed: int
) -> ClassTexts:
    if experiment.model == "grounded":
        counts = bench.corpus.counts(
            bench.dataset, bench.cache, settings.window, settings.vocabulary
        )
        index = {row.wnid: i for i, row in enumerate(bench.dataset.classes)}
        mentioned = counts.near.sum(axis=1) > 0
        described = {wnid for wnid, i in index.items() if mentioned[i]}
    else:
        encoded = [bench.encode(split.seen + split.unseen, spec) for spec in experiment.inputs]
        described = {wnid for vectors in encoded for wnid in vectors}

    seen = leave_out([row for row in split.seen if row.wnid in described], experiment, seed)
    unseen = [row for row in split.unseen if row.wnid in described]
    without = [row for row in split.seen if row.wnid not in described]
    if len(seen) < 2 or not unseen:
        raise Error(
            f"Only {len(seen)} seen and {len(unseen)} unseen classes have text with words that are "
            "known. Check the encoder, and that the dataset's classes have articles."
        )
    wnids = [row.wnid for row in seen + unseen]
    device = bench.compute.device

    if experiment.model == "grounded":
        near = counts.near[[index[wnid] for wnid in wnids]]
        chances = (near / near.sum(axis=1)[:, None]).astype(np.float32).tocoo()
        places, values = torch.from_numpy(np.stack(chances.coords)), torch.from_numpy(chances.data)
        vectors = torch.sparse_coo_tensor(places, values, chances.shape, check_invariants=True)
        unigram = torch.from_numpy(counts.totals / counts.totals.sum()).float()
        return ClassTexts(seen, unseen, without, vectors.to(device), unigram.to(device))

    blocks = []
    for spec, by_wnid in zip(experiment.inputs, encoded, strict=True):
        if sum(row.wnid in by_wnid for row in seen) < 2:
            raise Error(f"{spec.encoder} can encode the {spec.text} text of too few seen classes.")
        blocks.append(spec.weight * _block(by_wnid, wnids, len(seen), settings.text_scaling))
    vectors = torch.cat(blocks, dim=1)
    if settings.text_scaling != "raw":
        vectors = normalize(vectors, dim=1)  # Where a class lacks one text, the others count more.
    return ClassTexts(seen, unseen, without, vectors.to(device))


def _block(by_wnid: dict[str, np.ndarray], wnids: list[str], seen: int, how: TextScaling) -> Tensor:
    blank = np.zeros_like(next(iter(by_wnid.values())))
    vectors = torch.from_numpy(np.stack([by_wnid.get(wnid, blank) for wnid in wnids]))
    return scale_texts(vectors, torch.tensor([wnid in by_wnid for wnid in wnids]), seen, how)
