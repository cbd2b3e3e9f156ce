"""A set-up's records over its seeds, and how far its figures can be trusted."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.special import stdtrit

from imagenet_wiki.benchmarks.experiment import FOLDED
from imagenet_wiki.benchmarks.runs.records import (
    Record,
    classes_path,
    read_classes,
    spread,
    with_spread,
)
from imagenet_wiki.benchmarks.runs.splits import FOLDS


class Interval(NamedTuple):
    """A mean over classes, and its 95% interval by Student's t."""

    mean: float
    low: float
    high: float
    classes: int


def interval(values: Collection[float], least: float = 0) -> Interval | None:
    """Of percentages, or with `least` of -100, of their differences."""
    if (count := len(values)) < 2:
        return None
    mean, deviation = float(np.mean(list(values))), np.std(list(values), ddof=1)
    half = float(stdtrit(count - 1, 0.975) * deviation / count**0.5)
    ends = mean, max(mean - half, least), min(mean + half, 100)
    return Interval(round(ends[0], 4), round(ends[1], 4), round(ends[2], 4), count)


@dataclass(frozen=True)
class Result:
    """One set-up, with a record for each seed. Accuracies are in percent."""

    label: str
    records: list[Record]
    folder: Path

    @property
    def top1(self) -> float:
        return self.mean(metric="top1")

    @property
    def top5(self) -> float:
        return self.mean()

    @property
    def caveats(self) -> list[str]:
        return list(dict.fromkeys(note for record in self.records for note in record.caveats))

    def mean(self, subset: str = "unseen", metric: str = "top5") -> float:
        """NaN where nothing was scored."""
        return (spread(self.records, subset, metric) or (np.nan,))[0]

    def cell(self, subset: str, metric: str) -> str:
        return with_spread(self.records, subset, metric)

    def by_class(self, metric: str, seeds: Collection[int] | None = None) -> dict[str, float]:
        """Each class's mean over the seeds. Empty if the tables of classes were not kept."""
        values = defaultdict(list)
        for record, rows in self._tables:
            if seeds is None or record.seed in seeds:
                scored = {row["wnid"]: row[metric] for row in rows}
                for wnid, value in (dict.fromkeys(record.without_text, 0.0) | scored).items():
                    values[wnid].append(value)
        return {wnid: float(np.mean(each)) for wnid, each in values.items()}

    def interval(self, metric: str = "top5") -> Interval | None:
        """Over classes: where the figure might fall on other classes of the same kind."""
        values = list(self.by_class(metric).values())
        return interval(self._padded(values, self._seeds)) if values else None

    def difference(self, other: "Result", metric: str = "top5") -> Interval | None:
        """This less `other`, paired by class. Where seeds are folds, only those of both count."""
        seeds = self._seeds & other._seeds if self._is_folded else None
        mine, theirs = self.by_class(metric, seeds), other.by_class(metric, seeds)
        changes = [mine.get(wnid, 0) - theirs.get(wnid, 0) for wnid in mine | theirs]
        return interval(self._padded(changes, seeds or ()), -100) if mine and theirs else None

    def summary(self) -> dict[str, Any]:
        """What `bench run --json` prints."""
        if not self.records:
            return {"runs": []}
        first = self.records[0]
        result: dict[str, Any] = {}
        for subset, prefix in [("unseen", ""), ("seen", "seen_"), ("harmonic", "harmonic_")]:
            for metric in ("top1", "top5", "top10"):
                if found := spread(self.records, subset, metric):
                    result[prefix + metric] = round(found[0], 4)
                    result[f"{prefix}{metric}_std"] = found[1] and round(found[1], 4)
        for metric in ("top1", "top5"):
            ends = self.interval(metric)
            result[f"{metric}_interval"] = ends and [ends.low, ends.high]
        return result | {
            "seeds": len(self.records),
            "seen_classes": first.seen_classes,
            "unseen_classes": first.scores["unseen"].classes,
            "unseen_without_text": first.unseen_without_text,
            "caveats": self.caveats,
            "runs": [record.name for record in self.records],
        }

    def describe(self) -> str:
        """What `bench run` prints."""
        if not self.records:  # Only `--save` runs without images to score.
            return "The model is saved. Classify pictures with `imagenet-wiki bench predict`."
        first, seeds, lines = self.records[0], len(self.records), []
        for subset in ("unseen", "seen", "harmonic"):
            if subset in first.scores:
                cells = (f"top-{k} {self.cell(subset, f'top{k}')}" for k in (1, 5, 10))
                lines.append(f"{subset:<9}" + "   ".join(cells))
        without = first.unseen_without_text
        lines.append(
            f"Mean per-class accuracy in percent, {seeds} seed{'s' if seeds > 1 else ''}. "
            f"{first.seen_classes} seen classes, {first.scores['unseen'].classes} unseen"
            + (f", {without} of them without text and counted as 0." if without else ".")
        )
        if (one := self.interval("top1")) and (five := self.interval("top5")):
            lines.append(
                f"95% intervals over classes: top-1 {one.low:.1f} to {one.high:.1f}, "
                f"top-5 {five.low:.1f} to {five.high:.1f}."
            )
        return "\n".join(lines)

    @cached_property
    def _tables(self) -> list[tuple[Record, list[dict[str, Any]]]]:
        if not all(classes_path(self.folder, record.name).exists() for record in self.records):
            return []
        return [(record, read_classes(self.folder, record)) for record in self.records]

    @property
    def _seeds(self) -> set[int]:
        return {record.seed for record in self.records}

    @property
    def _is_folded(self) -> bool:
        return self.records[0].setup.eval in FOLDED

    def _padded(self, values: list[float], seeds: Collection[int]) -> list[float]:
        """The first release's records count the classes without text, but do not name them."""
        sizes = {record.seed: record.scores["unseen"].classes for record in self.records}
        folds = sum(sizes[seed] for seed in seeds if seed < FOLDS)
        return values + [0.0] * ((folds if self._is_folded else max(sizes.values())) - len(values))
