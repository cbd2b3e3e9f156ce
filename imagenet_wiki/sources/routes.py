"""From what a user gives as `--dump` to a source, by the cheapest route that serves the build."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from imagenet_wiki.errors import Error
from imagenet_wiki.network import address
from imagenet_wiki.progress import say, warn
from imagenet_wiki.sources import paper, release
from imagenet_wiki.sources.api import Api, usual_api
from imagenet_wiki.sources.download import RemoteFile
from imagenet_wiki.sources.dump import Dump
from imagenet_wiki.sources.extract import Extract, Fetch, Fetched, extracts_of, header_xml
from imagenet_wiki.sources.history import fetch_as_of
from imagenet_wiki.sources.hosts import dumps_on_offer, find_remote
from imagenet_wiki.sources.names import DumpName, parse_name
from imagenet_wiki.sources.paper_text import PAPER_SITE
from imagenet_wiki.sources.resolve import (
    API,
    PUBLISHED,
    SAMPLE,
    STREAMS,
    Origin,
    Source,
    resolve_source,
)
from imagenet_wiki.sources.storage import (
    download_dump,
    download_indexes,
    find_local,
    local_indexes,
    newest_cached,
)
from imagenet_wiki.sources.stream_index import StreamsUnusable
from imagenet_wiki.sources.streams import Streams
from imagenet_wiki.sources.wanted import Wanted
from imagenet_wiki.sources.web import Web, WebError

AUTO, SCAN = "auto", "scan"
ROUTES = (AUTO, SCAN, STREAMS, API)

_LISTED = 8


@dataclass(frozen=True)
class Places:
    """Where to look, in place of the usual folder and addresses."""

    dump_dir: Path | None = None
    mirror: str | None = None
    api: str | None = None
    release: str | None = None

    @classmethod
    def of(
        cls, dump_dir: str | Path | None, mirror: str | None, api: str | None, release: str | None
    ) -> "Places":
        folder = None if dump_dir is None else Path(dump_dir)
        return cls(
            folder, address(mirror, "mirror"), address(api, "api"), address(release, "release")
        )


@dataclass(frozen=True)
class Router:
    web: Web
    places: Places
    route: str = AUTO
    is_indexed: Callable[[Dump], bool] = lambda _: False

    def __post_init__(self) -> None:
        if self.route not in ROUTES:
            raise Error(f"--route {self.route} is not one of {', '.join(ROUTES)}.")

    def source(self, given: str | Path, wanted_on: Callable[[str], Wanted]) -> Source:
        """`wanted_on` takes a wiki's name, which for a file is known only once it is opened."""
        name = parse_name(given) if isinstance(given, str) else None
        if self.route == API:
            if not (name and name.date):
                raise Error("--route api needs a name with a date, as in --dump enwiki-20200120.")
            return self._from_api(name, wanted_on(name.wiki))
        if given == PUBLISHED or paper.is_release(Path(given)):
            return self._from_release(given, wanted_on(PAPER_SITE.name))
        if name is None or Path(given).is_file() or any(Path(given).glob("*.xml*")):
            return self._from_disk(given, wanted_on)
        return self._named(name, wanted_on)

    def warn_of_undecided(self, wnids: Sequence[str], source: Source) -> None:
        advice = "Build again with --route scan."
        if source.origin.route != STREAMS:
            name = parse_name(source.origin.name)
            # A build from the paper's text has had no business with the dumps' hosts.
            web = self.web if name else Web(offline=True)
            advice = dumps_on_offer(web, name.wiki if name else "enwiki", self.places.mirror)
        warn(
            f"Classes with no known title in this source ({len(wnids):,}): {_some(wnids)}. "
            f"Matching or searching for them needs a whole dump. {advice}"
        )

    def _from_release(self, given: str | Path, wanted: Wanted) -> Source:
        if given != PUBLISHED:
            return paper.read_release(Path(given))
        halves = release.halves_with(wanted.wnids) if wanted.wnids else release.HALVES
        if not halves:
            raise Error("The paper's text covers none of these classes. Give --dump a dump.")
        return paper.read_release(paper.download_release(halves, self.web, self.places.release))

    def _from_disk(self, path: str | Path, wanted_on: Callable[[str], Wanted]) -> Source:
        whole = resolve_source(path)
        wanted = wanted_on(whole.dump.site.name)
        # An index of the whole dump is an hour's work, and serves `review` better: keep to it.
        if path == SAMPLE or (self.route == AUTO and self.is_indexed(whole.dump)):
            return whole
        files = [file.path for file in whole.dump.files]
        indexes = local_indexes(files)
        identity = f"{whole.dump.fingerprint()} {[index.stat().st_mtime_ns for index in indexes]}"
        get_indexes = (lambda: indexes) if indexes else None
        return self._from_streams(whole.origin, identity, files, get_indexes, wanted) or whole

    def _named(self, name: DumpName, wanted_on: Callable[[str], Wanted]) -> Source:
        dump_dir, mirror = self.places.dump_dir, self.places.mirror
        if path := find_local(name, dump_dir):
            say(f"Found {name} at {path}." + ("" if name.date else " It may be out of date."))
            return self._from_disk(path, wanted_on)
        wanted = wanted_on(name.wiki)
        if self.web.offline:
            if not name.date and (newest := newest_cached(name.wiki, dump_dir)):
                warn(f"--offline: using {newest}, the newest dump of {name.wiki} on this machine.")
                return self._named(newest, wanted_on)
            return self._from_cache(name, wanted)
        try:
            remote = find_remote(self.web, name, mirror)
        except WebError as error:
            other = (
                ", or fetch the known titles with --route api"
                if wanted.titles and name.date
                else ""
            )
            raise Error(
                f"{name} is not on this machine, and could not be looked up: {error}. "
                f"Try again, name another host with --mirror URL{other}."
            ) from None
        if remote is None:
            nowhere = (
                f"{name} is not on this machine, nor at {mirror or 'Wikimedia or archive.org'}."
            )
            if self.route == AUTO and name.date and wanted.titles:
                say(nowhere)
                return self._from_api(name, wanted)
            raise Error(
                f"{nowhere} {self._why_no_api(name)}{dumps_on_offer(self.web, name.wiki, mirror)}"
            )
        if remote.name != name:
            say(f"{name} is {remote.name}.")
            if path := find_local(remote.name, dump_dir):
                return self._from_disk(path, wanted_on)
        origin = Origin(str(remote.name), date=remote.name.date)
        get_indexes = (
            partial(download_indexes, self.web, remote, dump_dir) if remote.indexes else None
        )
        identity = repr([(file.name, file.size, file.checksum) for file in remote.files])
        try:
            if source := self._from_streams(origin, identity, remote.files, get_indexes, wanted):
                return source
            folder = download_dump(self.web, remote, dump_dir)
        except WebError as error:
            raise Error(
                f"{remote.name} could not be downloaded: {error}. Run the same command again to "
                "resume, or name another host with --mirror URL."
            ) from None
        return replace(self, route=SCAN)._from_disk(folder, wanted_on)

    def _why_no_api(self, name: DumpName) -> str:
        is_for_titles = self.route == AUTO and name.date
        return "No class has a known title to fetch from the API. " if is_for_titles else ""

    def _from_streams(
        self,
        origin: Origin,
        identity: str,
        files: Sequence[Path | RemoteFile],
        get_indexes: Callable[[], list[Path]] | None,
        wanted: Wanted,
    ) -> Source | None:
        """None where the whole dump has to be read."""
        if self.route == SCAN or (self.route == AUTO and (wanted.undecided() or not get_indexes)):
            return None
        extract = Extract.of(origin.name, STREAMS, identity)
        try:
            if get_indexes is None:
                raise StreamsUnusable("it is not a multistream dump with an index beside it")
            streams = Streams(extract, files, get_indexes(), self.web)
            if self.route == AUTO:
                if left := wanted.undecided(streams.lacking(wanted.titles)):
                    say_whole_dump_is_needed(left)
                    return None
                say(
                    "Every class is decided, so only their pages are read (--route scan reads all)."
                )
            return _extracted(extract, origin, wanted, streams.fetch)
        except StreamsUnusable as cause:
            failure = f"{origin.name} cannot be read stream by stream: {cause}."
            if self.route == STREAMS:
                raise Error(f"{failure} Read all of it with --route scan.") from None
            warn(f"{failure} Reading all of it instead.")
            return None

    def _from_api(self, name: DumpName, wanted: Wanted) -> Source:
        if not wanted.titles:
            raise Error("No class has a known title to fetch from the API. Give --correspondences.")
        if name.date >= datetime.now(UTC).date().isoformat():
            raise Error(
                f"--dump {name}: the day {name.date} is not over yet. Try {name.wiki}-latest."
            )
        api = Api(self.web, self.places.api or usual_api(name.wiki))
        say(f"Fetching the known titles from {api.url}, as they stood on {name.date}.")
        extract = Extract.of(str(name), API, api.url)
        try:
            if not extract.is_begun:
                if api.site.name not in ("", name.wiki):
                    warn(f"{api.url} is the wiki {api.site.name}. Taking it for {name.wiki}.")
                extract.begin(header_xml(replace(api.site, name=name.wiki)))
            fetch = partial(fetch_as_of, api, name.date)
            return _extracted(extract, Origin(str(name), date=name.date), wanted, fetch)
        except WebError as error:
            cause = str(error)
        except (LookupError, TypeError, AttributeError) as error:
            cause = f"{api.url} does not answer as MediaWiki 1.32 or later does ({error!r})"
        raise Error(
            f"The articles could not be fetched: {cause}. Run the same command again to resume, "
            "or name the wiki's api.php with --api URL."
        )

    def _from_cache(self, name: DumpName, wanted: Wanted) -> Source:
        def refuse(titles: list[str]) -> Iterator[tuple[str, Fetched]]:
            raise WebError

        routes = {AUTO: (STREAMS, API), STREAMS: (STREAMS,)}.get(self.route, ())
        for extract in extracts_of(str(name), routes) if wanted.titles else ():
            with suppress(WebError):
                return _extracted(extract, Origin(str(name), date=name.date), wanted, refuse)
        raise Error(
            f"{name} is not in the current folder, --dump-dir or the cache, and --offline forbids "
            "a download. Give the dump's path, or leave --offline out."
        )


def say_whole_dump_is_needed(wnids: Sequence[str]) -> None:
    say(
        f"Classes whose known titles do not hold in this dump ({len(wnids):,}): {_some(wnids)}. "
        "Matching them needs all of it (--route streams leaves them without text)."
    )


def _extracted(extract: Extract, origin: Origin, wanted: Wanted, fetch: Fetch) -> Source:
    pages = extract.collect(wanted.titles, fetch)
    if extract.route == API and (absent := extract.absences(wanted.titles, pages)):
        reasons = [f"{title} ({reason})" for title, reason in absent.items()]
        warn(f"Titles that the API has no text for ({len(absent):,}): {_some(reasons)}.")
    return Source(extract.write(pages), replace(origin, route=extract.route))


def _some(items: Sequence[str]) -> str:
    more = f" and {len(items) - _LISTED:,} more" if len(items) > _LISTED else ""
    return ", ".join(items[:_LISTED]) + more
