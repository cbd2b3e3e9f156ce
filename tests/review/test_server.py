"""The server, as a plain HTTP client meets it."""

import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from imagenet_wiki.matching.result import Candidate, Match
from tests.review import world
from tests.review.browser import Server, ServerProcess
from tests.review.world import COSY, CRANE, HOIST, LOG, SORREL, TENCH, logged, reviewed

NOTE = {"id": CRANE, "text": "x", "receipt": "0" * 12}


def test_the_guards(built, cli):
    folder = Path("photos", CRANE)
    folder.mkdir(parents=True)
    for path in ("outside.jpg", *(folder / name for name in ("a b.JPEG", "a.svg", "notes.txt"))):
        Path(path).write_text("a picture")
    (folder / "link.jpg").symlink_to(Path("outside.jpg").absolute())
    Path("photos", HOIST).symlink_to(Path.cwd())
    with ServerProcess("--offline", "--images", "photos") as server:
        stranger = server.client(has_token=False)
        client = server.client()
        [photo] = client.show()["c"]["photos"]
        for path in ("/", "/static/main.js", "/api/table", "/download/list.csv", photo):
            assert client.get(path).status_code == 200
            for params in ({}, {"token": "é"}, {"token": server.token[:-1]}):
                assert stranger.get(path, params=params).status_code == 401
        assert stranger.post("/api/note", json=NOTE).status_code == 401
        for headers in (
            {"Host": f"other.invalid:{server.port}"},
            {"Host": "127.0.0.1.other.invalid"},
            {"Origin": "http://other.invalid"},
            {"Origin": "http://127.0.0.1:1"},
            {"Origin": "null"},
            {"Sec-Fetch-Site": "same-site"},
        ):
            assert client.get(server.address, headers=headers).status_code == 403
            assert client.post("/api/note", json=NOTE, headers=headers).status_code == 403
        for name in ("a.svg", "notes.txt", "link.jpg", "..%2F..%2Foutside.jpg", "%00.jpg"):
            assert client.get(f"/images/{CRANE}/{name}").status_code == 404
        for path in (f"{HOIST}/outside.jpg", "%2E%2E/outside.jpg"):
            assert client.get(f"/images/{path}").status_code == 404
        for content in (b" " * 300_000, iter([b" " * 100_000] * 3)):
            assert client.post("/api/note", content=content).status_code == 413
        for content in (b"{", b"[" * 100_000, b"\xff", b'{"id": "\\ud800"}', b"[]", b'{"id": 1}'):
            assert client.post("/api/note", content=content).status_code == 400
        assert client.post("/api/export", json={"best_gues": True}).status_code == 400
        for part in ({"title": "Crane"}, {"title": "Hoist", "relation": "section", "section": "X"}):
            shown = client.show()["shown"] | {"candidates": [part]}
            assert client.press({"shown": shown}, "1")["outcome"] == "stale"
        assert client.post("/api/show", json={"visit": "absent"}).status_code == 404
        assert client.get("/api/act").status_code == 405
        policy = stranger.get("/").headers["Content-Security-Policy"]
        assert "script-src 'self';" in policy and "http" not in policy
        assert "is in use" in cli("review", "--web", "--port", server.port, code=1).stderr
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait() == 0 and "No class was decided." in server.stderr
    assert not LOG.exists()


@pytest.mark.parametrize(
    "options, message",
    [
        (["--images", "photos"], "--images goes with --web"),
        (["--web", "--port", 0, "--images", "photos"], "no such folder"),
        (["--web", "--accept-above", 0.5], "not both"),
    ],
)
def test_bad_options(built, cli, options, message):
    assert message in cli("review", *options, code=1).stderr


def test_reviewers_on_two_servers_never_meet():
    classes = [(f"c{n}", f"hat {n}", "headwear", "train") for n in range(40)]
    world.build({"Hat": "A hat."}, classes, {})

    def review(server):
        client = server.client()
        seen = []
        screen = client.show()
        while screen["c"]:
            seen.append(screen["shown"]["id"])
            screen = client.press(screen, "n")
        return seen

    with (
        ServerProcess("--offline") as one,
        ServerProcess("--offline") as other,
        ThreadPoolExecutor(4) as pool,
    ):
        assert one.token != other.token
        seen = [wnid for wnids in pool.map(review, [one, other] * 2) for wnid in wnids]
    assert sorted(seen) == sorted(reviewed()) and len(logged()) == 40


