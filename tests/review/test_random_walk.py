"""Two browsers, with restarts and cut connections. The log has what the pages showed as saved."""

import random
import re
from collections import Counter
from contextlib import ExitStack

from tests.review import world
from tests.review.browser import Server
from tests.review.page import give_name, losing, ping, press, says
from tests.review.world import HOIST, logged

STEPS = 120
SEED = 0
KEYS = ["1", "2", "3", "Enter", "Enter", "n", "b", "s", "u", "j", "k", "m", "Space", "c", "Escape"]
CLASSES = [(f"c{n}", f"hat{n}", "lifts", "train") for n in range(60)]
# This script keeps each message that the page shows, through reloads.
LISTENER = """addEventListener("DOMContentLoaded", () => new MutationObserver((changes) => {
  const said = changes.flatMap((change) => [...change.addedNodes].map((node) => node.data));
  sessionStorage.said = JSON.stringify([...JSON.parse(sessionStorage.said ?? "[]"), ...said]);
}).observe(document.querySelector("#message"), { childList: true }))"""


def messages(page):
    return page.evaluate("JSON.parse(sessionStorage.said ?? '[]')")


def saved(page_messages):
    """Return the class's name and the answer of each message that confirms a decision."""
    matches = (re.fullmatch(r"(?:Saved, .*?: )?(hat\d+) → (.*)", text) for text in page_messages)
    return [match.groups() for match in matches if match]


def press_and_check(page, key):
    """Press a key, and check that whatever it saves is for the class that was on screen."""
    names = page.locator(".class h1").all_inner_texts()
    before = len(messages(page))
    press(page, key)
    assert {name for name, _ in saved(messages(page)[before:])} <= set(names)


def test_the_log_holds_exactly_what_was_shown_as_saved(visit):
    world.build(classes=CLASSES, matches={c[0]: world.MATCHES[HOIST] for c in CLASSES})
    chance = random.Random(SEED)
    with ExitStack() as stack:
        server = stack.enter_context(Server("--offline", "--host", "127.0.0.1"))
        pages = {name: visit("about:blank") for name in ("ada", "bob")}
        for name, page in pages.items():
            page.add_init_script(LISTENER)
            page.goto(server.address)
            give_name(page, name)
            says(page, "hat", ".class")
        for step in range(1, STEPS):
            page, other = chance.sample(list(pages.values()), 2)
            if step % 40 == 0:
                server.stop()
                press_and_check(page, "1")
                server = Server("--offline", "--host", "127.0.0.1", port=server.port)
                stack.enter_context(server)
                ping(page)
            elif step % 15 == 0:
                with losing(page, "act", is_delivered=step % 45 != 0):
                    press_and_check(page, chance.choice("12n"))
                ping(page)
            elif (draw := chance.random()) < 0.15:
                if draw < 0.05:
                    page.goto(page.url)
                elif draw < 0.11:
                    page.goto(other.url)
                else:
                    page.goto(server.origin)
                says(page, "hat", ".class")
            else:
                press_and_check(page, chance.choice(KEYS))
        messages_by_name = {name: messages(page) for name, page in pages.items()}
    shown = Counter(
        (name, *answer) for name, texts in messages_by_name.items() for answer in saved(texts)
    )
    log = world.open_workspace().log()
    assert shown == Counter(
        (entry.by, entry.name, " + ".join(entry.written) or "no article")
        for wnid in log.wnids()
        for entry in log.history(wnid)
        if entry.action == "choose"
    )
    everything = "\n".join(text for texts in messages_by_name.values() for text in texts)
    undone = len(re.findall(r"(?m)^Undid hat", everything))
    assert undone == sum(line["action"] == "undo" for line in logged())
    assert shown.total() > 20 and "though the reply was lost" in everything
