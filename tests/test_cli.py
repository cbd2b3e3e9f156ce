import json
import re
import subprocess
import sys
from pathlib import Path

import pyarrow.parquet as pq
import pytest
import typer.main

import imagenet_wiki
from imagenet_wiki.classes.wordnet import DEBIAN_FOLDER
from imagenet_wiki.cli import app
from tests.helpers import REPOSITORY, require

PAGES = [REPOSITORY / "README.md", *sorted(REPOSITORY.glob("docs/*.md"))]


def commands(group=None, prefix=""):
    for name, command in (group or typer.main.get_command(app)).commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{prefix}{name} ")
        else:
            yield prefix + name, command


@pytest.mark.parametrize(("name", "command"), list(commands()), ids=dict(commands()))
def test_every_command_has_an_example_and_is_in_the_manual(cli, name, command):
    assert "<bool>" not in cli(*name.split(), "--help").stdout + cli("--help").stdout
    assert f"imagenet-wiki {name}" in command.help
    assert f"`{name}" in (REPOSITORY / "docs" / "commands.md").read_text()
    manual = "".join(page.read_text() for page in PAGES)
    flags = [flag for option in command.params for flag in option.opts if flag.startswith("--")]
    assert [flag for flag in flags if not re.search(rf"{flag}(?![\w-])", manual)] == []


@pytest.mark.parametrize("name", sorted(set(imagenet_wiki.__all__) - {"text"}))
def test_every_function_imports_and_is_in_the_manual(name):
    assert callable(getattr(imagenet_wiki, name))
    assert f"`{name}" in (REPOSITORY / "docs" / "python.md").read_text()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_manuals_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / (path or page.name)
        assert target.exists(), path
        headings = re.findall(r"(?m)^#+ (.*)", target.read_text()) if anchor else [""]
        assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "imagenet_wiki", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = set(re.findall(r"\| +(\w+)$", result.stderr, re.MULTILINE))
    assert "typer" in imported
    assert not imported & {"numpy", "pyarrow", "duckdb", "nltk", "datasets", "torch"}


def test_the_sample_needs_no_wordnet_and_says_what_to_do_next(cli, monkeypatch):
    monkeypatch.setattr("imagenet_wiki.meaning.loading.open_wordnet", None)
    result = cli("build", "--dump", "sample")
    assert 'load_dataset("imagenet-wiki")' in result.stderr
    assert "imagenet-wiki review" in result.stderr
    assert "made up" in Path("imagenet-wiki/README.md").read_text()
    titles = {row["wnid"]: row["titles"] for row in pq.read_table("imagenet-wiki/data").to_pylist()}
    assert (titles["n02012849"], titles["n03126707"]) == (["Crane (bird)"], ["Crane (machine)"])


def test_the_testbed_with_the_published_titles(cli, shared_data):
    require(DEBIAN_FOLDER.is_dir(), "needs Debian's wordnet-base")
    sources = ["--dump", shared_data / "testbed", "--correspondences", shared_data / "published"]
    report = json.loads(cli("build", *sources, "--offline", "--json").stdout)
    sizes = {split: sum(counts.values()) for split, counts in report["counts"].items()}
    assert sizes == {"train": 750, "validation": 250, "test": 500}
    rows = pq.read_table("imagenet-wiki/data").to_pylist()
    assert sum(row["status"] == "published" and all(row["texts"] or [""]) for row in rows) == 1262
    assert report["turned_down"] == {"n01753488": "Horned viper is a disambiguation page"}
    assert "Acrobatics" in report["missing_titles"]["n00434075"]
