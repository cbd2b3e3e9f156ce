"""The words that an article gives a caption: how its title is written, and if it is counted.

This reads a rendered article, whose whole text shows whether a name keeps its capital and takes
"a". What the article is about is the matcher's question, which matching/lead.py answers from
wikitext. Both take the first sentence apart with text/opening.py.
"""

import re
from dataclasses import dataclass

from imagenet_wiki.text import Article
from imagenet_wiki.text.languages import language_of
from imagenet_wiki.text.languages.english.captions import is_countable, plain_definition
from imagenet_wiki.text.names import without_brackets
from imagenet_wiki.text.opening import read_opening
from imagenet_wiki.text.visual import first_sentence

# These two bound the time that a very long article takes.
_MAX_SENTENCE_CHARACTERS = 1000
_MAX_TEXT_CHARACTERS = 20_000
# Two words count as one if this many first letters agree, so that "toucans" matches "Toucan".
_WORD_START_LETTERS = 4

# These find a subject that starts with "a" or "an", or with "the", perhaps after "In music, ".
_STARTS_WITH_A = re.compile(r"(?i)((in|within) [^,]+, )?an? ")
_STARTS_WITH_THE = re.compile(r"(?i)((in|within) [^,]+, )?the ")


@dataclass(frozen=True)
class CaptionWords:
    """What an article calls its subject, and says that it is, in words fit for a caption."""

    title: str  # as it is written within a sentence, without its qualifier
    definition: str = ""  # a phrase such as "a large working dog"
    # Whether the title takes "a", or None if the article does not show that.
    is_countable: bool | None = None


def read_caption_words(article: Article) -> CaptionWords:
    """Read an article's title and first sentence.

    If that sentence is about something other than the title, only the title is filled in.
    """
    language = language_of(article.language)
    text = article.text[:_MAX_TEXT_CHARACTERS]
    sentence = first_sentence(article.sections, language)[:_MAX_SENTENCE_CHARACTERS]
    opening = read_opening(language.visual.without_range(without_brackets(sentence)), language)
    title = _case_within_sentence(without_brackets(article.title), text)
    if not any(_resembles_title(name, title) for name in opening.names()):
        return CaptionWords(title)

    definition = plain_definition(opening.definition)
    if _STARTS_WITH_A.match(opening.subject) or is_countable(title, text):
        return CaptionWords(title, definition, is_countable=True)
    if opening.number == "plural":  # "Toucans are" shows nothing of "toucan".
        return CaptionWords(title, definition)
    # "The accordion is" speaks of a kind of thing, and "The Eiffel Tower is" of a single one.
    is_kind = bool(_STARTS_WITH_THE.match(opening.subject)) and title.islower()
    return CaptionWords(title, definition, is_countable=is_kind)


def _case_within_sentence(name: str, text: str) -> str:
    """Return the name with a small first letter, if `text` mostly writes it so within sentences."""
    lowered = name[:1].lower() + name[1:]
    if lowered == name:
        return name
    # A capital counts only after a small letter or a comma, where no sentence starts.
    texts_before_name = text.split(f" {name}")[:-1]
    capital_uses = sum(before[-1:].islower() or before[-1:] == "," for before in texts_before_name)
    return lowered if text.count(f" {lowered}") > capital_uses else name


def _resembles_title(name: str, title: str) -> bool:
    """Say whether a name shares a word with the title, and is at most one word longer."""
    title_words = re.findall(r"\w+", title.lower())
    if len(name.split()) > len(title_words) + 1:
        return False
    return any(word[:_WORD_START_LETTERS] in name.lower() for word in title_words)
