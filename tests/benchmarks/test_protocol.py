import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
import pytest
import torch

from imagenet_wiki.benchmarks.models import find_model
from imagenet_wiki.benchmarks.registry import MODELS
from tests.benchmarks.world import IMAGES

TRAINED = [name for name in MODELS if find_model(name).trains]


def records():
    return [json.loads(path.read_text()) for path in sorted(Path("results/runs").iterdir())]


@pytest.fixture
def tasks(monkeypatch):
    """What each model was given to train on."""
    given = []

    def spying(name):
        def fit(task, settings):
            given.append(task)
            return find_model(name).fit(task, settings)

        return replace(find_model(name), fit=fit)

    monkeypatch.setattr("imagenet_wiki.benchmarks.runs.fitting.find_model", spying)
    return given


@pytest.mark.parametrize("model", TRAINED)
def test_every_model_learns(world, bench, model):
    result = bench("run", "--model", model)
    assert result["top1"] > 30  # Chance is 6.25.
    assert result["top1"] <= result["top5"] <= result["top10"]
    assert (result["seen_classes"], result["unseen_classes"]) == (48, 16)


@pytest.mark.parametrize("scaling", ["root", "zscore"])
@pytest.mark.parametrize(
    ("split", "unseen"), [("validation", ("validation", "test")), ("test", ("test",))]
)
def test_unseen_images_reach_neither_training_nor_scaling(
    world, bench, tasks, split, unseen, scaling
):
    options = ("--eval", split, "--set", f"image_scaling={scaling}")
    before = bench("run", *options)
    spoilt = world.images_of(*unseen)
    world.features[spoilt] = np.random.default_rng(0).normal(50, 9, world.features[spoilt].shape)
    world.write()
    after = bench("run", *options)
    assert after["top1"] < before["top1"]
    assert len(tasks[0].images) == (~spoilt).sum()
    assert torch.equal(tasks[0].images, tasks[1].images)
    assert torch.equal(tasks[0].texts, tasks[1].texts)


def test_no_test_image_reaches_the_training_or_the_offset_of_a_generalized_run(world, bench, tasks):
    before = bench("run", "--generalized")
    *rehearsals, real = tasks
    assert len(real.images) == 48 * IMAGES * 4 // 5
    assert sum(len(task.texts) - task.seen for task in rehearsals) == 48
    assert {len(task.texts) for task in rehearsals} == {48}
    world.features[1::5] *= -1
    world.features[world.images_of("validation")] *= -1
    world.write()
    after = bench("run", "--generalized")
    assert after["seen_top5"] < 5 < before["seen_top5"]
    assert torch.equal(tasks[-1].images, real.images)
    assert after["calibrated"]["offset"] == before["calibrated"]["offset"]


def test_holdout_reads_only_training_classes_and_holds_each_out_once(world, bench):
    world.features[world.images_of("validation", "test")] = np.nan  # Reading one is an error.
    world.write()
    result = bench("run", "--eval", "holdout", "--seeds", 3)
    assert (result["seen_classes"], result["unseen_classes"]) == (32, 16)
    held = pq.read_table("results/classes")["wnid"].to_pylist()
    assert sorted(held) == [row["wnid"] for row in world.of("train")]


def test_a_class_without_text_counts_as_zero(world, bench):
    for row in world.of("validation")[:4] + world.of("train")[:3]:
        row.update(titles=[], texts=[], abstracts=[], visual_texts=[])
    world.write()
    result = bench("run")
    assert (result["seen_classes"], result["unseen_without_text"]) == (45, 4)
    assert any("0 for 4 of the 16 unseen" in caveat for caveat in result["caveats"])
    assert result["top5"] == pytest.approx(records()[0]["scores"]["with text"]["top5"] * 12 / 16)


def test_joined_texts_cover_a_class_that_lacks_one(world, bench):
    world.of("validation")[0].update(titles=[], texts=[], abstracts=[], visual_texts=[])
    world.write()
    assert bench("run", "--text", "article", "--text", "gloss")["unseen_without_text"] == 0
    assert [spec["text"] for spec in records()[0]["setup"]["inputs"]] == ["article", "gloss"]


def test_a_record_says_what_gave_it_and_names_no_path(world, bench, tmp_path):
    bench("run", "--encoder", tmp_path / "glove.txt", "--features", tmp_path / "features.npz")
    (record,) = records()
    setup = record["setup"]
    assert (record["format"], record["seed"]) == (1, 0)
    assert (setup["dataset"]["name"], setup["features"]["name"]) == (
        "imagenet-wiki",
        "features.npz",
    )
    assert (setup["inputs"][0]["encoder"], setup["settings"]["penalty"]) == ("glove.txt", 0.1)
    assert str(tmp_path) not in json.dumps(record)


