"""All of WordNet's nouns as one tree, read from its two files of nouns."""

import re
from collections import Counter, defaultdict
from functools import cache
from itertools import chain
from typing import Any

from imagenet_wiki.text.names import name_key

_SYNSET = re.compile(r"^(\d{8}) (.*)", re.MULTILINE)
_HYPERNYM = re.compile(r" @i? (\d{8}) n")
_POINTER = re.compile(r" (\d{8}) n ")
_GROUP = re.compile(r" #m (\d{8}) n")
_LEMMA = re.compile(r"^(\S+) n (\d+) (.*)", re.MULTILINE)
_EXAMPLE = re.compile(r'"[^"]*"')
_SCRAPS = re.compile(r"(?:[;:] *)+-+ ?[A-Z][^;]*|[;:] *(?=;)")
_THINGS = (5, 6, 13, 20)  # the files of animals, artifacts, foods and plants
_PLURALS = (("ies", "y"), ("es", ""), ("s", ""), ("ves", "f"), ("men", "man"))


class Taxonomy:
    """Synsets go by their offsets."""

    def __init__(self, tables: dict[str, Any]):
        """From `read_tables`."""
        self._lines: dict[int, str] = tables["lines"]
        self._offsets: dict[str, str] = tables["offsets"]  # by lemma, with spaces between
        self._by_key: dict[str, str] = tables["by_key"]  # lemmas, likewise
        self._sizes: dict[int, int] = tables.get("sizes", {})
        self.word_counts: dict[str, int] = tables.get("word_counts", {})  # in all the glosses
        self.lineage, self.names = cache(self._lineage), cache(self._names)

    def offsets(self, lemma: str) -> list[int]:
        """Of a name exactly as WordNet has it, the most usual meaning first."""
        return list(map(int, self._offsets.get(lemma.lower().replace(" ", "_"), "").split()))

    def is_word(self, word: str) -> bool:
        return bool(self.offsets(word) or self.offsets(word.removesuffix("s")))

    def meanings(self, name: str) -> list[int]:
        """The most usual first. Case, spacing, a possessive and the plural make no difference."""
        key, written = name_key(name), name.lower().replace(" ", "_")
        forms = [key, *(key[: -len(end)] + one for end, one in _PLURALS if key.endswith(end))]
        first, _, rest = name.partition(" ")
        forms += [name_key(f"{first}s{rest}")] if rest else []  # CUB writes Brewer Blackbird.
        lemmas = [lemma for form in forms for lemma in self._by_key.get(form, "").split()]
        lemmas.sort(key=lambda lemma: lemma != written)
        offsets = dict.fromkeys(o for lemma in lemmas for o in self.offsets(lemma))
        # One person, city or battle is seldom a class, if its name has another meaning.
        return [o for o in offsets if not self.is_instance(o)] or list(offsets)

    def is_instance(self, offset: int) -> bool:
        """Whether it is one thing, such as Mumbai, and no kind of thing."""
        return " @i " in self._lines[offset]

    def is_proper(self, offset: int) -> bool:
        """Whether it is an instance, or a people, language or place with a capital letter."""
        is_named = self.names(offset)[0][0].isupper() and self.file(offset) not in _THINGS
        return is_named or self.is_instance(offset)

    def size(self, offset: int) -> int:
        """The number of synsets at or below this one."""
        return self._sizes[offset]

    def words(self, offset: int) -> set[str]:
        """Of its names and gloss, and of its ancestors' names, without a final s."""
        names = (name for up in self.lineage(offset) for name in self.names(up))
        text = " ".join([*names, self.gloss(offset)])
        return {word.rstrip("s") for word in re.findall("[a-z]{3,}", text.lower())} - {"the", "and"}

    def _names(self, offset: int) -> tuple[str, ...]:
        _, _, count, *rest = self._lines[offset].split(" ", 100)
        return tuple(name.replace("_", " ") for name in rest[: 2 * int(count, 16) : 2])

    def definition(self, offset: int) -> str:
        """Its gloss without the quoted examples, and the separators and authors that they leave."""
        text = _EXAMPLE.sub("", self._lines[offset].partition("|")[2]).strip().strip("; ")
        return _SCRAPS.sub("", text).rstrip(";:, ")

    def groups(self, offset: int) -> list[int]:
        """Those that it is a member of, such as its genus."""
        return list(map(int, _GROUP.findall(self._lines[offset])))

    def gloss(self, offset: int) -> str:
        """Up to its first example, which is quicker to find than the `definition`."""
        return self._lines[offset].partition("|")[2].partition('"')[0]

    def file(self, offset: int) -> int:
        """Which of WordNet's 26 files of nouns it is in: 5 has the animals, and 6 the artifacts."""
        return int(self._lines[offset][:2])

    def parents(self, offset: int) -> list[int]:
        return list(map(int, _HYPERNYM.findall(self._lines[offset])))

    def related(self, offset: int) -> list[int]:
        """The nouns that it points to, hypernyms first."""
        return list(map(int, _POINTER.findall(self._lines[offset])))

    def __contains__(self, offset: int) -> bool:
        return offset in self._lines

    def _lineage(self, offset: int) -> tuple[int, ...]:
        """The synset itself, then its ancestors."""
        above = (up for parent in self.parents(offset) for up in self.lineage(parent))
        return tuple(dict.fromkeys([offset, *above]))


def read_tables(data: str, index: str) -> dict[str, Any]:
    """From the text of data.noun and index.noun, in a form that is quick to store and load."""
    lines = {int(offset): line for offset, line in _SYNSET.findall(data)}
    offsets, by_key = {}, defaultdict(list)
    for lemma, count, rest in _LEMMA.findall(index):
        offsets[lemma] = " ".join(rest.split()[-int(count) :])
        by_key[name_key(lemma)].append(lemma)
    tables = {
        "lines": lines,
        "offsets": offsets,
        "by_key": {k: " ".join(v) for k, v in by_key.items()},
    }
    tree = Taxonomy(tables)
    words = re.findall("[a-z]{2,}", " ".join(map(tree.gloss, lines)).lower())
    sizes = Counter(chain.from_iterable(map(tree.lineage, lines)))
    return tables | {"sizes": dict(sizes), "word_counts": dict(Counter(words))}
