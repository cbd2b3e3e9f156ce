"""A report's tables. Each has a row for each `Result`: one set-up's scores over its seeds."""

import csv
import io
from dataclasses import dataclass
from math import isnan
from pathlib import Path
from typing import Any

from imagenet_wiki.benchmarks.reports import paper
from imagenet_wiki.benchmarks.reports.intervals import Interval, confidence_interval
from imagenet_wiki.benchmarks.reports.page import Bold
from imagenet_wiki.benchmarks.reports.result import Result
from imagenet_wiki.support import Error, read_table, read_text

# A table, as each column's cells under its heading.
Columns = dict[str, list[str]]

# These two name subsets of the unseen classes, as the keys of a record's scores do.
GROUPS = ("animal", "plant", "other")
OVERLAP_SUBSETS = ("without same articles", "without a shared article", "without a shared name")
# In a column that marks classes, these cells count as no mark.
_UNMARKED_CELLS = ("", "0", "no", "false", "-")
# A spreadsheet runs a cell that starts with one of these as a formula.
_FORMULA_STARTS = ("=", "+", "-", "@")
_FIRST_CSV_COLUMNS = ("run", "split", "generalized", "dataset", "features", "model")


@dataclass(frozen=True)
class Measure:
    """A score by which runs are compared."""

    heading: str
    subset: str  # "unseen" or "calibrated", as `Result.mean` takes it
    metric: str  # the field of that subset's scores
    name: str  # as `Result.interval` and `Result.difference` take it


TOP1 = Measure("top-1", "unseen", "top1", "top1")
TOP5 = Measure("top-5", "unseen", "top5", "top5")
CALIBRATED = Measure(
    "calibrated harmonic top-1", "calibrated", "harmonic_top1", "calibrated_harmonic_top1"
)


@dataclass(frozen=True)
class ClassSubset:
    """The classes of `--apart`. They get scores of their own, though all classes still compete."""

    name: str
    wnids: frozenset[str]  # their ids

    def is_scored_in(self, rows: list[Result]) -> bool:
        """Tell whether any of the runs scored any of these classes."""
        return any(self.wnids & row.by_class("top5").keys() for row in rows)

    def intervals(self, row: Result, metric: str) -> dict[str, Interval | None]:
        """Return the run's accuracy on these unseen classes as NAME, and the rest's as "not NAME".

        Each is the mean of the classes' `metric` ("top1" or "top5") in percent, with a 95% interval
        by Student's t over the classes. It is None for fewer than two classes.
        """
        accuracies = row.by_class(metric)
        inside = [value for wnid, value in accuracies.items() if wnid in self.wnids]
        outside = [value for wnid, value in accuracies.items() if wnid not in self.wnids]
        return {
            self.name: confidence_interval(inside),
            f"not {self.name}": confidence_interval(outside),
        }


def read_class_subset(argument: str | Path) -> ClassSubset:
    """Read the classes that `--apart` names.

    FILE has a class's id on each line. FILE:COLUMN is a table with a column `wnid`, in which COLUMN
    marks the classes.
    """
    path = Path(argument)
    if path.exists() or ":" not in str(argument):
        lines = map(str.strip, read_text(path).splitlines())
        return ClassSubset(path.stem, frozenset(line for line in lines if line))
    file, _, name = str(argument).rpartition(":")
    column = "_".join(name.lower().split())
    rows = read_table(Path(file), ["wnid", column])
    if rows is None:
        raise Error(f"{file} has no header with the columns wnid and {name}.")
    marked = [row for row in rows if row.cells[column].lower() not in _UNMARKED_CELLS]
    return ClassSubset(name, frozenset(row.cells["wnid"] for row in marked))


def accuracy_table(rows: list[Result]) -> Columns:
    """Return the main table: each run's accuracies and intervals, beside any published figure."""
    columns = {
        "run": [row.label for row in rows],
        "seeds": [str(len(row.records)) for row in rows],
    }
    for measure in (TOP1, TOP5):
        columns[measure.heading] = _format_scores(rows, measure)
        intervals = [row.interval(measure.name) for row in rows]
        columns[f"{measure.heading} interval"] = list(map(_format_range, intervals))
    columns["top-10"] = [row.format_mean("unseen", "top10") for row in rows]
    if rows[0].setup.generalized:
        for subset in ("seen", "harmonic"):
            for measure in (TOP1, TOP5):
                cells = [row.format_mean(subset, measure.metric) for row in rows]
                columns[f"{subset} {measure.heading}"] = cells
    trained_on = [row.records[0].seen_classes for row in rows]
    if any(trained_on):
        columns["classes trained on"] = list(map(str, trained_on))
    not_covered = [row.records[0].unseen_without_text for row in rows]
    if any(not_covered):
        columns["classes not covered"] = list(map(str, not_covered))
    columns["paper's top-1 / top-5"] = [paper.accuracy(row.records[0]) for row in rows]
    return columns


