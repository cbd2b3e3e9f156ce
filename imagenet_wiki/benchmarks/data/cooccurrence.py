"""Counting the words that stand near each class's names. Workers import this: no torch here."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from imagenet_wiki.benchmarks.data.words import words
from imagenet_wiki.dumps.ranges import DumpRange, read_pages
from imagenet_wiki.text.rough import rough_text

Names = Sequence[Sequence[str]]  # For each class, its names.


@dataclass(frozen=True)
class Counts:
    vocabulary: list[str]
    near: sparse.csr_array  # classes × words
    totals: np.ndarray  # Each word's count in the whole corpus.


def count_pages(names: Names, window: int, task: DumpRange) -> Counts:
    articles = (page for page in read_pages(task) if page.namespace == 0 and not page.redirect)
    return count_texts(names, window, (rough_text(page.wikitext, task.site) for page in articles))


def count_texts(names: Names, window: int, texts: Iterable[str]) -> Counts:
    """Count, in lower case, the `window` words on each side of every mention of a class."""
    by_first_word = _phrases(names)
    numbers: dict[str, int] = defaultdict(lambda: len(numbers))
    stream: list[np.ndarray] = [gap := np.full(window, -1, np.int32)]  # No window crosses a gap.
    mentions: list[tuple[int, int, int]] = []
    offset = window
    for text in texts:
        tokens = words(text.lower())
        mentioned_until: dict[int, int] = {}
        for start in [i for i, token in enumerate(tokens) if token in by_first_word]:
            for phrase, label in by_first_word[tokens[start]]:
                end = start + len(phrase)
                # "great white shark" is one mention, though "white shark" is a name too.
                if tokens[start:end] == phrase and start >= mentioned_until.get(label, 0):
                    mentioned_until[label] = end
                    mentions.append((label, offset + start, offset + end))
        stream += [np.fromiter(map(numbers.__getitem__, tokens), np.int32, len(tokens)), gap]
        offset += len(tokens) + window

    ids = np.concatenate(stream)
    labels, starts, ends = np.array(mentions, np.int64).reshape(-1, 3).T[..., None]
    steps = np.arange(window)
    around = ids[np.hstack([starts - 1 - steps, ends + steps])]
    real = around >= 0
    rows = np.broadcast_to(labels, around.shape)[real]
    near = sparse.csr_array(
        (np.ones(len(rows), np.int64), (rows, around[real])), (len(names), len(numbers))
    )
    return Counts(list(numbers), near, np.bincount(ids[ids >= 0], minlength=len(numbers)))


def _phrases(names: Names) -> dict[str, list[tuple[list[str], int]]]:
    """Each name and its regular plurals, with its class, the longest first."""
    found = {
        ((*phrase[:-1], phrase[-1] + ending), label)
        for label, class_names in enumerate(names)
        for name in class_names
        if (phrase := words(name.lower()))
        for ending in ("", "es" if phrase[-1].endswith(("s", "x", "ch", "sh")) else "s")
    }
    by_first_word = defaultdict(list)
    for tokens, label in sorted(found, key=lambda entry: -len(entry[0])):
        by_first_word[tokens[0]].append((list(tokens), label))
    return dict(by_first_word)


def merge(parts: Iterable[Counts], classes: int, vocabulary: int) -> Counts:
    """Add counts up as they arrive, and keep the commonest words, whatever the parts' order."""
    numbers: dict[str, int] = defaultdict(lambda: len(numbers))
    totals = np.zeros(0, np.int64)
    # Only matrices of like size are added, so that a part does not cost a pass over the total.
    stack = [sparse.csr_array((classes, 0), dtype=np.int64)]

    def add_last_two() -> None:
        last = stack.pop()
        stack[-1].resize(last.shape)
        stack[-1] += last

    for part in parts:
        columns = np.fromiter(map(numbers.__getitem__, part.vocabulary), np.int64)
        totals = np.pad(totals, (0, len(numbers) - len(totals)))
        totals[columns] += part.totals
        near = (part.near.data, columns[part.near.indices], part.near.indptr)
        stack.append(sparse.csr_array(near, (classes, len(numbers))).sorted_indices())
        while len(stack) > 1 and 2 * stack[-1].nnz >= stack[-2].nnz:
            add_last_two()
    while len(stack) > 1:
        add_last_two()
    spelling = list(numbers)
    kept = sorted(range(len(spelling)), key=lambda i: (-totals[i], spelling[i]))[:vocabulary]
    return Counts([spelling[i] for i in kept], stack[0][:, kept].sorted_indices(), totals[kept])
