import json
import re
from pathlib import Path

import datasets
import pytest
from huggingface_hub import DatasetCard

import imagenet_wiki
from imagenet_wiki.dataset import writing
from tests.helpers import files_in
from tests.made_dumps import dump_xml, write_classes, write_dump

PAGES = {
    "Okapi": "The okapi browses.\n== Description ==\nIts legs are white.\n[[Category:Giraffes]]",
    "Forest giraffe": "#REDIRECT [[Okapi]]",
    "Ladle": "A '''ladle''' is a deep spoon.",
    "Tangle": "{{a|" * 200_000,
}
CLASSES = [
    ("okapi", "okapi", "a forest mammal", "train", "animal"),
    ("twin", "atti", "the same mammal", "train"),
    ("n03633091", "ladle", "a deep spoon", "train"),
    ("tangle", "tangle", "a knot", "train"),
    ("none", "xyzzy", "nothing", "test"),
    ("gone", "plugh", "nothing either", "test"),
]
LIST = "okapi, Forest giraffe, Okapi, Lost\ntwin, Okapi\ntangle, Tangle\nnone, -\ngone, Gone\n"


def build(pages=PAGES, dump="dump.xml", **options):
    if pages:
        write_dump(dump, pages)
    Path("list.csv").write_text(LIST)
    classes = write_classes("classes.csv", CLASSES)
    options = {"correspondences": "list.csv", "best_guess": True, "workers": 1, **options}
    return imagenet_wiki.build(dump, classes=classes, offline=True, **options)


@pytest.fixture
def load(monkeypatch):
    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    return lambda *config: datasets.load_dataset("imagenet-wiki", *config, cache_dir="hf")


def test_both_configs_load(load):
    report = build()
    classes = load()
    assert {split: rows.num_rows for split, rows in classes.items()} == {"train": 4, "test": 2}
    okapi = classes["train"][0]
    assert okapi.pop("visual_texts")[0].endswith("Its legs are white.")
    assert "Its legs are white." in okapi.pop("texts")[0]
    assert "okapi" in okapi.pop("prompts")[0]
    assert set(okapi.pop("prompt_sources")) == {"name"}
    assert okapi == {
        "name": "okapi",
        "inferred_by": None,
        "wikidata_ids": [],
        "scientific_name": None,
        "taxonomy": None,
        "image_urls": [],
        "chosen_by": "list",
        "wnid": "okapi",
        "names": ["okapi"],
        "gloss": "a forest mammal",
        "group": "animal",
        "label": None,
        "titles": ["Okapi"],
        "abstracts": ["The okapi browses."],
        "urls": ["https://test.invalid/w/index.php?title=Okapi&oldid=1001"],
        "page_ids": [1],
        "revision_ids": [1001],
        "status": "published",
        "position": 0,
        "ancestors": ["animal"],
        "confidence": None,
        "relations": ["same"],
    }
    assert classes["train"][2]["label"] == 618
    assert [(row["status"], row["texts"]) for row in classes["test"]] == [
        ("published", []),
        ("unmatched", []),
    ]
    assert report.missing_titles == {"gone": ["Gone"], "okapi": ["Lost"]}
    assert list(report.skipped_pages) == ["Tangle"]

    articles = load("articles")
    assert list(articles) == ["train"]
    row = articles["train"][1]
    assert (row["wnids"], row["categories"]) == (["okapi", "twin"], ["Giraffes"])
    assert row["sections"][1] == {
        "heading": "Description",
        "level": 2,
        "paragraphs": ["Its legs are white."],
    }


def test_a_second_export_is_what_loads_and_keeps_the_users_files(load):
    build()
    assert load()["train"][0]["abstracts"] == ["The okapi browses."]
    Path("imagenet-wiki/notes.txt").write_text("mine")
    build({**PAGES, "Okapi": "The '''okapi''' sleeps."})
    assert load()["train"][0]["abstracts"] == ["The okapi sleeps."]
    assert Path("imagenet-wiki/notes.txt").read_text() == "mine"
    assert len(list(Path("imagenet-wiki").rglob("*.parquet"))) == 4


def test_the_same_inputs_give_the_same_bytes():
    build()
    build(out="again", work="other")
    assert files_in("again") == files_in("imagenet-wiki")


@pytest.mark.parametrize("name", ["README.md", "pyproject.toml", "data/train.parquet"])
def test_a_folder_that_no_export_made_is_refused_before_the_scan(name):
    path = Path("imagenet-wiki", name)
    path.parent.mkdir(parents=True)
    path.write_text("---\nlicense: mit\n---\nmine")
    with pytest.raises(imagenet_wiki.Error, match="--out"):
        build()
    assert list(files_in("imagenet-wiki")) == [name]
    assert not Path(".imagenet-wiki").exists()


def test_a_newer_format_is_not_overwritten():
    build()
    card = Path("imagenet-wiki/README.md")
    card.write_text(card.read_text().replace("format: 4", "format: 99"))
    with pytest.raises(imagenet_wiki.Error, match="newer"):
        imagenet_wiki.export()


def test_a_failed_export_leaves_the_old_one_whole(monkeypatch):
    build()
    before = files_in("imagenet-wiki")

    def full_disk(*args, **options):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(writing, "write_card", full_disk)
    for out in ("imagenet-wiki", "new"):
        with pytest.raises(OSError, match="No space"):
            imagenet_wiki.export(out=out)
    assert files_in("imagenet-wiki") == before
    assert not Path("new").exists()


@pytest.mark.parametrize(
    ("year", "licence"), [(b"2020", "cc-by-sa-3.0"), (b"2024", "cc-by-sa-4.0")]
)
def test_the_card_follows_the_source(year, licence):
    name = "[my](dump) {{ 7 }}.xml"
    Path(name).write_bytes(dump_xml(PAGES).replace(b"<timestamp>2020", b"<timestamp>" + year))
    build(None, name)
    card = DatasetCard.load("imagenet-wiki/README.md")
    assert card.data.license == licence
    assert r"\[my\](dump) {{ 7 }}.xml" in card.text
    assert re.search(r"\| test \| 1 \|( 0 \|)+ 1 \| 0 \|", card.text)


def test_later_commands_remember_the_build(cli):
    build()
    counts = json.loads(cli("status", "--json").stdout)
    assert (counts["test"]["unmatched"], counts["total"]["published"]) == (1, 4)
    result = cli("export", "--best-guess", "--out", "again")
    assert files_in("again") == files_in("imagenet-wiki")
    assert "lacks (2): Gone, Lost." in result.stdout
    assert "'Tangle'" in result.stderr
    assert 'load_dataset("again")' in result.stderr


def test_later_commands_say_when_there_is_no_build_to_remember(cli):
    assert "imagenet-wiki build" in cli("status", code=1).stderr
    build()
    write_dump("dump.xml", {"Other": "text"})
    assert "build` again" in cli("export", code=1).stderr
    Path("dump.xml").unlink()
    assert "no longer at" in cli("status", code=1).stderr
