"""WordNet as the matcher reads it: what else an article could be about, and how rare a word is."""

import math
from collections import Counter
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import NamedTuple

from imagenet_wiki.classes.taxonomy import Taxonomy
from imagenet_wiki.matching.terms.lead import Lead
from imagenet_wiki.text.languages import ENGLISH
from imagenet_wiki.text.names import split_qualifier

_RELATED = 15
_SENSES = 12  # of a word, that are considered


class Subject(NamedTuple):
    """What WordNet makes of an article. Synsets go by their offsets."""

    named: tuple[int, ...]  # the meanings of its title
    qualifier: tuple[int, ...]  # the usual ones of its qualifier: `Fan (machine)`
    latin: tuple[int, ...]  # those of the Latin name in its first sentence
    kinds: tuple[int, ...]  # those of the noun that defines it: `A yawl is a sailing boat`
    other_kinds: tuple[int, ...]  # and of the nouns beside that one


class Lexicon:
    def __init__(self, taxonomy: Taxonomy):
        self.taxonomy = taxonomy
        self.meanings = cache(lambda name: tuple(taxonomy.meanings(name)[:_SENSES]))
        self.profile = lru_cache(2**16)(self._profile)
        self.surroundings = lru_cache(2**15)(self._surroundings)
        counts: Counter[str] = Counter()
        for word, count in taxonomy.word_counts.items():
            counts[ENGLISH.grammar.stem(word)] += count
        most = math.log(max(counts.values()))
        self._rarity = {word: 1 - math.log(count) / most for word, count in counts.items()}

    def subject(self, page: Lead) -> Subject:
        kinds = [
            self.meanings(" ".join(phrase[-2:])) or self.meanings(phrase[-1])
            for phrase in page.defining_nouns
        ]
        name, qualifier = split_qualifier(page.title)
        return Subject(
            self.meanings(name),
            self.meanings(qualifier)[:2] if qualifier.islower() else (),
            self.meanings(page.latin_name) if page.latin_name else (),
            kinds[-1] if kinds else (),
            tuple(offset for meanings in kinds[:-1] for offset in meanings),
        )

    def weight(self, found: Iterable[str]) -> float:
        """Of some stems together: 1 for one that a single gloss has, and 0 for `the`."""
        return math.fsum(self._rarity.get(word, 1) for word in found)

    def _profile(self, offset: int) -> frozenset[str]:
        """The stems of a synset's names and gloss, and of its hypernyms' names."""
        taxonomy = self.taxonomy
        names = (name for s in (offset, *taxonomy.parents(offset)) for name in taxonomy.names(s))
        return ENGLISH.grammar.stems(" ".join([*names, taxonomy.gloss(offset)]))

    def _surroundings(self, offset: int) -> frozenset[str]:
        """The stems of the synsets that it points to: its kinds, parts, wholes and subject."""
        taxonomy, related = self.taxonomy, self.taxonomy.related(offset)[:_RELATED]
        texts = (" ".join([*taxonomy.names(other), taxonomy.gloss(other)]) for other in related)
        return ENGLISH.grammar.stems(" ".join(texts)) - self.profile(offset)


@cache
def lexicon_of(taxonomy: Taxonomy) -> Lexicon:
    return Lexicon(taxonomy)
