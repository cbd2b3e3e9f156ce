"""A file gives the same result as Windows or a spreadsheet saves it."""

import zipfile
from pathlib import Path

import pytest
from openpyxl import Workbook

import imagenet_wiki
from imagenet_wiki.classes.correspondences import read_correspondences
from imagenet_wiki.classes.proposals import read_proposals
from imagenet_wiki.support import Error, read_text
from tests.decisions.test_decide import read_rows
from tests.review import world
from tests.review.world import HOIST, SORREL, reviewed

LIST = "id,names,gloss\r\n1,crème brûlée,a dessert\r\n2,jalapeño,a pepper\r\n"


def write_workbook(path, *sheets):
    workbook = Workbook()
    for number, rows in enumerate(sheets):
        sheet = workbook.create_sheet() if number else workbook.active
        for row in rows:
            sheet.append(row)
    workbook.save(path)
    return Path(path)


def names(path):
    return {c.wnid: c.names[0] for c in imagenet_wiki.load_classes(path, offline=True)}


@pytest.mark.parametrize("encoding, name", [("utf-16", "UTF-16"), ("cp1252", "Windows-1252")])
def test_another_encoding_is_read_and_named_once(encoding, name, capsys, cli):
    Path(path := f"{encoding}.csv").write_bytes(LIST.encode(encoding))
    assert names(path) == {"1": "crème brûlée", "2": "jalapeño"}
    assert capsys.readouterr().err.count(name) == 1
    assert "crème brûlée" in cli("text", path).stdout


@pytest.mark.parametrize("text", ["Δ13C", "UTC−09:30", "# coding: cp1252\né"])
def test_utf8_is_never_taken_for_another_encoding(text):
    Path("list.txt").write_bytes(text.encode())
    assert read_text(Path("list.txt")) == text


def test_a_file_of_two_encodings_is_refused():
    Path("list.txt").write_bytes("crème brûlée\n".encode() + "jalapeño\n".encode("cp1252"))
    with pytest.raises(Error, match="throughout"):
        read_text(Path("list.txt"))


def test_a_workbooks_ids_keep_the_zeros_that_it_shows():
    workbook = Workbook()
    workbook.active.append([7, "cat"])
    workbook.active["A1"].number_format = "000"
    workbook.save("ids.xlsx")
    assert read_text(Path("ids.xlsx")) == "007,cat\n"


def test_a_workbook_serves_wherever_a_table_does():
    rows = [
        ["My classes"],
        [],
        ["id", "names", "gloss"],
        [1.0, "cat, puss", "a pet"],
        [2, 707, "a jet"],
    ]
    assert names(write_workbook("classes.xlsx", rows, [])) == {"1": "cat", "2": "707"}
    listed = write_workbook("list.xlsx", [["n01440764", "Tench", "Cardigan, Ceredigion"]])
    assert read_correspondences(listed) == {"n01440764": ("Tench", "Cardigan, Ceredigion")}
    proposals = write_workbook("proposals.xlsx", [["id", "title", "sure"], ["a", "Tench", True]])
    assert read_proposals(proposals)["a"].is_sure


def test_a_sheet_that_was_saved_as_a_workbook_is_read_back(cli):
    world.build()
    cli("export", "--sheet", "sheet.csv")
    answers = {SORREL: 2, HOIST: "Hoist"}
    rows = [row | {"decision": answers.get(row["wnid"])} for row in read_rows("sheet.csv")]
    write_workbook("sheet.xlsx", [list(rows[0]), *(list(row.values()) for row in rows)])
    cli("decide", "--from", "sheet.xlsx")
    assert reviewed() == {SORREL: ("Sorrel (horse)",), HOIST: ("Hoist",)}


def test_a_workbook_that_is_ambiguous_damaged_or_huge_is_refused():
    with pytest.raises(Error, match="several sheets"):
        read_text(write_workbook("two.xlsx", [["cat"]], [["dog"]]))
    Path("cut.xlsx").write_bytes(Path("two.xlsx").read_bytes()[:500])
    with pytest.raises(Error, match="not a whole"):
        read_text(Path("cut.xlsx"))
    with zipfile.ZipFile("huge.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(65 * 2**20))
    with pytest.raises(Error, match="too large"):
        read_text(Path("huge.xlsx"))


def test_proposals_may_have_columns_of_the_users_own(capsys):
    Path("proposals.csv").write_text("wnid,title,why\na,Tench,it is a fish\n")
    assert read_proposals(Path("proposals.csv"))["a"].titles == ("Tench",)
    assert "not used: why" in capsys.readouterr().err
