"""One run: train a model on the seen classes' images, and then score it on the unseen classes'.

The *candidates* are the classes that the model chooses among: the unseen classes that have text
and, in a *generalised* run, the seen ones too. A *wnid* is a class's id.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from imagenet_wiki import __version__
from imagenet_wiki.benchmarks.data.dataset import ClassRow
from imagenet_wiki.benchmarks.experiment import Experiment
from imagenet_wiki.benchmarks.features import Part
from imagenet_wiki.benchmarks.models import find_model, resolve_settings
from imagenet_wiki.benchmarks.models.base import DivergenceError, Scorer, Task
from imagenet_wiki.benchmarks.models.clip import AdaptiveScorer
from imagenet_wiki.benchmarks.models.scaling import Scaler
from imagenet_wiki.benchmarks.runs import records, splits
from imagenet_wiki.benchmarks.runs.bench import Bench
from imagenet_wiki.benchmarks.runs.class_texts import ClassTexts, encode_classes
from imagenet_wiki.benchmarks.runs.metrics import TOP_KS, Tally, harmonic_mean
from imagenet_wiki.benchmarks.runs.records import Record, Scores
from imagenet_wiki.benchmarks.runs.setup import describe_setup, read_tuning_notes
from imagenet_wiki.support import Error, say

_OUT_OF_MEMORY_ADVICE = "Make the model smaller, or take fewer images with --images-per-class."


@dataclass(frozen=True)
class FittedModel:
    """A trained scorer, with what it was trained on."""

    texts: ClassTexts
    task: Task
    scaler: Scaler  # Images go through this before the scorer.
    scorer: Scorer

    @property
    def candidates(self) -> list[ClassRow]:
        """Return the class of each of the scorer's columns."""
        return (self.texts.seen + self.texts.unseen)[self.task.candidates]


def run(bench: Bench, experiment: Experiment, seeds: int, results: Path) -> list[Record]:
    """Run the experiment with the seeds from 0 to `seeds` - 1, and return their records.

    Each record is saved in the folder `results`. One that is already there is read, not run again.
    """
    setup = describe_setup(bench, experiment)
    tuned_on = read_tuning_notes(results, setup)
    if experiment.tuned_on:
        tuned_on.add(experiment.tuned_on)
    results.mkdir(parents=True, exist_ok=True)
    finished = []
    for seed in range(seeds):
        name = records.run_name(setup, seed)
        path = records.record_path(results, name)
        if path.exists() and records.classes_path(results, name).exists():
            say(f"Seed {seed} is already in {path}")
            record = records.read_record(path)
            # A search may have chosen these very settings since the run was made.
            if not tuned_on.issubset(record.tuned_on):
                record.tuned_on = sorted(tuned_on.union(record.tuned_on))
                records.save_record(results, record)
        else:
            record, class_rows = evaluate(bench, experiment, seed)
            record.tuned_on = sorted(tuned_on)
            records.save_run(results, record, class_rows)
            say(f"Seed {seed}: top-5 {record.scores['unseen'].top5:.2f}, saved in {path}")
        finished.append(record)
    return finished


def choose_split(bench: Bench, experiment: Experiment, seed: int) -> splits.Split:
    """Return the experiment's seen and unseen classes. In cross-validation, `seed` picks a fold."""
    trains = find_model(experiment.model).trains
    return splits.choose_split(bench.dataset, bench.features, experiment, seed, trains)


def fit_key(experiment: Experiment, split: splits.Split, seed: int) -> object:
    """Return a key for `Bench.last_fit` that is equal only where `fit` gives the same model."""
    return repr(experiment), seed, *(row.wnid for row in split.unseen)


