"""The scan of real dumps, compared with their known counts and with the parser mwxml."""

import bz2
import json

import mwxml
import pytest

from imagenet_wiki.dumps.dump import open_dump
from imagenet_wiki.dumps.ranges import plan_ranges, read_pages
from tests.made_dumps import index_of

GENSIM = "enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2"
# The articles, redirects and categories of each dump.
COUNTS = {
    GENSIM: (106, 99, 0),
    "enwiki-10k.xml.bz2": (68, 85, 6),
    "enwiki-dbpedia-minidump.xml.bz2": (24, 2, 1),
    "enwiki-table-markup.xml.bz2": (5, 0, 0),
    "parts": (10, 0, 0),
    "aawiki-20260101-pages-meta-current.xml.bz2": (1, 1, 29),
    "ltgwiki-pages-articles.xml.bz2": (903, 147, 539),
    "pages-articles-p2566p2583.multistream.xml.bz2": (16, 0, 1),
    "article-pyrus.xml.gz": (0, 1, 0),
    "article-pyrus.xml.xz": (0, 1, 0),
    "pair-0.10.xml": (1, 0, 0),
}


@pytest.mark.parametrize("name", COUNTS)
def test_counts(name, shared_data, cli):
    result = cli("ingest", "--dump", shared_data / "dumps" / name, "--json", "--offline")
    counts = json.loads(result.stdout)
    assert (counts["articles"], counts["redirects"], counts["categories"]) == COUNTS[name]


@pytest.mark.parametrize(
    ("name", "cause"), [("simplewiki-truncated.xml", "truncated"), ("sample-stubs.gz", "no text")]
)
def test_unusable_dumps(name, cause, shared_data, cli):
    result = cli("ingest", "--dump", shared_data / "dumps" / name, "--offline", code=1)
    assert cause in result.stderr.partition(name)[2]


@pytest.mark.parametrize("name", [GENSIM, "enwiki-10k.xml.bz2", "ltgwiki-pages-articles.xml.bz2"])
def test_the_scan_agrees_with_mwxml(name, shared_data):
    path = shared_data / "dumps" / name
    with bz2.open(path) as file:
        expected = [
            (page.title, page.id, page.redirect, revision.id, revision.text or "")
            for page in mwxml.Dump.from_file(file)
            for revision in page
            if page.namespace == 0
        ]
    pages = [page for task in plan_ranges(open_dump(path)) for page in read_pages(task)]
    scanned = [
        (page.title, page.page_id, page.redirect, page.revision_id, page.wikitext)
        for page in pages
        if page.namespace == 0
    ]
    assert scanned == expected


def test_local_namespace_names_give_a_category_graph(shared_data):
    index = index_of(shared_data / "dumps" / "ltgwiki-pages-articles.xml.bz2")
    [(with_parents,)] = index.sql("SELECT count(*) FROM categories WHERE len(parents) > 0")
    assert with_parents > 400
