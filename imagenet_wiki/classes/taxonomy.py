"""All of WordNet's nouns as one tree, read from its files data.noun, index.noun and cntlist.rev.

A synset is one meaning, with its names and its gloss, which is a definition and some examples.
It goes by its offset, the number that starts its line in data.noun. ImageNet's id n01440764 is the
offset 1440764. A lemma is a name as index.noun has it, in lower case and with underscores.

After the offset, a line of data.noun reads like this:

    05 n 02 tench 0 Tinca_tinca 0 002 @ 01439121 n 0000 #m 01440655 n 0000 | freshwater fish

That is its topic file, its part of speech, the number of its names in hexadecimal, each name with
a digit, the number of its pointers, the pointers, and the gloss. A pointer is a symbol and another
synset: `@` for a parent, `@i` for the kind that it is one instance of, and `#m` for a group that it
is a member of. Lines are kept as text and parsed when they are asked for, so loading is quick.
"""

import re
from collections import Counter, defaultdict
from functools import cache
from itertools import chain
from typing import Any

from imagenet_wiki.text.names import name_key

# This captures the offset, and the rest of the line.
_DATA_LINE = re.compile(r"^(\d{8}) (.*)", re.MULTILINE)
# This captures a lemma, the number of its meanings, and the rest, which ends in their offsets.
_INDEX_LINE = re.compile(r"^(\S+) n (\d+) (.*)", re.MULTILINE)
# A line of cntlist.rev has a noun's lemma, the rank of a meaning, and its count in a tagged corpus.
_COUNT_LINE = re.compile(r"^([^%\s]+)%1\S+ (\d+) (\d+)", re.MULTILINE)
_PARENT_POINTER = re.compile(r" @i? (\d{8}) n")
_GROUP_POINTER = re.compile(r" #m (\d{8}) n")
_ANY_NOUN_POINTER = re.compile(r" (\d{8}) n ")
_QUOTED_EXAMPLE = re.compile(r'"[^"]*"')
# Taking a gloss's examples out leaves their authors, as in "; - Shakespeare", and stray separators.
_LEFT_BY_EXAMPLES = re.compile(r"(?:[;:] *)+-+ ?[A-Z][^;]*|[;:] *(?=;)")

# A name's first meaning is dominant if the corpus has it this often, and this many times as often
# as any other. That holds for "car" (71 to 2), and not for "tank" (7 to 3) or "mouse" (14 to 0).
_MIN_DOMINANT_COUNT = 20
_MIN_DOMINANT_RATIO = 4

# Each pair is the ending of a plural, and what the singular has in its place.
_PLURAL_ENDINGS = (("ies", "y"), ("es", ""), ("s", ""), ("ves", "f"), ("men", "man"))
# A synset has at most 28 names, of two fields each, so they are all within this many of its line.
_FIELDS_TO_SPLIT = 100


class Taxonomy:
    """WordNet's nouns. Every method takes and returns synsets as their offsets."""

    def __init__(self, tables: dict[str, Any]):
        """Wrap the tables that `build_tables` returns."""
        self._line_by_offset: dict[int, str] = tables["lines"]
        self._offsets_by_lemma: dict[str, str] = tables["offsets"]
        self._lemmas_by_key: dict[str, str] = tables["by_key"]
        self._dominant_lemmas = frozenset(tables["dominant"].split())
        self._size_by_offset: dict[int, int] = tables.get("sizes", {})
        # How often each word occurs in all the glosses.
        self.word_counts: dict[str, int] = tables.get("word_counts", {})
        # These two methods are called most, so each instance caches their results.
        self.lineage = cache(self._lineage)
        self.names = cache(self._names)

    def __contains__(self, offset: int) -> bool:
        return offset in self._line_by_offset

    def offsets(self, lemma: str) -> list[int]:
        """Return the synsets of a name that is spelled as in WordNet, the most usual first."""
        offsets = self._offsets_by_lemma.get(lemma.lower().replace(" ", "_"), "")
        return list(map(int, offsets.split()))

    def is_word(self, word: str) -> bool:
        """Say whether WordNet has this noun, either as it is or without a final s."""
        return bool(self.offsets(word) or self.offsets(word.removesuffix("s")))

    def meanings(self, name: str) -> list[int]:
        """Return the synsets that a name may mean, the most usual first.

        Case, spacing, a possessive and the plural make no difference, though the meanings of the
        exact spelling come first. Instances, such as one person or city, are seldom classes, so
        they are returned only if the name has no other meaning.
        """
        lemmas = []
        for key in _spelling_keys(name):
            lemmas += self._lemmas_by_key.get(key, "").split()
        exact_lemma = name.lower().replace(" ", "_")
        lemmas.sort(key=lambda lemma: lemma != exact_lemma)
        offsets = dict.fromkeys(offset for lemma in lemmas for offset in self.offsets(lemma))
        kinds = [offset for offset in offsets if not self.is_instance(offset)]
        return kinds or list(offsets)

    def has_dominant_meaning(self, name: str) -> bool:
        """Say whether English texts nearly always use this name in its first meaning."""
        return name.lower().replace(" ", "_") in self._dominant_lemmas

    def is_instance(self, offset: int) -> bool:
        """Say whether a synset is one thing, such as Mumbai, and not a kind of thing."""
        return " @i " in self._line_by_offset[offset]

    def size(self, offset: int) -> int:
        """Count the synsets at or below this one in the tree."""
        return self._size_by_offset[offset]

    def words(self, offset: int) -> set[str]:
        """Return the words of a synset's names, its gloss and its ancestors' names.

        They are in lower case and lack any final s. Words under three letters are left out.
        """
        names = [name for synset in self.lineage(offset) for name in self.names(synset)]
        text = " ".join([*names, self.gloss(offset)]).lower()
        return {word.rstrip("s") for word in re.findall("[a-z]{3,}", text)} - {"the", "and"}

    def definition(self, offset: int) -> str:
        """Return a synset's gloss without its quoted examples, tidied for people to read."""
        whole_gloss = self._line_by_offset[offset].partition("|")[2]
        without_examples = _QUOTED_EXAMPLE.sub("", whole_gloss).strip().strip("; ")
        return _LEFT_BY_EXAMPLES.sub("", without_examples).rstrip(";:, ")

    def gloss(self, offset: int) -> str:
        """Return a synset's gloss up to its first example. It is a quick, untidy `definition`."""
        return self._line_by_offset[offset].partition("|")[2].partition('"')[0]

    def file(self, offset: int) -> int:
        """Return the number of a synset's topic file, such as 5 for animals or 6 for artifacts."""
        return int(self._line_by_offset[offset][:2])

    def parents(self, offset: int) -> list[int]:
        """Return the synsets that this one is directly a kind of, or an instance of."""
        return list(map(int, _PARENT_POINTER.findall(self._line_by_offset[offset])))

    def groups(self, offset: int) -> list[int]:
        """Return the synsets that this one is a member of, such as its genus."""
        return list(map(int, _GROUP_POINTER.findall(self._line_by_offset[offset])))

    def related(self, offset: int) -> list[int]:
        """Return every noun that a synset points to: its parents first, then parts and the like."""
        return list(map(int, _ANY_NOUN_POINTER.findall(self._line_by_offset[offset])))

    def _names(self, offset: int) -> tuple[str, ...]:
        """Return a synset's names, with spaces for underscores. Call it as `names`."""
        _file, _part_of_speech, count, *rest = self._line_by_offset[offset].split(
            " ", _FIELDS_TO_SPLIT
        )
        # Each name is followed by a digit, so the names are every second field.
        names = rest[: 2 * int(count, 16) : 2]
        return tuple(name.replace("_", " ") for name in names)

    def _lineage(self, offset: int) -> tuple[int, ...]:
        """Return the synset itself, and then all its ancestors. Call it as `lineage`."""
        ancestors = chain.from_iterable(map(self.lineage, self.parents(offset)))
        return tuple(dict.fromkeys([offset, *ancestors]))


