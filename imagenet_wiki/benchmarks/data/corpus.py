"""The corpus in which we count the words that stand near each class's names.

The grounded model learns from these counts, and `bench words` shows them.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from imagenet_wiki.benchmarks.cache import Cache, digest
from imagenet_wiki.benchmarks.data import cooccurrence, npz
from imagenet_wiki.benchmarks.data.cooccurrence import ClassNames, Counts
from imagenet_wiki.benchmarks.data.dataset import Dataset
from imagenet_wiki.dumps.dump import open_dump
from imagenet_wiki.dumps.ranges import plan_ranges
from imagenet_wiki.support import atomic_write, progress
from imagenet_wiki.support.parallel import run_tasks
from imagenet_wiki.text.names import typed_key

# How many of the commonest words are kept by default. It bounds the grounded model's memory.
VOCABULARY_SIZE = 100_000
# How many articles a worker counts at a time. Fewer would spread better, but cost more merging.
_ARTICLES_PER_TASK = 500


@dataclass(frozen=True)
class Corpus:
    """Every article of a dump or, if there is no dump, the dataset's own articles."""

    dump: Path | None = None
    workers: int | None = None  # how many processes count the words
    scheduler: str | None = None  # the address of a Dask cluster to count on instead

    def identify(self, dataset: Dataset, cache: Cache) -> tuple[str, str]:
        """Return the corpus's name for records, and a digest of its content."""
        if self.dump is None:
            return "the dataset's articles", dataset.digest
        dump = open_dump(self.dump)
        return dump.name, digest([cache.file_digest(file.path) for file in dump.files])

    def counts(
        self,
        dataset: Dataset,
        cache: Cache,
        window: int,
        vocabulary_size: int,
        names: ClassNames = (),
    ) -> Counts:
        """Count the `window` words on each side of every class's names, or read the cached counts.

        The counts have a row for each class of the dataset or, if `names` is given, for each of
        its lists of names. They keep only the `vocabulary_size` commonest words.
        """
        names = names or [row.names for row in dataset.classes]
        _, corpus_digest = self.identify(dataset, cache)
        path = (
            cache.folder / f"counts-{digest([corpus_digest, names, window, vocabulary_size])}.npz"
        )
        # The file is only a cache, so if it is absent or damaged we count again.
        with suppress(FileNotFoundError, *npz.READ_ERRORS):
            return _load_counts(path, len(names))
        if self.dump is None:
            parts = self._count_articles(dataset.articles(), names, window)
        else:
            parts = self._count_dump(self.dump, names, window)
        _save_counts(cooccurrence.merge(parts, len(names), vocabulary_size), path)
        return _load_counts(path, len(names))

    def _count_articles(
        self, articles: list[str], names: ClassNames, window: int
    ) -> Iterator[Counts]:
        """Count the articles in parallel, and yield the counts of each batch of them."""
        starts = range(0, len(articles), _ARTICLES_PER_TASK)
        batches = [articles[start : start + _ARTICLES_PER_TASK] for start in starts]
        count = partial(cooccurrence.count_texts, names, window)
        with progress.bar("Counting words", len(articles)) as advance:
            for batch, counts in run_tasks(count, batches, self.workers, self.scheduler):
                advance(len(batch))
                yield counts

    def _count_dump(self, path: Path, names: ClassNames, window: int) -> Iterator[Counts]:
        """Count the dump in parallel, and yield the counts of each part of it."""
        dump = open_dump(path)
        count = partial(cooccurrence.count_pages, names, window)
        with progress.bar("Counting words", dump.size) as advance:
            for dump_range, counts in run_tasks(
                count, plan_ranges(dump), self.workers, self.scheduler
            ):
                advance(dump_range.size)
                yield counts


def _load_counts(path: Path, class_count: int) -> Counts:
    """Read a file that `_save_counts` wrote."""
    with path.open("rb") as stream, np.load(stream) as file:
        shape = (class_count, len(file["totals"]))
        near = sparse.csr_array((file["data"], file["indices"], file["indptr"]), shape)
        return Counts(file["vocabulary"].tobytes().decode().split(), near, file["totals"])


def _save_counts(counts: Counts, path: Path) -> None:
    """Write the counts as an .npz, with the vocabulary as one string of bytes."""
    with atomic_write(path) as temporary, temporary.open("wb") as file:
        np.savez(
            file,
            vocabulary=np.frombuffer(" ".join(counts.vocabulary).encode(), np.uint8),
            totals=counts.totals,
            data=counts.near.data,
            indices=counts.near.indices,
            indptr=counts.near.indptr,
        )


def words_near(
    labels: list[str],
    dataset: Dataset,
    corpus: Corpus,
    cache: Cache,
    window: int,
    top: int,
    by_count: bool = False,
) -> list[dict[str, Any]]:
    """Find the `top` most typical words within `window` words of each label, for `bench words`.

    A label that is a class's id or name stands for all of that class's names, and gives an entry
    for each such class. Any other label is counted as it is. An entry has `wnid` (None if the label
    is no class), `name` and `words`. With `by_count`, the words are the commonest ones instead.
    """
    # Each is a class's index in the dataset, or None, and the names to count around.
    subjects: list[tuple[int | None, list[str]]] = []
    for label in labels:
        indices = _find_classes(dataset, label)
        if indices:
            subjects += [(index, dataset.classes[index].names) for index in indices]
        else:
            subjects.append((None, [label]))

    rows = [index for index, _ in subjects if index is not None]
    if len(rows) == len(subjects):
        # A run may have cached the counts of all the classes, which spares a pass over the corpus.
        counts = corpus.counts(dataset, cache, window, VOCABULARY_SIZE)
    else:
        all_names = [names for _, names in subjects]
        counts = corpus.counts(dataset, cache, window, VOCABULARY_SIZE, all_names)
        rows = list(range(len(subjects)))
    return [
        {
            "wnid": None if index is None else dataset.classes[index].wnid,
            "name": ", ".join(names),
            "words": _top_neighbours(counts, row, top, by_count),
        }
        for row, (index, names) in zip(rows, subjects, strict=True)
    ]


def _find_classes(dataset: Dataset, label: str) -> list[int]:
    """Return the indices of the classes that have `label` as their id or as a name."""
    return [
        index
        for index, row in enumerate(dataset.classes)
        if typed_key(label) in map(typed_key, [row.wnid, row.name, *row.names])
    ]


def _top_neighbours(counts: Counts, row: int, top: int, by_count: bool) -> list[dict[str, Any]]:
    """Return the `top` words of one row of the counts, the best first.

    A word's `probability` is its share of the row, and its `lift` is that over its share of the
    whole corpus. Words are ranked by probability × log(lift), or by count if `by_count`.
    """
    near = counts.near[[row]]
    probability = near.data / near.data.sum()
    lift = probability / (counts.totals[near.indices] / counts.totals.sum())
    merit = probability if by_count else probability * np.log(lift)
    return [
        {
            "word": counts.vocabulary[near.indices[i]],
            "count": int(near.data[i]),
            "probability": float(probability[i]),
            "lift": float(lift[i]),
        }
        for i in np.argsort(-merit, kind="stable")[:top]
    ]
