"""build, rebuild, ingest and indexes."""

from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Argument

import imagenet_wiki
from imagenet_wiki.cli import options as o
from imagenet_wiki.cli.options import option
from imagenet_wiki.support import OUT
from imagenet_wiki.support.garbage import collect_seldom

_source = partial(option, rich_help_panel="Getting the source")
_adding = partial(option, rich_help_panel="More from the wiki")
_RENDER = "Our templates, or Wikipedia's own HTML: the default of a short live build."
_DUMP = "A file, a folder of parts, enwiki-live, enwiki-20200120, `published` or `sample`."
_ROUTE = "Read the whole dump, only the known titles' streams, or their history."
_CLASSES = "imagenet-wiki (the default), 1k, mp500, 21k, a class list, or a folder of folders."
_LISTS = "Titles that people have already chosen."
_LINKS = "Other people's links, as evidence. By default Wikidata's, unless there is no list."
_PROPOSALS = "Expected titles, as evidence. By default ours, which are model-labelled."
_THRESHOLD = "The confidence from which a match is automatic."
Export = Annotated[Path, Argument(metavar="EXPORT", help="An export, or its lock file.")]
_OUT = option("--out", Path, OUT, "Where the dataset goes.", "DIR") | option(
    "--force", bool, False, "Replace a dataset of other classes, or one whose files were edited."
)
SOURCE = (
    option("--dump", str, o.REQUIRED, _DUMP, "SOURCE")
    | _source("--dump-dir", Path | None, None, "Look for a named dump here, and save it.", "DIR")
    | _source("--mirror", str | None, None, "Replaces Wikimedia and archive.org.", "URL")
    | _source("--release", str | None, None, "A copy of the authors' release.", "URL")
    | _source("--contact", str | None, None, "Your email or URL, for Wikimedia.", "ADDRESS")
)


@o.takes(
    SOURCE,
    _source("--route", str, "auto", _ROUTE, "auto|scan|streams|api"),
    _source("--api", str | None, None, "The wiki's api.php.", "URL"),
    _source("--public-wiki", bool, False, "Record the wiki's address, though not Wikimedia's."),
    _source("--refresh", bool, False, "Ask the wiki and Wikidata again for what is cached."),
    option("--classes", str | None, None, _CLASSES, "SET|FILE|DIR"),
    o.COLUMN | o.KIND | o.TEMPLATE,
    option("--correspondences", str, "published", _LISTS, "published|none|PATH"),
    option("--links", str | None, None, _LINKS, "wikidata|none|PATH"),
    option("--proposals", str | None, None, _PROPOSALS, "bundled|none|PATH"),
    _adding("--render", str | None, None, _RENDER, "local|wiki"),
    _adding("--languages", str | None, None, "Each class's name in these.", "fr,ja,...|all"),
    _adding("--texts", bool, False, "With --languages: their articles too."),
    _adding("--langlinks", Path | None, None, "A dump's table of language links.", "FILE"),
    _adding("--facts", bool, False, "Wikidata's id, a taxon's ranks, and the lead picture."),
    _OUT,
    option("--wordnet", Path | None, None, "A copy of WordNet 3.0.", "DIR"),
    option("--method", str, "ranked", "Our matcher, or the paper's rule.", "ranked|paper"),
    option("--rules", Path | None, None, "TOML that overrides the matcher's rules.", "FILE"),
    option("--threshold", float | None, None, _THRESHOLD, "P", min=0, max=1),
    o.BEST_GUESS | o.BROADER | o.CLUSTER | o.LAST_BUILD | o.JSON,
)
def build(json: bool, **options: Any) -> None:
    """Index a dump, match the classes, and export the dataset.

    Example: imagenet-wiki build --dump sample
    """
    collect_seldom()
    from imagenet_wiki.cli.summary import print_report

    print_report(imagenet_wiki.build(**options), options["work"], options["curation"], json)


@o.takes(
    option(
        "--dump",
        str | None,
        None,
        "The dump. By default the wiki is asked for each revision.",
        "SOURCE",
    ),
    o.WIKI_API,
    _OUT,
    o.WORKERS | o.JSON,
    o.OFFLINE,
)
def rebuild(export: Export, *, json: bool, **options: Any) -> None:
    """Make an exported dataset again from its lock file, and check that it has the same bytes.

    Example: imagenet-wiki rebuild their-export --dump enwiki-20200120 --out mine
    """
    files = imagenet_wiki.rebuild(export, **options)
    check = f"are the same as in {export}" if export.is_dir() else f"are those that {export} names"
    said = f"Wrote {options['out']}. Its {len(files):,} files {check}."
    o.print_result(json, {"out": str(options["out"]), "files": files}, said)


@o.takes(SOURCE, o.CLUSTER, o.CACHE, o.JSON)
def ingest(json: bool, **options: Any) -> None:
    """Index a dump, and count its pages.

    Example: imagenet-wiki ingest --dump enwiki-20200101-pages-articles.xml.bz2
    """
    counts = imagenet_wiki.ingest(**options)
    o.print_result(json, counts, ", ".join(f"{kind}: {count:,}" for kind, count in counts.items()))


@o.takes(
    option("--remove", str | None, None, "Delete this one, by dump or id.", "NAME"), o.CACHE, o.JSON
)
def indexes(json: bool, **options: Any) -> None:
    """List the work folder's indexes, one for each dump, or remove one.

    Example: imagenet-wiki indexes
    """
    from rich.filesize import decimal

    found = imagenet_wiki.indexes(**options)
    lines = [
        f"{e.id}  {decimal(e.size):>9}  {e.name}  {e.dump}"
        + ("" if e.is_complete else " (unfinished)")
        for e in found
    ]
    o.print_result(json, list(map(asdict, found)), *(lines or ["There is no index."]))
