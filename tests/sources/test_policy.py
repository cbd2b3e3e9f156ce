"""What a live build asks of Wikimedia, and how fast, against a stand-in with its limits."""

import socket
import threading
from itertools import pairwise
from urllib.parse import parse_qsl

import pytest

from imagenet_wiki.api import build_options
from imagenet_wiki.review.candidates import rivals_from_wiki
from imagenet_wiki.support import Error
from imagenet_wiki.support.http import Web, WebError
from imagenet_wiki.wiki.client import Api, WikiClient
from imagenet_wiki.wiki.rendered import fetch_html
from imagenet_wiki.workspace import open_workspace
from tests.sources.conftest import PAGES
from tests.sources.hosting import known, rows
from tests.sources.server import running
from tests.sources.wikimedia import CONTACT, Wikimedia


@pytest.fixture
def wiki(monkeypatch):
    monkeypatch.delenv("IMAGENET_WIKI_CONTACT", raising=False)
    with Wikimedia(PAGES).standing_in() as wiki:
        yield wiki


@pytest.fixture
def build(cli, wiki):
    source = "--dump", "enwiki-live", "--api", wiki.api, "--contact", CONTACT
    return lambda *options: cli("build", *source, *options).stderr


def ask(wiki, requests, contact=CONTACT):
    client = WikiClient(Web(contact=contact))
    with client.budget.expecting(requests):
        for _ in range(requests):
            client.api(wiki.api).query(meta="siteinfo")


def batches_of_titles(wiki):
    queries = [dict(parse_qsl(request.query)) for request in wiki.requests]
    return [query["titles"].split("|") for query in queries if "titles" in query]


def test_a_decided_class_gets_its_own_pages_only(build, wiki):
    build(*known(duck="Wild duck", jay="Blue jay", snark="-"), "--render", "local")
    assert batches_of_titles(wiki) == [["Blue jay", "Wild duck"]] and len(wiki.requests) == 2
    assert rows()["duck"]["titles"] == ["Mallard"]


def test_a_decided_classes_rivals_are_fetched_for_a_reviewer(build):
    build(*known(cardinal="Northern cardinal"), "--render", "local")
    rivals = rivals_from_wiki(open_workspace(), "cardinal")
    assert "Cardinal (Catholic Church)" in [rival.title for rival in rivals]


def test_an_audit_outlasts_the_next_build(cli, build):
    options = (*known(samovar=None, teapot=None), "--render", "local", "--threshold", "0.01")
    build(*options)
    cli("review", "--audit", 1, input="1\nq\n")
    build(*options)
    assert "Right: 1 of 1" in " ".join(cli("status").stdout.split())


def test_a_listed_title_that_has_lapsed_gets_candidates(build):
    build(*known(cardinal="Cardinal", teapot="Tea pot (gone)"), "--render", "local", "--best-guess")
    assert rows()["teapot"]["titles"] == ["Teapot"]
    assert rows()["cardinal"]["status"] == "pending"


def test_more_than_the_first_proposed_title_is_asked_for_only_where_that_fails(
    build, wiki, tmp_path
):
    (tmp_path / "mine.csv").write_text(
        "name,title,second_title,relation,sure\n"
        "mallard,Mallard,Anas platyrhynchos,same,yes\n"
        "drake,Mallard,Duck,broader,yes\n"
        "samovar,Russian urn,Samovar,same,yes\n"
    )
    options = known(mallard=None, drake=None, samovar=None)
    build(*options, "--proposals", "mine.csv", "--render", "local", "--broader")
    assert batches_of_titles(wiki)[:2] == [["Mallard", "Russian urn"], ["Samovar"]]
    assert [rows()[name]["titles"] for name in ("drake", "samovar")] == [["Mallard"], ["Samovar"]]
    assert not any("Anas" in title for batch in batches_of_titles(wiki) for title in batch)


def test_refresh_counts_cached_html_in_the_choice_of_the_renderer(build, monkeypatch):
    monkeypatch.setattr(build_options, "_RENDERING_MINUTES", 0)
    build(*known(jay="Blue jay"), "--render", "wiki")
    assert "our templates" not in build(*known(jay="Blue jay"))
    assert "our templates" in build(*known(jay="Blue jay"), "--refresh")


