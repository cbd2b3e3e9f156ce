"""Neither a guess of ours nor an outdated file is recorded as a person's choice."""

import csv
import shutil
from pathlib import Path

import pytest

import imagenet_wiki
from tests.decisions.test_decide import fill_in
from tests.review import world
from tests.review.world import COSY, CRANE, HOIST, LOG, SORREL, TENCH, reviewed

LIST = Path("list.csv")


def edit_list(old, new):
    assert old in LIST.read_text()
    LIST.write_text(LIST.read_text().replace(old, new))


def test_a_list_that_is_read_back_unchanged_decides_nothing(built, cli):
    cli("export", "--csv", LIST, "--best-guess")
    said = cli("decide", "--from", LIST).stdout
    assert reviewed() == {} and "no decision: 4" in said and "--checked" in said
    cli("decide", "--from", LIST, "--checked")
    assert reviewed().keys() == {CRANE, HOIST, SORREL, TENCH}


def test_changed_and_added_lines_count_after_a_spreadsheet_sorted_and_saved_the_list(built, cli):
    cli("export", "--csv", LIST, "--best-guess")
    edit_list(f"{SORREL}, Sorrel", f"{SORREL}, Sorrel (horse)\n{COSY}, -")
    edit_list("Crane (bird)", "Crane\N{NO-BREAK SPACE}(bird)")
    lines = sorted(csv.reader(LIST.read_text().splitlines(), skipinitialspace=True))
    with Path("theirs.csv").open("w", newline="") as file:
        csv.writer(file, delimiter=";", quoting=csv.QUOTE_ALL).writerows(lines)
    shutil.rmtree(".imagenet-wiki")
    world.build()
    cli("decide", "--from", "theirs.csv")
    assert reviewed() == {SORREL: ("Sorrel (horse)",), COSY: ()}


def test_a_persons_list_counts_whole_though_it_agrees_with_ours(built, cli):
    cli("export", "--csv", LIST)
    LIST.write_text(f"{TENCH}, Tench\n")
    cli("decide", "--from", LIST)
    assert reviewed() == {TENCH: ("Tench",)}


def test_a_list_never_makes_a_broader_article_the_classs_own(built, cli):
    cli("decide", COSY, "Tea warmer", "--broader")
    cli("export", "--csv", LIST)
    LOG.unlink()
    cli("decide", "--from", LIST)
    assert reviewed() == {}


def test_an_old_list_keeps_a_later_decision(built, cli):
    cli("export", "--csv", LIST, "--best-guess")
    edit_list(f"{SORREL}, Sorrel", f"{SORREL}, Sorrel (horse)")
    cli("decide", SORREL, "--none")
    cli("decide", TENCH, "--none")
    cli("decide", "--from", LIST, "--checked")
    assert reviewed()[SORREL] == reviewed()[TENCH] == ()


@pytest.mark.parametrize("was_read", [True, False])
def test_an_old_sheet_keeps_a_correction_from_a_file_of_the_same_name(built, cli, was_read):
    for folder, answer in (("ada", "Sorrel"), ("bo", "Sorrel (horse)")):
        cli("export", "--sheet", f"{folder}/sheet.csv")
        fill_in(f"{folder}/sheet.csv", {SORREL: {"decision": answer}})
        if was_read or folder == "bo":
            cli("decide", "--from", f"{folder}/sheet.csv")
    assert "stay as they are (1): sorrel" in cli("decide", "--from", "ada/sheet.csv").stderr
    assert reviewed() == {SORREL: ("Sorrel (horse)",)}
    cli("decide", "--from", "ada/sheet.csv", "--force")
    assert reviewed() == {SORREL: ("Sorrel",)}


def test_a_sheet_corrects_its_own_answer(built, cli):
    cli("export", "--sheet", "sheet.csv")
    for answer in ("Sorrel", "Sorrel (horse)"):
        fill_in("sheet.csv", {SORREL: {"decision": answer}})
        cli("decide", "--from", "sheet.csv")
        assert reviewed() == {SORREL: (answer,)}


def test_a_redirect_to_a_section_means_that_section():
    redirects = {"Dance": "#REDIRECT [[Crane (bird)#Dance]]", "Leg": "#REDIRECT [[Crane (bird)#x]]"}
    world.build(world.PAGES | redirects)
    assert imagenet_wiki.decide(CRANE, "Dance").decided == {CRANE: ("Crane (bird)#Dance",)}
    assert imagenet_wiki.decide(COSY, "Leg").decided == {COSY: ("Crane (bird) [broader]",)}
    assert imagenet_wiki.decide(TENCH, "Dance", broader=True).decided[TENCH] == reviewed()[COSY]
    LIST.write_text(f"{HOIST}, Dance\n")
    assert imagenet_wiki.decide_from(LIST).decided == {HOIST: ("Crane (bird)#Dance",)}
