"""A class's name in another language, from its article's title there and Wikidata's labels."""

import re
from dataclasses import dataclass
from functools import cache
from typing import Any

from imagenet_wiki.classes import ImageClass
from imagenet_wiki.dataset.prompts.caption_words import read_caption_words
from imagenet_wiki.text import Article
from imagenet_wiki.text.names import is_latin, name_key
from imagenet_wiki.wiki.language_codes import standard_code
from imagenet_wiki.wiki.wikidata import Item

# Wikidata has several codes for these languages. The first that has a label is used.
_LABEL_CODES = {
    "zh": ("zh-hans", "zh-cn", "zh"),
    "nb": ("nb", "no"),
    "bh": ("bho",),
}
# Under this code, Wikidata has the label that stands in for every language's own.
_ALL_LANGUAGES_CODE = "mul"
# German and its dialects give every noun a capital.
_CAPITALISING_LANGUAGES = {"de", "lb", "gsw", "bar", "nds", "ksh", "pfl", "frr", "stq", "pdc"}
# In Turkish and its relatives, the small letter of I has no dot.
_DOTLESS_I_LANGUAGES = {"tr", "az", "crh", "gag", "kaa"}
_TURKISH_SMALL_LETTERS = {"I": "ı", "İ": "i"}
# This is the end of a title such as "Grue (oiseau)", in narrow or wide brackets.
_QUALIFIER = re.compile(r"\s*[(（][^()（）]*[)）]$")
_FAMILY_OR_ORDER = re.compile(r"[A-Z][a-z]+(?:idae|inae|aceae|oidea|formes|ales)")
_SHAPED_LIKE_GENUS_OR_SPECIES = re.compile(r"[A-Z][a-z]+(?: [a-z×-]+){0,2}")


@dataclass(frozen=True)
class NameEvidence:
    """What a class and its article show of which names are scientific, and which are proper."""

    scientific_names: frozenset[str]
    text: str  # of its article, in which a scientific name would stand
    common_name_keys: frozenset[str]  # the `name_key` of each of its other names
    proper_words: frozenset[str]  # the words of its title that keep their capital in a sentence
    is_living: bool = True  # whether the class is known to be an animal, a plant or the like

    def is_scientific(self, name: str) -> bool:
        """Say whether a title or label in another language is a scientific name."""
        if name in self.scientific_names:
            return True
        if self.is_living and _FAMILY_OR_ORDER.fullmatch(name):
            return True
        if not _SHAPED_LIKE_GENUS_OR_SPECIES.fullmatch(name):
            return False
        if name_key(name) in self.common_name_keys:
            return False
        if not self.is_living:
            # A bare name such as "tiger" may be a living thing all the same. But the article on a
            # dish may have its French name too, so the name must also end as Latin ones do.
            return is_latin(name) and name in self.text
        # A subspecies is often written short, as in "P. t. tigris", but its species in full.
        species = " ".join(name.split()[:2]) if is_latin(name) else name
        # A genus is followed by an epithet somewhere, and a French word seldom is.
        epithet = "" if " " in name else " [a-z]{4}"
        return bool(re.search(rf"[ (]{species}\b{epithet}", self.text))


def read_name_evidence(c: ImageClass, article: Article, item: Item | None) -> NameEvidence:
    """Collect the evidence from a class, its article, and that article's Wikidata item."""
    title = read_caption_words(article).title
    scientific = {item.scientific_name} if item and item.scientific_name else set()
    is_living = bool(scientific) or c.group != "other"
    names = [*c.names, title]
    if is_living:
        scientific |= {*c.taxa, *(name for name in names if is_latin(name, c.taxa))}
    proper_words = [] if is_latin(title) else [word for word in title.split() if word[0].isupper()]
    return NameEvidence(
        scientific_names=frozenset(scientific),
        text=article.text,
        common_name_keys=frozenset(name_key(name) for name in names if name not in scientific),
        proper_words=frozenset(proper_words),
        is_living=is_living,
    )


def name_in(code: str, title: str, item: Item | None, evidence: NameEvidence) -> str:
    """Return a class's name in a language, or "" if it has neither a title nor a label there.

    `title` is that of its article in the language. A common name wins over a scientific one.
    """
    code = standard_code(code)
    label, other_names = _names_in_wikidata(item, code) if item else ("", [])
    title = _QUALIFIER.sub("", title).strip()
    label = _QUALIFIER.sub("", label).strip()
    main_names = [name for name in (title, label) if name]
    if not main_names:
        return ""
    if label.lower() == title.lower():
        # A title has a capital whatever the language's custom, and a label mostly has not.
        main_names = [title] if evidence.is_scientific(title) else [label]
    common_names = [name for name in main_names + other_names if not evidence.is_scientific(name)]
    if not common_names:
        return main_names[0]
    name = _as_within_sentence(common_names[0], code, evidence)
    return str(_chinese_simplifier().convert(name)) if code == "zh" else name


def _names_in_wikidata(item: Item, code: str) -> tuple[str, list[str]]:
    """Return an item's label in a language, or "", and its other names."""
    codes = _LABEL_CODES.get(code, (code,))
    labels = [item.labels[label_code] for label_code in codes if label_code in item.labels]
    other_names = [name for label_code in codes for name in item.other_names.get(label_code, ())]
    if labels:
        return labels[0], other_names
    if other_names:
        return item.labels.get(_ALL_LANGUAGES_CODE, ""), other_names
    # A taxon's stand-in is its scientific name, which alone does not make it named in a language.
    return "", []


def _as_within_sentence(name: str, code: str, evidence: NameEvidence) -> str:
    """Return a name with a small first letter, unless the language or the word needs a capital."""
    first_word = re.split(r"[ -]", name)[0]
    is_proper = evidence.proper_words == {first_word} and first_word != name
    is_abbreviation = len(first_word) == 1 or first_word[1:] != first_word[1:].lower()
    if code in _CAPITALISING_LANGUAGES or is_proper or is_abbreviation:
        return name
    if code in _DOTLESS_I_LANGUAGES and name[0] in _TURKISH_SMALL_LETTERS:
        return _TURKISH_SMALL_LETTERS[name[0]] + name[1:]
    return name[0].lower() + name[1:]


@cache
def _chinese_simplifier() -> Any:
    """Return the converter from traditional to simplified characters, which is slow to load."""
    import opencc

    return opencc.OpenCC("t2s")
