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
    cli("build", "--dump", "sample", "--workers", 1)
    assert not Path("imagenet-wiki/1k").exists()


def test_the_citation_has_this_version():
    cited = yaml.safe_load((REPOSITORY / "CITATION.cff").read_text())
    assert cited["version"] == imagenet_wiki.__version__
