"""What to call a class in a caption, and what kind of thing to say that it is.

`captions` holds what each of the class's own articles calls its subject, and may be empty.
`same(name)` is a key that two spellings of a name share, and its plural too.
"""

import re
from collections.abc import Iterable, Sequence

from imagenet_wiki.classes import ImageClass
from imagenet_wiki.dataset.prompts.caption_words import CaptionWords
from imagenet_wiki.text.languages import ENGLISH
from imagenet_wiki.text.languages.english.captions import EVERYDAY_KINDS, indefinite_article
from imagenet_wiki.text.languages.english.grammar import singular_key
from imagenet_wiki.text.names import is_latin
from imagenet_wiki.text.opening import defining_nouns

# A class below one of these takes no "a" or "an": "a photo of judo".
_UNCOUNTABLE_ANCESTORS = frozenset({"act", "activity", "sport", "liquid", "material"})
# To call a class "a type of" one of these says nothing.
_TOO_GENERAL_KINDS = frozenset({
    "entity", "physical entity", "abstraction", "object", "whole", "artifact", "instrumentality",
    "organism", "living thing", "matter", "substance", "solid", "thing", "part", "unit", "act",
    "commodity",
})  # fmt: skip

# A title that adds more words to a name, or one of these words, is about something else.
_MAX_ADDED_WORDS = 2
_JOINING_WORDS = frozenset({"of", "and", "in"})

# This finds "jeans" and "tacos", but not "glass", "octopus", "iris" or "canvas".
_PLURAL_ENDING = re.compile(r"[^suioa']s$|[^aeiou]os$")


def distinct_names(names: Iterable[str], excluding: Iterable[str] = ()) -> list[str]:
    """Return the names in order, without repeats in any spelling, and without `excluding`."""
    seen = set(map(singular_key, excluding))
    distinct = []
    for name in names:
        if name and singular_key(name) not in seen:
            distinct.append(name)
        seen.add(singular_key(name))
    return distinct


def is_about_class(title: str, image_class: ImageClass) -> bool:
    """Say whether an article with this title is about the class, not a broader kind or a list."""
    if not singular_key(title):
        return False
    if _is_class_name(title, image_class):
        return True
    is_ancestor = singular_key(title) in map(singular_key, _ancestor_names(image_class))
    return not is_ancestor and not ENGLISH.pages.overview_title.match(title)


def choose_main_name(image_class: ImageClass, captions: Sequence[CaptionWords]) -> str:
    """Return the best name to call the class by.

    That is its article's title, if the title is one of its names, and otherwise its first name.
    A name that usually means something else gives way to a fuller one: "cairn terrier" for "cairn".
    """
    titles = [
        _prefer_lower_case(caption.title, image_class.names)
        for caption in captions
        if _is_class_name(caption.title, image_class) and not is_latin(caption.title)
    ]
    preferred = [*titles, image_class.names[0]]
    for name in preferred:
        if not is_ambiguous(name, image_class):
            return name
    # WordNet does not rank a rare word's meanings by use, so only a name of several words is sure.
    for name in image_class.names[1:]:
        if len(_word_keys(name)) > 1 and not is_latin(name) and not is_ambiguous(name, image_class):
            return name
    return preferred[0]


def find_other_names(
    image_class: ImageClass, captions: Sequence[CaptionWords], already_said: Sequence[str]
) -> list[str]:
    """Return further names for "also called", from the class and from its first article.

    `already_said` has the names that other prompts use, with the main name first. Left out are
    Latin names, the names of ancestors, those that usually mean something else, and mere parts of
    the main name.
    """
    names = list(image_class.names)
    if captions:
        names += captions[0].names
    main_words = set(_word_keys(already_said[0]))
    return [
        name
        for name in distinct_names(names, excluding=[*already_said, *_ancestor_names(image_class)])
        if not is_latin(name)
        and not is_ambiguous(name, image_class)
        and not set(_word_keys(name)) < main_words
    ]


