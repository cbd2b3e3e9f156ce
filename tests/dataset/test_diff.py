import json
import shutil
from pathlib import Path

import pytest

import imagenet_wiki
from tests.helpers import REPOSITORY
from tests.review import world
from tests.review.world import COSY, CRANE, HOIST, SORREL, TENCH


@pytest.fixture
def old(isolated):
    listed = {CRANE: ("Crane (bird)",), HOIST: ("Hoist",), SORREL: ("Sorrel (horse)",)}
    world.build(published=listed)
    assert imagenet_wiki.export(out="old", workers=1).changed == ""
    return listed


def test_every_kind_of_change(old, cli):
    pages = world.PAGES | {"Tench": "LOL", "Hoist": world.PAGES["Hoist"].replace("rope", "cord")}
    classes = [*world.CLASSES[:3], (*world.CLASSES[3][:3], "test"), world.CLASSES[4]]
    world.build(pages, [*classes, ("hat", "hat", "headwear", "test")], published=old)
    cli("decide", CRANE, "Crane (bird)#Dance")
    cli("decide", SORREL, "--none")
    cli("decide", COSY, "Tea warmer", "--broader")
    imagenet_wiki.export(out="new", workers=1)
    found = json.loads(cli("diff", "old", "new", "--json").stdout)
    assert {k: [c["wnid"] for c in v] for k, v in found.items() if isinstance(v, list)} == {
        "added": ["hat"],
        "removed": [],
        "gained": [COSY],
        "lost": [SORREL],
        "changed": [CRANE],
        "status": [CRANE, SORREL, COSY],
        "split": [TENCH],
        "relabelled": [],
        "moved": [],
        "described": [TENCH],
        "otherwise": [],
        "shrank": [TENCH],
        "edited": [HOIST],
    }
    printed = cli("diff", "old", "new").stdout
    assert "crane: Crane (bird) -> Crane (bird)#Dance" in printed
    assert "none -> Tea warmer [broader]" in printed and "Tench, 46 -> 3 characters" in printed
    assert [change.wnid for change in imagenet_wiki.diff("new", "old").removed] == ["hat"]
    assert found["summary"] in cli("export", "--out", "old", "--workers", 1).stdout
    assert "No class changed" in cli("diff", "old", "new").stdout


def test_an_export_of_the_first_release():
    released = REPOSITORY / "tests/released/5cc3b81/export"
    imagenet_wiki.build("sample", workers=1)
    found = imagenet_wiki.diff(released, "imagenet-wiki")
    assert "n02389026" in [change.wnid for change in found.status]
    assert (found.classes, found.added, found.removed) == (35, [], [])


def test_what_is_not_a_whole_export_is_refused_and_can_still_be_replaced(old, cli):
    assert "no such folder" in cli("diff", "old", "typo", code=1).stderr
    assert "not a dataset" in cli("diff", ".", "old", code=1).stderr
    shutil.copytree("old", "cut")
    next(Path("cut/data").iterdir()).write_bytes(b"PAR1")
    assert "cut is damaged" in cli("diff", "old", "cut", code=1).stderr
    assert imagenet_wiki.export(out="cut", workers=1).changed == ""
