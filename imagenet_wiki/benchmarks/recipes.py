"""Recipes: TOML files that list the runs and analyses behind one table or figure.

A recipe may refer to a model, an encoder or a text by a *short name*, which it declares under
[models], [encoders] or [texts]. A short name with an empty value stands for a file or for code that
the user must supply with `--use NAME=VALUE`. Runs that need one that was not supplied are skipped.
docs/recipes.md has an example.
"""

from copy import copy
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import Field, NonNegativeInt, PositiveInt

from imagenet_wiki.benchmarks import plugins, reports
from imagenet_wiki.benchmarks.experiment import CROSS_VALIDATED, Experiment
from imagenet_wiki.benchmarks.models import find_model, resolve_settings
from imagenet_wiki.benchmarks.reports.labels import check_names
from imagenet_wiki.benchmarks.reports.tables import ClassSubset
from imagenet_wiki.benchmarks.runs import protocol, tuning
from imagenet_wiki.benchmarks.runs.bench import Bench
from imagenet_wiki.benchmarks.runs.setup import describe_setup
from imagenet_wiki.support import Error, say, warn
from imagenet_wiki.support.outputs import check_replaceable
from imagenet_wiki.support.tables import read_toml
from imagenet_wiki.support.validation import StrictModel, validate_as

# These take the place of what was not supplied, so that the rest of a skipped run is still checked.
_STAND_INS = {"model": "simple", "encoder": "tfidf", "text": "names"}


class RecipeFile(StrictModel):
    """The keys of a recipe, as its TOML file has them."""

    format: int = Field(1, ge=1, le=1)
    title: str
    description: str = ""
    seeds: PositiveInt = 5
    trials: NonNegativeInt = 0  # of the search that first chooses each run's settings
    analyses: list[reports.Analysis] = Field(default_factory=list)
    around: list[str] = Field(default_factory=list)  # the classes whose confusions are shown
    against: str | None = None  # the label of the run that the others are compared with
    encoders: dict[str, str] = Field(default_factory=dict)  # short names
    models: dict[str, str] = Field(default_factory=dict)  # short names
    texts: dict[str, str] = Field(default_factory=dict)  # short names
    inputs: dict[str, dict[str, Any]] = Field(default_factory=dict)  # for runs to list by name
    defaults: dict[str, Any] = Field(default_factory=dict)  # options for every run
    runs: list[dict[str, Any]] = Field(min_length=1)

    @property
    def short_names(self) -> dict[str, dict[str, str]]:
        """Return the table of short names for each of "encoder", "model" and "text"."""
        return {"encoder": self.encoders, "model": self.models, "text": self.texts}


@dataclass(frozen=True)
class Overrides:
    """What the command line changes in a recipe."""

    use: dict[str, str] = field(default_factory=dict)  # the value of each short name
    experiment: dict[str, Any] = field(default_factory=dict)  # fields of every run's Experiment
    skip: list[str] = field(default_factory=list)  # Skip runs whose label contains one of these.
    seeds: int | None = None
    trials: int | None = None
    names: dict[str, str] = field(default_factory=dict)  # for models and texts, on the page


@dataclass(frozen=True)
class Recipe:
    """A recipe that has been checked, with the overrides applied to its experiments."""

    path: Path
    file: RecipeFile
    runs: list[tuple[str, Experiment]]  # each with its label
    skipped: list[str]  # the labels of the other runs


def read_recipes(paths: list[Path], overrides: Overrides) -> list[Recipe]:
    """Read and check every recipe. This is done before any run, since the runs may take days."""
    recipes = [_read_recipe(path, overrides) for path in paths]
    if len({path.stem for path in paths}) < len({path.resolve() for path in paths}):
        raise Error(
            "Two of these recipes have the same file name, so they would write the same page. "
            "Rename one."
        )
    declared: set[str] = set()
    for recipe in recipes:
        declared.update(*recipe.file.short_names.values())
    unknown = set(overrides.use) - declared
    if unknown:
        names = ", ".join(sorted(declared)) or "none"
        raise Error(
            f"--use {min(unknown)}: no such encoder, model or text. The recipes have: {names}."
        )
    return recipes


def _read_recipe(path: Path, overrides: Overrides) -> Recipe:
    """Read one recipe, and sort its runs into those to do and those to skip."""
    file = validate_as(RecipeFile, read_toml(path), str(path))
    runs = []
    skipped = []
    all_unsupplied: set[str] = set()
    for number, run in enumerate(file.runs, 1):
        fields = file.defaults | run | overrides.experiment
        label = str(fields.pop("label", f"run {number}"))
        where = f"{path}, {label}"
        unsupplied = _expand_names(fields, file, overrides, where)
        experiment = validate_as(Experiment, fields, where)
        if "model" not in unsupplied.values():
            # This refuses a mistyped setting. A stand-in model would refuse the right ones.
            resolve_settings(experiment)
        all_unsupplied.update(unsupplied)
        if unsupplied or any(part.lower() in label.lower() for part in overrides.skip):
            skipped.append(label)
        else:
            runs.append((label, experiment))

    labels = skipped + [label for label, _ in runs]
    if file.against and file.against not in labels:
        raise Error(f"{path}: `against` is {file.against!r}, which is no run's label.")
    flags = " ".join(f"--use {name}=PATH" for name in sorted(all_unsupplied))
    if not runs:
        advice = f" It needs {flags}." if flags else ""
        raise Error(f"{path} has no run left to do.{advice}")
    if flags:
        warn(f"{path.name}: some runs are skipped, because they need {flags}.")
    return Recipe(path, file, runs, skipped)


