"""A random search for a model's best settings, as in Bujwid and Sullivan's paper.

The search is an Optuna *study*, which is stored, so it can be stopped, resumed and shared among
machines. Each *trial* trains and scores the model with one draw of settings.
"""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import mean
from typing import Any

import optuna
from optuna.exceptions import StorageInternalError
from optuna.trial import FrozenTrial, Trial, TrialState
from sqlalchemy.exc import SQLAlchemyError

from imagenet_wiki.benchmarks.cache import digest
from imagenet_wiki.benchmarks.experiment import CROSS_VALIDATED, Experiment
from imagenet_wiki.benchmarks.models import find_model
from imagenet_wiki.benchmarks.models.base import DivergenceError
from imagenet_wiki.benchmarks.runs.bench import Bench
from imagenet_wiki.benchmarks.runs.journal import Journal
from imagenet_wiki.benchmarks.runs.protocol import evaluate
from imagenet_wiki.benchmarks.runs.setup import describe_setup, write_tuning_note
from imagenet_wiki.support import Error, say, warn


@dataclass(frozen=True)
class Best:
    """The outcome of a search: its best trial."""

    study: str  # the study's name in its storage
    trials: int  # how many were finished
    top5: float  # the best trial's accuracy, in percent
    settings: dict[str, Any]  # those that the best trial drew, and those that were held fixed
    tuned_on: str  # the split that the trials were scored on


def tune(
    bench: Bench,
    experiment: Experiment,
    results: Path,
    trials: int | None = None,
    seeds: int = 1,
    storage: str | None = None,
) -> Best:
    """Try the model's defaults, then random settings until `trials` are finished. Return the best.

    The experiment's own settings are held fixed. A trial's score is its mean top-5 over `seeds`
    seeds. The study is kept in `storage`, a journal or a database's URL, or else in `results`.
    """
    model = find_model(experiment.model)
    if not model.trains:
        raise Error(f"{experiment.model} trains nothing, and has no settings to search.")
    if experiment.eval not in ("validation", *CROSS_VALIDATED):
        raise Error(
            f"Tuning on --eval {experiment.eval} would spoil it as a test. "
            "Use validation, holdout or subtrees."
        )
    trials = trials or model.trials
    # The study is named for what is searched, so the same command on any machine joins it.
    key = digest([describe_setup(bench, experiment).key, sorted(experiment.settings), seeds])
    study = _open_study(f"{experiment.model}-{key}", storage, results)

    objective = partial(_run_trial, study, bench, experiment, seeds)
    while len(_finished_trials(study)) < trials or not _has_tried_defaults(study):
        try:
            study.optimize(objective, n_trials=1)
        except (StorageInternalError, SQLAlchemyError) as error:
            cause = str(error.__cause__ or error).splitlines()[0]
            raise Error(f"Cannot write to the --storage: {cause}. Run again to resume.") from None

    finished = _finished_trials(study)
    best = _best_trial(finished)
    settings = best.user_attrs["settings"]
    tuned = experiment.model_copy(update={"settings": settings})
    write_tuning_note(results, describe_setup(bench, tuned))
    return Best(study.study_name, len(finished), best.values[0], settings, experiment.eval)


def _run_trial(
    study: optuna.Study, bench: Bench, experiment: Experiment, seeds: int, trial: Trial
) -> float:
    """Draw one trial's settings, and return their mean top-5 accuracy over `seeds` seeds.

    Until the defaults have been tried, nothing is drawn. A trial that diverges is marked as pruned.
    """
    # Each trial is seeded by its number, so a resumed or shared search draws what a long one does.
    study.sampler = optuna.samplers.RandomSampler(seed=trial.number)
    drawn = find_model(experiment.model).search(trial) if _has_tried_defaults(study) else {}
    settings = drawn | experiment.settings
    trial.set_user_attr("settings", settings)
    candidate = experiment.model_copy(update={"settings": settings})
    try:
        runs = [evaluate(bench, candidate, seed, calibrate=False) for seed in range(seeds)]
    except DivergenceError as error:
        warn(f"Trial {trial.number}: {error}")
        raise optuna.TrialPruned from None
    top5 = mean(run.record.scores["unseen"].top5 for run in runs)
    remark = "" if trial.params else ", with the defaults"
    say(f"Trial {trial.number}: top-5 {top5:.2f}{remark}")
    return top5


def _finished_trials(study: optuna.Study) -> list[FrozenTrial]:
    """Return the trials that gave a score or diverged, without those that were interrupted."""
    return study.get_trials(deepcopy=False, states=(TrialState.COMPLETE, TrialState.PRUNED))


def _has_tried_defaults(study: optuna.Study) -> bool:
    """Tell whether some finished trial drew no settings, and so ran with the defaults."""
    return any(not trial.params for trial in _finished_trials(study))


def _best_trial(finished: list[FrozenTrial]) -> FrozenTrial:
    """Return the trial with the best score. A tie goes to the defaults, then to the earliest."""
    scored = [trial for trial in finished if trial.state == TrialState.COMPLETE]
    if not scored:
        raise Error(f"The loss diverged in all {len(finished)} trials. Scale the features.")
    return max(scored, key=lambda trial: (trial.values[0], not trial.params, -trial.number))


def _open_study(name: str, storage: str | None, results: Path) -> optuna.Study:
    """Open or create the study in `storage`, or else in tuning.journal in the folder `results`."""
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