def calibrated_table(rows: list[Result]) -> Columns:
    """Return each calibrated run's top-1 with its offset, beside that with none and the best."""
    return {
        "run": [row.label for row in rows],
        "unseen": [row.format_mean("calibrated", "top1") for row in rows],
        "seen": [row.format_mean("calibrated", "seen_top1") for row in rows],
        "harmonic": _format_scores(rows, CALIBRATED),
        "interval": [_format_range(row.interval(CALIBRATED.name)) for row in rows],
        "offset": [f"{row.mean('calibrated', 'offset'):.3g}" for row in rows],
        "with no offset": [_format_interval(row.interval("harmonic_top1")) for row in rows],
        "with the best": [row.format_mean("calibrated", "best_harmonic_top1") for row in rows],
        "AUSUC": [f"{row.ausuc:.1f}" for row in rows],
    }


def differences_table(pairs: list[tuple[Result, Result]]) -> Columns:
    """Return the gain of each run over its baseline, and the number of classes that it is over."""
    columns = {"run": [row.label for row, _ in pairs]}
    if len({baseline.label for _, baseline in pairs}) > 1:
        columns["against"] = [baseline.label for _, baseline in pairs]
    for measure in (TOP1, TOP5):
        gains = [row.difference(baseline, measure.name) for row, baseline in pairs]
        columns[measure.heading] = list(map(format_gain, gains))
    columns["classes"] = [str(gain.classes) if gain else "" for gain in gains]
    gains = [row.difference(baseline, CALIBRATED.name) for row, baseline in pairs]
    columns[CALIBRATED.heading] = list(map(format_gain, gains))
    columns["classes, with the seen"] = [str(gain.classes) if gain else "" for gain in gains]
    trained_on = [[run.records[0].seen_classes for run in pair] for pair in pairs]
    if any(own != others for own, others in trained_on):
        columns["trained on"] = [f"{own} against {others}" for own, others in trained_on]
    return columns


def subset_table(rows: list[Result], subset: ClassSubset) -> Columns:
    """Return each run's accuracy on the subset and on the rest. A heading counts its classes."""
    columns = {"run": [row.label for row in rows]}
    for measure in (TOP1, TOP5):
        intervals_by_row = [subset.intervals(row, measure.metric) for row in rows]
        for side in intervals_by_row[0]:
            intervals = [by_side[side] for by_side in intervals_by_row]
            class_count = max((interval.classes for interval in intervals if interval), default=0)
            heading = f"{measure.heading}, {side} ({class_count})"
            columns[heading] = list(map(_format_interval, intervals))
    return columns


def groups_table(rows: list[Result]) -> Columns:
    """Return each run's top-5 on animals, plants and others, beside any published figure."""
    columns = {
        "run": [row.label for row in rows],
        "seen classes": [str(row.records[0].seen_classes) for row in rows],
    }
    for group in GROUPS:
        columns[group] = [_format_top5_with_count(row, group) for row in rows]
    columns["paper's"] = [paper.accuracy_by_group(row.records[0]) for row in rows]
    return columns


def overlap_table(rows: list[Result]) -> Columns:
    """Return each run's top-5 without the classes that share an article or name with a seen one."""
    columns = {"run": [row.label for row in rows]}
    for subset in ("unseen", *OVERLAP_SUBSETS):
        columns[subset] = [_format_top5_with_count(row, subset) for row in rows]
    return columns


