"""Reading and writing correspondences: lists that give each class its Wikipedia titles.

The format is the one that Bujwid and Sullivan published. A line is `wnid, Title, Title`, or
`wnid, -` for a class that has no article. A title with a comma is quoted. A wnid is ImageNet's id
for a class, such as n01440764, and other classes may have any id or their name in its place.
"""

import csv
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

from imagenet_wiki.classes.model import WNID, ImageClass
from imagenet_wiki.support import Error, join_first_few, read_text, warn

Value = TypeVar("Value")
# The titles by class id. An empty tuple means that the class has no article.
Correspondences = Mapping[str, tuple[str, ...]]

_NO_ARTICLE_CELL = "-"
# This leaves out hidden files, and the ~$… file that Excel keeps beside an open workbook.
_TABLE_FILE_NAME = re.compile(r"[^.~].*\.(csv|xlsx)", re.IGNORECASE)
# A line that starts with one of these is a header. Excel's `sep=;` line is skipped in the same way.
_HEADER_FIRST_CELLS = ("wnid", "id", "class", "sep=")
_TITLE_COLUMN_NAME = re.compile("title|article|page|wiki", re.IGNORECASE)
# This captures the delimiter that ends a line's first cell, past any quoted part of that cell.
_FIRST_DELIMITER = re.compile(r'\s*(?:"[^"]*")*[^,;\t]*([,;\t])')
_OPENS_A_QUOTE_ONLY = re.compile(r'"[^"]*')
# A cell is misread without quotes if it holds a delimiter or a quote, or starts like a comment.
_NEEDS_QUOTES = re.compile(r'[,;"\t]|^#')


class CorrespondenceLine(NamedTuple):
    place: str  # the file and line number, for messages
    wnid: str  # the class's id or name, as the line gives it
    titles: tuple[str, ...]  # empty if the line says that the class has no article


def read_correspondences(path: Path) -> dict[str, tuple[str, ...]]:
    """Read a file, or every CSV file and workbook in a folder. Return the titles by class id.

    Raise Error if there are no lines, or if two lines give one class different titles.
    """
    files = [path]
    if path.is_dir():
        files = sorted(file for file in path.iterdir() if _TABLE_FILE_NAME.fullmatch(file.name))
    lines: dict[str, CorrespondenceLine] = {}
    for file in files:
        for line in read_correspondence_lines(file):
            earlier = lines.get(line.wnid)
            if earlier and earlier.titles != line.titles:
                raise Error(
                    f"{line.place}: {line.wnid} has other titles at {earlier.place}. Keep one line."
                )
            lines[line.wnid] = line
    if not lines:
        raise Error(f"{path} holds no correspondences: CSV lines such as `n01440764, Tench`.")
    return {wnid: line.titles for wnid, line in lines.items()}


def read_correspondence_lines(file: Path) -> list[CorrespondenceLine]:
    """Return a file's lines in order, without its headers, comments and blank lines."""
    lines = []
    for number, text in enumerate(read_text(file).split("\n"), start=1):
        line = _parse_line(text, f"{file}, line {number}")
        if line is not None:
            lines.append(line)
    return lines


def _parse_line(text: str, place: str) -> CorrespondenceLine | None:
    """Parse one line. Return None for a header, a comment or a blank line.

    Raise Error if it is malformed. `place` names the file and line in the message.
    """
    cells = _split_cells(text, place)
    wnid = cells[0].strip()
    titles = tuple(dict.fromkeys(cell.strip() for cell in cells[1:] if cell.strip()))

    # An id that starts with # is quoted, but a spreadsheet may put quotes round a comment too.
    is_comment = text.lstrip().startswith("#") or (wnid.startswith("#") and not titles)
    if is_comment or not (wnid or titles):
        return None
    if wnid.lower() in _HEADER_FIRST_CELLS:
        _check_title_columns(titles, place)
        return None

    # A quote that is never closed takes in the line break that `_split_cells` adds.
    if cells[-1].endswith("\n") or any(map(_OPENS_A_QUOTE_ONLY.fullmatch, titles)):
        raise Error(f"{place}: a quote is not closed in {text[:60]!r}.")
    if not WNID.fullmatch(wnid) and any(map(WNID.fullmatch, titles)):
        raise Error(f"{place}: the wnid must come first, and the titles after it.")
    if not wnid or not titles or (_NO_ARTICLE_CELL in titles and len(titles) > 1):
        raise Error(
            f"{place}: {text[:60]!r} is neither `wnid, Title, Title` nor `wnid, -` "
            "(for no article)."
        )

    if WNID.fullmatch(wnid):
        wnid = wnid.lower()
    if titles == (_NO_ARTICLE_CELL,):
        titles = ()
    return CorrespondenceLine(place, wnid, titles)


