"""The two promises: the last release's manual still holds, and what any release stored opens.

Each folder beside this file is named for a release's commit, which made it from the sample wiki.
The last release's interface.txt has the commands, flags, functions and keywords of its manual.
"""

import csv
import inspect
import json
import re
import shutil
from pathlib import Path

import datasets
import numpy as np
import optuna
import pyarrow.parquet as pq
import pytest
import typer.main
from PIL import Image

import imagenet_wiki
from imagenet_wiki import benchmarks
from imagenet_wiki.benchmarks.runs.saved import load_model
from imagenet_wiki.cli import app
from tests.benchmarks.world import write_resnet
from tests.helpers import files_in

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/export"))
LAST_RELEASE = Path(__file__).with_name("4211b5e")
MADE_UP = ("--dataset", "old/export", "--features", "made-up", "--encoder", "tfidf")
# What each release's log decides, and a note in it.
DECIDED = {
    "5cc3b81": {
        "n02389026": ("Sorrel (horse)",),
        "n02275773": ("Small tortoiseshell", "Large tortoiseshell"),
        "n03114379": (),
    },
    "f91b0a7": {
        "n02389026": ("Sorrel (horse)",),
        "n01514859": ("Chicken#Hens",),
        "n03114379": ("Teapot [broader]",),
        "n03710637": (),
        "n04398044": ("Teapot",),
        "n01608432": ("Kite (bird)",),
        "n12726670": ("Salix babylonica",),
    },
    "4211b5e": {
        "n02389026": ("Sorrel (horse)",),
        "n01514859": ("Chicken#Hens",),
        "n03114379": ("Teapot [broader]",),
        "n03710637": (),
    },
}
NOTES = {"5cc3b81": "both species", "f91b0a7": "no article of its own", "4211b5e": "the colour"}


def releases_with(name):
    """For a test of a kind of file that not every release stored."""
    found = [release for release in RELEASES if (release / name).exists()]
    assert found
    return pytest.mark.parametrize("release", found, ids=lambda folder: folder.name)


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    return request.param


@pytest.fixture
def old(release, isolated):
    return shutil.copytree(release, Path("old"))


def command_line(command, words):
    yield words
    yield from (f"{words} {flag}" for option in command.params for flag in option.opts)
    for name, below in getattr(command, "commands", {}).items():
        yield from command_line(below, f"{words} {name}")


def python_api(package):
    for name in package.__all__:
        yield (path := f"{package.__name__}.{name}")
        if inspect.isfunction(function := getattr(package, name)):
            yield from (f"{path}({p}=)" for p in inspect.signature(function).parameters)


def rows_of(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, skipinitialspace=True))


def reviewed(curation="curation"):
    choices = imagenet_wiki.open_workspace(curation=curation).choices()
    return {wnid: c.written for wnid, c in choices.items() if c.status == "reviewed"}


def test_all_that_the_last_manual_shows_is_still_there():
    offered = {
        *command_line(typer.main.get_command(app), "imagenet-wiki"),
        *python_api(imagenet_wiki),
    }
    offered.update(python_api(benchmarks))
    released = (LAST_RELEASE / "interface.txt").read_text().splitlines()
    assert len(released) > 300
    assert [line for line in released if line not in offered] == []


def test_results_keep_their_fields(cli):
    def missing(value, fields):
        return [field for field in fields.split() if not hasattr(value, field)]

    report = imagenet_wiki.build("sample")
    fields = "out counts with_text articles best_guess is_partial"
    assert not missing(report, f"{fields} missing_titles skipped_pages dropped_templates")
    workspace = imagenet_wiki.open_workspace()
    assert not missing(workspace.classes[0], "wnid names gloss split label group ancestors")
    assert not missing(workspace.matches["n02391049"], "candidates rejected automatic verdict")
    assert not missing(imagenet_wiki.decide("cosy", []), "decided unchanged notes")
    shown = json.loads(cli("show", "zebra", "--json").stdout)
    fields = "wnid names gloss split ancestors status titles automatic verdict candidates rejected"
    assert set(fields.split()) <= shown.keys()
    fields = "title confidence how opening category_path evidence rejected"
    assert set(fields.split()) <= shown["candidates"][0].keys()


