"""The words for a class in a caption: its other names, its kind, and whether it takes "a".

`captions` holds what each of the class's own articles calls its subject, and may be empty.
"""

import re
from collections.abc import Iterable, Sequence

from imagenet_wiki.classes import ImageClass
from imagenet_wiki.classes.curated import curated_line
from imagenet_wiki.dataset.prompts.caption_words import CaptionWords
from imagenet_wiki.dataset.prompts.list_names import word_keys
from imagenet_wiki.text.languages import ENGLISH
from imagenet_wiki.text.languages.english.captions import (
    COUNTABLE_KINDS,
    EVERYDAY_KINDS,
    indefinite_article,
    may_be_plural_or_mass,
)
from imagenet_wiki.text.languages.english.grammar import singular_key
from imagenet_wiki.text.names import is_latin
from imagenet_wiki.text.opening import defining_nouns

# To call a class "a type of" one of these says nothing.
_TOO_GENERAL_KINDS = frozenset({
    "entity", "physical entity", "abstraction", "object", "whole", "artifact", "instrumentality",
    "organism", "living thing", "matter", "substance", "solid", "thing", "part", "unit", "act",
    "commodity",
})  # fmt: skip
# A name of only letters, spaces, hyphens and apostrophes. Any other, such as "Cheese, blue" or
# "Weight limit (3t)", is a label and no noun.
_PLAIN_NAME = re.compile(r"[^\W\d_](?:[^\W_]|[ '’.-])*")


def distinct_names(names: Iterable[str], excluding: Iterable[str] = ()) -> list[str]:
    """Return the names in order, without repeats in any spelling, and without `excluding`."""
    seen = set(map(singular_key, excluding))
    distinct = []
    for name in names:
        if name and singular_key(name) not in seen:
            distinct.append(name)
        seen.add(singular_key(name))
    return distinct


def is_about_class(title: str, c: ImageClass) -> bool:
    """Say whether an article with this title is about the class, not a broader kind or a list."""
    key = singular_key(title)
    if not key:
        return False
    if key in map(singular_key, (c.name, *c.names)):
        return True
    is_ancestor = key in map(singular_key, _ancestor_names(c))
    return not is_ancestor and not ENGLISH.pages.overview_title.match(title)


def listed_synonyms(c: ImageClass, already_said: Sequence[str]) -> list[str]:
    """Return the further names that a class's own list gives it, for "also called".

    WordNet's and Wikipedia's are never used, since no rule can tell "Danaus plexippus" and "wood
    pussy" from a name that people use. Left out too are the names in `already_said`, Latin names,
    and the pieces of the class's name that were split off to be looked up.
    """
    if c.given:
        names = c.given.names
    elif c.meaning:
        return []  # Its names are mixed with WordNet's.
    else:
        names = c.names
    own_words = set(word_keys(c.name))
    return [
        name
        for name in distinct_names(names, excluding=[*already_said, *_ancestor_names(c)])
        if not is_latin(name) and not set(word_keys(name)) <= own_words
    ]


def nearest_kind(c: ImageClass) -> str:
    """Return the class's parent, such as "equine" for a zebra, or "" if it is not worth saying.

    An inferred parent is never returned: only an everyday kind is sure enough to be said then.
    """
    if c.inferred_by or not c.ancestors:
        return ""
    kind = c.ancestors[0].names[0]
    return "" if kind in _TOO_GENERAL_KINDS else kind


def everyday_kind(c: ImageClass, captions: Sequence[CaptionWords]) -> str:
    """Return the kind that people would caption the class with, such as "mammal", or ""."""
    kinds = [ancestor.names[0] for ancestor in c.ancestors]
    if not kinds:
        # A class from a bare list has only its definitions to go by.
        definitions = [c.gloss, *(caption.definition for caption in captions)]
        kinds = [_defining_noun(definition) for definition in definitions]
    elif c.group != "plant":
        kinds = [kind for kind in kinds if kind != "plant"]  # WordNet calls a factory so too.
    return next((kind for kind in kinds if kind in EVERYDAY_KINDS), "")


def with_indefinite_article(
    name: str, c: ImageClass, captions: Sequence[CaptionWords], kinds: Sequence[str]
) -> str:
    """Return "a zebra" or "an okapi". A name that is not known to take "a" is returned as it is.

    `kinds` are those that the class is said to be of, beside its ancestors.
    """
    if _is_countable(name, c, captions, kinds):
        return f"{indefinite_article(name)} {name}"
    return name


def _is_countable(
    name: str, c: ImageClass, captions: Sequence[CaptionWords], kinds: Sequence[str]
) -> bool:
    """Say whether a name of the class is known to be a singular noun that can be counted."""
    if line := curated_line(c):
        return not line.is_bare
    if is_latin(name) or not _PLAIN_NAME.fullmatch(name):
        return False
    all_kinds = {*kinds, *(ancestor.names[0] for ancestor in c.ancestors)}
    if may_be_plural_or_mass(name, is_animal="animal" in all_kinds):
        return False
    if "animal" in all_kinds:
        return True
    for caption in captions:
        if singular_key(caption.title) == singular_key(name) and caption.is_countable is not None:
            return caption.is_countable
    return not all_kinds.isdisjoint(COUNTABLE_KINDS)


def _defining_noun(definition: str) -> str:
    """Return the noun that a definition turns on, or "": "dog" for "a large working dog"."""
    phrases = defining_nouns(definition, ENGLISH)
    if not phrases:
        return ""
    noun = ENGLISH.grammar.singular(phrases[-1][-1])
    return "bird" if noun.endswith("bird") else noun  # A songbird or a seabird is a bird.


def _ancestor_names(c: ImageClass) -> list[str]:
    return [name for ancestor in c.ancestors for name in ancestor.names]
