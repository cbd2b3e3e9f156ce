"""Revisions as their wiki renders them."""

import zlib
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from imagenet_wiki.sources.lookups.kept import Lookups
from imagenet_wiki.sources.mediawiki.client import ApiError

_WHAT = "the HTML of revisions"
_GONE = ("nosuchrevid", "permissiondenied", "missingcontent", "missingtitle")


class Html(NamedTuple):
    title: str  # today's
    page_id: int
    html: str


def not_yet_fetched(lookups: Lookups, url: str, revisions: Iterable[int]) -> set[int]:
    wanted = set(revisions)
    return wanted - set(map(int, lookups.cached(url, _WHAT, map(str, wanted), is_lasting=True)))


def fetch_html(
    lookups: Lookups, url: str, revisions: Iterable[int], variant: str = ""
) -> Iterator[tuple[int, Html | None]]:
    """None for a revision that is deleted or hidden. Each costs a request."""

    def ask(ids: list[str]) -> dict[str, tuple[str, int, bytes] | None]:
        query = {"action": "parse", "oldid": ids[0], "prop": "text", "disableeditsection": "1"}
        query |= {"disablelimitreport": "1"} | ({"variant": variant} if variant else {})
        try:
            answer = lookups.api(url).call(
                lambda a: [] if "text" in a.get("parse", {}) else ids, query
            )
        except ApiError as error:
            if error.code in _GONE:
                return {ids[0]: None}
            raise
        page = answer["parse"]
        return {ids[0]: (page["title"], page["pageid"], zlib.compress(page["text"].encode()))}

    for id, found in lookups.answers(url, _WHAT, map(str, revisions), ask, 1, True).items():
        yield int(id), found and Html(found[0], found[1], zlib.decompress(found[2]).decode())