def test_the_table_and_answers_that_come_late(cli):
    long = {"Sorrel (horse)": "A horse. " * 40}
    world.build(world.PAGES | long, published={TENCH: ("Hoist",), HOIST: ("Derrick",)})
    with Server("--offline", "--reviewer", "ada") as server:
        client = server.client()

        def rows(**query):
            reply = client.get("/api/table", params=query).json()
            return [row["brief"]["id"] for row in reply["rows"]]

        assert rows(q="CRANE bird") == [CRANE] and rows(split="test") == [COSY]
        assert rows(under="animal", status="pending", sort="name", descending=1) == [SORREL, CRANE]
        assert rows(low=0.5, high=0.6, sort="confidence") == [SORREL, HOIST]
        assert rows(problem="disputed") == [TENCH] and not rows(problem="shared")
        assert "nearest" in client.get("/api/table", params={"under": "tensh"}).json()["problem"]
        assert rows(q="test.invalid/wiki/Crane_(bird)") == [CRANE]
        assert rows(under="wading birds") == [CRANE] and rows(q="(machine)") == [HOIST]
        assert rows(status="pending", sort="article", descending=1) == [SORREL, HOIST, CRANE]
        assert "“status”" in client.get("/api/table", params={"status": "x"}).json()["error"]
        screen = client.show(HOIST)
        assert "missing from this dump: Derrick" in screen["c"]["warnings"][0]
        grid = client.post("/api/grid", json={"kind": "none"}).json()["cards"]

        cli("decide", HOIST, "Hoist", "--reviewer", "bob")
        cli("decide", COSY, "Hoist", "--reviewer", "bob")
        cli("decide", SORREL, "Sorrel (horse)")
        assert rows(problem="leak") == [HOIST, TENCH, COSY] and rows(by="bob") == [HOIST, COSY]
        while client.get("/api/table").json()["summary"]["unmeasured"]:
            pass
        assert rows(problem="short") == [HOIST, TENCH, COSY]

        late = client.press(screen, "n")
        assert late["outcome"] == "stale" and "bob has decided crane: Hoist" in late["message"]
        message = client.answer("confirm", cards=list(map(answer_to, grid))).json()["message"]
        assert message == "Changed by someone else meanwhile, and not saved: cosy."
        assert reviewed()[HOIST] == reviewed()[COSY] == ("Hoist",)


def answer_to(card, is_wrong=False):
    """Return what the page sends to confirm a grid's card, or to reject it."""
    return {
        "id": card["brief"]["id"],
        "stamp": card["stamp"],
        "articles": [candidate["part"] for candidate in card["candidates"]],
        "is_wrong": is_wrong,
    }


def test_an_answer_counts_once_and_not_after_the_page_gave_it_up(built):
    with Server("--offline") as server:
        client = server.client()
        first = {"shown": client.show()["shown"], "act": "key", "text": "1", "receipt": "a" * 12}
        second = first | {"shown": client.answer("act", **first).json()["shown"]}
        assert client.answer("act", **second).status_code == 400
        for receipt, saved in (("a" * 12, "crane → Crane (bird)"), ("b" * 12, "")):
            assert client.post("/api/ping", json={"unsettled": receipt}).json()["saved"] == saved
        assert client.answer("act", **second | {"receipt": "b" * 12}).status_code == 400
    assert len(logged()) == 1


def test_a_whole_percent_finds_the_rows_that_show_it():
    world.build(matches={CRANE: Match((Candidate("Hoist", 0.796),))})
    with Server("--offline") as server:
        for bound, count in ((0.78, 0), (0.79, 1), (0.8, 0)):
            response = server.client().get("/api/table", params={"low": bound, "high": bound})
            assert response.json()["count"] == count


def test_a_grid_outlasts_its_server(cli):
    sure = {wnid: Match((Candidate("Hoist", 0.99),), automatic=True) for wnid in (HOIST, COSY)}
    world.build(matches=sure)
    with Server("--offline") as server:
        client = server.client()
        grid = client.post("/api/grid", json={"kind": "matches"}).json()["cards"]
        cards = [answer_to(card, card["brief"]["id"] == COSY) for card in grid]
        client.answer("confirm", cards=cards).raise_for_status()
    assert reviewed() == {HOIST: ("Hoist",)}
    result = cli("review", input="u\n")
    assert COSY in result.stdout.partition("Undid")[0] and "Undid a grid of 2" in result.stderr
    assert not reviewed() and "No class is waiting" in cli("review", "--disputed").stderr
