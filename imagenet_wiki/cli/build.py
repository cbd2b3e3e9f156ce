"""The commands `build`, `rebuild`, `ingest` and `indexes`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

from typer import Argument

import imagenet_wiki
from imagenet_wiki.cli.options import JSON, from_build, option, print_result, takes
from imagenet_wiki.options import FLAGS
from imagenet_wiki.support.memory import collect_garbage_seldom

Export = Annotated[Path, Argument(metavar="EXPORT", help="An export, or its lock file.")]


@takes(from_build(*FLAGS, in_panels=True), JSON)
def build(json: bool, **options: Any) -> None:
    """Index a dump, match the classes, and export the dataset.

    Example: imagenet-wiki build --dump sample
    """
    collect_garbage_seldom()
    from imagenet_wiki.cli.summary import print_report, suggest_images

    report = imagenet_wiki.build(**options)
    print_report(report, options["work"], options["curation"], json)
    if not json:
        suggest_images(report, options)


@takes(
    option(
        "--dump",
        str | None,
        None,
        "The dump. By default the wiki is asked for each revision.",
        "SOURCE",
    ),
    from_build("api", "contact", "out", "force", "workers", "offline"),
    JSON,
)
def rebuild(export: Export, *, json: bool, **options: Any) -> None:
    """Make an exported dataset again from its lock file, and check that it has the same bytes.

    Example: imagenet-wiki rebuild their-export --dump enwiki-20200120 --out mine
    """
    files = imagenet_wiki.rebuild(export, **options)
    check = f"are the same as in {export}" if export.is_dir() else f"are those that {export} names"
    message = f"Wrote {options['out']}. Its {len(files):,} files {check}."
    print_result(json, {"out": str(options["out"]), "files": files}, message)


@takes(
    from_build("dump", "dump_dir", "mirror", "release", "contact", in_panels=True),
    from_build("workers", "scheduler", "work", "offline"),
    JSON,
)
def ingest(json: bool, **options: Any) -> None:
    """Index a dump, and count its pages.

    Example: imagenet-wiki ingest --dump enwiki-20200101-pages-articles.xml.bz2
    """
    counts = imagenet_wiki.ingest(**options)
    print_result(json, counts, ", ".join(f"{kind}: {count:,}" for kind, count in counts.items()))


@takes(
    option("--remove", str | None, None, "Delete the index of this dump, or with this id.", "NAME"),
    from_build("work", "offline"),
    JSON,
)
def indexes(remove: str | None, work: Path, offline: bool, json: bool) -> None:
    """List the work folder's indexes, one for each dump, or remove one.

    Example: imagenet-wiki indexes
    """
    from rich.filesize import decimal

    entries = imagenet_wiki.indexes(remove=remove, work=work)
    lines = []
    for entry in entries:
        state = "" if entry.is_complete else " (unfinished)"
        lines.append(f"{entry.id}  {decimal(entry.size):>9}  {entry.name}  {entry.dump}{state}")
    print_result(json, [asdict(entry) for entry in entries], *(lines or ["There is no index."]))
