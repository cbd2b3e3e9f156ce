"""Select the classes that a review goes through, and put them in order.

The scope is the classes that the filters allow, whatever their status. The queue is the part of
the scope that is shown for review. By default that is the pending and unmatched classes, and the
doubted ones: those whose likely answer someone rejected in the browser's grid.
"""

import json
import re
import zlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path
from typing import TypeVar

from imagenet_wiki.classes import SETS, SPLITS, ImageClass
from imagenet_wiki.classes.files import read_class_file
from imagenet_wiki.classes.lookup import find_classes
from imagenet_wiki.classes.model import standard_split_name
from imagenet_wiki.classes.sets import wnids_in_set
from imagenet_wiki.decisions.audit import is_checked_by_person
from imagenet_wiki.decisions.status import QUEUED, STATUSES, Status
from imagenet_wiki.review.live import LiveBuild
from imagenet_wiki.support import Error, StrPath, join_first_few, say, warn

Value = TypeVar("Value", bound=StrPath)

# The next four constants shape the default order, which docs/review.md describes.
# From this confidence on, a top candidate that another class has is taken for a substitute.
_MIN_SHARED_CANDIDATE_CONFIDENCE = 0.4
# A confidence is multiplied by this where the class's own article seems to be missing.
_SUBSTITUTE_WEIGHT = 0.25
# Where people chose the article and another source disputes it, either side may be right.
_DISPUTED_CHOICE_PROBABILITY = 0.5
# The `extra` split counts for less, since benchmarks train and test on the other splits.
_EXTRA_SPLIT_WEIGHT = 0.5

# This matches "2/3", with any spaces around the two numbers.
_SHARD = re.compile(r"\s*([0-9]{1,6})\s*/\s*([0-9]{1,6})\s*")


class Order(StrEnum):
    """The values of `--order`."""

    DOUBT = "doubt"  # the default: first the classes that a decision is likeliest to improve
    CONFIDENCE = "confidence"  # the surest top candidate first
    TREE = "tree"  # related classes together
    ID = "id"


@dataclass(frozen=True)
class Filters:
    """The options of `review` that select and order the classes."""

    names: Sequence[str] = ()  # classes that were asked for, by name or id
    class_list: StrPath | None = None  # `--classes`: a file, a folder, or the name of a set
    splits: Sequence[str] = ()
    statuses: Sequence[str] = ()
    all_unreviewed: bool = False  # `--all`
    disputed: bool = False
    against: Sequence[Path] = ()  # further lists of titles to compare the matches with
    under: Sequence[str] = ()  # ancestors, by name or id
    shard: str | None = None  # such as "1/3"
    order: str | None = None
    audit: int | None = None  # the size of a random sample of the automatic matches

    def __post_init__(self) -> None:
        """Refuse an unknown order, a malformed shard, and filters that would bias an audit."""
        if self.order is not None:
            _check_values("--order", [self.order], list(Order))
        if self.shard is not None:
            _parse_shard(self.shard)
        if self.audit and replace(self, audit=None, shard=None, against=()) != Filters():
            raise Error(
                "An audit is a random sample of all the automatic matches, so of the options that "
                "choose or order classes, --audit takes only --shard."
            )

    @classmethod
    def from_options(
        cls,
        *,
        names: str | Sequence[str] | None,
        classes: StrPath | None,
        split: str | Sequence[str] | None,
        status: str | Sequence[str] | None,
        all: bool,
        disputed: bool,
        against: StrPath | Sequence[StrPath] | None,
        under: str | Sequence[str] | None,
        shard: str | None,
        order: str | None = None,
        audit: int | None = None,
    ) -> "Filters":
        """Make filters from keywords that are named like the flags of `review`.

        An option that may be repeated takes one value, a list of values, or None.
        """
        return cls(
            names=_as_tuple(names),
            class_list=classes,
            splits=_as_tuple(split),
            statuses=_as_tuple(status),
            all_unreviewed=all,
            disputed=disputed,
            against=tuple(Path(path) for path in _as_tuple(against)),
            under=_as_tuple(under),
            shard=shard,
            order=order,
            audit=audit,
        )

    @property
    def includes_doubted(self) -> bool:
        """Tell whether a class joins this queue when someone rejects its answer in a grid."""
        return self.disputed or not (self.statuses or self.names or self.audit)


def select_scope(live: LiveBuild, filters: Filters) -> list[ImageClass]:
    """Return the classes that the names, class list, ancestors, splits and shard allow."""
    splits = [standard_split_name(word) for word in _split_into_words(filters.splits)]
    _check_values("--split", splits, SPLITS)
    classes = live.workspace.classes
    if filters.names or filters.class_list:
        requested = [c for name in filters.names for c in find_classes(classes, name)]
        if filters.class_list is not None:
            requested += _classes_in_list(live, filters.class_list)
        classes = list({c.wnid: c for c in requested}.values())
    if filters.under:
        descendants = {wnid for name in filters.under for wnid in _wnids_under(live, name)}
        classes = [c for c in classes if c.wnid in descendants]
    allowed_splits = splits or SPLITS
    return _keep_shard([c for c in classes if c.split in allowed_splits], filters.shard)


