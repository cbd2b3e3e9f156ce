"""Getting the text of a file that a person typed or saved, be it plain, gzipped or a workbook."""

import csv
import gzip
import io
import warnings
import zipfile
import zlib
from functools import lru_cache
from pathlib import Path
from typing import Any

from imagenet_wiki.support.messages import Error, join_first_few, say_once

# A file is read into memory whole, so this bounds its size, both packed and unpacked.
MAX_BYTES = 64 * 2**20
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
# These formats are refused, with advice on how to save them.
OTHER_SPREADSHEET_SUFFIXES = (".xls", ".xlsb", ".ods", ".numbers")

# What Windows saves besides UTF-8: the codec's name, and the name that a user knows.
_WINDOWS_ENCODINGS = {"utf_16": "UTF-16", "cp1252": "Windows-1252"}
# charset_normalizer judges this much in one piece. By its usual small samples, it may find that a
# table is not text.
_SAMPLE_BYTES = 2**16


def read_text(path: Path) -> str:
    """Return the file's text, with \\n for every line end. A workbook's sheet comes as CSV."""
    if path.exists() and not path.is_file():
        raise Error(f"{path} is a folder, a pipe or a device. Give the path of a saved file.")
    _check_size(path, path.stat().st_size)
    suffix = path.suffix.lower()
    if suffix in OTHER_SPREADSHEET_SUFFIXES:
        raise Error(f"{path} is in a format that cannot be read. Save it as .xlsx or as CSV.")
    if suffix in WORKBOOK_SUFFIXES:
        return _workbook_as_csv(path, path.read_bytes())
    open_file: Any = gzip.open if suffix == ".gz" else open
    try:
        with open_file(path, "rb") as file:
            data = file.read(MAX_BYTES + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise Error(f"{path} is not a whole gzip file.") from None
    _check_size(path, len(data))
    return decode_text(data, str(path)).replace("\r\n", "\n").replace("\r", "\n")


def decode_text(data: bytes, name: str) -> str:
    """Decode UTF-8, UTF-16 or Windows-1252, or raise Error. `name` is the file's, for messages."""
    try:
        # Valid UTF-8 is not left to charset_normalizer, which takes "Δ13C" for Windows-1252.
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        from charset_normalizer import from_bytes

        guess = from_bytes(
            data, cp_isolation=list(_WINDOWS_ENCODINGS), steps=1, chunk_size=_SAMPLE_BYTES
        ).best()
    # Windows-1252 accepts any bytes, even those of a file that is UTF-8 but for one line.
    if guess is None or (guess.encoding == "cp1252" and _has_utf8_characters(data)):
        raise Error(
            f"{name} is not text in UTF-8, UTF-16 or Windows-1252 throughout. "
            "Save it as UTF-8 (in Excel: CSV UTF-8)."
        )
    say_once(f"Reading {name} as {_WINDOWS_ENCODINGS[guess.encoding]}.")
    return str(guess)


def _has_utf8_characters(data: bytes) -> bool:
    """Return whether any of the bytes are valid UTF-8 for a character outside ASCII."""
    return not data.decode(errors="ignore").isascii()


def _check_size(path: Path, size: int) -> None:
    """Raise Error if `size`, the bytes that the file holds or unpacks to, is over the limit."""
    if size > MAX_BYTES:
        raise Error(f"{path} is too large: the limit is {MAX_BYTES // 2**20} MiB, unpacked.")


# The last result is cached, because callers read a file once for each layout that it may have.
@lru_cache(maxsize=1)
def _workbook_as_csv(path: Path, data: bytes) -> str:
    """Return the only filled sheet of the .xlsx file in `data` as CSV. Several are an Error."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            _check_size(path, sum(member.file_size for member in archive.infolist()))
        sheets = _filled_sheets(path, data)
    except (zipfile.BadZipFile, zlib.error, LookupError, ValueError, SyntaxError, OSError):
        raise Error(f"{path} is not a whole .xlsx workbook. Save it again, or as CSV.") from None
    if len(sheets) > 1:
        raise Error(
            f"{path} has several sheets: {join_first_few(list(sheets))}. Hide all but the one to "
            "read, or save that one as CSV."
        )
    return next(iter(sheets.values()), "")


def _filled_sheets(path: Path, data: bytes) -> dict[str, str]:
    """Return the CSV text of each visible sheet that is not empty, by the sheet's name."""
    from openpyxl import load_workbook

    texts = {}
    # openpyxl's warnings are about styles, which we do not read.
    with warnings.catch_warnings(action="ignore"):
        workbook = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        for sheet in workbook.worksheets:
            if sheet.sheet_state != "visible":
                continue
            text = _sheet_as_csv(path, sheet)
            if text.strip():
                texts[sheet.title] = text
    return texts


def _sheet_as_csv(path: Path, sheet: Any) -> str:
    """Return an openpyxl worksheet as CSV, with a line for each row. `path` is for messages."""
    # Some programs state a size that leaves rows out.
    sheet.reset_dimensions()
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    for row in sheet.iter_rows():
        writer.writerow(_cells_as_text(row))
        _check_size(path, text.tell())
    return text.getvalue()


def _cells_as_text(row: tuple[Any, ...]) -> list[str]:
    """Return the text of a row's cells, up to the last cell that is filled."""
    cells = list(map(_cell_as_text, row))
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _cell_as_text(cell: Any) -> str:
    """Return a cell's value as text.

    A whole number comes as the sheet shows it: with no decimal point, and with the leading zeros of
    a format such as `0000`.
    """
    if cell.value is None:
        return ""
    if type(cell.value) in (int, float) and cell.value == int(cell.value):
        width = len(cell.number_format) if set(cell.number_format) == {"0"} else 0
        return str(int(cell.value)).zfill(width)
    return str(cell.value)
