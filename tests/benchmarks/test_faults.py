"""Full disks, damaged files, absurd settings, and other people's files in the way."""

import errno
import json
import sqlite3
from pathlib import Path

import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image

from imagenet_wiki.benchmarks.cache import Cache
from imagenet_wiki.benchmarks.runs.journal import Journal
from tests.helpers import files_in

JOURNAL = Path("results/tuning.journal")
ENTRIES = [{"op_code": n, "said": '{"op_code"'} for n in range(3)]


def test_a_journal_torn_at_any_byte_keeps_its_whole_entries():
    Journal(JOURNAL).append_logs(ENTRIES)
    *earlier, last = JOURNAL.read_bytes().splitlines(keepends=True)
    whole = b"".join(earlier)
    for cut in range(len(whole)):
        kept = ENTRIES[: whole[:cut].count(b"\n")]
        JOURNAL.write_bytes(whole[:cut])
        Journal(JOURNAL).append_logs(ENTRIES[2:])
        assert list(Journal(JOURNAL).read_logs(0)) == kept + ENTRIES[2:]
        JOURNAL.write_bytes(whole[:cut] + last + last)  # Already written after.
        assert list(Journal(JOURNAL).read_logs(0)) == kept + 2 * ENTRIES[2:]


def test_an_open_journal_outlives_another_machines_torn_entry():
    mine = Journal(JOURNAL)
    mine.append_logs(ENTRIES[:1])
    assert list(mine.read_logs(0)) == ENTRIES[:1]
    with JOURNAL.open("ab") as file:
        file.write(b'{"op_code":4,"wor')
    mine.append_logs(ENTRIES[1:])
    assert list(mine.read_logs(1)) == ENTRIES[1:]


def test_a_search_goes_on_from_a_torn_journal(world, bench):
    bench("tune", "--trials", 2)
    JOURNAL.write_bytes(JOURNAL.read_bytes()[:-30] + JOURNAL.read_bytes().splitlines()[0] + b"\n")
    assert bench("tune", "--trials", 3)["trials"] == 3
    assert all(json.loads(line) for line in JOURNAL.read_text().splitlines())


def test_a_full_disk_while_caching_is_one_line_and_resumes(world, bench, monkeypatch):
    def connect(*arguments, real=sqlite3.connect, **options):
        database = real(*arguments, **options)
        database.execute("pragma max_page_count = 3")
        return database

    with monkeypatch.context() as patch:
        patch.setattr(sqlite3, "connect", connect)
        assert "No space left" in bench("run", fails=True)
        with pytest.raises(OSError) as caught:
            Cache(Path("work")).put({"big": np.zeros(10_000)})
        assert caught.value.errno == errno.ENOSPC
    assert bench("run")["top1"] > 30


@pytest.mark.parametrize("kept", [0, 0.5])
@pytest.mark.parametrize(("model", "name"), [("ridge", "*.sqlite"), ("grounded", "counts-*")])
def test_a_cut_cache_is_filled_again(world, bench, model, name, kept):
    before = bench("run", "--model", model)
    [path] = Path(".imagenet-wiki").rglob(name)
    path.write_bytes(path.read_bytes()[: int(kept * path.stat().st_size)])
    assert bench("run", "--model", model, "--results", "again") == before


@pytest.mark.parametrize("model", ["ridge", "eszsl", "simple"])
def test_features_that_tell_no_images_apart_are_refused(world, bench, model):
    lengths = np.abs(world.features[:, :1]) + 1
    for features, cause in [(0 * world.features, "same features"), (lengths, "image_scaling=root")]:
        np.savez("features.npz", features=features, wnids=world.wnids)
        assert cause in bench("run", "--model", model, fails=True)
    assert bench("run", "--model", model, "--set", "image_scaling=zscore")["top10"] > 0


@pytest.mark.parametrize(
    ("arrays", "cause"),
    [
        ({"format": "one"}, "not a version number"),
        ({"format": [1, 2]}, "not a version number"),
        ({"format": np.nan}, "not a version number"),
        ({"format": "2"}, "newer"),
        ({"format": "1"}, None),
        ({"notes": np.array([{}])}, None),
        ({"wnids": np.array([{}])}, "or they are pickled"),
        ({"features": "none"}, "of shape ()"),
    ],
)
def test_an_odd_npz_is_read_or_named(world, bench, arrays, cause):
    np.savez("features.npz", **{"features": world.features, "wnids": world.wnids} | arrays)
    assert cause in bench("run", fails=True) if cause else bench("run")["top1"] > 30


@pytest.mark.parametrize(
    ("model", "setting", "cause"),
    [
        ("simple", "dimensions=100000000000", "65536"),
        ("simple", "rate=1e300", "may be over"),
        ("simple", f"batch={10**30}", "may be over"),
        ("simple", "epochs=100000000", "1000000"),
        ("cada-vae", "image_encoder=[8,100000000]", "65536"),
        ("cada-vae", "samples=100000000", "65536"),
        ("grounded", "layer=100000000", "65536"),
        ("ridge", "penalty=2020-13-45", "cannot read"),
        pytest.param("ridge", "penalty=" + "[" * 600, "cannot read", id="nested"),
    ],
)
def test_a_setting_past_its_limit_is_refused(world, bench, model, setting, cause):
    assert cause in bench("run", "--model", model, "--set", setting, fails=True)


def test_memory_that_cannot_be_had_is_one_line(world, bench, monkeypatch):
    import torch

    monkeypatch.setattr(torch.linalg, "solve", lambda *_: torch.empty(2**60, dtype=torch.uint8))
    assert "ran out of memory" in bench("run", fails=True)


def test_deeply_nested_files_are_named(cli):
    Path("results/runs").mkdir(parents=True)
    Path("results/runs/a.json").write_text("[" * 100_000)
    Path("deep.toml").write_text("title = " + "[" * 100_000)
    assert "not a result" in cli("bench", "report", code=1).stderr
    assert "not valid TOML" in cli("bench", "recipe", "deep.toml", "--features", "x", code=1).stderr


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("report", "results/report.md"),
        ("report", "results/report-top5.png"),
        ("recipe mine.toml --features features.npz", "results/mine.md"),
        ("encode --encoder tfidf --out features.npz", "features.npz"),
        ("features images --backbone resnet", "features.npz"),
    ],
)
def test_only_our_own_files_are_replaced(world, bench, cli, backbone, command, name):
    bench("run")
    bench("run", "--model", "eszsl")
    Path("mine.toml").write_text('title = "x"\nseeds = 1\n[[runs]]\nmodel = "grounded"')
    Path("images/a").mkdir(parents=True)
    Image.new("RGB", (9, 9)).save("images/a/a.jpg")
    if name.endswith(".png"):
        Figure().savefig(name)
    elif name != "features.npz":
        Path(name).write_text("My notes.")
    before, words = (files_in("results"), Path(name).read_bytes()), command.split()
    assert f"{name} may hold someone's work" in cli("bench", *words, code=1).stderr
    assert (files_in("results"), Path(name).read_bytes()) == before
    cli("bench", *words, "--force")
    cli("bench", *words)


@pytest.mark.parametrize("format, name", [("markdown", "report.md"), ("csv", "report.csv")])
def test_a_report_that_was_edited_is_kept(world, bench, cli, format, name):
    bench("run")
    cli("bench", "report", "--format", format)
    with Path("results", name).open("a") as report:
        report.write("My remark.\n")
    assert "--force" in cli("bench", "report", "--format", format, code=1).stderr
    assert Path("results", name).read_text().endswith("My remark.\n")
