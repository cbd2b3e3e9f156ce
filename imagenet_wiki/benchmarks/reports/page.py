"""The blocks that a report is made of (prose, tables and plots), written as Markdown or LaTeX."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from urllib.parse import quote

from matplotlib.figure import Figure

from imagenet_wiki.support import escape_markdown, printable

_LATEX_ESCAPES = {sign: "\\" + sign for sign in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    # At the start of a row, a bare bracket or star would be read as an argument of the "\\" before.
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    "±": r"$\pm$",
    "–": "--",
}
# A minus sign: a hyphen before a digit, unless it is within a word, as in "top-5".
_MINUS_SIGN = re.compile(r"(?<![\w-])-(?=\d)")


@dataclass(frozen=True)
class Prose:
    """A paragraph, a heading or a warning."""

    text: str
    mark: str = ""  # Markdown's prefix: "#" and so on for a heading, or ">" for a warning


class Bold(str):
    """The text of a table's cell that is set in bold."""


@dataclass(frozen=True)
class Table:
    """A table, given as each column's cells under its heading."""

    columns: dict[str, list[str]]
    # These two are for LaTeX only, where a table floats away from the prose.
    caption: str
    label: str  # for references, without "tab:"

    def rows(self, format_cell: Callable[[str], str]) -> list[list[str]]:
        """Return the headings and then each row, formatted. An empty column is left out."""
        columns = {heading: cells for heading, cells in self.columns.items() if any(cells)}
        rows = [tuple(columns), *zip(*columns.values(), strict=True)]
        return [[format_cell(cell) for cell in row] for row in rows]


@dataclass(frozen=True)
class Plot:
    """A figure that is saved beside the page."""

    stem: str  # the name of its .png and its .pdf, without the suffix
    caption: str
    figure: Figure
    label: str  # for references in LaTeX, without "fig:"


Block = Prose | Table | Plot


def to_markdown(blocks: Iterable[Block]) -> str:
    """Write the blocks as a page of Markdown."""
    parts = []
    for block in blocks:
        if isinstance(block, Prose):
            parts.append(f"{block.mark} {escape_markdown(block.text)}".lstrip())
        elif isinstance(block, Plot):
            parts.append(f"![{escape_markdown(block.caption)}]({quote(block.stem)}.png)")
        else:
            parts.append(_markdown_table(block))
    return "\n\n".join(parts) + "\n"


def _markdown_table(table: Table) -> str:
    """Write a table in Markdown, without its caption."""
    rows = table.rows(_markdown_cell)
    header, *body = ("| " + " | ".join(cells) + " |" for cells in rows)
    rule = "|---" * len(rows[0]) + "|"
    return "\n".join([header, rule, *body])


def _markdown_cell(cell: str) -> str:
    text = escape_markdown(cell)
    return f"**{text}**" if isinstance(cell, Bold) else text


def to_latex(blocks: Iterable[Block]) -> str:
    """Write the blocks as LaTeX floats, for a paper to include. The prose becomes comments."""
    parts = ["% It needs \\usepackage{booktabs,graphicx}."]
    for block in blocks:
        if isinstance(block, Prose):
            parts.append(f"% {_one_line(block.text)}")
            continue
        caption = rf"\caption{{{_escape_latex(block.caption)}}}"
        if isinstance(block, Plot):
            graphic = _shrink_to_line(rf"\includegraphics{{{block.stem}.pdf}}")
            parts.append(_latex_float("figure", [graphic, caption, _latex_label("fig", block)]))
        else:
            tabular = _shrink_to_line(_latex_tabular(block))
            # LaTeX's own classes leave no room between a caption and what is below it.
            lines = [caption, _latex_label("tab", block), r"\smallskip", tabular]
            parts.append(_latex_float("table", lines))
    return "\n\n".join(parts) + "\n"


def _latex_float(environment: str, lines: list[str]) -> str:
    """Centre the lines in a "table" or "figure" environment."""
    return "\n".join(
        [rf"\begin{{{environment}}}", r"\centering", *lines, rf"\end{{{environment}}}"]
    )


def _latex_label(prefix: str, block: Table | Plot) -> str:
    """Write the block's label, with a hyphen for anything that a label may not hold."""
    return rf"\label{{{prefix}:{re.sub('[^A-Za-z0-9]+', '-', block.label)}}}"


def _latex_cell(cell: str) -> str:
    text = _escape_latex(cell)
    return rf"\textbf{{{text}}}" if isinstance(cell, Bold) else text


def _latex_tabular(table: Table) -> str:
    """Write a table for booktabs, with its first column aligned left and the others right."""
    rows = table.rows(_latex_cell)
    header, *body = (" & ".join(cells) + r" \\" for cells in rows)
    alignment = "l" + "r" * (len(rows[0]) - 1)
    begin = rf"\begin{{tabular}}{{{alignment}}}"
    lines = [begin, r"\toprule", header, r"\midrule", *body, r"\bottomrule", r"\end{tabular}"]
    return "\n".join(lines)


def _shrink_to_line(content: str) -> str:
    """Wrap LaTeX so that it shrinks to the line's width if it is wider, and is never enlarged."""
    return r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%" + f"\n{content}}}"


def _one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def _escape_latex(text: str) -> str:
    """Return LaTeX that prints the text as it is, on one line and with proper minus signs."""
    escaped = _one_line(text).translate(str.maketrans(_LATEX_ESCAPES))
    return _MINUS_SIGN.sub("$-$", escaped)
