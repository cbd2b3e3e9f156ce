"""One run: train on the seen classes' images, then score the unseen classes'."""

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
from imagenet_wiki.benchmarks.models.base import Diverged, Scorer, Task
from imagenet_wiki.benchmarks.models.clip import Together
from imagenet_wiki.benchmarks.models.scaling import Scaler
from imagenet_wiki.benchmarks.runs import records, splits
from imagenet_wiki.benchmarks.runs.bench import Bench
from imagenet_wiki.benchmarks.runs.class_texts import ClassTexts, describe_classes
from imagenet_wiki.benchmarks.runs.metrics import TOP, Tally, harmonic_mean
from imagenet_wiki.benchmarks.runs.records import Record, Scores
from imagenet_wiki.benchmarks.runs.setup import describe_setup, tuned_on
from imagenet_wiki.support import Error, say

_SMALLER = "Make the model smaller, or take fewer images with --images-per-class."


@dataclass(frozen=True)
class Fitted:
    texts: ClassTexts
    task: Task
    scale: Scaler
    scorer: Scorer

    @property
    def candidates(self) -> list[ClassRow]:
        """The scorer's columns."""
        return (self.texts.seen + self.texts.unseen)[self.task.candidates]


def run(bench: Bench, experiment: Experiment, seeds: int, results: Path) -> list[Record]:
    """A record for each seed. Those that `results` already holds are read, not run."""
    setup = describe_setup(bench, experiment)
    tuned = tuned_on(results, setup).union(filter(None, [experiment.tuned_on]))
    results.mkdir(parents=True, exist_ok=True)
    done = []
    for seed in range(seeds):
        name = records.run_name(setup, seed)
        path = records.record_path(results, name)
        if path.exists() and records.classes_path(results, name).exists():
            say(f"Seed {seed} is already in {path}")
            record = records.read_record(path)
            if not tuned <= set(record.tuned_on):
                record.tuned_on = sorted(tuned.union(record.tuned_on))
                records.save_record(results, record)
        else:
            record, classes = evaluate(bench, experiment, seed)
            record.tuned_on = sorted(tuned)
            records.save(results, record, classes)
            say(f"Seed {seed}: top-5 {record.scores['unseen'].top5:.2f}, saved in {path}")
        done.append(record)
    return done


def choose_split(bench: Bench, experiment: Experiment, seed: int) -> splits.Split:
    trains = find_model(experiment.model).trains
    return splits.choose_split(bench.dataset, bench.features, experiment, seed, trains)


def fit_key(experiment: Experiment, split: splits.Split, seed: int) -> object:
    return repr(experiment), seed, *(row.wnid for row in split.unseen)


def fit(bench: Bench, experiment: Experiment, split: splits.Split, seed: int) -> Fitted:
    if kept := bench.last_fit.pop(fit_key(experiment, split, seed), None):
        return kept
    bench.last_fit.clear()
    settings = resolve_settings(experiment)
    texts = describe_classes(bench, experiment, settings, split, seed)
    seen, part = [row.wnid for row in texts.seen], splits.parts(bench.features, experiment)[0]
    with bench.compute.within_memory(_SMALLER):
        training = bench.training_images(
            seen, part, experiment.images_per_class, settings.image_scaling
        )
        torch.manual_seed(seed)
        task = Task(
            training.images,
            training.labels,
            texts.vectors,
            len(seen),
            experiment.generalized,
            bench.compute,
            texts.unigram,
        )
        scorer = find_model(experiment.model).fit(task, settings)
    if not callable(scorer):
        raise Error(f"{experiment.model} must return a function from images to their scores.")
    if isinstance(scorer, torch.nn.Module):
        scorer.eval()
    return Fitted(texts, task, training.scale, scorer)