def _expand_names(
    fields: dict[str, Any], file: RecipeFile, overrides: Overrides, where: str
) -> dict[str, str]:
    """Replace the named inputs and short names in one run's `fields`, in place.

    Return the short names that the user has not supplied, each with its kind: "model", "encoder"
    or "text". Those get a stand-in. `where` names the run in errors.
    """
    # Each is a dict, and a key of it that may hold a short name.
    slots = [(fields, "model")]
    if isinstance(fields.get("inputs"), list):
        fields["inputs"] = [_look_up_input(entry, file, where) for entry in fields["inputs"]]
        for entry in fields["inputs"]:
            if isinstance(entry, dict):
                slots += [(entry, "encoder"), (entry, "text")]

    unsupplied = {}
    for table, kind in slots:
        name = table.get(kind)
        if not isinstance(name, str):
            continue
        table[kind] = _expand_short_name(name, kind, file, overrides, where)
        if name and not table[kind]:
            unsupplied[name] = kind
            table[kind] = _STAND_INS[kind]
    return unsupplied


def _look_up_input(entry: Any, file: RecipeFile, where: str) -> Any:
    """Return a copy of one of a run's inputs. A string names an entry of the recipe's [inputs]."""
    if not isinstance(entry, str):
        return copy(entry)
    if entry not in file.inputs:
        raise Error(f"{where}: the recipe's [inputs] has no {entry!r}.")
    return copy(file.inputs[entry])


def _expand_short_name(
    name: str, kind: str, file: RecipeFile, overrides: Overrides, where: str
) -> str:
    """Return what the name of a "model", "encoder" or "text" stands for, or "" if not supplied.

    A name that is no short name stands for itself. Only `--use` can make a name stand for code,
    so that it is safe to run someone else's recipe.
    """
    short_names = file.short_names[kind]
    if name in short_names and name in overrides.use:
        return plugins.load(overrides.use[name])
    value = short_names.get(name, name)
    if plugins.is_plugin_name(value):
        raise Error(
            f"{where}: {value} is code, which a recipe may not run. Give it an empty short name "
            f"under [{kind}s], and pass --use NAME={value}."
        )
    return value


def run_recipes(
    bench: Bench,
    recipes: list[Recipe],
    overrides: Overrides,
    results: Path,
    storage: str | None = None,
    format: reports.Format = "markdown",
    apart: ClassSubset | None = None,
    force: bool = False,
) -> list[str]:
    """Do the runs that are not yet done, write a page for each recipe, and return the pages' text.

    Records and pages go in the folder `results`. `storage` is where searches are kept, `apart`
    has classes to score separately too, and `force` replaces a page that was edited.
    """
    page_paths = [results / (recipe.path.stem + reports.SUFFIXES[format]) for recipe in recipes]
    # A page that is in the way, or a mistyped encoder, must stop us before the first run.
    setups = []
    for recipe, page_path in zip(recipes, page_paths, strict=True):
        check_replaceable(page_path, reports.FILE_KIND, force)
        setups += [describe_setup(bench, experiment) for _, experiment in recipe.runs]
    check_names(setups, overrides.names)

    pages = []
    for recipe, page_path in zip(recipes, page_paths, strict=True):
        file = recipe.file
        trials = file.trials if overrides.trials is None else overrides.trials
        rows = _do_runs(bench, recipe, overrides.seeds or file.seeds, trials, results, storage)
        against = None if file.against in recipe.skipped else file.against
        options = reports.ReportOptions(file.analyses, file.around, against, apart, overrides.names)
        preface = _preface(recipe, trials)
        pages.append(
            reports.write_report(rows, page_path, options, file.title, preface, force).text
        )
        say(f"Wrote {page_path}")
    return pages


def _do_runs(
    bench: Bench, recipe: Recipe, seeds: int, trials: int, results: Path, storage: str | None
) -> list[reports.Result]:
    """Score each of the recipe's runs. Unless `trials` is 0, first search for its settings."""
    rows = []
    for label, experiment in recipe.runs:
        say(f"{recipe.path.name}: {label}")
        if trials and find_model(experiment.model).trains:
            # The search leaves no group out, so runs that differ only in that share one search.
            changes = {"eval": _tuning_split(experiment), "leave_out": None, "control": False}
            search = experiment.model_copy(update=changes)
            best = tuning.tune(bench, search, results, trials, storage=storage)
            experiment = experiment.model_copy(update={"settings": best.settings})
        records = protocol.run(bench, experiment, seeds, results)
        rows.append(reports.Result(label, records, results))
    return rows


def _tuning_split(experiment: Experiment) -> str:
    """Return the split on which to search for the experiment's settings. It is never a test."""
    return experiment.eval if experiment.eval in CROSS_VALIDATED else "validation"


def _preface(recipe: Recipe, trials: int) -> list[str]:
    """Return the paragraphs that open the recipe's page: what was run, and what was not."""
    experiments = [experiment for _, experiment in recipe.runs]
    presets = sorted({experiment.preset for experiment in experiments})
    method = f"Preset: {' and '.join(presets)}"
    trained = [experiment for experiment in experiments if find_model(experiment.model).trains]
    if trials and trained:
        splits = sorted(set(map(_tuning_split, trained)))
        method += f", then a search of {trials} trials on {' and '.join(splits)}"
    paragraphs = [recipe.file.description, f"{method}."]
    if recipe.skipped:
        paragraphs.append(f"Not run: {'; '.join(recipe.skipped)}.")
    return paragraphs