def select_queue(
    live: LiveBuild, filters: Filters, scope: Sequence[ImageClass]
) -> list[ImageClass]:
    """Return the classes to review, in order. `scope` is the result of `select_scope`."""
    if filters.audit:
        return _select_audit_queue(live, filters.audit, filters.shard)
    classes = _filter_by_status(live, filters, scope)
    if filters.disputed:
        if not (live.title_lists or live.workspace.has_proposals):
            warn("This build has no published list. To compare with one, add --against PATH.")
        classes = [c for c in classes if live.is_disputed(c.wnid)]
    # Classes that were asked for by name come in the order in which they were given.
    if filters.names and not filters.order:
        return classes
    return _sort_classes(live, classes, filters.order)


def _filter_by_status(
    live: LiveBuild, filters: Filters, scope: Sequence[ImageClass]
) -> list[ImageClass]:
    """Keep the classes whose status was asked for, or by default those that need a review."""
    statuses: Sequence[str] = _split_into_words(filters.statuses)
    _check_values("--status", statuses, STATUSES)
    if statuses:
        return [c for c in scope if live.choices[c.wnid].status in statuses]
    if filters.names or filters.disputed:
        return list(scope)
    if filters.all_unreviewed or filters.class_list:
        # Without the reviewed classes, a long review resumes where it stopped, and has an end.
        statuses = [status for status in STATUSES if status != Status.REVIEWED]
    else:
        statuses = QUEUED
    doubted = set(filter(live.log.is_doubted, live.log.wnids()))
    return [c for c in scope if live.choices[c.wnid].status in statuses or c.wnid in doubted]


def _sort_classes(
    live: LiveBuild, classes: Sequence[ImageClass], order: str | None
) -> list[ImageClass]:
    """Sort the classes as `--order` says. None stands for the default, Order.DOUBT."""
    if order == Order.ID:
        return sorted(classes, key=lambda c: c.wnid)
    if order == Order.TREE:
        return sorted(classes, key=lambda c: live.tree.sort_key(c.wnid))
    if order == Order.CONFIDENCE:
        return sorted(classes, key=lambda c: -live.best_confidence(c.wnid))
    logged_wnids = set(live.log.wnids())
    return sorted(classes, key=lambda c: -_review_priority(live, c, c.wnid in logged_wnids))


def _review_priority(live: LiveBuild, image_class: ImageClass, is_in_log: bool) -> float:
    """Estimate the probability that a decision improves the class's row of the dataset.

    The result is weighted down in the `extra` split. `is_in_log` says whether the decision log
    has any line on the class.
    """
    wnid = image_class.wnid
    choice = live.choices[wnid]
    # A lapsed class had articles chosen for it that no longer hold in this dump.
    if choice.lapsed:
        return 1
    if (is_in_log or live.workspace.matches[wnid].is_disputed) and live.is_disputed(wnid):
        return 1
    if choice.status in QUEUED:
        # The class has no text, and gets some if its top candidate is right.
        probability = live.best_confidence(wnid)
        if _top_candidate_is_substitute(live, image_class):
            probability *= _SUBSTITUTE_WEIGHT
    elif choice.status == Status.AUTOMATIC:
        probability = 1 - (choice.confidence or 0)
    elif live.is_disputed(wnid):
        probability = _DISPUTED_CHOICE_PROBABILITY
    else:
        probability = 0
    if image_class.split == "extra":
        return probability * _EXTRA_SPLIT_WEIGHT
    return probability


def _top_candidate_is_substitute(live: LiveBuild, image_class: ImageClass) -> bool:
    """Guess whether an undecided class's top candidate only stands in for a missing article."""
    # The published list gives the class a title, so it is undecided because the dump lacks that.
    if live.workspace.published.get(image_class.wnid):
        return True
    if live.best_confidence(image_class.wnid) < _MIN_SHARED_CANDIDATE_CONFIDENCE:
        return False
    top_candidate = live.workspace.matches[image_class.wnid].candidates[0]
    return bool(live.other_classes_with(image_class, top_candidate.title))


def _select_audit_queue(live: LiveBuild, sample_size: int, shard: str | None) -> list[ImageClass]:
    """Return the classes in an audit's random sample of automatic matches that are unchecked."""
    shuffled_wnids = list(live.workspace.audit_order(live.log))
    if not shuffled_wnids:
        raise Error("This build has no automatic match to audit.")
    if sample_size > len(shuffled_wnids):
        count = len(shuffled_wnids)
        warn(f"There are only {count:,} automatic matches, so the sample is all of them.")
    sample = [live.classes[wnid] for wnid in shuffled_wnids[:sample_size]]
    return [
        c
        for c in _keep_shard(sample, shard)
        if not is_checked_by_person(c.wnid, live.choices, live.log)
    ]


