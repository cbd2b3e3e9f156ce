"""Dividing a dump into ranges that any process can read on its own.

The division depends on the dump alone, so any number of workers can resume a scan.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

from imagenet_wiki.dumps.chunks import DumpFile, open_reader
from imagenet_wiki.dumps.dump import Dump
from imagenet_wiki.dumps.fields import read_fields
from imagenet_wiki.dumps.pages import RawPage, parse_wikitext, split_pages
from imagenet_wiki.text.site import Page, Site

# Each range is one task for a worker. So many are enough to keep the cores busy to the end.
_TASKS_WANTED = 48
# Two neighbours both decode the bz2 block between them, which would matter in smaller ranges.
_MIN_TASK_BYTES = 2**21
# This bounds a worker's memory, and the work that an interruption loses.
_MAX_TASK_BYTES = 2**24
# bz2 packs a dump to about a quarter, so a range of plain XML is this many times as long.
_XML_PER_BZ2_BYTE = 4


@dataclass(frozen=True)
class DumpRange:
    """A stretch of one of a dump's files. It owns the pages that start in it."""

    number: int  # its place among the ranges of the whole dump
    site: Site
    file_number: int  # the place of `file` in `Dump.files`
    file: DumpFile
    start: int  # in bytes of the file on disk
    size: int  # likewise
    # A gz or xz file cannot be entered in the middle, so its ranges carry their pages with them.
    pages: tuple[RawPage, ...] | None = field(default=None, repr=False)


def plan_ranges(dump: Dump) -> Iterator[DumpRange]:
    """Yield ranges that cover the dump, in order. A gz or xz file is decompressed on the way."""
    task_bytes = min(max(dump.size // _TASKS_WANTED, _MIN_TASK_BYTES), _MAX_TASK_BYTES)
    number = 0
    for file_number, file in enumerate(dump.files):
        divide = _divide_by_offset if file.seekable else _divide_by_reading
        for start, end, pages in divide(file, task_bytes):
            yield DumpRange(number, dump.site, file_number, file, start, end - start, pages)
            number += 1


def read_raw_pages(task: DumpRange) -> Iterator[RawPage]:
    """Yield the unparsed XML of every page in the range, of any namespace."""
    if task.pages is not None:
        yield from task.pages
        return
    start = task.file.anchor_at(task.start)
    stop = task.file.anchor_at(task.start + task.size)
    with open_reader(task.file) as reader:
        yield from split_pages(task.file, reader.chunks(start, stop), stop)


def read_pages(task: DumpRange) -> Iterator[Page]:
    """Yield the articles, redirects and categories in the range, each with its whole wikitext."""
    for raw_page in read_raw_pages(task):
        fields = read_fields(task.site, task.file, raw_page)
        if fields:
            yield Page(
                title=fields.title,
                namespace=fields.namespace,
                page_id=fields.page_id,
                revision_id=fields.revision_id,
                timestamp=fields.timestamp,
                redirect=fields.redirect,
                wikitext=parse_wikitext(task.file, raw_page.revision, raw_page.location),
            )


# A range's start and end, in bytes of the file on disk, and its pages if they have been read.
_Span = tuple[int, int, tuple[RawPage, ...] | None]


def _divide_by_offset(file: DumpFile, task_bytes: int) -> Iterator[_Span]:
    """Divide a plain or bz2 file into equal spans, each worth `task_bytes` of bz2, unread."""
    step = task_bytes * _XML_PER_BZ2_BYTE if file.compression == "none" else task_bytes
    for start in range(0, file.size, step):
        yield start, min(start + step, file.size), None


def _divide_by_reading(file: DumpFile, task_bytes: int) -> Iterator[_Span]:
    """Read a gz or xz file, and yield its pages in spans of about `task_bytes` of XML."""
    pages = []
    xml_bytes = 0
    start = 0
    with open_reader(file) as reader:
        for page in split_pages(file, reader.chunks()):
            pages.append(page)
            xml_bytes += page.location.size
            if xml_bytes >= task_bytes:
                end = reader.raw.tell()
                yield start, end, tuple(pages)
                pages = []
                xml_bytes = 0
                start = end
        yield start, file.size, tuple(pages)
