"""Tables with a row for each set-up."""

import csv
import io
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from imagenet_wiki.benchmarks.reports import paper
from imagenet_wiki.benchmarks.reports.result import Interval, Result, interval
from imagenet_wiki.support import Error, read_table, read_text

GROUPS = ("animal", "plant", "other")
OVERLAP = ("unseen", "without same articles", "without a shared article", "without a shared name")
_METRICS = {"top-1": "top1", "top-5": "top5"}
Columns = dict[str, list[str]]


@dataclass(frozen=True)
class Apart:
    """Classes to be scored apart from the others, in the same choice among them all."""

    name: str
    wnids: frozenset[str]

    def intervals(self, row: Result, metric: str) -> dict[str, Interval | None]:
        values = row.by_class(metric)
        return {
            name: interval([v for wnid, v in values.items() if (wnid in self.wnids) == inside])
            for name, inside in [(self.name, True), (f"not {self.name}", False)]
        }


def read_apart(given: str | Path) -> Apart:
    """FILE, with an id a line; or FILE:COLUMN, a table in which that column marks the classes."""
    if (path := Path(given)).exists() or ":" not in str(given):
        return Apart(path.stem, frozenset(map(str.strip, read_text(path).splitlines())) - {""})
    file, _, name = str(given).rpartition(":")
    column = "_".join(name.lower().split())
    if (rows := read_table(Path(file), ["wnid", column])) is None:
        raise Error(f"{file} has no header with the columns wnid and {name}.")
    marked = [row for row in rows if row.cells[column].lower() not in ("", "0", "no", "false", "-")]
    return Apart(name, frozenset(row.cells["wnid"] for row in marked))


def accuracy(rows: list[Result]) -> Columns:
    columns = {"run": [row.label for row in rows], "seeds": [str(len(r.records)) for r in rows]}
    for name, metric in _METRICS.items():
        columns[name] = [row.cell("unseen", metric) for row in rows]
        columns[f"{name} interval"] = [_ends(row.interval(metric)) for row in rows]
    columns["top-10"] = [row.cell("unseen", "top10") for row in rows]
    if rows[0].records[0].setup.generalized:
        for subset in ("seen", "harmonic"):
            for name, metric in _METRICS.items():
                columns[f"{subset} {name}"] = [row.cell(subset, metric) for row in rows]
    if any(without := [row.records[0].unseen_without_text for row in rows]):
        columns["classes without text"] = list(map(str, without))
    columns["paper's top-1 / top-5"] = [paper.accuracy(row.records[0]) for row in rows]
    return columns


def differences(rows: list[Result], reference: Result) -> Columns:
    others = [row for row in rows if row is not reference and row.difference(reference)]
    return {"run": [row.label for row in others]} | {
        name: [_with_ends(row.difference(reference, metric), "+z.1f") for row in others]
        for name, metric in _METRICS.items()
    }


def apart(rows: list[Result], classes: Apart) -> Columns:
    columns: Columns = {"run": [row.label for row in rows]}
    for name, metric in _METRICS.items():
        found = [classes.intervals(row, metric) for row in rows]
        for side in found[0]:
            count = max((ends.classes for each in found if (ends := each[side])), default=0)
            columns[f"{name}, {side} ({count})"] = [_with_ends(each[side]) for each in found]
    return columns


def groups(rows: list[Result]) -> Columns:
    return (
        {"run": [row.label for row in rows]}
        | {"seen classes": [str(row.records[0].seen_classes) for row in rows]}
        | {group: [_with_count(row, group) for row in rows] for group in GROUPS}
        | {"paper's": [paper.by_group(row.records[0]) for row in rows]}
    )


def overlap(rows: list[Result]) -> Columns:
    subsets = {name: [_with_count(row, name) for row in rows] for name in OVERLAP}
    return {"run": [row.label for row in rows]} | subsets


def flat(row: Result, reference: Result, classes: Apart | None) -> dict[str, Any]:
    """Every figure of a row by name, for a spreadsheet or a script."""
    first = row.records[0]
    setup = first.setup
    cells = {"run": row.label, "split": setup.eval, "generalized": setup.generalized}
    cells |= {"dataset": setup.dataset.name, "features": setup.features.name, "model": setup.model}
    cells |= row.summary() | {"against": reference.label}
    for metric in _METRICS.values():
        named = {"difference": row.difference(reference, metric)}
        for name, found in (named | (classes.intervals(row, metric) if classes else {})).items():
            key = f"{name}_{metric}".replace(" ", "_")
            cells |= {
                key: found and found.mean,
                f"{key}_interval": found and [found.low, found.high],
            }
        for subset in filter(first.scores.get, GROUPS + OVERLAP[1:]):
            cells[f"{subset}_{metric}".replace(" ", "_")] = round(row.mean(subset, metric), 4)
    return cells


def as_csv(rows: list[dict[str, Any]]) -> str:
    lines = []
    for row in rows:
        line: dict[str, Any] = {}
        for key, value in row.items():
            if key.endswith("_interval"):
                ends = [key.replace("_interval", end) for end in ("_low", "_high")]
                line |= dict(zip(ends, value or ("", ""), strict=True))
            else:
                value = " ".join(value) if isinstance(value, list) else value
                is_formula = isinstance(value, str) and value.lstrip().startswith(tuple("=+-@"))
                line[key] = f"'{value}" if is_formula else value
        lines.append(line)
    first = ("run", "split", "generalized", "dataset", "features", "model")
    header = list(dict.fromkeys([*first, *(key for line in lines for key in line)]))
    writer = csv.DictWriter(text := io.StringIO(), header, lineterminator="\n")
    writer.writeheader()
    writer.writerows(lines)
    return text.getvalue()


def _ends(found: Interval | None, form: str = ".1f") -> str:
    return f"{found.low:{form}} to {found.high:{form}}" if found else ""


def _with_ends(found: Interval | None, form: str = ".1f") -> str:
    return f"{found.mean:{form}} ({_ends(found, form)})" if found else ""


def _with_count(row: Result, subset: str) -> str:
    scores = row.records[0].scores.get(subset)
    return row.cell(subset, "top5") + (f" ({scores.classes})" if scores else "")
