"""Splitting a text into words, and weighting words by their rarity."""

import re
from collections import Counter
from collections.abc import Iterable
from math import log

# A run of letters and digits: that is `\w` without the underscore.
_WORD = re.compile(r"[^\W_]+")


def split_words(text: str) -> list[str]:
    """Return the runs of letters and digits, so "black-footed" gives ["black", "footed"]."""
    return _WORD.findall(text)


def inverse_document_frequencies(documents: Iterable[Iterable[str]]) -> dict[str, float]:
    """Return each word's IDF: log((documents + 1) / documents with the word).

    Each document is given as its words. The + 1 keeps a word that is in every document above 0.
    """
    documents_with: Counter[str] = Counter()
    document_count = 0
    for document in documents:
        documents_with.update(set(document))
        document_count += 1
    return {word: log((document_count + 1) / count) for word, count in documents_with.items()}
