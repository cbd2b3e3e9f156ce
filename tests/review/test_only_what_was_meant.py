"""Ways in which a page could write a decision that nobody made."""

import csv
from pathlib import Path

import pytest
from playwright.sync_api import expect

from imagenet_wiki.matching.result import Candidate, Match
from tests.review import world
from tests.review.browser import Server
from tests.review.page import (
    INPUT_PAUSE_MS,
    await_ping,
    click,
    cut_off,
    give_name,
    press,
    says,
    settle,
    shows,
)
from tests.review.world import COSY, CRANE, HOIST, SORREL, TENCH, logged, reviewed

FIXED_TOKEN = {"IMAGENET_WIKI_TOKEN": "t" * 16}
SURE_MATCHES = {
    wnid: Match((Candidate("Hoist", 0.99),), automatic=True) for wnid in (CRANE, HOIST, TENCH)
}


def test_a_restart_changes_nothing_under_an_open_article_or_its_ticks(built, visit):
    with Server("--offline", env=FIXED_TOKEN) as server:
        page = visit(server.address)
        shows(page, CRANE)
        press(page, "s")
        shows(page, HOIST)
        press(page, "m 3 k k r")
        says(page, "a machine that lifts", "dialog")
        server.kill()
        says(page, "The server has gone", "#gone")
    with Server("--offline", port=server.port, env=FIXED_TOKEN):
        says(page, "The server is back")
        click(page, "Choose this article")
        says(page, "→")
    assert reviewed() == {HOIST: ("Hoist", "Crane (machine)")}


def test_typing_is_never_taken_for_answers(built, visit):
    with Server("--offline", CRANE) as server:
        shows(visit(server.address), CRANE)
        page = visit(server.address)
        says(page, "has this class open too", ".class")
        page.keyboard.type("/tea")
        await_ping(page)
        page.keyboard.type(" wormer\n")
        says(page, "Tea warmer", ".candidates")
        press(page, "Backspace Backspace Backspace Backspace Backspace a r m e n")
        expect(page.get_by_role("searchbox")).to_have_value("tea warmen")
        assert not world.LOG.exists()

        page.locator("#reviewer").click()
        give_name(page, "bob")
        page.wait_for_timeout(INPUT_PAUSE_MS)
        press(page, "Enter")
        says(page, "crane → Tea warmer")
    assert [line["by"] for line in logged()] == ["bob"]


def test_click_outs_outlast_a_lost_connection_a_reload_and_a_small_window(visit):
    world.build(matches=SURE_MATCHES | {SORREL: SURE_MATCHES[HOIST]})
    with Server("--offline") as server:
        page = visit(server.address.replace("/?", "/grid/matches?"))
        for wnid in (CRANE, TENCH):
            page.locator(f".card[data-id={wnid}]").click()
        cut_off(page)
        says(page, "Confirm 2 matches", "footer")
        page.reload()
        says(page, "Confirm 2 matches", "footer")
        page.set_viewport_size({"width": 700, "height": 420})
        says(page, "Confirm 1 match", "footer")
        expect(page.locator(".card:visible")).to_have_count(2)
        press(page, "Enter")
        says(page, "Confirmed 1. Clicked out, and now first in the queue: 2.")
    assert reviewed() == {HOIST: ("Hoist",)}


def test_a_grid_stays_its_reviewers_and_what_they_click_out_reaches_everyone(visit):
    world.build(matches=SURE_MATCHES)
    with Server("--offline") as server:
        grid = server.address.replace("/?", "/grid/matches?")
        ada = visit(grid)
        ada.locator(f".card[data-id={TENCH}]").click()
        with ada.expect_popup() as opened:
            ada.get_by_role("link", name="Open tench").click()
        shows(opened.value, TENCH)
        opened.value.goto("about:blank")
        bob = visit(grid)
        says(bob, "No class is left", "main")
        press(ada, "Enter")
        says(ada, "Confirmed 2.")
        bob.get_by_role("link", name="Review").click()
        shows(bob, TENCH)


