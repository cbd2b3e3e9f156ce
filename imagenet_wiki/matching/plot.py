"""Precision against coverage as the threshold falls, and the confidences against the truth."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.backend_bases import FigureCanvasBase
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from imagenet_wiki.matching.evaluation import TOTAL, Band, Evaluation
from imagenet_wiki.support import Error
from imagenet_wiki.support.outputs import writing_output
from imagenet_wiki.support.shares import wilson_interval

_FROM_COVERAGE = 0.1  # The first few matches swing the precision, and must not set the scale.


def plot_precision(evaluation: Evaluation, path: Path, force: bool = False) -> None:
    suffix = path.suffix.lstrip(".").lower()
    if suffix not in FigureCanvasBase.get_supported_filetypes():
        raise Error(f"--plot {path}: end the name in .png, .svg or .pdf.")
    figure = Figure(figsize=(10.5, 4), dpi=130, layout="constrained")
    left, right = figure.subplots(1, 2, width_ratios=(3, 2))
    _draw_precision(left, evaluation)
    draw_calibration(right, evaluation.calibration)
    with writing_output(path, "a plot of precision", force) as temporary:
        figure.savefig(temporary, format=suffix)


def _draw_precision(axes: Axes, evaluation: Evaluation) -> None:
    lowest = 0.95
    for split, curve in evaluation.curves.items():
        score = evaluation.scores[split]
        [line] = axes.plot(
            [point.coverage for point in curve],
            [point.precision for point in curve],
            label=f"{split} ({score.classes:,})",
            color="black" if split == TOTAL else None,
            linewidth=2 if split == TOTAL else 1.2,
        )
        if score.coverage is not None and score.precision is not None:
            axes.plot(score.coverage, score.precision, "o", color=line.get_color())
        lowest = min([lowest, *(p.precision for p in curve if p.coverage >= _FROM_COVERAGE)])
    axes.set(
        title="Automatic matches as the threshold falls (dot: this build)",
        xlabel="coverage, of the classes whose article is in the source",
        ylabel="precision",
        xlim=(0, 1.01),
        ylim=(lowest - 0.01, 1.005),
    )
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(alpha=0.3)
    axes.legend(loc="lower left")


def draw_calibration(axes: Axes, bands: Sequence[Band], label: str | None = None) -> None:
    shares = [band.right / band.classes for band in bands]
    ends = [wilson_interval(share, band.classes) for share, band in zip(shares, bands, strict=True)]
    errors = [[abs(end[side] - s) for end, s in zip(ends, shares, strict=True)] for side in (0, 1)]
    axes.plot([0, 1], [0, 1], ":", color="grey")
    axes.errorbar(
        [band.confidence for band in bands], shares, errors, fmt="o-", ms=4, capsize=2, label=label
    )
    axes.set(
        title="First candidates, with 95% intervals",
        xlabel="confidence",
        ylabel="right, of all the listed classes",
    )
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(alpha=0.3)
