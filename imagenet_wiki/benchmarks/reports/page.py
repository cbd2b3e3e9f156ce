"""The parts of a report, and how Markdown and LaTeX write them."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from urllib.parse import quote

from matplotlib.figure import Figure

from imagenet_wiki.support import as_markdown, printable


@dataclass(frozen=True)
class Prose:
    text: str
    mark: str = ""  # Markdown's, for a heading or a warning


@dataclass(frozen=True)
class Table:
    columns: dict[str, list[str]]  # One with nothing in it is left out.
    caption: str = ""  # A float in a paper stands apart from the prose, and carries its own.

    def rows(self, escape: Callable[[str], str]) -> list[list[str]]:
        kept = {name: cells for name, cells in self.columns.items() if any(cells)}
        return [list(map(escape, row)) for row in [kept, *zip(*kept.values(), strict=True)]]


@dataclass(frozen=True)
class Plot:
    stem: str  # of its .png and its .pdf
    caption: str
    figure: Figure


Block = Prose | Table | Plot


def markdown(blocks: Iterable[Block]) -> str:
    parts = []
    for block in blocks:
        if isinstance(block, Prose):
            parts.append(f"{block.mark} {as_markdown(block.text)}".lstrip())
        elif isinstance(block, Plot):
            parts.append(f"![{as_markdown(block.caption)}]({quote(block.stem)}.png)")
        else:
            rows = block.rows(as_markdown)
            head, *body = ("| " + " | ".join(cells) + " |" for cells in rows)
            parts.append("\n".join([head, "|---" * len(rows[0]) + "|", *body]))
    return "\n\n".join(parts) + "\n"


def latex(blocks: Iterable[Block]) -> str:
    """Floats to `\\input`. The prose between them becomes comments."""
    parts = ["% It needs \\usepackage{booktabs,graphicx}."]
    for block in blocks:
        if isinstance(block, Prose):
            parts.append(f"% {printable(' '.join(block.text.split()))}")
            continue
        caption = rf"\caption{{{_as_latex(block.caption)}}}"
        if isinstance(block, Plot):
            kind, lines = "figure", [*_fitted(rf"\includegraphics{{{block.stem}.pdf}}"), caption]
        else:
            rows = block.rows(_as_latex)
            head, *body = (" & ".join(cells) + r" \\" for cells in rows)
            start = rf"\begin{{tabular}}{{l{'r' * (len(rows[0]) - 1)}}}"
            table = [start, r"\toprule", head, r"\midrule", *body, r"\bottomrule", r"\end{tabular}"]
            kind, lines = "table", [caption, *_fitted("\n".join(table))]
        parts.append("\n".join([rf"\begin{{{kind}}}", r"\centering", *lines, rf"\end{{{kind}}}"]))
    return "\n\n".join(parts) + "\n"


def _fitted(content: str) -> list[str]:
    """Shrunk to the line if it is wider, and never enlarged."""
    return [r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%", content + "}"]


_LATEX = {sign: "\\" + sign for sign in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",  # After a row's end, these two would be read as its argument.
    "]": "{]}",
    "*": "{*}",
    "±": r"$\pm$",
    "–": "--",
}


def _as_latex(text: str) -> str:
    escaped = printable(" ".join(text.split())).translate(str.maketrans(_LATEX))
    return re.sub(r"(?<![\w-])-(?=\d)", "$-$", escaped)
