"""`--dump enwiki-20200120`: a dump on this machine, at a host, or else its date's revisions."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from imagenet_wiki.dumps.dump import open_dump
from imagenet_wiki.dumps.names import DumpName, parse_dump_name
from imagenet_wiki.options import API, AUTO, STREAMS
from imagenet_wiki.sources.files import DumpFiles
from imagenet_wiki.sources.history import History
from imagenet_wiki.sources.hosts import RemoteDump, dumps_on_offer, find_remote
from imagenet_wiki.sources.source import (
    ApiRoute,
    Gathering,
    KnownTitles,
    Origin,
    Pages,
    Source,
    SourceContext,
)
from imagenet_wiki.sources.storage import download_dump, download_indexes, find_local, newest_cached
from imagenet_wiki.sources.streams import may_suffice, or_else_scan, read_streams, stream_pages
from imagenet_wiki.support import Error, say, warn
from imagenet_wiki.support.http import WebError
from imagenet_wiki.wiki.client import usual_api
from imagenet_wiki.wiki.extract import Extract, Fetched, extracts_of, from_newest

# Before a download of this size for a list of this length, the live source is suggested.
_LARGE_BYTES = 10**9
_SHORT_LIST_CLASSES = 5000


@dataclass
class NamedDump(Source):
    """A dump that is known by its name, and is not on this machine."""

    name: DumpName
    context: SourceContext

    @property
    def wiki(self) -> str:
        return self.name.wiki

    def open(self, known: KnownTitles) -> Pages | ApiRoute:
        """Get the pages from a host that has the dump, or else from the wiki's history."""
        name = self.name
        context = self.context
        if context.web.offline:
            return self._from_cache(known)
        has_api = bool(name.date and known.wnids)
        try:
            remote = find_remote(context.web, name, context.options.mirror)
        except WebError as error:
            other = ", or fetch the articles with --route api" if has_api else ""
            raise Error(
                f"{name} is not on this machine, and could not be looked up: {error}. "
                f"Try again, name another host with --mirror URL{other}."
            ) from None
        if remote:
            return self._from_host(remote, known)
        hosts = context.options.mirror or "Wikimedia or archive.org"
        nowhere = f"{name} is not on this machine, nor at {hosts}."
        if context.options.route == AUTO and has_api:
            say(nowhere)
            return History(name, context).open(known)
        raise Error(f"{nowhere} {dumps_on_offer(context.web, name.wiki, context.options.mirror)}")

    def _from_host(self, remote: RemoteDump, known: KnownTitles) -> Pages:
        """Read only the streams of the known titles if those will do, and else download all."""
        context = self.context
        if remote.name != self.name:
            say(f"{self.name} is {remote.name}.")
            path = find_local(remote.name, context.dump_dir)
            if path:
                return DumpFiles(open_dump(path), context).open(known)
        origin = Origin(str(remote.name), date=remote.name.date)
        identity = repr([(file.name, file.size, file.checksum) for file in remote.files])
        try:
            indexes = []
            if remote.indexes and may_suffice(known, context.options.route):
                indexes = download_indexes(context.web, remote, context.dump_dir)
            pages = read_streams(origin, identity, remote.files, indexes, known, context)
            if pages:
                return or_else_scan(pages, self)
            _suggest_live_source(remote, known)
            folder = download_dump(context.web, remote, context.dump_dir, context.while_downloading)
        except WebError as error:
            raise Error(
                f"{remote.name} could not be downloaded: {error}. Run the same command again to "
                "resume, or name another host with --mirror URL."
            ) from None
        dump = open_dump(folder)
        context.when_downloaded(dump)
        return DumpFiles(dump, context.for_whole_dump()).open(known)

    def _from_cache(self, known: KnownTitles) -> Pages | ApiRoute:
        """Offer what earlier builds fetched of this dump: single streams, or else revisions."""
        name = self.name
        route = self.context.options.route

        def read_cached_streams(extract: Extract) -> Pages:
            origin = Origin(str(name), date=name.date)
            return or_else_scan(stream_pages(extract, origin, known, _refuse_to_fetch), self)

        def start_from_history(extract: Extract) -> Gathering:
            url = extract.api or usual_api(name.wiki)
            return History(name, self.context).start(known, url, extract)

        if known.titles and route in (AUTO, STREAMS):
            pages = from_newest(extracts_of(str(name), STREAMS), read_cached_streams)
            if pages:
                return pages
        failure = (
            f"{name} is not in the current folder, --dump-dir or the cache, and --offline forbids "
            "a download. Give the dump's path, or leave --offline out."
        )
        if known.wnids and route in (AUTO, API):
            cached = extracts_of(str(name), API)
            return ApiRoute(str(name), cached, start_from_history, offline_failure=failure)
        raise Error(failure)


def recognise(given: str | Path, context: SourceContext) -> Source | None:
    """Return the source for a name such as enwiki-20200120, or None if `--dump` is no such name.

    That is the dump's files if they are on this machine, and else a `NamedDump`.
    """
    name = parse_dump_name(given) if isinstance(given, str) else None
    if name is None or Path(given).is_file() or any(Path(given).glob("*.xml*")):
        return None
    path = find_local(name, context.dump_dir)
    if context.web.offline and not path and not name.date:
        # No host can be asked which dump is the latest.
        newest = newest_cached(name.wiki, context.dump_dir)
        if newest:
            warn(f"--offline: using {newest}, the newest dump of {name.wiki} on this machine.")
            name = newest
            path = find_local(newest, context.dump_dir)
    if path is None:
        return NamedDump(name, context)
    say(f"Found {name} at {path}." + ("" if name.date else " It may be out of date."))
    return DumpFiles(open_dump(path), context)


def _suggest_live_source(remote: RemoteDump, known: KnownTitles) -> None:
    """Tell the user if a large download could be avoided, since the list is short."""
    size = sum(file.size or 0 for file in remote.files)
    if size > _LARGE_BYTES and 0 < len(known.wnids) <= _SHORT_LIST_CLASSES:
        say(
            f"For {len(known.wnids):,} classes, --dump {remote.name.wiki}-live needs no download: "
            "it asks the wiki's API for today's articles, in at most a request a class."
        )


def _refuse_to_fetch(titles: list[str]) -> Iterator[tuple[str, Fetched]]:
    """Stand in for the fetching of pages offline, where a title that is not cached must fail."""
    raise WebError
