"""The Python functions behind `bench run`, `tune`, `report` and `predict`.

A zero-shot model trains on the images and texts of the *seen* classes, and is scored on the
*unseen* classes, which it knows only by their texts. docs/your-own.md shows these functions in use.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, TypedDict, Unpack, get_args

from imagenet_wiki.benchmarks import arguments, reports
from imagenet_wiki.benchmarks.experiment import BackboneSaw, Eval, Group, Preset
from imagenet_wiki.benchmarks.models import find_model
from imagenet_wiki.benchmarks.models.base import Model, Scorer
from imagenet_wiki.benchmarks.predictions import Prediction
from imagenet_wiki.benchmarks.reports import Analysis, Format, Result, ResultsPage
from imagenet_wiki.benchmarks.reports.labels import label_setup
from imagenet_wiki.benchmarks.reports.tables import read_class_subset
from imagenet_wiki.benchmarks.runs import protocol, saved, tuning
from imagenet_wiki.benchmarks.runs.setup import describe_setup
from imagenet_wiki.benchmarks.runs.splits import no_images_error
from imagenet_wiki.benchmarks.runs.tuning import Best
from imagenet_wiki.benchmarks.runtime import open_runtime
from imagenet_wiki.support import DEFAULT_WORK_FOLDER, Error, StrPath

# An encoder's name or path, or a function from texts to their vectors.
EncoderChoice = StrPath | Callable[[list[str]], Any]


class Options(TypedDict, total=False):
    """The keywords that `run` and `tune` share. Each is the command line's option of that name."""

    dataset: StrPath
    unseen: StrPath | None
    by_position: bool
    backbone_saw: BackboneSaw | None
    corpus: StrPath | None
    encoder: EncoderChoice | Sequence[EncoderChoice] | None
    text: StrPath | Sequence[StrPath] | None
    idf: bool
    max_tokens: int | None
    token_pooling: Literal["mean", "sum", "cls"] | None
    window_pooling: Literal["mean", "sum"] | None
    article_pooling: Literal["mean", "sum"] | None
    model: str | Callable[..., Scorer] | Model
    settings: Mapping[str, Any]  # `--set`
    preset: Preset
    eval: Eval | None
    generalized: bool
    leave_out: Group | None
    control: bool
    images_per_class: int | None
    device: str
    plain: bool
    workers: int | None
    scheduler: str | None
    work: StrPath
    offline: bool


def run(
    features: StrPath | None = None,
    *,
    seeds: int = 1,
    results: StrPath = "results",
    tuned_on: str | None = None,
    save: StrPath | None = None,
    force: bool = False,
    **options: Unpack[Options],
) -> Result:
    """Train and score a model once for each seed, and keep the records in the folder `results`.

    `features` is the file or folder of image features. `tuned_on` names the split on which the
    settings were chosen, so that reports can warn of it. `save` is a file to keep the model in for
    `predict`, and `force` lets it replace someone else's file. If the model is saved and no unseen
    class has images, the Result has no records.
    """
    _check_keywords(options)
    _check_positive(seeds=seeds)
    experiment = arguments.parse_experiment({**options, "tuned_on": tuned_on})
    needs_features = find_model(experiment.model).trains or not save
    if features is None and needs_features:
        raise Error("Give --features. Only `--model clip --save FILE` can do without.")
    bench = arguments.open_bench(features, options)
    label = label_setup(describe_setup(bench, experiment))
    folder = Path(results)
    if save:
        split = protocol.choose_split(bench, experiment, seed=0)
        if features and not split.seen and not split.unseen:
            raise no_images_error(bench.features, split.without_images, "unseen", experiment.eval)
        saved.save_model(bench, experiment, Path(save), force)
        if not split.unseen:
            return Result(label, [], folder)
    return Result(label, protocol.run(bench, experiment, seeds, folder), folder)


def tune(
    features: StrPath,
    *,
    trials: int | None = None,
    seeds: int = 1,
    results: StrPath = "results",
    storage: StrPath | None = None,
    **options: Unpack[Options],
) -> Best:
    """Search for a model's best settings, and return the best trial. Give `run` its `settings`.

    `trials` is the total, counting those of earlier calls. Each is scored over `seeds` seeds. The
    search is kept in `storage`, a journal file or a database's URL, or else in `results`.
    """
    _check_keywords(options)
    _check_positive(seeds=seeds, trials=trials)
    experiment = arguments.parse_experiment(options, eval_with_unseen="holdout")
    bench = arguments.open_bench(features, options)
    storage = str(storage) if storage else None
    return tuning.tune(bench, experiment, Path(results), trials, seeds, storage)


def report(
    results: StrPath = "results",
    *,
    format: Format = "markdown",
    analysis: Sequence[Analysis] = (),
    around: Sequence[str] = (),
    against: str | None = None,
    apart: StrPath | None = None,
    names: Mapping[str, str] | None = None,
    force: bool = False,
) -> ResultsPage:
    """Gather the runs in the folder `results` into report.md, .tex or .csv there.

    `analysis` names the analyses to add, and `around` the classes whose confusions to show.
    `against` is part of the label of the run to compare the others with, by default the best run.
    If it fits several, each run is compared with the one of its own model. `apart` is a file of
    classes to score separately too. `names` renames models and texts, as in {"mine:fit": "Ours"}.
    `force` replaces an edited report.
    """
    _check_choices([format], get_args(Format))
    _check_choices(analysis, get_args(Analysis))
    analyses = list(analysis)
    if around:
        analyses.append("confusion")
    subset = read_class_subset(apart) if apart else None
    options = reports.ReportOptions(analyses, around, against, subset, names or {})
    out = Path(results, "report" + reports.SUFFIXES[format])
    rows = reports.read_results(Path(results), names)
    return reports.write_report(rows, out, options, force=force)


def predict(
    model: StrPath,
    images: StrPath | Iterable[StrPath],
    *,
    top: int = 5,
    backbone: StrPath | None = None,
    device: str = "auto",
    work: StrPath = DEFAULT_WORK_FOLDER,
    offline: bool = False,
) -> list[Prediction]:
    """Classify pictures with a model that `run(save=...)` wrote, giving each its `top` classes.

    `images` are pictures or folders of them. `backbone` is the network that turns pictures into
    features, and is needed only if the model's file does not name it.
    """
    _check_positive(top=top)
    if isinstance(images, str | Path):
        images = [images]
    runtime = open_runtime(Path(work), device, offline)
    backbone = str(backbone) if backbone else None
    return saved.predict(Path(model), map(Path, images), top, backbone, runtime)


def _check_keywords(options: Mapping[str, Any]) -> None:
    """Raise a TypeError, as Python itself would, for a keyword that `Options` lacks."""
    unknown = sorted(options.keys() - Options.__annotations__.keys())
    if unknown:
        raise TypeError(f"unexpected keyword argument {unknown[0]!r}")


def _check_positive(**counts: int | None) -> None:
    """Raise an Error that names the first keyword whose value is less than 1."""
    for name, count in counts.items():
        if count is not None and count < 1:
            raise Error(f"{name} must be 1 or more.")


def _check_choices(values: Sequence[str], choices: Sequence[str]) -> None:
    """Raise an Error for the first value that is not among the choices."""
    for value in values:
        if value not in choices:
            raise Error(f"{value!r} is none of {', '.join(choices)}.")
