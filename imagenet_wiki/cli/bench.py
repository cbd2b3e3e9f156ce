"""The commands of `imagenet-wiki bench`. The work is done in imagenet_wiki/benchmarks/.

`o.takes` gives a command its options. Those that it does not name arrive in `**options`. Each
command imports the library only when it runs, to keep `--help` quick.
"""

from pathlib import Path
from typing import Annotated, Any

import typer

from imagenet_wiki.benchmarks.predictions import Prediction
from imagenet_wiki.cli import bench_options as shared
from imagenet_wiki.cli import options as o
from imagenet_wiki.cli.options import option
from imagenet_wiki.support import Error, format_count, say, warn

# `bench predict` names at most this many unreadable pictures, so that its error stays short.
_MAX_ERRORS_SHOWN = 8

RecipeFiles = Annotated[list[Path], typer.Argument(metavar="RECIPE", help="TOML files.")]
ImageFolder = Annotated[
    Path,
    typer.Argument(help="One subfolder of pictures per class id.", exists=True, file_okay=False),
]
ModelFile = Annotated[Path, typer.Argument(metavar="FILE", help="A model from `bench run --save`.")]
Pictures = Annotated[list[Path], typer.Argument(metavar="IMAGE...", help="Pictures or folders.")]
Labels = Annotated[list[str], typer.Argument(metavar="LABEL", help="Words or class ids.")]

app = typer.Typer(cls=o.CommandGroup, no_args_is_help=True)


@app.callback()
def bench() -> None:
    """Benchmark zero-shot models on an exported dataset.

    Try: imagenet-wiki bench run --features made-up --encoder tfidf
    """


@app.command(cls=shared.BenchCommand)
@o.takes(shared.EXPERIMENT, shared.SAVING, shared.SCORING, shared.RESOURCES, o.JSON)
def run(settings: list[str] | None, json: bool, **options: Any) -> None:
    """Train a model on the seen classes, and score it on the unseen ones.

    Try: imagenet-wiki bench run --features made-up --encoder tfidf --seeds 3
    """
    from imagenet_wiki.benchmarks import api, arguments

    if options["features"] is None and not options["save"]:
        raise typer.BadParameter("Give the images' features.", param_hint="--features")
    result = api.run(settings=arguments.parse_settings(settings), **options)
    for caveat in result.caveats:
        warn(caveat)
    o.print_result(json, result.summary(), result.describe())


@app.command(cls=shared.BenchCommand)
@o.takes(
    shared.EXPERIMENT,
    option("--trials", int | None, None, "Total trials (about 40 by default).", "N", min=1),
    shared.STORAGE,
    shared.RESOURCES,
    o.JSON,
)
def tune(settings: list[str] | None, json: bool, **options: Any) -> None:
    """Search for a model's best settings. Repeat the command to resume the search.

    Try: imagenet-wiki bench tune --features made-up --encoder tfidf --trials 5
    """
    from imagenet_wiki.benchmarks import api, arguments

    best = api.tune(settings=arguments.parse_settings(settings), **options)
    outcome = f"Best of {best.trials} trials: top-5 {best.top5:.2f} on {best.tuned_on}."
    flags = f"--model {options['model']} --preset {options['preset']} --tuned-on {best.tuned_on}"
    if best.settings:
        flags += f" {arguments.format_settings(best.settings)}"
    o.print_result(json, vars(best), f"{outcome} To use it, give `bench run` these options:", flags)


