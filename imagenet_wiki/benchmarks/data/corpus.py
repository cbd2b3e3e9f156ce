"""The corpus of the grounded model: the dataset's own articles, or every article of a dump."""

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
from imagenet_wiki.benchmarks.data.cooccurrence import Counts, Names
from imagenet_wiki.benchmarks.data.dataset import Dataset
from imagenet_wiki.dumps.dump import open_dump
from imagenet_wiki.dumps.ranges import plan
from imagenet_wiki.support import progress, replacing
from imagenet_wiki.support.parallel import run_tasks
from imagenet_wiki.text.names import as_typed

VOCABULARY = 100_000
_ARTICLES_A_PART = 500


@dataclass(frozen=True)
class Corpus:
    dump: Path | None = None
    workers: int | None = None
    scheduler: str | None = None

    def identify(self, dataset: Dataset, cache: Cache) -> tuple[str, str]:
        """A name for records, and a digest."""
        if self.dump is None:
            return "the dataset's articles", dataset.digest
        dump = open_dump(self.dump)
        return dump.name, digest([cache.file_digest(file.path) for file in dump.files])

    def counts(
        self, dataset: Dataset, cache: Cache, window: int, vocabulary: int, names: Names = ()
    ) -> Counts:
        """The counts around `names`, or else around each of the dataset's classes. Cached."""
        names = names or [row.names for row in dataset.classes]
        key = digest([self.identify(dataset, cache)[1], names, window, vocabulary])
        path = cache.folder / f"counts-{key}.npz"
        with suppress(FileNotFoundError, *npz.UNREADABLE):  # It is a cache: count again.
            return _load(path, len(names))
        _save(cooccurrence.merge(self._parts(dataset, names, window), len(names), vocabulary), path)
        return _load(path, len(names))

    def _parts(self, dataset: Dataset, names: Names, window: int) -> Iterator[Counts]:
        if self.dump is None:
            articles, size = dataset.articles(), _ARTICLES_A_PART
            groups = [articles[i : i + size] for i in range(0, len(articles), size)]
            count_texts = partial(cooccurrence.count_texts, names, window)
            with progress.bar("Counting words", len(articles)) as advance:
                for group, counts in run_tasks(count_texts, groups, self.workers, self.scheduler):
                    advance(len(group))
                    yield counts
            return
        dump = open_dump(self.dump)
        count_pages = partial(cooccurrence.count_pages, names, window)
        with progress.bar("Counting words", dump.size) as advance:
            for task, counts in run_tasks(count_pages, plan(dump), self.workers, self.scheduler):
                advance(task.size)
                yield counts


def _load(path: Path, classes: int) -> Counts:
    with path.open("rb") as stream, np.load(stream) as file:
        shape = (classes, len(file["totals"]))
        near = sparse.csr_array((file["data"], file["indices"], file["indptr"]), shape)
        return Counts(file["vocabulary"].tobytes().decode().split(), near, file["totals"])


def _save(counts: Counts, path: Path) -> None:
    with replacing(path) as temporary, temporary.open("wb") as file:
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
    """Each label's most typical neighbours, or else its commonest.

    A label that names a class stands for all of its names. Any other is counted as it is.
    """
    asked: list[tuple[int | None, list[str]]] = []
    for label in labels:
        rows = _find_classes(dataset, label)
        asked += [(row, dataset.classes[row].names) for row in rows] or [(None, [label])]
    # The classes' counts may be cached from a run, which spares a pass over the corpus.
    apart = [names for _, names in asked] if any(row is None for row, _ in asked) else []
    counts = corpus.counts(dataset, cache, window, VOCABULARY, apart)
    return [
        {
            "wnid": None if row is None else dataset.classes[row].wnid,
            "name": ", ".join(names),
            "words": _neighbours(counts, i if apart or row is None else row, top, by_count),
        }
        for i, (row, names) in enumerate(asked)
    ]


def _find_classes(dataset: Dataset, label: str) -> list[int]:
    names = ([row.wnid, *row.names] for row in dataset.classes)
    return [i for i, known in enumerate(names) if as_typed(label) in map(as_typed, known)]


def _neighbours(counts: Counts, row: int, top: int, by_count: bool) -> list[dict[str, Any]]:
    near = counts.near[[row]]
    chance = near.data / near.data.sum()
    lift = chance / (counts.totals[near.indices] / counts.totals.sum())
    order = np.argsort(-(chance if by_count else chance * np.log(lift)), kind="stable")
    return [
        {
            "word": counts.vocabulary[near.indices[i]],
            "count": int(near.data[i]),
            "probability": float(chance[i]),
            "lift": float(lift[i]),
        }
        for i in order[:top]
    ]
