"""`imagenet-wiki bench`: the commands that train and score."""

from pathlib import Path
from typing import Annotated

import typer

from imagenet_wiki.cli import bench_options as b
from imagenet_wiki.cli import bench_tools
from imagenet_wiki.cli import options as o
from imagenet_wiki.cli.bench_options import require_extra

app = typer.Typer(no_args_is_help=True)


@app.callback()
def bench() -> None:
    """Benchmark zero-shot models on an exported dataset.

    Try: imagenet-wiki bench run --features made-up --encoder tfidf
    """


@app.command()
def run(
    context: typer.Context,
    features: b.Features,
    dataset: b.Dataset = o.OUT,
    backbone_saw: b.BackboneSaw = None,
    corpus: b.Corpus = None,
    results: b.Results = b.RESULTS,
    encoders: b.Encoders = None,
    texts: b.Texts = None,
    idf: b.Idf = False,
    max_tokens: b.MaxTokens = None,
    token_pooling: b.TokenPooling = None,
    window_pooling: b.WindowPooling = None,
    article_pooling: b.ArticlePooling = None,
    model: b.Model = "simple",
    preset: b.Preset = "default",
    settings: b.Settings = None,
    eval: b.Eval = "validation",
    seeds: b.Seeds = 1,
    generalized: b.Generalized = False,
    leave_out: b.LeaveOut = None,
    control: b.Control = False,
    images_per_class: b.ImagesPerClass = None,
    device: b.Device = "auto",
    plain: b.Plain = False,
    workers: o.Workers = None,
    scheduler: o.Scheduler = None,
    work: o.Work = o.WORK,
    offline: o.Offline = False,
    json: o.Json = False,
) -> None:
    """Train a model on the seen classes, and score it on the unseen ones.

    Try: imagenet-wiki bench run --features made-up --encoder tfidf --seeds 3
    """
    require_extra()
    from imagenet_wiki.benchmarks import arguments, protocol, records
    from imagenet_wiki.progress import warn

    experiment = arguments.experiment(context.params)
    done = protocol.run(arguments.bench(context.params), experiment, seeds or 1, results)
    for caveat in done[0].caveats:
        warn(caveat)
    if json:
        o.print_json(records.summary(done))
    else:
        print(records.describe(done))


@app.command()
def tune(
    context: typer.Context,
    features: b.Features,
    dataset: b.Dataset = o.OUT,
    corpus: b.Corpus = None,
    results: b.Results = b.RESULTS,
    encoders: b.Encoders = None,
    texts: b.Texts = None,
    idf: b.Idf = False,
    max_tokens: b.MaxTokens = None,
    token_pooling: b.TokenPooling = None,
    window_pooling: b.WindowPooling = None,
    article_pooling: b.ArticlePooling = None,
    model: b.Model = "simple",
    preset: b.Preset = "default",
    settings: b.Settings = None,
    eval: b.Eval = "validation",
    seeds: b.Seeds = 1,
    images_per_class: b.ImagesPerClass = None,
    trials: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="In all.", show_default="the paper's")
    ] = None,
    storage: b.Storage = None,
    device: b.Device = "auto",
    plain: b.Plain = False,
    workers: o.Workers = None,
    scheduler: o.Scheduler = None,
    work: o.Work = o.WORK,
    offline: o.Offline = False,
    json: o.Json = False,
) -> None:
    """Search a model's settings at random. Run it again to resume, or elsewhere to share.

    Try: imagenet-wiki bench tune --features made-up --encoder tfidf --trials 5
    """
    require_extra()
    from imagenet_wiki.benchmarks import arguments, tuning

    experiment = arguments.experiment(context.params)
    opened = arguments.bench(context.params)
    best = tuning.tune(opened, experiment, results, trials, seeds or 1, storage)
    if json:
        o.print_json(vars(best))
    else:
        print(f"Best of {best.trials} trials: top-5 {best.top5:.2f} on {eval}. Give `bench run`:")
        print(f"--model {model} --preset {preset} {arguments.as_flags(best.settings)}")


@app.command()
def recipe(
    context: typer.Context,
    files: Annotated[list[Path], typer.Argument(metavar="RECIPE", help="TOML files.")],
    features: b.Features,
    dataset: b.Dataset = o.OUT,
    backbone_saw: b.BackboneSaw = None,
    corpus: b.Corpus = None,
    results: b.Results = b.RESULTS,
    use: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=SPEC", help="What one of the recipe's encoders is here."),
    ] = None,
    skip: Annotated[
        list[str] | None, typer.Option(metavar="TEXT", help="Skip runs whose label holds this.")
    ] = None,
    trials: Annotated[
        int | None, typer.Option(metavar="N", min=0, help="Of each run's search; 0 for none.")
    ] = None,
    preset: b.Preset = None,
    eval: b.Eval = None,
    seeds: b.Seeds = None,
    images_per_class: b.ImagesPerClass = None,
    storage: b.Storage = None,
    device: b.Device = "auto",
    plain: b.Plain = False,
    workers: o.Workers = None,
    scheduler: o.Scheduler = None,
    work: o.Work = o.WORK,
    offline: o.Offline = False,
) -> None:
    """Do the runs behind a table or figure, and write its page. Options override the recipe.

    Try: imagenet-wiki bench recipe benchmarks/recipes/grounded.toml --features made-up
    """
    require_extra()
    from imagenet_wiki.benchmarks import arguments, recipes

    given = {"preset": preset, "eval": eval, "images_per_class": images_per_class}
    changed = {key: value for key, value in given.items() if value}
    changes = recipes.Changes(arguments.pairs(use, "--use"), changed, skip or [], seeds, trials)
    read = recipes.read_recipes(files, changes)
    opened = arguments.bench(context.params)
    print("\n".join(recipes.run_recipes(opened, read, changes, results, storage)), end="")


for _command in (bench_tools.report, bench_tools.features, bench_tools.encode, bench_tools.words):
    app.command()(_command)
