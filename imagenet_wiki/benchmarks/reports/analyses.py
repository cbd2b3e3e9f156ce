"""The analyses that need each class's own results: confusion, and accuracy by text length.

Throughout, `results` has the result of each unseen class, by the class's id.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from imagenet_wiki.benchmarks.reports.tables import GROUPS
from imagenet_wiki.benchmarks.runs.records import Record, classes_path, read_classes
from imagenet_wiki.support import Error


@dataclass
class ClassResult:
    """The result of one unseen class, over all seeds."""

    wnid: str  # its id
    name: str
    group: str  # animal, plant or other
    characters: int  # the length of its text
    top5: list[float] = field(default_factory=list)  # its accuracy in each seed
    # How many of its images were taken for each class, by that class's id.
    predicted: Counter[str] = field(default_factory=Counter)


def read_class_results(folder: Path, records: list[Record]) -> dict[str, ClassResult]:
    """Read these records' tables of classes from the results folder, and merge their seeds."""
    results: dict[str, ClassResult] = {}
    for record in records:
        path = classes_path(folder, record.name)
        if not path.exists():
            raise Error(f"This analysis needs {path}. Repeat the run to make it.")
        for row in read_classes(folder, record):
            wnid = row["wnid"]
            if wnid not in results:
                results[wnid] = ClassResult(wnid, row["name"], row["group"], row["characters"])
            results[wnid].top5.append(row["top5"])
            for entry in row["predicted"]:
                results[wnid].predicted[entry["wnid"]] += entry["images"]
    return results


def confusion_centres(results: dict[str, ClassResult], around: Sequence[str]) -> list[ClassResult]:
    """Return the classes to draw a confusion matrix around.

    They are those that `around` gives by id or name, or else the most confused class of each group.
    """
    if around:
        return [_find_class(results, label) for label in around]
    centres = []
    for group in GROUPS:
        members = [result for result in results.values() if result.group == group]
        if members:
            centres.append(max(members, key=lambda member: _confusions(results, member).total()))
    return centres


def _find_class(results: dict[str, ClassResult], label: str) -> ClassResult:
    """Return the first class that has `label` as its id or name, in any case."""
    for result in results.values():
        if label.lower() in (result.wnid.lower(), result.name.lower()):
            return result
    raise Error(f"{label!r} is not the id or name of an unseen class with text.")


def _confusions(results: dict[str, ClassResult], centre: ClassResult) -> Counter[str]:
    """Count, for each other class's id, the images confused between it and `centre`, either way."""
    counts: Counter[str] = Counter()
    for other in results.values():
        count = centre.predicted[other.wnid] + other.predicted[centre.wnid]
        if count and other is not centre:
            counts[other.wnid] = count
    return counts


def confusion_matrix(
    results: dict[str, ClassResult], centre: ClassResult, size: int = 8
) -> tuple[list[str], np.ndarray]:
    """Return the names of `centre` and the classes most confused with it, and their matrix.

    There are at most `size` classes. Entry [i, j] is the percentage of all of class i's images that
    were taken for class j.
    """
    closest = _confusions(results, centre).most_common(size - 1)
    classes = [centre, *(results[wnid] for wnid, _ in closest)]
    rows = []
    for truth in classes:
        image_count = truth.predicted.total()
        rows.append([100 * truth.predicted[other.wnid] / image_count for other in classes])
    return [result.name for result in classes], np.array(rows)


def length_points(results: dict[str, ClassResult]) -> dict[str, tuple[np.ndarray, np.ndarray]]:
    """Return, for each group, its classes' log10 of text length and their top-5 accuracies."""
    points = {}
    for group in GROUPS:
        members = [result for result in results.values() if result.group == group]
        members = [member for member in members if member.characters]
        if members:
            log_lengths = np.log10([member.characters for member in members])
            accuracies = np.array([np.mean(member.top5) for member in members])
            points[group] = (log_lengths, accuracies)
    return points


def correlation(x: np.ndarray, y: np.ndarray) -> float | None:
    """Return Pearson's r, or None if there are under three points or either side is constant."""
    if len(x) < 3 or not np.ptp(x) or not np.ptp(y):
        return None
    return float(np.corrcoef(x, y)[0, 1])
