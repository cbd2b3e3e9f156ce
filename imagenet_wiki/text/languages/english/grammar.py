"""English words: their endings, and where a phrase or a sentence ends."""

import re
from functools import lru_cache

from imagenet_wiki.text.languages.record import Grammar
from imagenet_wiki.text.names import name_key

_PREPOSITION = re.compile(r" (?:of|in|by|from|on|for|with|about|at|to) ")
_IRREGULAR = {
    "man": "men", "mouse": "mice", "louse": "lice", "goose": "geese", "foot": "feet",
    "tooth": "teeth", "child": "children", "leaf": "leaves", "loaf": "loaves", "lf": "lves",
    "ife": "ives", "fungus": "fungi", "cactus": "cacti", "person": "people",
}  # fmt: skip
# Plurals of nouns that end in "s" themselves, from which `singular` would cut too little.
_PLURALS_OF_NOUNS_IN_S = (
    "atlases", "cactuses", "canvases", "funguses", "gases", "lenses", "rhinoceroses", "thermoses",
)  # fmt: skip
# Spelling does not show whether these letters belong to the noun or to its plural: compare
# "emus" with "walrus", "skis" with "ibis", and "mangoes" with "canoes".
_DOUBTFUL_ENDING = re.compile(r"(?<=[ui])se?$|(?<=o)e$")
_POSSESSIVE = re.compile(r"['’]s\b")
_ENDING = re.compile(r"(?<=...)(?:ing|ed|e|y|i)$")
_STEM_LETTERS = 7
_STOP_WORDS = """
a about after all also an and another any are as at be been being between both but by called can
commonly consisting e especially etc for from has have having in including into is it its known
like made many may more most much not numerous of often on one or other over several some something
sometimes such than that the their them there these they this those through to typically up use used
usually various very was were when where which while who whose with within
"""
# Not after an initial or a short title, such as "J." and "Dr.".
_SENTENCE_END = re.compile(
    r"""\s(?:(?<=\n)|(?:(?<=[a-z0-9)\]"” ][.!?]\s)|(?<=[a-z][.!?]["”]\s))"""
    r"(?<!\b(?:St|Mt|Dr|Mr|vs|No)\.\s)\s*(?=[A-Z]|\[…\]))"
)


@lru_cache(maxsize=2**17)
def stem(word: str) -> str:
    """The matcher does a little worse with nltk's Snowball: see docs/matching-results.md."""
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


def singular_key(name: str) -> str:
    """Return a key that is equal for a name's singular and plural, however they are written.

    "Red Foxes" and "red-fox" have one key, and "cape" and "cap" have two. Case, accents,
    punctuation, spaces and a possessive "'s" are ignored. The key need not be a word. It is
    empty only if the name has no letter or digit.
    """
    key = name_key(_POSSESSIVE.sub("", name))
    if len(key) < 2:
        return key
    if key.endswith(_PLURALS_OF_NOUNS_IN_S):
        key = key.removesuffix("es")
    # `singular` can only guess: it makes "quich" of "quiches". But its guess and the true singular
    # have the same plural, so a trip to the plural and back brings both to one form.
    forms = plurals(singular(key))
    # "people" is also a noun of its own: an English person is not "an English people".
    key = singular(forms[0] if forms[-1].endswith("people") else forms[-1])
    if key.endswith("ie"):
        return key.removesuffix("ie") + "y"
    return _DOUBTFUL_ENDING.sub("", key)


def head_phrase(name: str) -> str:
    """What stands before the first preposition, and so ends with the head noun."""
    return _PREPOSITION.split(name, maxsplit=1)[0]


GRAMMAR = Grammar(
    frozenset(_STOP_WORDS.split()), singular, plurals, stem, head_phrase, _SENTENCE_END, ("()",)
)
