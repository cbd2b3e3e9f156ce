"""Reading only the bz2 streams that hold known titles, from a file or by HTTP range.

A multistream dump is a row of bz2 streams of 100 pages each. Its index, a file beside it, gives the
offset of the stream that holds each title.
"""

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

# A stream has a hundred pages, of 2 MB at the most.
_MAX_STREAM_BYTES = 2**28
_START_OF_PAGE = re.compile(r"<page>\s*<title>([^<]*)")
_REDIRECT_TAG = re.compile(r'<redirect title="([^"]+)"')
_START_OF_TEXT = re.compile(r"<text[^>]*>([^<]{0,1000})")
_ONLY_STREAMS = (
    "Only the streams that hold known titles were read, so no class was matched automatically."
)


def may_suffice(known: KnownTitles, route: str) -> bool:
    """Say whether to try single streams: if the user asks for it, or every class is decided."""
    return route == STREAMS or (route == AUTO and not known.undecided())


def read_streams(
    origin: Origin,
    identity: str,
    files: Sequence[Path | RemoteFile],
    indexes: Sequence[Path],
    known: KnownTitles,
    context: SourceContext,
) -> Pages | None:
    """Return the pages of the known titles from a dump's files, or None if all must be read.

    `identity` tells these files from others of the same name, in the cache.
    """
    route = context.options.route
    if not may_suffice(known, route) or (route == AUTO and not indexes):
        return None
    extract = Extract.of(origin.name, STREAMS, identity)
    try:
        if not indexes:
            raise UnusableStreamsError("it is not a multistream dump with an index beside it")
        streams = StreamReader(extract, files, indexes, context.web)
        if route == AUTO:
            undecided = known.undecided(streams.lacking(known.titles))
            if undecided:
                say_whole_dump_is_needed(undecided)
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
    """Return the known titles' pages as a dump, with `fetch` for those that `extract` lacks."""
    description = f"{origin.description}\n{_ONLY_STREAMS}"
    origin = replace(origin, kind=STREAMS, description=description, limitation=ONLY_CHOSEN)
    dump = extract.write(extract.collect(known.titles, fetch))
    return Pages(dump, origin, advice=lambda: "Build again with --route scan.", gathered_for=())


def or_else_scan(pages: Pages, source: Any) -> Pages:
    """Return the pages with `source`, to be read whole if they fall short, as their fallback.

    They get none if the user asked for `--route streams`.
    """
    whole = replace(source, context=source.context.for_whole_dump())
    return replace(pages, whole=whole) if source.context.options.route == AUTO else pages


class StreamReader:
    """Reads single pages of a multistream dump, whose files are on this machine or at a host."""

    def __init__(
        self,
        extract: Extract,
        files: Sequence[Path | RemoteFile],
        indexes: Sequence[Path],
        web: Web,
    ):
        """Take a dump's files and their indexes, and give `extract` the dump's header."""
        self.extract = extract
        self.files = files
        self.web = web
        self._index_files = indexes
        if not extract.is_begun:
            # The first stream has the header, and as a rule no page.
            first_page_offset = int(self.index.starts[0][0])
            xml = self._read_stream(0, 0, first_page_offset or self.index.end(0, 0))
            try:
                extract.begin(re.split(rb"<page>|</mediawiki>", xml, maxsplit=1)[0])
            except Error:
                raise UnusableStreamsError("its first stream is no dump's header") from None

    @cached_property
    def index(self) -> StreamIndex:
        return StreamIndex(self._index_files, self.extract.folder / "index.parquet")

    def lacking(self, titles: Sequence[str]) -> set[str]:
        """Return those of the titles that the dump's index does not list."""
        normalised = {title: self.extract.site.normalise(title) for title in titles}
        places = self.index.locate(normalised.values())
        return {title for title in titles if normalised[title] not in places}

    def fetch(self, titles: list[str]) -> Iterator[tuple[str, Fetched]]:
        """Yield each title with its page, or with its absence. Each stream is read once."""
        places = self.index.locate(titles)
        titles_by_stream = defaultdict(set)
        for title in titles:
            if title in places:
                titles_by_stream[places[title]].add(title)
            else:
                yield title, Fetched(absence=NOT_IN_DUMP)
        if not titles_by_stream:
            return
        needed = len(titles_by_stream)
        total = sum(map(len, self.index.starts))
        with progress.bar(f"Reading {needed:,} of {total:,} streams", needed) as advance:
            for (file, offset), wanted in sorted(titles_by_stream.items()):
                pages = _split_pages(self._read_stream(file, offset, self.index.end(file, offset)))
                for title in sorted(wanted):
                    if title not in pages:
                        raise UnusableStreamsError(f"{title!r} is not where its index says")
                    yield title, self._as_fetched(title, pages[title])
                advance(1)

    def _as_fetched(self, title: str, xml: str) -> Fetched:
        """Return a page's XML with the target of its redirect. Only an article's is kept."""
        site = self.extract.site
        if site.namespace_of(title) != ARTICLE:
            return Fetched(absence="not an article")
        if tag := _REDIRECT_TAG.search(xml):
            return Fetched(xml, unescape(tag[1]))
        # Older dumps have no such tag, so the text has to show whether it is a redirect.
        text = _START_OF_TEXT.search(xml)
        return Fetched(xml, redirect_target(site, unescape(text[1]) if text else ""))

    def _read_stream(self, file_number: int, start: int, end: int | None) -> bytes:
        """Return the XML between two offsets of a file. With no `end`, read to the file's end."""
        file = self.files[file_number]
        size = file.stat().st_size if isinstance(file, Path) else file.size
        end = end or size
        if not 0 <= start < end <= min(size, start + _MAX_STREAM_BYTES):
            raise UnusableStreamsError(f"its index does not fit {file.name}")
        if isinstance(file, Path):
            with file.open("rb") as raw:
                raw.seek(start)
                data = raw.read(end - start)
        else:
            data = retrying(lambda: self._request_range(file.url, start, end))
        try:
            return bz2.decompress(data)  # A stream has its own checksum.
        except (OSError, ValueError):
            raise UnusableStreamsError(
                f"the stream at byte {start:,} of {file.name} is corrupt, or the index is not its"
            ) from None

    def _request_range(self, url: str, start: int, end: int) -> bytes:
        """Download the bytes of a file from `start` up to, but without, `end`."""
        headers = {**UNENCODED, "Range": f"bytes={start}-{end - 1}"}
        with self.web.request(url, headers=headers) as response:
            if content_range_start(response.headers.get("Content-Range", "")) != start:
                raise UnusableStreamsError("the server ignores requests for a range of it")
            return response.read()


def _split_pages(xml: bytes) -> dict[str, str]:
    """Return the XML of each page in a stream, by title."""
    pages = {}
    for piece in xml.decode(errors="replace").split("</page>")[:-1]:
        if start := _START_OF_PAGE.search(piece):
            pages[unescape(start[1])] = f"{piece[start.start() :]}</page>\n"
    return pages


def say_whole_dump_is_needed(wnids: Sequence[str]) -> None:
    """Tell the user which classes make it necessary to read all of the dump."""
    say(
        f"Classes whose known titles do not hold in this dump ({len(wnids):,}): "
        f"{join_first_few(wnids)}. Matching them needs all of it (--route streams leaves them "
        "without text)."
    )
