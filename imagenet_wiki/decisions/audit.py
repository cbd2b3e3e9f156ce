"""The precision of the automatic matches, from people's decisions on a random sample of them."""

import hashlib
from bisect import bisect_left
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from imagenet_wiki.decisions.entries import CHOOSE
from imagenet_wiki.decisions.log import DecisionLog
from imagenet_wiki.decisions.status import Choice, Status
from imagenet_wiki.support.shares import wilson_interval
from imagenet_wiki.text.sections import heading_in

_SEED = "imagenet-wiki audit 1"  # Another would draw another sample, and void every audit so far.


@dataclass(frozen=True)
class Audit:
    right: int
    checked: int
    precision: float
    low: float  # of the 95% interval
    high: float
    automatic: int  # the matches that the sample is drawn from
    sample: int
    waiting: int  # of the sample, with no answer yet
    more: int  # further answers that would halve the interval, or else all that are left

    @property
    def summary(self) -> str:
        return (
            f"Audited precision: {self.precision:.1%} (95% interval {self.low:.1%} to "
            f"{self.high:.1%}). Right: {self.right:,} of {self.checked:,}, drawn at random from "
            f"{self.automatic:,} automatic matches."
        )

    @property
    def advice(self) -> str:
        if not self.more:
            return "All of them have been checked."
        size = self.checked + self.more
        gain = "check them all" if size == self.automatic else "halve the interval"
        left = f"The sample of {self.sample:,} has {self.waiting:,} left. " if self.waiting else ""
        command = f"imagenet-wiki review --audit {max(size, self.sample)}"
        return f"{left}{self.more:,} more would {gain}: {command}"


def draw_order(unreviewed: Mapping[str, Choice]) -> dict[str, Choice]:
    """The automatic matches, shuffled. A sample of N is the first N.

    A class's place depends on its id alone, so the sample outlasts decisions and new builds.
    """
    wnids = [wnid for wnid, choice in unreviewed.items() if choice.status == Status.AUTOMATIC]
    wnids.sort(key=lambda wnid: hashlib.sha256(f"{_SEED} {wnid}".encode()).digest())
    return {wnid: unreviewed[wnid] for wnid in wnids}


def is_checked(wnid: str, choices: Mapping[str, Choice], log: DecisionLog) -> bool:
    """A grid has had only a glance, and a list may be the matcher's own: the audit asks again."""
    if choices[wnid].status != Status.REVIEWED:
        return False
    return any(d.action == CHOOSE and not (d.via or d.file) for d in log.decisions(wnid))


def audited_precision(
    order: Callable[[], Mapping[str, Choice]], choices: Mapping[str, Choice], log: DecisionLog
) -> Audit | None:
    """None until an audit has an answer. `order` gives the `draw_order`, which takes a while."""
    sizes = {entry.wnid: entry.audit for entry in log.live(CHOOSE) if entry.audit}
    if not sizes:
        return None
    matches = order()
    # New automatic matches fall in among the old ones, and push none out of the sample.
    last = max((place for place, wnid in enumerate(matches, 1) if wnid in sizes), default=0)
    sample = list(matches)[: max(last, *sizes.values())]
    done = [wnid for wnid in sample if wnid in sizes and choices[wnid].status == Status.REVIEWED]
    if not done:
        return None
    # People choose what to review, and mostly choose what looks wrong. The part of the sample
    # that they decided so counts only as far as the audit has got through the other part.
    chosen = [wnid for wnid in sample if wnid not in sizes and is_checked(wnid, choices, log)]
    counted = done + chosen[: round(len(chosen) * len(done) / (len(sample) - len(chosen)))]
    right = sum(_agrees(matches[wnid], choices[wnid]) for wnid in counted)
    share, checked = right / len(counted), len(counted)
    low, high = wilson_interval(share, checked)

    def is_half_as_wide(more: int) -> bool:
        new_low, new_high = wilson_interval(share, checked + more)
        return new_high - new_low <= (high - low) / 2

    more = bisect_left(range(len(matches) - checked), True, key=is_half_as_wide)
    waiting = len(sample) - len(done) - len(chosen)
    return Audit(right, checked, share, low, high, len(matches), len(sample), waiting, more)


def _agrees(match: Choice, decision: Choice) -> bool:
    """An article that a person calls broader, or takes one section of, was not a right match."""
    title, relation, section = match.parts[0]
    return any(
        (t, r) == (title, relation) and (not section or heading_in([s], section))
        for t, r, s in decision.parts
    )
