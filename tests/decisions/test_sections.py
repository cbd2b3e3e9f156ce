"""A section of an article, or a broader one, as an answer."""

import json
from pathlib import Path

import pyarrow.parquet as pq
import pytest

import imagenet_wiki
from imagenet_wiki.decisions.candidates import visible_categories
from imagenet_wiki.text.site import Site
from imagenet_wiki.workspace import open_workspace
from tests.decisions.test_decide import fill_in
from tests.review import world
from tests.review.world import COSY, CRANE, HOIST, LOG, SORREL, logged, reviewed


def test_they_reach_the_dataset_and_only_their_lines_have_format_2(built, cli):
    cli("decide", CRANE, "https://test.invalid/wiki/Crane_(bird)#danc%65", "Hoist [Broader]")
    cli("decide", COSY, "Tea warmer", "--broader")
    cli("decide", SORREL, "Sorrel (horse)")
    assert [line["format"] for line in logged()] == [2, 2, 1]
    cli("export", "--workers", 1)
    rows = {row["wnid"]: row for row in pq.read_table("imagenet-wiki/data").to_pylist()}
    assert rows[CRANE]["relations"] == ["section", "broader"]
    assert rows[CRANE]["texts"][0] == "Pairs leap." and rows[COSY]["relations"] == ["broader"]
    assert "Already decided" in cli("decide", COSY, "Tea warmer [broader]").stdout
    assert "recorded: 1" in cli("decide", COSY, "Tea warmer").stdout


@pytest.mark.parametrize(
    "titles, message",
    [
        (["Crane (bird)#Song"], "no section 'Song'. It has: Dance."),
        (["Hoist", "Hoist [broader]"], "cannot be both"),
        (["Crane (bird)#Dance", "--broader"], "whole articles"),
        (["--none", "--broader"], "whole articles"),
    ],
)
def test_refusals(built, cli, titles, message):
    assert message in cli("decide", CRANE, *titles, code=1).stderr
    assert not LOG.exists()


def test_a_repeated_heading_can_be_chosen_and_no_text_is_taken_twice(cli):
    bird = "A bird.\n==Dance==\nLeaps.\n===Calls===\nLoud.\n==Nests==\nFlat.\n===Calls===\nSoft."
    world.build(world.PAGES | {"Crane (bird)": bird, "Law § 1": "A law.\n==Use==\nRare."})
    sections = [
        "Crane (bird) § Calls",
        "Crane (bird)#Dance",
        "test.invalid/wiki/Crane_(bird)#Calls_2",
    ]
    assert "#Dance holds Crane (bird)#Calls" in cli("decide", CRANE, *sections).stderr
    cli("decide", COSY, "Law § 1#Use", "Law § 1")
    assert reviewed() == {CRANE: ("Crane (bird)#Dance", "Crane (bird)#Calls 2"), COSY: ("Law § 1",)}
    cli("export", "--workers", 1)
    rows = {row["wnid"]: row for row in pq.read_table("imagenet-wiki/data").to_pylist()}
    assert rows[CRANE]["texts"] == ["Leaps.\n\nCalls\n\nLoud.", "Soft."]

    # An earlier release logged a section beside one that holds it.
    LOG.write_text(LOG.read_text().replace('"Calls 2"', '"Calls"'))
    cli("export", "--workers", 1)
    rows = {row["wnid"]: row for row in pq.read_table("imagenet-wiki/data").to_pylist()}
    assert rows[CRANE]["texts"] == ["Leaps.\n\nCalls\n\nLoud."]


def test_a_sheet_carries_them_and_a_list_does_not_undo_them(built, cli):
    cli("export", "--sheet", "sheet.csv")
    fill_in("sheet.csv", {CRANE: {"decision": "1#Dance"}, HOIST: {"decision": "3 [broader] | 1"}})
    cli("decide", "--from", "sheet.csv")
    expected = {CRANE: ("Crane (bird)#Dance",), HOIST: ("Hoist [broader]", "Crane (machine)")}
    assert reviewed() == expected
    assert "only titles" in cli("export", "--csv", "list.csv").stderr
    cli("decide", "--from", "list.csv")
    cli("export", "--sheet", "sheet.csv", "--force")
    LOG.unlink()
    cli("decide", "--from", "sheet.csv")
    assert expected.items() <= reviewed().items()


def test_a_section_that_is_gone_returns_its_class_to_the_queue(built, cli):
    imagenet_wiki.decide(CRANE, "Crane (bird)#Dance")
    bird = world.PAGES["Crane (bird)"]
    world.build(world.PAGES | {"Crane (bird)": bird.replace("Dance", "Courtship")})
    choice = open_workspace().choices()[CRANE]
    assert (choice.status, choice.titles) == ("pending", ())
    assert choice.lapsed == "Crane (bird) no longer has the section Dance"
    world.build({"Crane (bird)": ("#REDIRECT [[Gruidae]]", 90), "Gruidae": (bird, 1)})
    assert reviewed() == {CRANE: ("Gruidae#Dance",)}


def test_a_line_of_format_1_may_have_fields_of_its_own(built, cli):
    cli("decide", COSY, "Tea warmer")
    [line] = logged()
    LOG.write_text(json.dumps(line | {"sections": 3, "audit": "soon", "via": []}))
    assert reviewed() == {COSY: ("Tea warmer",)}
    Path(LOG).write_text(json.dumps(line | {"format": 2, "relations": ["section"]}))
    assert "sections do not go with" in cli("status", code=1).stderr


def test_maintenance_categories_are_hidden():
    kept = ("Birds of Europe", "Birds described in 1758", "Kitchenware")
    hidden = ["All stub articles", "Use dmy dates from May 2019", "CS1 errors", "Bird stubs"]
    assert (
        visible_categories([*hidden, *kept, "Commons category link is on Wikidata"], Site()) == kept
    )
