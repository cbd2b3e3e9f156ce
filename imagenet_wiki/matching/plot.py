"""The two plots of `evaluate --plot`.

One shows the precision of the automatic matches against their coverage, which is the share of
classes that are automatic. The other shows calibration: how often each confidence is right.
"""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.backend_bases import FigureCanvasBase
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from imagenet_wiki.matching.evaluation import TOTAL, ConfidenceBand, Evaluation
from imagenet_wiki.support import Error
from imagenet_wiki.support.outputs import writing_output
from imagenet_wiki.support.proportions import wilson_interval

# Below this coverage a few matches swing the precision, and must not set the scale of the axis.
_MIN_COVERAGE_FOR_SCALE = 0.1
# The axis of precision reaches at least this low, so that a flat curve is not magnified.
_HIGHEST_AXIS_START = 0.95


def plot_precision(evaluation: Evaluation, path: Path, force: bool = False) -> None:
    """Write both plots to one picture. With `force`, replace even a file that is no such plot."""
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
    """Draw each split's curve of precision against coverage, with a dot at the threshold."""
    lowest = _HIGHEST_AXIS_START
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
        for point in curve:
            if point.coverage >= _MIN_COVERAGE_FOR_SCALE:
                lowest = min(lowest, point.precision)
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


def draw_calibration(axes: Axes, bands: Sequence[ConfidenceBand], label: str | None = None) -> None:
    """Draw the share of right first candidates in each band, against the band's mean confidence.

    `label` names the line in a legend. A well calibrated matcher follows the dotted diagonal.
    """
    shares = []
    errors_below = []
    errors_above = []
    for band in bands:
        share = band.right / band.classes
        low, high = wilson_interval(share, band.classes)
        shares.append(share)
        errors_below.append(abs(share - low))
        errors_above.append(abs(high - share))
    errors = [errors_below, errors_above]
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
