"""Cutting XML into pages, wherever its chunks and ranges happen to end."""

import itertools
import tracemalloc
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from imagenet_wiki.dumps import pages
from imagenet_wiki.dumps.chunks import DumpFile
from imagenet_wiki.support import Error
from tests.made_dumps import FOOTER, dump_xml, header, page, revision

XML = dump_xml({f"Page {n}": "<page> é " * n for n in range(8)})
FILE = DumpFile(Path("dump.xml"), len(XML), "none")


def chunks(size, start=0, stop=0):
    """Return XML from `start` on as chunks of `size` bytes, with one more cut at `stop`."""
    cuts = sorted({*range(start, len(XML), size), max(start, stop), len(XML)})
    return ((begin, XML[begin:end]) for begin, end in itertools.pairwise(cuts))


@given(st.integers(1, 400), st.lists(st.integers(1, len(XML) - 1), max_size=5))
def test_ranges_share_out_every_page_once(size, cuts):
    edges = sorted({0, *cuts, len(XML)})
    shared_out = [
        raw
        for start, stop in itertools.pairwise(edges)
        for raw in pages.split_pages(FILE, chunks(size, start, stop), stop)
    ]
    whole = list(pages.split_pages(FILE, chunks(len(XML))))
    assert len(whole) == 8
    assert [raw[:2] for raw in shared_out] == [raw[:2] for raw in whole]
    for raw in shared_out:
        anchor, skip, length = raw.location
        assert XML[anchor + skip :][:length] == raw.revision


def test_a_cut_inside_the_page_tag_loses_nothing():
    first = XML.index(b"<page>")
    for stop in range(first - 1, first + 8):
        before = list(pages.split_pages(FILE, chunks(2, 0, stop), stop))
        after = list(pages.split_pages(FILE, chunks(2, stop), len(XML)))
        assert (len(before), len(after)) == ((1, 7) if stop > first else (0, 8))


def peak_while(function):
    """Call the function, and return its result and the most bytes that it held at once."""
    tracemalloc.start()
    try:
        return function(), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_a_long_history_takes_little_memory_and_gives_its_newest_revision():
    start, end = page("Old", "", 1, revisions="@").split("@")

    def history():
        yield header() + start
        for n in range(300):
            yield revision("x" * 100_000, n, f"{2020 if n == 120 else 2005}-01-01T00:00:00Z")
        yield end + FOOTER

    stream = enumerate(text.encode() for text in history())
    [newest], peak = peak_while(lambda: list(pages.split_pages(FILE, stream)))
    assert b"<id>120</id>" in newest.revision
    assert peak < 3_000_000


def test_a_page_without_end_is_refused_at_the_limit():
    def endless():
        yield 0, (header() + page("Huge", "@", 1).split("@")[0]).encode()
        for n in range(1, 10_000):
            yield n, b"x" * 2**20

    stream = endless()

    def refuse():
        with pytest.raises(Error, match=r"dump.xml: the page 'Huge'.* size limit of 64 MiB"):
            list(pages.split_pages(FILE, stream))

    assert peak_while(refuse)[1] < 2.5 * pages.MAX_REVISION_BYTES
    assert next(stream)[0] < 70