def test_the_columns_keep_their_names_and_types(old):
    imagenet_wiki.build("sample")
    for config in ("data", "articles"):
        then, now = (
            pq.read_schema(next((folder / config).glob("train-*")))
            for folder in (old / "export", Path("imagenet-wiki"))
        )
        assert [now.field(name) for name in then.names] == list(then)


def test_the_log_gives_every_decision_and_is_only_added_to(release, old):
    [log] = (old / "curation").glob("*.jsonl")
    before, decided = log.read_bytes(), DECIDED[release.name]
    imagenet_wiki.build("sample", curation=log.parent)
    assert reviewed(log.parent) == decided
    imagenet_wiki.export_sheet("sheet.csv", curation=log.parent)
    assert NOTES[release.name] in Path("sheet.csv").read_text(encoding="utf-8")
    assert imagenet_wiki.undo_decision("cosy", curation=log.parent) == decided["n03114379"]
    assert log.read_bytes().startswith(before)


def test_a_decision_that_was_undone_and_then_accepted_in_bulk_is_automatic():
    imagenet_wiki.build("sample", curation=Path(__file__).with_name("5cc3b81") / "curation")
    maillot = imagenet_wiki.show("n03710637")
    assert (maillot.status, maillot.titles) == ("automatic", ("Leotard",))


def test_an_audit_keeps_its_sample_and_its_result():
    imagenet_wiki.build("sample", curation=Path(__file__).with_name("f91b0a7") / "curation")
    workspace = imagenet_wiki.open_workspace()
    audit = workspace.audit(workspace.choices())
    assert (audit.right, audit.checked) == (3, 3)


def test_the_export_loads_and_can_be_published_and_replaced(release, old, monkeypatch):
    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    loaded = datasets.load_dataset(str(old / "export"), cache_dir="hf")
    assert sum(map(len, loaded.values())) == 35
    planned = imagenet_wiki.publish("lab/old", out=old / "export", dry_run=True)
    assert planned.files.keys() == files_in(old / "export").keys()
    report = imagenet_wiki.build("sample", out=old / "export", curation=old / "curation")
    assert sum(report.with_text.values()) >= 32
    assert imagenet_wiki.diff(release / "export", old / "export").classes == 35


def test_a_record_is_reported_and_its_run_is_not_repeated(old, cli):
    [path] = (old / "results" / "runs").iterdir()
    before, results = path.read_bytes(), ("--results", old / "results", "--json")
    [row] = json.loads(cli("bench", "report", "--analysis", "confusion", *results).stdout)
    assert row["top5"] == json.loads(before)["scores"]["unseen"]["top5"]
    again = cli("bench", "run", *MADE_UP, "--model", "ridge", *results)
    assert "already in" in again.stderr and json.loads(again.stdout)["runs"] == [path.stem]
    assert path.read_bytes() == before


def test_a_search_goes_on_from_its_journal(old, cli):
    journal = old / "results" / "tuning.journal"
    before = journal.read_bytes()
    search = ("--model", "eszsl", "--trials", 3, "--results", journal.parent, "--json")
    result = cli("bench", "tune", *MADE_UP, *search)
    assert re.findall(r"Trial (\d+)", result.stderr) == ["2"]
    assert journal.read_bytes().startswith(before)
    backend = optuna.storages.journal.JournalFileBackend(str(journal))
    study = optuna.load_study(study_name=None, storage=optuna.storages.JournalStorage(backend))
    assert len(study.trials) == 3


def test_the_sheet_is_read_back(old):
    imagenet_wiki.build("sample")
    imagenet_wiki.decide_from(old / "sheet.csv")
    assert reviewed() == reviewed(old / "curation")


def test_the_list_serves_a_build_and_a_decision(old):
    listed = {
        wnid: tuple(t for t in titles if t != "-") for wnid, *titles in rows_of(old / "list.csv")
    }
    imagenet_wiki.build("sample", correspondences=old / "list.csv")
    choices = imagenet_wiki.open_workspace().choices()
    assert {w: c.titles for w, c in choices.items() if c.status == "published"} == listed
    assert imagenet_wiki.decide_from(old / "list.csv").decided == listed


