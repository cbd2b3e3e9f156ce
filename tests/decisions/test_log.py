import errno
import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import timedelta
from itertools import permutations
from pathlib import Path

import pytest

from imagenet_wiki.classes import ImageClass
from imagenet_wiki.decisions.entries import BULK, CHOOSE, UNDO, Author
from imagenet_wiki.decisions.identity import ClassList
from imagenet_wiki.decisions.log import DecisionLog
from imagenet_wiki.decisions.pages import ChosenPage
from imagenet_wiki.support.messages import Error
from tests.helpers import REPOSITORY, require

CURATION = Path("curation")
LOG = CURATION / "wiki.jsonl"
FORMAT_1 = """\
{"format": 1, "wnid": "n1", "name": "a", "action": "choose", "titles": ["Ä, b"], "by": "x", \
"at": "2026-01-01T00:00:00.000000Z", "dump": "d", "id": "1", "page_ids": [7], "openings": ["A."]}
{"format": 1, "wnid": "n1", "action": "choose", "titles": [], "at": "2026-01-02", "id": "2", \
"replaces": ["1"]}
{"format": 1, "wnid": "n1", "action": "undo", "at": "2026-01-03", "id": "3", "replaces": ["2"]}
{"format": 1, "wnid": "n2", "action": "bulk", "titles": ["C"], "at": "2026-01-03", "id": "4"}
{"format": 1, "wnid": "n3", "action": "note", "note": "why", "at": "2026-01-03", "id": "5"}
"""


def record(wnid, *titles, action=CHOOSE, replaces=()):
    c = ImageClass(wnid, (wnid,), "", "train")
    return Author("me", "dump").record(action, c, [*map(ChosenPage, titles)], replaces)


def open_log():
    classes = [ImageClass(f"n{n}", (f"n{n}",), "", "train") for n in ["a", "b", *range(400)]]
    return DecisionLog(CURATION, "wiki", ClassList(classes))


def append(*records):
    open_log().append(records)


def standing(content=None):
    if content is not None:
        CURATION.mkdir(exist_ok=True)
        LOG.write_bytes(content)
    return {wnid: decision.titles for wnid, decision in open_log().standing().items()}


@pytest.mark.parametrize("start, newline", [("", "\n"), ("\ufeff", "\r\n\r\n")])
def test_a_log_of_format_1_opens_whole(start, newline, capsys):
    content = start + FORMAT_1.replace("\n", newline)
    assert standing(content.encode()) == {"n1": ("Ä, b",), "n2": ("C",)}
    assert [note.note for note in open_log().notes("n3")] == ["why"]
    assert not capsys.readouterr().err


def test_the_order_of_lines_and_a_slow_clock_do_not_matter():
    first = record("n1", "A")
    correction = replace(record("n1", "B", replaces=[first]), at=first.at - timedelta(days=9))
    mistake = record("n1", "C", replaces=[correction])
    undo, bulk = record("n1", action=UNDO, replaces=[mistake]), record("n1", "D", action=BULK)
    for order in permutations([first, correction, mistake, undo, bulk]):
        assert standing(b"".join(r.to_line() for r in order)) == {"n1": ("B",)}


def test_git_merges_two_reviewers_either_way():
    require(shutil.which("git"), "needs git")

    def git(*arguments):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@test.invalid"]
        env = {**os.environ, "GIT_CONFIG_GLOBAL": os.devnull}
        subprocess.run(["git", *identity, *arguments], check=True, capture_output=True, env=env)

    git("init", "-b", "main")
    append(record("n0", "Base"))
    git("add", ".")
    git("commit", "-m", "base")
    for branch in "ab":
        git("switch", "-c", branch, "main")
        append(record("n1", branch), record(f"n{branch}", branch))
        git("commit", "-am", branch)
    for ours, theirs in ("ab", "ba"):
        git("switch", "--detach", ours)
        git("merge", theirs, "-m", "merge")
        assert standing() == {"n0": ("Base",), "n1": ("b",), "na": ("a",), "nb": ("b",)}
        assert open_log().is_contested("n1")
    assert (CURATION / ".gitattributes").read_text() == (
        REPOSITORY / "curation" / ".gitattributes"
    ).read_text()


def test_conflict_markers_and_repeated_lines_do_no_harm():
    a, b = record("n1", "A").to_line(), record("n2", "B").to_line()
    merged = b"<<<<<<< HEAD\n" + a + b"=======\n" + b + a + b">>>>>>> theirs\n"
    assert standing(merged) == {"n1": ("A",), "n2": ("B",)}


def test_a_line_cut_at_any_byte_costs_only_itself(capsys):
    whole, cut = record("n1", "A").to_line(), record("n2", "Čaj").to_line()
    for length in range(1, len(cut) - 1):
        assert standing(whole + cut[:length]) == {"n1": ("A",)}
        append(record("n3"))
        assert standing() == {"n1": ("A",), "n3": ()}
    assert "line 2: half-written" in capsys.readouterr().err


@pytest.mark.parametrize(
    "content, message",
    [
        (FORMAT_1.encode() + b'{"format": 3}\n', "line 6 is in format 3"),
        (FORMAT_1.replace('["C"]', '"C"').encode(), "line 4: `titles`"),
        (FORMAT_1.replace("2026-01-02", "today").encode(), "line 2: "),
        (FORMAT_1.encode("utf-16"), "not a decision log"),
    ],
)
def test_an_unreadable_log_is_refused(content, message):
    with pytest.raises(Error, match=message):
        standing(content)


def test_a_full_disk_leaves_the_log_as_it_was(monkeypatch):
    append(record("n1", "A"))
    before = LOG.read_bytes()

    def fail(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(Error, match=r"No space left.*not recorded"):
        append(record("n2", "B"), record("n3", "C"))
    assert LOG.read_bytes() == before


def test_writers_at_once_lose_nothing():
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda n: append(record(f"n{n}", "A" * 9000)), range(40)))
    assert len(standing()) == 40 == LOG.read_bytes().count(b"\n")


def test_a_log_that_git_rewrites_is_read_again():
    append(record("n1", "A"))
    log = open_log()
    LOG.write_bytes(record("n2", "B").to_line())
    assert log.refresh() == {"n1", "n2"} and list(log.standing()) == ["n2"]
