"""`--links`, with a scripted Wikidata."""

import json
import time
from pathlib import Path
from urllib.parse import parse_qs

import pytest

from imagenet_wiki.sources import links
from imagenet_wiki.sources.links import wikidata_items
from tests.made_dumps import write_classes, write_dump
from tests.sources.hosting import card, rows
from tests.sources.server import Reply, Server, running

FOX, YAK, KETTLE, CELLO = "n02119022", "n02405302", "n03612814", "n02992211"
CLASSES = [
    (FOX, "red fox", "the common Old World fox, with reddish fur", "fox; animal"),
    (YAK, "yak", "large long-haired wild ox of Tibet", "ox; animal"),
    (KETTLE, "kettle", "a metal pot for boiling", "pot; artifact"),
    (CELLO, "cello", "a large stringed instrument", "instrument; artifact"),
]
PAGES = {
    "Red fox": "The '''red fox''' is a species of Old World fox, common and with reddish fur.",
    "Yak": "The '''yak''' is a species of large long-haired wild ox of Tibet.",
    "Wild yak": "It is the ancestor of the domestic one.",
    "Kettle": "It whistles.",
    "Cello": "The '''cello''' is a large stringed instrument.",
}
ITEMS = {FOX: ["Q1"], YAK: ["Q2", "Q8"], KETTLE: ["Q3"], CELLO: ["Q4", "Q9"]}
BUILD = ("build", "--dump", "dump.xml", "--classes", "classes.csv", "--workers", "1")


class Wikidata(Server):
    def __init__(self):
        super().__init__()
        self.changed = {}

    def answer(self, request):
        def item(title):
            return {"sitelinks": {"enwiki": {"title": title}}}

        entities = {
            "Q1": item("Red fox"),
            "Q2": item("Wild yak"),
            "Q33": item("Kettle") | {"redirects": {"from": "Q3", "to": "Q33"}},
            "Q4": {"missing": ""},
            "Q8": {"sitelinks": []},
            "Q9": {"missing": ""},
        } | self.changed
        assert parse_qs(request.query)["action"] == ["wbgetentities"]
        return Reply(200, json.dumps({"entities": entities}).encode())


@pytest.fixture
def wikidata(monkeypatch, pauses):
    write_dump("dump.xml", PAGES, "enwiki")
    write_classes("classes.csv", [(*row[:3], "train", row[3]) for row in CLASSES])
    Path("list.csv").write_text(f"{CELLO}, Cello\n")
    monkeypatch.setattr(links, "wikidata_items", lambda: ITEMS)
    with running(Wikidata()) as server:
        monkeypatch.setenv("IMAGENET_WIKI_WIKIDATA", server.url)
        yield server


def statuses():
    return [rows()[wnid]["status"] for wnid in (FOX, YAK, KETTLE)]


def test_agreement_settles_a_class_and_disagreement_goes_to_review(cli, wikidata):
    cli(*BUILD, "--correspondences", "none")
    assert statuses() == ["automatic", "automatic", "pending"] and not wikidata.requests
    alone = cli("evaluate", "--against", "list.csv", "--json").stdout

    cli(*BUILD, "--correspondences", "list.csv")
    assert not wikidata.requests  # Links are not asked for by default.
    listed = "--correspondences", "list.csv", "--proposals", "none", "--links", "wikidata"
    cli(*BUILD, *listed)
    assert statuses() == ["automatic", "pending", "automatic"]
    assert "a link names Wild yak" in cli("show", "yak").stdout
    assert "Open English WordNet" in card()
    cli(*BUILD, *listed, "--offline", "--out", "again")
    assert rows("again") == rows() and len(wikidata.requests) == 1

    # No link counts for the match that is scored against it.
    assert cli("evaluate", "--against", "list.csv", "--json").stdout == alone
    total = json.loads(cli("evaluate", "--against", "links", "--json").stdout)["scores"]["total"]
    assert (total["classes"], total["automatic"], total["automatic_right"]) == (3, 2, 1)


def test_any_list_serves_as_links(cli, wikidata):
    Path("links.csv").write_text(f"{KETTLE}, Kettle\n{FOX}, Fox (absent)\n")
    cli(*BUILD, "--correspondences", "none", "--links", "links.csv")
    assert statuses() == ["pending", "automatic", "automatic"] and not wikidata.requests
    assert "Open English WordNet" not in card()
    assert "neither" in cli(*BUILD, "--correspondences", "none", "--links", "x", code=1).stderr


def test_links_that_are_not_to_be_had_stop_the_build(cli, wikidata, monkeypatch):
    monkeypatch.setattr(wikidata, "answer", lambda _: Reply(503))
    message = cli(*BUILD, "--correspondences", "none", "--links", "wikidata", code=1).stderr
    assert "--links none" in message and "503" in message


LINKED = (*BUILD, "--correspondences", "none", "--links", "wikidata")


def test_wikidatas_answers_are_asked_for_again_after_a_month(cli, wikidata, monkeypatch):
    wikidata.changed = {"Q33": {"sitelinks": [], "redirects": {"from": "Q3", "to": "Q33"}}}
    cli(*LINKED)
    wikidata.changed = {}
    cli(*LINKED)
    assert statuses()[2] == "pending"
    later = time.time() + 31 * 24 * 3600
    monkeypatch.setattr(time, "time", lambda: later)
    assert "31 days old" in cli(*LINKED, "--offline").stderr
    cli(*LINKED)
    assert statuses()[2] == "automatic" and len(wikidata.requests) == 2
    later += 1
    cli(*LINKED, "--refresh")
    assert len(wikidata.requests) == 3


@pytest.mark.parametrize("link", [{"title": "Kettle", "badges": ["Q70893996"]}, {"title": "Spout"}])
def test_a_link_to_a_redirect_is_not_the_same_thing(cli, wikidata, link):
    write_dump("dump.xml", PAGES | {"Spout": "#REDIRECT [[Kettle]]"}, "enwiki")
    wikidata.changed = {"Q33": {"sitelinks": {"enwiki": link}, "redirects": {"from": "Q3"}}}
    cli(*LINKED)
    assert statuses()[2] == "pending"


def test_an_item_that_wikidata_leaves_out_is_not_one_without_an_article(cli, wikidata):
    wikidata.changed = {"Q33": {"sitelinks": []}}
    assert "left out of its answer: Q3" in cli(*LINKED, code=1).stderr
    wikidata.changed = {}
    cli(*LINKED)
    assert statuses()[2] == "automatic"


def test_the_table_has_items_for_thousands_of_classes():
    table = wikidata_items()
    assert len(table) == 6677 and table["n00007846"] == ["Q215627"]