@releases_with("rules.toml")
def test_the_rules_file_is_still_valid(old):
    assert imagenet_wiki.build("sample", rules=old / "rules.toml").articles > 25


@releases_with("recipe.toml")
def test_the_recipe_still_runs(old, cli):
    page = cli("bench", "recipe", old / "recipe.toml", *MADE_UP[:4], "--seeds", 1).stdout
    assert "cosine" in page


@releases_with("model.npz")
def test_the_saved_model_gives_the_scores_of_its_weights_and_classifies_a_picture(old):
    stored, model = np.load(old / "model.npz"), load_model(old / "model.npz")
    features = np.random.default_rng(0).random((5, 64), np.float32)
    roots = np.sqrt(features) / np.sqrt(features.sum(1, keepdims=True))
    scaled = (roots - stored["mean"]) * stored["factor"]
    expected = scaled @ stored["0.weight"].T + stored["0.bias"]
    assert model.scores(features).numpy() == pytest.approx(expected, abs=1e-4)

    Image.new("RGB", (40, 40), "brown").save("hen.png")
    backbone = write_resnet("resnet", dimensions=64)
    [picture] = benchmarks.predict(old / "model.npz", "hen.png", top=20, backbone=backbone)
    hen = next(guess for guess in picture.classes if guess.name == "hen")
    assert (len(picture.classes), hen.titles) == (9, ["Chicken"])


@releases_with("prompts.json")
def test_the_prompts_file_gives_each_class_its_sentences(old, cli):
    runs = [
        cli("bench", "run", *MADE_UP, "--model", "ridge", "--text", text, "--json")
        for text in (old / "prompts.json", "prompts")
    ]
    from_file, from_column = (json.loads(run.stdout) for run in runs)
    assert "no prompts for" not in runs[0].stderr and "not used" not in runs[0].stderr
    assert from_file["top5"] == from_column["top5"]


@releases_with("export/imagenet-wiki.lock")
@pytest.mark.parametrize("export", ["export", "own/export"])
def test_the_lock_gives_the_same_bytes(old, export):
    names = imagenet_wiki.rebuild(old / export, out="again", workers=1)
    then, now = files_in(old / export), files_in("again")
    assert set(names) == then.keys() - {"README.md"}
    assert [name for name in names if then[name] != now[name]] == []


@releases_with("export/imagenet-wiki.lock")
def test_the_lock_alone_gives_the_same_articles_in_todays_format(old):
    shutil.copy(old / "export/imagenet-wiki.lock", ".")
    with pytest.raises(imagenet_wiki.Error, match="Wrote again from the same revisions"):
        imagenet_wiki.rebuild("imagenet-wiki.lock", out="again", workers=1)
    changes = imagenet_wiki.diff(old / "export", "again")
    assert not (changes.lost or changes.changed or changes.edited or changes.status)
    assert "imagenet-wiki.lock" in imagenet_wiki.rebuild("again", out="once-more", workers=1)


@releases_with("proposals.csv")
def test_the_proposals_are_weighed(old):
    imagenet_wiki.build("sample", proposals=old / "proposals.csv")
    sorrel = imagenet_wiki.open_workspace().choices()["n02389026"]
    assert sorrel.titles == ("Sorrel (horse)",) and "proposal" in sorrel.chosen_by


@releases_with("curation/prompts.json")
def test_the_users_prompts_replace_ours(old):
    imagenet_wiki.build("sample", curation=old / "curation")
    imagenet_wiki.export_prompts("prompts.json")
    own = json.loads((old / "curation/prompts.json").read_text())
    assert json.loads(Path("prompts.json").read_text())["zebra"] == own["zebra"]


@releases_with("own")
@pytest.mark.parametrize("kind", [None, "bird", "animal"])
def test_the_decisions_on_a_users_own_list_hold(old, kind):
    own = old / "own"
    folders = {"curation": own / "curation", "out": own / "export"}
    imagenet_wiki.build("sample", classes=own / "birds.csv", kind=kind, **folders)
    assert reviewed(own / "curation") == {"1": ("Crane (bird)",), "2": ()}
