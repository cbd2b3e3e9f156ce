"""The lock file, `rebuild`, and the config `1k`."""

import json
import shutil
from pathlib import Path

import pyarrow.parquet as pq
import pytest
import yaml

import imagenet_wiki
from imagenet_wiki.dataset import lock
from tests.helpers import REPOSITORY, files_in
from tests.made_dumps import write_dump
from tests.review import world
from tests.review.world import COSY, CRANE, SORREL
from tests.sources.hosting import card

LOCK = Path("first/imagenet-wiki.lock")


@pytest.fixture
def first(cli):
    world.build()
    cli("decide", CRANE, "Crane (bird)#Dance")
    cli("decide", SORREL, "--none")
    cli("decide", COSY, "Tea warmer", "--broader")
    cli("export", "--best-guess", "--out", "first", "--workers", 1)
    for folder in (".imagenet-wiki", "curation"):
        shutil.rmtree(folder)
    Path("classes.csv").unlink()
    return lambda *more, **code: cli("rebuild", *more, "--workers", 1, "--offline", **code)


def test_the_lock_file_and_the_dump_give_the_same_bytes(first):
    shutil.copy(LOCK, "alone.lock")
    first("alone.lock", "--dump", "dump.xml")
    assert files_in("imagenet-wiki") == files_in("first")
    assert str(Path.cwd()) not in LOCK.read_text()


def test_another_source_is_named_and_nothing_is_written(first):
    pages = dict(world.PAGES) | {"Tench": "Vandalised.", "Tea warmer": ("Other.", 77)}
    write_dump("other.xml", {t.replace("Crane (m", "Derrick (m"): p for t, p in pages.items()})
    said = first("first", "--dump", "other.xml", code=1).stderr
    assert "Crane (machine): the source does not have it" in said
    assert "Tea warmer: the source has revision 1077" in said and "Tench: revision 1007" in said
    assert not Path("imagenet-wiki").exists()
    assert "--dump PATH" in first("first", code=1).stderr


def test_another_versions_rendering_is_written_and_named(first, monkeypatch):
    monkeypatch.setattr(lock, "__version__", "9.0")
    write_dump("dump.xml", world.PAGES | {"Tench": "As version 9 would render it."})
    before = files_in("first")
    assert "left as it is" in first("first", "--dump", "dump.xml", "--out", "first", code=1).stderr
    said = first("first", "--dump", "dump.xml", code=1).stderr
    assert "Tench: revision" in said and "other versions" in said and files_in("first") == before
    first("imagenet-wiki", "--dump", "dump.xml", "--out", "again")


@pytest.mark.parametrize("damage", ["{", "[]", '{"format": 1}', '{"format": 99}'])
def test_a_damaged_lock_is_refused(cli, damage):
    Path("x.lock").write_text(damage)
    assert "imagenet-wiki" in cli("rebuild", "x.lock", code=1).stderr
    assert "no lock file" in cli("rebuild", ".", code=1).stderr


def test_the_sample_and_its_options(cli):
    cli("build", "--dump", "sample", "--out", "first", "--workers", 1)
    cli("build", "--dump", "sample", "--out", "other", "--workers", 1, "--threshold", 0.751)
    assert "| `threshold` | 0.751 |" in card("other")
    assert len(json.loads(LOCK.read_text())["checksum"]) == 64
    cli("rebuild", "first", "--offline", "--workers", 1)
    assert files_in("imagenet-wiki") == files_in("first")


def test_ilsvrc_is_one_table_in_the_order_of_its_labels(cli):
    cli("build", "--dump", "sample", "--classes", "1k", "--offline", "--workers", 1)
    table = pq.read_table("imagenet-wiki/1k")
    assert table["label"].to_pylist() == list(range(1000))
    assert table["names"][0][0].as_py() == "tench"
    cli("build", "--dump", "sample", "--workers", 1, "--force")
    assert not Path("imagenet-wiki/1k").exists()


def test_the_citation_has_this_version():
    cited = yaml.safe_load((REPOSITORY / "CITATION.cff").read_text())
    assert cited["version"] == imagenet_wiki.__version__


@pytest.mark.parametrize("damage", ["cut", "deleted", "no card", "other lock"])
def test_an_exports_own_files_are_opened_before_they_are_called_the_same(first, damage):
    before, path = files_in("first"), next(Path("first/data").iterdir())
    if damage == "cut":
        path.write_bytes(path.read_bytes()[:100])
    elif damage == "deleted":
        path.unlink()
    elif damage == "no card":
        (path := Path("first/README.md")).unlink()
    else:
        LOCK.write_text(LOCK.read_text().replace('"checksum": ""', '"checksum": "1"'))
        path = Path("README.md")
    assert path.name in first("first", "--dump", "dump.xml", code=1).stderr
    if damage in ("cut", "deleted"):
        first("first", "--dump", "dump.xml", "--out", "first")
        assert files_in("first") == before


@pytest.mark.parametrize(
    "place, value",
    [
        (["files"], {}),
        (["files", "default", "train"], "../elsewhere"),
        (["classes"], []),
        (["classes", 0, "names"], []),
        (["classes", 0, "names"], [7]),
        (["classes", 0, "gloss"], None),
        (["classes", 0, "split"], "other"),
        (["classes", 0, "position"], "first"),
        (["choices", CRANE, "sections"], ["a", "b"]),
        (["options"], {}),
        (["versions"], {}),
        (["origin", "markup"], "html"),
    ],
)
def test_a_lock_that_was_edited_by_hand_is_refused(cli, place, value):
    released = REPOSITORY / "tests/released/4211b5e/export/imagenet-wiki.lock"
    part = record = json.loads(released.read_text().replace("n02012849", CRANE))
    for key in place[:-1]:
        part = part[key]
    part[place[-1]] = value
    Path("x.lock").write_text(json.dumps(record))
    assert "is damaged (" in cli("rebuild", "x.lock", "--offline", code=1).stderr
    assert not Path("imagenet-wiki").exists()
