"""Make, cut and wrap styled lines of text for the terminal.

Text from a wiki or a user is never read as markup here, and its control characters are removed.
A width is in terminal cells, of which a character such as 帽 takes two.
"""

import textwrap
from collections.abc import Iterator, Mapping, Sequence

from rich.cells import cell_len, chop_cells, set_cell_size

from imagenet_wiki.support.messages import printable
from imagenet_wiki.text import Section

# A line is a list of (style, text) pairs, with prompt_toolkit's styles. `Line()` is a blank line.
Line = list[tuple[str, str]]

ACCENT_STYLE = "bold ansicyan"  # for keys, headings and the class's names
WARNING_STYLE = "ansiyellow"

# Longer lines of running text are hard to read, however wide the terminal is.
_MAX_PROSE_WIDTH = 100
# A narrower line could not hold a character that takes two cells.
_MIN_WRAP_WIDTH = 2


def make_line(text: str, style: str = "") -> Line:
    """Turn any text into one line in one style, with single spaces and no control characters."""
    return [(style, printable(" ".join(text.split())))]


def plain_text(line: Line) -> str:
    return "".join(text for _style, text in line)


def truncate(line: Line, width: int) -> Line:
    """Cut a line down to `width` cells. If anything is lost, the line ends in an ellipsis."""
    if cell_len(plain_text(line)) <= width:
        return line
    kept = []
    cells_left = max(0, width - 1)
    for style, text in line:
        kept.append((style, set_cell_size(text, min(cells_left, cell_len(text)))))
        cells_left = max(0, cells_left - cell_len(text))
    return [*kept, ("", "…")]


def wrap(text: str, width: int, style: str = "", max_lines: int | None = None) -> list[Line]:
    """Wrap text into lines of at most `width` cells. Empty text gives no line.

    If there are more than `max_lines`, the last line that is kept ends in an ellipsis.
    """
    width = max(width, _MIN_WRAP_WIDTH)
    if max_lines is not None:
        # Wrapping is slow, so text that cannot fit is dropped first.
        text = text[: (max_lines + 1) * width]
    rows = _break_into_rows(plain_text(make_line(text)), width)
    if max_lines and len(rows) > max_lines:
        rows[max_lines - 1] += " …"
    return [truncate([(style, row)], width) for row in rows[:max_lines]]


def _break_into_rows(text: str, width: int) -> list[str]:
    """Break text, at spaces where possible, into strings of at most `width` cells."""
    if not text:
        return []
    rows = [text]
    if len(text) > width:
        rows = textwrap.wrap(text, width, break_on_hyphens=False)
    fitting_rows = []
    for row in rows:
        # textwrap counts characters, but some characters take two cells.
        if cell_len(row) > width:
            fitting_rows.extend(chop_cells(row, width))
        else:
            fitting_rows.append(row)
    return fitting_rows


def align_left_and_right(left: Line, right: Line, width: int) -> Line:
    """Join two lines into one of `width` cells, with spaces between. `left` is cut to fit."""
    left_width = max(1, width - cell_len(plain_text(right)))
    left = truncate(left, left_width)
    padding = " " * (left_width - cell_len(plain_text(left)))
    return [*left, ("", padding), *right]


def key_hints(actions: Mapping[str, str]) -> Line:
    """Turn `{"n": "no article", "s": "skip"}` into `n no article  s skip`, with the keys bold."""
    line = Line()
    for key, action in actions.items():
        if line:
            line.append(("", "  "))
        line += [(ACCENT_STYLE, key), ("", f" {action}")]
    return line


def prose_lines(sections: Sequence[Section], width: int) -> Iterator[Line]:
    """Yield the headings and wrapped paragraphs of a text, with a blank line after a paragraph."""
    width = min(width, _MAX_PROSE_WIDTH)
    for section in sections:
        yield from wrap(section.heading, width, ACCENT_STYLE)
        for paragraph in section.paragraphs:
            # A paragraph has line breaks only between the items of a list.
            for item in paragraph.split("\n"):
                yield from wrap(item, width)
            yield Line()