def fit(bench: Bench, experiment: Experiment, split: splits.Split, seed: int) -> FittedModel:
    """Train the experiment's model on the split's seen classes, unless it was just trained."""
    just_saved = bench.last_fit.pop(fit_key(experiment, split, seed), None)
    if just_saved:
        return just_saved
    bench.last_fit.clear()

    settings = resolve_settings(experiment)
    texts = encode_classes(bench, experiment, settings, split, seed)
    seen_wnids = _wnids(texts.seen)
    part = splits.training_part(bench.features, experiment)
    with bench.compute.reporting_out_of_memory(_OUT_OF_MEMORY_ADVICE):
        training = bench.training_images(
            seen_wnids, part, experiment.images_per_class, settings.image_scaling
        )
        torch.manual_seed(seed)
        task = Task(
            images=training.images,
            labels=training.labels,
            texts=texts.vectors,
            seen=len(seen_wnids),
            generalized=experiment.generalized,
            compute=bench.compute,
            unigram=texts.unigram,
        )
        scorer = find_model(experiment.model).fit(task, settings)
    if not callable(scorer):
        raise Error(f"{experiment.model} must return a function from images to their scores.")
    if isinstance(scorer, torch.nn.Module):
        scorer.eval()
    return FittedModel(texts, task, training.scaler, scorer)


def evaluate(
    bench: Bench, experiment: Experiment, seed: int
) -> tuple[Record, list[dict[str, Any]]]:
    """Train and score one seed, without saving anything.

    Return its record, and a row of results for each unseen class that has text.
    """
    setup = describe_setup(bench, experiment)
    split = choose_split(bench, experiment, seed)
    if not split.unseen:
        raise splits.no_images_error(
            bench.features, split.without_images, "unseen", experiment.eval
        )
    fitted = fit(bench, experiment, split, seed)
    texts = fitted.texts

    tally = Tally(_wnids(fitted.candidates))
    scores = _score_unseen(bench, fitted, split, tally)
    if experiment.generalized:
        scores["seen"] = _score_seen(bench, fitted, experiment, tally)
        scores["harmonic"] = _harmonic_scores(scores["seen"], scores["unseen"])

    without_text = set(_wnids(split.unseen)) - set(_wnids(texts.unseen))
    record = Record(
        version=__version__,
        created=datetime.now(UTC).isoformat(timespec="seconds"),
        device=bench.compute.name,
        setup=setup,
        seed=seed,
        seen_classes=len(texts.seen),
        training_images=len(fitted.task.images),
        unseen_without_text=len(split.unseen) - len(texts.unseen),
        unseen_without_images=len(split.without_images),
        unseen_in_ilsvrc=sum(row.in_ilsvrc for row in split.unseen),
        scores=scores,
        without_text=sorted(without_text),
        image_text=texts.is_image_text,
    )
    return record, [_class_result(bench, row, experiment, tally) for row in texts.unseen]


def _wnids(rows: list[ClassRow]) -> list[str]:
    return [row.wnid for row in rows]


def _score_unseen(
    bench: Bench, fitted: FittedModel, split: splits.Split, tally: Tally
) -> dict[str, Scores]:
    """Add the unseen classes' images to `tally`, and return the accuracies over subsets of classes.

    The subsets are "unseen" (all of them), "with text", each group such as "animal", and those that
    leave out the classes that share an article or a name with a seen class.
    """
    texts = fitted.texts
    overlap_subsets = splits.overlap_subsets(texts.seen, split.unseen)
    # A class that such a subset leaves out cannot be predicted either, so each has its own tally.
    overlap_tallies = {
        name: Tally(_wnids(fitted.candidates), competing={*wnids, *_wnids(texts.seen)})
        for name, wnids in overlap_subsets.items()
    }
    for block_scores, true_columns in _score_blocks(bench, fitted, _wnids(texts.unseen), "unseen"):
        for each_tally in [tally, *overlap_tallies.values()]:
            each_tally.add(block_scores, true_columns)

    subsets = {"unseen": _wnids(split.unseen), "with text": _wnids(texts.unseen)}
    for row in texts.unseen:
        subsets.setdefault(row.group, []).append(row.wnid)
    scores = {name: _mean_over(tally, wnids) for name, wnids in subsets.items()}
    for name, kept in overlap_subsets.items():
        if kept:
            scores[name] = _mean_over(overlap_tallies[name], sorted(kept))
    return scores