def is_ambiguous(name: str, image_class: ImageClass) -> bool:
    """Say whether WordNet has a more usual meaning for this name of the class."""
    senses = zip(image_class.names, image_class.senses, strict=False)
    rank_by_name = {singular_key(own_name): sense.rank for own_name, sense in senses}
    return rank_by_name.get(singular_key(name), 1) > 1


def find_kinds(image_class: ImageClass, captions: Sequence[CaptionWords]) -> tuple[str, str]:
    """Return the class's nearest kind and its everyday kind: "equine" and "mammal" for a zebra.

    Either is "" if there is none worth saying.
    """
    kinds = [ancestor.names[0] for ancestor in image_class.ancestors if ancestor.names]
    nearest = kinds[0] if kinds and kinds[0] not in _TOO_GENERAL_KINDS else ""
    if not kinds:
        # A class from a bare list has only its definitions to go by.
        definitions = [image_class.gloss, *(caption.definition for caption in captions)]
        kinds = [_defining_noun(definition) for definition in definitions]
    everyday = next((kind for kind in kinds if kind in EVERYDAY_KINDS), "")
    return nearest, everyday


def with_indefinite_article(
    name: str, image_class: ImageClass, captions: Sequence[CaptionWords]
) -> str:
    """Return "a zebra" or "an okapi", but "jeans" and "Digitalis purpurea" as they are."""
    if is_latin(name):
        return name
    # An animal or a plant can always be counted, however its name ends.
    if image_class.group == "other" and _is_plural_or_uncountable(name, image_class, captions):
        return name
    return f"{indefinite_article(name)} {name}"


def _is_plural_or_uncountable(
    name: str, image_class: ImageClass, captions: Sequence[CaptionWords]
) -> bool:
    """Say whether a name takes no "a", by its ending, the class's ancestors or its own article."""
    own_captions = [
        caption for caption in captions if singular_key(caption.title) == singular_key(name)
    ]
    main_noun = name.split(" of ")[0].split()[-1]
    if _PLURAL_ENDING.search(main_noun):
        return True
    if main_noun.endswith("s") and any(name == caption.plural for caption in own_captions):
        return True
    ancestors = {ancestor.names[0] for ancestor in image_class.ancestors if ancestor.names}
    if ancestors & _UNCOUNTABLE_ANCESTORS:
        return True
    if own_captions:
        return own_captions[0].is_uncountable
    # With nothing else to go by, a word in -ing is an activity, as in "playing cello".
    return not ancestors and "ing " in f"{name} "


def _is_class_name(title: str, image_class: ImageClass) -> bool:
    """Say whether a title is a name of the class, or spells the first out: "rose hip" for "hip"."""
    if singular_key(title) in map(singular_key, image_class.names):
        return True
    name_words = set(_word_keys(image_class.names[0]))
    title_words = set(_word_keys(title))
    return (
        name_words < title_words
        and len(title_words - name_words) <= _MAX_ADDED_WORDS
        and not title_words & _JOINING_WORDS
    )


def _prefer_lower_case(title: str, names: Iterable[str]) -> str:
    """Return the title, or one of `names` that is the same but has lower case sooner.

    Older articles write "the Ostrich", and some lists write "Painted Bunting".
    """
    # Lower-case letters sort after capitals.
    return max(name for name in [title, *names] if name.lower() == title.lower())


def _defining_noun(definition: str) -> str:
    """Return the noun that a definition turns on, or "": "dog" for "a large working dog"."""
    phrases = defining_nouns(definition, ENGLISH)
    if not phrases:
        return ""
    noun = ENGLISH.grammar.singular(phrases[-1][-1])
    return "bird" if noun.endswith("bird") else noun  # A songbird or a seabird is a bird.


def _ancestor_names(image_class: ImageClass) -> list[str]:
    return [name for ancestor in image_class.ancestors for name in ancestor.names]


def _word_keys(name: str) -> list[str]:
    """Return the `same` key of each word of a name."""
    return [key for key in map(singular_key, re.split(r"[ -]", name)) if key]
