"""Formatting within a line, as plain text: character references, emphasis and superscripts."""

import html
import re
from html.entities import html5

from imagenet_wiki.text.marks import CONTROLS, SEPARATOR

# This matches `&#65;`, `&#x41;` and `&amp;`. Only the last kind fills the group, with its name.
_ENTITY = re.compile(r"&(?:#[0-9]{1,8}|#[xX][0-9a-fA-F]{1,6}|([a-zA-Z][a-zA-Z0-9]{1,31}));")
_SUPERSCRIPT_FORMS = str.maketrans("0123456789+-−–", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻")
_APOSTROPHE_RUN = re.compile(r"('{2,})")
# MediaWiki reads runs of so many apostrophes as these styles.
_ITALIC = 2
_BOLD = 3
_APOSTROPHE_AND_BOLD = 4
_BOLD_ITALIC = 5


def decode_entities(text: str) -> str:
    """Replace HTML character references, such as `&amp;`, with their characters."""
    return _ENTITY.sub(_decode_entity, text) if "&" in text else text


def _decode_entity(entity: re.Match[str]) -> str:
    """Return the character of one reference. An unknown name stays, and a control code goes."""
    name = entity[1]
    if name:
        # html.unescape would also read the start of "&notable;" as "¬".
        return html5.get(f"{name};", entity[0])
    return CONTROLS.sub("", html.unescape(entity[0]))


def strip_emphasis(line: str) -> str:
    """Remove wikitext's bold and italics, keeping the apostrophes that MediaWiki would show.

    An invisible SEPARATOR mark takes the place of the markup.
    """
    if "''" not in line:
        return line
    parts = _APOSTROPHE_RUN.split(line)
    # Text and runs of apostrophes alternate, so the runs have the odd indexes.
    run_lengths = {index: len(parts[index]) for index in range(1, len(parts), 2)}
    for index, length in run_lengths.items():
        if length == _APOSTROPHE_AND_BOLD:
            parts[index] = "'"
        else:
            parts[index] = "'" * max(0, length - _BOLD_ITALIC) + SEPARATOR
    false_bold = _find_false_bold(parts, run_lengths)
    if false_bold is not None:
        parts[false_bold] = "'"
    return "".join(parts)


def _find_false_bold(parts: list[str], run_lengths: dict[int, int]) -> int | None:
    """Return the index of the bold markup that is really an apostrophe and italics, or None.

    A line has one if neither its bold nor its italics pair up, as in `''Titanic'''s`. `parts` is
    the line split at its runs of apostrophes, and `run_lengths` has each run's length by index.
    """
    italics = sum(length == _ITALIC or length >= _BOLD_ITALIC for length in run_lengths.values())
    bolds = sum(length >= _BOLD for length in run_lengths.values())
    if italics % 2 == 0 or bolds % 2 == 0:
        return None
    bold_runs = [index for index, length in run_lengths.items() if length == _BOLD]
    after_a_word = [index for index in bold_runs if parts[index - 1][-1:].strip()]
    # A word of one letter, as in the French l', is the likeliest to take an apostrophe.
    after_one_letter = [index for index in after_a_word if parts[index - 1][-2:-1] == " "]
    candidates = after_one_letter or after_a_word
    return candidates[0] if candidates else None


def superscript_digits(number: str) -> str:
    """Return a number in Unicode's superscript characters: "-12" becomes "⁻¹²"."""
    return number.translate(_SUPERSCRIPT_FORMS)


def superscript(content: str, ordinal_ending: re.Pattern[str]) -> str:
    """Return the content of a <sup> element in a form that plain text can hold.

    Digits are raised, or 10<sup>5</sup> would read as 105. Punctuation stays as it is, and so does
    text that matches `ordinal_ending`, such as the "st" of "1st". The rest gets a caret: "^n".
    """
    if re.fullmatch(r"[0-9+−–-]+", content):
        return superscript_digits(content)
    if ordinal_ending.fullmatch(content) or not any(map(str.isalnum, content)):
        return content
    is_one_term = re.fullmatch(r"[−-]?[\w.]+", content)
    return f"^{content}" if is_one_term else f"^({content})"
