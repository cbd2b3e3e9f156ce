"""Reading a dataset's own list of classes, in the form in which the dataset distributes it.

This module tells the forms apart, and reads a folder of folders. `lines` reads a class on each
line, `records` a table with a header, and `nested` JSON, YAML and Python. `checks` then applies
the rules that hold for them all. A file that could be read in two ways is refused.
"""

import re
from dataclasses import replace
from pathlib import Path

from imagenet_wiki.classes.files.checks import check_and_order, check_class_count
from imagenet_wiki.classes.files.lines import read_lines
from imagenet_wiki.classes.files.nested import read_nested
from imagenet_wiki.classes.files.parsed_class import ParsedClass, parse_class_string
from imagenet_wiki.classes.files.records import COLUMNS_BY_FIELD, RANKS, Record, read_records
from imagenet_wiki.classes.model import SPLITS, standard_split_name
from imagenet_wiki.support import Error, Row, join_first_few, read_table, read_text, warn
from imagenet_wiki.support.folders import is_hidden
from imagenet_wiki.support.literals import read_literal
from imagenet_wiki.support.tables import normalise_column_name, read_headerless_table

# This many lines at the top of a file may be a title, a header or blank, and so hold no class.
_MAX_HEADER_LINES = 20
_LINE_WITH_TEXT = re.compile(r"^[^\w\n]*\w", re.MULTILINE)
# Where columns have no names, pandas writes an empty cell over its index and then 0, 1, 2.
_PANDAS_NUMBERED_HEADER = re.compile(r"[,;\t]0\b")
_DIGIT = re.compile(r"\d")

# A line is surely a header if it has a column that identifies a class, and one more known column.
_IDENTIFYING_COLUMNS = (
    COLUMNS_BY_FIELD["id"] + COLUMNS_BY_FIELD["synset"] + COLUMNS_BY_FIELD["name"]
)
_KNOWN_COLUMNS = {column for columns in COLUMNS_BY_FIELD.values() for column in columns}
_SURE_HEADERS = [
    (column, other)
    for column in _IDENTIFYING_COLUMNS
    for other in sorted(_KNOWN_COLUMNS - {column})
]

# iNaturalist 2021 names a folder by a number, the ranks from kingdom to genus, and the epithet,
# which is the second word of the species' name. Underscores join them.
_RANKS_IN_FOLDER_NAME = "".join(f"(?P<{rank}>[A-Za-z]+)_" for rank in reversed(RANKS))
_SPECIES_FOLDER = re.compile(rf"(?P<id>\d+)_{_RANKS_IN_FOLDER_NAME}(?P<epithet>[a-z-]+)")


def read_class_file(path: Path, column: str | None = None) -> list[ParsedClass]:
    """Read the classes in a file, or in a folder with a subfolder for each, in their labels' order.

    `column` is the value of `--column`: the column or key that has the names.
    """
    if not path.is_dir():
        return check_and_order(path, _read_file(path, column))
    if column:
        raise Error(f"--column is for a table or a mapping, and {path} is a folder.")
    return check_and_order(path, _read_folder(path))


def _read_file(path: Path, column: str | None) -> list[ParsedClass]:
    """Read a file as JSON, YAML or Python, or else as a table, or else as a class on each line."""
    text = read_text(path)
    data = read_literal(path, text)
    if data is not None:
        return read_nested(str(path), data, column)

    if column:
        # The size is not checked yet, as the table may have a row for each of a million pictures.
        rows = _read_table_with_column(path, text, column)
    else:
        check_class_count(path, len(_LINE_WITH_TEXT.findall(text)) - _MAX_HEADER_LINES)
        rows_under_header = _read_table_with_known_header(path, text)
        if rows_under_header is None:
            return read_lines(path, text)
        rows = rows_under_header
    records = [Record(f"{path}, line {row.line}", row.cells) for row in rows]
    return read_records(str(path), records, keep_numeric_ids=True, name_column=column)


