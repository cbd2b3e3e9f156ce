"""What an article calls its subject, and says that it is, in words fit for a caption."""

import re
from dataclasses import dataclass

from imagenet_wiki.text import Article
from imagenet_wiki.text.languages import language_of
from imagenet_wiki.text.languages.english.captions import (
    NOT_IN_A_NAME,
    is_counted,
    plain_definition,
)
from imagenet_wiki.text.names import without_brackets
from imagenet_wiki.text.opening import read_opening
from imagenet_wiki.text.visual import first_sentence

_MOST_CHARACTERS = 1000
_NAME = re.compile(r"[^\W\d_]{2}[\w'’.-]*(?: [^\W\d_][\w'’.-]*){0,3}")


@dataclass(frozen=True)
class CaptionWords:
    title: str  # as it is written within a sentence, without its qualifier
    names: tuple[str, ...] = ()  # those that the sentence gives
    definition: str = ""  # a phrase such as "a large working dog"
    plural: str = ""  # the subject, if the sentence is of "toucans"
    is_uncountable: bool = False  # "Archery is", and the article speaks of no "archeries"


def read_caption_words(article: Article) -> CaptionWords:
    language, text = language_of(article.language), article.text[: 20 * _MOST_CHARACTERS]
    sentence = without_brackets(first_sentence(article.sections, language)[:_MOST_CHARACTERS])
    opening = read_opening(language.visual.without_range(sentence), language)
    title = _as_written(without_brackets(article.title), text)
    if not any(_is_like(title, name) for name in opening.names()):
        return CaptionWords(title)  # The sentence is about something else.
    # "Salt and pepper shakers" are not also called "salt".
    names = [n for n in opening.names() if _NAME.fullmatch(n) and not NOT_IN_A_NAME.search(n)]
    names = [] if " and " in title else [_as_written(name, text) for name in names]
    definition = plain_definition(opening.definition)
    if opening.number == "plural":
        plural = next((name for name in names if _is_like(title, name)), title)
        return CaptionWords(title, tuple(names), definition, plural)
    has_article = re.match(r"(?i)((in|within) [^,]+, )?(the|an?) ", opening.subject)
    is_bare = not (has_article or is_counted(title, text))
    return CaptionWords(title, tuple(names), definition, is_uncountable=is_bare)


def _as_written(name: str, text: str) -> str:
    """Without the capital that it has only as a title, or at the start of a sentence."""
    lower = name[:1].lower() + name[1:]
    if lower == name:
        return name
    capitals = sum(part[-1:].islower() or part[-1:] == "," for part in text.split(f" {name}")[:-1])
    return lower if text.count(f" {lower}") > capitals else name


def _is_like(title: str, part: str) -> bool:
    """Whether a part of the sentence's subject is the title, or one of its short forms."""
    words = re.findall(r"\w+", title.lower())
    return len(part.split()) <= len(words) + 1 and any(word[:4] in part.lower() for word in words)
