import shlex
from pathlib import Path

import numpy as np
import optuna
import pytest

from imagenet_wiki.benchmarks.experiment import Experiment
from imagenet_wiki.benchmarks.models import find_model, resolve_settings
from imagenet_wiki.benchmarks.models.base import DivergenceError
from imagenet_wiki.benchmarks.registry import MODELS
from imagenet_wiki.benchmarks.runs import tuning


@pytest.fixture
def tried(monkeypatch):
    settings, real = [], tuning.evaluate

    def evaluate(bench, experiment, seed, calibrate):
        settings.append(experiment.settings)
        return real(bench, experiment, seed, calibrate)

    monkeypatch.setattr(tuning, "evaluate", evaluate)
    return settings


def draws(model, count):
    study = optuna.create_study(sampler=optuna.samplers.RandomSampler(0))
    return [find_model(model).search(study.ask()) for _ in range(count)]


@pytest.mark.parametrize("model", MODELS)
def test_every_draw_is_a_valid_setting(model):
    for settings in draws(model, 10):
        resolved = resolve_settings(Experiment(model=model, settings=settings))
        assert settings.items() <= resolved.model_dump().items()


def test_the_fixed_values_are_drawn_as_often_as_in_the_paper():
    assert np.mean([s["margin"] == 1 for s in draws("simple", 300)]) == pytest.approx(0.5, abs=0.08)
    assert np.mean([s["beta"] == 1 for s in draws("cada-vae", 300)]) == pytest.approx(0.3, abs=0.08)


@pytest.mark.parametrize("storage", ["shared/search.journal", "sqlite:///search.db"])
def test_a_search_resumes_from_another_machine_as_if_unbroken(world, bench, tried, storage):
    whole = bench("tune", "--trials", 4)
    bench("tune", "--trials", 2, "--storage", storage)
    Path("features.npz").rename("copy.npz")
    elsewhere = ("--features", "copy.npz", "--work", "w2", "--results", "r2", "--storage", storage)
    assert bench("tune", "--trials", 4, *elsewhere) == whole
    assert tried[4:] == tried[:4]
    assert len({str(settings) for settings in tried}) == 4


def test_test_classes_never_reach_tuning(world, bench):
    before = bench("tune", "--trials", 3)
    world.features[world.images_of("test")] = np.nan  # Reading one is an error.
    world.write()
    after = bench("tune", "--trials", 3)
    assert after["study"] != before["study"]
    assert (after["top5"], after["settings"]) == (before["top5"], before["settings"])
    for split in ("test", "hops2", "ilsvrc"):
        assert "would spoil it" in bench("tune", "--eval", split, fails=True)


def test_the_printed_flags_repeat_the_best_trial(world, cli, bench):
    data = ("--features", "features.npz", "--encoder", "glove.txt")
    lines = cli("bench", "tune", *data, "--trials", 2, "--set", "epochs=1").stdout.splitlines()
    assert "epochs=1" in lines[1]
    assert f"top-5 {bench('run', *shlex.split(lines[1]))['top5']:.2f} " in lines[0]


def test_a_trial_that_diverges_does_not_end_the_search(world, bench, monkeypatch):
    real, failures = tuning.evaluate, [DivergenceError("The loss diverged.")]

    def evaluate(*arguments, calibrate):
        if failures:
            raise failures.pop()
        return real(*arguments, calibrate)

    monkeypatch.setattr(tuning, "evaluate", evaluate)
    assert bench("tune", "--trials", 2)["trials"] == 2


def test_another_file_is_never_written_to_as_storage(world, bench):
    before = Path("glove.txt").read_bytes()
    assert "not an Optuna journal" in bench("tune", "--storage", "glove.txt", fails=True)
    assert Path("glove.txt").read_bytes() == before
    assert "Cannot open" in bench("tune", "--storage", "nosuch://x", fails=True)


def test_the_defaults_come_first_and_win_unless_they_are_beaten(world, bench, tried, monkeypatch):
    real = tuning.evaluate

    def evaluate(bench, experiment, seed, calibrate):
        run = real(bench, experiment, seed, calibrate)
        run.record.scores["unseen"].top5 = 50.0
        return run

    monkeypatch.setattr(tuning, "evaluate", evaluate)
    best = bench("tune", "--trials", 3, "--set", "whitening=1")
    assert tried[0] == best["settings"] == {"whitening": 1}
    assert all("penalty" in settings for settings in tried[1:])


def test_a_run_says_when_it_scores_what_it_was_tuned_on(world, bench):
    def is_marked(*options):
        return any("tuned on" in note for note in bench("run", *options)["caveats"])

    assert not is_marked()
    settings = bench("tune", "--trials", 2)["settings"]
    flags = [f"--set={key}={value}" for key, value in settings.items()]
    assert is_marked(*flags) and not is_marked(*flags, "--eval", "test")
    assert not is_marked("--set", "penalty=3")
    assert is_marked("--set", "penalty=3", "--tuned-on", "validation")
    assert is_marked("--set", "penalty=3")  # The record keeps it.
    assert is_marked("--eval", "subtrees", "--tuned-on", "holdout")