def test_two_wikis_and_both_apis_share_one_pace(wiki):
    client = WikiClient(Web(contact=CONTACT))
    wiki.seconds_to_serve = 0
    with running(Wikimedia(PAGES, seconds_to_serve=0)) as other:
        other.clock = wiki.clock
        for revision in (1, 2, 3):
            client.api(wiki.api).query(meta="siteinfo")
            client.api(other.api).query(meta="siteinfo")
            client.api(other.api).read_rest(f"v1/revision/{revision}/html", {})
    starts = sorted(wiki.starts + other.starts)
    gaps = [later - earlier for earlier, later in pairwise(starts)]
    assert len(gaps) == 8 and all(60 / 200 <= gap < 0.35 for gap in gaps)


def test_html_comes_from_the_rest_api_three_at_a_time(wiki, monkeypatch):
    answer = wiki.answer
    three_have_come = threading.Barrier(3, timeout=60)

    def answer_in_threes(request):
        reply = answer(request)
        three_have_come.wait()
        return reply

    monkeypatch.setattr(wiki, "answer", answer_in_threes)
    wiki.seconds_to_serve = 1.5
    pages = dict(fetch_html(WikiClient(Web(contact=CONTACT)), wiki.api, range(1, 10)))
    assert [page.title for page in pages.values()] == sorted(PAGES)[:9] and not wiki.violations


@pytest.mark.parametrize(("seconds", "gap"), [(0.9, 0.9), (1.5, 6.5)])
def test_only_a_slow_server_earns_the_pause(wiki, monkeypatch, seconds, gap):
    connect = socket.create_connection

    def connect_slowly(*arguments, **options):
        wiki.clock.sleep(2)
        return connect(*arguments, **options)

    monkeypatch.setattr(socket, "create_connection", connect_slowly)
    wiki.seconds_to_serve = seconds
    ask(wiki, 2)
    assert wiki.starts == pytest.approx([2, 2 + gap]) and wiki.connections == 1


def test_the_estimate_is_corrected_by_the_pace_so_far(wiki, capsys):
    wiki.seconds_to_serve = 1.5
    ask(wiki, 60)
    said = capsys.readouterr().err
    assert "60 requests. At Wikimedia's limits that is 6 minutes without a contact" in said
    assert "54 requests are left. At the pace so far, that is 5 minutes" in said


def test_without_a_contact_the_lower_limit_is_kept(wiki, capsys):
    ask(wiki, 25, contact=None)
    assert "--contact" in capsys.readouterr().err and not wiki.violations


def test_a_contact_that_is_not_recognised_is_named_at_the_first_429(wiki, capsys):
    ask(wiki, 40, contact="li@163.com")
    assert capsys.readouterr().err.count("does not seem to recognise the contact li@163.com") == 1
    assert len(wiki.violations) == 1


def test_an_outage_is_waited_out_but_not_by_a_reviewer(wiki):
    wiki.down_until = 300
    ask(wiki, 1)
    assert wiki.starts == [315] and not wiki.violations
    wiki.down_until = 10_000
    with pytest.raises(WebError, match="503"):
        Api(WikiClient(Web()), wiki.api, waits_out_outages=False).query(meta="siteinfo")
    assert wiki.clock.now < 316


@pytest.mark.parametrize(
    "contact",
    [
        "you@example.org",
        "Me <me@mail.EXAMPLE.com>",
        "https://example.org/me",
        "your.name@x.de",
    ],
)
def test_a_contact_from_a_manual_is_refused(contact, monkeypatch):
    with pytest.raises(Error, match="only an example"):
        Web(contact=contact)
    monkeypatch.setenv("IMAGENET_WIKI_CONTACT", contact)
    with pytest.raises(Error, match="only an example"):
        Web()


@pytest.mark.parametrize(
    "contact", ["a@counterexample.org", "j.you@uni.edu", "a@test.uni.edu", "https://x.io/example"]
)
def test_a_real_contact_is_taken(contact):
    assert Web(contact=contact).contact == contact
