"""Replies that Wikipedia and Wikidata really gave, read by the code that a build uses."""

import json
from urllib.parse import parse_qsl

import pytest

from imagenet_wiki.support.http import Web
from imagenet_wiki.wiki import properties, wikidata
from imagenet_wiki.wiki.client import WikiClient
from imagenet_wiki.wiki.current import CurrentPages
from imagenet_wiki.wiki.extract import Extract, begin_extract
from imagenet_wiki.wiki.language_codes import wiki_code
from tests.sources.server import Reply, Server, running
from tests.sources.wikimedia import SITE

PYTHON = "Python_(programming_language)"
# Wikimedia cuts an answer at 12 MB. The stand-in has a tenth of that, to keep the test quick.
MAX_ANSWER_BYTES = 1_258_291


class Replay(Server):
    """Answers each query with what `reply` returns for it."""

    def answer(self, request):
        query = dict(parse_qsl(request.query))
        reply = {"query": SITE} if "meta" in query else self.reply(query)
        return Reply(200, json.dumps(reply).encode())


@pytest.fixture
def wiki(monkeypatch):
    with running(Replay()) as wiki:
        monkeypatch.setenv("IMAGENET_WIKI_WIKIDATA", wiki.url)
        yield wiki


@pytest.fixture
def client():
    with Web() as web:
        yield WikiClient(web)


@pytest.fixture
def recorded(shared_data):
    """Reads a reply. Those of Wikipedia are put into format version 2, which we ask for."""

    def read(name):
        record = json.loads((shared_data / "replies-2026" / f"{name}.json").read_bytes())
        reply = record.get("reply", record)
        for warnings in reply.get("warnings", {}).values():
            warnings["warnings"] = warnings.pop("*")
        if "pages" in reply.get("query", {}):
            reply["query"]["pages"] = list(reply["query"]["pages"].values())
            for link in reply["query"]["pages"][0].get("langlinks", []):
                link["title"] = link.pop("*")
        return reply

    return read


def test_a_language_with_two_codes_is_found_by_either(wiki, client, recorded):
    def only_the_asked_language(query):
        reply = recorded("langlinks-2026")
        [page] = reply["query"]["pages"]
        address = f"https://{query['lllang']}."
        page["langlinks"] = [k for k in page["langlinks"] if k["url"].startswith(address)]
        return reply

    wiki.reply = only_the_asked_language
    for code in ("no", "nb", "als", "gsw", "zh-yue", "yue", "zh-min-nan", "lzh", "fr"):
        _, address = properties.language_links(client, wiki.url, [PYTHON], [code])[PYTHON][code]
        assert address.startswith(f"https://{wiki_code(code)}.wikipedia.org/wiki/")


def test_warnings_of_deprecation_do_not_spoil_an_answer(wiki, client, recorded):
    wiki.reply = lambda _: recorded("info-2026")
    found = properties.current_revisions(client, wiki.url, [PYTHON])
    assert found == {PYTHON: ("Python (programming language)", 1345336232)}


def test_a_search_takes_one_request_and_may_be_disabled(wiki, client, recorded, tmp_path):
    def search(query):
        if "gsrsearch" not in query:
            return {"query": {"prefixsearch": [{"title": "Snake"}]}}
        if query["gsrsearch"] == "snake":
            return recorded("search-title-2026")
        # As a generator, the same search gives its results as pages, each with its rank.
        reply = recorded("search-text-2026")
        pages = [hit | {"index": rank} for rank, hit in enumerate(reply["query"]["search"])]
        return reply | {"query": {"pages": pages[::-1], "prefixsearch": []}}

    wiki.reply = search
    pages = CurrentPages(client.api(wiki.url), Extract(tmp_path / "extract"))
    begin_extract(pages.extract, pages.api, "enwiki")
    assert pages.search("Python", "Python").articles[0] == "Python (programming language)"
    assert len(wiki.requests) == 2 and "content" not in wiki.requests[-1].query
    assert pages.search("snake", "Snake").completions == ["Snake"] and not pages.can_search


def test_items_too_large_for_one_answer_are_fetched_in_smaller_batches(wiki, client, recorded):
    hong_kong = recorded("wikidata-Q8646")["entities"]["Q8646"]
    fitting = MAX_ANSWER_BYTES // len(json.dumps(hong_kong))

    def cut_short(query):
        ids = query["ids"].split("|")
        reply = {"entities": dict.fromkeys(ids[:fitting], hong_kong)}
        if len(ids) > fitting:
            reply["warnings"] = {"result": {"warnings": "This result was truncated."}}
        return reply

    wiki.reply = cut_short
    items = wikidata.fetch_items(client, [f"Q{number}" for number in range(1, 8)])
    assert [item.labels["fr"] for item in items.values()] == ["Hong Kong"] * 7
    assert items["Q1"].picture.endswith("/Hong_Kong_Night_Skyline.jpg?width=960")


def test_an_item_that_was_merged_into_another_is_found(wiki, client, recorded):
    reply = recorded("wikidata-Q16231742")
    # The API adds this note, which the recorded form lacks.
    reply["entities"]["Q3571994"]["redirects"] = {"from": "Q16231742", "to": "Q3571994"}
    wiki.reply = lambda _: reply
    assert wikidata.fetch_items(client, ["Q16231742"])["Q16231742"].labels["fr"] == "Yasuo Namekawa"


def test_a_lead_picture_is_a_thumbnail_without_tracking(wiki, client, recorded):
    [file] = recorded("imageinfo-commons-2026")["query"]["pages"]
    drawing = file["imageinfo"][0]["url"]
    thumbnail = drawing.replace("/commons/", "/commons/thumb/") + "/960px-Python.svg.png"

    def with_picture(query):
        assert (query["piprop"], query["pithumbsize"]) == ("thumbnail", "960")
        source = f"{thumbnail}?utm_source=en.wikipedia.org&utm_campaign=api"
        return {"query": {"pages": [{"title": "Python", "thumbnail": {"source": source}}]}}

    wiki.reply = with_picture
    assert properties.lead_pictures(client, wiki.url, ["Python"]) == {"Python": thumbnail}
