"""Cutting a dump's XML into pages, and reading a page's text back from where it was found.

We search the bytes for tags, which is several times as fast as a parser. That is sound because
MediaWiki escapes every `<` that is not one of its own tags.

The XML comes in chunks, each with an anchor: a number from which the file can be read again (see
chunks.py). Workers share a file by anchors. `stop` is always the anchor at which the next worker's
share begins, or -1 for none, and a page belongs to the share in which its <page> tag starts.
"""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from html import unescape
from itertools import groupby
from typing import NamedTuple
from xml.etree import ElementTree

from imagenet_wiki.dumps.chunks import Chunk, DumpFile, open_reader
from imagenet_wiki.dumps.header import CLOSING_TAG, NO_CLOSING_TAG
from imagenet_wiki.support import Error

# This bounds the memory that one revision can take. MediaWiki itself stores no page over 2 MB.
MAX_REVISION_BYTES = 64 * 2**20

# No tag that we search for is longer. So much is searched again, as a chunk may end inside a tag.
_LONGEST_TAG_BYTES = 12
# MediaWiki allows no longer title, so a message shows no more of one.
_MAX_TITLE_BYTES = 255

_REVISION_END = b"</revision>"
_NEXT_TAG = re.compile(rb"<(?:revision>|/page>|page>)")
# The end of one page, and the next page up to its first revision. Group 1 is that page's head.
_NEXT_PAGE_HEAD = re.compile(rb"</page>\s*+(<page>(?:[^<]++|<(?!revision>|/?page>))*+)<revision>")
# The end of a page, right after a revision. Group 1 is the space before the tag.
_PAGE_END = re.compile(rb"(\s*+)</page>")
_TITLE = re.compile(rb"<title>([^<]*)")
_TIMESTAMP = re.compile(rb"<timestamp>([^<]*)")


class Location(NamedTuple):
    """Where a revision's XML lies in its file."""

    anchor: int  # of the chunk in which the revision starts
    skip: int  # bytes of XML between the start of that chunk and the revision
    size: int  # bytes of XML in the revision


class RawPage(NamedTuple):
    """A page's XML, not yet parsed."""

    head: bytes  # the XML from <page> to the first <revision>
    revision: bytes  # the newest <revision> element
    location: Location  # of that revision


def split_pages(file: DumpFile, chunks: Iterator[Chunk], stop: int = -1) -> Iterator[RawPage]:
    """Yield the pages that start in a chunk before the anchor `stop`. The last may end after it.

    `chunks` is the XML of `file`, and may begin in the middle of a page, which is skipped.
    """
    window = _Window(file, chunks)
    # This is the offset of the last page's </page>, or 0 before the first page.
    offset = 0
    while True:
        for page, page_end in window.simple_pages(offset, stop):
            yield page
            offset = page_end
        start = window.find_page_start(offset, stop)
        if start is None:
            break
        if offset and b"</page>" in window.between(max(offset + 1, window.start), start):
            raise file.corruption_error(window.describe_place(start), "a page has no start")
        newest, offset = _read_page(window, start)
        if newest:
            yield newest
    if stop < 0 and CLOSING_TAG not in window.data:
        raise file.truncation_error(NO_CLOSING_TAG)


