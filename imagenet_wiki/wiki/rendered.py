"""Revisions as their wiki renders them."""

import re
import zlib
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from imagenet_wiki.text import PageTooComplex
from imagenet_wiki.text.html import has_error, read_html
from imagenet_wiki.wiki.cache import Question
from imagenet_wiki.wiki.client import ApiError, WikiClient

_ERROR_CLASS = re.compile(r"""(?:["' ]|scribunto-)error["' ]""")
_GONE = ("nosuchrevid", "permissiondenied", "missingcontent", "missingtitle")

Record = tuple[str, int, bytes] | None  # as cached: the title, the page's id and its zipped HTML


class Html(NamedTuple):
    title: str  # today's
    page_id: int
    html: str


def not_yet_fetched(client: WikiClient, url: str, revisions: Iterable[int]) -> set[int]:
    """Return the revisions whose HTML `fetch_html` would ask the wiki for."""
    wanted = set(revisions)
    return wanted - set(map(int, client.cache.fresh(_question(url), map(str, wanted))))


def never_fetched(client: WikiClient, url: str, revisions: Iterable[int]) -> set[int]:
    """Return the revisions whose HTML the cache has no copy of, with or without `--refresh`."""
    wanted = set(revisions)
    return wanted - set(map(int, client.cache.stored(_question(url), map(str, wanted))))


def _question(url: str) -> Question:
    return Question(url, "the HTML of revisions", is_lasting=True)


def fetch_html(
    client: WikiClient, url: str, revisions: Iterable[int], variant: str = ""
) -> Iterator[tuple[int, Html | None]]:
    """None for a revision that is deleted or hidden. Each costs a request."""

    def ask(ids: list[str]) -> dict[str, Record]:
        query = {"action": "parse", "oldid": ids[0], "prop": "text", "disableeditsection": "1"}
        query |= {"disablelimitreport": "1"} | ({"variant": variant} if variant else {})
        try:
            answer = client.api(url).request(
                query, lambda a: [] if "text" in a.get("parse", {}) else ids
            )
        except ApiError as error:
            if error.code in _GONE:
                return {ids[0]: None}
            raise
        page = answer["parse"]
        return {ids[0]: (page["title"], page["pageid"], zlib.compress(page["text"].encode()))}

    def ask_patiently(ids: list[str]) -> dict[str, Record]:
        """A Lua module that ran out of time mostly works at the next request."""
        answer = ask(ids)
        return ask(ids) if _shows_error(answer[ids[0]]) else answer

    keys = map(str, revisions)
    records = client.cache.get_or_fetch(_question(url), keys, ask_patiently, 1, _shows_error)
    for id, found in records.items():
        yield int(id), found and Html(found[0], found[1], zlib.decompress(found[2]).decode())


def _shows_error(record: Record) -> bool:
    """Say whether an error stands in the page's prose."""
    html = zlib.decompress(record[2]).decode() if record else ""
    if not _ERROR_CLASS.search(html):  # Reading a page takes far longer than this search.
        return False
    try:
        return has_error(read_html(html))
    except PageTooComplex:
        return False
