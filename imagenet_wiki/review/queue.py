"""Which classes a review goes through, and in what order."""

import json
import re
import zlib
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from imagenet_wiki.classes import SETS, SPLITS, ImageClass
from imagenet_wiki.classes.files import read_class_file
from imagenet_wiki.classes.lookup import find_classes
from imagenet_wiki.classes.model import split_named
from imagenet_wiki.classes.sets import members
from imagenet_wiki.decisions.answers import Outcome
from imagenet_wiki.decisions.audit import is_checked
from imagenet_wiki.decisions.entries import BULK
from imagenet_wiki.decisions.status import QUEUED, STATUSES, Status
from imagenet_wiki.decisions.titles import chosen_page
from imagenet_wiki.review.candidates import as_parts
from imagenet_wiki.review.live import LiveBuild
from imagenet_wiki.support import Error, say, some, warn

DOUBT, CONFIDENCE, TREE, ID = ORDERS = ("doubt", "confidence", "tree", "id")
_LIKELY = 0.4  # a confidence
_SUBSTITUTE = 0.25  # what is left of one, where the class's own article seems to be missing
_EXTRA_WEIGHT = 0.5  # The classes of the other splits are those that benchmarks train and test on.


@dataclass(frozen=True)
class Filters:
    names: Sequence[str] = ()
    class_file: str | Path | None = None  # or a folder, or the name of a set
    splits: Sequence[str] = ()
    statuses: Sequence[str] = ()
    everything: bool = False
    disputed: bool = False
    against: Sequence[Path] = ()
    under: Sequence[str] = ()
    shard: str | None = None
    order: str | None = None
    audit: int | None = None

    @classmethod
    def of(cls, names: Any, classes: Any, split: Any, status: Any, *rest: Any) -> "Filters":
        """From the options of `review`, in their order. A list may also be one item, or None."""
        everything, disputed, against, under, *last = rest
        names, split, status, against, under = (
            (value,) if isinstance(value, str | Path) else tuple(value or ())
            for value in (names, split, status, against, under)
        )
        paths = tuple(map(Path, against))
        return cls(names, classes, split, status, everything, disputed, paths, under, *last)

    @property
    def takes_doubted(self) -> bool:
        """Whether the queue has the classes that were clicked out of a grid."""
        return self.disputed or not (self.statuses or self.names or self.audit)

    def __post_init__(self) -> None:
        _among(ORDERS, [] if self.order is None else [self.order], "--order")
        _shard(self.shard)
        if self.audit and replace(self, audit=None, shard=None, against=()) != Filters():
            raise Error(
                "An audit is a random sample of all the automatic matches, so of the options that "
                "choose or order classes, --audit takes only --shard."
            )


def select_classes(
    live: LiveBuild, filters: Filters, scope: Sequence[ImageClass]
) -> list[ImageClass]:
    """The queue, out of the classes that are `in_scope`."""
    if filters.audit:
        return _audit_queue(live, filters.audit, filters.shard)
    statuses = _among(STATUSES, _words(filters.statuses), "--status")
    is_usual = not (statuses or filters.names or filters.disputed)
    if is_usual:
        # Without the reviewed ones, a long pass ends, and resumes where it stopped.
        is_wide = filters.everything or filters.class_file
        statuses = [s for s in STATUSES if s != Status.REVIEWED] if is_wide else QUEUED
    doubted = set(filter(live.log.is_doubted, live.log.wnids())) if is_usual else set()
    classes = [
        c
        for c in scope
        if live.choices[c.wnid].status in (statuses or STATUSES) or c.wnid in doubted
    ]
    if filters.disputed:
        if not (live.alignments or live.workspace.has_proposals):
            warn("This build has no published list. To compare with one, add --against PATH.")
        classes = [c for c in classes if live.is_disputed(c.wnid)]
    if filters.names and not filters.order:
        return classes
    return sorted(classes, key=_sort_key(live, filters.order or DOUBT))


def in_scope(live: LiveBuild, filters: Filters) -> list[ImageClass]:
    """The classes that the filters allow, whatever their status."""
    splits = _among(SPLITS, [split_named(word) for word in _words(filters.splits)], "--split")
    classes = live.workspace.classes
    if filters.names or filters.class_file:
        named = [c for name in filters.names for c in find_classes(classes, name)]
        classes = list({c.wnid: c for c in named + _listed(live, filters.class_file)}.values())
    if filters.under:
        under = {wnid for name in filters.under for wnid in _under(live, name)}
        classes = [c for c in classes if c.wnid in under]
    return _in_shard([c for c in classes if c.split in (splits or SPLITS)], filters.shard)


def accept_in_bulk(
    live: LiveBuild, confidence: float, filters: Filters, reviewer: str | None
) -> Outcome:
    author, choices = live.workspace.author(reviewer), live.choices
    best = {
        c: top
        for c in select_classes(live, replace(filters, order=ID), in_scope(live, filters))
        if choices[c.wnid].status == Status.PENDING
        and not (choices[c.wnid].lapsed or live.log.is_doubted(c.wnid))
        and not live.workspace.matches[c.wnid].is_disputed
        for top in live.workspace.matches[c.wnid].candidates[:1]
        if top.confidence >= confidence
    }
    found = as_parts(live.workspace, list(best.values()), longer=False)
    records = [
        author.record(BULK, c, [chosen_page(page)], note=f"confidence {top.confidence:.3f}")
        for (c, top), page in zip(best.items(), found, strict=True)
        if page
    ]
    live.log.append(records)
    return Outcome({record.wnid: record.written for record in records})


