"""The same keys write the same decisions, in a terminal and in a browser."""

from tests.review import world
from tests.review.browser import Server
from tests.review.page import press, shows, type_text
from tests.review.terminal import Terminal
from tests.review.world import HOIST, reviewed

# Each is pressed on the class HOIST, whose candidates are Crane (machine), Crane (bird) and Hoist.
SEQUENCES = {
    "Enter": ("Crane (machine)",),
    "3": ("Hoist",),
    "j j j k a": ("Crane (bird)",),
    "ArrowDown b": ("Crane (bird) [broader]",),
    "9 x n": (),
    "m 3 1 Enter": ("Hoist", "Crane (machine)"),
    "m Enter 1 2 1 Enter": ("Crane (bird)",),
    "Space j j Space b": ("Crane (machine) [broader]", "Hoist [broader]"),
    "m 3 Backspace 2": ("Crane (bird)",),
    "c j c Enter": ("Crane (bird)#Dance",),
    "j c Backspace Enter": ("Crane (machine)",),
    "m 3 k c 2 Enter": ("Hoist", "Crane (bird)#Dance"),
    "m 2 c 2 Enter 1 Enter": ("Crane (bird)#Dance",),
    "/sorrel 2": ("Sorrel (horse)",),
    "m 3 /tench 2 Enter": ("Hoist", "Tench"),
    "s u 2 u Enter": ("Crane (bird)",),
    "m 3 1 Enter u /tench 3 Enter": ("Hoist", "Crane (machine)", "Tench"),
    "/crane_(bird) c Backspace Enter": ("Crane (bird)",),
    "m 3 1 Enter u b": ("Hoist [broader]", "Crane (machine) [broader]"),
}
IN_A_TERMINAL = {"Enter": "\r", "Space": " ", "ArrowDown": "\x1b[B", "Backspace": "\x7f"}
CLASSES = [(f"c{n:02d}", f"crane {n:02d}", "lifts", "train") for n in range(len(SEQUENCES) + 1)]
EXPECTED = {c[0]: titles for c, titles in zip(CLASSES, SEQUENCES.values(), strict=False)}


def build():
    world.build(classes=CLASSES, matches={c[0]: world.MATCHES[HOIST] for c in CLASSES})


def as_typed_in_a_terminal(key):
    """Turn a key's name, or a search such as "/tench", into the characters to send."""
    if key.startswith("/"):
        return f"{key}\r"
    return IN_A_TERMINAL.get(key, key)


def test_in_a_terminal():
    build()
    with Terminal("review", "--order", "id") as terminal:
        terminal.wait_for("crane 00")
        for keys in SEQUENCES:
            terminal.press("".join(map(as_typed_in_a_terminal, keys.split())))
        terminal.press("q")
        assert terminal.exit_code() == 0
    assert reviewed() == EXPECTED


def test_in_a_browser(visit):
    build()
    with Server("--offline", "--order", "id") as server:
        page = visit(server.address)
        shows(page, "c00")
        for key in " ".join(SEQUENCES).split():
            if key.startswith("/"):
                type_text(page, f"{key}\n")
                # The box keeps the focus, so that a typo can be mended.
                press(page, "Escape")
            else:
                press(page, key)
    assert reviewed() == EXPECTED
