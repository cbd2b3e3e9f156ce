"""The paper's random search, as an Optuna study that can be stopped, resumed and shared."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import mean
from typing import Any

import optuna
from optuna.storages import journal
from optuna.trial import Trial, TrialState
from sqlalchemy.exc import SQLAlchemyError

from imagenet_wiki import progress
from imagenet_wiki.benchmarks.bench import Bench
from imagenet_wiki.benchmarks.cache import digest
from imagenet_wiki.benchmarks.experiment import Experiment
from imagenet_wiki.benchmarks.models.base import Diverged
from imagenet_wiki.benchmarks.protocol import describe_setup, evaluate
from imagenet_wiki.errors import Error

_SIZES = (32, 128, 256, 512, 1024)
_JOURNAL_START = b'{"op_code"'
_FINISHED = (TrialState.COMPLETE, TrialState.PRUNED)  # Pruned is a loss that diverged.


def _simple(trial: Trial) -> dict[str, Any]:
    fixed_margin = trial.suggest_categorical("fixed_margin", (True, False))
    return {
        "batch": trial.suggest_categorical("batch", _SIZES),
        "dimensions": trial.suggest_categorical("dimensions", _SIZES),
        "margin": 1.0 if fixed_margin else trial.suggest_float("margin", 0.1, 100, log=True),
        "beta1": trial.suggest_categorical("beta1", (0.5, 0.9)),
        "rate": trial.suggest_float("rate", 3e-5, 1e-2, log=True),
    }


def _cada_vae(trial: Trial) -> dict[str, Any]:
    def widths(name: str) -> list[int]:
        layers = trial.suggest_int(f"{name}_layers", 1, 2)
        return [trial.suggest_int(f"{name}_{i}", 256, 2048, log=True) for i in range(layers)]

    fixed_beta = trial.suggest_float("fixed_beta", 0, 1) < 0.3
    networks = ("image_encoder", "image_decoder", "class_encoder", "class_decoder")
    return {
        "batch": trial.suggest_categorical("batch", _SIZES),
        "latent": trial.suggest_categorical("latent", _SIZES),
        "beta": 1.0 if fixed_beta else trial.suggest_float("beta", 0.1, 30, log=True),
        "beta_warm_up": not fixed_beta,
        "gamma": trial.suggest_float("gamma", 0.25, 50, log=True),
        "delta": trial.suggest_float("delta", 0.25, 100, log=True),
    } | {name: widths(name) for name in networks}


def _ranges(**ranges: tuple[float, float]) -> Callable[[Trial], dict[str, Any]]:
    def suggest(trial: Trial) -> dict[str, Any]:
        return {
            name: trial.suggest_int(name, low, int(high), log=True)
            if isinstance(low, int)
            else trial.suggest_float(name, low, high, log=True)
            for name, (low, high) in ranges.items()
        }

    return suggest


SPACES = {
    "simple": _simple,
    "cada-vae": _cada_vae,
    "eszsl": _ranges(image_penalty=(1e-2, 1e6), text_penalty=(1e-3, 1e3)),
    "conse": _ranges(nearest=(1, 1000), rate=(1e-4, 1e-1)),
    "ridge": _ranges(penalty=(1e-2, 10.0), sharpness=(0.1, 8.0), whitening=(1e-2, 3.0)),
    "grounded": _ranges(window=(2, 50), negatives=(0.1, 10.0)),
}
PAPER_TRIALS = {"cada-vae": 42}


@dataclass(frozen=True)
class Best:
    study: str
    trials: int
    top5: float
    settings: dict[str, Any]


def tune(
    bench: Bench,
    experiment: Experiment,
    results: Path,
    trials: int | None = None,
    seeds: int = 1,
    storage: str | None = None,
) -> Best:
    """Search until the study has `trials` finished trials. The experiment's settings stay fixed."""
    if experiment.eval not in ("validation", "holdout"):
        raise Error(
            f"Tuning on --eval {experiment.eval} would spoil it as a test. "
            "Use validation or holdout."
        )
    trials = trials or PAPER_TRIALS.get(experiment.model, 40)
    # Named for what is searched, so the same command on any machine joins the same study.
    key = digest([describe_setup(bench, experiment).key, sorted(experiment.settings), seeds])
    study = _open_study(f"{experiment.model}-{key}", storage, results)

    def objective(trial: Trial) -> float:
        # Seeded by number: a resumed or shared search draws what one long search would.
        study.sampler = optuna.samplers.RandomSampler(seed=trial.number)
        settings = SPACES[experiment.model](trial) | experiment.settings
        trial.set_user_attr("settings", settings)
        candidate = experiment.model_copy(update={"settings": settings})
        try:
            top5 = mean(
                evaluate(bench, candidate, s)[0].scores["unseen"].top5 for s in range(seeds)
            )
        except Diverged as error:
            progress.warn(f"Trial {trial.number}: {error}")
            raise optuna.TrialPruned from None
        progress.say(f"Trial {trial.number}: top-5 {top5:.2f}")
        return top5

    while (finished := len(study.get_trials(deepcopy=False, states=_FINISHED))) < trials:
        study.optimize(objective, n_trials=1)
    if not study.get_trials(deepcopy=False, states=[TrialState.COMPLETE]):
        raise Error(f"The loss diverged in all {finished} trials. Scale the features.")
    return Best(
        study.study_name, finished, study.best_value, study.best_trial.user_attrs["settings"]
    )


def _open_study(name: str, storage: str | None, results: Path) -> optuna.Study:
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    try:
        if storage and "://" in storage:
            backend: Any = optuna.storages.RDBStorage(storage)
        else:
            # A journal, unlike SQLite, is safe to share over a network file system.
            path = Path(storage) if storage else results / "tuning.journal"
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("a+b") as file:
                file.seek(0)
                if not _JOURNAL_START.startswith(file.read(len(_JOURNAL_START))):
                    raise Error(f"{path} is not an Optuna journal. For SQLite: sqlite:///{path}")
            lock = journal.JournalFileOpenLock(str(path))
            backend = journal.JournalStorage(journal.JournalFileBackend(str(path), lock))
        return optuna.create_study(
            study_name=name, storage=backend, direction="maximize", load_if_exists=True
        )
    except (SQLAlchemyError, ImportError, ValueError) as error:
        raise Error(f"Cannot open the --storage: {str(error).splitlines()[0]}") from None
