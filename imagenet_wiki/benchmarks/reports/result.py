"""A set-up's result over all of its seeds, and how far its figures can be trusted.

A *set-up* is all that decides a run except its seed. A *metric* is "top1", "top5" or "top10". A
*subset* names some of the classes, as the keys of `Record.scores` do: "unseen", "seen", "animal".
"""

import statistics
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.special import stdtrit

from imagenet_wiki.benchmarks.experiment import CROSS_VALIDATED
from imagenet_wiki.benchmarks.runs.metrics import TOP_KS
from imagenet_wiki.benchmarks.runs.records import Record, Setup, classes_path, read_classes
from imagenet_wiki.benchmarks.runs.splits import FOLD_COUNT
from imagenet_wiki.support import format_count

# A two-sided 95% interval leaves 2.5% beyond each end.
_UPPER_QUANTILE = 0.975
# The subsets that `bench run` prints, each with the prefix of its keys in the JSON.
_PREFIX_BY_SUBSET = {"unseen": "", "seen": "seen_", "harmonic": "harmonic_"}


class Interval(NamedTuple):
    """A mean over classes, with its 95% confidence interval."""

    mean: float
    low: float
    high: float
    classes: int


def confidence_interval(values: Collection[float], minimum: float = 0) -> Interval | None:
    """Return the mean of percentages and its 95% interval by Student's t, or None for under two.

    The interval is clipped to between `minimum` and 100. Differences need a `minimum` of -100.
    """
    count = len(values)
    if count < 2:
        return None
    mean = float(np.mean(list(values)))
    deviation = np.std(list(values), ddof=1)
    half_width = float(stdtrit(count - 1, _UPPER_QUANTILE) * deviation / count**0.5)
    low = max(mean - half_width, minimum)
    high = min(mean + half_width, 100)
    return Interval(round(mean, 4), round(low, 4), round(high, 4), count)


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

    def by_class(self, metric: str, seeds: Collection[int] | None = None) -> dict[str, float]:
        """Return each unseen class's accuracy by its id, averaged over these seeds or else all.

        A class without text has 0. The result is empty if the tables of classes were not kept.
        """
        values = defaultdict(list)
        for record, rows in self._class_tables:
            if seeds is not None and record.seed not in seeds:
                continue
            for wnid in record.without_text:
                values[wnid].append(0.0)
            for row in rows:
                values[row["wnid"]].append(row[metric])
        return {wnid: float(np.mean(accuracies)) for wnid, accuracies in values.items()}

    def interval(self, metric: str = "top5") -> Interval | None:
        """Return the 95% interval over classes: where the accuracy might fall on similar classes.

        It is None if the tables of classes were not kept.
        """
        values = list(self.by_class(metric).values())
        if not values:
            return None
        return confidence_interval(self._pad_with_zeros(values, self._seeds))

    def difference(self, other: "Result", metric: str = "top5") -> Interval | None:
        """Return this result's accuracy less `other`'s, with its 95% interval, paired by class.

        In cross-validation each seed is a fold, so only the seeds that both have are compared. It
        is None if either has no tables of classes.
        """
        seeds = self._seeds & other._seeds if self._is_cross_validated else None
        own = self.by_class(metric, seeds)
        others = other.by_class(metric, seeds)
        if not own or not others:
            return None
        differences = [own.get(wnid, 0) - others.get(wnid, 0) for wnid in own | others]
        return confidence_interval(self._pad_with_zeros(differences, seeds or ()), minimum=-100)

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
            interval = self.interval(metric)
            figures[f"{metric}_interval"] = [interval.low, interval.high] if interval else None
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
        return "\n".join(lines)

    def _describe_classes(self) -> str:
        """Say how many classes there were, as in "48 seen classes, 16 unseen"."""
        first = self.records[0]
        unseen = first.scores["unseen"].classes
        if first.seen_classes:
            text = f"{first.seen_classes} seen classes, {unseen} unseen"
        else:
            text = f"{unseen} unseen classes"
        if first.unseen_without_text:
            text += f", {first.unseen_without_text} of them without text and counted as 0"
        return text

    def _by_seed(self, subset: str, metric: str) -> list[float]:
        """Return the accuracy on a subset in each seed that scored it."""
        scored = [record for record in self.records if subset in record.scores]
        return [getattr(record.scores[subset], metric) for record in scored]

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

    def _pad_with_zeros(self, values: list[float], seeds: Collection[int]) -> list[float]:
        """Add zeros to a list of per-class values until there is one for every unseen class.

        The first release's records count the classes without text but do not name them, so those
        are missing from `by_class`. In cross-validation, only the classes of `seeds` are counted.
        """
        class_counts = {record.seed: record.scores["unseen"].classes for record in self.records}
        if self._is_cross_validated:
            # Later seeds hold the same classes out again.
            class_count = sum(class_counts[seed] for seed in seeds if seed < FOLD_COUNT)
        else:
            class_count = max(class_counts.values())
        return values + [0.0] * (class_count - len(values))
