"""Typing is never deciding, wherever the focus has slipped, and a quick reviewer is not slowed."""

import random

from playwright.sync_api import expect

from imagenet_wiki.matching.result import Candidate, Match
from tests.review import world
from tests.review.browser import Server
from tests.review.page import click, give_name, go_to, pause, ping, press, says, shows, type_text
from tests.review.world import CRANE, HOIST, logged, reviewed

SEED = 0
WORD_COUNT = 60
# Most of these are full of the letters that are commands.
WORDS = [
    "banana", "cabbage", "aardvark", "nanny", "abba", "baboon", "sauna", "jackass", "kanban",
    "mamba", "unban", "rabbit", "tuna", "quagga", "hanuman", "ibis", "Anna", "B52", "1234", "4x4",
]  # fmt: skip
# The gaps between two letters lie between those at 200 and at 30 words a minute.
GAPS_MS = range(60, 400)
WIDTH = 1000
HEIGHT = 600
# A click on one of these would leave the review, or start an export.
LEADS_AWAY = """([x, y]) => {
  const control = document.elementFromPoint(x, y)?.closest("a, button");
  return Boolean(control?.target || control?.textContent.startsWith("Export"));
}"""


def build_hats(pending_count, automatic_count=0):
    sure = Match((Candidate("Hoist", 0.99),), automatic=True)
    matches = [world.MATCHES[HOIST]] * pending_count + [sure] * automatic_count
    classes = [(f"c{n:03d}", f"hat{n}", "lifts", "train") for n in range(len(matches))]
    ids = [c[0] for c in classes]
    world.build(classes=classes, matches=dict(zip(ids, matches, strict=True)))


def decision_count():
    return sum(line["action"] == "choose" for line in logged())


def test_no_word_saves_more_than_one_decision(visit):
    build_hats(pending_count=80, automatic_count=40)
    chance = random.Random(SEED)
    saved_by_word = []
    with Server("--offline") as server:
        page = visit(server.address, width=WIDTH, height=HEIGHT)
        shows(page, "c000")
        for number in range(WORD_COUNT):
            if number % 3 == 0:
                press(page, "Escape")
                go_to(page, chance.choice(["Review", "Review", "Likely matches"]))
            place = [chance.randrange(WIDTH), chance.randrange(HEIGHT)]
            pause(page)
            if not page.evaluate(LEADS_AWAY, place):
                page.mouse.click(*place)
            pause(page)
            count_before = decision_count()
            for character in chance.choice(WORDS) + chance.choice(["", " ", "\n"]):
                page.keyboard.type(character)
                pause(page, chance.choice(GAPS_MS))
            saved_by_word.append(decision_count() - count_before)
    # Some words must have begun with a command, or the test would show nothing.
    assert max(saved_by_word) == 1


def test_words_and_hasty_answers_are_ignored_but_quick_answers_count(visit):
    build_hats(pending_count=12)
    with Server("--offline", "--order", "id") as server:
        page = visit(server.address)
        shows(page, "c000")
        press(page, "1 Enter 2 n", after=300)
        says(page, "Ignored an answer that came before the class could be read", "#ignored")
        type_text(page, "elephant ban\n")
        says(page, "Ignored “elephant ban” as typing.", "#ignored")
        assert not logged()

        type_text(page, "banana")
        says(page, "“anana” as typing. The “b” before it was taken as a command.", "#ignored")
        says(page, "hat0 → Crane (machine) [broader]")
        page.get_by_role("button", name="No article").click()
        shows(page, "c002")
        page.get_by_role("button", name="Choose").first.click()
        says(page, "before the class could be read", "#ignored")
        assert decision_count() == 2

        pause(page)
        press(page, "1 Enter n n 2 a", after=400)
        for keys in ("j j b", "m 3 k Space Enter"):
            pause(page, 500)
            press(page, keys, after=50)
        expect(page.locator("#ignored")).to_be_empty()
    assert decision_count() == 10
    assert reviewed()["c008"] == ("Hoist [broader]",)
    assert reviewed()["c009"] == ("Hoist", "Crane (bird)")


def test_text_reaches_its_box_when_the_focus_slips(built, visit):
    with Server("--offline", CRANE) as server:
        page = visit(server.address)
        shows(page, CRANE)
        page.locator(".search kbd").click()
        type_text(page, "cabbage")
        ping(page)
        type_text(page, "s")
        expect(page.get_by_role("searchbox")).to_have_value("cabbages")

        click(page, "Note")
        note = page.get_by_role("textbox")
        type_text(page, "a ")
        box = note.bounding_box()
        page.mouse.move(box["x"] + 100, box["y"] + 10)
        page.mouse.down()
        page.mouse.move(box["x"] + box["width"] + 200, box["y"] + 10)
        page.mouse.up()
        type_text(page, "banana ")
        page.locator("dialog h2").click()
        type_text(page, "or a bun ")
        page.mouse.click(5, 5)
        type_text(page, "ban")
        expect(note).to_have_value("a banana or a bun ban")

        press(page, "Escape")
        page.reload()
        click(page, "Note")
        press(page, "Enter")
        expect(page.locator("dialog")).to_be_hidden()
        press(page, "Enter", after=500)
        says(page, "a banana or a bun ban", ".notes")
        press(page, "t")
        expect(note).to_have_value("")

        press(page, "Escape r")
        says(page, "Pairs leap.", "dialog")
        type_text(page, "urban")
        expect(page.locator("dialog")).to_be_visible()
        type_text(page, "rabban")
        expect(page.locator("dialog")).to_be_hidden()
        assert [line["action"] for line in logged()] == ["note"]

        page.locator("#reviewer").click()
        give_name(page, "bob")
        press(page, "Enter", after=100)
        assert not reviewed()
        press(page, "Enter")
    assert logged()[-1]["by"] == "bob" and reviewed() == {CRANE: ("Crane (bird)",)}
