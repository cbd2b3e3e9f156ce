"""No command loses a user's work, or gives a wrong row without a word."""

import bz2
import gzip
import json
import shutil
import subprocess
from pathlib import Path

import pyarrow.parquet as pq
import pytest

import imagenet_wiki
from imagenet_wiki.work_folder import holding
from tests.helpers import COMMAND, files_in
from tests.made_dumps import dump_xml, write_classes, write_dump

WORK, LOG, SORREL = Path(".imagenet-wiki"), Path("curation/samplewiki.jsonl"), "n02389026"
CLASSES = [
    ("cat", "jaguar", "a large spotted feline of tropical America", "train", "big cat; animal"),
    ("jeep", "jeep", "a car suitable for rough terrain", "train", "car; motor vehicle; artifact"),
]


@pytest.fixture
def sample(cli):
    cli("build", "--dump", "sample")


def rows():
    return {row["wnid"]: row for row in pq.read_table("imagenet-wiki/data").to_pylist()}


def build(cli, pages, listed="cat, Jaguar\n", **options):
    write_dump("dump.xml", pages)
    write_classes("classes.csv", CLASSES)
    Path("list.csv").write_text(listed)
    sources = ("--dump", "dump.xml", "--classes", "classes.csv", "--correspondences", "list.csv")
    return cli("build", *sources, "--offline", **options)


@pytest.mark.parametrize("name", ["report.json", "build.json", "matches.parquet", "lock"])
def test_a_users_file_in_the_work_folder_is_never_replaced(cli, name):
    Path("mine").mkdir()
    Path("mine", name).write_text('{"mine": 1}')
    assert name in cli("build", "--dump", "sample", "--work", "mine", code=1).stderr
    assert files_in("mine") == {name: b'{"mine": 1}'}


def test_a_users_folders_in_the_work_folder_stay(cli):
    Path("mine/index/vit-b16").mkdir(parents=True)
    Path("mine/index/vit-b16/a").write_text("a")
    cli("build", "--dump", "sample", "--work", "mine")
    cli("indexes", "--remove", "samplewiki.xml", "--work", "mine")
    cli("build", "--dump", "sample", "--work", "mine")
    assert Path("mine/index/vit-b16/a").read_text() == "a"


def test_a_plot_replaces_only_a_plot(cli, sample):
    Path("reference.csv").write_text("n02391049, Zebra\n")
    Path("photo.png").write_text("mine")
    evaluate = ("evaluate", "--against", "reference.csv", "--plot")
    assert "not a plot" in cli(*evaluate, "photo.png", code=1).stderr
    for name in ("plot.png", "plot.pdf") * 2:
        cli(*evaluate, name)


def test_each_dump_keeps_its_index_until_it_is_removed(cli):
    build(cli, {"Jaguar": "A cat."})
    assert "keeps its other indexes" in cli("ingest", "--dump", "sample").stderr
    cli("export")
    listed = json.loads(cli("indexes", "--json").stdout)
    assert sorted(entry["name"] for entry in listed) == ["dump.xml", "samplewiki.xml"]
    assert "It has: " in cli("indexes", "--remove", "other", code=1).stderr
    assert "dump.xml" in cli("indexes", "--remove", "samplewiki.xml").stdout
    assert len(imagenet_wiki.indexes()) == 1


@pytest.mark.parametrize(
    ("damaged", "kept"),
    [
        ("index/*/shards/*", 0),
        ("index/*/titles.*", 100),
        ("matches.parquet", 100),
        ("build.json", 5),
    ],
)
def test_a_damaged_cache_is_named_and_rebuilt(cli, sample, damaged, kept):
    before, path = files_in("imagenet-wiki"), next(WORK.glob(damaged))
    path.write_bytes(path.read_bytes()[:kept])
    assert "imagenet-wiki build" in cli("export", code=1).stderr
    cli("build", "--dump", "sample")
    cli("export")
    assert files_in("imagenet-wiki") == before


def test_an_export_that_waited_writes_the_build_that_it_waited_for(cli):
    build(cli, {"Jaguar": "A cat."})
    WORK.rename("newer")
    cli("build", "--dump", "sample", "--out", "sample")
    with holding(WORK):
        export = subprocess.Popen([*COMMAND, "export"], stderr=subprocess.PIPE, text=True)
        assert "Waiting" in export.stderr.readline()
        shutil.copytree("newer", WORK, dirs_exist_ok=True, ignore=shutil.ignore_patterns("lock"))
    export.communicate()
    assert list(rows()) == ["cat", "jeep"]


def test_the_curation_folder_is_remembered(cli):
    cli("build", "--dump", "sample", "--curation", "team")
    cli("decide", "sorrel", "--none")
    assert Path("team/samplewiki.jsonl").exists()
    for command in (["export"], ["build", "--dump", "sample"]):
        cli(*command)
        assert rows()[SORREL]["status"] == "reviewed"
    assert "no such folder" in cli("export", "--curation", "taem", code=1).stderr
    said = cli("build", "--dump", "sample", "--curation", "taem").stderr
    assert "fewer reviewed classes" in said and SORREL in said and "are in team" in said


