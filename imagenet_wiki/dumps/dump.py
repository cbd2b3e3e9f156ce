"""Opening a dump on disk: one file of a wiki's pages, or a folder that holds it in parts."""

import hashlib
import re
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from imagenet_wiki.dumps.chunks import DumpFile, identify_file
from imagenet_wiki.dumps.header import check_file_and_read_site
from imagenet_wiki.support import Error, join_first_few, say, warn
from imagenet_wiki.text.site import Site

_DUMP_FILE_NAME = re.compile(
    r"(?!\.|.*-index|.*-rss)"  # not a hidden file, nor an index or a feed that lies beside a dump
    r".*\.xml"
    r"(-p[\w-]+)?"  # the page ids of a part, as in `.xml-p1p41242`
    r"(\.bz2|\.gz|\.xz)?"
)
# The start of a file's name that names its dump: a wiki, and then a date, "latest", or a word
# before "-pages-". Examples are `enwiki-20200120` and `enwiki-testbed`.
_DUMP_NAME = re.compile(r"[a-z_]*wik[a-z]+-(\d{4}-\d\d-\d\d|\d{8}|latest|[a-z]+(?=-pages-))(?=-)")
# The first and last page id of a part, as in `-p10p99`. A part that holds only some revisions of
# one huge page has no last id: `-p7r1r9`.
_PAGE_ID_RANGE = re.compile(r"-p(\d+)(?:r\d+)?(?:p(\d+))?")
# What tells a part's name from those of the other parts: `3.xml-p10p99`, `-p10p99` or `3.xml`.
_PART_MARK = re.compile(r"\d*(\.xml)?(?:-p\d+)(?:[pr]\d+)+|\d+\.xml")

# Wikimedia's own parts leave small gaps between their page ids, where pages were deleted.
_MAX_PAGE_ID_GAP = 1000
# A fingerprint reads so many samples of each file, evenly spaced from its start to its end. An
# index's folder is named for the fingerprint, so changing either number makes users scan again.
_FINGERPRINT_SAMPLES = 17
_FINGERPRINT_SAMPLE_BYTES = 2**16


@dataclass(frozen=True)
class Dump:
    """The files that hold a wiki's pages, in the order in which they are read."""

    path: Path  # the one file, or the folder of the parts
    files: tuple[DumpFile, ...]
    site: Site  # the wiki, as the first file's header describes it

    @property
    def size(self) -> int:
        """Return the size of all the files on disk, in bytes."""
        return sum(file.size for file in self.files)

    @property
    def name(self) -> str:
        """Return a name such as `enwiki-20200120` if the files have one, else the path's name."""
        return _dump_name(self.files[0].path) or self.path.name

    def fingerprint(self) -> str:
        """Return a short hash that changes when one of the files does.

        It covers each file's size, modification time and samples of its content. Hashing every
        byte would cost a pass of its own.
        """
        digest = hashlib.sha256()
        for file in self.files:
            digest.update(f"{file.size} {file.path.stat().st_mtime_ns}".encode())
            last_start = max(0, file.size - _FINGERPRINT_SAMPLE_BYTES)
            with file.path.open("rb") as raw:
                for sample in range(_FINGERPRINT_SAMPLES):
                    raw.seek(last_start * sample // (_FINGERPRINT_SAMPLES - 1))
                    digest.update(raw.read(_FINGERPRINT_SAMPLE_BYTES))
        return digest.hexdigest()[:16]


def open_dump(path: str | Path) -> Dump:
    """Find the files of the dump at `path`, and check that each is a whole export with text."""
    path = Path(path).absolute()
    file_paths = _find_parts(path) if path.is_dir() else [path]
    files = tuple(map(identify_file, file_paths))
    sites = [check_file_and_read_site(file) for file in files]
    wikis = sorted({site.name for site in sites})
    if len(wikis) > 1:
        raise Error(f"{path} holds dumps of {', '.join(wikis)}. Name the file to read.")
    return Dump(path, files, sites[0])


def part_sort_key(name: str) -> tuple[list[int], str]:
    """Return a key that sorts file names by the numbers in them, so that part 2 precedes 10."""
    return [int(number) for number in re.findall(r"\d+", name)], name


def _dump_name(path: Path) -> str:
    """Return the dump's name with which a file's name starts, or "" if there is none."""
    match = _DUMP_NAME.match(path.name)
    return match[0] if match else ""


def _find_parts(folder: Path) -> list[Path]:
    """Return the files to read in a folder, in order. Raise Error unless it holds just one dump."""
    paths = [
        path for path in folder.iterdir() if path.is_file() and _DUMP_FILE_NAME.fullmatch(path.name)
    ]
    if not paths:
        raise Error(f"{folder} holds no dump: no .xml file, plain or as bz2, gz or xz.")
    names = {_dump_name(path) for path in paths}
    if len(names) > 1:
        listed = ", ".join(sorted(name or "files named otherwise" for name in names))
        raise Error(f"{folder} holds more than one dump ({listed}). Name the file to read.")
    is_named_as_by_wikimedia = names != {""}
    if is_named_as_by_wikimedia:
        paths = _keep_best_form(folder, paths)
    paths.sort(key=lambda path: part_sort_key(path.name))
    _warn_of_missing_parts(folder, paths)
    return paths


class _Form(NamedTuple):
    """One of the forms in which Wikimedia offers the same pages. The best to read sorts first."""

    is_not_articles_only: bool
    is_not_pages: bool  # as a dump of abstracts or stubs
    is_in_parts: bool
    is_single_stream: bool
    shared_name: str  # what the names of all its files have in common


def _form_of(path: Path) -> _Form:
    """Return the form of the dump to which a file belongs, going by the file's name."""
    rest = path.name.removeprefix(_dump_name(path))
    return _Form(
        is_not_articles_only="pages-articles" not in rest,
        is_not_pages="pages" not in rest,
        is_in_parts=bool(_PART_MARK.search(rest)),
        is_single_stream="multi" not in rest,
        shared_name=_PART_MARK.sub("", rest),
    )


def _keep_best_form(folder: Path, paths: list[Path]) -> list[Path]:
    """Return the paths of the form that is best to read, and tell the user which are left out."""
    best = min(map(_form_of, paths))
    left_out = sorted(path.name for path in paths if _form_of(path) != best)
    if left_out:
        say(f"{folder} has its dump in several forms. Not read: {join_first_few(left_out, 3)}.")
    return [path for path in paths if _form_of(path) == best]


def _warn_of_missing_parts(folder: Path, paths: list[Path]) -> None:
    """Warn if the page ids in the parts' names leave a wide gap."""
    id_ranges = []
    for path in paths:
        if match := _PAGE_ID_RANGE.search(path.name):
            id_ranges.append((int(match[1]), int(match[2] or match[1])))
    gaps = []
    for (_, last_id), (next_id, _) in pairwise(sorted(id_ranges)):
        if next_id - last_id > _MAX_PAGE_ID_GAP:
            gaps.append(f"{last_id + 1}-{next_id - 1}")
    if gaps:
        warn(f"Parts seem to be missing from {folder}: none has the page ids {', '.join(gaps)}.")
