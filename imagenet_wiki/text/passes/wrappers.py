"""Find the prose in a template that has no rule, by its arguments and its place in the sentence."""

import re
from typing import NamedTuple

from imagenet_wiki.text.languages import Language

REACH = 100  # How many characters on each side of a template are its place.
_LONGEST = 20_000  # Characters. What is longer is a box or a figure, and not worth parsing.
_PROSE_NAMES = ("text", "content", "quote")
_HAS_CANDIDATE = re.compile(
    rf"\|(?:\s*+(?:{'|'.join(_PROSE_NAMES)}|[1-9])\s*+=|[^|=]++(?:\||\Z))", re.IGNORECASE
)
_MARKUP = re.compile(r"[\x01\x02\x08\x0e]|\x06[0-9]+\x07|''+|<[^<>]*+>")
_WORD = re.compile(r"(?<![\w/-])[^\W\d_]{2,}+(?![\w/])")
_NOT_PROSE = re.compile(
    r"//|\.(?:jpe?g|png|gif|svg|og[gva]|webm|pdf|html?)\b|[0-9](?:px|em)\b|\A\s*+[\w-]+:[^ ]",
    re.IGNORECASE,
)
_SETTING = re.compile(r"yes|no|on|off|true|false|left|right|cent(?:er|re)|none|link|ref")
_SENTENCE = re.compile(r"[.!?][\"”)]?\s*+\Z|\n\*")
_ITEM = re.compile(r"[*#:;]+ ?")


class Place(NamedTuple):
    """The wikitext near a template, on each side."""

    before: str = ""
    after: str = ""


def may_wrap(source: str) -> bool:
    """Whether a template without a rule is worth parsing for prose."""
    return len(source) <= _LONGEST and bool(_HAS_CANDIDATE.search(source))


def prose_argument(
    name: str, arguments: dict[str, str], place: Place, language: Language
) -> str | None:
    """The name of the argument that a reader most likely sees, given the wikitext of each."""
    before = _plain(place.before.rpartition("\n")[2]).lstrip()
    after = _plain(place.after.partition("\n")[0]).rstrip()
    values = {key: _plain(_ends(value)).strip() for key, value in arguments.items()}
    named = next((key for key in values if key.lower() in _PROSE_NAMES and values[key]), None)
    is_note, holes = language.templates.is_silent(name), language.holes
    if named and is_note:
        return named
    candidates = [key for key in values if key.isdecimal() and _is_prose(values[key])]
    # Of a target and its label, the label is the later one.
    key = named or max(reversed(candidates), key=lambda key: _words(values[key]), default=None)
    if key is None:
        return None
    value = values[key]
    is_sentence = _words(value) > 2 and bool(_SENTENCE.search(value))
    if not before and not after:
        return key if is_sentence and not is_note else None
    if before[-1:] in (".", ",", ";", "!", "?") and not _ITEM.fullmatch(before):
        return None  # It stands where a footnote does.
    if named:
        return key
    if holes.is_a_number(before, after) and not re.search("[0-9]", value):
        return None  # The key to a figure that is kept elsewhere: "about {{data|mass}} kg".
    is_wanted = holes.is_needed(before, after) or bool(_ITEM.fullmatch(before))
    if is_note or (before.startswith("=") and after.endswith("=")):  # Anchors stand in headings.
        return key if is_wanted else None
    if _words(value) < 2:
        is_listed = before.endswith((", ", ": ")) and after.startswith((",", " and ", " or "))
        return key if (is_wanted or is_listed) and _is_label(key, values) else None
    is_attached = before[-1:].isalnum() or before[-1:] == ")"
    is_between_sentences = before.endswith(". ") and not re.match(r" [a-z]|[,.]", after)
    return None if is_attached or (is_between_sentences and not is_sentence) else key


def has_prose_beside(key: str, arguments: dict[str, str]) -> tuple[bool, bool]:
    """Say whether a reader may also see words of an argument before this one, and after it.

    Another form of the same words, such as a link's target, does not count.
    """
    if not key.isdecimal():
        return False, False
    values = {int(k): _plain(_ends(v)).strip() for k, v in arguments.items() if k.isdecimal()}
    kept = values[int(key)].lower()
    others = [
        n for n, value in values.items() if _is_prose(value) and value[:3].lower() not in kept
    ]
    return any(n < int(key) for n in others), any(n > int(key) for n in others)


def _ends(value: str) -> str:
    """Enough of an argument to judge it by."""
    return value if len(value) < 4 * REACH else f"{value[: 3 * REACH]} {value[-REACH:]}"


def _plain(wikitext: str) -> str:
    return _MARKUP.sub("", wikitext).replace("&nbsp;", " ")


def _words(value: str) -> int:
    return len(_WORD.findall(value))


def _is_prose(value: str) -> bool:
    return bool(_WORD.search(value)) and not (_NOT_PROSE.search(value) or _SETTING.fullmatch(value))


def _is_label(key: str, values: dict[str, str]) -> bool:
    """One word of several arguments is a code, unless it is another form of the first."""
    positional = [value for name, value in values.items() if name.isdecimal() and value]
    stem = positional[0][:3].lower()
    return len(positional) == 1 or (key != "1" and values[key].lower().startswith(stem))
