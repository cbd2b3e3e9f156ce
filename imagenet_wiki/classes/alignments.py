"""Reading alignments: other people's tables of WordNet's classes and their Wikipedia titles.

Two formats are read. One is that of correspondences.py, with lines such as `n01440764, Tench`.
The other is the TSV of Fernando (2013), whose lines have a synset's offset (its wnid without the
n), a name, and `pageid#title#score`.
"""

import re
from pathlib import Path

from imagenet_wiki.classes.correspondences import read_correspondences
from imagenet_wiki.support import Error, read_text

# This captures the title in `pageid#title#score`. No title holds a `#`.
_FERNANDO_TITLE = re.compile(r"\d#([^#]+)#\d")
# This captures the offset at the start of a line, also after a spreadsheet has saved the file.
_FERNANDO_OFFSET = re.compile(
    r"""['"\s,;]*"""  # quotes and empty cells
    r"n?(\d{1,8})(?:\.0+)?"  # the offset, perhaps as a wnid or as a float
    r'[" ]*[\t,;]'  # the end of its cell
    r"(?!\d{3}\b)"  # The comma of 1,440,764 does not end a cell.
)
# A file is in Fernando's format if one of this many first lines is. The rest allow for a header.
_LINES_TO_DETECT_FORMAT = 20


def read_alignment(path: str | Path) -> dict[str, tuple[str, ...]]:
    """Read a file in either format, or a folder of correspondences. Return the titles by wnid.

    An empty tuple of titles means that the class has no article.
    """
    path = Path(path)
    if not path.exists():
        raise Error(f"{path}: there is no such file or folder.")
    if path.is_file():
        lines = read_text(path).split("\n")
        for index, line in enumerate(lines[:_LINES_TO_DETECT_FORMAT]):
            if _FERNANDO_TITLE.search(line):
                return _read_fernando(path, lines, header_lines=index)
    return read_correspondences(path)


def _read_fernando(path: Path, lines: list[str], header_lines: int) -> dict[str, tuple[str, ...]]:
    """Return the titles by wnid from the lines of Fernando's TSV, past the first `header_lines`."""
    titles_by_wnid: dict[str, tuple[str, ...]] = {}
    for number, line in enumerate(lines[header_lines:], start=header_lines + 1):
        title_match = _FERNANDO_TITLE.search(line)
        is_comment_or_blank = line.startswith("#") or not re.search(r"\w", line)
        if is_comment_or_blank and not title_match:
            continue
        offset_match = _FERNANDO_OFFSET.match(line)
        if not (offset_match and title_match):
            raise Error(
                f"{path}, line {number}: {line[:60]!r} is not an offset, a lemma and "
                "`pageid#title#score`, such as `1440764 tench 7#Tench#100.0` with tabs."
            )
        wnid = f"n{int(offset_match[1]):08d}"
        title = title_match[1].replace("_", " ").strip()
        earlier_titles = titles_by_wnid.get(wnid, ())
        if title not in earlier_titles:
            titles_by_wnid[wnid] = (*earlier_titles, title)
    return titles_by_wnid