def test_finished_runs_are_not_repeated_until_something_changes(world, bench, tasks):
    first = bench("run", "--model", "simple", "--seeds", 2)
    assert bench("run", "--model", "simple", "--seeds", 3)["runs"][:2] == first["runs"]
    assert len(tasks) == 3
    bench("run", "--model", "simple", "--set", "epochs=2")
    world.rows[0]["texts"] = ["It is red."]
    world.write()
    bench("run", "--model", "simple")
    assert len(tasks) == 5


def test_a_seed_decides_the_result_and_seeds_have_a_spread(world, bench):
    options = ("--model", "simple", "--set", "epochs=1", "--seeds", 3)
    result = bench("run", *options)
    assert result == bench("run", *options, "--results", "again")
    scores = [record["scores"]["unseen"]["top1"] for record in records()]
    assert result["top1_std"] == pytest.approx(np.std(scores, ddof=1), abs=1e-3)
    assert result["top1_std"] > 0


@pytest.mark.parametrize(
    ("options", "caveat"),
    [
        (["--backbone-saw", "ilsvrc"], "trained on 16 of the 16 unseen classes"),
        (["--backbone-saw", "21k", "--eval", "test"], "trained on 12 of the 12"),
        ([], "probably optimistic"),
        (["--features", "made-up"], "made up"),
        (["--backbone-saw", "ilsvrc", "--eval", "test"], None),
        (["--backbone-saw", "none"], None),
    ],
)
def test_records_say_when_the_backbone_knew_the_classes(world, bench, options, caveat):
    bench("run", *options)
    said = records()[0]["caveats"]
    assert caveat in said[0] if caveat else said == []


def test_unseen_classes_without_images_are_left_out_and_said(world, bench):
    world.wnids[world.wnids == world.of("test")[0]["wnid"]] = "n99999999"
    world.write()
    assert "a choice among 11" in bench("run", "--eval", "test")["caveats"][0]


def test_leaving_out_a_group_and_its_control_drop_as_many(world, bench, tasks):
    world.features[:, 0] = [int(wnid[1:]) % 4 == 1 for wnid in world.wnids]  # Marks the animals.
    world.write()
    options = ("--leave-out", "animal", "--set", "image_scaling=raw")
    assert bench("run", *options)["seen_classes"] == 36
    assert bench("run", *options, "--control")["seen_classes"] == 36
    assert [task.images[:, 0].sum() for task in tasks] == [0, 12 * IMAGES]


def test_overlap_subsets_leave_out_what_a_seen_class_shares(world, bench):
    same, partly, named = world.of("validation")[:3]
    same["titles"] = ["Thing 0"]
    partly["titles"] = ["Thing 1", "Another"]
    named["names"] = ["THING2"]
    world.write()
    bench("run")
    left = {name: scores["classes"] for name, scores in records()[0]["scores"].items()}
    assert left["without same articles"] == left["without a shared name"] == 15
    assert left["without a shared article"] == 14


def test_the_ilsvrc_split_trains_on_the_classes_outside_it(world, bench):
    result = bench("run", "--model", "grounded", "--eval", "ilsvrc", "--images-per-class", 4)
    assert (result["seen_classes"], result["unseen_classes"]) == (12, 64)
    assert records()[0]["training_images"] == 48


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--model", "cada-vae", "--set", "rate=1000"], "loss diverged"),
        (["--set", "epoch=3"], "there is no epoch"),
        (["--set", "penalty=-1"], "penalty cannot be -1"),
        (["--set", "penalty"], "NAME=VALUE"),
        (["--model", "svm"], "simple, cada-vae"),
        (["--text", "poem"], "'names+gloss'"),
        (["--eval", "train"], "'validation'"),
        (["--text", "names"], "words that are known"),
        (["--dataset", "."], "not an exported dataset"),
        (["--encoder", "missing.txt"], "no such file"),
        (["--encoder", "no/such-model"], "without --offline"),
        (["--token-pooling", "cls"], "applies to none"),
        (["--control"], "needs --leave-out"),
        (["--device", "cuda:99"], "no device"),
    ],
)
def test_bad_input_stops_with_its_cause(world, bench, options, cause):
    assert cause in bench("run", *options, fails=True)
    assert not Path("results/runs").exists()


def test_subtrees_are_held_out_whole_and_each_class_once(world, bench):
    world.features[world.images_of("validation", "test")] = np.nan
    world.write()
    runs = bench("run", "--eval", "subtrees", "--seeds", 3)["runs"]
    folds = [pq.read_table(f"results/classes/{run}.parquet")["wnid"].to_pylist() for run in runs]
    assert sorted(w for fold in folds for w in fold) == [row["wnid"] for row in world.of("train")]
    families = [{(int(wnid[1:]) - 1) // 4 for wnid in fold} for fold in folds]
    assert [len(each) for each in families] == [4, 4, 4] and len(set().union(*families)) == 12
    for row in world.rows:
        row["ancestors"] = []
    world.write()
    assert "needs the dataset's `ancestors`" in bench("run", "--eval", "subtrees", fails=True)
