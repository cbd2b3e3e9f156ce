"""The API's faults, which a small real wiki does not show on demand."""

import json
from pathlib import Path
from urllib.parse import parse_qsl

import pytest

from tests.sources.hosting import DUMP, INDEX, NAME, about, known, multistream, rows
from tests.sources.server import Reply, Server, running
from tests.sources.wikimedia import Wikimedia

SITE = {
    "general": {"wikiid": "enwiki", "base": "//wiki.invalid/wiki/Main_Page", "lang": "de"},
    "namespaces": {"0": {"id": 0, "name": ""}},
    "magicwords": [{"name": "redirect", "aliases": ["#WEITERLEITUNG", "#REDIRECT"]}],
}


def answer(headers=None, **body):
    return Reply(200, json.dumps(body).encode(), headers)


def error(code, headers=None):
    return answer(headers, error={"code": code, "info": "Some words."})


def page(text):
    revision = {
        "revid": 2,
        "timestamp": "2020-01-01T00:00:00Z",
        "slots": {"main": {"content": text}},
    }
    return {"pages": [{"pageid": 1, "revisions": [revision]}], "logevents": []}


class Wiki(Server):
    """Gives the `scripted` replies in turn, then a plain page for any title."""

    scripted = ()

    @property
    def queries(self):
        return [dict(parse_qsl(request.query)) for request in self.requests]

    def answer(self, request):
        query = self.queries[-1]
        if "meta" in query:
            return answer(query=SITE)
        if self.scripted and (reply := self.scripted.pop(0)):
            return reply
        return answer(query=page(f"About {query['titles']}."))


@pytest.fixture
def wiki(server):
    with running(Wiki()) as wiki:
        yield wiki


@pytest.fixture
def build(cli, wiki):
    def build(code=0, **titles):
        return cli("build", "--dump", NAME, "--api", wiki.url, *known(**titles), code=code).stderr

    return build


def test_a_title_costs_one_polite_request(wiki, build):
    message = build(fox="Fox", vixen="fox", yak="Yak")
    assert "nor at Wikimedia or archive.org" in message and "as they stood on 2020-01-20" in message
    assert [query.get("titles") for query in wiki.queries] == [None, "Fox", "Yak"]
    assert all(query["maxlag"] == "5" for query in wiki.queries)
    assert wiki.connections == 1
    assert rows()["vixen"]["urls"] == ["http://wiki.invalid/w/index.php?title=Fox&oldid=2"]


@pytest.mark.parametrize("route", ["api", "live", "streams"])
def test_a_source_of_known_titles_has_the_nearest_article_too(cli, wiki, monkeypatch, route):
    monkeypatch.setitem(SITE["general"], "lang", "en")
    hen = "n01514859"
    Path("wnids.txt").write_text(f"{hen}\n")
    Path("list.csv").write_text(f"{hen}, -\n")
    pages = {"Chicken": "About Chicken."}
    if route == "streams":
        dump, index, _ = multistream(pages)
        Path(DUMP).write_bytes(dump)
        Path(INDEX).write_bytes(index)
    with running(Wikimedia(pages)) as today:
        source = {
            "api": (NAME, "--api", wiki.url),
            "live": ("enwiki-live", "--api", today.api, "--render", "local"),
            "streams": (DUMP,),
        }[route]
        listed = "--classes", "wnids.txt", "--correspondences", "list.csv", "--workers", "1"
        cli("build", "--dump", *source, *listed, "--broader")
    assert about()["route"] == route and rows()[hen]["texts"] == ["About Chicken."]


def test_lag_429_and_passing_errors_are_waited_out(wiki, build, pauses):
    wiki.scripted = [
        error("maxlag", {"Retry-After": "6"}),
        Reply(200, b"<html>Our servers are under maintenance.</html>"),
        error("internal_api_error_DBQueryError"),
        Reply(429, headers={"Retry-After": "11"}),
        error("ratelimited"),
    ]
    build(fox="Fox")
    assert pauses == [6, 1, 2, 11, 5]
    assert rows()["fox"]["texts"] == ["About Fox."]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [(error("readapidenied"), "readapidenied (Some words.)"), (answer(), "left out of its answer")],
)
def test_a_failure_is_named_and_the_next_run_resumes(wiki, build, reply, cause):
    wiki.scripted = [None, *[reply] * 5]
    assert cause in build(1, fox="Fox", yak="Yak")
    wiki.requests.clear()
    wiki.scripted.clear()
    build(fox="Fox", yak="Yak")
    assert [query["titles"] for query in wiki.queries if "titles" in query] == ["Yak"]
    assert rows()["yak"]["texts"] == ["About Yak."]


def test_a_move_is_found_in_a_logs_continuation(wiki, build):
    event = {"timestamp": "2021-01-01T00:00:00Z", "logid": 1, "type": "protect"}
    move = {**event, "logid": 2, "type": "move", "params": {"target_title": "Fox (animal)"}}
    more = {"continue": {"lecontinue": "x|2", "rvcontinue": "y|1", "continue": "||"}}
    wiki.scripted = [
        answer(query={**page("The wrong page."), "logevents": [event]}, **more),
        answer(query={"logevents": [move]}),
    ]
    build(fox="Fox")
    assert wiki.queries[2]["lecontinue"] == "x|2"
    assert (rows()["fox"]["titles"], rows()["fox"]["texts"]) == (["Fox"], ["About Fox (animal)."])


def test_a_redirect_in_the_wikis_language_is_followed(wiki, build):
    wiki.scripted = [answer(query=page("#weiterleitung [[:rot_fuchs]]"))]
    build(fox="Fuchs")
    assert rows()["fox"]["titles"] == ["Rot fuchs"]


def test_a_page_whose_history_was_merged_away_is_followed(wiki, build):
    wiki.scripted = [
        answer(query={"pages": [{"pageid": 9, "title": "Fox", "redirect": True}], "logevents": []}),
        answer(query={"redirects": [{"from": "Fox", "to": "Red fox"}]}),
    ]
    build(fox="Fox")
    assert rows()["fox"]["texts"] == ["About Red fox."]


def test_the_wikis_address_follows_from_its_name(cli, server):
    assert "/de/api.php" in cli("build", "--dump", "dewiki-20200120", *known(a="A"), code=1).stderr
    assert server.requests[-1].path == "/de/api.php"


def test_a_refusal_hints_at_the_contact(wiki, build):
    wiki.scripted = [Reply(403, b"")]
    assert "IMAGENET_WIKI_CONTACT" in build(code=1, fox="Fox")
