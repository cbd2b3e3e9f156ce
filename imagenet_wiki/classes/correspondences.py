"""Lists of classes and their articles, in the form that Bujwid and Sullivan published.

A line is `wnid, Title, Title`, or `wnid, -` for no article. A title with a comma is quoted.
"""

import csv
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TypeVar

from imagenet_wiki.classes.model import WNID, ImageClass
from imagenet_wiki.support import Error, read_text, some, warn

T = TypeVar("T")
Correspondences = Mapping[str, tuple[str, ...]]  # no titles: the class has no article
NO_ARTICLE = "-"

# Excel keeps a file named ~$… beside a workbook that is open.
_TABLE_FILE = re.compile(r"[^.~].*\.(csv|xlsx)", re.IGNORECASE)
_TITLE_COLUMN = re.compile("title|article|page|wiki", re.IGNORECASE)
_FIRST_DELIMITER = re.compile(r'\s*(?:"[^"]*")*[^,;\t]*([,;\t])')


def read_correspondences(path: Path) -> dict[str, tuple[str, ...]]:
    """Read a file, or every CSV file and workbook in a folder."""
    files = [path]
    if path.is_dir():
        files = sorted(p for p in path.iterdir() if _TABLE_FILE.fullmatch(p.name))
    found: dict[str, tuple[str, ...]] = {}
    places: dict[str, str] = {}
    for file in files:
        for place, wnid, titles in correspondence_lines(file):
            if found.setdefault(wnid, titles) != titles:
                raise Error(f"{place}: {wnid} has other titles at {places[wnid]}. Keep one line.")
            places[wnid] = place
    if not found:
        raise Error(f"{path} holds no correspondences: CSV lines such as `n01440764, Tench`.")
    return found


def correspondences_text(correspondences: Correspondences) -> str:
    """A file in the published form. Only a cell that would be misread is quoted."""
    rows = ((wnid, *(titles or [NO_ARTICLE])) for wnid, titles in correspondences.items())
    # After a space, a spreadsheet would take an opening quote for part of the title.
    return "".join(",".join(map(_cell, row)).lstrip() + "\n" for row in rows)


def _cell(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"' if re.search(r'[,;"\t]|^#', cell) else f" {cell}"


def correspondence_lines(file: Path) -> list[tuple[str, str, tuple[str, ...]]]:
    """Each line's place in the file, its class and its titles."""
    lines: list[tuple[str, str, tuple[str, ...]]] = []
    for number, line in enumerate(read_text(file).split("\n"), start=1):
        place = f"{file}, line {number}"
        # Titles may hold any of the delimiters; the id before the first one holds none.
        delimiter = found[1] if (found := _FIRST_DELIMITER.match(line)) else ","
        try:
            row = next(csv.reader([f"{line}\n"], delimiter=delimiter, skipinitialspace=True), [])
        except csv.Error as error:
            raise Error(f"{place}: {error}.") from None
        wnid, *cells = [cell.strip() for cell in row or [""]]
        titles = tuple(dict.fromkeys(filter(None, cells)))
        # An id that starts with # is quoted, but a spreadsheet may put quotes round a comment too.
        is_comment = line.lstrip().startswith("#") or (wnid.startswith("#") and not titles)
        if is_comment or not (wnid or titles):
            continue
        if wnid.lower() in ("wnid", "id", "class", "sep="):
            if other := [name for name in titles if not _TITLE_COLUMN.search(name)]:
                raise Error(f"{place}: the column {other[0]!r} would be read as titles. Remove it.")
            continue
        if row[-1].endswith("\n") or any(re.fullmatch(r'"[^"]*', title) for title in titles):
            raise Error(f"{place}: a quote is not closed in {line[:60]!r}.")
        if not WNID.fullmatch(wnid) and any(map(WNID.fullmatch, titles)):
            raise Error(f"{place}: the wnid must come first, and the titles after it.")
        if not wnid or not titles or (NO_ARTICLE in titles and len(titles) > 1):
            raise Error(
                f"{place}: {line[:60]!r} is neither `wnid, Title, Title` nor `wnid, -` "
                "(for no article)."
            )
        wnid = wnid.lower() if WNID.fullmatch(wnid) else wnid
        lines.append((place, wnid, () if titles == (NO_ARTICLE,) else titles))
    return lines


def for_classes(
    listed: Mapping[str, T], classes: Sequence[ImageClass], name: str, is_quiet: bool = False
) -> dict[str, T]:
    """A list by the classes' own ids. Its lines may also go by wnid, or by a unique name."""
    owners = defaultdict(list)
    for c in classes:
        owners[c.names[0].casefold()].append(c)
    by_name = {key.casefold().replace("_", " "): key for key in listed}
    keys = {}
    for c in classes:
        alone = (
            by_name.get(c.names[0].casefold()) if len(owners[c.names[0].casefold()]) == 1 else None
        )
        if key := next((key for key in (c.wnid, c.synset, alone) if key in listed), None):
            keys[c.wnid] = key
    if not (keys or is_quiet):
        raise Error(
            f"{name} has none of the classes of this build. Its lines start like "
            f"{next(iter(listed))!r}, and the classes' ids are like {classes[0].wnid!r}."
        )
    if not is_quiet and (unused := sorted(listed.keys() - keys.values())):
        warn(f"{name}: lines for no class of this build ({len(unused):,}): {some(unused, 5)}.")
    return {wnid: listed[key] for wnid, key in keys.items()}
