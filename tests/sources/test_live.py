"""`--dump enwiki-live` against a real MediaWiki that holds the sample's pages."""

import json
import shutil
from pathlib import Path

from imagenet_wiki.sources import live, named
from imagenet_wiki.support.http import Web
from imagenet_wiki.wiki.limits import Budget
from tests.sources.hosting import NAME, about, card, host_at_wikimedia, known, rows
from tests.sources.mediawiki import Proxy
from tests.sources.server import Reply, running

BIRDS = (
    *("001.Cardinal", "002.Brewer_Blackbird", "003.Black_footed_Albatross", "004.Mallard"),
    *("005.Whip_poor_Will", "006.Blue_Jay", "007.Snark_insource:x_-bird"),
)


def files(out):
    return {p.relative_to(out): p.read_bytes() for p in Path(out).rglob("*") if p.is_file()}


def test_a_class_list_needs_no_dump(cli, birds_wiki, server, monkeypatch, tmp_path):
    Path("birds.txt").write_text("".join(f"{n} {bird}\n" for n, bird in enumerate(BIRDS, 1)))
    Path("backup.xml").write_text(
        birds_wiki.run("dumpBackup", "--current", "--quiet"), encoding="utf-8"
    )
    options = ("--classes", "birds.txt", "--best-guess", "--workers", "1")
    cli("build", "--dump", "backup.xml", *options, "--out", "scanned")
    monkeypatch.setenv("IMAGENET_WIKI_CACHE", str(tmp_path / "first"))

    with birds_wiki.serving() as url, running(Proxy(url)) as proxy:
        build = ("build", "--dump", "enwiki-live", *options, "--api", proxy.url)
        message = cli(*build, "--contact", "me@lab.ac.uk").stderr
        assert "without a contact" in message
        assert all("me@lab.ac.uk" in r.headers["User-Agent"] for r in proxy.requests)
        assert any("gsrsearch=snark+insource+x+bird&" in r.query for r in proxy.requests)
        for bird in BIRDS[:6]:
            for column in ("titles", "texts", "revision_ids"):
                assert rows()[bird][column] == rows("scanned")[bird][column] != []
        assert about()["route"] == "live" and about()["date"] in card()
        whole, asked = files("imagenet-wiki"), len(proxy.requests)

        cli(*build, "--out", "again")
        cli("build", "--dump", "enwiki-live", *options, "--offline", "--out", "offline")
        assert len(proxy.requests) == asked and files("again") == files("offline") == whole

        # A rate limit, a dropped connection and a build that dies change no byte.
        shutil.rmtree(tmp_path / "first")
        limited = Reply(429, headers={"Retry-After": "1"})
        proxy.faults = {asked + 2: limited, asked + 3: 100, asked + 7: Reply(403)}
        assert "resume" in cli(*build, code=1).stderr
        assert "--offline" in cli(*build, "--offline", code=1).stderr
        cli(*build)
        assert files("imagenet-wiki") == whole and len(proxy.requests) <= 2 * asked + 4

        # Articles that no class needed are fetched when a reviewer asks for them.
        proxy.faults = {len(proxy.requests) + 1: Reply(403)}
        review = cli("review", "004.Mallard", input="/boils water\n/boils water\nq\n")
        assert "403" in review.stderr and "Samovar" in review.stdout
        cli("decide", "006.Blue_Jay", "Teapot")
    cli("export", "--offline")
    assert rows()["006.Blue_Jay"]["texts"] == ["A teapot is a vessel for steeping leaves."]
    assert json.loads(cli("show", "001.Cardinal", "--json").stdout)["candidates"]

    monkeypatch.setattr(live, "_FRESH_SECONDS", 0)
    assert "could not be fetched" in cli(*build, code=1).stderr  # The next day, it asks again.


def test_a_terminal_is_asked_for_a_contact(monkeypatch, capsys):
    answers = iter(["nobody\n", "me@lab.ac.uk\n"])
    terminal = {"isatty": lambda _: True, "readline": lambda _: next(answers)}
    monkeypatch.delenv("IMAGENET_WIKI_CONTACT", raising=False)
    monkeypatch.setattr("sys.stdin", type("Terminal", (), terminal)())
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    budget = Budget(web := Web())
    with budget.expecting(1500):
        budget.announce()
    assert web.contact == "me@lab.ac.uk"
    assert "2.6 hours without a contact, and 8 minutes with one" in capsys.readouterr().err


def test_a_large_download_for_a_short_list_names_the_live_source(cli, server, monkeypatch):
    monkeypatch.setattr(named, "_LARGE_BYTES", 1)
    host_at_wikimedia(server)
    assert "--dump enwiki-live" in cli("build", "--dump", NAME, *known(yak=None)).stderr
