"""The two passes that drop whole blocks of wikitext: tables, and closing sections.

A closing section is one that only cites or points elsewhere, such as References or See also.
Earlier passes have left invisible marks and placeholders in the text, which the patterns step over.
"""

import re
from typing import NamedTuple

from imagenet_wiki.text.context import RenderContext
from imagenet_wiki.text.languages.record import PageWords
from imagenet_wiki.text.marks import (
    DEFERRED_START,
    DROPPED,
    LITERAL_START,
    LOST_WORDS,
    PLACEHOLDER_END,
    SEPARATOR,
)
from imagenet_wiki.text.sections import DEEPEST_LEVEL

_MARKS = DROPPED + SEPARATOR + LOST_WORDS
_DEFERRED_TEMPLATE = f"{DEFERRED_START}[0-9]+{PLACEHOLDER_END}"

# The group is the `{|` that opens a table or the `|}` that closes it. Indentation, templates and
# tags may stand before it on its line.
_TABLE_EDGE = re.compile(rf"\n(?:[ \t:{DROPPED}]|{_DEFERRED_TEMPLATE}|<[^<>\n]*+>)*+(\{{\||\|\}})")
# A table that was cut off, or that a template closes, ends at a blank line with no row after it.
_UNCLOSED_TABLE = re.compile(r"\n[ \t:]*+\{\|(?:[^\n]++|\n(?![\n=])|\n++(?=[|!]))*+")
# Rows stand outside any table where a template opened theirs. This matches any header lines (`!`),
# then a line that is surely a row, and then all further lines that start with `|` or `!`.
_STRAY_ROWS = re.compile(
    r"\n(?:[ \t]*+![^\n]*+(?:\n[ \t]*+![^\n]*+){0,50}+\n)?[ \t:]*+(?:\||![^\n|!]*+(?:\||!!))"
    r"[^\n]*+(?:\n[ \t]*+[|!][^\n]*+)*+"
)

_HEADING_LINE = re.compile(r"^=[^\n]*+", re.MULTILINE)
_AFTER_HEADING = re.compile(rf"(?:[\s{_MARKS}]|{_DEFERRED_TEMPLATE}|<[^<>]*+>)*+")
_HEADING_DECORATION = re.compile(
    rf"[{LITERAL_START}{DEFERRED_START}][0-9]+{PLACEHOLDER_END}|<[^<>]*+>|[{_MARKS}':.]"
)
# A long line that starts with a letter is prose, where a list's lines start with `*`.
_PROSE_LINE = re.compile(r"^[^\W\d_][^\n]{80}", re.MULTILINE)
# A longer heading is not tried against the language's pattern, which bounds the time.
_MAX_CLOSING_HEADING_CHARACTERS = 80
# An article's main sections have headings of this level, `==`.
_TOP_LEVEL = 2


class _SectionSpan(NamedTuple):
    """Where a section lies in the text, from its heading to the end of its last subsection."""

    level: int
    heading: str
    start: int
    end: int


def drop_tables(text: str, context: RenderContext) -> str:
    """Replace each wiki table with a paragraph break. Unclosed tables and stray rows go too."""
    # The patterns find the start of a line by the newline before it.
    text = "\n" + text
    open_starts: list[int] = []
    outermost_tables: list[tuple[int, int]] = []
    for edge in _TABLE_EDGE.finditer(text):
        if edge[1] == "{|":
            open_starts.append(edge.start())
        elif open_starts:
            start = open_starts.pop()
            # The tables that started after this one lie inside it.
            while outermost_tables and outermost_tables[-1][0] > start:
                outermost_tables.pop()
            outermost_tables.append((start, edge.end()))
    context.count_unclosed(len(open_starts))
    pieces = []
    position = 0
    for start, end in outermost_tables:
        pieces.append(text[position:start])
        position = end
    pieces.append(text[position:])
    text = _UNCLOSED_TABLE.sub("\n", "\n\n".join(pieces))
    return _STRAY_ROWS.sub("\n", text)


def drop_closing_sections(text: str, words: PageWords) -> str:
    """Remove the sections that only cite or point elsewhere, with their subsections.

    `words` has the language's headings. One that may also be a topic, such as a river's "Sources",
    stays if it holds prose.
    """
    pieces = []
    position = 0
    for level, heading, start, end in _find_sections(text):
        if start < position:
            continue
        name = closing_heading_name(heading, level, words)
        if not name:
            continue
        if name in words.also_subjects and _PROSE_LINE.search(text, start, end):
            continue
        pieces.append(text[position:start])
        position = end
    return "".join(pieces) + text[position:]


def _find_sections(text: str) -> list[_SectionSpan]:
    """Return the span of every section that has a heading, in the page's order."""
    sections = []
    # Going backwards, this has for each level the start of the next heading that ends its section.
    section_ends = dict.fromkeys(range(1, DEEPEST_LEVEL + 1), len(text))
    for line in reversed(list(_HEADING_LINE.finditer(text))):
        if parsed := parse_heading(line[0]):
            level, heading = parsed
            sections.append(_SectionSpan(level, heading, line.start(), section_ends[level]))
            section_ends.update(dict.fromkeys(range(level, DEEPEST_LEVEL + 1), line.start()))
    return sections[::-1]


def parse_heading(line: str) -> tuple[int, str] | None:
    """Return a heading's (level, wikitext), or None for another line: `==Diet==` is (2, "Diet")."""
    end = line.rfind("=") + 1
    if not line.startswith("=") or end < len("=a=") or not _AFTER_HEADING.fullmatch(line, end):
        return None
    line = line[:end]
    signs_before = end - len(line.lstrip("="))
    signs_after = end - len(line.rstrip("="))
    # The last bound leaves a line of nothing but `=` at least one character as its text.
    level = min(signs_before, signs_after, DEEPEST_LEVEL, (end - 1) // 2)
    return level, line[level:-level]


def closing_heading_name(heading: str, level: int, words: PageWords) -> str:
    """Return a closing section's heading in plain lower case, or "" for any other heading.

    `words` has the language's closing headings. Some count only at the top `level`.
    """
    name = " ".join(_HEADING_DECORATION.sub("", heading).lower().split())
    if len(name) > _MAX_CLOSING_HEADING_CHARACTERS or not words.closing_heading.fullmatch(name):
        return ""
    if level > _TOP_LEVEL and name in words.closing_only_at_top:
        return ""
    return name
