"""Guess which argument of a template is prose, when we have no rule for the template.

Many only wrap some words: `It is {{odd|bright red}} above.` reads "It is bright red above." The
guess goes by the arguments, and by the template's place in its sentence. Arguments are keyed by
their names, and the positional ones by "1", "2" and so on.

A silent template is one that is known to add no words of its own, such as a note to editors. It
may still wrap the words that it doubts.
"""

import re
from typing import NamedTuple

from imagenet_wiki.text.languages import Language
from imagenet_wiki.text.marks import DEFERRED, DROPPED, LOST_WORDS, SEPARATOR, SKIPPED_WORDS

# So much text on each side of a template is read to judge its place.
NEARBY_CHARACTERS = 100
# A longer template is a box or a figure, and is not worth parsing.
_MAX_TEMPLATE_CHARACTERS = 20_000
# A long argument is judged by its start and its end alone, which bounds the time.
_ARGUMENT_START_CHARACTERS = 300
_ARGUMENT_END_CHARACTERS = 100
# An argument with fewer words is not taken for a sentence, even if it ends in a full stop.
_MIN_SENTENCE_WORDS = 3
# Two arguments that share so many first letters count as forms of one word: "tibia", "tibiae".
_STEM_LETTERS = 3

_PROSE_ARGUMENT_NAMES = ("text", "content", "quote")
# This finds an argument that has one of those names or a number, or has no name at all.
_POSSIBLE_PROSE_ARGUMENT = re.compile(
    rf"\|(?:\s*+(?:{'|'.join(_PROSE_ARGUMENT_NAMES)}|[1-9])\s*+=|[^|=]++(?:\||\Z))", re.IGNORECASE
)
# This matches the marks and placeholders of earlier passes, emphasis and tags.
_MARKUP = re.compile(
    rf"[{DROPPED}{SEPARATOR}{LOST_WORDS}{SKIPPED_WORDS}]|{DEFERRED.pattern}|''+|<[^<>]*+>"
)
_WORD = re.compile(r"(?<![\w/-])[^\W\d_]{2,}+(?![\w/])")
# This finds an address, a file's name, a size such as 200px, or a prefix such as "Category:".
_NOT_PROSE = re.compile(
    r"//|\.(?:jpe?g|png|gif|svg|og[gva]|webm|pdf|html?)\b|[0-9](?:px|em)\b|\A\s*+[\w-]+:[^ ]",
    re.IGNORECASE,
)
_SETTING = re.compile(r"yes|no|on|off|true|false|left|right|cent(?:er|re)|none|link|ref")
_SENTENCE_END_OR_LIST = re.compile(r"[.!?][\"”)]?\s*+\Z|\n\*")
_LIST_MARKER = re.compile(r"[*#:;]+ ?")


class Surroundings(NamedTuple):
    """The wikitext near a template, on each side."""

    before: str = ""
    after: str = ""


def may_wrap_prose(wikitext: str) -> bool:
    """Say quickly whether a template without a rule is worth parsing for an argument of prose."""
    if len(wikitext) > _MAX_TEMPLATE_CHARACTERS:
        return False
    return bool(_POSSIBLE_PROSE_ARGUMENT.search(wikitext))


def find_prose_argument(
    name: str, arguments: dict[str, str], around: Surroundings, language: Language
) -> str | None:
    """Return the key of the argument that a reader most likely sees, or None if there is none.

    `name` is the template's, and `arguments` holds the wikitext of each argument.
    """
    texts = {key: _argument_text(wikitext) for key, wikitext in arguments.items()}
    key = _best_candidate(texts)
    if key is None:
        return None
    is_silent = language.templates.is_silent(name)
    is_named_as_prose = not key.isdecimal()
    if is_silent and is_named_as_prose:
        return key
    before = _without_markup(around.before.rpartition("\n")[2]).lstrip()
    after = _without_markup(around.after.partition("\n")[0]).rstrip()
    is_alone_on_its_line = not before and not after
    if is_alone_on_its_line:
        return key if _is_sentence(texts[key]) and not is_silent else None
    if before.endswith((".", ",", ";", "!", "?")) and not _LIST_MARKER.fullmatch(before):
        # The template stands where a footnote does.
        return None
    if is_named_as_prose:
        return key
    return key if _fits_sentence(key, texts, before, after, is_silent, language) else None


