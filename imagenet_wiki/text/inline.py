"""Bold, italics, raised digits and character references."""

import html
import re
from html.entities import html5

from imagenet_wiki.text.marks import CONTROLS, SEAM

_ENTITY = re.compile(r"&(?:#[0-9]{1,8}|#[xX][0-9a-fA-F]{1,6}|([a-zA-Z][a-zA-Z0-9]{1,31}));")
_RAISED = str.maketrans("0123456789+-−–", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻")
_QUOTES = re.compile(r"('{2,})")


def decode_entities(text: str) -> str:
    def decode(entity: re.Match[str]) -> str:
        # html.unescape alone would also read the start of "&notable;" as "¬".
        if entity[1]:
            return html5.get(entity[0][1:], entity[0])
        return CONTROLS.sub("", html.unescape(entity[0]))

    return _ENTITY.sub(decode, text) if "&" in text else text


def strip_emphasis(line: str) -> str:
    """Remove bold and italics, keeping the apostrophes that MediaWiki would show."""
    if "''" not in line:
        return line
    parts = _QUOTES.split(line)
    runs = {i: len(parts[i]) for i in range(1, len(parts), 2)}
    for i, length in runs.items():
        parts[i] = "'" if length == 4 else "'" * max(0, length - 5) + SEAM
    italics = sum(length == 2 or length >= 5 for length in runs.values())
    bolds = sum(length >= 3 for length in runs.values())
    if italics % 2 and bolds % 2:
        # One bold is really an apostrophe and an italic, as in ''Titanic'''s.
        triples = [i for i, length in runs.items() if length == 3]
        after_word = [i for i in triples if parts[i - 1][-1:].strip()]
        after_letter = [i for i in after_word if parts[i - 1][-2:-1] == " "]
        for i in (after_letter or after_word)[:1]:
            parts[i] = "'"
    return "".join(parts)


def raised(number: str) -> str:
    return number.translate(_RAISED)


def superscript(content: str, ending: re.Pattern[str]) -> str:
    """Flattened, 10<sup>5</sup> would read as 105. An ordinal's `ending` does read well so."""
    if re.fullmatch(r"[0-9+−–-]+", content):
        return raised(content)
    if ending.fullmatch(content) or not any(map(str.isalnum, content)):
        return content
    return f"^{content}" if re.fullmatch(r"[−-]?[\w.]+", content) else f"^({content})"
