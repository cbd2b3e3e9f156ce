"""The paper's random search, as an Optuna study that can be stopped, resumed and shared."""

from dataclasses import dataclass
from pathlib import Path
from statistics import mean
from typing import Any

import optuna
from optuna.exceptions import StorageInternalError
from optuna.trial import FrozenTrial, Trial, TrialState
from sqlalchemy.exc import SQLAlchemyError

from imagenet_wiki.benchmarks.cache import digest
from imagenet_wiki.benchmarks.experiment import FOLDED, Experiment
from imagenet_wiki.benchmarks.models import find_model
from imagenet_wiki.benchmarks.models.base import Diverged
from imagenet_wiki.benchmarks.runs.bench import Bench
from imagenet_wiki.benchmarks.runs.journal import Journal
from imagenet_wiki.benchmarks.runs.protocol import evaluate
from imagenet_wiki.benchmarks.runs.setup import describe_setup, note_tuned
from imagenet_wiki.support import Error, say, warn

_FINISHED = (TrialState.COMPLETE, TrialState.PRUNED)  # Pruned is a loss that diverged.


@dataclass(frozen=True)
class Best:
    study: str
    trials: int
    top5: float
    settings: dict[str, Any]  # where they differ from the defaults
    tuned_on: str


def tune(
    bench: Bench,
    experiment: Experiment,
    results: Path,
    trials: int | None = None,
    seeds: int = 1,
    storage: str | None = None,
) -> Best:
    """Try the defaults, then draw until `trials` are finished. The experiment's settings stay."""
    model = find_model(experiment.model)
    if not model.trains:
        raise Error(f"{experiment.model} trains nothing, and has no settings to search.")
    if experiment.eval not in ("validation", *FOLDED):
        raise Error(
            f"Tuning on --eval {experiment.eval} would spoil it as a test. "
            "Use validation, holdout or subtrees."
        )
    trials = trials or model.trials
    # Named for what is searched, so the same command on any machine joins the same study.
    key = digest([describe_setup(bench, experiment).key, sorted(experiment.settings), seeds])
    study = _open_study(f"{experiment.model}-{key}", storage, results)

    def finished() -> list[FrozenTrial]:
        return study.get_trials(deepcopy=False, states=_FINISHED)

    def tried_defaults() -> bool:
        return any(not trial.params for trial in finished())

    def objective(trial: Trial) -> float:
        # Seeded by number: a resumed or shared search draws what one long search would.
        study.sampler = optuna.samplers.RandomSampler(seed=trial.number)
        settings = (model.search(trial) if tried_defaults() else {}) | experiment.settings
        trial.set_user_attr("settings", settings)
        candidate = experiment.model_copy(update={"settings": settings})
        try:
            top5 = mean(
                evaluate(bench, candidate, s)[0].scores["unseen"].top5 for s in range(seeds)
            )
        except Diverged as error:
            warn(f"Trial {trial.number}: {error}")
            raise optuna.TrialPruned from None
        say(
            f"Trial {trial.number}: top-5 {top5:.2f}"
            + ("" if trial.params else ", with the defaults")
        )
        return top5

    while len(finished()) < trials or not tried_defaults():
        try:
            study.optimize(objective, n_trials=1)
        except (StorageInternalError, SQLAlchemyError) as error:
            cause = str(error.__cause__ or error).splitlines()[0]
            raise Error(f"Cannot write to the --storage: {cause}. Run again to resume.") from None
    if not (complete := [t for t in finished() if t.state == TrialState.COMPLETE]):
        raise Error(f"The loss diverged in all {len(finished())} trials. Scale the features.")
    best = max(complete, key=lambda trial: (trial.values[0], not trial.params, -trial.number))
    settings = best.user_attrs["settings"]
    note_tuned(results, describe_setup(bench, experiment.model_copy(update={"settings": settings})))
    return Best(study.study_name, len(finished()), best.values[0], settings, experiment.eval)


def _open_study(name: str, storage: str | None, results: Path) -> optuna.Study:
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    try:
        if storage and "://" in storage:
            backend: Any = optuna.storages.RDBStorage(storage)
        else:
            # A journal, unlike SQLite, is safe to share over a network file system.
            path = Path(storage) if storage else results / "tuning.journal"
            backend = optuna.storages.JournalStorage(Journal(path))
        return optuna.create_study(
            study_name=name, storage=backend, direction="maximize", load_if_exists=True
        )
    except (StorageInternalError, SQLAlchemyError, ImportError, ValueError) as error:
        raise Error(f"Cannot open the --storage: {str(error).splitlines()[0]}") from None
