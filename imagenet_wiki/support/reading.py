"""The text of a file that a person typed or saved, be it plain, gzipped or a workbook."""

import csv
import gzip
import io
import warnings
import zipfile
import zlib
from functools import lru_cache
from pathlib import Path
from typing import Any

from imagenet_wiki.support.errors import Error
from imagenet_wiki.support.progress import say_once, some

MAX_BYTES = 64 * 2**20
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
OTHER_SPREADSHEET_SUFFIXES = (".xls", ".xlsb", ".ods", ".numbers")

# What Windows saves beside UTF-8, by the codec's name and by the name that a user knows.
_WINDOWS_ENCODINGS = {"utf_16": "UTF-16", "cp1252": "Windows-1252"}
# The library judges this much as a whole. By its usual small samples, a table may not be text.
_SAMPLE_BYTES = 2**16


def read_text(path: Path) -> str:
    """Return the file's text, with \\n for every line end. A workbook's sheet comes as CSV."""
    if path.exists() and not path.is_file():
        raise Error(f"{path} is a folder, a pipe or a device. Give the path of a saved file.")
    status, suffix = path.stat(), path.suffix.lower()
    _check_size(path, status.st_size)
    if suffix in OTHER_SPREADSHEET_SUFFIXES:
        raise Error(f"{path} is in a format that is not read. Save it as .xlsx or as CSV.")
    if suffix in WORKBOOK_SUFFIXES:
        return _workbook_as_csv(path, path.read_bytes())
    opener: Any = gzip.open if suffix == ".gz" else open
    try:
        with opener(path, "rb") as file:
            data = file.read(MAX_BYTES + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise Error(f"{path} is not a whole gzip file.") from None
    _check_size(path, len(data))
    return decode(data, str(path)).replace("\r\n", "\n").replace("\r", "\n")


def decode(data: bytes, name: str) -> str:
    """Return the text of UTF-8, UTF-16 or Windows-1252. `name` is the file's, for messages."""
    try:
        # The library is not asked about valid UTF-8, since it takes "Δ13C" for Windows-1252.
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        from charset_normalizer import from_bytes

        found = from_bytes(
            data, cp_isolation=list(_WINDOWS_ENCODINGS), steps=1, chunk_size=_SAMPLE_BYTES
        ).best()
    # Windows-1252 takes any bytes, even those of a file that is UTF-8 but for one line.
    if found is None or (found.encoding == "cp1252" and not data.decode(errors="ignore").isascii()):
        raise Error(
            f"{name} is not text in UTF-8, UTF-16 or Windows-1252 throughout. "
            "Save it as UTF-8 (in Excel: CSV UTF-8)."
        )
    say_once(f"Reading {name} as {_WINDOWS_ENCODINGS[found.encoding]}.")
    return str(found)


def _check_size(path: Path, size: int) -> None:
    if size > MAX_BYTES:
        raise Error(f"{path} is too large: the limit is {MAX_BYTES // 2**20} MiB, unpacked.")


@lru_cache(maxsize=1)  # A file is read once for each form that it may have.
def _workbook_as_csv(path: Path, data: bytes) -> str:
    """Return the one sheet that has cells, with a line for each row."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            _check_size(path, sum(member.file_size for member in archive.infolist()))
        sheets = _filled_sheets(path, data)
    except (zipfile.BadZipFile, zlib.error, LookupError, ValueError, SyntaxError, OSError):
        raise Error(f"{path} is not a whole .xlsx workbook. Save it again, or as CSV.") from None
    if len(sheets) > 1:
        raise Error(
            f"{path} has several sheets: {some(list(sheets))}. Hide all but the one to read, "
            "or save that one as CSV."
        )
    return next(iter(sheets.values()), "")


def _filled_sheets(path: Path, data: bytes) -> dict[str, str]:
    """Return the CSV text of each visible sheet that is not empty, by the sheet's name."""
    from openpyxl import load_workbook

    texts = {}
    with warnings.catch_warnings(action="ignore"):  # They are about styles, which we do not read.
        for sheet in load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
            if sheet.sheet_state != "visible":
                continue
            sheet.reset_dimensions()  # Some programs state a size that leaves rows out.
            text = io.StringIO()
            writer = csv.writer(text, lineterminator="\n")
            for row in sheet.iter_rows():
                writer.writerow(_cells_as_text(row))
                _check_size(path, text.tell())
            if text.getvalue().strip():
                texts[sheet.title] = text.getvalue()
    return texts


def _cells_as_text(row: tuple[Any, ...]) -> list[str]:
    """Return the cells up to the last that is filled."""
    cells = list(map(_cell_as_text, row))
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _cell_as_text(cell: Any) -> str:
    """A whole number comes as the sheet shows it: with no decimal point, and any leading zeros."""
    if type(cell.value) in (int, float) and cell.value == int(cell.value):
        digits = len(cell.number_format) if set(cell.number_format) == {"0"} else 0
        return str(int(cell.value)).zfill(digits)
    return "" if cell.value is None else str(cell.value)
