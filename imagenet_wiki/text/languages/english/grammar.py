"""English grammar: plurals, stems, and where a phrase or a sentence ends.

`singular` and `plurals` are the one rule for English plurals. They go by spelling alone, and expect
lower case.
"""

import re
from functools import lru_cache

from imagenet_wiki.text.languages.record import Grammar
from imagenet_wiki.text.names import name_key

_PREPOSITION = re.compile(r" (?:of|in|by|from|on|for|with|about|at|to) ")
# A noun that ends in a key may have a plural that ends in its value.
_IRREGULAR_ENDINGS = {
    "man": "men", "mouse": "mice", "louse": "lice", "goose": "geese", "foot": "feet",
    "tooth": "teeth", "child": "children", "leaf": "leaves", "loaf": "loaves", "lf": "lves",
    "ife": "ives", "fungus": "fungi", "cactus": "cacti", "person": "people",
}  # fmt: skip
# A word with fewer letters, such as "pies", only loses its "s".
_MIN_LETTERS_FOR_IES = 6
# These are plurals of nouns that end in "s" themselves, from which `singular` would cut too little.
_PLURALS_OF_NOUNS_IN_S = (
    "atlases", "cactuses", "canvases", "funguses", "gases", "lenses", "rhinoceroses", "thermoses",
)  # fmt: skip
# Spelling does not show whether these letters belong to the noun or to its plural: compare
# "emus" with "walrus", "skis" with "ibis", and "mangoes" with "canoes".
_DOUBTFUL_ENDING = re.compile(r"(?<=[ui])se?$|(?<=o)e$")
_POSSESSIVE = re.compile(r"['’]s\b")
# A stem loses such an ending if three letters are left.
_STEM_ENDING = re.compile(r"(?<=...)(?:ing|ed|e|y|i)$")
# Cutting a stem to this length makes longer words of one root equal, at the cost of some others.
_STEM_LETTERS = 7
# This bounds the memory that remembered stems take.
_CACHED_STEMS = 2**17
_STOP_WORDS = """
a about after all also an and another any are as at be been being between both but by called can
commonly consisting e especially etc for from has have having in including into is it its known
like made many may more most much not numerous of often on one or other over several some something
sometimes such than that the their them there these they this those through to typically up use used
usually various very was were when where which while who whose with within
"""
_SENTENCE_END = re.compile(
    # A new line, or the space after ".", "!" or "?" and perhaps a quotation mark. The letter before
    # the stop is no capital, so an initial such as "J." ends no sentence.
    r"""\s(?:(?<=\n)|(?:(?<=[a-z0-9)\]"” ][.!?]\s)|(?<=[a-z][.!?]["”]\s))"""
    # Nor does a short title such as "Dr.". A capital or an omission must come next.
    r"(?<!\b(?:St|Mt|Dr|Mr|vs|No)\.\s)\s*(?=[A-Z]|\[…\]))"
)


@lru_cache(maxsize=_CACHED_STEMS)
def stem(word: str) -> str:
    """Return a rough stem that a word's forms share: "stripes" and "striped" give "strip".

    The matcher does a little worse with nltk's Snowball stemmer: see docs/matching-results.md.
    """
    return _STEM_ENDING.sub("", singular(word))[:_STEM_LETTERS]


def singular(name: str) -> str:
    """Take a regular plural's ending off a name: "red foxes" gives "red fox". Others stay."""
    if name.endswith("ies") and len(name) >= _MIN_LETTERS_FOR_IES:
        return name.removesuffix("ies") + "y"
    if name.endswith(("sses", "shes", "ches", "xes")):
        return name.removesuffix("es")
    if name.endswith(("ss", "us", "is")):
        return name
    return name.removesuffix("s")


def plurals(name: str) -> list[str]:
    """Return a name's regular plural, and then an irregular one if its ending allows that.

    The head noun changes: "bird of prey" gives ["birds of prey"], and "leaf" ["leafs", "leaves"].
    """
    head = head_phrase(name)
    if re.search("[^aeiou]y$", head):
        forms = [head.removesuffix("y") + "ies"]
    elif head.endswith(("s", "x", "z", "sh", "ch", "to")):
        forms = [head + "es"]
    else:
        forms = [head + "s"]
    for singular_ending, plural_ending in _IRREGULAR_ENDINGS.items():
        if head.endswith(singular_ending):
            forms.append(head.removesuffix(singular_ending) + plural_ending)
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
    """Return what stands before the first preposition: "large bird of prey" gives "large bird"."""
    return _PREPOSITION.split(name, maxsplit=1)[0]


GRAMMAR = Grammar(
    stop_words=frozenset(_STOP_WORDS.split()),
    singular=singular,
    plurals=plurals,
    stem=stem,
    head_phrase=head_phrase,
    sentence_end=_SENTENCE_END,
    brackets=("()",),
)
