"""A set-up's result over all of its seeds, and how far its figures can be trusted.

A *set-up* is all that decides a run except its seed. A *metric* is "top1", "top5" or "top10". A
*subset* names some of the classes, as the keys of `Record.scores` do: "unseen", "seen", "animal".
The subset "calibrated" has the fields of `CalibratedScores` as its metrics. A run *covers* the
classes that have a text vector.
"""

import statistics
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from imagenet_wiki.benchmarks.experiment import CROSS_VALIDATED
from imagenet_wiki.benchmarks.reports.intervals import (
    Interval,
    confidence_interval,
    harmonic_interval,
)
from imagenet_wiki.benchmarks.runs.metrics import TOP_KS
from imagenet_wiki.benchmarks.runs.records import (
    CalibratedScores,
    Record,
    Setup,
    both_sides_path,
    classes_path,
    read_both_sides,
    read_classes,
)
from imagenet_wiki.benchmarks.runs.splits import FOLD_COUNT
from imagenet_wiki.support import format_count

# The subsets that `bench run` prints, each with the prefix of its keys in the JSON.
_PREFIX_BY_SUBSET = {"unseen": "", "seen": "seen_", "harmonic": "harmonic_"}
# The harmonic means that have an interval, each with its column in the table of both sides.
_COLUMN_BY_HARMONIC_METRIC = {
    "harmonic_top1": "top1",
    "harmonic_top5": "top5",
    "calibrated_harmonic_top1": "calibrated_top1",
}


