"""Joining other people's files to the dataset: finding which class a name or a number means.

A *wnid* is a class's id in the dataset. A class's *position* is its place in the class list that
the dataset was built from.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from imagenet_wiki.benchmarks.data.dataset import Dataset
from imagenet_wiki.support import Error, join_first_few, read_text, say
from imagenet_wiki.text.names import name_key

# The numbering before a name in a class list: "1 ", "001." or both, as in CUB's "1 001.Albatross".
_NUMBERING = re.compile(r"^\s*(\d+\s+)?(\d+\.(?=\D))?")


def normalise_name(name: str) -> str:
    """Return one key for both "001.Black_footed_Albatross" and "black-footed albatross"."""
    return name_key(_NUMBERING.sub("", name))


class NameIndex:
    """The dataset's classes, to be looked up by id or by any of their names."""

    def __init__(self, dataset: Dataset) -> None:
        self._wnids = {row.wnid for row in dataset.classes}
        self._by_main_name: dict[str, set[str]] = defaultdict(set)
        self._by_synonym: dict[str, set[str]] = defaultdict(set)
        for row in dataset.classes:
            for main_name in (row.wnid, row.name, row.first_name):
                self._by_main_name[normalise_name(main_name)].add(row.wnid)
            for synonym in row.names[1:]:
                self._by_synonym[normalise_name(synonym)].add(row.wnid)

    def best_matches(self, name: str) -> list[str]:
        """Return the wnids that the name fits best: as an id, else a main name, else a synonym."""
        if name in self._wnids:
            return [name]
        key = normalise_name(name)
        return sorted(self._by_main_name.get(key) or self._by_synonym.get(key, set()))

    def all_matches(self, name: str) -> list[str]:
        """Return the best matches, and also every class that has the name as a synonym."""
        return sorted({*self.best_matches(name), *self._by_synonym.get(normalise_name(name), ())})


def wnids_by_name(names: Sequence[str], dataset: Dataset, source: Path) -> list[str]:
    """Return the wnid that each name means. `source` is the file that the names are from.

    Raise an Error unless each name means exactly one class, and different names different classes.
    """
    index = NameIndex(dataset)
    matches = [index.best_matches(name) for name in names]
    absent = [name for name, wnids in zip(names, matches, strict=True) if not wnids]
    if absent:
        raise Error(
            f"{len(absent)} of the {len(names)} classes of {source} are not in {dataset.name}: "
            f"{join_first_few(absent)}. Build the dataset from the class list that goes with that "
            "file."
        )
    name_by_wnid: dict[str, str] = {}
    for name, wnids in zip(names, matches, strict=True):
        if len(wnids) > 1:
            raise Error(
                f"{source}: {name} could be any of {join_first_few(wnids)} in {dataset.name}."
            )
        earlier_name = name_by_wnid.setdefault(wnids[0], name)
        if earlier_name != name:
            raise Error(f"{source}: both {earlier_name} and {name} are the class {wnids[0]}.")
    return [wnids[0] for wnids in matches]


def wnids_by_position(
    numbers: Iterable[int], first_number: int | None, dataset: Dataset, source: Path, allowed: bool
) -> list[str]:
    """Return the wnid of the class at each of these positions in the dataset's class list.

    `source` is the file that the numbers are from. `first_number` is what it calls the first class:
    0, 1, or None to work that out. A wrong join would go unnoticed, so this raises an Error unless
    the user has `allowed` it with `--by-position`.
    """
    if not allowed:
        raise Error(
            f"{source} numbers its classes, and does not name them. If {dataset.name} was built "
            "from the list that those numbers refer to, say so with --by-position."
        )
    numbers = list(numbers)
    rows = {row.position: row for row in dataset.classes if row.position is not None}
    if not rows:
        raise Error(f"{dataset.name} has no `position` column. Build it again.")
    if max(rows) >= len(rows):
        # The positions have gaps, so they are the list's own numbers, and need no offset.
        first_number = 0

    possible = (0, 1) if first_number is None else (first_number,)
    offsets = [offset for offset in possible if all(n - offset in rows for n in numbers)]
    if len(offsets) != 1:
        problem = "they could count from 0 or from 1" if offsets else "some numbers fit no class"
        raise Error(
            f"{source} numbers its classes {min(numbers)} to {max(numbers)}, and {dataset.name} "
            f"has {len(rows)} classes: {problem}."
        )
    [offset] = offsets
    lowest = min(numbers)
    say(f"Joining {source.name} by position: its class {lowest} is {rows[lowest - offset].name}.")
    return [rows[number - offset].wnid for number in numbers]


def read_class_list(path: Path, dataset: Dataset, by_position: bool) -> list[str]:
    """Read a file with one class on each line, and return their wnids.

    A line holds a class's id or name or, with `by_position`, its position counted from 1.
    """
    stripped = (line.strip().strip('"') for line in read_text(path).splitlines())
    lines = [line for line in stripped if line]
    if not lines:
        raise Error(f"{path} lists no class.")
    are_numbers = all(map(str.isdecimal, lines))
    are_ids = {row.wnid for row in dataset.classes}.issuperset(lines)
    if are_numbers and (by_position or not are_ids):
        return wnids_by_position(map(int, lines), 1, dataset, path, allowed=by_position)
    return wnids_by_name(lines, dataset, path)


def with_splits(dataset: Dataset, splits: dict[str, str]) -> Dataset:
    """Return a copy of the dataset in which each class has the split that `splits` gives its wnid.

    Any other class gets the split `extra`, which is neither trained on nor scored.
    """
    rows = [replace(row, split=splits.get(row.wnid, "extra")) for row in dataset.classes]
    return Dataset(dataset.name, rows)


def with_unseen(dataset: Dataset, wnids: Iterable[str]) -> Dataset:
    """Return a copy of the dataset in which these classes are the `test` split.

    The other classes become `train`, except that those in `validation` stay there.
    """
    splits = {
        row.wnid: "validation" if row.split == "validation" else "train" for row in dataset.classes
    }
    return with_splits(dataset, splits | dict.fromkeys(wnids, "test"))
