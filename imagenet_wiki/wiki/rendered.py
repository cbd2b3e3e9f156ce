"""Revisions as HTML, the way that their wiki renders them for its readers.

They come from the wiki's REST API, since Wikimedia asks that its Action API not be used for this.
"""

import re
import zlib
from collections.abc import Iterable, Iterator
from html import unescape
from typing import NamedTuple

from imagenet_wiki.support.http import Forbidden, NotFound, WebError
from imagenet_wiki.text import PageTooComplex
from imagenet_wiki.text.html import has_error, read_html
from imagenet_wiki.wiki.cache import Question
from imagenet_wiki.wiki.client import Api, WikiClient
from imagenet_wiki.wiki.limits import REST_REQUESTS_AT_ONCE

_ERROR_CLASS = re.compile(r"""(?:["' ]|scribunto-)error["' ]""")
# The head of the HTML says which page it is of.
_TITLE = re.compile(r"<title[^>]*>([^<]*)</title>")
_PAGE_ID = re.compile(r'property="mw:pageId" content="(\d+)"')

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


def _question(url: str) -> Question:
    """Return the heading under which the cache keeps the HTML of this wiki's revisions."""
    return Question(url, "the HTML of revisions", is_lasting=True)


def fetch_html(
    client: WikiClient, url: str, revisions: Iterable[int], variant: str = ""
) -> Iterator[tuple[int, RenderedPage | None]]:
    """Yield each revision's id with its HTML, or with None if it is deleted or hidden.

    A wiki older than MediaWiki 1.39 may give None for all. Each revision that the cache lacks costs
    a request. `variant` names a script, such as "zh-hans".
    """

    def fetch(ids: list[str]) -> dict[str, CachedHtml]:
        [revision] = ids
        record = _request_html(client.api(url), revision, variant)
        if _shows_error(record):
            # A Lua module that ran out of time mostly works at the next request.
            record = _request_html(client.api(url), revision, variant)
        return {revision: record}

    records = client.cache.get_or_fetch(
        _question(url),
        map(str, revisions),
        fetch,
        batch_size=1,
        # A revision that was not to be had may have been restored, or the wiki upgraded.
        is_faulty=lambda record: record is None or _shows_error(record),
        threads=REST_REQUESTS_AT_ONCE,
    )
    for revision, record in records.items():
        if record is None:
            yield int(revision), None
        else:
            title, page_id, zipped = record
            yield int(revision), RenderedPage(title, page_id, zlib.decompress(zipped).decode())


def _request_html(api: Api, revision: str, variant: str) -> CachedHtml:
    """Have the wiki render one revision, and return that in the form that the cache keeps."""
    headers = {"Accept-Language": variant} if variant else {}
    try:
        html = api.read_rest(f"v1/revision/{revision}/html", headers)
    except NotFound:
        return None
    except Forbidden as refusal:
        if refusal.is_in_json:  # The revision is hidden.
            return None
        raise
    title = _TITLE.search(html)
    page_id = _PAGE_ID.search(html)
    if not (title or page_id):
        raise WebError(f"the rest.php beside {api.url} did not answer with the HTML of a page")
    return (
        unescape(title[1]).replace("_", " ") if title else "",
        int(page_id[1]) if page_id else 0,
        zlib.compress(html.encode()),
    )


def _shows_error(record: CachedHtml) -> bool:
    """Say whether an error stands in the page's prose."""
    html = zlib.decompress(record[2]).decode() if record else ""
    if not _ERROR_CLASS.search(html):  # Reading a page takes far longer than this search.
        return False
    try:
        return has_error(read_html(html))
    except PageTooComplex:
        return False
