"""A grid confirms only what was seen, loses no click-out, and reports what it has saved."""

import pytest
from playwright.sync_api import expect

from imagenet_wiki.matching.result import Candidate, Match
from tests.review import world
from tests.review.browser import Server
from tests.review.page import go_to, losing, ping, press, says, settle, shows, type_text
from tests.review.world import COSY, CRANE, HOIST, SORREL, TENCH, logged, reviewed

SURE_MATCH = Match((Candidate("Hoist", 0.99),), automatic=True)
# A window of this size has room for two cards.
SMALL_WINDOW = {"width": 700, "height": 420}


@pytest.fixture
def server():
    """Serve five automatic matches."""
    world.build(matches=dict.fromkeys([CRANE, HOIST, SORREL, TENCH, COSY], SURE_MATCH))
    with Server("--offline", "--reviewer", "ada") as server:
        yield server


def click_card(page, wnid):
    page.locator(f".card[data-id={wnid}] .opening").click()
    settle(page)


def shows_cards(page, ticked, clicked_out=()):
    """Wait until exactly the cards with these ids are on screen."""
    expect(page.locator(".card:visible")).to_have_count(len(ticked) + len(clicked_out))
    for wnid in (*ticked, *clicked_out):
        expect(page.locator(f".card[data-id={wnid}]")).to_be_checked(checked=wnid in ticked)


def test_only_cards_that_were_seen_are_confirmed(server, visit):
    page = visit(server.link("/grid/matches"))
    shows_cards(page, [CRANE, HOIST, SORREL, TENCH, COSY])
    type_text(page, "a\n")
    page.set_viewport_size(SMALL_WINDOW)
    says(page, "Confirm 2 matches", "footer")
    press(page, "Enter")
    press(page, "Enter Enter Enter Enter", after=500)
    says(page, "Ignored an answer that came before these cards could be read", "#ignored")
    assert list(reviewed()) == [CRANE, HOIST]
    press(page, "Enter", after=1000)
    shows_cards(page, [COSY])
    press(page, "u")
    shows_cards(page, [SORREL, TENCH])
    assert list(reviewed()) == [CRANE, HOIST]


def test_a_click_out_is_saved_when_it_is_made(server, visit):
    ada = visit(server.link("/grid/matches"))
    for wnid in (CRANE, TENCH, CRANE):
        click_card(ada, wnid)
    assert [(line["wnid"], line["action"]) for line in logged()] == [
        (CRANE, "note"),
        (TENCH, "note"),
        (CRANE, "undo"),
    ]
    go_to(ada, "Review")
    shows(ada, TENCH)
    says(ada, "0 of 1 done", "#progress")
    go_to(ada, "Likely matches")
    shows_cards(ada, [CRANE, HOIST, SORREL, COSY], clicked_out=[TENCH])
    click_card(ada, COSY)
    press(ada, "u")
    shows_cards(ada, [CRANE, HOIST, SORREL, COSY], clicked_out=[TENCH])
    click_card(ada, HOIST)
    go_to(ada, "Review")
    shows(ada, TENCH)

    bob = visit(server.link("/grid/matches"))
    shows_cards(bob, [CRANE, SORREL, COSY])
    press(bob, "Enter")
    go_to(bob, "Review")
    shows(bob, HOIST)
    assert list(reviewed()) == [CRANE, SORREL, COSY]


def test_a_lost_connection_loses_no_click_and_misreports_no_save(server, visit):
    page = visit(server.link("/grid/matches"), **SMALL_WINDOW)
    with losing(page, "click"):
        click_card(page, CRANE)
        says(page, "not confirmed")
    page.reload()
    shows_cards(page, [HOIST], clicked_out=[CRANE])
    ping(page)
    assert [line["action"] for line in logged()] == ["note"]

    with losing(page, "grid"):
        press(page, "Enter Enter")
        says(page, "Confirmed 1. Clicked out, and now first in the queue: 1.")
    ping(page)
    shows_cards(page, [SORREL, TENCH])

    with losing(page, "confirm", is_delivered=True), losing(page, "grid"):
        press(page, "Enter")
        ping(page)
        press(page, "Enter")
        says(page, "Saved, though the reply was lost: Confirmed 2.")
    ping(page)
    shows_cards(page, [COSY])
    assert list(reviewed()) == [HOIST, SORREL, TENCH] and len(logged()) == 4


def test_a_card_in_a_new_tab_is_still_ones_own(server, visit, cli):
    page = visit(server.link("/grid/matches"))
    with page.expect_popup() as opened:
        page.get_by_role("link", name="Open tench").click()
    tab = opened.value
    shows(tab, TENCH)
    expect(tab.locator(".class .warning")).to_have_count(0)
    press(tab, "n")
    cli("decide", COSY, "--none", "--reviewer", "bob")
    # Two clicks must not make a card that is out of date fit to be confirmed.
    click_card(page, COSY)
    says(page, "bob has decided cosy: no article.")
    click_card(page, COSY)
    press(page, "Enter")
    says(page, "Confirmed 3. Left as you have answered them meanwhile: tench.")
    says(page, "Changed by someone else meanwhile, and not saved: cosy.")
    assert reviewed()[TENCH] == reviewed()[COSY] == ()