def _best_candidate(texts: dict[str, str]) -> str | None:
    """Return the key of an argument named as prose, such as `text`, or else of the wordiest one.

    Only positional arguments compete by their words. Return None if none looks like prose.
    """
    for key, text in texts.items():
        if text and key.lower() in _PROSE_ARGUMENT_NAMES:
            return key
    candidates = [key for key, text in texts.items() if key.isdecimal() and _looks_like_prose(text)]
    # In a tie the later one wins, since a link's label follows its target.
    return max(reversed(candidates), key=lambda key: _count_words(texts[key]), default=None)


def _fits_sentence(
    key: str, texts: dict[str, str], before: str, after: str, is_silent: bool, language: Language
) -> bool:
    """Say whether the positional argument `texts[key]` belongs in the sentence around its template.

    `before` and `after` are the plain text on each side of the template, within its line.
    """
    text = texts[key]
    if language.gaps.needs_number(before, after) and not re.search("[0-9]", text):
        # The argument only names a figure that is kept elsewhere: "about {{data|mass}} kg".
        return False
    is_needed = language.gaps.needs_words(before, after) or bool(_LIST_MARKER.fullmatch(before))
    # A template in a heading is usually an anchor, whose argument is not shown.
    is_in_heading = before.startswith("=") and after.endswith("=")
    if is_silent or is_in_heading:
        return is_needed
    if _count_words(text) < 2:
        is_listed = before.endswith((", ", ": ")) and after.startswith((",", " and ", " or "))
        return (is_needed or is_listed) and _is_label(key, texts)
    is_attached_to_a_word = before[-1:].isalnum() or before.endswith(")")
    if is_attached_to_a_word:
        return False
    is_between_sentences = before.endswith(". ") and not re.match(r" [a-z]|[,.]", after)
    return _is_sentence(text) or not is_between_sentences


def has_prose_beside(key: str, arguments: dict[str, str]) -> tuple[bool, bool]:
    """Say whether other positional arguments hold prose: (any before `key`, any after it).

    Another form of the same words, such as a link's target, does not count. A named argument has
    nothing before or after it.
    """
    if not key.isdecimal():
        return False, False
    texts = {
        int(name): _argument_text(wikitext)
        for name, wikitext in arguments.items()
        if name.isdecimal()
    }
    kept_position = int(key)
    kept_text = texts[kept_position].lower()
    positions = [
        position
        for position, text in texts.items()
        if _looks_like_prose(text) and text[:_STEM_LETTERS].lower() not in kept_text
    ]
    return (
        any(position < kept_position for position in positions),
        any(position > kept_position for position in positions),
    )


def _argument_text(wikitext: str) -> str:
    """Return enough of an argument to judge it by: no markup, and no middle if it is long."""
    if len(wikitext) >= _ARGUMENT_START_CHARACTERS + _ARGUMENT_END_CHARACTERS:
        wikitext = f"{wikitext[:_ARGUMENT_START_CHARACTERS]} {wikitext[-_ARGUMENT_END_CHARACTERS:]}"
    return _without_markup(wikitext).strip()


def _without_markup(wikitext: str) -> str:
    return _MARKUP.sub("", wikitext).replace("&nbsp;", " ")


def _count_words(text: str) -> int:
    return len(_WORD.findall(text))


def _is_sentence(text: str) -> bool:
    """Say whether text has a few words, and either ends as a sentence does or holds a list."""
    return _count_words(text) >= _MIN_SENTENCE_WORDS and bool(_SENTENCE_END_OR_LIST.search(text))


def _looks_like_prose(text: str) -> bool:
    """Say whether text has a word, and is no address, file name, size or setting such as "left"."""
    return bool(_WORD.search(text)) and not (_NOT_PROSE.search(text) or _SETTING.fullmatch(text))


def _is_label(key: str, texts: dict[str, str]) -> bool:
    """Say whether the one-word argument `texts[key]` is a word to show, and not a code.

    It is if it is the only positional argument, or a later form of the first: `tibia|tibiae`.
    """
    positional = [text for name, text in texts.items() if name.isdecimal() and text]
    if len(positional) == 1:
        return True
    stem = positional[0][:_STEM_LETTERS].lower()
    return key != "1" and texts[key].lower().startswith(stem)
