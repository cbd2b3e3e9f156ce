"""One run: train a model on the seen classes' images, and then score it on the unseen classes'.

The *candidates* are the classes that the model chooses among: the unseen classes that have text
and, in a *generalised* run, the seen ones too. A *wnid* is a class's id. The *offset* is what a
generalised run takes from the seen classes' scores, and stacking.py explains it and its *margins*.
"""

from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from imagenet_wiki import __version__
from imagenet_wiki.benchmarks.data.dataset import ClassRow
from imagenet_wiki.benchmarks.experiment import Experiment
from imagenet_wiki.benchmarks.models import find_model
from imagenet_wiki.benchmarks.runs import records, splits
from imagenet_wiki.benchmarks.runs.bench import Bench
from imagenet_wiki.benchmarks.runs.calibration import Offset, choose_offset
from imagenet_wiki.benchmarks.runs.class_texts import encode_classes
from imagenet_wiki.benchmarks.runs.fitting import FittedModel, fit, score_blocks
from imagenet_wiki.benchmarks.runs.generalized import add_generalized_scores, tabulate_both_sides
from imagenet_wiki.benchmarks.runs.metrics import Tally
from imagenet_wiki.benchmarks.runs.records import Record, Run, Scores
from imagenet_wiki.benchmarks.runs.setup import describe_setup, read_tuning_notes
from imagenet_wiki.benchmarks.runs.stacking import Margins
from imagenet_wiki.support import Error, say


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
        record = records.read_record(path) if path.exists() else None
        if record and records.is_complete(results, record):
            say(f"Seed {seed} is already in {path}")
            # A search may have chosen these very settings since the run was made.
            if not tuned_on.issubset(record.tuned_on):
                record.tuned_on = sorted(tuned_on.union(record.tuned_on))
                records.save_record(results, record)
        else:
            noted_before = record.tuned_on if record else []
            new_run = evaluate(bench, experiment, seed)
            record = new_run.record
            record.tuned_on = sorted(tuned_on.union(noted_before))
            records.save_run(results, new_run)
            say(f"Seed {seed}: top-5 {record.scores['unseen'].top5:.2f}, saved in {path}")
        finished.append(record)
    return finished


def choose_split(bench: Bench, experiment: Experiment, seed: int) -> splits.Split:
    """Return the experiment's seen and unseen classes. In cross-validation, `seed` picks a fold."""
    trains = find_model(experiment.model).trains
    return splits.choose_split(bench.dataset, bench.features, experiment, seed, trains)


def fit_key(experiment: Experiment, split: splits.Split, seed: int) -> object:
    """Return a key for `Bench.last_fit` that is equal only where `train` gives the same model."""
    return repr(experiment), seed, *(row.wnid for row in split.unseen)


def train(
    bench: Bench, experiment: Experiment, split: splits.Split, seed: int, calibrate: bool = True
) -> tuple[FittedModel, Offset | None]:
    """Train the experiment's model on the split's seen classes, unless it was just trained.

    In a generalised run, also return the offset for its seen classes, if told to `calibrate`.
    """
    just_saved = bench.last_fit.pop(fit_key(experiment, split, seed), None)
    if just_saved:
        return just_saved
    bench.last_fit.clear()

    texts = encode_classes(bench, experiment, split, seed)
    offset = None
    if experiment.generalized and calibrate:
        # This comes first, so that two sets of training images are never held at once.
        offset = choose_offset(bench, experiment, texts, seed)
    return fit(bench, experiment, texts, seed), offset


def evaluate(bench: Bench, experiment: Experiment, seed: int, calibrate: bool = True) -> Run:
    """Train and score one seed, without saving anything.

    Without `calibrate`, a generalised run gets no offset, which spares it the extra trainings.
    """
    setup = describe_setup(bench, experiment)
    split = choose_split(bench, experiment, seed)
    if not split.unseen:
        raise splits.no_images_error(
            bench.features, split.without_images, "unseen", experiment.eval
        )
    fitted, offset = train(bench, experiment, split, seed, calibrate)
    texts = fitted.texts

    tally = Tally(_wnids(fitted.candidates))
    margins = Margins(len(texts.seen)) if experiment.generalized else None
    scores = _score_unseen(bench, fitted, split, tally, margins)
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
    class_rows = [_class_result(bench, row, experiment, tally) for row in texts.unseen]
    if margins is None:
        return Run(record, class_rows)

    seen = _score_seen(bench, fitted, experiment, tally, margins)
    both_sides = tabulate_both_sides(seen, _wnids(split.unseen), tally, margins, offset)
    add_generalized_scores(record, _mean_over(tally, seen), both_sides, margins, offset)
    return Run(record, class_rows, both_sides)


def _wnids(rows: list[ClassRow]) -> list[str]:
    return [row.wnid for row in rows]


def _score_unseen(
    bench: Bench, fitted: FittedModel, split: splits.Split, tally: Tally, margins: Margins | None
) -> dict[str, Scores]:
    """Add the unseen classes' images to `tally` and `margins`. Return the accuracies by subset.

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
    for block_scores, true_columns in score_blocks(bench, fitted, _wnids(texts.unseen), "unseen"):
        for each_tally in [tally, *overlap_tallies.values()]:
            each_tally.add(block_scores, true_columns)
        if margins is not None:
            margins.add(block_scores, true_columns)

    subsets = {"unseen": _wnids(split.unseen), "with text": _wnids(texts.unseen)}
    for row in texts.unseen:
        subsets.setdefault(row.group, []).append(row.wnid)
    scores = {name: _mean_over(tally, wnids) for name, wnids in subsets.items()}
    for name, kept in overlap_subsets.items():
        if kept:
            scores[name] = _mean_over(overlap_tallies[name], sorted(kept))
    return scores


def _score_seen(
    bench: Bench, fitted: FittedModel, experiment: Experiment, tally: Tally, margins: Margins
) -> list[str]:
    """Add the seen classes' test images to `tally` and `margins`, and return those classes' ids.

    The ids include the seen classes without text, which count as 0.
    """
    part = splits.seen_test_part(bench.features, experiment)
    image_counts = bench.features.counts(part)
    with_text = [row.wnid for row in fitted.texts.seen if row.wnid in image_counts]
    without_text = [row.wnid for row in fitted.texts.seen_without_text if row.wnid in image_counts]
    if not with_text and not without_text:
        raise Error("--generalized needs seen classes with two images or more.")
    for scores, true_columns in score_blocks(bench, fitted, with_text, part):
        tally.add(scores, true_columns)
        margins.add(scores, true_columns)
    return with_text + without_text


def _mean_over(tally: Tally, wnids: list[str]) -> Scores:
    """Return the tally's accuracies, averaged over these classes."""
    return Scores(classes=len(wnids), **tally.accuracy(wnids))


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