def test_a_file_read_again_does_not_revert_a_correction_or_an_undo(cli, sample):
    Path("answers.csv").write_text("wnid,decision\nsorrel,Sorrel\ncosy,none\n")
    cli("decide", "--from", "answers.csv")
    cli("export", "--sheet", "sheet.csv")
    cli("decide", "sorrel", "Sorrel (horse)")
    cli("decide", "cosy", "--undo")
    before = LOG.read_bytes()
    for name in ("answers.csv", "sheet.csv"):
        assert "sorrel (Sorrel (horse)), cosy" in cli("decide", "--from", name).stderr
    assert LOG.read_bytes() == before


def test_a_file_can_be_edited_and_edited_back(cli, sample):
    for title in ("Sorrel", "Sorrel (horse)", "Sorrel"):
        Path("answers.csv").write_text(f"{SORREL}, {title}\n")
        cli("decide", "--from", "answers.csv")
        assert imagenet_wiki.show("sorrel").titles == (title,)


@pytest.mark.parametrize("joint", [b"\n\xef\xbb\xbf", b"\xef\xbb\xbf", b""])
def test_joined_logs_lose_nothing(cli, sample, joint):
    cli("decide", "cosy", "--none", "--note", '}{"format"')
    cli("decide", "sorrel", "Sorrel")
    LOG.write_bytes(b"\xef\xbb\xbf" + joint.join(LOG.read_bytes().splitlines()))
    assert "Warning" not in cli("export").stderr
    assert sum(row["status"] == "reviewed" for row in rows().values()) == 2


def test_git_attributes_that_a_full_disk_left_empty_are_mended(cli, sample):
    cli("decide", "cosy", "--none")
    LOG.with_name(".gitattributes").write_text("")
    cli("decide", "sorrel", "--none")
    assert "merge=union" in LOG.with_name(".gitattributes").read_text()


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("'''Jaguar''' may refer to:\n* [[Cats]]", "is a disambiguation page"),
        ("#REDIRECT [[Cats#Jaguar]]", "leads only to a section of Cats"),
        ("{{Infobox company}}\n'''Jaguar''' makes large cars, with a cat.", "is about a brand"),
        ("'''Jaguar''' is a British car brand.", "is about a brand"),
        ("'''Jaguar''' is a comedy.[[Category:1996 films]]", "is about a work"),
    ],
)
def test_a_listed_title_that_has_become_something_else_goes_to_the_queue(cli, text, reason):
    said = build(cli, {"Jaguar": text, "Cats": "Cats are felines."}).stdout
    assert f"cat: Jaguar {reason}" in said
    assert rows()["cat"]["status"] in ("pending", "unmatched") and not rows()["cat"]["texts"]
    assert "chosen before" in cli("review", "cat").stdout
    cli("decide", "cat", "Cats")
    assert "imported title does not fit" not in cli("export").stdout


def test_a_deliberate_choice_of_a_brand_or_a_broader_article_stays(cli):
    jeep = "{{Infobox company}}\n'''Jeep''' is a brand of off-road vehicles."
    pages = {"Jeep": jeep, "Panthera": "A genus.", "Jaguar (film)": "A film."}
    build(cli, pages, "cat, Panthera, Jaguar (film)\njeep, Jeep\n")
    assert [len(row["titles"]) for row in rows().values()] == [2, 1]


@pytest.mark.parametrize("text", ["{{excerpt|Cats}}", ""])
def test_a_page_without_text_is_named_and_gives_no_text(cli, text):
    result = build(cli, {"Jaguar": text})
    assert "'Jaguar': it renders to no text" in result.stderr and "0 of 2 classes" in result.stdout
    assert rows()["cat"]["texts"] == []


def test_a_dump_without_pages_is_refused(cli):
    assert "holds no articles" in build(cli, {}, code=1).stderr
    assert "holds no articles" in cli("ingest", "--dump", "dump.xml", code=1).stderr


def test_a_part_that_is_named_by_revisions_is_read_with_the_others():
    Path("parts").mkdir()
    for name in ("p1p200", "p201r1201r1201", "p202p300"):
        write_dump(f"parts/enwiki-2026-03-01-{name}.xml", {name.upper(): "Text."})
    assert imagenet_wiki.ingest("parts", workers=1)["articles"] == 3


@pytest.mark.parametrize("compress", [bz2.compress, gzip.compress], ids=["bz2", "gz"])
@pytest.mark.parametrize("padding", [b"\n", b"\r\n", b"\0" * 511, b"\0" * 2**22], ids=len)
def test_padding_after_a_whole_file_is_passed_over(compress, padding):
    Path("dump").write_bytes(compress(dump_xml({"Fox": "A fox."})) + padding)
    assert imagenet_wiki.ingest("dump", workers=1)["articles"] == 1


@pytest.mark.parametrize(
    "rules", ["a = " + "[" * 5000, "[" + "a." * 3000 + "a]", "threshold = " + "9" * 5000], ids=len
)
def test_a_monstrous_rules_file_is_refused(cli, rules):
    Path("rules.toml").write_text(rules)
    assert "rules.toml" in cli("build", "--dump", "sample", "--rules", "rules.toml", code=1).stderr
