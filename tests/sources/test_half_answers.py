"""A real wiki behind a proxy that spoils its answers. Half an answer is no answer."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import parse_qs

import pytest

from imagenet_wiki import __version__
from imagenet_wiki.api import gathering
from imagenet_wiki.wiki.extract import extracts_of
from tests.dataset.hub import Hub
from tests.helpers import REPOSITORY, files_in
from tests.sources.hosting import card, rows
from tests.sources.mediawiki import Proxy
from tests.sources.server import Reply, running

NAMES = ("mallard", "blue jay", "cardinal", "whippoorwill", "snark")


class Spoiler(Proxy):
    """`spoil(query, answer)` gives another answer, or None to leave it."""

    spoil = staticmethod(lambda *_: None)

    def answer(self, request):
        reply = super().answer(request)
        if "rest.php" in request.path:
            return reply
        query = {name: values[0] for name, values in parse_qs(request.query).items()}
        spoiled = self.spoil(query, json.loads(reply.body))
        return Reply(200, json.dumps(spoiled).encode()) if spoiled else reply


@pytest.fixture
def proxy(birds_api, server):
    Path("birds.txt").write_text("\n".join(NAMES))
    with running(Spoiler(birds_api)) as proxy:
        yield proxy


@pytest.fixture
def build(cli, proxy):
    options = ("--classes", "birds.txt", "--kind", "bird", "--best-guess", "--workers", "1")
    source = ("--dump", "enwiki-live", "--api", proxy.url)
    return lambda *more, **expected: cli("build", *source, *options, *more, **expected)


def titles():
    return {name: row["titles"] for name, row in rows().items()}


def assert_whole():
    assert [bool(of) for of in titles().values()] == [True, True, True, True, False]


def only_a_warning(query, _):
    warnings = {"main": {"warnings": "The backend is unwell."}}
    return "titles" in query and {"batchcomplete": True, "warnings": warnings}


def half_of_the_pages(query, answer):
    if "titles" in query and len(pages := answer["query"].get("pages", [])) > 1:
        del pages[len(pages) // 2 :]
    return answer


def pages_without_their_text(query, answer):
    for page in answer["query"]["pages"] if "titles" in query else []:
        page.pop("revisions", None)
    return answer


def failed_search(query, answer):
    warnings = {"search": {"warnings": "An error has occurred while searching."}}
    return "gsrsearch" in query and answer | {"query": {"prefixsearch": []}, "warnings": warnings}


def search_error(query, _):
    return "gsrsearch" in query and {"error": {"code": "search-error", "info": "Try later."}}


@pytest.mark.parametrize(
    "fault", [only_a_warning, pages_without_their_text, failed_search, search_error]
)
def test_a_lasting_fault_ends_the_build_and_is_not_cached(build, proxy, fault):
    proxy.spoil = fault
    assert "could not be fetched" in build(code=1).stderr
    assert not Path("imagenet-wiki").exists()
    del proxy.spoil
    build()
    assert_whole()


def test_pages_that_an_answer_leaves_out_are_asked_for_again(build, proxy):
    proxy.spoil = half_of_the_pages
    build()
    assert_whole()


def test_a_busy_search_is_waited_out(build, proxy, pauses):
    busy = [{"error": {"code": "cirrussearch-too-busy-error", "info": "Busy."}}] * 8
    proxy.spoil = lambda query, _: "gsrsearch" in query and busy and busy.pop()
    build()
    assert_whole()
    assert not busy and pauses.count(5) == 8


def test_a_searchs_redirects_are_read_to_their_end(build, proxy):
    def in_two_parts(query, answer):
        if "gsrsearch" not in query:
            return None
        if "rdcontinue" not in query:
            return answer | {"continue": {"rdcontinue": "1", "continue": "||"}}
        page = {"ns": 0, "title": "Mallard", "redirects": [{"title": "Snark (duck)"}]}
        return {"batchcomplete": True, "query": {"pages": [page]}}

    proxy.spoil = in_two_parts
    build()
    [extract] = extracts_of("enwiki-live", "live")
    assert any("Snark (duck)" in path.read_text() for path in extract.folder.glob("answers/*"))


def test_the_review_keeps_the_builds_contact(cli, build, proxy):
    build("--contact", "me@lab.ac.uk")
    proxy.requests.clear()
    cli("review", "mallard", input="/boils water\nq\n")
    assert {"me@lab.ac.uk" in r.headers["User-Agent"] for r in proxy.requests} == {True}


def test_refresh_asks_again_and_offline_says_when_it_takes_older_pages(build, proxy):
    build()
    asked = len(proxy.requests)
    assert "forbids" in build("--refresh", "--offline", code=1).stderr
    build("--refresh")
    assert len(proxy.requests) == 2 * asked
    assert "older" not in build("--offline").stderr
    newest, _ = extracts_of("enwiki-live", "live")
    next(newest.folder.glob("pages/*")).write_text("{")
    assert "--offline takes older ones" in build("--offline").stderr
    assert_whole()


def test_the_card_names_a_page_that_was_fetched_after_its_date(cli, build, proxy):
    def edited_later(_, answer):
        for page in answer["query"].get("pages", []):
            for revision in page.get("revisions", []):
                month_later = time.gmtime(time.time() + 30 * 24 * 3600)
                revision["timestamp"] = time.strftime("%Y-%m-%dT00:00:00Z", month_later)
        return answer

    build()
    assert "fetched later" not in card()
    proxy.spoil = edited_later
    cli("decide", "snark", "Samovar")
    cli("export", "--offline")
    assert "fetched later" in card() and "Samovar, 20" in card()


def test_the_cache_is_safe_to_delete(cli, build):
    build()
    cli("decide", "snark", "Samovar")
    cli("export")
    before = rows()
    shutil.rmtree(os.environ["IMAGENET_WIKI_CACHE"])
    cli("status", "--offline")
    cli("export", "--offline")
    assert rows() == before


def test_an_unsearched_class_is_not_said_to_have_candidates_that_it_lacks(build, monkeypatch):
    monkeypatch.setattr(gathering._Gatherer, "_requests_left", lambda _: 0)
    said = " ".join(build().stderr.split())
    assert "and have no candidate (" in said
    assert "snark" in said.partition("and have no candidate")[2].partition(".")[0]


def test_a_proposal_saves_the_search_and_a_lock_the_build(cli, build, proxy):
    titles = ("Mallard", "Blue jay", "Northern cardinal", "Eastern whip-poor-will")
    lines = [f"{name},{title},,yes" for name, title in zip(NAMES, titles, strict=False)]
    Path("mine.csv").write_text("\n".join(["name,title,relation,sure", *lines, "snark,,none,yes"]))
    build("--proposals", "mine.csv", "--render", "local")
    assert_whole()
    assert not any("gsrsearch" in request.query for request in proxy.requests)

    shutil.rmtree(os.environ["IMAGENET_WIKI_CACHE"])
    proxy.requests.clear()
    cli("rebuild", "imagenet-wiki", "--out", "again", "--workers", 1)
    assert files_in("again") == files_in("imagenet-wiki") and len(proxy.requests) == 1


def test_the_release_script_builds_checks_and_publishes(proxy, tmp_path):
    Path("wnids.txt").write_text("n01847407\nn01580870\nn01541386\n")
    options = ("--api", proxy.url, "--classes", "wnids.txt", "--correspondences", "none")
    command = [sys.executable, REPOSITORY / "scripts/release", "lab/data", *options]
    with running(Hub()) as hub:
        subprocess.run(command, env=hub.environment(tmp_path), check=True)
    assert list(hub.tags) == [f"v{__version__}"] and hub.files == files_in("imagenet-wiki")
