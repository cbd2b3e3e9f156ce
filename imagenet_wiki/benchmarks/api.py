"""The functions behind `bench run`, `tune`, `report` and `predict`. docs/your-own.md shows them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, TypedDict, Unpack, get_args

from imagenet_wiki.benchmarks import arguments, reports
from imagenet_wiki.benchmarks.cache import Cache
from imagenet_wiki.benchmarks.devices import choose_compute
from imagenet_wiki.benchmarks.experiment import BackboneSaw, Eval, Group, Preset
from imagenet_wiki.benchmarks.models import find_model
from imagenet_wiki.benchmarks.models.base import Model, Scorer
from imagenet_wiki.benchmarks.reports import Analysis, Format, Result, ResultsPage
from imagenet_wiki.benchmarks.reports.labels import label
from imagenet_wiki.benchmarks.reports.tables import read_apart
from imagenet_wiki.benchmarks.runs import prediction, protocol, saved, tuning
from imagenet_wiki.benchmarks.runs.prediction import Prediction
from imagenet_wiki.benchmarks.runs.setup import describe_setup
from imagenet_wiki.benchmarks.runs.splits import no_images
from imagenet_wiki.benchmarks.runs.tuning import Best
from imagenet_wiki.support import WORK, Error

Place = str | Path
Encode = Place | Callable[[list[str]], Any]


class Options(TypedDict, total=False):
    """What `run` and `tune` share. Each is the command line's option of that name."""

    dataset: Place
    unseen: Place | None
    by_position: bool
    backbone_saw: BackboneSaw | None
    corpus: Place | None
    encoder: Encode | Sequence[Encode] | None
    text: Place | Sequence[Place] | None
    idf: bool
    max_tokens: int | None
    token_pooling: Literal["mean", "sum", "cls"] | None
    window_pooling: Literal["mean", "sum"] | None
    article_pooling: Literal["mean", "sum"] | None
    model: str | Callable[..., Scorer] | Model
    settings: Mapping[str, Any]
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
    work: Place
    offline: bool


def run(
    features: Place | None = None,
    *,
    seeds: int = 1,
    results: Place = "results",
    tuned_on: str | None = None,
    save: Place | None = None,
    force: bool = False,
    **options: Unpack[Options],
) -> Result:
    """Train and score one set-up, and keep a record of each seed in `results`.

    `save` keeps the model for `predict`. It is then no error that there is nothing to score it on.
    """
    _check(options, seeds=seeds)
    experiment = arguments.experiment({**options, "tuned_on": tuned_on})
    if features is None and (find_model(experiment.model).trains or not save):
        raise Error("Give --features. Only `--model clip --save FILE` can do without.")
    bench = arguments.bench(features, options)
    name, folder = label(describe_setup(bench, experiment)), Path(results)
    if save:
        split = protocol.choose_split(bench, experiment, 0)
        if features and not split.seen + split.unseen:
            raise no_images(bench.features, split.without_images, "unseen", experiment.eval)
        saved.save_model(bench, experiment, Path(save), force)
        if not split.unseen:
            return Result(name, [], folder)
    return Result(name, protocol.run(bench, experiment, seeds, folder), folder)


def tune(
    features: Place,
    *,
    trials: int | None = None,
    seeds: int = 1,
    results: Place = "results",
    storage: Place | None = None,
    **options: Unpack[Options],
) -> Best:
    """Search a model's settings, from its defaults on. Give `run` the best one's `settings`."""
    _check(options, seeds=seeds, trials=trials)
    experiment, bench = arguments.experiment(options, "holdout"), arguments.bench(features, options)
    place = str(storage) if storage else None
    return tuning.tune(bench, experiment, Path(results), trials, seeds, place)


def report(
    results: Place = "results",
    *,
    format: Format = "markdown",
    analysis: Sequence[Analysis] = (),
    around: Sequence[str] = (),
    against: str | None = None,
    apart: Place | None = None,
    force: bool = False,
) -> ResultsPage:
    """Gather the runs in `results` into report.md, .tex or .csv there."""
    for given, known in [([format], get_args(Format)), (analysis, get_args(Analysis))]:
        if unknown := [name for name in given if name not in known]:
            raise Error(f"{unknown[0]!r} is none of {', '.join(known)}.")
    asked: list[Analysis] = [*analysis, "confusion"] if around else [*analysis]
    wanted = reports.Wanted(asked, around, against, read_apart(apart) if apart else None)
    out = Path(results, "report" + reports.SUFFIXES[format])
    return reports.write_report(reports.gather(Path(results)), out, wanted, force=force)


def predict(
    model: Place,
    images: Place | Iterable[Place],
    *,
    top: int = 5,
    backbone: Place | None = None,
    device: str = "auto",
    work: Place = WORK,
    offline: bool = False,
) -> list[Prediction]:
    """The best classes of each picture, or of each in a folder, by a model that was saved."""
    _check({}, top=top)
    paths = map(Path, [images] if isinstance(images, str | Path) else images)
    machine = Cache(Path(work)), choose_compute(device), offline
    return prediction.predict(Path(model), paths, top, str(backbone or "") or None, *machine)


def _check(options: Mapping[str, Any], **counts: int | None) -> None:
    if unknown := sorted(options.keys() - Options.__annotations__.keys()):
        raise TypeError(f"unexpected keyword argument {unknown[0]!r}")
    for name, count in counts.items():
        if count is not None and count < 1:
            raise Error(f"{name} must be 1 or more.")
