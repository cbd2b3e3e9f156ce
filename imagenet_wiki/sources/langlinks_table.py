"""A dump's `langlinks` table, as SQL, for those who have no network."""

import gzip
import re
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import BinaryIO

from imagenet_wiki.support import Error, say
from imagenet_wiki.wiki.properties import Links, under_both_codes

# A row holds a page's id, a language's code, and the page's title in that language.
_ROW = re.compile(rb"\((\d+),'([^']*)','((?:[^'\\]|\\.)*+)'\)")
_DATABASE = re.compile(rb"Database: (\w+)")
# The names of the table and of its wiki stand within so many bytes of the start.
_HEAD_BYTES = 100_000


def table_beside(dump: Path, name: str) -> Path | None:
    """Return the table beside the files of the dump `name`, as Wikimedia names it, or None."""
    path = (dump if dump.is_dir() else dump.parent) / f"{name}-langlinks.sql.gz"
    return path if path.is_file() else None


def check_table(path: Path, wiki: str) -> None:
    """Raise Error unless the file starts as the langlinks table of `wiki` does."""
    if not path.is_file():
        raise Error(f"--langlinks {path}: there is no such file.")
    try:
        with _open(path) as file:
            head = file.read(_HEAD_BYTES)
    except (OSError, EOFError, zlib.error) as error:
        raise Error(f"{path} cannot be read: {error}.") from None
    if b"`langlinks`" not in head:
        raise Error(f"{path} is no langlinks table. It is named like {wiki}-DATE-langlinks.sql.gz.")
    database = _DATABASE.search(head)
    tables_wiki = database[1].decode() if database else wiki
    if tables_wiki != wiki:
        raise Error(f"{path} is the table of {tables_wiki}, and the articles are of {wiki}.")


def read_table_of_links(path: Path, titles: Mapping[int, str]) -> dict[str, Links]:
    """Return the language links of some pages by title. `titles` has those by the pages' ids.

    The table has no addresses, so that of each link is "".
    """
    say(f"Reading {path}...")
    wanted = {str(page_id).encode(): title for page_id, title in titles.items()}
    found: dict[str, Links] = {title: {} for title in titles.values()}
    line = b""
    try:
        with _open(path) as file:
            for line in file:
                for page_id, code, title in _ROW.findall(line):
                    if page_id in wanted:
                        plain = re.sub(rb"\\(.)", rb"\1", title).decode(errors="replace")
                        found[wanted[page_id]][code.decode()] = plain.replace("_", " "), ""
    except (OSError, EOFError, zlib.error) as error:
        raise Error(f"{path} is damaged or cut short: {error}. Download it again.") from None
    if line.startswith((b"INSERT", b"(")) and not line.rstrip().endswith(b";"):
        raise Error(f"{path} is cut short. Download it again.")
    return {title: under_both_codes(links) for title, links in found.items()}


def _open(path: Path) -> BinaryIO | gzip.GzipFile:
    """Open the table to read its bytes, whether or not it is compressed."""
    return gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb")
