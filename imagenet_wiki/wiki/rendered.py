"""Revisions as HTML, the way that their wiki renders them for its readers."""

import re
import zlib
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from imagenet_wiki.text import PageTooComplex
from imagenet_wiki.text.html import has_error, read_html
from imagenet_wiki.wiki.cache import Question
from imagenet_wiki.wiki.client import Api, ApiError, WikiClient

_ERROR_CLASS = re.compile(r"""(?:["' ]|scribunto-)error["' ]""")
# With these error codes, the wiki says that a revision is deleted or hidden.
_GONE_CODES = ("nosuchrevid", "permissiondenied", "missingcontent", "missingtitle")

# The cache holds the page's title, its id and its zipped HTML, or None if the revision is gone.
CachedHtml = tuple[str, int, bytes] | None


class RenderedPage(NamedTuple):
    title: str  # the one that the page has today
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
    """Return the heading under which the cache keeps the HTML of this wiki's revisions."""
    return Question(url, "the HTML of revisions", is_lasting=True)


def fetch_html(
    client: WikiClient, url: str, revisions: Iterable[int], variant: str = ""
) -> Iterator[tuple[int, RenderedPage | None]]:
    """Yield each revision's id with its HTML, or with None if it is deleted or hidden.

    Each that the cache lacks costs a request. `variant` names a script, such as "zh-hans".
    """

    def fetch(ids: list[str]) -> dict[str, CachedHtml]:
        [revision] = ids
        record = _request_html(client.api(url), revision, variant)
        if _shows_error(record):
            # A Lua module that ran out of time mostly works at the next request.
            record = _request_html(client.api(url), revision, variant)
        return {revision: record}

    records = client.cache.get_or_fetch(_question(url), map(str, revisions), fetch, 1, _shows_error)
    for revision, record in records.items():
        if record is None:
            yield int(revision), None
        else:
            title, page_id, zipped = record
            yield int(revision), RenderedPage(title, page_id, zlib.decompress(zipped).decode())


def _request_html(api: Api, revision: str, variant: str) -> CachedHtml:
    """Have the wiki render one revision, and return that in the form that the cache keeps."""
    query = {
        "action": "parse",
        "oldid": revision,
        "prop": "text",
        "disableeditsection": "1",
        "disablelimitreport": "1",
    }
    if variant:
        query["variant"] = variant

    def find_missing(answer: dict[str, Any]) -> list[str]:
        return [] if "text" in answer.get("parse", {}) else [revision]

    try:
        page = api.request(query, find_missing)["parse"]
    except ApiError as error:
        if error.code in _GONE_CODES:
            return None
        raise
    return page["title"], page["pageid"], zlib.compress(page["text"].encode())


def _shows_error(record: CachedHtml) -> bool:
    """Say whether an error stands in the page's prose."""
    html = zlib.decompress(record[2]).decode() if record else ""
    if not _ERROR_CLASS.search(html):  # Reading a page takes far longer than this search.
        return False
    try:
        return has_error(read_html(html))
    except PageTooComplex:
        return False
