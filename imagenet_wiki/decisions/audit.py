"""Estimating the precision of the automatic matches, from people's decisions on a random sample.

An automatic match is an article that the matcher chose for a class without a person's review.
`review --audit N` shows N of them, and logs each answer with that N. A `Choice` is a class's
status and articles, and classes go by their ids, which are called `wnid`.
"""

import hashlib
from bisect import bisect_left
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from imagenet_wiki.decisions.entries import CHOOSE
from imagenet_wiki.decisions.log import DecisionLog
from imagenet_wiki.decisions.status import Choice, Status
from imagenet_wiki.support.proportions import wilson_interval
from imagenet_wiki.text.sections import find_heading

# Another seed would draw another sample, and void every audit that users have done.
_SHUFFLE_SEED = "imagenet-wiki audit 1"


@dataclass(frozen=True)
class Audit:
    """The result of an audit so far. `status --json` prints these fields by name."""

    right: int  # the checked matches that were right
    checked: int  # the matches that the estimate rests on
    precision: float  # right / checked
    low: float  # the lower end of the precision's 95% interval
    high: float  # its upper end
    automatic: int  # all the automatic matches, from which the sample is drawn
    sample: int  # the size of the sample
    waiting: int  # the matches of the sample that have no answer yet
    more: int  # the further answers that would halve the interval, or else all that are left

    @property
    def summary(self) -> str:
        """Return two sentences that give the precision, and the counts that it rests on."""
        return (
            f"Audited precision: {self.precision:.1%} (95% interval {self.low:.1%} to "
            f"{self.high:.1%}). Right: {self.right:,} of {self.checked:,}, drawn at random from "
            f"{self.automatic:,} automatic matches."
        )

    @property
    def advice(self) -> str:
        """Return what further answers would gain, with the command that asks for them."""
        if not self.more:
            return "All of them have been checked."
        next_size = self.checked + self.more
        gain = "check them all" if next_size == self.automatic else "halve the interval"
        command = f"imagenet-wiki review --audit {max(next_size, self.sample)}"
        advice = f"{self.more:,} more would {gain}: {command}"
        if self.waiting:
            return f"The sample of {self.sample:,} has {self.waiting:,} left. {advice}"
        return advice


def shuffle_automatic_matches(unreviewed: Mapping[str, Choice]) -> dict[str, Choice]:
    """Return the automatic matches in the audit's random order. A sample of N is the first N.

    `unreviewed` has each class's choice as it would be without people's decisions. The order
    depends on the classes' ids alone, so a sample outlasts decisions and new builds.
    """
    wnids = [wnid for wnid, choice in unreviewed.items() if choice.status == Status.AUTOMATIC]
    wnids.sort(key=lambda wnid: hashlib.sha256(f"{_SHUFFLE_SEED} {wnid}".encode()).digest())
    return {wnid: unreviewed[wnid] for wnid in wnids}


def is_checked_by_person(wnid: str, choices: Mapping[str, Choice], log: DecisionLog) -> bool:
    """Say whether a person has decided this class by itself, so that an audit need not ask again.

    An answer in the browser's grid does not count, since the class had only a glance. Nor does one
    from a file, which may hold the matcher's own choices.
    """
    if choices[wnid].status != Status.REVIEWED:
        return False
    return any(
        decision.action == CHOOSE and not decision.via and not decision.file
        for decision in log.decisions(wnid)
    )


def audited_precision(
    order: Callable[[], Mapping[str, Choice]], choices: Mapping[str, Choice], log: DecisionLog
) -> Audit | None:
    """Estimate the precision of the automatic matches. Return None until an audit has an answer.

    `order` returns what `shuffle_automatic_matches` does. That takes a while, so it is called only
    if there is an audit. `choices` has each class's present choice, with people's decisions.
    """
    audit_size_by_class = {entry.wnid: entry.audit for entry in log.live(CHOOSE) if entry.audit}
    if not audit_size_by_class:
        return None
    matches = order()
    sample = _sample(list(matches), audit_size_by_class)

    audited = []
    decided_outside_audit = []
    for wnid in sample:
        if wnid in audit_size_by_class:
            if choices[wnid].status == Status.REVIEWED:
                audited.append(wnid)
        elif is_checked_by_person(wnid, choices, log):
            decided_outside_audit.append(wnid)
    if not audited:
        return None

    # Outside an audit people choose what to review, and mostly choose what looks wrong. So the same
    # share of those classes is counted as the audit has got through of the rest of the sample.
    left_to_audit = len(sample) - len(decided_outside_audit)
    outside_count = round(len(decided_outside_audit) * len(audited) / left_to_audit)
    counted = audited + decided_outside_audit[:outside_count]

    right = sum(_was_match_right(matches[wnid], choices[wnid]) for wnid in counted)
    precision = right / len(counted)
    low, high = wilson_interval(precision, len(counted))
    return Audit(
        right=right,
        checked=len(counted),
        precision=precision,
        low=low,
        high=high,
        automatic=len(matches),
        sample=len(sample),
        waiting=left_to_audit - len(audited),
        more=_answers_to_halve_interval(precision, len(counted), len(matches)),
    )


def _sample(shuffled_ids: list[str], audit_size_by_class: Mapping[str, int]) -> list[str]:
    """Return the ids of the classes in the sample, which are the first of `shuffled_ids`.

    `audit_size_by_class` has, for each class that was answered in an audit, that audit's size.
    """
    size = max(audit_size_by_class.values())
    # New automatic matches fall in among the old ones, and must push no answer out of the sample.
    for position, wnid in enumerate(shuffled_ids, start=1):
        if wnid in audit_size_by_class:
            size = max(size, position)
    return shuffled_ids[:size]


def _answers_to_halve_interval(precision: float, checked: int, total: int) -> int:
    """Return how many answers beyond the `checked` ones would halve the precision's 95% interval.

    If checking all `total` matches is not enough, return the number that are left.
    """
    low, high = wilson_interval(precision, checked)

    def is_enough(more: int) -> bool:
        new_low, new_high = wilson_interval(precision, checked + more)
        return new_high - new_low <= (high - low) / 2

    return bisect_left(range(total - checked), True, key=is_enough)


def _was_match_right(automatic: Choice, decided: Choice) -> bool:
    """Say whether a person's decision includes the matcher's article, in the same relation.

    So a match was wrong if the person called its article broader, or took only one section of it.
    """
    title, relation, section = automatic.parts[0]
    for decided_title, decided_relation, decided_section in decided.parts:
        is_same_section = not section or find_heading([decided_section], section)
        if decided_title == title and decided_relation == relation and is_same_section:
            return True
    return False
