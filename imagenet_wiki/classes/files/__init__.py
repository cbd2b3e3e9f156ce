"""A dataset's class list, as it is distributed. A form that is not sure is refused."""

import re
from dataclasses import replace
from pathlib import Path

from imagenet_wiki.classes.files.checks import check_size, checked
from imagenet_wiki.classes.files.entry import ListedClass, from_label
from imagenet_wiki.classes.files.lines import read_lines
from imagenet_wiki.classes.files.nested import read_nested
from imagenet_wiki.classes.files.records import FIELDS, RANKS, read_records
from imagenet_wiki.classes.model import SPLITS, split_named
from imagenet_wiki.support import Error, Row, read_table, read_text, some, warn
from imagenet_wiki.support.literals import read_literal
from imagenet_wiki.support.tables import column_name, read_columns

_KEYS = (*FIELDS["id"], *FIELDS["synset"], *FIELDS["name"])
_COLUMNS = {column for columns in FIELDS.values() for column in columns}
_HEADERS = [(key, other) for key in _KEYS for other in sorted(_COLUMNS - {key})]
_LINEAGE = "".join(f"(?P<{rank}>[A-Za-z]+)_" for rank in reversed(RANKS))
_SPECIES_FOLDER = re.compile(rf"(?P<id>\d+)_{_LINEAGE}([a-z-]+)")  # iNaturalist 2021


def read_class_file(path: Path, column: str | None = None) -> list[ListedClass]:
    """In the order of their labels. `column` is the column or key that has the names."""
    if path.is_dir() and column:
        raise Error(f"--column is for a table or a mapping, and {path} is a folder.")
    return checked(path, _read_folder(path) if path.is_dir() else _read_file(path, column))


def _read_file(path: Path, column: str | None) -> list[ListedClass]:
    text = read_text(path)
    if (data := read_literal(path, text)) is not None:
        return read_nested(str(path), data, column)
    if not column:  # With one, it may be a row for each of a million pictures.
        check_size(path, len(re.findall(r"(?m)^[^\w\n]*\w", text)) - 20)
    if (rows := _table(path, text, column)) is None:
        return read_lines(path, text)
    records = [(f"{path}, line {row.line}", row.cells) for row in rows]
    return read_records(str(path), records, number_is_id=True, column=column)


def _table(path: Path, text: str, column: str | None) -> list[Row] | None:
    first = next(filter(None, (line.strip('", ;\t') for line in text.split("\n", 20))), "")
    if column:
        # pandas numbers the columns in its header, after an empty cell over its index.
        by_number = column.isdecimal() and not re.match(r"[,;\t]0\b", text)
        if rows := read_columns(path) if by_number else read_table(path, [column_name(column)]):
            return rows
        raise Error(f"--column {column}: {path} has no such header. It starts {first[:80]!r}.")
    # One known column is a header only on the first line: `label` and `set` are classes too.
    cells = list(map(column_name, re.split("[,;\t]", first)))
    alone = [[c] for c in cells if c in FIELDS["name"] and not any(map(str.isdecimal, cells))]
    return read_table(path, *_HEADERS) or (read_table(path, *alone) if alone else None)


def _read_folder(folder: Path) -> list[ListedClass]:
    """In sorted order, as torchvision's ImageFolder numbers them."""
    paths = sorted((p for p in folder.iterdir() if not p.name.startswith((".", "__"))), key=str)
    names = [path.name for path in paths if path.is_dir()]
    if not names:
        raise Error(f"{folder} has no subfolders. Give a file, or a folder with one a class.")
    if all(split_named(name) in SPLITS for name in names):
        raise Error(f"{folder} has a folder for each split. Give one: {folder / names[0]}.")
    if all(name.isdecimal() or len(name) == 1 for name in names):
        raise Error(f"{folder}'s subfolders do not name their classes. Give the dataset's list.")
    if files := [path.name for path in paths if not path.is_dir()]:
        warn(f"{folder}: only its subfolders are classes. Not read: {some(files, 3)}.")
    if all(species := [_SPECIES_FOLDER.fullmatch(name) for name in names]):
        fields = [s.groupdict() | {"name": f"{s['genus']} {s[8]}"} for s in filter(None, species)]
        records = [(str(folder / name), cells) for name, cells in zip(names, fields, strict=True)]
        return read_records(str(folder), records, number_is_id=True)
    return [replace(from_label(name, str(folder / name)), number=None) for name in names]
