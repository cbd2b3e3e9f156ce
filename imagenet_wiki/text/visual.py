"""The part of an article that says what its subject looks like, chosen by its words alone."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from string import punctuation

from imagenet_wiki.text.languages.record import LONGEST_SENTENCE, Language, VisualWords
from imagenet_wiki.text.names import without_brackets
from imagenet_wiki.text.sections import Section

_WORD = re.compile(r"\b[a-z]+")
_SPACED = str.maketrans(dict.fromkeys(punctuation + "–—’“”", " "))
# How many different visual words a sentence needs, by where it stands.
_IN_VISUAL_SECTION, _IN_LEAD, _ELSEWHERE = 2, 2, 4
_MOST_DESCRIPTIONS, _MOST_CHARACTERS, _CHARACTERS_FOR_A_STUB = 4, 600, 200

Sections = tuple[Section, ...]


def visual_text(sections: Sections, abstract_length: int, language: Language) -> str:
    """What the subject is, then the few sentences that say most of its appearance, in order."""
    if not (opening := first_sentence(sections, language)):
        return ""
    kept, found = [language.visual.without_range(opening)], _described(sections, language)
    room = min(max(abstract_length, _CHARACTERS_FOR_A_STUB), _MOST_CHARACTERS) - len(kept[0])
    for sentence in descriptions(sections, language):
        if len(sentence) < room and len(kept) <= _MOST_DESCRIPTIONS:
            kept.append(sentence)
            room -= len(sentence) + 1
    return " ".join([kept[0], *(sentence for sentence in found if sentence in kept[1:])])


def first_sentence(sections: Sections, language: Language) -> str:
    """The one that defines the subject."""
    return next((sentence for sentence, _ in _sentences(sections, language)), "")


def descriptions(sections: Sections, language: Language) -> list[str]:
    """The later sentences that describe appearance, those that say most first."""
    found = _described(sections, language)
    return sorted(found, key=lambda sentence: -found[sentence])


@lru_cache(maxsize=8)  # An export asks for the visual text, and then for the prompts.
def _described(sections: Sections, language: Language) -> dict[str, float]:
    """In the article's order, each with its worth."""
    found: dict[str, float] = {}
    visual, telling = language.visual, language.visual.looks | language.visual.parts
    for whole, needed in islice(_sentences(sections, language), 1, None):
        if len(whole) > LONGEST_SENTENCE or not whole.endswith("."):
            continue
        if len(telling.intersection(whole.lower().translate(_SPACED).split())) < needed:
            continue  # Nearly all end here, before any pattern is tried.
        said = without_brackets(sentence := visual.without_range(whole))
        # Not the words that have a capital: the Black Sea says nothing of colour.
        common = set(_WORD.findall(said[:1].lower() + said[1:]))
        count, looks = len(telling & common), len(visual.looks & common)
        if count >= needed and looks and not visual.not_of_looks.search(said):
            # Later sentences are of varieties, the young and details; long ones say less a word.
            worth = (count + looks) / (len(said) + 100) / needed / (1 + len(found) / 4)
            found.setdefault(sentence, worth)
    return found


def _sentences(sections: Sections, language: Language) -> Iterator[tuple[str, int]]:
    for section, needed in _sections(sections, language.visual):
        for paragraph in section.paragraphs:
            yield from ((sentence, needed) for sentence in language.grammar.sentences(paragraph))


def _sections(sections: Sections, words: VisualWords) -> Iterator[tuple[Section, int]]:
    """Each section worth reading, with the visual words that its sentences need."""
    above: list[Section] = []
    is_visual, is_unrelated = words.visual_heading.search, words.unrelated_heading.search
    for section in sections:
        above = [*(s for s in above if s.heading and s.level < section.level), section]
        headings = " / ".join(s.heading for s in above)
        if not section.heading:
            yield section, _IN_LEAD
        elif is_visual(headings) and not is_unrelated(section.heading):
            yield section, _IN_VISUAL_SECTION
        elif not is_unrelated(headings):
            yield section, _ELSEWHERE