def _spelling_keys(name: str) -> list[str]:
    """Return the `name_key` of a name, of each singular that it may have, and of its possessive."""
    key = name_key(name)
    keys = [key]
    for plural_ending, singular_ending in _PLURAL_ENDINGS:
        if key.endswith(plural_ending):
            keys.append(key.removesuffix(plural_ending) + singular_ending)
    first_word, _, other_words = name.partition(" ")
    if other_words:
        # The CUB dataset writes Brewer Blackbird for Brewer's blackbird.
        keys.append(name_key(f"{first_word}s{other_words}"))
    return keys


def _dominant_lemmas(counts: str) -> list[str]:
    """Return the lemmas whose first meaning is dominant, from the text of cntlist.rev."""
    counts_by_lemma: dict[str, dict[int, int]] = defaultdict(dict)
    for lemma, rank, count in _COUNT_LINE.findall(counts):
        counts_by_lemma[lemma][int(rank)] = int(count)
    dominant = []
    for lemma, count_by_rank in counts_by_lemma.items():
        first = count_by_rank.pop(1, 0)
        runner_up = max(count_by_rank.values(), default=0)
        if first >= max(_MIN_DOMINANT_COUNT, _MIN_DOMINANT_RATIO * runner_up):
            dominant.append(lemma)
    return dominant


def build_tables(data: str, index: str, counts: str) -> dict[str, Any]:
    """Turn the texts of data.noun, index.noun and cntlist.rev into the tables of a `Taxonomy`.

    Lists are joined by spaces into strings, which are quicker to store and load. The tables are:

    - "lines": each synset's line of data.noun, by offset
    - "offsets": the offsets of each lemma's meanings, the most usual first
    - "by_key": the lemmas that share each `name_key`, which ignores spacing and punctuation
    - "dominant": the lemmas whose first meaning is by far their commonest
    - "sizes": the number of synsets at or below each one
    - "word_counts": how often each word occurs in the glosses
    """
    line_by_offset = {int(offset): line for offset, line in _DATA_LINE.findall(data)}
    offsets_by_lemma = {}
    lemmas_by_key = defaultdict(list)
    for lemma, meaning_count, rest in _INDEX_LINE.findall(index):
        offsets_by_lemma[lemma] = " ".join(rest.split()[-int(meaning_count) :])
        lemmas_by_key[name_key(lemma)].append(lemma)
    tables = {
        "lines": line_by_offset,
        "offsets": offsets_by_lemma,
        "by_key": {key: " ".join(lemmas) for key, lemmas in lemmas_by_key.items()},
        "dominant": " ".join(_dominant_lemmas(counts)),
    }

    # The other two tables are counted with a taxonomy that does not have them yet.
    taxonomy = Taxonomy(tables)
    all_glosses = " ".join(map(taxonomy.gloss, line_by_offset)).lower()
    word_counts = Counter(re.findall("[a-z]{2,}", all_glosses))
    sizes = Counter(chain.from_iterable(map(taxonomy.lineage, line_by_offset)))
    return tables | {"sizes": dict(sizes), "word_counts": dict(word_counts)}