def _score_seen(bench: Bench, fitted: FittedModel, experiment: Experiment, tally: Tally) -> Scores:
    """Add the seen classes' held-out images to `tally`, and return the accuracies over them.

    A seen class without text counts as 0.
    """
    part = splits.seen_test_part(bench.features, experiment)
    image_counts = bench.features.counts(part)
    with_text = [row.wnid for row in fitted.texts.seen if row.wnid in image_counts]
    without_text = [row.wnid for row in fitted.texts.seen_without_text if row.wnid in image_counts]
    if not with_text and not without_text:
        raise Error("--generalized needs seen classes with two images or more.")
    for scores, true_columns in _score_blocks(bench, fitted, with_text, part):
        tally.add(scores, true_columns)
    return _mean_over(tally, with_text + without_text)


def _mean_over(tally: Tally, wnids: list[str]) -> Scores:
    """Return the tally's accuracies, averaged over these classes."""
    return Scores(classes=len(wnids), **tally.accuracy(wnids))


def _score_blocks(
    bench: Bench, fitted: FittedModel, wnids: list[str], part: Part
) -> Iterator[tuple[Tensor, Tensor]]:
    """Score these classes' images a block at a time, since a test set can outgrow any memory.

    Yield each block's scores (images × candidates), with the column of each image's true class.
    """
    device = bench.compute.device
    column_by_wnid = {row.wnid: column for column, row in enumerate(fitted.candidates)}
    column_by_label = torch.tensor([column_by_wnid[wnid] for wnid in wnids], device=device)
    blocks = bench.features.blocks(wnids, part)
    if isinstance(fitted.scorer, AdaptiveScorer):
        # This scorer learns from the test images, so it gets them all as one block.
        image_blocks, label_blocks = zip(*blocks, strict=True)
        blocks = iter([(np.concatenate(image_blocks), np.concatenate(label_blocks))])
    for images, labels in blocks:
        with torch.no_grad(), bench.compute.reporting_out_of_memory(_OUT_OF_MEMORY_ADVICE):
            scores = fitted.scorer(fitted.scaler(torch.from_numpy(images).to(device)))
        scores = torch.as_tensor(scores, device=device)
        _check_scores(scores, len(images), len(column_by_wnid))
        yield scores, column_by_label[torch.from_numpy(labels).to(device)]


def _check_scores(scores: Tensor, image_count: int, candidate_count: int) -> None:
    """Raise an Error unless there is a finite score for each image and each candidate."""
    if scores.shape != (image_count, candidate_count):
        raise Error(
            f"The model's scores have the shape {tuple(scores.shape)}. It must give a row for "
            f"each of the {image_count} images, and a column for each of the {candidate_count} "
            "classes in task.texts[task.candidates]."
        )
    if not scores.isfinite().all():
        raise DivergenceError(
            "The model's scores are not finite. Lower the learning rate, or scale the features."
        )


def _harmonic_scores(seen: Scores, unseen: Scores) -> Scores:
    """Return the harmonic mean of the seen and the unseen classes' accuracy, for each top-k."""
    means = {}
    for k in TOP_KS:
        metric = f"top{k}"
        means[metric] = round(harmonic_mean(getattr(seen, metric), getattr(unseen, metric)), 4)
    return Scores(classes=seen.classes + unseen.classes, **means)


def _class_result(
    bench: Bench, row: ClassRow, experiment: Experiment, tally: Tally
) -> dict[str, Any]:
    """Return one class's row for the run's table of classes.

    It has the class's accuracies, the length of its text, and what its images were taken for.
    """
    sources = {spec.text for spec in experiment.inputs} or {"article"}
    predicted = tally.predicted[row.wnid].most_common()
    return {
        "wnid": row.wnid,
        "name": row.name,
        "group": row.group,
        "characters": sum(len(text) for source in sources for text in bench.texts(row, source)),
        **tally.accuracy([row.wnid]),
        "predicted": [{"wnid": wnid, "images": images} for wnid, images in predicted],
    }
