"""The real command, driven through a pseudo-terminal."""

import shutil
import signal
import termios
from pathlib import Path

from imagenet_wiki.matching.result import Candidate, Match
from tests.review import world
from tests.review.terminal import Terminal
from tests.review.world import COSY, CRANE, HOIST, LOG, SORREL, logged, reviewed

DOWN, ESCAPE = "\x1b[B", "\x1b"


def test_a_whole_review_by_single_keys(built):
    with Terminal("review", "--reviewer", "ada") as terminal:
        screen = terminal.wait_for("1 of 4", "q quit")
        for fact in ("large long-necked", "wading bird › animal", "▸1  Crane (bird)", "80%"):
            assert fact in screen
        for fact in ("Cranes are tall.", "by its title", "Waders › Animals"):
            assert fact in screen
        terminal.press("r", "Pairs leap.")
        terminal.press("q?", "Follow the gloss")
        terminal.press(ESCAPE, "1 of 4")
        terminal.press("9", "There is no candidate 9")
        terminal.press("\r", "2 of 4", f"also the article of crane ({CRANE})")
        terminal.press("m31", "Enter Hoist + Crane (machine)")
        terminal.press("\r", "3 of 4")
        terminal.press("tnot the hérbx\x7f\r", "ada: not the hérb")
        terminal.press("2", "4 of 4", "No candidate", "s a class")
        terminal.press("/\t", "Search: cosy")
        terminal.press("\x15qqqqqq\r", "No title in the dump is like")
        terminal.press("\x15tea wormer\r", "▸1  Tea warmer")
        terminal.press("1", "That was the last class")
        terminal.press("u", "Undid cosy → Tea warmer")
        terminal.press("s", "You skipped 1.", "g go through")
        terminal.press("g", "No candidate")
        terminal.press("n", "cosy → no article")
        terminal.press("\r")
        assert terminal.exit_code() == 0
    assert reviewed() == {
        CRANE: ("Crane (bird)",),
        HOIST: ("Hoist", "Crane (machine)"),
        SORREL: ("Sorrel (horse)",),
        COSY: (),
    }
    assert {(line["by"], line["dump"]) for line in logged()} == {("ada", "testwiki-20200101")}


def test_a_kill_loses_nothing_and_the_next_review_resumes(built):
    with Terminal("review") as terminal:
        terminal.wait_for("1 of 4")
        terminal.press("s", "2 of 4")
        terminal.press(DOWN + DOWN + "\r", "3 of 4")
        terminal.process.kill(signal.SIGKILL)
    assert reviewed() == {HOIST: ("Hoist",)}
    with LOG.open("ab") as log:  # as if the power had failed during the next key
        log.write(b'{"format": 1, "wnid": "n00000003", "name": "sor')
    with Terminal("review") as terminal:
        terminal.wait_for("1 of 3", SORREL, "Line 2 of the log is half-written")
        terminal.press("2n", "3 of 3", CRANE)  # The skipped class comes last.
        terminal.press("\x03")
        assert terminal.exit_code() == 0
        assert b"line 2: half-written" in terminal.output
    assert reviewed() == {HOIST: ("Hoist",), SORREL: ("Sorrel (horse)",), COSY: ()}


def test_two_reviewers_get_different_classes_unless_one_asks_for_the_others(built, cli):
    with Terminal("review", "--reviewer", "a") as a:
        a.wait_for("1 of 4")
        with Terminal("review", "--reviewer", "b") as b:
            b.wait_for("1 of 4", HOIST)
            a.press("s", "2 of 4", SORREL)
            b.press("1", "2 of 4", COSY)
            b.press("n", "Any that are left are with a.")
        with Terminal("review", CRANE, "--reviewer", "b") as b:
            b.wait_for("a has this class open")
            a.press("u1", "4 of 4", SORREL)
            b.press("2", "Another reviewer has just chosen otherwise")
    assert [line["by"] for line in logged()] == ["b", "b", "a", "b"]
    screen = cli("review", "--disputed", input="1\n").stdout
    assert "1 of 1" in screen and "! a chose Crane (bird)" in screen
    assert "No class is waiting" in cli("review", "--disputed").stderr


def test_hostile_text_a_paste_and_a_resize():
    titles = [f"[red]Hat {n}[/red] :smile: " + "帽子 " * 20 + "end" for n in range(10)]
    opening = "\x1b]0;owned\x07\x1b[2J\x9b31m[link=x]" + "word " * 200
    candidates = tuple(Candidate(title, 0.1, opening, opening, (opening,)) for title in titles)
    classes = [("hat", "[/bold]hat\x1b[5m", "gloss\x1b]0;owned\x07 " * 50, "train")]
    world.build(dict.fromkeys(titles, "A hat."), classes, {"hat": Match(candidates)})
    with Terminal("review") as terminal:
        screen = terminal.wait_for("1 of 1", "q quit")
        assert "[/bold]hat" in screen and "[link=x]" in screen
        assert all(f"[red]Hat {n}[/red] :smile:" in screen for n in range(10))
        assert "end" not in screen.replace("pending", "")
        terminal.press("\x1b[200~an accident 1\r\x1b[201~", "That key does nothing")
        terminal.resize(200, 50)
        terminal.wait_for("帽子 end")
        terminal.resize(20, 5)
        terminal.press("jjjj", "▸5")
        terminal.press("q")
        assert terminal.exit_code() == 0
        assert termios.tcgetattr(terminal.process.child_fd)[3] & termios.ECHO
    assert b"\x1b]0;" not in terminal.output and "\x9b".encode() not in terminal.output
    assert not LOG.exists()


def test_the_browser_and_a_request_to_stop(built):
    browser = Path("browser").absolute()
    browser.write_text('#!/bin/sh\necho "$1" > opened\n')
    browser.chmod(0o755)
    with Terminal("review", env={"BROWSER": str(browser)}) as terminal:
        terminal.wait_for("1 of 4")
        terminal.press("o", "Opened Crane (bird)")
        terminal.process.kill(signal.SIGTERM)
        assert terminal.exit_code() == 143 and b"\x1b[?1049l" in terminal.output
    assert Path("opened").read_text().endswith("index.php?title=Crane_(bird)&oldid=1001\n")


def test_a_work_folder_deleted_in_mid_review(built):
    with Terminal("review") as terminal:
        terminal.wait_for("1 of 4")
        terminal.press("1", "2 of 4")
        shutil.rmtree(".imagenet-wiki")
        terminal.press("/hoist\r")
        assert terminal.exit_code() == 1
    assert b"Error: " in terminal.output and b"Traceback" not in terminal.output
    assert len(logged()) == 1
