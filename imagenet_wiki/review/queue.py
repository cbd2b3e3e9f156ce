"""Which classes a review goes through, and in what order."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from imagenet_wiki.classes import SPLITS, ImageClass
from imagenet_wiki.classes.class_file import read_class_file, split_named
from imagenet_wiki.classes.lookup import find_classes
from imagenet_wiki.errors import Error
from imagenet_wiki.matching.alignments import read_alignment
from imagenet_wiki.progress import warn
from imagenet_wiki.review.choices import QUEUED, STATUSES, Choice, titles_in_source
from imagenet_wiki.review.log import DecisionLog
from imagenet_wiki.sources.correspondences import Correspondences
from imagenet_wiki.workspace import Workspace

Opinions = Mapping[str, Correspondences]  # by the list's name, with titles of this dump


@dataclass(frozen=True)
class Filters:
    names: Sequence[str] = ()
    class_file: Path | None = None
    splits: Sequence[str] = ()
    statuses: Sequence[str] = ()
    everything: bool = False
    disputed: bool = False
    against: Sequence[Path] = ()


def load_opinions(workspace: Workspace, alignments: Sequence[Path]) -> Opinions:
    lists = {"published": workspace.published} if workspace.published else {}
    for path in alignments:
        lists[str(path) if path.name in lists else path.name] = read_alignment(path)
    index, classes = workspace.index, workspace.classes
    return {name: titles_in_source(index, classes, listed) for name, listed in lists.items()}


def select_classes(
    workspace: Workspace,
    choices: Mapping[str, Choice],
    log: DecisionLog,
    opinions: Opinions,
    filters: Filters,
) -> list[ImageClass]:
    splits = _among(SPLITS, [split_named(word) for word in _words(filters.splits)], "--split")
    statuses = _among(STATUSES, _words(filters.statuses), "--status")
    classes = [c for name in filters.names for c in find_classes(workspace.classes, name)]
    classes = list({c.wnid: c for c in classes + _listed(workspace, filters.class_file)}.values())
    if not statuses and (filters.names or filters.disputed):
        statuses = STATUSES
    elif not statuses:
        # Without the reviewed ones, a long pass ends, and resumes where it stopped.
        is_wide = filters.everything or filters.class_file
        statuses = [status for status in STATUSES if status != "reviewed"] if is_wide else QUEUED
    classes = [
        c
        for c in classes or workspace.classes
        if c.split in (splits or SPLITS) and choices[c.wnid].status in statuses
    ]
    if not filters.disputed:
        return classes
    if not opinions:
        warn("This build has no published list. To compare with one, add --against PATH.")
    return [
        c
        for c in classes
        if log.is_contested(c.wnid)
        or (choices[c.wnid].status != "reviewed" and _is_disputed(workspace, opinions, c.wnid))
    ]


class Bookmarks:
    """The classes that reviews have passed, so that the next starts with the others.

    A skip is no decision, so this lives in the work folder, and nothing depends on it.
    """

    def __init__(self, work: Path):
        self._path = work / "review-passed.jsonl"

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


def _is_disputed(workspace: Workspace, opinions: Opinions, wnid: str) -> bool:
    match = workspace.matches[wnid]
    return match.automatic and any(
        wnid in listed and match.candidates[0].title not in listed[wnid]
        for listed in opinions.values()
    )


def _listed(workspace: Workspace, class_file: Path | None) -> list[ImageClass]:
    by_id = {c.wnid: c for c in workspace.classes}
    listed = read_class_file(class_file) if class_file else []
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
