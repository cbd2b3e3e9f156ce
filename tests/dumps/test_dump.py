"""Opening a dump: which files are refused, and which files of a folder are read."""

import bz2
import gzip
import lzma
from pathlib import Path

import pytest

from imagenet_wiki.dumps.dump import open_dump
from imagenet_wiki.support import Error
from tests.made_dumps import dump_xml, index_of

XML = dump_xml({f"Page {n}": f"Text number {n * n}." for n in range(3000)})
HTML = b"<!DOCTYPE html>\n<html><title>404 Not Found</title></html>"
ENTITIES = b'<?xml version="1.0"?><!DOCTYPE m [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]>' + XML
STUB = dump_xml({"A": "@"}).replace(b'xml:space="preserve">@</text>', b'bytes="9" id="4" />')


def flipped(data):
    """Return the bytes with one bit changed in the middle."""
    middle = len(data) // 2
    return data[:middle] + bytes([data[middle] ^ 16]) + data[middle + 1 :]


# For each kind of bad file: its content, and a pattern that the error's message must match.
BAD = {
    "empty": (b"", "is empty"),
    "html": (HTML, "is an HTML page"),
    "compressed html": (gzip.compress(HTML), "is an HTML page"),
    "entities": (ENTITIES, "declares a DOCTYPE or entities"),
    "other xml": (b"<feed><doc/></feed>", "not a MediaWiki XML dump"),
    "utf-16": (XML.decode().encode("utf-16"), "not a MediaWiki XML dump.*UTF-8"),
    "7z": (b"7z\xbc\xaf\x27\x1c", "7z"),
    "stub": (STUB, "stub dump.*no text"),
    "cut xml": (XML[:50_000], "truncated at byte 50,000"),
    "cut bz2": (bz2.compress(XML, 1)[:-3000], r"truncated at byte \d"),
    "cut gz": (gzip.compress(XML)[:-3000], r"truncated at byte \d"),
    "cut xz": (lzma.compress(XML)[:-300], r"truncated at byte \d"),
    "cut between streams": (bz2.compress(XML[:9000]) * 2, "truncated.*</mediawiki>"),
    "cut, then gz": (gzip.compress(XML[: XML.rindex(b"<page>")]), "truncated.*</mediawiki>"),
    "cut in a page, then gz": (gzip.compress(XML[:-40]), "truncated.*'Page 2999'"),
    "flipped bz2": (flipped(bz2.compress(XML, 1)), r"corrupt near byte \d"),
    "flipped gz": (flipped(gzip.compress(XML)), r"corrupt near byte \d"),
    "flipped xz": (flipped(lzma.compress(XML)), r"corrupt near byte \d"),
    "hole": (XML[:400_000] + bytes(4096) + XML[404_096:], "corrupt near byte 400,000"),
    "lost page end": (XML.replace(b"</page>", b"", 1), "corrupt.*'Page 0' has no end"),
    "lost page start": (XML.replace(b"<page>\n    <title>Page 7<", b"", 1), "corrupt"),
    "lost text end": (XML.replace(b"</text>", b"", 1), "corrupt.*not well-formed"),
}


@pytest.mark.parametrize("case", BAD)
def test_a_bad_dump_names_the_file_and_the_cause_and_leaves_no_index(case):
    content, message = BAD[case]
    Path("bad.xml.bz2").write_bytes(content)
    with pytest.raises(Error, match=rf"bad\.xml\.bz2.* {message}|bad\.xml\.bz2 {message}"):
        index_of("bad.xml.bz2")
    assert not list(Path().rglob("manifest.json"))


def folder_with(*names, wiki="enwiki"):
    """Add small dumps with these names to dumps/, and return the names of the files to be read."""
    Path("dumps").mkdir(exist_ok=True)
    for name in names:
        Path("dumps", name).write_bytes(dump_xml({"A": "a"}, wiki))
    return [file.path.name for file in open_dump("dumps").files]


@pytest.mark.parametrize(
    "parts",
    [
        [f"enwiki-20200120-pages-articles{n}.xml-p{n}p{n}.bz2" for n in (1, 2, 10)],
        [f"enwiki-20200120-pages-articles-multistream{n}.xml-p{n}p{n}.bz2" for n in (9, 27)],
        ["enwiki-2026-03-01-p10p99.xml.bz2", "enwiki-2026-03-01-p100p999.xml.bz2"],
        ["animals.xml", "plants.xml.gz"],
    ],
)
def test_parts_are_read_in_order_without_what_lies_beside_them(parts):
    others = ["SHA256SUMS", "dumpstatus.json", f"._{parts[0]}", f"{parts[0]}.part", "x-index.xml"]
    assert folder_with(*parts, *others) == parts


def test_of_the_parts_and_the_whole_one_is_read():
    whole = "enwiki-20200120-pages-articles.xml.bz2"
    others = ["pages-articles1.xml-p1p9.bz2", "abstract.xml.gz", "stub-articles.xml.gz"]
    assert folder_with(whole, *(f"enwiki-20200120-{name}" for name in others)) == [whole]
    assert open_dump("dumps").name == "enwiki-20200120"


def test_a_folder_of_two_dumps_is_refused():
    with pytest.raises(Error, match="enwiki-20200101, enwiki-20200120"):
        folder_with("enwiki-20200101-pages-articles.xml", "enwiki-20200120-pages-articles.xml")


def test_a_folder_of_two_wikis_is_refused():
    folder_with("a.xml")
    with pytest.raises(Error, match="dewiki, enwiki"):
        folder_with("b.xml", wiki="dewiki")


def test_a_missing_part_is_pointed_out(capsys):
    folder_with(*(f"enwiki-20200120-pages-articles1.xml-{r}.bz2" for r in ("p1p9", "p5000p6000")))
    assert "page ids 10-4999" in capsys.readouterr().err
