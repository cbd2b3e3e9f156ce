"""Choosing each run's *baseline*: the run of its section that a report compares it with."""

from collections.abc import Callable

from imagenet_wiki.benchmarks.reports.result import Result
from imagenet_wiki.support import Error, join_first_few


def matching_rows(rows: list[Result], against: str) -> list[Result]:
    """Return the rows whose label fits `against` best, in any case.

    A label that is that text comes before one that ends with it, brackets aside, and that before
    one that only contains it. So "names" does not take in "names and glosses".
    """
    text = against.lower()
    exact = [row for row in rows if row.label.lower() == text]
    ending = [row for row in rows if row.label.lower().partition(" (")[0].endswith(text)]
    return exact or ending or [row for row in rows if text in row.label.lower()]


def choose_baselines(
    sections: list[list[Result]], against: str | None
) -> list[list[Result | None]]:
    """Return the baseline of each row of each section, or None for a row that has none.

    Without `against`, it is the section's best run. If `against` fits one label, it is the run with
    that label. If it fits several, it is the one among them that has the row's own model.
    """
    if not against:
        return [[best_row(rows)] * len(rows) for rows in sections]
    every_row = [row for rows in sections for row in rows]
    matches = matching_rows(every_row, against)
    if not matches:
        raise Error(f"--against {against!r} is in no run's label. They are: {_labels(every_row)}.")

    is_one_run = len({row.label for row in matches}) == 1
    baselines: list[list[Result | None]] = []
    for rows in sections:
        fitting = [row for row in rows if row in matches]
        if is_one_run and len(fitting) == 1:
            baselines.append([fitting[0]] * len(rows))
        else:
            baselines.append([_own_baseline(row, fitting, against) for row in rows])

    every_baseline = [baseline for section in baselines for baseline in section]
    pairs = zip(every_row, every_baseline, strict=True)
    if not is_one_run and all(baseline in (None, row) for row, baseline in pairs):
        raise Error(
            f"--against {against!r} fits several runs, and no other run has the model of one of "
            f"them. Give one label: {_labels(matches)}."
        )
    return baselines


def best_row(rows: list[Result]) -> Result:
    return max(rows, key=lambda row: row.rank_key)


def _own_baseline(row: Result, fitting: list[Result], against: str) -> Result | None:
    """Return the one of the `fitting` runs that has the row's model, or None if none has.

    Of several, one with the row's settings is preferred, and then one with its encoders. Raise an
    Error if that leaves more than one.
    """
    if row in fitting:
        return row
    candidates = [other for other in fitting if other.setup.model == row.setup.model]
    traits: list[Callable[[Result], object]] = [
        lambda run: (run.setup.settings, run.setup.code),
        lambda run: [spec.model_dump(exclude={"text"}) for spec in run.setup.inputs],
    ]
    for trait in traits:
        candidates = [other for other in candidates if trait(other) == trait(row)] or candidates
    if len(candidates) > 1:
        raise Error(
            f"--against {against!r} fits several runs that {row.label!r} could be compared with. "
            f"Give more of one label: {_labels(candidates)}."
        )
    return candidates[0] if candidates else None


def _labels(rows: list[Result]) -> str:
    """List the rows' labels for a message, each once."""
    return join_first_few(list(dict.fromkeys(repr(row.label) for row in rows)))
