"""`imagenet-wiki bench`: the commands that prepare inputs and show results."""

from pathlib import Path
from typing import Annotated, Any

import typer

from imagenet_wiki.cli import bench_options as b
from imagenet_wiki.cli import options as o
from imagenet_wiki.cli.bench_options import require_extra


def report(
    results: b.Results = b.RESULTS,
    analyses: Annotated[
        list[b.Analysis] | None, typer.Option("--analysis", help="Add this one. Repeatable.")
    ] = None,
    around: Annotated[
        list[str] | None, typer.Option(metavar="CLASS", help="Show the confusion around a class.")
    ] = None,
    json: o.Json = False,
) -> None:
    """Gather the runs into report.md, with plots, in the results folder.

    Try: imagenet-wiki bench report --analysis groups
    """
    require_extra()
    from imagenet_wiki.benchmarks import records, reports
    from imagenet_wiki.progress import say

    wanted: list[Any] = [*(analyses or []), *(["confusion"] if around else [])]
    rows, out = reports.gather(results), results / "report.md"
    page = reports.write_report(rows, results, out, wanted=wanted, around=around or [])
    if json:
        o.print_json([{"run": row.label} | records.summary(row.records) for row in rows])
    else:
        print(page, end="")
    say(f"Wrote {out}")


def features(
    images: Annotated[
        Path, typer.Argument(help="A folder of <wnid>/*.jpg.", exists=True, file_okay=False)
    ],
    out: Annotated[Path, typer.Option(metavar="FILE", help="An .npz.")] = Path("features.npz"),
    backbone: Annotated[
        str, typer.Option(metavar="NAME", help="A Hugging Face model, or its folder.")
    ] = b.BACKBONE,
    device: b.Device = "auto",
    work: o.Work = o.WORK,
    offline: o.Offline = False,
    json: o.Json = False,
) -> None:
    """Extract image features with a pretrained backbone.

    Try: imagenet-wiki bench features images/ --out features.npz
    """
    require_extra()
    from imagenet_wiki.benchmarks.cache import Cache
    from imagenet_wiki.benchmarks.devices import choose_compute
    from imagenet_wiki.benchmarks.features.extract import extract_features

    compute = choose_compute(device)
    count, classes = extract_features(images, out, backbone, Cache(work), compute, offline)
    if json:
        o.print_json({"images": count, "classes": classes, "out": out})
    else:
        print(f"Wrote {out}: {count:,} images of {classes:,} classes.")


def encode(
    context: typer.Context,
    encoders: b.Encoders,
    dataset: b.Dataset = o.OUT,
    texts: b.Texts = None,
    idf: b.Idf = False,
    max_tokens: b.MaxTokens = None,
    token_pooling: b.TokenPooling = None,
    window_pooling: b.WindowPooling = None,
    article_pooling: b.ArticlePooling = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write the vectors to an .npz.")
    ] = None,
    device: b.Device = "auto",
    plain: b.Plain = False,
    work: o.Work = o.WORK,
    offline: o.Offline = False,
    json: o.Json = False,
) -> None:
    """Encode every class's text now, so that later runs find it cached.

    Try: imagenet-wiki bench encode --encoder sentence-transformers/all-MiniLM-L6-v2 --text gloss
    """
    require_extra()
    from imagenet_wiki.benchmarks import arguments
    from imagenet_wiki.benchmarks.cache import Cache
    from imagenet_wiki.benchmarks.dataset import load_dataset
    from imagenet_wiki.benchmarks.devices import choose_compute
    from imagenet_wiki.benchmarks.encoders import encode_dataset

    inputs, compute = arguments.inputs(context.params), choose_compute(device, plain)
    done = encode_dataset(load_dataset(dataset), inputs, Cache(work), compute, out, offline)
    if json:
        o.print_json(done)
        return
    for entry in done:
        print("{encoder}, {text}: {classes:,} classes in {dimensions:,} dimensions".format(**entry))


def words(
    labels: Annotated[list[str], typer.Argument(metavar="LABEL", help="Words or wnids.")],
    dataset: b.Dataset = o.OUT,
    corpus: b.Corpus = None,
    window: Annotated[int, typer.Option(metavar="N", min=1, max=100, help="On each side.")] = 10,
    top: Annotated[int, typer.Option(metavar="N", min=1, help="Words to show.")] = 15,
    by_count: Annotated[
        bool, typer.Option("--by-count", help="The commonest words, not the most typical.")
    ] = False,
    workers: o.Workers = None,
    scheduler: o.Scheduler = None,
    work: o.Work = o.WORK,
    offline: o.Offline = False,
    json: o.Json = False,
) -> None:
    """Show the words that stand near a label in the corpus.

    Try: imagenet-wiki bench words horse zebra pineapple
    """
    require_extra()
    from imagenet_wiki.benchmarks.cache import Cache
    from imagenet_wiki.benchmarks.corpus import Corpus, words_near
    from imagenet_wiki.benchmarks.dataset import load_dataset
    from imagenet_wiki.progress import printable

    source = Corpus(corpus, workers, scheduler)
    found = words_near(labels, load_dataset(dataset), source, Cache(work), window, top, by_count)
    if json:
        o.print_json(found)
        return
    for entry in found:
        near = ", ".join(f"{word['word']} {word['count']}" for word in entry["words"])
        wnid = f" ({entry['wnid']})" if entry["wnid"] else ""
        print(printable(f"{entry['name']}{wnid}: {near or 'never mentioned'}"))