def test_every_way_of_choosing_saves_what_is_ticked_and_in_its_relation(visit):
    broader = Candidate("Hoist", 0.3, relation="broader")
    pages = world.PAGES | {"Crane dance": "#REDIRECT [[Crane (bird)#Dance]]"}
    world.build(pages, matches=world.MATCHES | {COSY: Match((broader,), broader=(broader,))})
    with Server("--offline") as server:
        page = visit(server.address)

        def tick(wnid, *labels):
            page.goto(f"{server.origin}/class/{wnid}")
            for label in labels:
                page.get_by_label(f"Mark {label}", exact=True).click()
            settle(page)

        def undo_after(*titles):
            says(page, f"→ {' + '.join(titles)}")
            assert list(reviewed().values()) == [titles]
            press(page, "u")
            says(page, "Undid")
            page.goto("about:blank")

        tick(HOIST, "Hoist", "Crane (bird)")
        click(page, "Choose")
        undo_after("Hoist", "Crane (bird)", "Crane (machine)")

        tick(HOIST, "Hoist", "Crane (bird)")
        press(page, "r")
        click(page, "Choose this section")
        undo_after("Hoist", "Crane (bird)#Dance")

        tick(COSY)
        press(page, "r")
        click(page, "Choose this article")
        undo_after("Hoist [broader]")

        for query in ("https://test.invalid/wiki/Crane_(bird)#Dance", "Crane dance"):
            tick(SORREL)
            page.keyboard.type(f"/{query}\n")
            says(page, "Pairs leap.", ".candidates")
            press(page, "Escape Enter")
            undo_after("Crane (bird)#Dance")

        tick(CRANE, "Crane (bird)")
        press(page, "c")
        says(page, "Sections of", ".above")
        press(page, "2 Enter")
        says(page, "have the same text")
        assert not reviewed()

        tick(HOIST, "Hoist", "Crane (machine)")
        press(page, "Enter")
        says(page, "Now: Hoist + Crane (machine)", ".answer")
        press(page, "b")
        says(page, "→ Hoist [broader] + Crane (machine) [broader]")


def test_stale_tabs_namesakes_and_double_clicks(built, visit):
    with Server("--offline", "--reviewer", "ada") as server:
        address = server.address.replace("/?", f"/class/{SORREL}?")
        one, other = visit(address), visit(address)
        shows(other, SORREL)
        shows(one, SORREL)
        press(one, "2")
        says(one, "sorrel → Sorrel (horse)")
        press(other, "n")
        says(other, "ada has decided sorrel: Sorrel (horse). Nothing was saved.")
        other.wait_for_timeout(INPUT_PAUSE_MS)
        press(other, "u")
        says(other, "There is nothing to undo")

        press(other, "t")
        other.keyboard.type("a horse")
        other.get_by_role("button", name="Save").dblclick()
        press(other, "Enter")
        says(other, "Noted")
        settle(other)
        assert [line["action"] for line in logged()] == ["choose", "note"]
        press(other, "n")  # It has now shown the newer decision.
        says(other, "sorrel → no article")


@pytest.mark.parametrize("has_stamps", [True, False])
def test_a_fresh_sheet_can_go_back_to_an_earlier_answer(built, visit, cli, has_stamps):
    cli("decide", SORREL, "Sorrel (horse)")
    cli("decide", SORREL, "Sorrel")
    with Server("--offline") as server:
        page = visit(server.address.replace("/?", "/table?"))
        click(page, "Export")
        with page.expect_download() as download:
            page.get_by_role("link", name="a sheet").click()
        rows = list(csv.reader(Path(download.value.path()).read_text("utf-8-sig").splitlines()))
    rows[3][rows[0].index("decision")] = "Sorrel (horse)"
    with Path("sheet.csv").open("w", newline="") as file:
        csv.writer(file).writerows(row if has_stamps else row[:-1] for row in rows)
    cli("decide", "--from", "sheet.csv")
    assert reviewed() == {SORREL: ("Sorrel (horse)",)}
    cli("decide", SORREL, "--none")
    assert "stay as they are" in cli("decide", "--from", "sheet.csv").stderr
