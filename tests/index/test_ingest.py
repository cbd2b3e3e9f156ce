"""Scanning a dump of any form into an index, and reading its pages back."""

import bz2
import gzip
import lzma
import os
import random
from pathlib import Path

import pytest

from imagenet_wiki.dumps import ranges
from imagenet_wiki.dumps.dump import open_dump
from imagenet_wiki.dumps.pages import read_wikitexts
from imagenet_wiki.index.store import Index
from imagenet_wiki.support import Error
from tests.made_dumps import FOOTER, dump_xml, header, index_of, page, revision, write_dump

rng = random.Random(0)
PAGES = {
    f"Page {n} & é": "".join(rng.choices("abc <&>é\n", k=rng.choice([10, 900, 9000, 150_000])))
    for n in range(20)
}
XML = dump_xml(PAGES)
FORMS = {
    "plain": lambda xml: xml,
    "bom and crlf": lambda xml: b"\xef\xbb\xbf<?xml version='1.0'?>" + xml.replace(b"\n", b"\r\n"),
    "bz2": lambda xml: bz2.compress(xml, 1),
    "multistream": lambda xml: b"".join(
        map(bz2.compress, xml.replace(b"</page>", b"</page>\0").split(b"\0"))
    ),
    "gz": gzip.compress,
    "xz": lzma.compress,
}


def wikitexts(index, titles):
    """Return each title's wikitext, read from the place in the dump that the index noted."""
    outlines = index.outlines(index.entries(titles).values())
    texts = read_wikitexts(index.dump.files[0], [outline.location for outline in outlines.values()])
    return {title: texts[outline.location] for title, outline in outlines.items()}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_every_page_back(form, monkeypatch):
    monkeypatch.setattr(ranges, "_MIN_TASK_BYTES", 15_000)
    Path("dump").write_bytes(FORMS[form](XML))
    index = index_of("dump")
    planned = list(ranges.plan_ranges(index.dump))
    assert len(planned) > 3
    assert sum(task.size for task in planned) == index.dump.size
    texts = [read.wikitext for task in planned for read in ranges.read_pages(task)]
    assert texts == list(PAGES.values())
    assert wikitexts(index, PAGES) == PAGES
    every_third = list(PAGES)[::3]
    assert wikitexts(index, every_third) == {title: PAGES[title] for title in every_third}


def test_the_oldest_schema_has_namespaces_and_redirects_only_in_its_text():
    pages = {"Kategorie:Tiere": "", "Talk:Hund": "", "Hund": "[[kategorie:tiere]]", "Alien: 3": ""}
    pages["Köter"] = "#redirect: [[hund#Name]]"
    xml = dump_xml(pages).replace(b">Category<", b">Kategorie<").replace(b"<ns>0</ns>", b"")
    Path("dump.xml").write_bytes(xml)
    index = index_of("dump.xml")
    assert index.counts == {"articles": 2, "redirects": 1, "categories": 1}
    target = index.resolve(["Köter"])["Köter"]
    assert target.fragment == "Name"
    assert index.outlines([target.entry])["Hund"].categories == ("Tiere",)


def test_the_newest_revision_stands_wherever_it_is():
    history = revision("new", 7, "2019-01-01T00:00:00Z") + revision(
        "old", 8, "2004-01-01T00:00:00Z"
    )
    twice = page("B", "", 2, revision("later", 30)) + page("B", "", 2, revision("earlier", 20))
    Path("dump.xml").write_text(header() + page("A", "", 1, history) + twice + FOOTER)
    assert wikitexts(index_of("dump.xml"), "AB") == {"A": "new", "B": "later"}


def test_cdata_unknown_tags_and_hidden_text_are_read():
    xml = dump_xml({"A": "@", "B": "%"}).replace(b"@", b"<![CDATA[a <b> [[Category:C]]]]>")
    xml = xml.replace(b'xml:space="preserve">%</text>', b'deleted="deleted" /><novelty>1</novelty>')
    Path("dump.xml").write_bytes(xml)
    assert wikitexts(index_of("dump.xml"), "AB") == {"A": "a <b> [[Category:C]]", "B": ""}


def test_a_dump_without_pages_has_an_empty_index():
    index = index_of(write_dump("dump.xml", {}))
    assert index.counts == {"articles": 0, "redirects": 0, "categories": 0}


def test_the_work_folder_may_have_any_name():
    index = index_of(write_dump("dump.xml", {"A": "a"}), work="it's [a] key=1 *")
    assert list(index.entries(["a"])) == ["a"]


def test_an_unchanged_dump_is_not_scanned_again_and_a_changed_one_is(capsys):
    path = write_dump("dump.xml", {"Cat": "a"})
    index_of(path)
    assert "Scanning" in capsys.readouterr().err
    index_of(path)
    assert "Scanning" not in capsys.readouterr().err

    before = path.stat()
    write_dump(path, {"Dog": "a"})  # the same size and time
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    with pytest.raises(Error, match="no complete index"):
        Index(open_dump(path), Path("work"))
    assert list(index_of(path).entries(["Cat", "Dog"])) == ["Dog"]
    assert len(list(Path("work/index").iterdir())) == 2
