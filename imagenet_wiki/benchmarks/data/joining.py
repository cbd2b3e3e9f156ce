"""Finding the dataset's classes in other people's files, by name or by their list's number."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from imagenet_wiki.benchmarks.data.dataset import Dataset
from imagenet_wiki.support import Error, read_text, say, some
from imagenet_wiki.text.names import name_key

_NUMBERING = re.compile(r"^\s*(\d+\s+)?(\d+\.(?=\D))?")


def plain(name: str) -> str:
    """The same for `001.Black_footed_Albatross` and `black-footed albatross`."""
    return name_key(_NUMBERING.sub("", name))


class Names:
    """Classes by id, then by first name, then by any other name."""

    def __init__(self, dataset: Dataset) -> None:
        self._ids = {row.wnid for row in dataset.classes}
        self._first: dict[str, set[str]] = defaultdict(set)
        self._other: dict[str, set[str]] = defaultdict(set)
        for row in dataset.classes:
            for place, name in enumerate([row.wnid, *row.names]):
                (self._first if place < 2 else self._other)[plain(name)].add(row.wnid)

    def best(self, name: str) -> list[str]:
        if name in self._ids:
            return [name]
        return sorted(self._first.get(plain(name)) or self._other.get(plain(name), set()))

    def every(self, name: str) -> list[str]:
        return sorted({*self.best(name), *self._other.get(plain(name), ())})


def by_name(names: Sequence[str], dataset: Dataset, where: Path) -> list[str]:
    """The one class that each name means."""
    found = list(map(Names(dataset).best, names))
    if absent := [name for name, wnids in zip(names, found, strict=True) if not wnids]:
        raise Error(
            f"{len(absent)} of the {len(names)} classes of {where} are not in {dataset.name}: "
            f"{some(absent)}. Build the dataset from the class list that goes with that file."
        )
    named: dict[str, str] = {}
    for name, wnids in zip(names, found, strict=True):
        if len(wnids) > 1:
            raise Error(f"{where}: {name} could be any of {some(wnids)} in {dataset.name}.")
        if named.setdefault(wnids[0], name) != name:
            raise Error(f"{where}: both {named[wnids[0]]} and {name} are the class {wnids[0]}.")
    return [wnids[0] for wnids in found]


def by_position(
    labels: Iterable[int], first: int | None, dataset: Dataset, where: Path, allowed: bool
) -> list[str]:
    """The classes at these places of the dataset's list. `first` is 0, 1, or None if unknown."""
    labels, rows = list(labels), {r.position: r for r in dataset.classes if r.position is not None}
    if not allowed:
        raise Error(
            f"{where} numbers its classes, and does not name them. If {dataset.name} was built "
            "from the list that those numbers refer to, say so with --by-position."
        )
    if not rows:
        raise Error(f"{dataset.name} has no `position` column. Build it again.")
    if max(rows) >= len(rows):  # The positions of a list with gaps are its own numbers.
        first = 0
    fitting = [n for n in (0, 1) if first in (None, n) and all(i - n in rows for i in labels)]
    if len(fitting) != 1:
        raise Error(
            f"{where} has classes {min(labels)} to {max(labels)}, and {dataset.name} has "
            f"{len(rows)}: " + ("they could count from 0 or from 1." if fitting else "too few.")
        )
    say(f"{where.name}, by position: {min(labels)} is {rows[min(labels) - fitting[0]].name}.")
    return [rows[label - fitting[0]].wnid for label in labels]


def read_class_list(path: Path, dataset: Dataset, numbered: bool) -> list[str]:
    """A class a line: its id, its name or, if `numbered`, its place in the list from 1."""
    lines = [line for raw in read_text(path).splitlines() if (line := raw.strip().strip('"'))]
    if not lines:
        raise Error(f"{path} lists no class.")
    ids = {row.wnid for row in dataset.classes}
    if all(map(str.isdecimal, lines)) and (numbered or not ids.issuperset(lines)):
        return by_position(map(int, lines), 1, dataset, path, numbered)
    return by_name(lines, dataset, path)


def with_splits(dataset: Dataset, splits: dict[str, str]) -> Dataset:
    """A class that `splits` lacks is `extra`, and so neither seen nor unseen."""
    rows = [replace(row, split=splits.get(row.wnid, "extra")) for row in dataset.classes]
    return Dataset(dataset.name, rows)


def with_unseen(dataset: Dataset, wnids: Iterable[str]) -> Dataset:
    """These are `test`. The others are `train`, unless they were `validation`."""
    kept = {row.wnid: "validation" for row in dataset.split("validation")}
    splits = {row.wnid: "train" for row in dataset.classes} | kept | dict.fromkeys(wnids, "test")
    return with_splits(dataset, splits)
