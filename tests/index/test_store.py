"""Asking an index about titles, redirects and categories."""

import os
import signal
import threading

import pytest

from imagenet_wiki.index.graph import CategoryGraph
from imagenet_wiki.index.search import search_titles
from tests.made_dumps import index_of, write_dump

PAGES = {
    "Red fox": "A fox. [[Category:Foxes]]",
    "Red Fox (film)": "A film.",
    "Crème brûlée": "A dessert.",
    "Robert'); DROP VIEW titles;--": "A title.",
    "Vulpes vulpes": "#REDIRECT [[Common fox]]",
    "Common fox": "#REDIRECT [[Red fox#Names]]",
    "Ping": "#REDIRECT [[Pong]]",
    "Pong": "#REDIRECT [[Ping]]",
    "Dangling": "#REDIRECT [[Nowhere]]",
    "Category:Foxes": "[[Category:Canids]]",
    "Category:Canids": "[[Category:Foxes]]",
}


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    folder = tmp_path_factory.mktemp("store")
    return index_of(write_dump(folder / "dump.xml", PAGES), folder / "work")


@pytest.mark.parametrize("padding", [0, 100])
def test_chains_are_followed_and_loops_end(index, padding):
    absent = [f"Absent {n}" for n in range(padding)]
    targets = index.resolve(["vulpes_vulpes ", "Red fox", "Ping", "Dangling", "red FOX", *absent])
    assert {title: (row.title, fragment) for title, (row, fragment) in targets.items()} == {
        "vulpes_vulpes ": ("Red fox", "Names"),
        "Red fox": ("Red fox", None),
    }


def test_a_key_ignores_case_accents_spacing_and_qualifier(index):
    rows = index.by_key(["redfox", "cremebrulee"])
    assert [row.title for row in rows["redfox"]] == ["Red Fox (film)", "Red fox"]
    assert [row.title for row in rows["cremebrulee"]] == ["Crème brûlée"]


def test_category_parents(index):
    assert list(map(CategoryGraph(index).parents, ["Foxes", "Canids", "Other"])) == [
        ["Canids"],
        ["Foxes"],
        [],
    ]


@pytest.mark.parametrize(
    ("query", "best"),
    [
        ("red fox", "Red fox"),
        ("red fox film", "Red Fox (film)"),
        ("vulpes vlupes", "Red fox"),
        ("kreme brulee", "Crème brûlée"),
        ("brulee", "Crème brûlée"),
        ("robert'); drop view titles;--", "Robert'); DROP VIEW titles;--"),
    ],
)
def test_search(index, query, best):
    assert next(iter(search_titles(index, query).values())).entry.title == best


@pytest.mark.parametrize("query", ["", "%", "zzzzzz", "\udcff"])
def test_search_may_find_nothing(index, query):
    assert search_titles(index, query) == {}


def test_ctrl_c_in_a_query_is_an_ordinary_interrupt(index):
    threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        index.sql("SELECT sum(hash(i)) FROM range(10_000_000_000) numbers(i)")