class _Window:
    """The part of the XML that is in memory: from the place being read to the last chunk's end.

    Offsets count bytes of XML from the start of the first chunk, so they stay valid as the window
    moves on. A parameter `head` is the start of the page being read, to name it in an error.
    """

    def __init__(self, file: DumpFile, chunks: Iterator[Chunk]):
        self.file = file
        self.data = bytearray()
        self.start = 0  # the offset of data[0]
        self._chunks = chunks
        self._last_chunk: Chunk = (0, b"")
        self._anchors: deque[tuple[int, int]] = deque()  # each chunk's offset, and its anchor

    @property
    def end(self) -> int:
        """Return the offset just after the last byte that has been read."""
        return self.start + len(self.data)

    def between(self, start: int, end: int) -> bytes:
        """Return the XML between two offsets, both of which lie in the window."""
        return bytes(self.data[start - self.start : end - self.start])

    def locate(self, offset: int) -> tuple[int, int]:
        """Return the anchor of the chunk that holds `offset`, and how far into the chunk that is.

        Earlier chunks are forgotten, so later calls must not ask about them.
        """
        self._forget_anchors_before(offset)
        chunk_start, anchor = self._anchors[0]
        return anchor, offset - chunk_start

    def describe_place(self, offset: int) -> str:
        """Return where an offset lies in the file, in words for a message."""
        anchor, _ = self.locate(offset)
        return self.file.describe_place(anchor)

    def simple_pages(self, offset: int, stop: int) -> Iterator[tuple[RawPage, int]]:
        """Yield the pages after the </page> at `offset`, each with the offset of its own </page>.

        This is the fast way, which serves most pages. It ends at the first page that has several
        revisions, or that does not lie whole in the last chunk.
        """
        anchor, chunk = self._last_chunk
        chunk_start = self.end - len(chunk)
        position = offset - chunk_start
        if position < 0 or 0 <= stop <= anchor:
            return
        while head := _NEXT_PAGE_HEAD.match(chunk, position):
            revision_start = head.end(1)
            end_tag = chunk.find(_REVISION_END, revision_start)
            if end_tag < 0:
                return
            revision_end = end_tag + len(_REVISION_END)
            page_end = _PAGE_END.match(chunk, revision_end)
            if not page_end:
                return
            position = page_end.end(1)
            location = Location(anchor, revision_start, revision_end - revision_start)
            page = RawPage(head[1], chunk[revision_start:revision_end], location)
            yield page, chunk_start + position

    def find_page_start(self, offset: int, stop: int) -> int | None:
        """Return the offset of the next <page> from `offset` on; None if none precedes `stop`."""
        while (position := self.data.find(b"<page>", offset - self.start)) < 0:
            offset = max(offset, self.end - 2 * _LONGEST_TAG_BYTES)
            is_past_stop = bool(self._anchors) and 0 <= stop <= self._last_chunk[0]
            if is_past_stop and not self._ends_in_page_tag_begun_before(stop):
                return None
            if not self._read_chunk(keep_from=offset):
                return None
            self._forget_anchors_before(offset)
        page_start = self.start + position
        anchor, _ = self.locate(page_start)
        return None if 0 <= stop <= anchor else page_start

    def find_next_tag(self, after: int, head: bytes) -> tuple[int, bytes]:
        """Return the offset and text of the first <revision>, </page> or <page> after an offset."""
        offset = after + 1
        while not (tag := _NEXT_TAG.search(self.data, offset - self.start)):
            offset = max(offset, self._read_on_in_page(after, head))
        return self.start + tag.start(), tag[0]

    def find_revision_end(self, revision_start: int, head: bytes) -> int:
        """Return the offset just after the </revision> of the revision at `revision_start`."""
        offset = revision_start
        while (position := self.data.find(_REVISION_END, offset - self.start)) < 0:
            offset = max(offset, self._read_on_in_page(revision_start, head))
        return self.start + position + len(_REVISION_END)

    def _ends_in_page_tag_begun_before(self, stop: int) -> bool:
        """Return whether the window ends in what may be a cut <page> tag, begun before `stop`."""
        position = self.data.rfind(b"<")
        if position < 0 or not b"<page>".startswith(self.data[position:]):
            return False
        anchor, _ = self.locate(self.start + position)
        return anchor < stop

    def _read_on_in_page(self, keep_from: int, head: bytes) -> int:
        """Read the next chunk of an unfinished page, and return the offset to search on from.

        The XML from `keep_from` on is kept. Raises Error if that is too much, or if the file ends.
        """
        old_end = self.end
        if old_end - keep_from > MAX_REVISION_BYTES:
            raise Error(
                f"{self.file.path}: {_describe_page(head)}, near {self.describe_place(keep_from)}, "
                f"is over the size limit of {MAX_REVISION_BYTES // 2**20} MiB. "
                "No wiki holds such a page: remove it."
            )
        if not self._read_chunk(keep_from):
            raise self.file.truncation_error(f"it ends inside {_describe_page(head)}")
        return old_end - _LONGEST_TAG_BYTES

    def _read_chunk(self, keep_from: int) -> bool:
        """Add the next chunk, and drop the XML before `keep_from`. Return False if none is left."""
        chunk = next(self._chunks, None)
        if chunk is None:
            return False
        anchor, xml = chunk
        self._anchors.append((self.end, anchor))
        del self.data[: keep_from - self.start]
        self.start = keep_from
        self.data += xml
        self._last_chunk = chunk
        return True

    def _forget_anchors_before(self, offset: int) -> None:
        """Drop the anchors of the chunks before the one that holds `offset`."""
        while len(self._anchors) > 1 and self._anchors[1][0] <= offset:
            self._anchors.popleft()


