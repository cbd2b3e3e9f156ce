"""A report's plots. They are drawn without pyplot, so that none needs a display.

The sizes here were chosen for looks, and change no number.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from io import BytesIO
from itertools import cycle, product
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
# Colour-blind readers can tell these apart.
_COLOURS = ("#0072b2", "#009e73", "#e69f00", "#cc79a7", "#56b4e9", "#d55e00", "#000000")
# Curves take the next of these each time that the colours run out.
_LINE_STYLES = ("solid", "dashed", "dotted", "dashdot")
# Without a date or a version in them, the same figure always gives the same bytes.
_METADATA_BY_SUFFIX: dict[str, Any] = {
    "png": {"Software": "imagenet-wiki"},
    "pdf": {"Creator": "imagenet-wiki", "CreationDate": None},
}
_WIDTH_INCHES = 6

# A bar chart's height is its margin, and for each run a gap and its lines of label or its bars.
_BAR_MARGIN_INCHES = 0.6
_BAR_GAP_INCHES = 0.1
_BAR_LINE_INCHES = 0.17
# A run's bars together fill this share of the distance from one run to the next.
_BAR_FILL = 0.8
_LABEL_WRAP_CHARACTERS = 60

_MATRIX_MARGIN_INCHES = 1.5
_MATRIX_CELL_INCHES = 0.35
# A smaller share would be printed as 0, so its cell is left blank.
_MIN_PRINTED_PERCENT = 0.5
# A cell with a larger share is dark, and gets white digits.
_DARK_CELL_PERCENT = 55

_SCATTER_HEIGHT_INCHES = 3.6
_CURVES_WIDTH_INCHES = 4.5


@contextmanager
def _new_plot(width_inches: float, height_inches: float) -> Iterator[tuple[Figure, Axes]]:
    """Make a figure with one pair of axes. Our style applies to what is drawn within the block."""
    figure = Figure(figsize=(width_inches, height_inches))
    with matplotlib.rc_context(_STYLE):
        yield figure, figure.subplots()


def render(figure: Figure) -> dict[str, bytes]:
    """Return the figure as the content of a file, under each of "png" and "pdf"."""
    files = {}
    with matplotlib.rc_context(_STYLE):
        for suffix, metadata in _METADATA_BY_SUFFIX.items():
            file = BytesIO()
            figure.savefig(file, format=suffix, dpi=100, bbox_inches="tight", metadata=metadata)
            files[suffix] = file.getvalue()
    return files


def plot_top5(rows: list[Result], subsets: Sequence[str] = ("unseen",)) -> Figure:
    """Draw a horizontal bar of top-5 accuracy for each run and each subset of the classes.

    The bars of "unseen", which is all the unseen classes, also show their 95% interval.
    """
    labels = [fill(row.label, _LABEL_WRAP_CHARACTERS) for row in rows]
    label_lines = max(len(wrap(row.label, _LABEL_WRAP_CHARACTERS)) for row in rows)
    row_inches = _BAR_GAP_INCHES + _BAR_LINE_INCHES * max(len(subsets), label_lines)
    bar_height = _BAR_FILL / len(subsets)
    with _new_plot(_WIDTH_INCHES, _BAR_MARGIN_INCHES + len(rows) * row_inches) as (figure, axes):
        for index, subset in enumerate(subsets):
            bars = axes.barh(
                np.arange(len(rows)) - _BAR_FILL / 2 + (index + 0.5) * bar_height,
                [row.mean(subset) for row in rows],
                bar_height,
                xerr=np.transpose([_error_bar(row, subset) for row in rows]),
                color=_COLOURS[index],
                label=subset,
            )
            axes.bar_label(bars, fmt="%.1f", padding=3, fontsize=8)
        axes.set_yticks(range(len(rows)), labels)
        # The limits are upside down, so that the first run is at the top.
        axes.set(xlabel="mean per-class top-5 accuracy (%)", ylim=(len(rows) - 0.4, -0.6))
        axes.margins(x=0.08)
        if len(subsets) > 1:
            axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
    return figure


def _error_bar(row: Result, subset: str) -> tuple[float, float]:
    """Return how many points the 95% interval of top-5 reaches below and above the mean.

    The interval is over classes, not seeds. Only the subset "unseen" has one, and others get zeros.
    """
    interval = row.interval() if subset == "unseen" else None
    if interval is None:
        return 0, 0
    return interval.mean - interval.low, interval.high - interval.mean


def plot_curves(rows: list[Result]) -> Figure:
    """Draw the seen–unseen curve of each calibrated run, and mark where its offset puts it."""
    styles = cycle(product(_LINE_STYLES, _COLOURS))
    with _new_plot(_CURVES_WIDTH_INCHES, _SCATTER_HEIGHT_INCHES) as (figure, axes):
        for row, (line_style, colour) in zip(rows, styles, strict=False):
            label = fill(f"{row.label}: AUSUC {row.ausuc:.1f}", _LABEL_WRAP_CHARACTERS)
            axes.plot(*row.curve.T, color=colour, linestyle=line_style, label=label)
            calibrated = row.mean("calibrated", "top1"), row.mean("calibrated", "seen_top1")
            axes.plot(*calibrated, "o", color=colour)
            axes.plot(row.top1, row.mean("seen", "top1"), "x", color=colour, clip_on=False)
        # These draw nothing, and only explain the marks in the legend.
        axes.plot([], [], "o", color="grey", label="the offset chosen on held-out classes")
        axes.plot([], [], "x", color="grey", label="no offset")
        axes.set(xlabel="top-1 on unseen classes (%)", ylabel="top-1 on seen classes (%)")
        axes.set_xlim(left=0)
        axes.set_ylim(bottom=0)
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
    return figure


def plot_confusion(names: list[str], percentages: np.ndarray) -> Figure:
    """Draw a confusion matrix of these classes, with the true class down the side."""
    side_inches = _MATRIX_MARGIN_INCHES + _MATRIX_CELL_INCHES * len(names)
    with _new_plot(side_inches, side_inches) as (figure, axes):
        axes.imshow(percentages, cmap="Blues", vmin=0, vmax=100)
        for (row, column), percent in np.ndenumerate(percentages):
            if percent >= _MIN_PRINTED_PERCENT:
                colour = "white" if percent > _DARK_CELL_PERCENT else "black"
                axes.text(column, row, f"{percent:.0f}", ha="center", va="center", color=colour)
        axes.set_xticks(range(len(names)), names, rotation=40, ha="right")
        axes.set_yticks(range(len(names)), names)
        axes.set(xlabel="predicted (% of the row's images)", ylabel="true class")
    return figure


def plot_length(points: dict[str, tuple[np.ndarray, np.ndarray]]) -> Figure:
    """Draw each class's accuracy against the length of its text, with a fitted line for each group.

    `points` has, for each group, its classes' log10 of text length and their top-5 accuracies.
    """
    with _new_plot(_WIDTH_INCHES, _SCATTER_HEIGHT_INCHES) as (figure, axes):
        for group, (x, y) in points.items():
            colour = _COLOURS[GROUPS.index(group)]
            axes.scatter(x, y, s=12, color=colour, alpha=0.6, linewidths=0, label=group)
            if np.ptp(x):
                ends = np.array([x.min(), x.max()])
                axes.plot(ends, np.polyval(np.polyfit(x, y, 1), ends), color=colour)
        axes.set(xlabel="log10 of the text's length in characters", ylabel="top-5 accuracy (%)")
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
    return figure
