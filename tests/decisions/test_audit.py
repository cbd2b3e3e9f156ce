import json
import re

import pytest

import imagenet_wiki
from imagenet_wiki.matching.result import Candidate, Match
from imagenet_wiki.support.proportions import wilson_interval
from tests.review import world
from tests.review.browser import Server

IDS = [f"c{n}" for n in range(40)]


@pytest.fixture(autouse=True)
def hats(isolated):
    matches = {wnid: Match((Candidate("Hat", 0.9),), automatic=wnid != "c0") for wnid in IDS}
    world.build({"Hat": "A hat."}, [(wnid, f"{wnid} hat", "", "train") for wnid in IDS], matches)


def sample(cli, size, answers, *more):
    shown = cli("review", "--audit", size, *more, input=answers).stdout
    return list(dict.fromkeys(re.findall(r"(?m)^(c\d+) ·", shown)))


def audit(cli):
    return json.loads(cli("status", "--json").stdout).get("audit")


def order():
    workspace = imagenet_wiki.open_workspace()
    return list(workspace.audit_order(workspace.log()))


def test_wilsons_interval():
    assert wilson_interval(0.8, 10) == pytest.approx((0.4902, 0.9433), abs=1e-4)
    assert wilson_interval(1, 20) == pytest.approx((0.8389, 1), abs=1e-4)


def test_a_larger_sample_extends_the_first(cli):
    drawn = order()
    assert sorted(drawn) == sorted(IDS[1:]) != drawn and audit(cli) is None
    assert sample(cli, 4, "a\na\nb 1\nn\n") == drawn[:4]
    assert "Right: 2 of 4" in cli("review", "--audit", 4).stderr
    assert sample(cli, 10, "a\n" * 6) == drawn[4:10]
    found = audit(cli)
    assert (found["right"], found["checked"], found["automatic"], found["more"]) == (8, 10, 39, 29)
    assert "80.0% (95% interval 49.0% to 94.3%)" in cli("status").stdout
    imagenet_wiki.accept_above(0.5)
    assert (audit(cli)["automatic"], audit(cli)["checked"]) == (40, 10)


def test_classes_that_people_chose_do_not_bias_it(cli):
    drawn = order()
    for wnid in [*drawn[:2], *drawn[10:14]]:
        imagenet_wiki.decide(wnid, [])
    assert audit(cli) is None
    assert sample(cli, 10, "a\n" * 4)[:4] == drawn[2:6]
    assert [audit(cli)[key] for key in ("right", "checked", "waiting")] == [4, 5, 4]
    sample(cli, 10, "a\n" * 4)
    imagenet_wiki.decide(drawn[20], [])
    assert [audit(cli)[key] for key in ("right", "checked", "waiting")] == [8, 10, 0]


def test_in_the_browser_and_in_shards(cli):
    shards = [sample(cli, 8, "s\n" * 8, "--shard", f"{n}/2") for n in (1, 2)]
    assert sorted(shards[0] + shards[1]) == sorted(order()[:8])
    assert "takes only --shard" in cli("review", "--audit", 8, "--split", "train", code=1).stderr
    with Server("--offline", "--audit", 8) as server:
        client = server.client()
        client.press(client.show(), "a")
        shown = client.get("/api/table").json()["summary"]["audit"]
        assert f"{shown['precision']} (95% interval {shown['interval']})" in cli("status").stdout
        assert client.post("/api/grid", json={"kind": "matches"}).status_code == 400
