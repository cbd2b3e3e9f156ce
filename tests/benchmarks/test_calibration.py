import csv
import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import torch

from imagenet_wiki import benchmarks
from imagenet_wiki.benchmarks.features import source
from imagenet_wiki.benchmarks.features.arrays import ArrayFeatures
from imagenet_wiki.benchmarks.features.training_view import TrainingView
from imagenet_wiki.benchmarks.reports.intervals import harmonic_interval
from imagenet_wiki.benchmarks.runs.stacking import Margins, trace_curve

GENERALIZED = {"encoder": "glove.txt", "generalized": True, "offline": True}


def curve_of(scores, truths, seen):
    margins = Margins(seen)
    for rows in np.array_split(np.arange(len(truths)), 2):
        margins.add(torch.tensor(scores[rows]), torch.tensor(truths[rows]))
    return margins, trace_curve([margins], seen, scores.shape[1] - seen)


def test_the_curve_agrees_with_trying_every_offset():
    random = np.random.default_rng(0)
    truths = np.concatenate([np.arange(7), random.integers(0, 7, 80)])
    is_seen = np.arange(7) < 4
    # Whole numbers make ties, and let a few offsets reach every point of the curve.
    scores = random.integers(0, 6, (87, 7)) + 2.0 * np.eye(7)[truths] + 2 * is_seen
    margins, curve = curve_of(scores, truths, seen=4)
    points = []
    for offset in np.arange(-12, 12, 0.5):
        is_right = (scores - offset * is_seen).argmax(1) == truths
        top1 = np.array([100 * is_right[truths == column].mean() for column in range(7)])
        assert margins.top1_by_column(offset) == pytest.approx(top1)
        points.append((top1[4:].mean(), top1[:4].mean()))
    unseen, seen = np.transpose(points)
    offset, best = curve.best()
    assert best == pytest.approx(max(2 * seen * unseen / (seen + unseen)))
    at_best = margins.top1_by_column(offset)
    assert best == pytest.approx(2 / (1 / at_best[:4].mean() + 1 / at_best[4:].mean()))
    assert curve.area() == pytest.approx(np.diff(unseen) @ (seen[1:] + seen[:-1]) / 200)


def test_a_perfect_model_has_the_whole_area_and_a_hopeless_one_no_offset():
    truths = np.arange(4)
    _, perfect = curve_of(np.eye(4) + 5 * (truths < 2), truths, seen=2)
    assert (perfect.area(), perfect.best()) == (100, (5, 100))
    _, hopeless = curve_of(-np.eye(4), truths, seen=2)
    assert (hopeless.area(), hopeless.best(), set(hopeless.sample())) == (0, (0, 0), {(0, 0)})


def test_the_view_divides_only_the_training_images_across_blocks(monkeypatch):
    monkeypatch.setattr(source, "BLOCK_ROWS", 3)
    numbers = np.arange(24.0)[:, None] // 2
    view = TrainingView(ArrayFeatures("", "", numbers, np.array(["a", "b"] * 12)), "fit", 8)
    for part, expected in [("fit", [0, 3, 4, 5, 7, 9]), ("held-out", [2, 8])]:
        images, labels = map(np.concatenate, zip(*view.blocks(["b", "a"], part), strict=True))
        assert images[labels == 1, 0].tolist() == expected
        assert view.counts(part) == {"a": len(expected), "b": len(expected)}


def test_a_harmonic_difference_is_paired():
    seen, unseen = np.random.default_rng(0).uniform(0, 90, (2, 40, 1))
    alone = harmonic_interval(seen, unseen)
    gain = harmonic_interval(np.hstack([seen + 5, seen]), np.hstack([unseen + 5, unseen]))
    assert alone.low + 3 < alone.mean < alone.high - 3
    assert 5 <= gain.low <= gain.mean <= gain.high < 5.5


def test_the_offset_undoes_the_bias_of_a_users_model_in_every_format(world):
    def biased(task, bias=0.0):
        texts = task.texts
        means = texts @ torch.linalg.pinv(texts[: task.seen]) @ task.class_means()
        lift = bias * (torch.arange(len(texts)) < task.seen)
        return lambda images: images @ torch.nn.functional.normalize(means).T + lift

    world.of("validation")[0]["texts"] = []
    world.write()
    options = GENERALIZED | {"model": biased, "backbone_saw": "ilsvrc"}
    fair = benchmarks.run("features.npz", **options).summary()
    result = benchmarks.run("features.npz", settings={"bias": 3.0}, **options)
    unfair = result.summary()
    calibrated = unfair["calibrated"]
    assert unfair["harmonic_top1"] == 0
    assert calibrated["offset"] == pytest.approx(fair["calibrated"]["offset"] + 3, abs=1e-4)
    assert unfair["ausuc"] == pytest.approx(fair["ausuc"], abs=0.5)
    low, high = calibrated["harmonic_top1_interval"]
    assert 40 < low < calibrated["harmonic_top1"] <= calibrated["best_harmonic_top1"] < high
    assert "trained on 48 of the 48 held-out classes" in result.caveats[-1]
    assert f"harmonic {calibrated['harmonic_top1']:.1f} (95% interval" in result.describe()

    page = benchmarks.report().text
    assert f"| **{calibrated['harmonic_top1']:.1f}** | {low:.1f} to {high:.1f} |" in page
    assert "(report-curves.png)" in page
    _, row = csv.DictReader(benchmarks.report(format="csv").text.splitlines())
    assert float(row["calibrated_harmonic_top1_low"]) == low
    assert (row["difference_classes"], row["difference_calibrated_classes"]) == ("15", "63")


def test_a_generalized_record_without_calibration_opens_and_its_run_adds_it(world):
    first = benchmarks.run("features.npz", model="ridge", **GENERALIZED).summary()
    [path] = Path("results/runs").iterdir()
    record = json.loads(path.read_text())
    assert record["format"] == 2
    old = {key: record[key] for key in record.keys() - {"calibrated", "ausuc", "curve"}}
    path.write_text(json.dumps(old | {"format": 1}))
    shutil.rmtree("results/generalized")
    page = benchmarks.report()
    assert "Repeat the run to add them" in page.text
    assert page.figures[0]["harmonic_top1"] == first["harmonic_top1"]
    assert page.figures[0]["calibrated"] is None
    assert benchmarks.run("features.npz", model="ridge", **GENERALIZED).summary() == first


def test_with_one_image_a_class_the_run_says_why_it_has_no_offset(world):
    result = benchmarks.run("features.npz", model="ridge", images_per_class=1, **GENERALIZED)
    assert result.summary()["calibrated"] is None and result.ausuc > 0
    assert "two training images" in result.caveats[-1]
