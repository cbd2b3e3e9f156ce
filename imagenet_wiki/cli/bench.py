"""`imagenet-wiki bench`: the commands that train and score."""

from pathlib import Path
from typing import Annotated, Any

import typer

from imagenet_wiki.cli import bench_options as b
from imagenet_wiki.cli import bench_tools
from imagenet_wiki.cli import options as o
from imagenet_wiki.cli.options import option
from imagenet_wiki.support import warn

app = typer.Typer(cls=o.CommandGroup, no_args_is_help=True)


@app.callback()
def bench() -> None:
    """Benchmark zero-shot models on an exported dataset.

    Try: imagenet-wiki bench run --features made-up --encoder tfidf
    """


@o.takes(b.EXPERIMENT, b.SAVING, b.SCORING, b.RESOURCES, o.JSON)
def run(settings: list[str] | None, json: bool, **options: Any) -> None:
    """Train a model on the seen classes, and score it on the unseen ones.

    Try: imagenet-wiki bench run --features made-up --encoder tfidf --seeds 3
    """
    from imagenet_wiki.benchmarks import api, arguments

    if options["features"] is None and not options["save"]:
        raise typer.BadParameter("Give the images' features.", param_hint="--features")
    result = api.run(settings=arguments.settings(settings), **options)
    for caveat in result.caveats:
        warn(caveat)
    o.print_result(json, result.summary(), result.describe())


_TRIALS = option("--trials", int | None, None, "Total trials (about 40 by default).", "N", min=1)


@o.takes(b.EXPERIMENT, _TRIALS, b.STORAGE, b.RESOURCES, o.JSON)
def tune(settings: list[str] | None, json: bool, **options: Any) -> None:
    """Search for a model's best settings. Repeat the command to resume the search.

    Try: imagenet-wiki bench tune --features made-up --encoder tfidf --trials 5
    """
    from imagenet_wiki.benchmarks import api, arguments

    best = api.tune(settings=arguments.settings(settings), **options)
    found = f"Best of {best.trials} trials: top-5 {best.top5:.2f} on {best.tuned_on}."
    flags = f"--model {options['model']} --preset {options['preset']} --tuned-on {best.tuned_on}"
    flags += f" {arguments.as_flags(best.settings)}"
    o.print_result(json, vars(best), f"{found} Give `bench run`:", flags.rstrip())


@o.takes(
    option("--use", list[str] | None, None, "Supply a file or model to the recipe.", "NAME=SPEC"),
    option("--skip", list[str] | None, None, "Skip runs whose label contains this.", "TEXT"),
    option(
        "--trials", int | None, None, "Tuning trials for each run; 0 for no tuning.", "N", min=0
    ),
    b.PAGE | b.DATA | b.protocol() | b.STORAGE | b.RESOURCES,
)
def recipe(
    files: Annotated[list[Path], typer.Argument(metavar="RECIPE", help="TOML files.")],
    results: Path,
    storage: str | None,
    force: bool,
    **options: Any,
) -> None:
    """Do the runs behind a table or figure, and write its page. Options override the recipe.

    Try: imagenet-wiki bench recipe benchmarks/recipes/grounded.toml --features made-up
    """
    from imagenet_wiki.benchmarks import arguments, recipes
    from imagenet_wiki.benchmarks.reports.tables import read_apart

    use, skip, seeds, trials = map(options.get, ("use", "skip", "seeds", "trials"))
    changed = {key: options[key] for key in ("preset", "eval", "images_per_class") if options[key]}
    changes = recipes.Changes(arguments.pairs(use, "--use"), changed, skip or [], seeds, trials)
    read = recipes.read_recipes(files, changes)
    page = options["format"], read_apart(options["apart"]) if options["apart"] else None, force
    opened = arguments.bench(options["features"], options)
    print("\n".join(recipes.run_recipes(opened, read, changes, results, storage, *page)), end="")


for _command in (run, tune, recipe, *bench_tools.COMMANDS):
    app.command(cls=b.BenchCommand)(_command)
