"""WordNet as the matcher reads it: what a word can mean, and how rare it is.

A synset is one meaning in WordNet, and goes by its offset, which is the number in its wnid. Its
gloss is its definition. A stem is a word without its ending.
"""

import math
from collections import Counter
from collections.abc import Iterable
from functools import cache, cached_property, lru_cache

from imagenet_wiki.classes.taxonomy import Taxonomy
from imagenet_wiki.text.languages import ENGLISH

# The offsets of some synsets in WordNet 3.0.
PHYSICAL = 1930  # physical entity
ANIMAL = 15388
PLANTS = frozenset({17222, 13086908, 12992868})  # plant, plant part and fungus
LIVING = PLANTS | {ANIMAL}

# These two bound the work that a common word or a much-linked synset makes.
_MAX_MEANINGS = 12
_MAX_RELATED_SYNSETS = 15
# A rare meaning of a noun counts as a kind of thing only with this many synsets at or below it.
_MIN_SYNSETS_OF_RARE_KIND = 20
# These bound the memory that a long list of classes takes.
_CACHE_SIZE = 2**16
_RELATED_CACHE_SIZE = 2**15

# These words name no kind of their own: a cat breed is a cat.
RANK_WORDS = {"breed", "breeds", "species", "cultivar", "variety"}


class Lexicon:
    """Cached questions to WordNet. Get one from `lexicon_of`, so that the caches are shared."""

    def __init__(self, taxonomy: Taxonomy):
        self.taxonomy = taxonomy
        self.meanings = cache(self._meanings)
        self.kind_meanings = lru_cache(_CACHE_SIZE)(self._kind_meanings)
        self.own_stems = lru_cache(_CACHE_SIZE)(self._own_stems)
        self.related_stems = lru_cache(_RELATED_CACHE_SIZE)(self._related_stems)

    def total_rarity(self, stems: Iterable[str]) -> float:
        """Add up how rare the stems are: 1 for a stem in at most one gloss, and 0 for "the"."""
        rarity = self._rarity_by_stem
        return math.fsum(rarity.get(stem, 1) for stem in stems)

    @cached_property
    def _rarity_by_stem(self) -> dict[str, float]:
        """Return each stem's rarity, from how often it occurs in all of WordNet's glosses."""
        counts: Counter[str] = Counter()
        for word, count in self.taxonomy.word_counts.items():
            counts[ENGLISH.grammar.stem(word)] += count
        log_highest_count = math.log(max(counts.values()))
        return {stem: 1 - math.log(count) / log_highest_count for stem, count in counts.items()}

    def _meanings(self, name: str) -> tuple[int, ...]:
        """Return the synsets that a name can mean, the most usual first."""
        return tuple(self.taxonomy.meanings(name)[:_MAX_MEANINGS])

    def _kind_meanings(self, phrase: tuple[str, ...], is_living: bool) -> tuple[int, ...]:
        """Return the synsets that a phrase can mean, where it says what kind of thing something is.

        `phrase` is a few words that end in a noun, such as ("sailing", "boat"). If the thing is
        known to be living, only animals and plants count, so that a "plant" is no factory.
        Otherwise the most usual meaning counts, and the first physical one, and any large kind.
        """
        taxonomy = self.taxonomy
        stop_words = ENGLISH.grammar.stop_words
        words = [word for word in phrase if word not in RANK_WORDS and word not in stop_words]
        if not words:
            return ()
        synsets = taxonomy.meanings(" ".join(words[-2:])) or taxonomy.meanings(words[-1])
        if is_living:
            return tuple(s for s in synsets if LIVING.intersection(taxonomy.lineage(s)))
        physical = [s for s in synsets if PHYSICAL in taxonomy.lineage(s)]
        usual = synsets[:1] + physical[:1]
        return tuple(
            s for s in synsets if s in usual or taxonomy.size(s) >= _MIN_SYNSETS_OF_RARE_KIND
        )

    def _own_stems(self, synset: int) -> frozenset[str]:
        """Return the stems of a synset's names and gloss, and of its parents' names."""
        taxonomy = self.taxonomy
        names = [name for s in (synset, *taxonomy.parents(synset)) for name in taxonomy.names(s)]
        return ENGLISH.grammar.stems(" ".join([*names, taxonomy.gloss(synset)]))

    def _related_stems(self, synset: int) -> frozenset[str]:
        """Return the stems that a synset's kinds, parts, wholes and topics add to its own."""
        taxonomy = self.taxonomy
        related = taxonomy.related(synset)[:_MAX_RELATED_SYNSETS]
        texts = (" ".join([*taxonomy.names(other), taxonomy.gloss(other)]) for other in related)
        return ENGLISH.grammar.stems(" ".join(texts)) - self.own_stems(synset)


@cache
def lexicon_of(taxonomy: Taxonomy) -> Lexicon:
    return Lexicon(taxonomy)
