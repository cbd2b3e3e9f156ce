"""Headings, and the sections that are left out: References, See also and their kin."""

import re

from imagenet_wiki.text.languages.record import PageWords

_PROSE = re.compile(r"^[^\W\d_][^\n]{80}", re.MULTILINE)
_NOT_WORDS = re.compile(r"[\x05\x06][0-9]+\x07|<[^<>]*+>|[\x01\x02\x08':.]")
_HEADING_LINE = re.compile(r"^=[^\n]*+", re.MULTILINE)
_TRAILING_MARKS = re.compile(r"(?:[\s\x01\x02\x08]|\x06[0-9]+\x07|<[^<>]*+>)*+")


def parse_heading(line: str) -> tuple[int, str] | None:
    """The level and the wikitext of a heading, if `line` is one."""
    end = line.rfind("=") + 1
    if not line.startswith("=") or end < 3 or not _TRAILING_MARKS.fullmatch(line, end):
        return None
    line = line[:end]
    level = min(end - len(line.lstrip("=")), end - len(line.rstrip("=")), 6, (end - 1) // 2)
    return level, line[level:-level]


def drop_apparatus(text: str, words: PageWords) -> str:
    """`text` without the sections that only cite or point elsewhere, and their subsections."""
    sections = []  # Level, heading, start, and the end of the last subsection.
    next_start = dict.fromkeys(range(1, 7), len(text))  # Of a heading of that level or above.
    for line in reversed(list(_HEADING_LINE.finditer(text))):
        if found := parse_heading(line[0]):
            level, heading = found
            sections.append((level, heading, line.start(), next_start[level]))
            next_start.update(dict.fromkeys(range(level, 7), line.start()))
    pieces, position = [], 0
    for level, heading, start, end in reversed(sections):
        if start < position or not (name := closing_name(heading, level, words)):
            continue
        if name not in words.also_subjects or not _PROSE.search(text, start, end):
            pieces.append(text[position:start])
            position = end
    return "".join(pieces) + text[position:]


def closing_name(heading: str, level: int, words: PageWords) -> str:
    """The heading in lower case, if the language knows it as that of a closing section."""
    name = " ".join(_NOT_WORDS.sub("", heading).lower().split())
    if len(name) > 80 or not words.closing_heading.fullmatch(name):
        return ""
    return "" if name in words.closing_only_at_top and level > 2 else name
