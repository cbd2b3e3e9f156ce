"""The text side of a run: a matrix with a row for each class that has text, the seen classes first.

A model trains on the *seen* classes and is scored on the *unseen* ones. An *input* is one kind of
text with its encoder. With several inputs, a class's row is their vectors side by side.
"""

from dataclasses import dataclass

import numpy as np
import torch
from scipy import sparse
from torch import Tensor
from torch.nn.functional import normalize

from imagenet_wiki.benchmarks.data.dataset import ClassRow
from imagenet_wiki.benchmarks.encoders.base import Encoding, Job
from imagenet_wiki.benchmarks.experiment import Experiment, Input
from imagenet_wiki.benchmarks.models import find_model, resolve_settings
from imagenet_wiki.benchmarks.models.scaling import TextScaling, scale_texts
from imagenet_wiki.benchmarks.runs.bench import Bench
from imagenet_wiki.benchmarks.runs.splits import Split, apply_leave_out
from imagenet_wiki.support import Error

# A model cannot learn to tell classes apart from fewer.
MIN_SEEN_CLASSES = 2


@dataclass(frozen=True)
class ClassTexts:
    """The classes that have text, and their vectors."""

    seen: list[ClassRow]
    unseen: list[ClassRow]
    seen_without_text: list[ClassRow]  # These are not trained on.
    vectors: Tensor  # a row for each of `seen`, and then for each of `unseen`
    unigram: Tensor | None = None  # if the rows are word distributions: that of the whole corpus
    is_image_text: bool = False  # whether any encoder was trained on pictures


def encode_classes(bench: Bench, experiment: Experiment, split: Split, seed: int) -> ClassTexts:
    """Encode and scale the texts of the split's classes, and drop the classes that have none.

    `seed` draws the classes that `--control` leaves out.
    """
    classes = split.seen + split.unseen
    model = find_model(experiment.model)
    settings = resolve_settings(experiment)
    if model.encoder:
        job = Job(Input(encoder=model.encoder.kind), "", classes, bench, settings)
        encodings = [model.encoder.encode(job)]
    else:
        encodings = [bench.encode(classes, spec) for spec in experiment.inputs]

    with_text = {wnid for encoding in encodings for wnid in encoding.vectors}
    seen = apply_leave_out([row for row in split.seen if row.wnid in with_text], experiment, seed)
    unseen = [row for row in split.unseen if row.wnid in with_text]
    seen_without_text = [row for row in split.seen if row.wnid not in with_text]
    min_seen = MIN_SEEN_CLASSES if model.trains else 0
    if len(seen) < min_seen or not unseen:
        raise Error(
            f"Too few classes have text with words that are known: {len(seen)} seen and "
            f"{len(unseen)} unseen. Check the encoder or --corpus, and that the dataset's classes "
            "have articles."
        )

    wnids = [row.wnid for row in seen + unseen]
    device = bench.compute.device
    if encodings[0].unigram is not None:
        # A distribution over words is neither scaled nor joined to another.
        vectors = _stack_distributions(encodings[0], wnids)
        unigram = torch.from_numpy(encodings[0].unigram).float()
        return ClassTexts(seen, unseen, seen_without_text, vectors.to(device), unigram.to(device))

    blocks = []
    scaling: TextScaling = getattr(settings, "text_scaling", "raw")
    for spec, encoding in zip(experiment.inputs, encodings, strict=True):
        if sum(row.wnid in encoding.vectors for row in seen) < min_seen:
            raise Error(f"Too few seen classes have --text {spec.text} that {spec.encoder} knows.")
        blocks.append(spec.weight * _stack_and_scale(encoding, wnids, len(seen), scaling))
    vectors = torch.cat(blocks, dim=1)
    if scaling != "raw":
        # Where a class lacks one text, this makes its others count for more.
        vectors = normalize(vectors, dim=1)
    is_image_text = any(encoding.is_image_text for encoding in encodings)
    return ClassTexts(seen, unseen, seen_without_text, vectors.to(device), None, is_image_text)


def _stack_distributions(encoding: Encoding, wnids: list[str]) -> Tensor:
    """Return these classes' distributions over words as one sparse tensor, classes × words."""
    matrix = sparse.vstack([encoding.vectors[wnid] for wnid in wnids]).astype(np.float32).tocoo()
    indices = torch.from_numpy(np.stack(matrix.coords))
    values = torch.from_numpy(matrix.data)
    return torch.sparse_coo_tensor(indices, values, matrix.shape, check_invariants=True)


def _stack_and_scale(
    encoding: Encoding, wnids: list[str], seen_count: int, scaling: TextScaling
) -> Tensor:
    """Return one input's scaled vectors for these classes, with zeros for a class that has none.

    The first `seen_count` classes are the seen ones, which alone give the scaling's statistics.
    """
    zeros = np.zeros_like(next(iter(encoding.vectors.values())))
    vectors = torch.from_numpy(np.stack([encoding.vectors.get(wnid, zeros) for wnid in wnids]))
    has_text = torch.tensor([wnid in encoding.vectors for wnid in wnids])
    return scale_texts(vectors, has_text, seen_count, scaling)
