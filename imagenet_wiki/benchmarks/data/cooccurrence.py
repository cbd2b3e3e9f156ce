"""Counting the words that stand near each class's names in a corpus.

A corpus is counted in parts, by worker processes, and the parts are then merged. The workers import
this file, so it must not import torch.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from imagenet_wiki.benchmarks.data.words import split_words
from imagenet_wiki.dumps.ranges import DumpRange, read_pages
from imagenet_wiki.text.rough import rough_text

# For each class, all of its names.
ClassNames = Sequence[Sequence[str]]
# For each word that starts a name: the words of each such name, and the index of its class.
_NamesByFirstWord = dict[str, list[tuple[list[str], int]]]

# This id stands between two texts in a stream of word ids, so that no window spans both.
_GAP = -1


@dataclass(frozen=True)
class Counts:
    """How often each word of a corpus stands near each class's names."""

    vocabulary: list[str]
    near: sparse.csr_array  # a row for each class, and a column for each word of the vocabulary
    totals: np.ndarray  # each word's count in the whole corpus


def count_pages(names: ClassNames, window: int, dump_range: DumpRange) -> Counts:
    """Do as `count_texts` does, for the articles in one part of a dump."""
    articles = (
        page for page in read_pages(dump_range) if page.namespace == 0 and not page.redirect
    )
    texts = (rough_text(page.wikitext, dump_range.site) for page in articles)
    return count_texts(names, window, texts)


def count_texts(names: ClassNames, window: int, texts: Iterable[str]) -> Counts:
    """Count, in lower case, the `window` words on each side of every mention of a class."""
    names_by_first_word = _index_names(names)
    word_ids = _new_word_ids()
    gap = np.full(window, _GAP, np.int32)
    # All the texts become one stream of word ids, so that numpy can take every window at once.
    pieces: list[np.ndarray] = [gap]
    mentions: list[tuple[int, int, int]] = []
    offset = window
    for text in texts:
        words = split_words(text.lower())
        for label, start, end in _find_mentions(words, names_by_first_word):
            mentions.append((label, offset + start, offset + end))
        pieces += [np.fromiter(map(word_ids.__getitem__, words), np.int32, len(words)), gap]
        offset += len(words) + window

    stream = np.concatenate(pieces)
    # Each of these three is a column, with a row for each mention.
    labels, starts, ends = np.array(mentions, np.int64).reshape(-1, 3).T[..., None]
    steps = np.arange(window)
    neighbours = stream[np.hstack([starts - 1 - steps, ends + steps])]
    is_word = neighbours != _GAP
    rows = np.broadcast_to(labels, neighbours.shape)[is_word]
    ones = np.ones(len(rows), np.int64)
    near = sparse.csr_array((ones, (rows, neighbours[is_word])), (len(names), len(word_ids)))
    totals = np.bincount(stream[stream != _GAP], minlength=len(word_ids))
    return Counts(list(word_ids), near, totals)


def _new_word_ids() -> dict[str, int]:
    """Return a dict that numbers words from 0 up, as each is first looked up in it."""
    word_ids: dict[str, int] = defaultdict(lambda: len(word_ids))
    return word_ids


def _index_names(names: ClassNames) -> _NamesByFirstWord:
    """Index every name and its regular plural by their first word, the longest name first."""
    phrases = set()
    for label, class_names in enumerate(names):
        for name in class_names:
            words = split_words(name.lower())
            if not words:
                continue
            *leading, last = words
            plural = last + ("es" if last.endswith(("s", "x", "ch", "sh")) else "s")
            phrases.add(((*leading, last), label))
            phrases.add(((*leading, plural), label))
    by_first_word = defaultdict(list)
    for phrase, label in sorted(phrases, key=lambda entry: -len(entry[0])):
        by_first_word[phrase[0]].append((list(phrase), label))
    return dict(by_first_word)


def _find_mentions(
    words: list[str], names_by_first_word: _NamesByFirstWord
) -> Iterator[tuple[int, int, int]]:
    """Yield (class index, start, end) wherever `words[start:end]` is a name of that class.

    One class's mentions never overlap: "great white shark" is a single mention, though "white
    shark" is a name of the class too.
    """
    last_end: dict[int, int] = {}
    starts = [i for i, word in enumerate(words) if word in names_by_first_word]
    for start in starts:
        for phrase, label in names_by_first_word[words[start]]:
            end = start + len(phrase)
            if words[start:end] == phrase and start >= last_end.get(label, 0):
                last_end[label] = end
                yield label, start, end


def merge(parts: Iterable[Counts], class_count: int, vocabulary_size: int) -> Counts:
    """Add up the counts of a corpus's parts, and keep the `vocabulary_size` commonest words.

    The result does not depend on the order in which the parts arrive.
    """
    word_ids = _new_word_ids()
    totals = np.zeros(0, np.int64)
    # Partial sums, from large to small. Only sums of similar size are added together, so that a
    # small part does not cost a pass over everything that came before it.
    sums = [sparse.csr_array((class_count, 0), dtype=np.int64)]

    def add_last_two() -> None:
        last = sums.pop()
        sums[-1].resize(last.shape)
        sums[-1] += last

    for part in parts:
        columns = np.fromiter(map(word_ids.__getitem__, part.vocabulary), np.int64)
        totals = np.pad(totals, (0, len(word_ids) - len(totals)))
        totals[columns] += part.totals
        renumbered = (part.near.data, columns[part.near.indices], part.near.indptr)
        sums.append(sparse.csr_array(renumbered, (class_count, len(word_ids))).sorted_indices())
        while len(sums) > 1 and 2 * sums[-1].nnz >= sums[-2].nnz:
            add_last_two()
    while len(sums) > 1:
        add_last_two()

    words = list(word_ids)
    commonest_first = sorted(range(len(words)), key=lambda i: (-totals[i], words[i]))
    kept = commonest_first[:vocabulary_size]
    return Counts([words[i] for i in kept], sums[0][:, kept].sorted_indices(), totals[kept])
