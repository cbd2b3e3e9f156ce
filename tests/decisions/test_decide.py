"""`decide`, and the lists and sheets that `export` writes for it."""

import csv
import json
from pathlib import Path

import pytest

import imagenet_wiki
from imagenet_wiki.matching.result import Candidate, Match
from tests.review import world
from tests.review.world import COSY, CRANE, HOIST, LOG, SORREL, TENCH, logged, reviewed


def read_rows(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def fill_in(path, answers, delimiter=","):
    rows = [{**row, **answers.get(row["wnid"], {})} for row in read_rows(path)]
    with Path(path).open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, rows[0], delimiter=delimiter)
        writer.writeheader()
        writer.writerows(rows)


def test_decide_from_the_command_line(built, cli):
    cli("decide", "Tench", "tinca_tinca")
    cli("decide", "derrick", "CRANE (Machine)", "https://test.invalid/wiki/Hoist", "--note", "both")
    result = cli("decide", COSY.upper(), "--none", "--json")
    assert json.loads(result.stdout)["decided"] == {COSY: []}
    assert reviewed() == {TENCH: ("Tench",), HOIST: ("Crane (machine)", "Hoist"), COSY: ()}
    assert "Already decided: 1" in cli("decide", "cosy", "--none").stdout
    cli("decide", "cosy", "Tea warmer")
    cli("decide", "cosy", "--undo")
    cli("decide", "tench", "--undo")
    assert reviewed() == {HOIST: ("Crane (machine)", "Hoist"), COSY: ()}


@pytest.mark.parametrize(
    "arguments, message",
    [
        (["sorel", "Sorrel"], "The nearest: sorrel"),
        (["crane", "Hoist"], "2 classes are named 'crane'"),
        (["sorrel", "Sorrel", "Sorel (horse)"], "not in the dump. The nearest: Sorrel (horse)"),
        ([CRANE, "Crane"], "is a disambiguation page. The nearest: Crane (bird)"),
        (["sorrel", ""], "is not in the dump"),
        (["sorrel"], "Give one of"),
        (["sorrel", "Sorrel", "--none"], "Give one of"),
        (["sorrel", "--undo"], "has no decision on sorrel"),
        (["--from", "absent.csv"], "absent.csv: No such file"),
    ],
)
def test_refusals(built, cli, arguments, message):
    assert message in cli("decide", *arguments, code=1).stderr
    assert not LOG.exists()


def test_the_published_form_survives_a_round_trip(built, cli):
    imagenet_wiki.decide("sorrel", ["Sorrel, Louisiana", "Sorrel"])
    imagenet_wiki.decide("cosy", [])
    cli("export", "--csv", "list.csv")
    assert Path("list.csv").read_text().partition("#")[0] == (
        f'{SORREL},"Sorrel, Louisiana", Sorrel\n{TENCH}, Tench\n{COSY}, -\n'
    )
    assert not Path("imagenet-wiki").exists()
    LOG.unlink()
    cli("decide", "--from", "list.csv")
    assert reviewed() == {SORREL: ("Sorrel, Louisiana", "Sorrel"), COSY: ()}
    cli("decide", "--from", "list.csv", "--checked")
    assert reviewed() == {SORREL: ("Sorrel, Louisiana", "Sorrel"), TENCH: ("Tench",), COSY: ()}
    cli("decide", "--from", "list.csv")
    assert len(logged()) == 3


@pytest.mark.parametrize("delimiter", ",;\t")
def test_a_sheet_filled_in_elsewhere(built, cli, delimiter):
    cli("export", "--sheet", "sheet.csv")
    assert "holds no decision" in cli("decide", "--from", "sheet.csv", code=1).stderr
    answers = {
        HOIST: {"decision": "3, 1"},
        SORREL: {"decision": " 2 | sorrel, louisiana "},
        TENCH: {"decision": "OK"},
        COSY: {"decision": "None"},
        CRANE: {"note": "ask\nagain"},
    }
    fill_in("sheet.csv", answers, delimiter)
    assert "Add --force" in cli("export", "--sheet", "sheet.csv", code=1).stderr
    cli("decide", "--from", "sheet.csv")
    expected = {
        HOIST: ("Hoist", "Crane (machine)"),
        SORREL: ("Sorrel (horse)", "Sorrel, Louisiana"),
        TENCH: ("Tench",),
        COSY: (),
    }
    assert reviewed() == expected
    cli("export", "--sheet", "sheet.csv", "--force")
    assert read_rows("sheet.csv")[0]["note"] == "ask again"
    LOG.unlink()
    cli("decide", "--from", "sheet.csv")
    assert reviewed() == expected


def test_an_old_sheet_does_not_take_back_a_newer_decision(built, cli):
    cli("decide", "sorrel", "Sorrel")
    cli("export", "--sheet", "sheet.csv")
    cli("decide", "sorrel", "Sorrel (horse)")
    cli("decide", "--from", "sheet.csv")
    assert reviewed() == {SORREL: ("Sorrel (horse)",)}


def test_no_cell_is_a_formula_and_each_reads_back(cli):
    titles = ["=1+1", "+44", "-ism", "@home", "'=x", "A;=cmd", "7"]
    classes = [(f"c{n}", title, "\t=gloss", "train") for n, title in enumerate(titles)]
    matches = {"c0": Match((Candidate("=1+1", 0.5, opening=" =HYPERLINK(1)"),))}
    world.build(dict.fromkeys(titles, "Text."), classes, matches)
    for n, title in enumerate(titles):
        imagenet_wiki.decide(f"c{n}", title, note=title)
    before = reviewed()
    imagenet_wiki.export_sheet("sheet.csv")
    for delimiter in ",;":
        with Path("sheet.csv").open(encoding="utf-8-sig", newline="") as file:
            cells = [cell for row in csv.reader(file, delimiter=delimiter) for cell in row]
        assert not [cell for cell in cells if cell.strip().startswith(tuple("=+-@"))]
    LOG.unlink()
    imagenet_wiki.decide_from("sheet.csv")
    assert reviewed() == before
    assert [line["note"] for line in logged() if line["action"] == "note"] == titles


@pytest.mark.parametrize(
    "content, message",
    [
        ("tench, Tench\nsorel, Sorrel\ncosy, Tea wormer\n", "line 3: 'Tea wormer' is not in"),
        ("tench, Tench\nsorrel, Sorrel, Louisiana\n", 'the one title "Sorrel, Louisiana"'),
        ("tench, Tench\ncosy\n", "line 2: 'cosy' is neither"),
        ("wnid,decision\ntench,Tench\ntench,none\n", "another decision at"),
        ("wnid,decision\ntench,Tench\ncosy,2\n", "line 3 has no candidate 2"),
        ("wnid,decision\ntench,Tench\ncosy,ok\n", "`current` column, which is empty"),
        ("wnid,decision\ntench,Tench\n,Hoist\n", "has an answer, but no class"),
        ("wnid,decision\ntench,Tench\ncosy,|\n", "'|' is not in the dump"),
    ],
)
def test_a_bad_row_changes_nothing(built, cli, content, message):
    Path("answers.csv").write_text(content)
    assert message in cli("decide", "--from", "answers.csv", code=1).stderr
    assert not LOG.exists()
