"""Reading the lists and sheets that people type or save."""

import csv
import io
import re
import tomllib
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from imagenet_wiki.support.errors import Error
from imagenet_wiki.support.reading import read_text

_HEADER_WITHIN_ROWS = 20


@dataclass(frozen=True)
class Row:
    line: int
    cells: dict[str, str]  # by column name, as in `candidate_1`; without stray spaces


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path))
    except ValueError as error:
        raise Error(f"{path} is not valid TOML: {error}.") from None
    except RecursionError:
        raise Error(f"{path} is not valid TOML: it is nested too deeply.") from None


def read_table(path: Path, *headers: Collection[str]) -> list[Row] | None:
    """The rows under a header with all the columns of one of `headers`; None if there is none.

    The header settles the delimiter. Title rows above it and blank rows are passed over.
    """
    text = read_text(path)
    for delimiter in ",;\t":
        for number, line in zip(
            range(1, _HEADER_WITHIN_ROWS), text.split("\n", _HEADER_WITHIN_ROWS), strict=False
        ):
            header = [column_name(cell) for cell in line.split(delimiter)]
            if any(set(required) <= set(header) for required in headers):
                [(_, names), *records] = _records(path, text, number, delimiter)
                return _rows(path, [column_name(name) for name in names], records)
    return None


def read_columns(path: Path) -> list[Row]:
    """The rows of a table with no header, whose columns are named 1, 2 and so on."""
    text = read_text(path)
    first = text.strip().partition("\n")[0]
    records = _records(path, text, 1, next((mark for mark in "\t;" if mark in first), ","))
    rows = [
        Row(line, {str(n): cell.strip() for n, cell in enumerate(cells, 1)})
        for line, cells in records
    ]
    return [row for row in rows if any(row.cells.values())]


def spreadsheet_text(rows: Iterable[Iterable[str]]) -> str:
    """CSV in which no cell is read as a formula."""
    # A spreadsheet that expects semicolons starts a new cell at each, whatever the quotes.
    formula = re.compile(r"""(^|[;\t\r\n])(?=['"\s]*[=+\-@＝＋－＠])""")
    text = io.StringIO()
    csv.writer(text).writerows([formula.sub(r"\1'", cell) for cell in row] for row in rows)
    return "\ufeff" + text.getvalue()  # Without the mark, Excel does not read UTF-8.


def column_name(name: str) -> str:
    """`Class Name` and `ClassName` are `class_name`."""
    return "_".join(re.sub("(?<=[a-z])(?=[A-Z][a-zD])", " ", name.replace('"', "")).lower().split())


def _records(path: Path, text: str, start: int, delimiter: str) -> list[tuple[int, list[str]]]:
    """The cells from line `start` on, each row with the line on which it begins."""
    # A quote that is never closed takes in all the rest, and so the blank line that is added here.
    source = io.StringIO(text.split("\n", start - 1)[-1] + "\n\n")
    reader = csv.reader(source, delimiter=delimiter, skipinitialspace=True)
    records, line = [], start
    try:
        for cells in reader:
            records.append((line, cells))
            line = start + reader.line_num
    except csv.Error as error:
        raise Error(f"{path}, line {line}: {error}. Is a quote not closed?") from None
    if records[-1][1]:
        raise Error(f"{path}, line {records[-1][0]}: a quote is not closed.")
    return records


def _rows(path: Path, header: list[str], records: list[tuple[int, list[str]]]) -> list[Row]:
    for name in header:
        if name and header.count(name) > 1:
            raise Error(f"{path} has two columns named {name!r}. Remove one.")
    rows = []
    for line, raw in records:
        cells = [cell.strip() for cell in raw]
        if not any(cells) or [column_name(cell) for cell in cells] == header:
            continue
        if any(cells[len(header) :]):
            raise Error(
                f"{path}, line {line}: more cells than the header has columns. "
                "Put quotes around a cell that holds the separator."
            )
        cells += [""] * (len(header) - len(cells))
        rows.append(Row(line, dict(zip(header, cells, strict=False))))
    return rows