@app.command(cls=shared.BenchCommand)
@o.takes(
    option("--use", list[str] | None, None, "Supply a file or model to the recipe.", "NAME=SPEC"),
    option("--skip", list[str] | None, None, "Skip runs whose label contains this.", "TEXT"),
    option(
        "--trials", int | None, None, "Tuning trials for each run; 0 for no tuning.", "N", min=0
    ),
    shared.REPORT | shared.DATA | shared.protocol_options() | shared.STORAGE | shared.RESOURCES,
)
def recipe(files: RecipeFiles, **options: Any) -> None:
    """Do the runs behind a table or figure, and write its page. Options override the recipe.

    Try: imagenet-wiki bench recipe benchmarks/recipes/grounded.toml --features made-up
    """
    from imagenet_wiki.benchmarks import arguments
    from imagenet_wiki.benchmarks.recipes import Overrides, read_recipes, run_recipes
    from imagenet_wiki.benchmarks.reports.tables import read_class_subset

    experiment_keys = ("preset", "eval", "images_per_class")
    overrides = Overrides(
        use=arguments.parse_pairs(options["use"], "--use"),
        experiment={key: options[key] for key in experiment_keys if options[key]},
        skip=options["skip"] or [],
        seeds=options["seeds"],
        trials=options["trials"],
        names=arguments.parse_pairs(options["names"], "--name"),
    )
    recipes = read_recipes(files, overrides)
    apart = read_class_subset(options["apart"]) if options["apart"] else None
    pages = run_recipes(
        arguments.open_bench(options["features"], options),
        recipes,
        overrides,
        results=options["results"],
        storage=options["storage"],
        format=options["format"],
        apart=apart,
        force=options["force"],
    )
    print("\n".join(pages), end="")


@app.command(cls=shared.BenchCommand)
@o.takes(
    option("--analysis", list[shared.AnalysisName] | None, None, "Add an analysis. Repeatable."),
    option("--around", list[str] | None, None, "Show what this class is confused with.", "CLASS"),
    option(
        "--against",
        str | None,
        None,
        "Compare with this run, not the best. If several fit, each model takes its own.",
        "LABEL",
    ),
    shared.REPORT | shared.RESULTS | o.JSON,
)
def report(
    analysis: list[Any] | None, around: list[str] | None, json: bool, **options: Any
) -> None:
    """Gather the runs into report.md, .tex or .csv, with plots, in the results folder.

    Try: imagenet-wiki bench report --analysis groups
    """
    from imagenet_wiki.benchmarks import api, arguments

    options["names"] = arguments.parse_pairs(options["names"], "--name")
    page = api.report(analysis=analysis or [], around=around or [], **options)
    o.print_result(json, page.figures, page.text.rstrip())
    say(f"Wrote {page.path}")


@app.command(cls=shared.BenchCommand)
@o.takes(
    option("--top", int, 5, "Classes to show for each picture.", "N", min=1),
    option("--backbone", str | None, None, "The image network, if FILE does not name it.", "NAME"),
    shared.DEVICE | o.CACHE | o.JSON,
)
def predict(model: ModelFile, images: Pictures, json: bool, **options: Any) -> None:
    """Print each picture's best classes, with their articles.

    Try: imagenet-wiki bench predict model.npz holiday/ cat.jpg
    """
    from imagenet_wiki.benchmarks import api

    predictions = api.predict(model, images, **options)
    o.print_result(json, list(map(_prediction_json, predictions)), *_prediction_lines(predictions))
    errors = [prediction.error for prediction in predictions if prediction.error]
    if errors:
        reasons = " ".join(errors[:_MAX_ERRORS_SHOWN])
        raise Error(f"{len(errors)} of {len(predictions)} pictures were skipped. {reasons}")


def _prediction_json(prediction: Prediction) -> dict[str, Any]:
    """Return one picture's entry for `--json`, without the fields that only `classify` fills in."""
    keys = ("wnid", "name", "score", "titles", "urls")
    classes = [{key: getattr(scored, key) for key in keys} for scored in prediction.classes]
    return {"image": prediction.image, "classes": classes, "error": prediction.error}


