"""The names of all the classes of one list, which a prompt for one class must keep clear of.

"A photo of a cougar." among the lynx's prompts would draw photographs of cougars to the lynx.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

from imagenet_wiki.classes import ImageClass
from imagenet_wiki.text.languages.english.grammar import singular_key

# A name as the keys of its words, which are the same for "Red Foxes" and "red-fox".
_Words = tuple[str, ...]

_WORD = re.compile(r"[^\W_]+(?:['’]s)?")
_CACHED_WORDS = 2**16  # more than all of ImageNet's glosses have


class ListNames:
    """Finds the names of a list's classes in a phrase."""

    def __init__(self, classes: Sequence[ImageClass] = ()):
        # For each name, the classes that have it: by their WordNet ids, or else by their own.
        self._ids_by_name: dict[_Words, set[str]] = defaultdict(set)
        # The numbers of words in the names that start with each word.
        self._lengths_by_first_word: dict[str, set[int]] = defaultdict(set)
        for c in classes:
            if words := word_keys(c.name):
                self._ids_by_name[words].add(c.meaning or c.wnid)
                self._lengths_by_first_word[words[0]].add(len(words))

    def names_another_class(self, phrase: str, c: ImageClass) -> bool:
        """Say whether a phrase about the class `c` holds the name of another class of the list.

        A name within the class's own does not count, as "tiger" is within "tiger shark". Nor does
        that of a kind that the class belongs to: a poodle is a dog, whatever else the list has.
        """
        words = word_keys(phrase)
        own_name = word_keys(c.name)
        own_ids = {c.meaning or c.wnid, *(ancestor.wnid for ancestor in c.ancestors)}
        own_places = {
            place
            for start in range(len(words))
            if words[start : start + len(own_name)] == own_name
            for place in range(start, start + len(own_name))
        }
        return any(
            not own_places.issuperset(places) and ids.isdisjoint(own_ids)
            for places, ids in self._find_names(words)
        )

    def _find_names(self, words: _Words) -> Iterator[tuple[range, set[str]]]:
        """Yield the places of each name among these words, and the ids of its classes."""
        for start, word in enumerate(words):
            for length in self._lengths_by_first_word.get(word, ()):
                if ids := self._ids_by_name.get(words[start : start + length]):
                    yield range(start, min(start + length, len(words))), ids


def word_keys(phrase: str) -> _Words:
    """Return a key for each word of a phrase, which is the same for its singular and its plural."""
    return tuple(map(_word_key, _WORD.findall(phrase)))


_word_key = lru_cache(_CACHED_WORDS)(singular_key)
