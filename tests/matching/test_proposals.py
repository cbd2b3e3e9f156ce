"""A proposal is evidence. It is checked against the wiki, and decides nothing by itself."""

import json
import re
from pathlib import Path

import pytest

from imagenet_wiki.classes.proposals import Proposal, bundled_proposals, read_proposals
from imagenet_wiki.classes.sets import usual_splits
from imagenet_wiki.support import Error
from tests.made_dumps import write_classes, write_dump
from tests.sources.hosting import card, rows

PAGES = {
    "Red fox": "The '''red fox''' is a species of Old World fox, common and with reddish fur.",
    "Yak": "The '''yak''' is a species of large long-haired wild ox of Tibet.",
    "Wild yak": "The '''wild yak''' is a species of ox, the ancestor of the domestic one.",
    "Kettle": "A kettle whistles.",
    "Cello": "The '''cello''' is a large stringed instrument.",
    "Tea warmer": "A '''tea warmer''' is a padded cover that keeps a teapot warm.",
    "Hat (film)": "'''Hat''' is a 1999 film.",
    "Cap": "'''Cap''' may refer to:\n* [[Cello]]\n{{disambiguation}}",
    "Instrument": "An '''instrument''' makes music.\n==Strings==\nThey are bowed.",
}
CLASSES = [
    ("fox", "red fox", "the common Old World fox, with reddish fur", "train", "fox; animal"),
    ("yak", "yak", "large long-haired wild ox of Tibet", "train", "ox; animal"),
    ("kettle", "kettle", "a metal pot for boiling", "train", "pot; artifact"),
    ("cello", "cello", "a large stringed instrument", "train", "instrument; artifact"),
    ("cosy", "cosy", "a padded cover that keeps a teapot warm", "train", "cover; artifact"),
    ("hat", "hat", "headwear", "train", "artifact"),
]
HEADER = "wnid\ttitle\tsecond_title\trelation\tsure\n"


@pytest.fixture
def build(cli):
    write_dump("dump.xml", PAGES, "enwiki")
    write_classes("classes.csv", CLASSES)

    def build(*lines, more=()):
        Path("mine.tsv").write_text(HEADER + "\n".join(line.replace("|", "\t") for line in lines))
        options = ("--classes", "classes.csv", "--correspondences", "none", "--workers", 1)
        cli("build", "--dump", "dump.xml", *options, "--proposals", "mine.tsv", *more)
        return {w: (*row["titles"], row["status"], row["chosen_by"]) for w, row in rows().items()}

    return build


def test_agreement_settles_and_disagreement_heads_the_queue(build, cli):
    found = build("kettle|Kettle||same|yes", "yak|Wild yak||same|yes", "fox|Red Fox||same|no")
    assert found["kettle"] == ("Kettle", "automatic", "proposal and matcher")
    assert found["fox"] == ("Red fox", "automatic", "proposal and matcher")
    assert found["cello"] == ("Cello", "automatic", "matcher")
    assert found["yak"] == ("pending", None)
    assert "supplied the proposals" in card()
    screen = " ".join(cli("review", input="q\n").stdout.split())
    assert "alone takes Yak" in json.loads(cli("show", "yak", "--json").stdout)["verdict"]
    assert "1 Wild yak" in screen and re.search(r"2 Yak", screen)
    cli("review", "--accept-above", 0.1)
    assert json.loads(cli("show", "yak", "--json").stdout)["status"] == "pending"


def test_it_brings_an_article_that_the_matcher_would_not_find(build, cli):
    build("cosy|Tea cosy|Tea warmer|same|yes", more=["--best-guess", "--threshold", 0.1])
    [first, *_] = json.loads(cli("show", "cosy", "--json").stdout)["candidates"]
    assert (first["title"], first["chosen_by"]) == ("Tea warmer", "proposal")


@pytest.mark.parametrize("title", ["Hat (film)", "Cap", "Nowhere"])
def test_it_must_be_an_article_of_the_right_kind(build, title):
    assert len(build(f"hat|{title}||same|yes", more=["--best-guess"])["hat"]) == 2


def test_a_sure_broader_or_none_is_a_veto(build):
    lines = "cello|Instrument#Strings||section|yes", "yak|||none|yes", "fox|Yak||broader|yes"
    found = build(*lines)
    assert found["cello"] == found["yak"] == found["fox"] == ("pending", None)
    assert build(*lines, more=["--broader"])["cello"] == ("Instrument", "pending", "proposal")
    assert rows()["cello"]["texts"] == ["They are bowed."] and rows()["cello"]["confidence"] is None


def test_ours_are_used_unless_the_matcher_is_wanted_alone(cli):
    write_dump("dump.xml", PAGES, "enwiki")
    Path("classes.txt").write_text("n02119022\nn02992211\n")
    Path("list.csv").write_text("n02992211, Cello\n")
    build = ("build", "--dump", "dump.xml", "--classes", "classes.txt", "--offline", "--workers", 1)
    cli(*build, "--correspondences", "list.csv")
    assert [row["chosen_by"] for row in rows().values()] == ["proposal and matcher", "list"]
    assert "proposals are **model-labelled**" in card()
    cli(*build, "--correspondences", "none")
    assert "proposals are **model-labelled**" not in card()


def test_every_class_has_a_line():
    assert bundled_proposals().keys() == usual_splits().keys()


def test_a_file_needs_only_classes_and_titles():
    Path("p.csv").write_text("\ufeffName;Title\r\nyak; Yak#Wild \r\n")
    assert read_proposals(Path("p.csv")) == {"yak": Proposal(("Yak",), "section", False, "Wild")}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("yak|Yak||sme|yes", "relations"),
        ("yak|Yak||none|yes", "takes none"),
        ("yak|Yak||section|yes", "go together"),
        ("yak|Yak||same|maybe", "yes or no"),
        ("yak|Yak||same|yes\nyak|Ox||same|yes", "another proposal"),
    ],
)
def test_a_faulty_line_is_named(line, cause):
    Path("p.tsv").write_text(HEADER + line.replace("|", "\t"))
    with pytest.raises(Error, match=f"line .*{cause}"):
        read_proposals(Path("p.tsv"))