def _prediction_lines(predictions: list[Prediction]) -> list[str]:
    """Return each readable picture's path, followed by a line for each of its best classes."""
    names = [scored.name for prediction in predictions for scored in prediction.classes]
    name_width = max(map(len, names), default=0)
    lines = []
    for prediction in predictions:
        if prediction.classes:
            lines.append(str(prediction.image))
        for scored in prediction.classes:
            articles = " ".join(filter(None, scored.urls)) or "; ".join(scored.titles)
            lines.append(f"  {scored.score:8.3f}  {scored.name:{name_width}}  {articles}".rstrip())
    return lines


@app.command(cls=shared.BenchCommand)
@o.takes(
    option("--out", Path, Path("features.npz"), "The .npz file to write.", "FILE"),
    option("--backbone", str, "microsoft/resnet-101", "A Hugging Face model or folder.", "NAME"),
    shared.FORCE | shared.DEVICE | o.CACHE | o.JSON,
)
def features(images: ImageFolder, out: Path, backbone: str, json: bool, **options: Any) -> None:
    """Turn pictures into features with a pretrained image network, the backbone.

    Try: imagenet-wiki bench features images/ --out features.npz
    """
    from imagenet_wiki.benchmarks.features.extract import write_features_file
    from imagenet_wiki.benchmarks.runtime import open_runtime

    runtime = open_runtime(options["work"], options["device"], options["offline"])
    image_count, class_count = write_features_file(images, out, backbone, runtime, options["force"])
    o.print_result(
        json,
        {"images": image_count, "classes": class_count, "out": out},
        f"Wrote {out}: {format_count(image_count, 'image')} of "
        f"{format_count(class_count, 'class')}.",
    )


@app.command(cls=shared.BenchCommand)
@o.takes(
    option("--out", Path | None, None, "Also write the vectors to an .npz.", "FILE"),
    shared.FORCE | shared.DATASET | shared.BY_POSITION | shared.TEXT | shared.MACHINE,
    o.CACHE | o.JSON,
)
def encode(out: Path | None, json: bool, **options: Any) -> None:
    """Encode every class's text now, so that later runs find it cached.

    Try: imagenet-wiki bench encode --encoder sentence-transformers/all-MiniLM-L6-v2 --text gloss
    """
    from imagenet_wiki.benchmarks import arguments
    from imagenet_wiki.benchmarks.encoders import encode_dataset

    inputs = arguments.parse_inputs(options)
    if not inputs:
        raise typer.BadParameter("Give at least one.", param_hint="--encoder")
    summaries = encode_dataset(inputs, arguments.open_resources(options), out, options["force"])
    template = "{encoder}, {text}: {classes:,} classes in {dimensions:,} dimensions"
    o.print_result(json, summaries, *map(template.format_map, summaries))


@app.command(cls=shared.BenchCommand)
@o.takes(
    option("--window", int, 10, "Words to count on each side of the label.", "N", min=1, max=100),
    option("--top", int, 15, "Words to show.", "N", min=1),
    option("--by-count", bool, False, "Show the commonest words, not the most typical."),
    shared.DATASET | shared.CORPUS | o.CLUSTER | o.CACHE | o.JSON,
)
def words(
    labels: Labels, window: int, top: int, by_count: bool, json: bool, **options: Any
) -> None:
    """Show the words that appear near a class's name, or any other label, in the articles.

    Try: imagenet-wiki bench words horse zebra pineapple
    """
    from imagenet_wiki.benchmarks.cache import Cache
    from imagenet_wiki.benchmarks.data.corpus import Corpus, words_near
    from imagenet_wiki.benchmarks.data.dataset import load_dataset

    corpus = Corpus(options["corpus"], options["workers"], options["scheduler"])
    dataset = load_dataset(options["dataset"])
    entries = words_near(labels, dataset, corpus, Cache(options["work"]), window, top, by_count)
    lines = []
    for entry in entries:
        heading = f"{entry['name']} ({entry['wnid']})" if entry["wnid"] else entry["name"]
        counts = ", ".join(f"{word['word']} {word['count']}" for word in entry["words"])
        lines.append(f"{heading}: {counts or 'never mentioned'}")
    o.print_result(json, entries, *lines)