class Bookmarks:
    """The classes that reviews have passed, so that the next in that order starts with the others.

    A skip is no decision, so this lives in the work folder, and nothing depends on it.
    """

    def __init__(self, work: Path, order: str | None):
        suffix = "" if order in (None, DOUBT) else f"-{order}"
        self._path = work / f"review-passed{suffix}.jsonl"

    def mark(self, wnid: str, passed: bool = True) -> None:
        with suppress(OSError), self._path.open("a", encoding="utf-8") as file:
            file.write(json.dumps([wnid, passed]) + "\n")

    def in_order(self, classes: Sequence[ImageClass]) -> list[ImageClass]:
        turns = {}
        with suppress(OSError):
            for turn, line in enumerate(self._path.read_bytes().splitlines(), start=1):
                with suppress(ValueError):
                    wnid, passed = json.loads(line)
                    turns[wnid] = turn if passed else 0
        return sorted(classes, key=lambda c: turns.get(c.wnid, 0))


def _sort_key(live: LiveBuild, order: str) -> Callable[[ImageClass], Any]:
    logged = set(live.log.wnids())

    def is_substitute(c: ImageClass) -> bool:
        """People chose a title that the dump lacks, or another class has the top candidate."""
        if live.workspace.published.get(c.wnid):
            return True
        is_likely = live.best_confidence(c.wnid) >= _LIKELY
        return is_likely and bool(
            live.others_with(c, live.workspace.matches[c.wnid].candidates[0].title)
        )

    def gain(c: ImageClass) -> float:
        """The chance that a decision puts the class's row right."""
        choice = live.choices[c.wnid]
        may_be_disputed = c.wnid in logged or live.workspace.matches[c.wnid].is_disputed
        if choice.lapsed or (may_be_disputed and live.is_disputed(c.wnid)):
            return 1
        if choice.status in QUEUED:  # It has no text, and gets some if there is a right article.
            chance = live.best_confidence(c.wnid) * (_SUBSTITUTE if is_substitute(c) else 1)
        elif choice.status == Status.AUTOMATIC:
            chance = 1 - (choice.confidence or 0)
        else:
            chance = 0.5 if live.is_disputed(c.wnid) else 0
        return chance * (_EXTRA_WEIGHT if c.split == "extra" else 1)

    keys: Mapping[str, Callable[[ImageClass], Any]] = {
        DOUBT: lambda c: -gain(c),
        CONFIDENCE: lambda c: -live.best_confidence(c.wnid),
        TREE: lambda c: live.tree.place(c.wnid),
        ID: lambda c: c.wnid,
    }
    return keys[order]


def _audit_queue(live: LiveBuild, size: int, shard: str | None) -> list[ImageClass]:
    order = live.workspace.audit_order(live.log)
    if not order:
        raise Error("This build has no automatic match to audit.")
    if size > len(order):
        warn(f"There are only {len(order):,} automatic matches, so the sample is all of them.")
    sample = [live.classes[wnid] for wnid in order][:size]
    return [c for c in _in_shard(sample, shard) if not is_checked(c.wnid, live.choices, live.log)]


def _shard(given: str | None) -> tuple[int, int]:
    found = re.fullmatch(
        r"\s*([0-9]{1,6})\s*/\s*([0-9]{1,6})\s*", "1/1" if given is None else given
    )
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise Error(
            f"--shard {given} is not I/N, with I from 1 to N. Three people take 1/3, 2/3 and 3/3."
        )
    return int(found[1]), int(found[2])


def _in_shard(classes: list[ImageClass], given: str | None) -> list[ImageClass]:
    """By id alone, so that a class stays in its shard whatever is decided or built."""
    number, shards = _shard(given)
    return [c for c in classes if zlib.crc32(c.wnid.encode()) % shards == number - 1]


def _under(live: LiveBuild, name: str) -> frozenset[str]:
    largest, *others = live.tree.subtrees(name)
    if others:
        rest = some([f"{other.key} ({len(other.wnids):,})" for other in others])
        say(
            f"--under {name} is taken for {largest.key}, with {len(largest.wnids):,} classes. "
            f"For another meaning, give its id: {rest}."
        )
    return largest.wnids


def _listed(live: LiveBuild, given: str | Path | None) -> list[ImageClass]:
    if given is None:
        return []
    by_id = {c.synset: c for c in live.classes.values() if c.synset} | live.classes
    if isinstance(given, str) and given.lower() in SETS:
        wnids = members(given.lower())
        if not (found := [by_id[wnid] for wnid in wnids if wnid in by_id]):
            raise Error(f"--classes {given}: this build has none of those classes.")
        if len(found) < len(wnids):
            warn(f"This build has {len(found):,} of the {len(wnids):,} classes of {given}.")
        return found
    if not Path(given).exists():
        raise Error(f"--classes {given} is neither a file, a folder nor a set: {', '.join(SETS)}.")
    listed = read_class_file(Path(given))
    for entry in listed:
        if entry.wnid not in by_id:
            raise Error(f"{entry.place}: {entry.wnid} is not a class of this build.")
    return [by_id[entry.wnid] for entry in listed]


def _words(values: Sequence[str]) -> list[str]:
    return [word for value in values for word in value.lower().replace(",", " ").split()]


def _among(known: Sequence[str], words: Sequence[str], option: str) -> Sequence[str]:
    for word in words:
        if word not in known:
            raise Error(f"{option} {word} is none of {', '.join(known)}.")
    return words
