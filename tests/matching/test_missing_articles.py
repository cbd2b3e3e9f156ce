"""Classes that have no article of their own: no substitute wins, and a broader one is offered."""

import json
from pathlib import Path

import pytest

from tests.made_dumps import write_dump
from tests.sources.hosting import rows

SALMON, PLAGIARIST, CRANBERRY, MARE = "n02535759", "n10437262", "n12246037", "n02377480"
BUILD = ("build", "--dump", "dump.xml", "--classes", "list.txt", "--correspondences", "none")
PAGES = {
    "Salmon": "'''Salmon''' are any of several species of large food and game fish of northern "
    "waters, which migrate from the Atlantic to fresh water and lakes.",
    "Landlocked salmon": "#REDIRECT [[Salmon]]",
    "Plagiarism": "'''Plagiarism''' is the use of another person's words or ideas as one's own.",
    "Plagiarist": "#REDIRECT [[Plagiarism]]",
    "Cranberry": "'''Cranberries''' are a group of trailing shrubs of cool regions, in the genus "
    "''Vaccinium'' (Ericaceae), with small red fruit.",
    "Small cranberry": "#REDIRECT [[Cranberry]]",
    "Horse": "The '''horse''' is a species of equine mammal.\n== Mares ==\nA mare is a female.",
    "Mare": "#REDIRECT [[Horse#Mares]]",
}


@pytest.fixture(autouse=True)
def built(cli):
    write_dump("dump.xml", PAGES, "enwiki")
    Path("list.txt").write_text("\n".join([SALMON, PLAGIARIST, CRANBERRY, MARE]))
    cli(*BUILD, "--offline")


def given(wnid):
    return rows()[wnid]["titles"], rows()[wnid]["relations"]


def test_a_parent_or_a_field_is_not_taken_for_the_class():
    assert [row["status"] for row in rows().values()] == ["pending"] * 4


def test_a_broader_article_or_a_section_says_what_it_is(cli):
    cli("export", "--best-guess")
    assert given(SALMON) == (["Salmon"], ["broader"])
    cli("export", "--broader")
    assert given(SALMON) == (["Salmon"], ["broader"])
    assert given(MARE) == (["Horse"], ["section"])
    assert "species of equine" not in rows()[MARE]["texts"][0]
    assert "A mare is a female." in rows()[MARE]["texts"][0]
    assert rows()[SALMON]["status"] == "pending" and 0 < rows()[SALMON]["confidence"] < 1


def test_evaluate_takes_a_decision_log(cli):
    cli("decide", SALMON, "--none")
    cli("decide", CRANBERRY, "Cranberry")
    cli("decide", PLAGIARIST, "Plagiarism", "--broader")
    for against in ("curation", "curation/enwiki.jsonl"):
        result = cli("evaluate", "--against", against, "--json")
        total = json.loads(result.stdout)["scores"]["total"]
        assert (total["classes"], total["first"], total["no_article"]) == (1, 1, 2)
        assert "no random sample" in result.stderr


def test_evaluate_notices_the_matchers_own_output(cli):
    cli("build", "--dump", "sample", "--force")
    cli("export", "--csv", "own.csv")
    result = cli("evaluate", "--against", "own.csv", "--json")
    assert "matcher's own output" in result.stderr and json.loads(result.stdout)["is_own_output"]