def _read_page(window: _Window, start: int) -> tuple[RawPage | None, int]:
    """Read the page whose <page> is at offset `start`. Return it, and the offset of its </page>.

    The page is None if it has no revision. Only the newest revision so far is held, so a page's
    history may be of any length.
    """
    offset, tag = window.find_next_tag(start, head=b"")
    head = window.between(start, offset)
    newest = None
    while tag == b"<revision>":
        end = window.find_revision_end(offset, head)
        anchor, skip = window.locate(offset)
        page = RawPage(head, window.between(offset, end), Location(anchor, skip, end - offset))
        if newest is None or _timestamp(page) >= _timestamp(newest):
            newest = page
        offset, tag = window.find_next_tag(end - 1, head)
    if tag != b"</page>":
        cause = f"{_describe_page(head)} has no end"
        raise window.file.corruption_error(window.describe_place(offset), cause)
    return newest, offset


def _timestamp(page: RawPage) -> bytes:
    """Return the time of the page's revision, in a form that sorts by age. It may be empty."""
    match = _TIMESTAMP.search(page.revision)
    return match[1] if match else b""


def _describe_page(head: bytes) -> str:
    """Return "the page 'Emu'" for a message, or "a page" if the XML in `head` has no title."""
    match = _TITLE.search(head)
    if not match:
        return "a page"
    title = unescape(match[1][:_MAX_TITLE_BYTES].decode(errors="replace"))
    return f"the page {title!r}"


def parse_wikitext(file: DumpFile, revision: bytes, location: Location) -> str:
    """Return the wikitext in a <revision> element. `file` and `location` are for an error."""
    try:
        return ElementTree.fromstring(revision).findtext("text") or ""
    except ElementTree.ParseError as error:
        cause = f"a revision is not well-formed XML ({error})"
        raise file.corruption_error(file.describe_place(location.anchor), cause) from None


def read_wikitexts(file: DumpFile, locations: Iterable[Location]) -> dict[Location, str]:
    """Return the wikitext of the revision at each location.

    A plain or bz2 file is read only at those places. A gz or xz file is read up to the last.
    """
    texts = {}
    xml = b""  # the chunks that were read last, joined
    chunk_starts: dict[int, int] = {}  # where each of them starts in `xml`, by its anchor
    with open_reader(file) as reader:
        for anchor, group in groupby(sorted(locations), key=lambda location: location.anchor):
            # Make `xml` start with this anchor's chunk, which the last revision may have run into.
            if anchor in chunk_starts:
                cut = chunk_starts[anchor]
                xml = xml[cut:]
                chunk_starts = {
                    other: start - cut for other, start in chunk_starts.items() if start >= cut
                }
            else:
                xml = b""
                chunk_starts = {}
                chunks = reader.chunks(anchor)
            for location in group:
                end = location.skip + location.size
                while len(xml) < end and (chunk := next(chunks, None)):
                    chunk_anchor, data = chunk
                    chunk_starts[chunk_anchor] = len(xml)
                    xml += data
                texts[location] = parse_wikitext(file, xml[location.skip : end], location)
    return texts
