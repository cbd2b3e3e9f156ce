"""English words and names, reduced to what two spellings of them share."""

import re
import unicodedata
from functools import lru_cache

_WORD = re.compile(r"[^\W\d_]{2,}")
_QUALIFIER = re.compile(r"(.+) \(([^()]*)\)")
_PREPOSITION = re.compile(r" (?:of|in|by|from|on|for|with|about|at|to) ")
_IRREGULAR = {
    "man": "men", "mouse": "mice", "louse": "lice", "goose": "geese", "foot": "feet",
    "tooth": "teeth", "child": "children", "leaf": "leaves", "loaf": "loaves", "lf": "lves",
    "ife": "ives", "fungus": "fungi", "cactus": "cacti", "person": "people",
}  # fmt: skip
_ENDING = re.compile(r"(?<=...)(?:ing|ed|e|y|i)$")
_STEM_LETTERS = 7
_STOP_WORDS = """
a about after all also an and another any are as at be been being between both but by called can
commonly consisting e especially etc for from has have having in including into is it its known
like made many may more most much not numerous of often on one or other over several some something
sometimes such than that the their them there these they this those through to typically up use used
usually various very was were when where which while who whose with within
"""
STOP_WORDS = frozenset(_STOP_WORDS.split())


def words(text: str) -> list[str]:
    """In lower case and without accents. Stop words stay."""
    if not text.isascii():
        text = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    return _WORD.findall(text.lower())


def stems(text: str) -> frozenset[str]:
    """The words that carry meaning, without their endings."""
    return stems_of(words(text))


def stems_of(found: list[str]) -> frozenset[str]:
    return frozenset(map(stem, set(found) - STOP_WORDS))


@lru_cache(maxsize=2**17)
def stem(word: str) -> str:
    return _ENDING.sub("", singular(word))[:_STEM_LETTERS]


def singular(name: str) -> str:
    if name.endswith("ies") and len(name) > 5:
        return name[:-3] + "y"
    if name.endswith(("sses", "shes", "ches", "xes")):
        return name[:-2]
    return name[:-1] if name.endswith("s") and not name.endswith(("ss", "us", "is")) else name


def plurals(name: str) -> list[str]:
    """The regular plural, and an irregular one if the ending allows it: `birds of prey`."""
    head = head_phrase(name)
    if re.search("[^aeiou]y$", head):
        forms = [head[:-1] + "ies"]
    else:
        forms = [head + ("es" if head.endswith(("s", "x", "z", "sh", "ch", "to")) else "s")]
    forms += [
        head.removesuffix(one) + many for one, many in _IRREGULAR.items() if head.endswith(one)
    ]
    return [form + name[len(head) :] for form in forms]


def head_phrase(name: str) -> str:
    """What stands before the first preposition, and so ends with the head noun."""
    return _PREPOSITION.split(name, maxsplit=1)[0]


def split_qualifier(title: str) -> tuple[str, str]:
    """`Crane (bird)` is `Crane` and `bird`."""
    found = _QUALIFIER.fullmatch(title) if title.endswith(")") else None
    return (found[1], found[2]) if found else (title, "")
