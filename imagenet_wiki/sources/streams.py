"""Reading only the bz2 streams that hold known titles, from a file or by HTTP range."""

import bz2
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from html import unescape
from pathlib import Path
from typing import Any

from imagenet_wiki.dumps.stream_index import StreamIndex, UnusableStreamsError
from imagenet_wiki.options import AUTO, STREAMS
from imagenet_wiki.sources.source import ONLY_CHOSEN, KnownTitles, Origin, Pages, SourceContext
from imagenet_wiki.support import Error, join_first_few, progress, say, warn
from imagenet_wiki.support.download import RemoteFile, content_range_start
from imagenet_wiki.support.http import UNENCODED, Web, retrying
from imagenet_wiki.text.rough import redirect_target
from imagenet_wiki.text.site import ARTICLE
from imagenet_wiki.wiki.extract import Extract, Fetch, Fetched

NOT_IN_DUMP = "not in the dump"

_MAX_STREAM_BYTES = 2**28  # A hundred pages, of 2 MB at the most.


_ONLY_STREAMS = (
    "Only the streams that hold known titles were read, so no class was matched automatically."
)


def may_suffice(known: KnownTitles, route: str) -> bool:
    """Whether single streams are worth a try."""
    return route == STREAMS or (route == AUTO and not known.undecided())


def read_streams(
    origin: Origin,
    identity: str,
    files: Sequence[Path | RemoteFile],
    indexes: Sequence[Path],
    known: KnownTitles,
    context: SourceContext,
) -> Pages | None:
    """None where the whole dump has to be read."""
    route = context.options.route
    if not may_suffice(known, route) or (route == AUTO and not indexes):
        return None
    extract = Extract.of(origin.name, STREAMS, identity)
    try:
        if not indexes:
            raise UnusableStreamsError("it is not a multistream dump with an index beside it")
        streams = Streams(extract, files, indexes, context.web)
        if route == AUTO:
            if left := known.undecided(streams.lacking(known.titles)):
                say_whole_dump_is_needed(left)
                return None
            say("Every class is decided, so only their pages are read (--route scan reads all).")
        return stream_pages(extract, origin, known, streams.fetch)
    except UnusableStreamsError as cause:
        failure = f"{origin.name} cannot be read stream by stream: {cause}."
        if route == STREAMS:
            raise Error(f"{failure} Read all of it with --route scan.") from None
        warn(f"{failure} Reading all of it instead.")
        return None


def stream_pages(extract: Extract, origin: Origin, known: KnownTitles, fetch: Fetch) -> Pages:
    description = f"{origin.description}\n{_ONLY_STREAMS}"
    origin = replace(origin, kind=STREAMS, description=description, limitation=ONLY_CHOSEN)
    dump = extract.write(extract.collect(known.titles, fetch))
    return Pages(dump, origin, advice=lambda: "Build again with --route scan.", gathered_for=())


def or_else_scan(pages: Pages, source: Any) -> Pages:
    """Unless the user asked for streams, `source` is to be read whole if these pages fall short."""
    whole = replace(source, context=source.context.for_whole_dump())
    return replace(pages, whole=whole) if source.context.options.route == AUTO else pages


class Streams:
    def __init__(
        self,
        extract: Extract,
        files: Sequence[Path | RemoteFile],
        indexes: Sequence[Path],
        web: Web,
    ):
        self.extract, self.files, self.web = extract, files, web
        self._indexes = indexes
        if not extract.is_begun:
            # The first stream has the header, and as a rule no page.
            first = int(self.index.starts[0][0])
            xml = self._xml(0, 0, first or self.index.end(0, 0))
            try:
                extract.begin(re.split(rb"<page>|</mediawiki>", xml, maxsplit=1)[0])
            except Error:
                raise UnusableStreamsError("its first stream is no dump's header") from None

    @cached_property
    def index(self) -> StreamIndex:
        return StreamIndex(self._indexes, self.extract.folder / "index.parquet")

    def lacking(self, titles: Sequence[str]) -> set[str]:
        normal = {title: self.extract.site.normalise(title) for title in titles}
        places = self.index.locate(normal.values())
        return {title for title in titles if normal[title] not in places}

    def fetch(self, titles: list[str]) -> Iterator[tuple[str, Fetched]]:
        places, by_stream = self.index.locate(titles), defaultdict(set)
        for title in titles:
            if title in places:
                by_stream[places[title]].add(title)
            else:
                yield title, Fetched(absence=NOT_IN_DUMP)
        if not by_stream:
            return
        total = sum(map(len, self.index.starts))
        with progress.bar(f"Reading {len(by_stream):,} of {total:,} streams", len(by_stream)) as on:
            for (file, offset), wanted in sorted(by_stream.items()):
                pages = _pages(self._xml(file, offset, self.index.end(file, offset)))
                for title in sorted(wanted):
                    if title not in pages:
                        raise UnusableStreamsError(f"{title!r} is not where its index says")
                    yield title, self._fetched(title, pages[title])
                on(1)

    def _fetched(self, title: str, xml: str) -> Fetched:
        site = self.extract.site
        if site.namespace_of(title) != ARTICLE:
            return Fetched(absence="not an article")
        if tag := re.search(r'<redirect title="([^"]+)"', xml):
            return Fetched(xml, unescape(tag[1]))
        text = re.search(r"<text[^>]*>([^<]{0,1000})", xml)  # Older dumps have no such tag.
        return Fetched(xml, redirect_target(site, unescape(text[1]) if text else ""))

    def _xml(self, number: int, start: int, end: int | None) -> bytes:
        file = self.files[number]
        size = file.stat().st_size if isinstance(file, Path) else file.size
        end = end or size
        if not 0 <= start < end <= min(size, start + _MAX_STREAM_BYTES):
            raise UnusableStreamsError(f"its index does not fit {file.name}")
        if isinstance(file, Path):
            with file.open("rb") as raw:
                raw.seek(start)
                data = raw.read(end - start)
        else:
            data = retrying(lambda: self._range(file.url, start, end))
        try:
            return bz2.decompress(data)  # A stream has its own checksum.
        except (OSError, ValueError):
            raise UnusableStreamsError(
                f"the stream at byte {start:,} of {file.name} is corrupt, or the index is not its"
            ) from None

    def _range(self, url: str, start: int, end: int) -> bytes:
        headers = {**UNENCODED, "Range": f"bytes={start}-{end - 1}"}
        with self.web.request(url, headers=headers) as response:
            if content_range_start(response.headers.get("Content-Range", "")) != start:
                raise UnusableStreamsError("the server ignores requests for a range of it")
            return response.read()


def _pages(xml: bytes) -> dict[str, str]:
    """Each page's XML, by title."""
    pieces = xml.decode(errors="replace").split("</page>")[:-1]
    starts = ((piece, re.search(r"<page>\s*<title>([^<]*)", piece)) for piece in pieces)
    return {unescape(at[1]): f"{piece[at.start() :]}</page>\n" for piece, at in starts if at}


def say_whole_dump_is_needed(wnids: Sequence[str]) -> None:
    say(
        f"Classes whose known titles do not hold in this dump ({len(wnids):,}): "
        f"{join_first_few(wnids)}. Matching them needs all of it (--route streams leaves them "
        "without text)."
    )
