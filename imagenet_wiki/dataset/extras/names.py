"""A class's name in another language, from its article's title there and Wikidata's labels."""

import re
from dataclasses import dataclass
from functools import cache
from typing import Any

from imagenet_wiki.classes import ImageClass
from imagenet_wiki.dataset.prompts.caption_words import read_caption_words
from imagenet_wiki.text import Article
from imagenet_wiki.text.names import is_latin, name_key
from imagenet_wiki.wiki.wikidata import Item

# Where Wikidata's code of a language is not its Wikipedia's. The first that has a label is used.
_LABEL_CODES = {
    "zh": ("zh-hans", "zh-cn", "zh"), "no": ("nb", "no"), "zh-yue": ("yue",), "als": ("gsw",),
    "zh-min-nan": ("nan",), "zh-classical": ("lzh",), "be-x-old": ("be-tarask",), "bh": ("bho",),
}  # fmt: skip
# German and its dialects give every noun a capital.
_CAPITALISING = {"de", "lb", "als", "bar", "nds", "ksh", "pfl", "frr", "stq", "pdc"}
_DOTLESS = {"tr", "az", "crh", "gag", "kaa"}  # Their I is an ı.
_QUALIFIER = re.compile(r"\s*[(（][^()（）]*[)）]$")
_TAXON = re.compile(r"[A-Z][a-z]+(?:idae|inae|aceae|oidea|formes|ales)")


@dataclass(frozen=True)
class Original:
    """What the English side shows of a class's names."""

    scientific: frozenset[str]
    text: str  # of a living thing's article, in which a scientific name would stand
    common: frozenset[str]  # the keys of its English names
    proper: frozenset[str]  # the words of its title that keep their capital within a sentence

    def is_scientific(self, name: str) -> bool:
        if name in self.scientific or (self.text and _TAXON.fullmatch(name)):
            return True
        if not (self.text and re.fullmatch(r"[A-Z][a-z]+(?: [a-z×-]+){0,2}", name)):
            return False
        if name_key(name) in self.common:
            return False
        # A genus is followed by an epithet somewhere, and a French word seldom is.
        return bool(re.search(rf"[ (]{name}\b" + ("" if " " in name else " [a-z]{4}"), self.text))


def original(c: ImageClass, article: Article, item: Item | None) -> Original:
    title = read_caption_words(article).title
    scientific = {item.scientific_name} if item and item.scientific_name else set()
    is_living = bool(scientific) or c.group != "other"
    names = [*c.names, title]
    if is_living:
        scientific |= {*c.taxa, *(name for name in names if is_latin(name, c.taxa))}
    return Original(
        frozenset(scientific),
        article.text if is_living else "",
        frozenset(name_key(name) for name in names if name not in scientific),
        frozenset(word for word in title.split() if word[0].isupper() and not is_latin(title)),
    )


def name_in(code: str, title: str, item: Item | None, english: Original) -> str:
    """A common name before a scientific one. Nothing if there is neither a title nor a label."""
    codes = _LABEL_CODES.get(code, (code,))
    labels = [item.labels[k] for k in codes if k in item.labels][:1] if item else []
    others = [name for k in codes for name in item.other_names.get(k, ())] if item else []
    title, *labels = (_QUALIFIER.sub("", name).strip() for name in (title, *labels))
    # A title has a capital whatever the language's custom, and a label mostly has not.
    is_as_labelled = any(label.lower() == title.lower() for label in labels)
    if not (first := [*filter(None, labels if is_as_labelled else [title, *labels])]):
        return ""
    common = [name for name in (*first, *others) if not english.is_scientific(name)]
    if not common:
        return first[0]
    name = _in_own_case(common[0], code, english)
    return str(_simplified().convert(name)) if code == "zh" else name


def _in_own_case(name: str, code: str, english: Original) -> str:
    word = re.split(r"[ -]", name)[0]
    is_proper = word in english.proper and len(english.proper) == 1 and word != name
    if code in _CAPITALISING or is_proper or len(word) == 1 or word[1:] != word[1:].lower():
        return name
    first = {"I": "ı", "İ": "i"}.get(name[0]) if code in _DOTLESS else None
    return (first or name[0].lower()) + name[1:]


@cache
def _simplified() -> Any:
    import opencc

    return opencc.OpenCC("t2s")