def _parse_shard(shard: str) -> tuple[int, int]:
    """Turn a `--shard` such as "2/3" into (2, 3): the shard's number, and how many there are."""
    match = _SHARD.fullmatch(shard)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise Error(
            f"--shard {shard} is not I/N, with I from 1 to N. Three people take 1/3, 2/3 and 3/3."
        )
    return int(match[1]), int(match[2])


def _keep_shard(classes: list[ImageClass], shard: str | None) -> list[ImageClass]:
    """Return the classes that fall in a shard such as "2/3", or all of them if `shard` is None.

    A class's shard depends on its id alone, so it stays the same whatever is decided or built.
    """
    if shard is None:
        return classes
    number, shard_count = _parse_shard(shard)
    return [c for c in classes if zlib.crc32(c.wnid.encode()) % shard_count == number - 1]


def _wnids_under(live: LiveBuild, name: str) -> frozenset[str]:
    """Return the ids of the classes at or under the class or ancestor with this name or id.

    If the name has several meanings, take the meaning with the most classes, and say so.
    """
    largest, *others = live.tree.subtrees(name)
    if others:
        alternatives = join_first_few([f"{other.key} ({len(other.wnids):,})" for other in others])
        say(
            f"--under {name} has several meanings. Using {largest.key}, which has the most "
            f"classes ({len(largest.wnids):,}). For another meaning, give its id: {alternatives}."
        )
    return largest.wnids


def _classes_in_list(live: LiveBuild, class_list: StrPath) -> list[ImageClass]:
    """Return the build's classes that `--classes` names: a set such as "1k", a file or a folder.

    The build may lack some classes of a set, but it must have every class of a file or folder.
    """
    # A list may name a class by its id in WordNet, where the build gave it another id.
    by_id = {c.synset: c for c in live.classes.values() if c.synset} | live.classes
    if isinstance(class_list, str) and class_list.lower() in SETS:
        wnids = wnids_in_set(class_list.lower())
        classes = [by_id[wnid] for wnid in wnids if wnid in by_id]
        if not classes:
            raise Error(f"--classes {class_list}: this build has none of those classes.")
        if len(classes) < len(wnids):
            warn(f"This build has {len(classes):,} of the {len(wnids):,} classes of {class_list}.")
        return classes
    if not Path(class_list).exists():
        sets = ", ".join(SETS)
        raise Error(f"--classes {class_list} is neither a file, a folder nor a set: {sets}.")
    entries = read_class_file(Path(class_list))
    for entry in entries:
        if entry.wnid not in by_id:
            raise Error(f"{entry.place}: {entry.wnid} is not a class of this build.")
    return [by_id[entry.wnid] for entry in entries]


def _as_tuple(values: Value | Sequence[Value] | None) -> tuple[Value, ...]:
    """Turn an option that is one value, several values or None into a tuple."""
    if values is None:
        return ()
    if isinstance(values, str | Path):
        return (values,)
    return tuple(values)


def _split_into_words(values: Sequence[str]) -> list[str]:
    """Split a repeated option's values at commas and spaces: ["A,b", "c"] gives a, b and c."""
    return [word for value in values for word in value.lower().replace(",", " ").split()]


def _check_values(flag: str, values: Sequence[str], allowed: Sequence[str]) -> None:
    """Raise an Error that names the flag if any of its values is not allowed."""
    for value in values:
        if value not in allowed:
            raise Error(f"{flag} {value} is none of {', '.join(allowed)}.")


class Bookmarks:
    """Remembers the classes that reviewers have moved past, so the next review shows them last.

    A skip is no decision, so this file is in the work folder, and nothing depends on it. Each
    `--order` has its own file, whose lines are JSON pairs such as `["n01440764", true]`.
    """

    def __init__(self, work: Path, order: str | None):
        suffix = "" if order in (None, Order.DOUBT) else f"-{order}"
        self._path = work / f"review-passed{suffix}.jsonl"

    def mark(self, wnid: str, passed: bool = True) -> None:
        """Record that a class was decided or skipped. An undo sets `passed` back to False."""
        with suppress(OSError), self._path.open("a", encoding="utf-8") as file:
            file.write(json.dumps([wnid, passed]) + "\n")

    def put_passed_last(self, classes: Sequence[ImageClass]) -> list[ImageClass]:
        """Move the passed classes to the end, where the most recently passed class comes last."""
        passed_on_line = {}
        with suppress(OSError):
            for line_number, line in enumerate(self._path.read_bytes().splitlines(), start=1):
                with suppress(ValueError):
                    wnid, passed = json.loads(line)
                    passed_on_line[wnid] = line_number if passed else 0
        return sorted(classes, key=lambda c: passed_on_line.get(c.wnid, 0))
