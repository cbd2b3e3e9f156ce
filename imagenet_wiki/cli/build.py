"""build and ingest."""

import gc
from pathlib import Path
from typing import Annotated

from typer import Option

from imagenet_wiki.cli import options as o

Dump = Annotated[
    str,
    Option(
        "--dump",
        metavar="SOURCE",
        help="A file, a folder of parts, a name such as enwiki-20200120, `published` or `sample`.",
    ),
]
_PANEL = "Getting the source"
DumpDir = Annotated[
    Path | None,
    Option(
        metavar="DIR", help="Look for a named dump here, and save it here.", rich_help_panel=_PANEL
    ),
]
Mirror = Annotated[
    str | None,
    Option(metavar="URL", help="Replaces Wikimedia and archive.org.", rich_help_panel=_PANEL),
]
Release = Annotated[
    str | None,
    Option(metavar="URL", help="A copy of the authors' release.", rich_help_panel=_PANEL),
]
Api = Annotated[
    str | None, Option(metavar="URL", help="The wiki's api.php.", rich_help_panel=_PANEL)
]
Route = Annotated[
    str,
    Option(
        metavar="auto|scan|streams|api",
        help="Read the whole dump, only the known titles' streams, or their history.",
        rich_help_panel=_PANEL,
    ),
]


def build(
    dump: Dump,
    classes: Annotated[
        str | None,
        Option(
            metavar="SET|FILE",
            help="imagenet-wiki (1,500 classes), 1k, mp500, 21k, or a class file.",
            show_default="imagenet-wiki",
        ),
    ] = None,
    correspondences: Annotated[
        str, Option(metavar="published|none|PATH", help="Titles that people have already chosen.")
    ] = "published",
    route: Route = "auto",
    dump_dir: DumpDir = None,
    mirror: Mirror = None,
    api: Api = None,
    release: Release = None,
    best_guess: o.BestGuess = False,
    out: o.Out = o.OUT,
    wordnet: Annotated[Path | None, Option(metavar="DIR", help="A copy of WordNet 3.0.")] = None,
    method: Annotated[
        str, Option(metavar="ranked|paper", help="Our matcher, or the paper's rule.")
    ] = "ranked",
    rules: Annotated[
        Path | None, Option(metavar="FILE", help="TOML that overrides the matcher's rules.")
    ] = None,
    threshold: Annotated[
        float | None,
        Option(min=0, max=1, metavar="P", help="The confidence from which a match is automatic."),
    ] = None,
    workers: o.Workers = None,
    scheduler: o.Scheduler = None,
    work: o.Work = o.WORK,
    curation: o.Curation = o.CURATION,
    offline: o.Offline = False,
    json: o.Json = False,
) -> None:
    """Index a dump, match the classes, and export the dataset.

    Example: imagenet-wiki build --dump sample
    """
    from imagenet_wiki import pipeline
    from imagenet_wiki.cli.summary import print_report

    gc.set_threshold(100_000)  # Matching makes millions of objects, and almost no cycles.
    report = pipeline.build(
        dump,
        classes=classes,
        correspondences=correspondences,
        route=route,
        dump_dir=dump_dir,
        mirror=mirror,
        api=api,
        release=release,
        best_guess=best_guess,
        out=out,
        work=work,
        curation=curation,
        wordnet=wordnet,
        method=method,
        rules=rules,
        threshold=threshold,
        workers=workers,
        scheduler=scheduler,
        offline=offline,
    )
    print_report(report, work, curation, json)


def ingest(
    dump: Dump,
    dump_dir: DumpDir = None,
    mirror: Mirror = None,
    release: Release = None,
    workers: o.Workers = None,
    scheduler: o.Scheduler = None,
    work: o.Work = o.WORK,
    offline: o.Offline = False,
    json: o.Json = False,
) -> None:
    """Index a dump, and count its pages.

    Example: imagenet-wiki ingest --dump enwiki-20200101-pages-articles.xml.bz2
    """
    from imagenet_wiki import pipeline

    counts = pipeline.ingest(
        dump,
        dump_dir=dump_dir,
        mirror=mirror,
        release=release,
        work=work,
        workers=workers,
        scheduler=scheduler,
        offline=offline,
    )
    if json:
        o.print_json(counts)
    else:
        print(", ".join(f"{kind}: {count:,}" for kind, count in counts.items()))
