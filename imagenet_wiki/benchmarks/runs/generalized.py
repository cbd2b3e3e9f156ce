"""The scores that only a *generalised* run has, in which seen and unseen classes compete.

They are the seen classes' accuracy, its harmonic mean with the unseen classes', the same after
calibrated stacking, and the seen–unseen curve. stacking.py explains the last two.
"""

from statistics import mean
from typing import Any

from imagenet_wiki.benchmarks.runs.calibration import Offset
from imagenet_wiki.benchmarks.runs.metrics import TOP_KS, Tally, harmonic_mean
from imagenet_wiki.benchmarks.runs.records import (
    GENERALIZED_FORMAT,
    CalibratedScores,
    Record,
    Scores,
)
from imagenet_wiki.benchmarks.runs.stacking import Curve, Margins, trace_curve


def tabulate_both_sides(
    seen: list[str], unseen: list[str], tally: Tally, margins: Margins, offset: Offset | None
) -> list[dict[str, Any]]:
    """Return a row of results for each of the `seen` and `unseen` classes, given by their ids."""
    covered = set(tally.candidates)
    calibrated = {}
    if offset:
        calibrated = dict(zip(tally.candidates, margins.top1_by_column(offset.value), strict=True))
    return [
        {
            "wnid": wnid,
            "is_seen": index < len(seen),
            "is_covered": wnid in covered,
            **tally.accuracy([wnid]),
            "calibrated_top1": float(calibrated.get(wnid, 0)) if offset else None,
        }
        for index, wnid in enumerate(seen + unseen)
    ]


def add_generalized_scores(
    record: Record,
    seen: Scores,
    both_sides: list[dict[str, Any]],
    margins: Margins,
    offset: Offset | None,
) -> None:
    """Add the `seen` classes' scores to the record, with all that follows from both sides'."""
    unseen = record.scores["unseen"]
    curve = trace_curve([margins], seen.classes, unseen.classes)
    record.format = GENERALIZED_FORMAT
    record.scores |= {"seen": seen, "harmonic": _harmonic_scores(seen, unseen)}
    record.ausuc = round(curve.area(), 4)
    record.curve = curve.sample()
    if offset:
        record.calibrated = _calibrated_scores(both_sides, curve, offset)


def _harmonic_scores(seen: Scores, unseen: Scores) -> Scores:
    """Return the harmonic mean of the seen and the unseen classes' accuracy, for each top-k."""
    means = {}
    for k in TOP_KS:
        metric = f"top{k}"
        value = harmonic_mean(getattr(seen, metric), getattr(unseen, metric))
        means[metric] = round(float(value), 4)
    return Scores(classes=seen.classes + unseen.classes, **means)


def _calibrated_scores(
    both_sides: list[dict[str, Any]], curve: Curve, offset: Offset
) -> CalibratedScores:
    """Return the top-1 accuracies at the chosen offset, beside the curve's best."""
    seen = mean(row["calibrated_top1"] for row in both_sides if row["is_seen"])
    unseen = mean(row["calibrated_top1"] for row in both_sides if not row["is_seen"])
    best_offset, best_harmonic_top1 = curve.best()
    return CalibratedScores(
        top1=round(unseen, 4),
        seen_top1=round(seen, 4),
        harmonic_top1=round(float(harmonic_mean(seen, unseen)), 4),
        offset=offset.value,
        best_harmonic_top1=round(best_harmonic_top1, 4),
        best_offset=best_offset,
        held_out_classes=len(offset.held_out),
        held_out_in_ilsvrc=sum(row.in_ilsvrc for row in offset.held_out),
    )