def _read_table_with_column(path: Path, text: str, column: str) -> list[Row]:
    """Return the rows of a table that has the column `--column` names, or raise Error.

    A number counts the columns of a table that has no header. `text` is the file's content.
    """
    if column.isdecimal() and not _PANDAS_NUMBERED_HEADER.match(text):
        rows: list[Row] | None = _without_header(path, read_headerless_table(path), column)
    else:
        rows = read_table(path, [normalise_column_name(column)])
    if not rows:
        start = _first_line(text)[:80]
        raise Error(f"--column {column}: {path} has no such header. It starts {start!r}.")
    return rows


def _without_header(path: Path, rows: list[Row], column: str) -> list[Row]:
    """Drop the first row, with a warning, if it is a header over the numbered `column`.

    It is one if it has a known word there, or if some column has digits in every row but it.
    """
    if len(rows) < 2:
        return rows
    first, *others = rows
    is_known_word = normalise_column_name(first.cells.get(column, "")) in _IDENTIFYING_COLUMNS
    lacks_digits = any(
        not _DIGIT.search(cell) and all(_DIGIT.search(row.cells.get(name, "")) for row in others)
        for name, cell in first.cells.items()
        if name != column
    )
    if not (is_known_word or lacks_digits):
        return rows
    warn(f"{path}, line {first.line} is taken for a header, and not for a class.")
    return others


def _read_table_with_known_header(path: Path, text: str) -> list[Row] | None:
    """Return the rows under a header of known columns, or None if the file has no such header."""
    rows = read_table(path, *_SURE_HEADERS)
    if rows:
        return rows
    # A single known column makes a header only on the first line, and only if no number stands
    # beside it, since `label` and `category` may be classes too.
    cells = [normalise_column_name(cell) for cell in re.split("[,;\t]", _first_line(text))]
    headers = [[cell] for cell in cells if cell in COLUMNS_BY_FIELD["name"]]
    if not headers or any(cell.isdecimal() for cell in cells):
        return None
    return read_table(path, *headers)


def _first_line(text: str) -> str:
    """Return the first line that is more than quotes and delimiters, stripped of those, or ""."""
    for line in text.split("\n", _MAX_HEADER_LINES):
        if stripped := line.strip('", ;\t'):
            return stripped
    return ""


def _read_folder(folder: Path) -> list[ParsedClass]:
    """Read each subfolder's name as a class, in sorted order, as torchvision's ImageFolder does."""
    names = _class_folder_names(folder)
    species = [match for match in map(_SPECIES_FOLDER.fullmatch, names) if match]
    if len(species) == len(names):
        records = [_species_record(folder, match) for match in species]
        return read_records(str(folder), records, keep_numeric_ids=True)
    # The order of the folders gives the labels, whatever numbers their names hold.
    return [replace(parse_class_string(name, str(folder / name)), number=None) for name in names]


def _class_folder_names(folder: Path) -> list[str]:
    """Return the sorted names of the visible subfolders. Raise Error if they are not classes."""
    visible = [path for path in folder.iterdir() if not is_hidden(path.name)]
    visible = [path for path in visible if not path.name.startswith("__")]
    visible.sort(key=str)
    names = [path.name for path in visible if path.is_dir()]
    if not names:
        raise Error(
            f"{folder} has no subfolders. Give a file, or a folder with a subfolder for each class."
        )
    if all(standard_split_name(name) in SPLITS for name in names):
        raise Error(f"{folder} has a folder for each split. Give one: {folder / names[0]}.")
    if all(name.isdecimal() or len(name) == 1 for name in names):
        raise Error(f"{folder}'s subfolders do not name their classes. Give the dataset's list.")
    files = [path.name for path in visible if not path.is_dir()]
    if files:
        warn(f"{folder}: only its subfolders are classes. Not read: {join_first_few(files, 3)}.")
    return names


def _species_record(folder: Path, match: re.Match[str]) -> Record:
    """Turn a match of `_SPECIES_FOLDER` into a record with an id, the ranks and a Latin name."""
    cells = match.groupdict()
    epithet = cells.pop("epithet")
    cells["name"] = f"{cells['genus']} {epithet}"
    return Record(str(folder / match.string), cells)
