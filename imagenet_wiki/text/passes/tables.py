"""Drop wiki tables."""

import re

from imagenet_wiki.text.passes.context import Context

_EDGE = re.compile(r"\n(?:[ \t:\x01]|\x06[0-9]+\x07|<[^<>\n]*+>)*+(\{\||\|\})")
# A table that was cut off, or that a template closes, ends at a blank line with no row after it.
_UNCLOSED = re.compile(r"\n[ \t:]*+\{\|(?:[^\n]++|\n(?![\n=])|\n++(?=[|!]))*+")
# Rows outside any table: a template opened theirs.
_ROWS = re.compile(
    r"\n(?:[ \t]*+![^\n]*+(?:\n[ \t]*+![^\n]*+){0,50}+\n)?[ \t:]*+(?:\||![^\n|!]*+(?:\||!!))"
    r"[^\n]*+(?:\n[ \t]*+[|!][^\n]*+)*+"
)


def drop_tables(text: str, context: Context) -> str:
    text = "\n" + text
    opened: list[int] = []
    tables: list[tuple[int, int]] = []
    for edge in _EDGE.finditer(text):
        if edge[1] == "{|":
            opened.append(edge.start())
        elif opened:
            start = opened.pop()
            while tables and tables[-1][0] > start:
                tables.pop()
            tables.append((start, edge.end()))
    context.count_unclosed(len(opened))
    pieces, position = [], 0
    for start, end in tables:
        pieces.append(text[position:start])
        position = end
    pieces.append(text[position:])
    return _ROWS.sub("\n", _UNCLOSED.sub("\n", "\n\n".join(pieces)))
