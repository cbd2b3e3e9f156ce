"""What an export says of itself, and the files that it is told to write."""

import json
import os
import threading
from pathlib import Path

import pytest

import imagenet_wiki
from imagenet_wiki.matching.result import Candidate, Match
from tests.review import world
from tests.review.world import COSY, CRANE, HOIST, SORREL
from tests.sources.hosting import card, rows


@pytest.fixture(autouse=True)
def built(isolated):
    world.build(matches=world.MATCHES | {COSY: Match((Candidate("Hoist", 0.09),))})


def test_a_link_is_written_through(cli):
    Path("real.csv").write_text("old")
    Path("link.csv").symlink_to("real.csv")
    cli("export", "--csv", "link.csv", "--force")
    assert Path("link.csv").is_symlink() and "Tench" in Path("real.csv").read_text()


def test_a_pipe_is_written_to(cli):
    os.mkfifo(pipe := Path("pipe"))
    read = []
    reader = threading.Thread(target=lambda: read.append(pipe.read_text()), daemon=True)
    reader.start()
    cli("export", "--csv", pipe, "--force")
    reader.join(10)
    assert pipe.is_fifo() and "Tench" in read[0]


def test_options_that_cannot_do_what_they_say(cli):
    assert "is a folder" in cli("export", "--prompts", ".", "--force", code=1).stderr
    assert "of their own" in cli("export", "--prompts", "x", "--csv", "./x", code=1).stderr
    assert not Path("x").exists()
    assert "--key is not used" in cli("export", "--key", "wnid", "--workers", 1).stderr


def test_a_hopeless_guess_is_left_out_and_counted(cli):
    done = cli("export", "--best-guess", "--workers", 1, "--json")
    assert "under 10% (1): cosy" in done.stderr and json.loads(done.stdout)["weak_guesses"] == 1
    assert rows()[COSY]["titles"] == [] and rows()[CRANE]["titles"] == ["Crane (bird)"]


def test_the_counts_of_texts_and_of_those_shared_across_splits(cli):
    for wnid in (HOIST, SORREL):
        cli("decide", wnid, "Hoist")
    shared = "share a text with a class of another split: 2."
    assert shared in cli("export", "--workers", 1).stdout and shared in card()
    assert "3 of the classes have text" in card()


def test_a_diff_sees_labels_order_and_glosses(cli):
    imagenet_wiki.export(out="old", workers=1)
    crane, hoist, sorrel, *rest = world.CLASSES
    world.build(classes=[hoist, crane, (*sorrel[:2], "a red horse", *sorrel[3:]), *rest])
    imagenet_wiki.export(out="new", workers=1)
    found = imagenet_wiki.diff("old", "new")
    for changes in (found.relabelled, found.moved):
        assert {change.wnid for change in changes} == {CRANE, HOIST}
    assert [(c.wnid, c.new) for c in found.described] == [(SORREL, ("gloss",))]
    assert [c.wnid for c in found.otherwise if "prompts" in c.new] == [SORREL]
    assert "2 changed label" in cli("export", "--out", "old", "--workers", 1).stdout
