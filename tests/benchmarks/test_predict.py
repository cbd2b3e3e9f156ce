import json
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
import pytest

from imagenet_wiki import benchmarks
from imagenet_wiki.benchmarks.runs import calibration
from imagenet_wiki.benchmarks.runs.saved import load_model
from tests.benchmarks.test_protocol import TRAINED
from tests.benchmarks.world import write_image_text, write_pictures


def predictions(run):
    rows = pq.read_table(f"results/classes/{run['runs'][0]}.parquet").to_pylist()
    return {row["wnid"]: {p["wnid"]: p["images"] for p in row["predicted"]} for row in rows}


def counted(wnids):
    return {wnid: wnids.count(wnid) for wnid in wnids}


@pytest.mark.parametrize("model", TRAINED)
def test_a_saved_model_scores_what_its_calibrated_run_did(world, bench, model, monkeypatch):
    monkeypatch.setattr(calibration, "_ENOUGH_HELD_OUT_CLASSES", 1)  # One fold is quicker.
    run = bench("run", "--model", model, "--save", "model.npz", "--generalized")
    seen, unseen = run["seen_top5"], run["top5"]
    assert min(seen, unseen) > 20  # Chance is 7.8.
    assert run["harmonic_top5"] == pytest.approx(2 * seen * unseen / (seen + unseen), abs=1e-3)

    assert all(array.dtype != object for array in np.load("model.npz").values())
    saved = load_model(Path("model.npz"))
    found = np.array([c.wnid for c in saved.about.classes])[saved.scores(world.features).argmax(1)]
    percent_right = 100 * (found == world.wnids)
    calibrated = run["calibrated"]
    assert saved.about.offset == calibrated["offset"] != 0
    assert percent_right[world.images_of("validation")].mean() == pytest.approx(calibrated["top1"])
    seen_right = percent_right[1::5][world.images_of("train")[1::5]]
    assert seen_right.mean() == pytest.approx(calibrated["seen_top1"], abs=1e-3)


def test_a_saved_model_knows_the_classes_that_have_no_pictures(world, bench):
    kept = ~world.images_of("test")
    np.savez("features.npz", features=world.features[kept], wnids=world.wnids[kept])
    assert bench("run", "--eval", "test", "--save", "model.npz") == {"runs": []}
    saved = load_model(Path("model.npz"))
    found = np.array([c.wnid for c in saved.about.classes])[saved.scores(world.features).argmax(1)]
    assert (found == world.wnids)[~kept].mean() > 0.6


def test_from_folders_of_pictures_to_predictions(world, cli, bench, backbone, monkeypatch):
    write_pictures(world.rows[:12] + world.of("validation")[:3])
    for row in world.of("validation")[3:]:
        row["split"] = "extra"
    world.write()
    cli("bench", "features", "images", "--backbone", backbone, "--out", "mine.npz")
    run = bench("run", "--features", "mine.npz", "--save", "model.npz")
    Path("elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")  # Neither the dataset nor the features are needed now.
    found = json.loads(cli("bench", "predict", "../model.npz", "../images", "--json").stdout)
    monkeypatch.chdir("..")
    assert len(found) == 30 and len(found[0]["classes"]) == 3
    assert list(found[0]) == ["image", "classes", "error"]
    assert list(found[0]["classes"][0]) == ["wnid", "name", "score", "titles", "urls"]
    for wnid, expected in predictions(run).items():
        assert counted([f["classes"][0]["wnid"] for f in found if wnid in f["image"]]) == expected
    [one] = benchmarks.predict("model.npz", "images/n00000001/0.png", top=1)
    assert one.classes[0].name == found[0]["classes"][0]["name"]
    lines = cli("bench", "predict", "model.npz", one.image, "--top", 1).stdout.splitlines()
    assert lines[0] == str(one.image)
    assert lines[1].split()[1:] == [one.classes[0].name, *one.classes[0].urls]


@pytest.mark.parametrize("family", ["CLIP", "Siglip"])
def test_clip_is_saved_with_no_pictures_at_all(world, cli, bench, family, tmp_path):
    towers = write_image_text(tmp_path / "towers", family)
    clip = ("--model", "clip", "--encoder", towers)
    assert bench("run", *clip, "--save", "model.npz") == {"runs": []}
    said = cli("bench", "run", *clip, "--save", "model.npz", "--offline").stdout
    assert said.startswith("The model is saved.")
    write_pictures(world.rows, count=1)
    cli("bench", "features", "images", "--backbone", towers, "--out", "mine.npz")
    expected = predictions(bench("run", *clip, "--features", "mine.npz"))
    for each in benchmarks.predict("model.npz", ["images"], top=100):
        assert len(each.classes) == 76 and -1 <= each.classes[0].score <= 1
        assert {each.classes[0].wnid: 1} == expected[each.image.parent.name]


def test_what_predict_cannot_use_is_named(world, cli, bench, backbone):
    def error(*arguments):
        return cli("bench", "predict", *arguments, code=1).stderr

    write_pictures(world.rows[:4])
    assert "someone's work" in bench("run", "--save", "features.npz", fails=True)
    bench("run", "--save", "model.npz")
    assert "Give it as --backbone" in error("model.npz", "images")
    assert "another backbone" in error("model.npz", "images", "--backbone", backbone)
    assert "not a saved model" in error("features.npz", "images")
    assert "no such file" in error("model.npz", "absent.jpg")
    np.savez("cut.npz", **dict(np.load("model.npz")) | {"0.weight": np.zeros((2, 2))})
    assert "damaged" in error("cut.npz", "images")

    cli("bench", "features", "images", "--backbone", backbone, "--out", "mine.npz")
    bench("run", "--features", "mine.npz", "--save", "model.npz")
    Path("images/broken.jpg").write_text("Not a picture.")
    Path("images/notes.txt").write_text("Nor this.")
    result = cli("bench", "predict", "model.npz", "images", code=1)
    assert "broken.jpg" in result.stderr and "notes.txt" in result.stderr
    assert result.stdout.count(".png") == 8
    Path(backbone).rename("moved")
    assert "Give its place as --backbone" in error("model.npz", "images")
    cli("bench", "predict", "model.npz", "images/n00000001", "--backbone", "moved")