def _split_cells(text: str, place: str) -> list[str]:
    """Split a line into at least one cell, at commas, semicolons or tabs."""
    # A title may hold any of the three, but the id holds none. So the first one is the delimiter.
    first_delimiter = _FIRST_DELIMITER.match(text)
    delimiter = first_delimiter[1] if first_delimiter else ","
    try:
        cells = next(csv.reader([f"{text}\n"], delimiter=delimiter, skipinitialspace=True), [])
    except csv.Error as error:
        raise Error(f"{place}: {error}.") from None
    return cells or [""]


def _check_title_columns(column_names: Sequence[str], place: str) -> None:
    """Raise Error if a header names a column, after the id's, that does not hold titles."""
    for name in column_names:
        if not _TITLE_COLUMN_NAME.search(name):
            raise Error(f"{place}: the column {name!r} would be read as titles. Remove it.")


def format_correspondences(correspondences: Correspondences) -> str:
    """Return the text of a file in the published format, with a line for each class."""
    lines = []
    for wnid, titles in correspondences.items():
        cells = [wnid, *(titles or [_NO_ARTICLE_CELL])]
        lines.append(",".join(map(_format_cell, cells)).lstrip() + "\n")
    return "".join(lines)


def _format_cell(cell: str) -> str:
    """Return a cell as it follows a comma: after a space, or in quotes if it needs them."""
    if _NEEDS_QUOTES.search(cell):
        # After a space, a spreadsheet would take the opening quote for part of the title.
        return '"' + cell.replace('"', '""') + '"'
    return f" {cell}"


def key_by_class_id(
    listed: Mapping[str, Value], classes: Sequence[ImageClass], name: str, is_quiet: bool = False
) -> dict[str, Value]:
    """Return the values of `listed` that belong to these classes, keyed by each class's id.

    `listed` was read from a file, which may refer to a class by its id, its wnid or its name.
    `name` is what messages call that file. Unless `is_quiet`, warn of keys that belong to no class,
    and raise Error if none does.
    """
    key_by_id = _find_listed_keys(listed, classes)
    if not is_quiet:
        if not key_by_id:
            raise Error(
                f"{name} has none of the classes of this build. Its lines start like "
                f"{next(iter(listed))!r}, and the classes' ids are like {classes[0].wnid!r}."
            )
        unused = sorted(listed.keys() - key_by_id.values())
        if unused:
            warn(
                f"{name}: lines for no class of this build ({len(unused):,}): "
                f"{join_first_few(unused, 5)}."
            )
    return {class_id: listed[key] for class_id, key in key_by_id.items()}


def _find_listed_keys(
    listed: Mapping[str, object], classes: Sequence[ImageClass]
) -> dict[str, str]:
    """Map each class's id to the key of `listed` that refers to that class, if one does.

    The id is tried first, then the wnid, and then the main name, unless two classes share that.
    """
    name_counts = Counter(c.names[0].casefold() for c in classes)
    key_by_name = {key.casefold().replace("_", " "): key for key in listed}
    key_by_id = {}
    for c in classes:
        name = c.names[0].casefold()
        if c.wnid in listed:
            key_by_id[c.wnid] = c.wnid
        elif c.synset and c.synset in listed:
            key_by_id[c.wnid] = c.synset
        elif name_counts[name] == 1 and name in key_by_name:
            key_by_id[c.wnid] = key_by_name[name]
    return key_by_id
