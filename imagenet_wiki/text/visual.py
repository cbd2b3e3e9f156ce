"""Pick the sentences of an article that say what its subject looks like.

Only their words decide. A visual word is one that the language lists as a word of looks (colour,
surface, shape or material) or as the name of a part (such as "wing" or "handle").
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from string import punctuation

from imagenet_wiki.text.languages.record import LONGEST_SENTENCE, Language, VisualWords
from imagenet_wiki.text.names import without_brackets
from imagenet_wiki.text.sections import Section

_LOWER_CASE_WORD = re.compile(r"\b[a-z]+")
_PUNCTUATION_TO_SPACES = str.maketrans(dict.fromkeys(punctuation + "–—’“”", " "))
# A sentence needs so many different visual words, by where it stands. Outside the lead and the
# sections on appearance, a passing colour says little of the subject.
_WORDS_NEEDED_IN_LEAD = 2
_WORDS_NEEDED_IN_VISUAL_SECTION = 2
_WORDS_NEEDED_ELSEWHERE = 4
# These keep the visual text short: so many sentences after the first, and so long in all.
_MAX_SENTENCES = 4
_MAX_CHARACTERS = 600
# The visual text is no longer than the abstract, but even a stub's gets this much room.
_MIN_CHARACTERS = 200
# This is added to a sentence's length in its score, so that very short ones do not always win.
_LENGTH_SMOOTHING_CHARACTERS = 100
# A sentence's score is halved when so many visual sentences come before it.
_POSITION_OF_HALF_SCORE = 4

Sections = tuple[Section, ...]


def visual_text(sections: Sections, abstract_length: int, language: Language) -> str:
    """Return an article's first sentence, and the few others that best describe appearance.

    They keep the article's order. `abstract_length`, in characters, sets how much room they get.
    """
    opening = first_sentence(sections, language)
    if not opening:
        return ""
    opening = language.visual.without_range(opening)
    room = min(max(abstract_length, _MIN_CHARACTERS), _MAX_CHARACTERS) - len(opening)
    chosen: list[str] = []
    for sentence in visual_sentences(sections, language):
        if len(sentence) < room and len(chosen) < _MAX_SENTENCES:
            chosen.append(sentence)
            room -= len(sentence) + 1
    in_order = [sentence for sentence in _score_sentences(sections, language) if sentence in chosen]
    return " ".join([opening, *in_order])


def first_sentence(sections: Sections, language: Language) -> str:
    """Return the sentence that defines the subject, or "". Sections such as History are skipped."""
    return next((sentence for sentence, _ in _sentences_to_read(sections, language)), "")


def visual_sentences(sections: Sections, language: Language) -> list[str]:
    """Return the sentences after the first that describe appearance, the most telling first."""
    scores = _score_sentences(sections, language)
    return sorted(scores, key=lambda sentence: -scores[sentence])


# An export asks twice for each article: for its visual text, and then for its prompts.
@lru_cache(maxsize=8)
def _score_sentences(sections: Sections, language: Language) -> dict[str, float]:
    """Score each sentence that describes appearance, except the article's first sentence.

    The keys are the sentences in the article's order, cut where they turn to where the subject
    lives or to its history. A higher score means more visual words in less text.
    """
    scores: dict[str, float] = {}
    visual = language.visual
    visual_words = visual.looks | visual.parts
    for whole_sentence, words_needed in islice(_sentences_to_read(sections, language), 1, None):
        if len(whole_sentence) > LONGEST_SENTENCE or not whole_sentence.endswith("."):
            continue
        # Nearly all sentences fail this quick count, before any pattern is tried.
        all_words = whole_sentence.lower().translate(_PUNCTUATION_TO_SPACES).split()
        if len(visual_words.intersection(all_words)) < words_needed:
            continue
        sentence = visual.without_range(whole_sentence)
        text = without_brackets(sentence)
        # Words with a capital do not count: the Black Sea says nothing of colour.
        common_words = set(_LOWER_CASE_WORD.findall(text[:1].lower() + text[1:]))
        visual_count = len(visual_words & common_words)
        looks_count = len(visual.looks & common_words)
        if visual_count < words_needed or not looks_count or visual.other_topic.search(text):
            continue
        # Words of looks count twice.
        density = (visual_count + looks_count) / (len(text) + _LENGTH_SMOOTHING_CHARACTERS)
        # Later sentences tend to be about varieties, the young and details.
        lateness = 1 + len(scores) / _POSITION_OF_HALF_SCORE
        scores.setdefault(sentence, density / words_needed / lateness)
    return scores


def _sentences_to_read(sections: Sections, language: Language) -> Iterator[tuple[str, int]]:
    """Yield each sentence of the sections worth reading, with how many visual words it needs."""
    for section, words_needed in _sections_to_read(sections, language.visual):
        for paragraph in section.paragraphs:
            for sentence in language.grammar.sentences(paragraph):
                yield sentence, words_needed


def _sections_to_read(sections: Sections, words: VisualWords) -> Iterator[tuple[Section, int]]:
    """Yield each section that may describe appearance, with the visual words a sentence needs.

    A subsection is judged by the headings above it too. Sections such as History are left out.
    """
    is_visual = words.visual_heading.search
    is_unrelated = words.unrelated_heading.search
    path: list[Section] = []
    for section in sections:
        parents = [parent for parent in path if parent.heading and parent.level < section.level]
        path = [*parents, section]
        all_headings = " / ".join(step.heading for step in path)
        if not section.heading:
            yield section, _WORDS_NEEDED_IN_LEAD
        elif is_visual(all_headings) and not is_unrelated(section.heading):
            yield section, _WORDS_NEEDED_IN_VISUAL_SECTION
        elif not is_unrelated(all_headings):
            yield section, _WORDS_NEEDED_ELSEWHERE
