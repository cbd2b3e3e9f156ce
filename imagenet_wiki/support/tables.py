"""Reading the tables and TOML files that people type or save, and writing CSV for spreadsheets."""

import csv
import io
import re
import tomllib
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from imagenet_wiki.support.messages import Error
from imagenet_wiki.support.reading import read_text

# A header is looked for down to this line, since a sheet may have a title and notes above it.
_LAST_HEADER_LINE = 19
# The place between two words in `ClassName` or `classID`.
_CAMEL_CASE_BOUNDARY = re.compile("(?<=[a-z])(?=[A-Z][a-zD])")
# The place where a formula starts: = + - or @, or their full-width forms, after any quotes and
# spaces. A spreadsheet that expects semicolons starts a new cell at each, whatever the quotes, so
# the places after a separator count too. Group 1 is that separator.
_FORMULA_START = re.compile(r"""(^|[;\t\r\n])(?=['"\s]*[=+\-@＝＋－＠])""")
# Without this mark at the start of a file, Excel does not read it as UTF-8.
_BYTE_ORDER_MARK = "\ufeff"


@dataclass(frozen=True)
class Row:
    """One row of a table."""

    line: int  # where the row begins in its file, counted from 1
    cells: dict[str, str]  # by column name, such as `candidate_1`; without spaces around them


class _RawRow(NamedTuple):
    """A row as the CSV reader gives it, before its cells are trimmed and named."""

    line: int
    cells: list[str]


def read_toml(path: Path) -> dict[str, Any]:
    """Return the content of a TOML file, or raise an Error that names the file and its fault."""
    try:
        return tomllib.loads(read_text(path))
    except ValueError as error:
        raise Error(f"{path} is not valid TOML: {error}.") from None
    except RecursionError:
        raise Error(f"{path} is not valid TOML: it is nested too deeply.") from None


def read_table(path: Path, *headers: Collection[str]) -> list[Row] | None:
    """Return the rows under a table's header, or None if the file has no header that fits.

    Each of `headers` is a set of column names, and a line fits if it has all the names of any one
    set. That line settles whether the delimiter is a comma, a semicolon or a tab. The lines above
    it, and blank rows, are skipped.
    """
    text = read_text(path)
    first_lines = text.split("\n", _LAST_HEADER_LINE)[:_LAST_HEADER_LINE]
    for delimiter in ",;\t":
        for line_number, line in enumerate(first_lines, start=1):
            names = {normalise_column_name(cell) for cell in line.split(delimiter)}
            if any(names.issuperset(required) for required in headers):
                header, *body = _parse_csv(path, text, line_number, delimiter)
                return _name_cells(path, list(map(normalise_column_name, header.cells)), body)
    return None


def read_headerless_table(path: Path) -> list[Row]:
    """Return the filled rows of a table with no header. The columns are named "1", "2", ..."""
    text = read_text(path)
    first_line = text.strip().partition("\n")[0]
    if "\t" in first_line:
        delimiter = "\t"
    elif ";" in first_line:
        delimiter = ";"
    else:
        delimiter = ","
    rows = []
    for line, raw_cells in _parse_csv(path, text, 1, delimiter):
        cells = {str(number): cell.strip() for number, cell in enumerate(raw_cells, start=1)}
        if any(cells.values()):
            rows.append(Row(line, cells))
    return rows


def spreadsheet_csv(rows: Iterable[Iterable[str]]) -> str:
    """Return the rows as CSV for a spreadsheet, with an apostrophe before any possible formula."""
    text = io.StringIO()
    writer = csv.writer(text)
    for row in rows:
        writer.writerow([_FORMULA_START.sub(r"\1'", cell) for cell in row])
    return _BYTE_ORDER_MARK + text.getvalue()


def normalise_column_name(name: str) -> str:
    """Return a column's name in snake case: `Class Name` and `ClassName` become `class_name`."""
    words = _CAMEL_CASE_BOUNDARY.sub(" ", name.replace('"', "")).lower().split()
    return "_".join(words)


def _parse_csv(path: Path, text: str, first_line: int, delimiter: str) -> list[_RawRow]:
    """Split the text into rows, from the line numbered `first_line` on. `path` is for messages."""
    rest = text.split("\n", first_line - 1)[-1]
    # We add a blank line. It comes back as an empty last row, unless an open quote swallows it.
    reader = csv.reader(io.StringIO(rest + "\n\n"), delimiter=delimiter, skipinitialspace=True)
    rows = []
    line = first_line
    try:
        for cells in reader:
            rows.append(_RawRow(line, cells))
            line = first_line + reader.line_num
    except csv.Error as error:
        raise Error(f"{path}, line {line}: {error}. Is a quote not closed?") from None
    if rows[-1].cells:
        raise Error(f"{path}, line {rows[-1].line}: a quote is not closed.")
    return rows


def _name_cells(path: Path, header: list[str], raw_rows: list[_RawRow]) -> list[Row]:
    """Pair each row's cells with the column names. Blank rows and repeated headers are dropped."""
    for name in header:
        if name and header.count(name) > 1:
            raise Error(f"{path} has two columns named {name!r}. Remove one.")
    rows = []
    for line, raw_cells in raw_rows:
        cells = [cell.strip() for cell in raw_cells]
        if not any(cells) or list(map(normalise_column_name, cells)) == header:
            continue
        if any(cells[len(header) :]):
            raise Error(
                f"{path}, line {line}: more cells than the header has columns. "
                "Put quotes around a cell that holds the separator."
            )
        cells += [""] * (len(header) - len(cells))
        rows.append(Row(line, dict(zip(header, cells, strict=False))))
    return rows
