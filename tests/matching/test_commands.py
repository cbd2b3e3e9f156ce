"""show and evaluate."""

import json
from pathlib import Path

import pytest

import imagenet_wiki
from imagenet_wiki.classes.alignments import read_alignment
from imagenet_wiki.support.messages import Error
from tests.made_dumps import write_classes, write_dump
from tests.matching.world import BIRD, CRANE

TENCH, KITE, SORREL, ZEBRA = "n01440764", "n01608432", "n02389026", "n02391049"
TIGER, HEN, LEMON, JAGUAR = "n02129604", "n01514859", "n07749582", "n02128925"
REFERENCE = f"""
{TENCH}, Tinca tinca
{KITE}, Kite
{SORREL}, -
{LEMON}, Citrus limon
{JAGUAR}, Jaguar (film)
{TIGER}, Missing, Tiger
{HEN}, Chicken
n00000001, Not a class
"""


@pytest.fixture
def build(cli):
    Path("reference.csv").write_text(REFERENCE)
    return lambda *more: cli("build", "--dump", "sample", "--offline", "--workers", 1, *more)


def test_the_sample_proves_the_filter_and_leaves_some_classes(cli, build):
    build()
    total = json.loads(cli("status", "--json").stdout)["total"]
    assert total["pending"] >= 3 and total["unmatched"] >= 1 and total["automatic"] >= 25
    screen = " ".join(cli("show", "zebra").stdout.split())
    assert "status automatic: Zebra" in screen and "categories Equines" in screen
    assert "its first sentence has words of the class's definition (+" in screen
    assert "every candidate starts at this score (-" in screen and "_" not in screen
    assert "Rejected: Zebra (Moonlit Plains)" in screen
    assert "a work: it is in Category:Moonlit Plains > Picture books" in screen


def test_show_as_json_and_in_python(cli, build):
    build()
    shown = json.loads(cli("show", KITE, "--json").stdout)
    assert [c["title"] for c in shown["candidates"]] == ["Kite (bird)", "Kite"]
    assert shown["candidates"][0]["category_path"] == ["Birds of prey"]
    assert imagenet_wiki.show("kite").candidates[0].evidence == shown["candidates"][0]["evidence"]
    assert "2 classes are named 'crane'" in cli("show", "crane", code=1).stderr
    assert "no page was found" in cli("show", "wasp's nest").stdout


def test_the_papers_rule_on_the_sample(build):
    build("--method", "paper")
    assert imagenet_wiki.show("n03126707").titles == ("Crane (machine)",)
    assert imagenet_wiki.show("jaguar").rejected[0].rejected == "it is in Category:1987 films"
    assert imagenet_wiki.show("sorrel").titles == ("Sorrel (horse)",)


def test_a_pages_text_cannot_act_on_the_terminal(cli):
    write_dump("dump.xml", {"Crane": BIRD.replace("family", "[red] &#x202e;\x9b2J family")})
    write_classes("classes.csv", [("c", *CRANE[:2], "train", "")])
    options = ("--classes", "classes.csv", "--correspondences", "none", "--workers", 1)
    cli("build", "--dump", "dump.xml", *options)
    screen = cli("show", "c").stdout
    assert "[red]" in screen and "\x9b" not in screen and "\u202e" not in screen


@pytest.mark.parametrize("imported", ["none", "reference.csv"])
def test_evaluate_scores_the_matcher_and_not_the_imported_titles(cli, build, imported):
    build("--correspondences", imported)
    result = json.loads(cli("evaluate", "--against", "reference.csv", "--json").stdout)
    assert list(result["scores"]) == ["train", "validation", "total"]
    assert result["scores"]["total"] == {
        **{"classes": 5, "first": 3, "among_ten": 4, "automatic": 4, "automatic_right": 2},
        **{"no_article": 1, "no_article_automatic": 1, "absent": 1, "absent_automatic": 1},
        **{"top1": 0.6, "top10": 0.8, "coverage": 0.8, "precision": 0.4},
        "precision_with_absent": 0.3333,
    }
    assert {d["wnid"]: d["problem"] for d in result["differences"]} == {
        KITE: "ranked lower",
        SORREL: "no article",
        LEMON: "not in the source",
        JAGUAR: "rejected",
    }
    last = result["curves"]["total"][-1]
    assert (last["coverage"], last["precision"]) == (1, 0.5)


def test_evaluate_prints_differences_and_plots(cli, build):
    build()
    screen = cli("evaluate", "--against", "reference.csv", "--plot", "plots/p.png").stdout
    assert "kite: ours Kite (bird) (automatic" in screen and "theirs Kite (ranked lower)" in screen
    assert Path("plots/p.png").read_bytes().startswith(b"\x89PNG")
    refusal = cli("evaluate", "--against", "reference.csv", "--plot", "reference.csv", code=1)
    assert "end the name in .png" in refusal.stderr
    assert Path("reference.csv").read_text() == REFERENCE


def test_evaluate_explains_what_it_cannot_do(cli, build):
    assert "no finished build" in cli("evaluate", "--against", "reference.csv", code=1).stderr
    build()
    assert "no such file" in cli("evaluate", "--against", "gone.csv", code=1).stderr
    Path("other.csv").write_text("n00000001, Thing\n")
    assert "none of the classes" in cli("evaluate", "--against", "other.csv", code=1).stderr
    Path("none.csv").write_text(f"{HEN}, -\n")
    assert imagenet_wiki.evaluate("none.csv", plot="p.svg").scores["total"].precision is None


@pytest.mark.parametrize(
    "text",
    [
        "1440764\ttench\t7#Tinca_tinca#100.0\n288000\tdressage\t8#Paris,_Texas#83.33\n",
        "\ufeffoffset;lemma;page\r\n01440764;tench;7#Tinca_tinca#100,0\r\n;;\r\n"
        '288000;dressage;"8#Paris,_Texas#83,33"',
    ],
)
def test_fernandos_format(text):
    Path("f.tsv").write_text(text, encoding="utf-8", newline="")
    assert read_alignment("f.tsv") == {TENCH: ("Tinca tinca",), "n00288000": ("Paris, Texas",)}


def test_a_broken_line_of_fernandos_format_is_named():
    Path("f.tsv").write_text("1440764\ttench\t7#Tench#100.0\n288000\tdressage\n")
    with pytest.raises(Error, match="line 2"):
        read_alignment("f.tsv")


def test_fernandos_real_file(shared_data):
    alignment = read_alignment(shared_data / "alignments" / "fernando.tsv")
    assert len(alignment) == 942 and alignment["n00440382"] == ("Long jump",)
