"""The names that Wikimedia gives a dump, such as `enwiki-20200120`, and the dump's files."""

import datetime
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from imagenet_wiki.support import Error

_DUMP_NAME = re.compile(r"(?P<wiki>[a-z_]*wik[a-z]+)-(?P<date>\d{8}|\d{4}-\d\d-\d\d|latest)")
# What follows the dump's name in the name of a file with its pages. Examples:
#   -pages-articles-multistream.xml.bz2     the whole dump
#   -pages-articles3.xml-p10p99.bz2         a part, with `number` and `old_range`
#   -p10p99.xml.bz2                         a part in Wikimedia's newer layout, with `range`
_FILE_NAME_ENDING = re.compile(
    r"(?:-pages-(?:articles|meta-current)(?P<multistream>-multistream)?(?P<number>\d*)"
    r"|(?P<range>-p\d+[\w-]*))?\.xml(?P<old_range>-p\d[\w-]*)?(\.bz2|\.gz|\.xz)?"
)
_MULTISTREAM_FILE = re.compile(r"(?P<start>.*multistream)(?P<number>\d*)\.xml(?P<pages>.*)\.bz2")


@dataclass(frozen=True)
class DumpName:
    """A wiki and a date, which together name one of Wikimedia's dumps."""

    wiki: str  # such as `enwiki`
    date: str  # YYYY-MM-DD; empty for the latest dump

    @property
    def stamp(self) -> str:
        """Return the date as file names have it: `20200120`, or `latest`."""
        return self.date.replace("-", "") or "latest"

    def __str__(self) -> str:
        return f"{self.wiki}-{self.stamp}"


def parse_dump_name(text: str) -> DumpName | None:
    """Parse a name such as `enwiki-20200120` or `enwiki-latest`. Return None for any other text."""
    match = _DUMP_NAME.fullmatch(text)
    if not match:
        return None
    if match["date"] == "latest":
        return DumpName(match["wiki"], "")
    try:
        date = datetime.date.fromisoformat(match["date"])
    except ValueError:
        raise Error(f"--dump {text}: {match['date']} is not a date, as YYYYMMDD.") from None
    return DumpName(match["wiki"], date.isoformat())


class _Form(NamedTuple):
    """One of the forms in which Wikimedia offers the same pages. The best to read sorts first."""

    has_every_namespace: bool
    is_in_parts: bool
    is_single_stream: bool
    is_not_bz2: bool


def choose_dump_files(name: DumpName, file_names: Iterable[str]) -> list[str]:
    """Return those of `file_names` that make up one copy of the named dump, or [] if none does.

    Of several forms, we prefer articles to all pages, then one file to parts, then multistream to
    a single stream, then bz2 to the rest.
    """
    files_by_form = defaultdict(list)
    for file_name in sorted(file_names):
        ending = file_name.removeprefix(str(name)).removeprefix(f"{name.wiki}-{name.date}")
        match = _FILE_NAME_ENDING.fullmatch(ending)
        if ending == file_name or not match:
            continue
        form = _Form(
            has_every_namespace="meta" in ending,
            is_in_parts=any(match.group("number", "range", "old_range")),
            is_single_stream=not match["multistream"],
            is_not_bz2=not ending.endswith(".bz2"),
        )
        files_by_form[form].append(file_name)
    if not files_by_form:
        return []
    best = min(files_by_form)
    if best.is_in_parts:
        return files_by_form[best]
    # Each of these holds the whole dump, so one is enough.
    return files_by_form[best][:1]


def stream_index_names(dump_file: str) -> list[str]:
    """Return the names that a multistream file's index may have, or [] for any other file.

    That index is a file published beside the dump, which says which bz2 stream holds each title.
    The usual name comes first, and callers take the first that exists.
    """
    match = _MULTISTREAM_FILE.fullmatch(dump_file)
    if not match:
        return []
    start, number, pages = match.groups()
    endings = (f".txt{pages}.bz2", f".txt{pages}", f".xml{pages}.bz2")
    return [f"{start}-index{number}{ending}" for ending in endings]
