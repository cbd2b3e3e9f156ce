"""xlsa17's datasets, and other files that name or number their classes in their own way."""

import json
from pathlib import Path

import numpy as np
import pytest
import scipy.io

from imagenet_wiki.benchmarks.data.dataset import ClassRow, Dataset
from imagenet_wiki.benchmarks.features.xlsa import read_att_splits
from tests.benchmarks.world import IMAGES, TRAITS

XLSA = ("--features", "xlsa", "--encoder", "xlsa/att_splits.mat")


def write_xlsa(world, order=None, without=(), **changed):
    """Its classes are in an order of their own, and the dataset's splits are not its splits."""
    order = np.random.default_rng(0).permutation(76) if order is None else order
    rows = [world.rows[i] for i in order]
    labels = np.array([[row["wnid"] for row in rows].index(w) + 1 for w in world.wnids])
    kind = np.select([labels <= 50, labels <= 66], ["train", "val"], "unseen")
    held = (np.arange(len(labels)) % IMAGES < 3) & (kind != "unseen")
    masks = {"train": kind == "train", "val": kind == "val", "test_unseen": kind == "unseen"}
    masks |= {"test_seen": held, "trainval": (kind != "unseen") & ~held}
    names = np.empty((76, 1), object)
    names[:, 0] = [f"{i:03}.Thing_{i}" for i in order]
    file = {f"{name}_loc": np.flatnonzero(mask)[:, None] + 1 for name, mask in masks.items()}
    file["att"] = np.array([[word in row["texts"][0] for row in rows] for word in TRAITS], float)
    file = {k: v for k, v in (file | {"allclasses_names": names}).items() if k not in without}
    Path("xlsa").mkdir(exist_ok=True)
    scipy.io.savemat("xlsa/att_splits.mat", file | changed)
    scipy.io.savemat("xlsa/res101.mat", {"features": world.features.T, "labels": labels[:, None]})
    return masks


def record(result):
    return json.loads(Path(f"results/runs/{result['runs'][0]}.json").read_text())


def test_attributes_and_articles_stand_side_by_side_on_its_splits(world, bench, cli):
    write_xlsa(world)
    for encoder in ("xlsa/att_splits.mat", "glove.txt"):
        result = bench("run", "--features", "xlsa", "--encoder", encoder, "--eval", "test")
        assert (result["seen_classes"], result["unseen_classes"]) == (66, 10)
        assert result["top1"] > 70 and record(result)["training_images"] == 66 * 7
    page = cli("bench", "report").stdout
    assert "| Ridge, attributes |" in page and "| Ridge, GloVe on articles |" in page


def test_only_the_generalised_test_reads_the_seen_classes_test_images(world, bench):
    masks = write_xlsa(world)
    before = bench("run", *XLSA, "--eval", "test", "--generalized")
    assert before["seen_top1"] > 50 and record(before)["training_images"] == 66 * 7
    world.features[masks["test_seen"]] *= -1
    write_xlsa(world)
    after = bench("run", *XLSA, "--eval", "test", "--generalized")
    assert after["seen_top1"] < 2 and after["top1"] == before["top1"]
    world.features[masks["test_seen"] | masks["test_unseen"]] = np.nan  # Reading one is an error.
    write_xlsa(world)
    result = bench("run", *XLSA, "--generalized")
    assert (result["seen_classes"], result["unseen_classes"]) == (50, 16)


def test_a_copy_without_a_validation_split_is_tuned_on_holdout(world, bench):
    write_xlsa(world, without=["train_loc", "val_loc"])
    assert "no unseen classes" in bench("run", *XLSA, fails=True)
    assert bench("run", *XLSA, "--eval", "holdout")["unseen_classes"] == 22


def test_classes_without_names_are_joined_only_when_told_how(world, bench):
    write_xlsa(world, order=np.arange(76)[::-1], without=["allclasses_names"])
    assert "--by-position" in bench("run", "--features", "xlsa", fails=True)
    assert bench("run", "--features", "xlsa", "--by-position")["top1"] > 60


def test_files_that_do_not_go_together_are_named(world, bench):
    def error(**changed):
        write_xlsa(world, **changed)
        return bench("run", *XLSA, fails=True)

    assert "another order" in error(test_unseen_loc=np.arange(1, 100))
    assert "splits name others" in error(test_seen_loc=[9999])
    assert "not a whole copy of att_splits.mat" in error(without=["att"])
    world.rows[1]["names"] = ["thing0"]
    world.write()
    assert "not in imagenet-wiki: 001.Thing_1" in error()
    world.rows[1]["names"].append("thing1")
    world.write()
    assert "could be any of n00000001, n00000002" in error()
    Path("xlsa/res101.mat").unlink()
    assert "has no res101.mat" in bench("run", *XLSA, fails=True)


@pytest.mark.parametrize("first", [0, 1])
def test_an_npz_of_labels_and_a_list_of_unseen_classes(world, bench, first):
    expected = bench("run", "--eval", "test")["top1"]
    for row in world.rows:
        row["split"] = "extra"
    world.write()
    labels = np.array([76 - int(wnid[1:]) + first for wnid in world.wnids])
    np.savez("features.npz", features=world.features, labels=labels)
    assert "--by-position" in bench("run", fails=True)
    assert "--unseen FILE" in bench("run", "--by-position", fails=True)
    for lines in (range(1, 13), (f"Thing+{i} " for i in range(64, 76))):
        Path("unseen.txt").write_text("\r\n".join(map(str, lines)) + "\n\n")
        assert bench("run", "--by-position", "--unseen", "unseen.txt")["top1"] == expected
    np.savez("features.npz", features=world.features, labels=labels.clip(1, 75))
    assert "from 0 or from 1" in bench("run", "--by-position", fails=True)


@pytest.mark.parametrize(
    ("folder", "listed", "second", "dimensions"),
    [("CUB", "cub200", "003.Sooty_Albatross", 312), ("AWA2", "awa2", "grizzly+bear", 85)],
)
def test_the_real_files_join_their_class_lists(shared_data, folder, listed, second, dimensions):
    lines = (shared_data / "class-lists" / f"{listed}_classes.txt").read_text().splitlines()
    ids = [line.split()[1] for line in lines]
    rows = [ClassRow(i.upper(), "extra", [], "", "other", False, [], [], [], []) for i in ids]
    path = shared_data / "zsl" / "xlsa17" / folder / "att_splits.mat"
    read = read_att_splits(path, Dataset("", rows[::-1]), by_position=False)
    assert read.wnids[1] == second.upper() and read.attributes.shape == (len(ids), dimensions)
