"""Plots, drawn without pyplot, so that none needs a display."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from io import BytesIO
from textwrap import fill, wrap
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from imagenet_wiki.benchmarks.reports.result import Result
from imagenet_wiki.benchmarks.reports.tables import GROUPS

_STYLE: Any = {
    "text.parse_math": False,  # A class's name is not a formula.
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "pdf.fonttype": 42,  # Publishers refuse the default, Type 3.
}
_COLOURS = ("#0072b2", "#009e73", "#e69f00", "#cc79a7")  # Distinct to colour-blind readers.
_TOP5 = "mean per-class top-5 accuracy (%)"


@contextmanager
def _axes(figure: Figure, width: float, height: float) -> Iterator[Axes]:
    figure.set_size_inches(width, height)
    with matplotlib.rc_context(_STYLE):
        yield figure.subplots()


def render(figure: Figure) -> dict[str, bytes]:
    """By suffix. The same figure gives the same bytes."""
    metadata_by_kind: dict[str, Any] = {
        "png": {"Software": "imagenet-wiki"},
        "pdf": {"Creator": "imagenet-wiki", "CreationDate": None},
    }
    files = {}
    with matplotlib.rc_context(_STYLE):
        for kind, metadata in metadata_by_kind.items():
            figure.savefig(
                file := BytesIO(), format=kind, dpi=100, bbox_inches="tight", metadata=metadata
            )
            files[kind] = file.getvalue()
    return files


def _reach(row: Result, subset: str) -> tuple[float, float]:
    """Down and up from a bar's end."""
    if subset == "unseen" and (ends := row.interval()):
        return ends.mean - ends.low, ends.high - ends.mean
    return 0, 0


def bars(rows: list[Result], subsets: Sequence[str] = ("unseen",)) -> Figure:
    """Top-5 for each row and subset, and the 95% interval of that over all unseen classes."""
    height = 0.8 / len(subsets)
    lines = max(len(subsets), *(len(wrap(row.label, 60)) for row in rows))
    with _axes(figure := Figure(), 6, 0.6 + len(rows) * (0.1 + 0.17 * lines)) as axes:
        for i, subset in enumerate(subsets):
            drawn = axes.barh(
                np.arange(len(rows)) - 0.4 + (i + 0.5) * height,
                [row.mean(subset) for row in rows],
                height,
                xerr=np.transpose([_reach(row, subset) for row in rows]),
                color=_COLOURS[i],
                label=subset,
            )
            axes.bar_label(drawn, fmt="%.1f", padding=3, fontsize=8)
        axes.set_yticks(range(len(rows)), [fill(row.label, 60) for row in rows])
        axes.set(xlabel=_TOP5, ylim=(len(rows) - 0.4, -0.6))
        axes.margins(x=0.08)
        if len(subsets) > 1:
            axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
    return figure


def confusion(names: list[str], shares: np.ndarray) -> Figure:
    side = 1.5 + 0.35 * len(names)
    with _axes(figure := Figure(), side, side) as axes:
        axes.imshow(shares, cmap="Blues", vmin=0, vmax=100)
        for (row, column), share in np.ndenumerate(shares):
            if share >= 0.5:
                colour = "white" if share > 55 else "black"
                axes.text(column, row, f"{share:.0f}", ha="center", va="center", color=colour)
        axes.set_xticks(range(len(names)), names, rotation=40, ha="right")
        axes.set_yticks(range(len(names)), names)
        axes.set(xlabel="predicted (% of the row's images)", ylabel="true class")
    return figure


def length(points: dict[str, tuple[np.ndarray, np.ndarray]]) -> Figure:
    """Each group's classes by log10 of their text's length, with a least-squares line."""
    with _axes(figure := Figure(), 6, 3.6) as axes:
        for group, (x, y) in points.items():
            colour = _COLOURS[GROUPS.index(group)]
            axes.scatter(x, y, s=12, color=colour, alpha=0.6, linewidths=0, label=group)
            if np.ptp(x):
                ends = np.array([x.min(), x.max()])
                axes.plot(ends, np.polyval(np.polyfit(x, y, 1), ends), color=colour)
        axes.set(xlabel="log10 of the text's length in characters", ylabel="top-5 accuracy (%)")
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
    return figure
