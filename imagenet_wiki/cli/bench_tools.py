"""`imagenet-wiki bench`: the commands that prepare inputs and show results."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from imagenet_wiki.cli import bench_options as b
from imagenet_wiki.cli import options as o
from imagenet_wiki.cli.options import option
from imagenet_wiki.support import Error, counted, say

Images = Annotated[
    Path,
    typer.Argument(help="One subfolder of pictures per class id.", exists=True, file_okay=False),
]
SavedModel = Annotated[
    Path, typer.Argument(metavar="FILE", help="A model from `bench run --save`.")
]
Pictures = Annotated[list[Path], typer.Argument(metavar="IMAGE...", help="Pictures or folders.")]
Labels = Annotated[list[str], typer.Argument(metavar="LABEL", help="Words or class ids.")]


@o.takes(
    option("--analysis", list[b.AnalysisName] | None, None, "Add an analysis. Repeatable."),
    option("--around", list[str] | None, None, "Show what this class is confused with.", "CLASS"),
    option("--against", str | None, None, "Compare with this run, not the best.", "LABEL"),
    b.PAGE | b.RESULTS | o.JSON,
)
def report(
    analysis: list[Any] | None, around: list[str] | None, json: bool, **options: Any
) -> None:
    """Gather the runs into report.md, .tex or .csv, with plots, in the results folder.

    Try: imagenet-wiki bench report --analysis groups
    """
    from imagenet_wiki.benchmarks import api

    done = api.report(analysis=analysis or [], around=around or [], **options)
    o.print_result(json, done.figures, done.text.rstrip())
    say(f"Wrote {done.path}")


@o.takes(
    option("--top", int, 5, "Classes to show for each picture.", "N", min=1),
    option("--backbone", str | None, None, "The image network, if FILE does not name it.", "NAME"),
    b.DEVICE | o.CACHE | o.JSON,
)
def predict(model: SavedModel, images: Pictures, json: bool, **options: Any) -> None:
    """Print each picture's best classes, with their articles.

    Try: imagenet-wiki bench predict model.npz holiday/ cat.jpg
    """
    from imagenet_wiki.benchmarks import api

    done, lines = api.predict(model, images, **options), []
    width = max((len(guess.name) for each in done for guess in each.classes), default=0)
    for each in done:
        lines += [str(each.image)] if each.classes else []
        for guess in each.classes:
            articles = " ".join(filter(None, guess.urls)) or "; ".join(guess.titles)
            lines.append(f"  {guess.score:8.3f}  {guess.name:{width}}  {articles}".rstrip())
    o.print_result(json, list(map(asdict, done)), *lines)
    if errors := [each.error for each in done if each.error]:
        raise Error(
            f"{len(errors)} of {len(done)} pictures were passed over. " + " ".join(errors[:8])
        )


@o.takes(
    option("--out", Path, Path("features.npz"), "The .npz file to write.", "FILE"),
    option("--backbone", str, "microsoft/resnet-101", "A Hugging Face model or folder.", "NAME"),
    b.FORCE | b.DEVICE | o.CACHE | o.JSON,
)
def features(images: Images, out: Path, backbone: str, json: bool, **options: Any) -> None:
    """Extract image features with a pretrained backbone.

    Try: imagenet-wiki bench features images/ --out features.npz
    """
    from imagenet_wiki.benchmarks.cache import Cache
    from imagenet_wiki.benchmarks.devices import choose_compute
    from imagenet_wiki.benchmarks.features.extract import extract_features

    machine = Cache(options["work"]), choose_compute(options["device"]), options["offline"]
    count, classes = extract_features(images, out, backbone, *machine, options["force"])
    o.print_result(
        json,
        {"images": count, "classes": classes, "out": out},
        f"Wrote {out}: {counted(count, 'image')} of {counted(classes, 'class')}.",
    )


@o.takes(
    option("--out", Path | None, None, "Also write the vectors to an .npz.", "FILE"),
    b.FORCE | b.DATASET | b.BY_POSITION | b.TEXT | b.MACHINE | o.CACHE | o.JSON,
)
def encode(out: Path | None, json: bool, **options: Any) -> None:
    """Encode every class's text now, so that later runs find it cached.

    Try: imagenet-wiki bench encode --encoder sentence-transformers/all-MiniLM-L6-v2 --text gloss
    """
    from imagenet_wiki.benchmarks import arguments
    from imagenet_wiki.benchmarks.encoders import encode_dataset

    if not (inputs := arguments.inputs(options)):
        raise typer.BadParameter("Give at least one.", param_hint="--encoder")
    done = encode_dataset(inputs, arguments.resources(options), out, options["force"])
    line = "{encoder}, {text}: {classes:,} classes in {dimensions:,} dimensions"
    o.print_result(json, done, *map(line.format_map, done))


@o.takes(
    option("--window", int, 10, "Words to count on each side of the label.", "N", min=1, max=100),
    option("--top", int, 15, "Words to show.", "N", min=1),
    option("--by-count", bool, False, "The commonest words, not the most typical."),
    b.DATASET | b.CORPUS | o.CLUSTER | o.CACHE | o.JSON,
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
    dataset, cache = load_dataset(options["dataset"]), Cache(options["work"])
    found = words_near(labels, dataset, corpus, cache, window, top, by_count)
    lines = []
    for entry in found:
        near = ", ".join(f"{word['word']} {word['count']}" for word in entry["words"])
        wnid = f" ({entry['wnid']})" if entry["wnid"] else ""
        lines.append(f"{entry['name']}{wnid}: {near or 'never mentioned'}")
    o.print_result(json, found, *lines)


COMMANDS = (report, predict, features, encode, words)