def evaluate(
    bench: Bench, experiment: Experiment, seed: int
) -> tuple[Record, list[dict[str, Any]]]:
    """Run one seed. Returns its record, and a row for each unseen class that has text."""
    setup, split = describe_setup(bench, experiment), choose_split(bench, experiment, seed)
    if not split.unseen:
        raise splits.no_images(bench.features, split.without_images, "unseen", experiment.eval)
    fitted = fit(bench, experiment, split, seed)
    texts, candidates = fitted.texts, [row.wnid for row in fitted.candidates]
    seen = [row.wnid for row in texts.seen]
    with_text = [row.wnid for row in texts.unseen]
    subsets = splits.overlap_subsets(texts.seen, split.unseen)
    whole = Tally(candidates)
    # A class that a subset leaves out is not predicted either.
    tallies = {name: Tally(candidates, {*kept, *seen}) for name, kept in subsets.items()}

    for block in _scored(bench, fitted, with_text, "unseen"):
        for tally in [whole, *tallies.values()]:
            tally.add(*block)
    over = {"unseen": [row.wnid for row in split.unseen], "with text": with_text}
    for row in texts.unseen:
        over.setdefault(row.group, []).append(row.wnid)
    over |= {name: sorted(kept) for name, kept in subsets.items() if kept}
    if experiment.generalized:
        held_out = bench.features.counts(part := splits.parts(bench.features, experiment)[1])
        over["seen"] = [row.wnid for row in texts.seen + texts.seen_without if row.wnid in held_out]
        if not over["seen"]:
            raise Error("--generalized needs seen classes with two images or more.")
        for block in _scored(bench, fitted, [wnid for wnid in seen if wnid in held_out], part):
            whole.add(*block)
    scores = {
        name: Scores(classes=len(wnids), **tallies.get(name, whole).accuracy(wnids))
        for name, wnids in over.items()
    }
    if experiment.generalized:
        scores["harmonic"] = _harmonic(scores["seen"], scores["unseen"])

    record = Record(
        version=__version__,
        created=datetime.now(UTC).isoformat(timespec="seconds"),
        device=bench.compute.name,
        setup=setup,
        seed=seed,
        seen_classes=len(seen),
        training_images=len(fitted.task.images),
        unseen_without_text=len(split.unseen) - len(with_text),
        unseen_without_images=len(split.without_images),
        unseen_in_ilsvrc=sum(row.in_ilsvrc for row in split.unseen),
        scores=scores,
        without_text=sorted(set(over["unseen"]) - set(with_text)),
        image_text=texts.is_image_text,
    )
    return record, [_class_result(bench, row, experiment, whole) for row in texts.unseen]


def _scored(
    bench: Bench, fitted: Fitted, wnids: list[str], part: Part
) -> Iterator[tuple[Tensor, Tensor]]:
    """Blocks of scores, with each image's true column. Test sets can outgrow any memory."""
    device = bench.compute.device
    column = {row.wnid: i for i, row in enumerate(fitted.candidates)}
    columns = torch.tensor([column[wnid] for wnid in wnids], device=device)
    blocks = bench.features.blocks(wnids, part)
    if isinstance(fitted.scorer, Together):
        images, labels = map(np.concatenate, zip(*blocks, strict=True))
        blocks = iter([(images, labels)])
    for images, labels in blocks:
        with torch.no_grad(), bench.compute.within_memory(_SMALLER):
            scores = fitted.scorer(fitted.scale(torch.from_numpy(images).to(device)))
        scores = torch.as_tensor(scores, device=device)
        if scores.shape != (len(images), len(column)):
            raise Error(
                f"The model's scores have the shape {tuple(scores.shape)}. It must give a row for "
                f"each of the {len(images)} images, and a column for each of the {len(column)} "
                "classes in task.texts[task.candidates]."
            )
        if not scores.isfinite().all():
            raise Diverged(
                "The model's scores are not finite. Lower the rate, or scale the features."
            )
        yield scores, columns[torch.from_numpy(labels).to(device)]


def _harmonic(seen: Scores, unseen: Scores) -> Scores:
    metrics = [f"top{k}" for k in TOP]
    means = {m: round(harmonic_mean(getattr(seen, m), getattr(unseen, m)), 4) for m in metrics}
    return Scores(classes=seen.classes + unseen.classes, **means)


def _class_result(
    bench: Bench, row: ClassRow, experiment: Experiment, tally: Tally
) -> dict[str, Any]:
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