@dataclass(frozen=True)
class Result:
    """One set-up, with a record for each seed. Accuracies are means over classes, in percent."""

    label: str
    records: list[Record]
    folder: Path  # the results folder, which also holds the accuracy of each class

    @property
    def setup(self) -> Setup:
        return self.records[0].setup

    @property
    def top1(self) -> float:
        return self.mean(metric="top1")

    @property
    def top5(self) -> float:
        return self.mean(metric="top5")

    @property
    def is_calibrated(self) -> bool:
        return any(record.calibrated for record in self.records)

    @property
    def rank_key(self) -> tuple[bool, float]:
        """Return what runs are ranked by: the calibrated harmonic top-1, or else the top-5."""
        if self.is_calibrated:
            return True, self.mean("calibrated", "harmonic_top1")
        return False, self.top5

    @property
    def ausuc(self) -> float | None:
        """Return the area under the seen–unseen curve, averaged over the seeds that have one."""
        areas = [record.ausuc for record in self.records if record.ausuc is not None]
        return round(statistics.mean(areas), 4) if areas else None

    @property
    def curve(self) -> np.ndarray:
        """Return the seen–unseen curve as rows of (unseen, seen), averaged over the seeds."""
        curves = [record.curve for record in self.records if record.curve]
        return np.mean(curves, axis=0) if curves else np.empty((0, 2))

    @property
    def caveats(self) -> list[str]:
        """Return every warning of the records, each once."""
        return list(dict.fromkeys(caveat for record in self.records for caveat in record.caveats))

    def mean(self, subset: str = "unseen", metric: str = "top5") -> float:
        """Return the accuracy on a subset, averaged over the seeds, or NaN if it was not scored."""
        values = self._by_seed(subset, metric)
        return statistics.mean(values) if values else np.nan

    def format_mean(self, subset: str, metric: str) -> str:
        """Return the mean ± the standard deviation over seeds, as in "41.5 ± 0.3".

        With one seed there is only the mean, and for a subset that was not scored only a dash.
        """
        values = self._by_seed(subset, metric)
        if not values:
            return "–"
        if len(values) == 1:
            return f"{values[0]:.1f}"
        return f"{statistics.mean(values):.1f} ± {statistics.stdev(values):.1f}"

    def by_class(self, metric: str) -> dict[str, float]:
        """Return each unseen class's accuracy by its id, averaged over the seeds.

        A class without text has 0. The result is empty if the tables of classes were not kept.
        """
        uncovered = [wnid for record, _ in self._class_tables for wnid in record.without_text]
        return dict.fromkeys(uncovered, 0.0) | self._by_covered_class(metric, self._seeds)

    def interval(self, metric: str = "top5") -> Interval | None:
        """Return the 95% interval over classes: where the accuracy might fall on similar classes.

        In a generalised run, `metric` may also be "harmonic_top1", "harmonic_top5" or
        "calibrated_harmonic_top1". The result is None if the tables of classes were not kept.
        """
        if metric in _COLUMN_BY_HARMONIC_METRIC:
            seen, unseen = self._by_side(metric, self._seeds, only_covered=False)
            return harmonic_interval(
                [[value] for value in seen.values()], [[value] for value in unseen.values()]
            )
        values = list(self.by_class(metric).values())
        if not values:
            return None
        return confidence_interval(self._pad_with_zeros(values))

    def difference(self, other: "Result", metric: str = "top5") -> Interval | None:
        """Return this result's accuracy less `other`'s, with its 95% interval, paired by class.

        It is taken over the classes that both cover, so that neither gains from the other's zeros.
        In cross-validation each seed is a fold, so only the seeds that both have are compared. The
        result is None if either has no tables of classes. `metric` is as for `interval`.
        """
        if self._is_cross_validated:
            seeds = self._seeds & other._seeds
        else:
            seeds = self._seeds | other._seeds
        if metric in _COLUMN_BY_HARMONIC_METRIC:
            own_seen, own_unseen = self._by_side(metric, seeds, only_covered=True)
            other_seen, other_unseen = other._by_side(metric, seeds, only_covered=True)
            return harmonic_interval(_pair(own_seen, other_seen), _pair(own_unseen, other_unseen))
        pairs = _pair(self._by_covered_class(metric, seeds), other._by_covered_class(metric, seeds))
        return confidence_interval([own - others for own, others in pairs], minimum=-100)

    def summary(self) -> dict[str, Any]:
        """Return the figures that `bench run --json` prints."""
        if not self.records:
            return {"runs": []}
        figures: dict[str, Any] = {}
        for subset, prefix in _PREFIX_BY_SUBSET.items():
            for k in TOP_KS:
                values = self._by_seed(subset, f"top{k}")
                if values:
                    deviation = round(statistics.stdev(values), 4) if len(values) > 1 else None
                    figures[f"{prefix}top{k}"] = round(statistics.mean(values), 4)
                    figures[f"{prefix}top{k}_std"] = deviation
        for metric in ("top1", "top5"):
            figures[f"{metric}_interval"] = self._interval_ends(metric)
        if self.setup.generalized:
            figures |= self._generalized_summary()
        first = self.records[0]
        return figures | {
            "seeds": len(self.records),
            "seen_classes": first.seen_classes,
            "unseen_classes": first.scores["unseen"].classes,
            "unseen_without_text": first.unseen_without_text,
            "caveats": self.caveats,
            "runs": [record.name for record in self.records],
        }

    def describe(self) -> str:
        """Return the text that `bench run` prints."""
        # There are no records only if the model was saved, and had no images to be scored on.
        if not self.records:
            return "The model is saved. Classify pictures with `imagenet-wiki bench predict`."
        lines = []
        for subset in _PREFIX_BY_SUBSET:
            if subset in self.records[0].scores:
                cells = (f"top-{k} {self.format_mean(subset, f'top{k}')}" for k in TOP_KS)
                lines.append(f"{subset:<9}" + "   ".join(cells))
        seeds = format_count(len(self.records), "seed")
        lines.append(f"Mean per-class accuracy in percent, {seeds}. {self._describe_classes()}.")
        top1 = self.interval("top1")
        top5 = self.interval("top5")
        if top1 and top5:
            lines.append(
                f"95% intervals over classes: top-1 {top1.low:.1f} to {top1.high:.1f}, "
                f"top-5 {top5.low:.1f} to {top5.high:.1f}."
            )
        if self.is_calibrated:
            lines += self._describe_calibration()
        return "\n".join(lines)

    def _generalized_summary(self) -> dict[str, Any]:
        """Return the figures of `summary` that only a generalised run has."""
        calibrated: dict[str, Any] | None = None
        if self.is_calibrated:
            calibrated = {}
            for name in CalibratedScores.model_fields:
                value = self.mean("calibrated", name)
                # An offset is on the model's own scale, which may be tiny.
                calibrated[name] = value if name.endswith("offset") else round(value, 4)
            calibrated["harmonic_top1_interval"] = self._interval_ends("calibrated_harmonic_top1")
        return {
            "harmonic_top1_interval": self._interval_ends("harmonic_top1"),
            "harmonic_top5_interval": self._interval_ends("harmonic_top5"),
            "calibrated": calibrated,
            "ausuc": self.ausuc,
        }

    def _interval_ends(self, metric: str) -> list[float] | None:
        """Return the low and the high end of the metric's interval, or None if it has none."""
        interval = self.interval(metric)
        return [interval.low, interval.high] if interval else None

    def _describe_calibration(self) -> list[str]:
        """Return the lines on the calibrated scores that `bench run` prints."""
        harmonic = self.format_mean("calibrated", "harmonic_top1")
        interval = self.interval("calibrated_harmonic_top1")
        if interval:
            harmonic += f" (95% interval {interval.low:.1f} to {interval.high:.1f})"
        held_out = round(self.mean("calibrated", "held_out_classes"))
        return [
            "",
            f"Calibrated top-1: unseen {self.format_mean('calibrated', 'top1')}, "
            f"seen {self.format_mean('calibrated', 'seen_top1')}, harmonic {harmonic}.",
            f"That takes {self.mean('calibrated', 'offset'):.3g} from the seen classes' scores, an "
            f"offset chosen on {held_out} held-out training classes.",
            f"The best offset for the test itself, {self.mean('calibrated', 'best_offset'):.3g}, "
            f"would give {self.mean('calibrated', 'best_harmonic_top1'):.1f}. "
            f"Area under the seen–unseen curve (AUSUC): {self.ausuc:.1f}.",
        ]

    def _describe_classes(self) -> str:
        """Say how many classes there were, as in "48 seen classes, 16 unseen"."""
        first = self.records[0]
        unseen = first.scores["unseen"].classes
        if first.seen_classes:
            text = f"{first.seen_classes} seen classes, {unseen} unseen"
        else:
            text = f"{unseen} unseen classes"
        if first.unseen_without_text:
            text += f", {first.unseen_without_text} of them not covered and counted as 0"
        return text

    def _by_seed(self, subset: str, metric: str) -> list[float]:
        """Return the accuracy on a subset in each seed that scored it."""
        by_seed = [
            record.calibrated if subset == "calibrated" else record.scores.get(subset)
            for record in self.records
        ]
        return [getattr(scores, metric) for scores in by_seed if scores]

    def _by_covered_class(self, metric: str, seeds: Collection[int]) -> dict[str, float]:
        """Return the accuracy of each unseen class that is covered, averaged over these seeds."""
        tables = [rows for record, rows in self._class_tables if record.seed in seeds]
        return _mean_by_class([row for rows in tables for row in rows], metric)

    def _by_side(
        self, metric: str, seeds: Collection[int], only_covered: bool
    ) -> tuple[dict[str, float], dict[str, float]]:
        """Return the accuracies behind a harmonic `metric`: the seen classes', and the unseen's."""
        column = _COLUMN_BY_HARMONIC_METRIC[metric]
        tables = [rows for record, rows in self._both_sides_tables if record.seed in seeds]
        rows = [row for table in tables for row in table if row[column] is not None]
        if only_covered:
            rows = [row for row in rows if row["is_covered"]]
        seen = _mean_by_class([row for row in rows if row["is_seen"]], column)
        unseen = _mean_by_class([row for row in rows if not row["is_seen"]], column)
        return seen, unseen

    @cached_property
    def _both_sides_tables(self) -> list[tuple[Record, list[dict[str, Any]]]]:
        """Read the table of seen and unseen classes of each record that has one."""
        return [
            (record, read_both_sides(self.folder, record))
            for record in self.records
            if both_sides_path(self.folder, record.name).exists()
        ]

    @cached_property
    def _class_tables(self) -> list[tuple[Record, list[dict[str, Any]]]]:
        """Read each record's table of classes. If any of them is missing, return none."""
        if not all(classes_path(self.folder, record.name).exists() for record in self.records):
            return []
        return [(record, read_classes(self.folder, record)) for record in self.records]

    @property
    def _seeds(self) -> set[int]:
        return {record.seed for record in self.records}

    @property
    def _is_cross_validated(self) -> bool:
        return self.setup.eval in CROSS_VALIDATED

    def _pad_with_zeros(self, values: list[float]) -> list[float]:
        """Add zeros to a list of per-class values until there is one for every unseen class.

        The first release's records count the classes without text but do not name them, so those
        are missing from `by_class`.
        """
        class_counts = {record.seed: record.scores["unseen"].classes for record in self.records}
        if self._is_cross_validated:
            # Later seeds hold the same classes out again.
            class_count = sum(count for seed, count in class_counts.items() if seed < FOLD_COUNT)
        else:
            class_count = max(class_counts.values())
        return values + [0.0] * (class_count - len(values))


def _mean_by_class(rows: list[dict[str, Any]], column: str) -> dict[str, float]:
    """Return the mean of a column for each class's id. A class has a row for each seed."""
    values = defaultdict(list)
    for row in rows:
        values[row["wnid"]].append(row[column])
    return {wnid: statistics.fmean(accuracies) for wnid, accuracies in values.items()}


def _pair(first: dict[str, float], second: dict[str, float]) -> list[tuple[float, float]]:
    """Return both values of each class that both have."""
    return [(first[wnid], second[wnid]) for wnid in first if wnid in second]
