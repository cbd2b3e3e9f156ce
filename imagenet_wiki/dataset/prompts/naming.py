"""What to call a class in a caption, and what kind of thing to say that it is."""

import re
from collections.abc import Iterable, Sequence

from imagenet_wiki.classes import ImageClass
from imagenet_wiki.dataset.prompts.caption_words import CaptionWords
from imagenet_wiki.text.languages import ENGLISH
from imagenet_wiki.text.languages.english.captions import EVERYDAY_KINDS, indefinite_article, same
from imagenet_wiki.text.names import is_latin
from imagenet_wiki.text.opening import defining_nouns

_UNCOUNTED_KINDS = frozenset({"act", "activity", "sport", "liquid", "material"})
_TOO_GENERAL = """entity abstraction object whole artifact instrumentality organism matter substance
    solid thing part unit act commodity"""
_EMPTY_KINDS = frozenset([*_TOO_GENERAL.split(), "physical entity", "living thing"])


def _words(name: str) -> list[str]:
    return [word for part in re.split(r"[ -]", name) if (word := same(part))]


def distinct(names: Iterable[str], but: Iterable[str] = ()) -> list[str]:
    found = dict.fromkeys(map(same, but), "")
    for name in names:
        found.setdefault(same(name), name)
    return list(filter(None, found.values()))


def is_own(title: str, c: ImageClass) -> bool:
    """Whether it is one of the class's names, or spells the first out, as "rose hip" does "hip"."""
    short, whole = set(_words(c.names[0])), set(_words(title))
    spells_out = short < whole and len(whole - short) < 3 and not whole & {"of", "and", "in"}
    return spells_out or same(title) in map(same, c.names)


def is_about(title: str, c: ImageClass) -> bool:
    """Whether an article is of the class, and not of a broader kind or a list."""
    broader = {same(name) for ancestor in c.ancestors for name in ancestor.names}
    is_other = same(title) in broader or ENGLISH.pages.overview_title.match(title)
    return bool(same(title)) and (is_own(title, c) or not is_other)


def main_name(c: ImageClass, topics: Sequence[CaptionWords]) -> str:
    """The title, if it is the class's own. A name that usually means something else comes last."""
    titles = [o.title for o in topics if is_own(o.title, c) and not is_latin(o.title)]
    titles = [_lower_of(title, c.names) for title in titles]
    names = [*titles, c.names[0], *(name for name in c.names[1:] if not is_latin(name))]
    # Senses are not ranked by use among rare words, so only a name of two words is a sure one.
    fuller = [name for name in names if len(_words(name)) > 1 and not is_ambiguous(name, c)]
    if not is_ambiguous(names[0], c):
        return names[0]
    usual = [name for name in names[: len(titles) + 1] if not is_ambiguous(name, c)]
    return (usual + fuller + names)[0]


def _lower_of(title: str, names: Iterable[str]) -> str:
    """Older articles write "the Ostrich", and lists "Painted Bunting"."""
    return max(name for name in [title, *names] if name.lower() == title.lower())


def other_names(c: ImageClass, topics: Sequence[CaptionWords], said: Sequence[str]) -> list[str]:
    """Those that add a word of their own, and do not usually mean something else."""
    given = [*c.names, *(name for topic in topics[:1] for name in topic.names)]
    broader = [name for ancestor in c.ancestors for name in ancestor.names]
    return [
        name
        for name in distinct(given, but=[*said, *broader])
        if not (is_latin(name) or is_ambiguous(name, c) or set(_words(name)) < set(_words(said[0])))
    ]


def is_ambiguous(name: str, c: ImageClass) -> bool:
    ranks = {same(own): sense.rank for own, sense in zip(c.names, c.senses, strict=False)}
    return ranks.get(same(name), 1) > 1


def kinds(c: ImageClass, topics: Sequence[CaptionWords]) -> tuple[str, str]:
    """The nearest kind, and the everyday one. Either may be nothing."""
    above = [name for ancestor in c.ancestors for name in ancestor.names[:1]]
    nearest = next((name for name in above[:1] if name not in _EMPTY_KINDS), "")
    if not above:  # A class from a bare list has only its definitions to go by.
        definitions = [c.gloss, *(topic.definition for topic in topics)]
        found = (defining_nouns(definition, ENGLISH) for definition in definitions)
        nouns = (ENGLISH.grammar.singular(phrases[-1][-1]) for phrases in found if phrases)
        above = ["bird" if noun.endswith("bird") else noun for noun in nouns]
    everyday = next((name for name in above if name in EVERYDAY_KINDS), "")
    return nearest, everyday


def with_article(name: str, c: ImageClass, topics: Sequence[CaptionWords]) -> str:
    """As in "a zebra" and "an okapi", but "jeans", "archery" and "Digitalis purpurea" have none."""
    above = {ancestor.names[0] for ancestor in c.ancestors if ancestor.names}
    own = [topic for topic in topics if same(topic.title) == same(name)]
    last = name.split(" of ")[0].split()[-1]
    if c.group != "other" and not is_latin(name):
        return f"{indefinite_article(name)} {name}"
    if above & _UNCOUNTED_KINDS:
        is_bare = True
    else:
        is_bare = own[0].is_uncountable if own else not above and "ing " in f"{name} "
    is_bare |= last.endswith("s") and any(name == topic.plural for topic in own)
    if is_bare or is_latin(name) or re.search(r"[^suioa']s$|[^aeiou]os$", last):
        return name
    return f"{indefinite_article(name)} {name}"
