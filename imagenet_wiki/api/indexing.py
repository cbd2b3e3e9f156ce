"""`ingest` and `indexes`: scanning a dump ahead of a build, and listing what has been scanned."""

from functools import partial
from pathlib import Path

from imagenet_wiki.api.build_options import with_addresses
from imagenet_wiki.api.gathering import pages_from
from imagenet_wiki.index.catalogue import IndexEntry, list_indexes, remove_indexes
from imagenet_wiki.index.early import EarlyScan
from imagenet_wiki.index.ingest import indexed_dumps
from imagenet_wiki.index.store import open_index
from imagenet_wiki.options import SCAN, BuildOptions
from imagenet_wiki.sources import find_source
from imagenet_wiki.sources.source import KnownTitles, Source, SourceContext
from imagenet_wiki.sources.storage import damaged_download_discarded
from imagenet_wiki.support import DEFAULT_WORK_FOLDER, Error, StrPath, is_offline, say
from imagenet_wiki.support.http import Web
from imagenet_wiki.wiki.client import WikiClient
from imagenet_wiki.work_folder import holding


def ingest(
    dump: StrPath,
    *,
    dump_dir: StrPath | None = None,
    mirror: str | None = None,
    release: str | None = None,
    contact: str | None = None,
    work: StrPath = DEFAULT_WORK_FOLDER,
    workers: int | None = None,
    scheduler: str | None = None,
    offline: bool = False,
) -> dict[str, int]:
    """Index a dump, and return the numbers of its `articles`, `redirects` and `categories`."""
    options = BuildOptions(
        dump,
        route=SCAN,
        dump_dir=dump_dir,
        mirror=mirror,
        release=release,
        work=work,
        workers=workers,
        scheduler=scheduler,
    )
    with Web(is_offline(offline), contact) as web:
        client = WikiClient(web)
        source = source_to_index(with_addresses(options, web), client)
        pages = pages_from(source, KnownTitles(), client)
    with holding(Path(work)), damaged_download_discarded():
        counts = open_index(pages.dump, Path(work), workers, scheduler).counts
    if not any(counts.values()):
        raise Error(f"{pages.dump.path} holds no articles, redirects or categories.")
    return counts


def indexes(*, remove: str | None = None, work: StrPath = DEFAULT_WORK_FOLDER) -> list[IndexEntry]:
    """List the work folder's indexes, after removing those whose id or dump's name is `remove`."""
    if remove is not None:
        with holding(Path(work)):
            for entry in remove_indexes(Path(work), remove):
                say(f"Removed the index of {entry.name or entry.id}.")
    return list_indexes(Path(work))


def source_to_index(options: BuildOptions, client: WikiClient) -> Source:
    """Return the source that `--dump` names, set up to scan a download while it arrives."""
    work = Path(options.work)
    indexed = indexed_dumps(work)
    if options.scheduler:  # A cluster has cores enough to wait for the whole dump.
        context = SourceContext(options, client, indexed)
    else:
        early_scan = EarlyScan(work, options.workers, partial(holding, work))
        context = SourceContext(options, client, indexed, early_scan.run, early_scan.hand_over)
    return find_source(options.dump, context)
