"""Recipes: TOML files that list the runs and analyses behind one table or figure."""

from copy import copy
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import Field, NonNegativeInt, PositiveInt

from imagenet_wiki.benchmarks import plugins, reports
from imagenet_wiki.benchmarks.experiment import FOLDED, Experiment
from imagenet_wiki.benchmarks.models import find_model, resolve_settings
from imagenet_wiki.benchmarks.reports.tables import Apart
from imagenet_wiki.benchmarks.runs import protocol, tuning
from imagenet_wiki.benchmarks.runs.bench import Bench
from imagenet_wiki.benchmarks.runs.setup import describe_setup
from imagenet_wiki.support import Error, say, warn
from imagenet_wiki.support.outputs import check_replaceable
from imagenet_wiki.support.tables import read_toml
from imagenet_wiki.support.validation import Strict, parse

_STAND_INS = {"model": "simple", "encoder": "tfidf", "text": "names"}  # to check a skipped run


class RecipeFile(Strict):
    format: int = Field(1, ge=1, le=1)
    title: str
    description: str = ""
    seeds: PositiveInt = 5
    trials: NonNegativeInt = 0  # Of the random search that first chooses each run's settings.
    analyses: list[reports.Analysis] = Field(default_factory=list)
    around: list[str] = Field(default_factory=list)
    against: str | None = None
    # Short names. An empty one is a file, or code, that the user names with --use.
    encoders: dict[str, str] = Field(default_factory=dict)
    models: dict[str, str] = Field(default_factory=dict)
    texts: dict[str, str] = Field(default_factory=dict)
    inputs: dict[str, dict[str, Any]] = Field(default_factory=dict)
    defaults: dict[str, Any] = Field(default_factory=dict)
    runs: list[dict[str, Any]] = Field(min_length=1)

    @property
    def short_names(self) -> dict[str, dict[str, str]]:
        return {"encoder": self.encoders, "model": self.models, "text": self.texts}


@dataclass(frozen=True)
class Changes:
    """What the command line alters in a recipe."""

    use: dict[str, str] = field(default_factory=dict)
    experiment: dict[str, Any] = field(default_factory=dict)
    skip: list[str] = field(default_factory=list)
    seeds: int | None = None
    trials: int | None = None


@dataclass(frozen=True)
class Recipe:
    path: Path
    file: RecipeFile
    runs: list[tuple[str, Experiment]]
    skipped: list[str]


def read_recipes(paths: list[Path], changes: Changes) -> list[Recipe]:
    """Check every recipe before any runs, since the runs may take days."""
    recipes = [_read_recipe(path, changes) for path in paths]
    if len({path.stem for path in paths}) < len({path.resolve() for path in paths}):
        raise Error("Two of these recipes have one name, and so would write one page. Rename one.")
    known = {name for r in recipes for names in r.file.short_names.values() for name in names}
    if unknown := set(changes.use) - known:
        names = ", ".join(sorted(known)) or "none"
        raise Error(
            f"--use {min(unknown)}: no such encoder, model or text. The recipes have: {names}."
        )
    return recipes


def _read_recipe(path: Path, changes: Changes) -> Recipe:
    file = parse(RecipeFile, read_toml(path), str(path))
    runs, skipped = [], []
    lacking: set[str] = set()
    for number, run in enumerate(file.runs, 1):
        values = file.defaults | run | changes.experiment
        label = str(values.pop("label", f"run {number}"))
        where = f"{path}, {label}"
        places = [(values, "model")]
        if isinstance(inputs := values.get("inputs"), list):
            values["inputs"] = inputs = [_named_input(entry, file, where) for entry in inputs]
            places += [
                (e, key) for e in inputs if isinstance(e, dict) for key in ("encoder", "text")
            ]
        absent = {}
        for table, key in places:
            if isinstance(name := table.get(key), str):
                table[key] = _meaning(name, key, file, changes, where)
                if name and not table[key]:
                    absent[name], table[key] = key, _STAND_INS[key]
        experiment = parse(Experiment, values, where)
        if "model" not in absent.values():
            resolve_settings(experiment)
        lacking |= absent.keys()
        if absent or any(part.lower() in label.lower() for part in changes.skip):
            skipped.append(label)
        else:
            runs.append((label, experiment))
    advice = " ".join(f"--use {name}=PATH" for name in sorted(lacking))
    if file.against and file.against not in [*skipped, *(label for label, _ in runs)]:
        raise Error(f"{path}: `against` is {file.against!r}, which is no run's label.")
    if not runs:
        raise Error(f"{path} has no run left to do." + (f" It needs {advice}." if advice else ""))
    if advice:
        warn(f"{path.name}: some runs are skipped for want of {advice}.")
    return Recipe(path, file, runs, skipped)


def _meaning(name: str, key: str, file: RecipeFile, changes: Changes, where: str) -> str:
    """Of a model's, encoder's or text's name. Only the command line can make it code."""
    short_names = file.short_names[key]
    if name in short_names and name in changes.use:
        return plugins.load(changes.use[name])
    if plugins.is_code(meant := short_names.get(name, name)):
        raise Error(
            f"{where}: {meant} is code, which a recipe may not run. Give it an empty short name "
            f"under [{key}s], and pass --use NAME={meant}."
        )
    return meant


def _named_input(entry: Any, file: RecipeFile, where: str) -> Any:
    if isinstance(entry, str) and entry not in file.inputs:
        raise Error(f"{where}: the recipe's [inputs] has no {entry!r}.")
    return copy(file.inputs[entry] if isinstance(entry, str) else entry)


def run_recipes(
    bench: Bench,
    recipes: list[Recipe],
    changes: Changes,
    results: Path,
    storage: str | None = None,
    format: reports.Format = "markdown",
    apart: Apart | None = None,
    force: bool = False,
) -> list[str]:
    """Do the runs that are not yet done, and write and return a page for each recipe."""
    outs = [results / (recipe.path.stem + reports.SUFFIXES[format]) for recipe in recipes]
    for recipe, out in zip(recipes, outs, strict=True):
        check_replaceable(out, reports.FILE_KIND, force)
        for _, experiment in recipe.runs:
            describe_setup(bench, experiment)  # A mistyped encoder stops us now.
    pages = []
    for recipe, out in zip(recipes, outs, strict=True):
        file, rows, searched = recipe.file, [], set()
        trials = file.trials if changes.trials is None else changes.trials
        for label, experiment in recipe.runs:
            say(f"{recipe.path.name}: {label}")
            if trials and find_model(experiment.model).trains:
                searched.add(
                    split := experiment.eval if experiment.eval in FOLDED else "validation"
                )
                whole = {"eval": split, "leave_out": None, "control": False}
                search = experiment.model_copy(update=whole)
                best = tuning.tune(bench, search, results, trials, storage=storage)
                experiment = experiment.model_copy(update={"settings": best.settings})
            records = protocol.run(bench, experiment, changes.seeds or file.seeds, results)
            rows.append(reports.Result(label, records, results))
        presets = " and ".join(sorted({experiment.preset for _, experiment in recipe.runs}))
        then = f", then a search of {trials} trials on {' and '.join(sorted(searched))}"
        preface = [
            file.description,
            f"Preset: {presets}{then if searched else ''}.",
            f"Not run: {'; '.join(recipe.skipped)}." if recipe.skipped else "",
        ]
        against = None if file.against in recipe.skipped else file.against
        wanted = reports.Wanted(file.analyses, file.around, against, apart)
        pages.append(reports.write_report(rows, out, wanted, file.title, preface, force).text)
        say(f"Wrote {out}")
    return pages
