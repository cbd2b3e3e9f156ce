"""Ways in which a page could write a decision that nobody made."""

import csv
from pathlib import Path

import pytest
from playwright.sync_api import expect

from imagenet_wiki.matching.result import Candidate, Match
from tests.review import world
from tests.review.browser import Server
from tests.review.page import click, give_name, pause, ping, press, says, settle, shows, type_text
from tests.review.world import COSY, CRANE, HOIST, SORREL, logged, reviewed

BIRD_WITH_SUBSECTIONS = """'''Cranes''' are tall wading birds.
==Dance==
Pairs leap.
===Calls===
They trumpet.
==Nests==
They are mounds.
===Calls===
Chicks peep.
"""


def test_a_restart_changes_nothing_under_an_open_article_or_its_ticks(built, visit):
    with Server("--offline") as server:
        page = visit(server.address)
        shows(page, CRANE)
        press(page, "s")
        shows(page, HOIST)
        press(page, "m 3 k k r")
        says(page, "a machine that lifts", "dialog")
    ping(page)
    says(page, "The server has gone", "#gone")
    with Server("--offline", port=server.port):
        ping(page)
        says(page, "The server is back")
        click(page, "Choose this article")
        says(page, "→")
    assert reviewed() == {HOIST: ("Hoist", "Crane (machine)")}


def test_a_name_that_was_set_in_the_page_outlasts_a_restart(built, visit):
    with Server("--offline") as server:
        page = visit(server.address)
        shows(page, CRANE)
        page.locator("#reviewer").click()
        give_name(page, "Bob Ö")
    with Server("--offline", port=server.port):
        press(page, "1")
    with Server("--offline", "--reviewer", "ada", port=server.port):
        ping(page)
        says(page, "Your answers go under the name ada", "#notice")
        press(page, "1")
        page.locator("#reviewer").click()
        give_name(page, "cy")
    with Server("--offline", "--reviewer", "ada", port=server.port):
        press(page, "1")
    assert [line["by"] for line in logged()] == ["Bob Ö", "ada", "cy"]


def test_ticks_that_the_page_restored_outlast_a_search(visit):
    world.build(published={HOIST: ("Hoist", "Crane (machine)")})
    with Server("--offline") as server:
        page = visit(server.link(f"/class/{HOIST}"))
        shows(page, HOIST)
        for title, count in (("Tench", 3), ("Sorrel", 4)):
            type_text(page, f"/test.invalid/wiki/{title}\n")
            pause(page)
            page.locator(".candidate[aria-current] .choose").click()
            says(page, f" + {title}")
            assert len(reviewed()[HOIST]) == count
        press(page, "u u")
        type_text(page, "/tea warmer\n")
        press(page, "ArrowDown Space Enter")
    assert reviewed() == {HOIST: ("Hoist", "Crane (machine)", "Tench", "Tea warmer")}


def test_sections_show_which_holds_which_and_no_text_is_chosen_twice(visit):
    world.build(world.PAGES | {"Crane (bird)": BIRD_WITH_SUBSECTIONS})
    with Server("--offline") as server:
        page = visit(server.link(f"/class/{SORREL}"))
        shows(page, SORREL)
        type_text(page, "/crane (bird)\n")
        press(page, "ArrowDown c")
        nesting = ["Holds Calls", "Part of Dance", "Holds Calls 2", "Part of Nests"]
        expect(page.locator(".nesting")).to_have_text(nesting)
        press(page, "m 1 2 Enter")
        says(page, "Crane (bird)#Dance holds Crane (bird)#Calls")
        assert not logged()
        press(page, "2 4 Enter")
        assert reviewed() == {SORREL: ("Crane (bird)#Dance", "Crane (bird)#Calls 2")}

        press(page, "n")
        type_text(page, "/crane (bird)\n")
        press(page, "ArrowDown c Escape")
        says(page, "Titles like “crane (bird)”", ".above")
        expect(page.get_by_role("searchbox")).to_have_value("crane (bird)")
        press(page, "r")
        says(page, "Choose this section, with its subsection", "[data-name=Nests]")
        page.locator("[data-name='Calls 2'] button").click()
        says(page, "sorrel → Crane (bird)#Calls 2")


def test_every_way_of_choosing_saves_what_is_ticked_and_in_its_relation(visit):
    broader = Candidate("Hoist", 0.3, relation="broader")
    pages = world.PAGES | {"Crane dance": "#REDIRECT [[Crane (bird)#Dance]]"}
    world.build(pages, matches=world.MATCHES | {COSY: Match((broader,), broader=(broader,))})
    with Server("--offline") as server:
        page = visit(server.address)

        def tick(wnid, *labels):
            # With the token, the address differs from the last one, whose state is not restored.
            page.goto(server.link(f"/class/{wnid}"))
            shows(page, wnid)
            for label in labels:
                page.get_by_label(f"Mark {label}", exact=True).click()
            settle(page)

        def undo_after(*titles):
            says(page, f"→ {' + '.join(titles)}")
            assert list(reviewed().values()) == [titles]
            press(page, "u")
            says(page, "Undid")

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

        for query in (
            "https://test.invalid/wiki/Crane_(bird)#Dance",
            "Crane dance",
            "Crane (bird) § Dance",
        ):
            tick(SORREL)
            press(page, "/")
            page.keyboard.insert_text(query)
            press(page, "Enter")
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
        address = server.link(f"/class/{SORREL}")
        one, other = visit(address), visit(address)
        shows(other, SORREL)
        shows(one, SORREL)
        press(one, "2")
        says(one, "sorrel → Sorrel (horse)")
        press(other, "n")
        says(other, "ada has decided sorrel: Sorrel (horse). Nothing was saved.")
        press(other, "n", after=500)
        press(other, "u")
        says(other, "There is nothing to undo")

        type_text(other, "ta horse")
        other.get_by_role("button", name="Save").dblclick()
        says(other, "Noted")
        press(other, "Enter", after=100)
        assert [line["action"] for line in logged()] == ["choose", "note"]
        press(other, "n")  # It has now shown the newer decision.
        says(other, "sorrel → no article")


@pytest.mark.parametrize("has_stamps", [True, False])
def test_a_fresh_sheet_can_go_back_to_an_earlier_answer(built, cli, has_stamps):
    cli("decide", SORREL, "Sorrel (horse)")
    cli("decide", SORREL, "Sorrel")
    with Server("--offline") as server:
        sheet = server.client().get("/download/sheet.csv").content.decode("utf-8-sig")
    rows = list(csv.reader(sheet.splitlines()))
    rows[3][rows[0].index("decision")] = "Sorrel (horse)"
    with Path("sheet.csv").open("w", newline="") as file:
        csv.writer(file).writerows(row if has_stamps else row[:-1] for row in rows)
    cli("decide", "--from", "sheet.csv")
    assert reviewed() == {SORREL: ("Sorrel (horse)",)}
    cli("decide", SORREL, "--none")
    assert "stay as they are" in cli("decide", "--from", "sheet.csv").stderr