def all_figures(row: Result, baseline: Result | None, subset: ClassSubset | None) -> dict[str, Any]:
    """Return every number of one run by name, for `--json` and the CSV.

    They include its difference from any `baseline` and, if `subset` is given, its scores on that.
    """
    setup = row.setup
    figures = {
        "run": row.label,
        "split": setup.eval,
        "generalized": setup.generalized,
        "dataset": setup.dataset.name,
        "features": setup.features.name,
        "model": setup.model,
        **row.summary(),
        "against": baseline.label if baseline else None,
    }
    intervals = {}
    for measure in (TOP1, TOP5, CALIBRATED) if setup.generalized else (TOP1, TOP5):
        difference = row.difference(baseline, measure.name) if baseline else None
        intervals[f"difference_{measure.name}"] = difference
        count_key = (
            "difference_calibrated_classes" if measure is CALIBRATED else "difference_classes"
        )
        figures[count_key] = difference.classes if difference else None
    for metric in ("top1", "top5"):
        if subset:
            for name, interval in subset.intervals(row, metric).items():
                intervals[f"{name}_{metric}".replace(" ", "_")] = interval
        for name in GROUPS + OVERLAP_SUBSETS:
            if name in row.records[0].scores:
                figures[f"{name}_{metric}".replace(" ", "_")] = round(row.mean(name, metric), 4)
    for key, interval in intervals.items():
        figures[key] = interval.mean if interval else None
        figures[f"{key}_interval"] = [interval.low, interval.high] if interval else None
    return figures


def as_csv(rows: list[dict[str, Any]]) -> str:
    """Write the runs' figures, as `all_figures` gives them, as the text of a CSV file."""
    lines = list(map(_csv_cells, rows))
    names = [name for line in lines for name in line]
    header = list(dict.fromkeys([*_FIRST_CSV_COLUMNS, *names]))
    text = io.StringIO()
    writer = csv.DictWriter(text, header, lineterminator="\n")
    writer.writeheader()
    writer.writerows(lines)
    return text.getvalue()


def _csv_cells(figures: dict[str, Any]) -> dict[str, Any]:
    """Flatten one run's figures into cells.

    An `X_interval` becomes `X_low` and `X_high`, and each X of `calibrated` `calibrated_X`.
    """
    cells: dict[str, Any] = {}
    for name, value in figures.items():
        if name == "calibrated":
            cells |= _csv_cells({f"{name}_{key}": each for key, each in (value or {}).items()})
            continue
        if name.endswith("_interval"):
            low, high = value or ("", "")
            cells[name.replace("_interval", "_low")] = low
            cells[name.replace("_interval", "_high")] = high
            continue
        if isinstance(value, list):
            value = " ".join(value)
        if isinstance(value, str) and value.lstrip().startswith(_FORMULA_STARTS):
            # A leading apostrophe makes a spreadsheet show the cell as text.
            value = f"'{value}"
        cells[name] = value
    return cells


def with_best_in_bold(rows: list[Result], measure: Measure) -> list[str]:
    """Return each run's score as a cell. Those that read as the best are in bold."""
    scores = [round(row.mean(measure.subset, measure.metric), 1) for row in rows]
    best = max((score for score in scores if not isnan(score)), default=None)
    cells = [row.format_mean(measure.subset, measure.metric) for row in rows]
    return [
        Bold(cell) if score == best else cell for cell, score in zip(cells, scores, strict=True)
    ]


def _format_scores(rows: list[Result], measure: Measure) -> list[str]:
    """Return each run's score as a cell, with the best in bold unless it is the only one."""
    if len(rows) == 1:
        return [rows[0].format_mean(measure.subset, measure.metric)]
    return with_best_in_bold(rows, measure)


def format_gain(gain: Interval | None) -> str:
    """Return "+9.1 (+1.2 to +17.0)", or "" if there is no gain to show."""
    return _format_interval(gain, "+z.1f")


def _format_range(interval: Interval | None, number_format: str = ".1f") -> str:
    """Return "28.9 to 45.3", or "" if there is no interval."""
    if interval is None:
        return ""
    return f"{interval.low:{number_format}} to {interval.high:{number_format}}"


def _format_interval(interval: Interval | None, number_format: str = ".1f") -> str:
    """Return "37.1 (28.9 to 45.3)", or "" if there is no interval."""
    if interval is None:
        return ""
    return f"{interval.mean:{number_format}} ({_format_range(interval, number_format)})"


def _format_top5_with_count(row: Result, subset: str) -> str:
    """Return the run's top-5 on a subset with its number of classes, as in "39.3 ± 1.4 (102)"."""
    text = row.format_mean(subset, "top5")
    scores = row.records[0].scores.get(subset)
    return f"{text} ({scores.classes})" if scores else text
