"""What a wiki says of titles: their other languages, Wikidata item, lead picture and revision."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple
from urllib.parse import urljoin

from imagenet_wiki.options import ALL_LANGUAGES
from imagenet_wiki.support import join_first_few
from imagenet_wiki.support.http import TryAgain, WebError, retrying
from imagenet_wiki.wiki.cache import Question
from imagenet_wiki.wiki.client import TITLES_PER_REQUEST, Api, WikiClient

_ONE_BY_ONE = 6  # languages. For more, all of a page's links take fewer requests.

Links = dict[str, tuple[str, str]]  # by language: the title, and the address of that page


class Current(NamedTuple):
    title: str
    revision_id: int


def language_links(
    client: WikiClient, url: str, titles: Sequence[str], languages: Sequence[str]
) -> dict[str, Links]:
    def read(parts: list[dict[str, Any]]) -> Links:
        links = (link for part in parts for link in part.get("langlinks", ()))
        return {k["lang"]: (k["title"], k.get("url") and urljoin(url, k["url"])) for k in links}

    found: dict[str, Links] = {title: {} for title in titles}
    is_all = ALL_LANGUAGES in languages or len(languages) > _ONE_BY_ONE
    for code in [ALL_LANGUAGES] if is_all else languages:
        query = {"prop": "langlinks", "lllimit": "max", "llprop": "url"}
        query |= {} if is_all else {"lllang": code}
        for title, links in _of_titles(
            client, url, f"links to {code}", titles, query, read
        ).items():
            found[title] |= links or {}
    return found


def items(client: WikiClient, url: str, titles: Iterable[str]) -> dict[str, str]:
    """The Wikidata item of each page that has one."""

    def read(parts: list[dict[str, Any]]) -> str:
        return "".join(part.get("pageprops", {}).get("wikibase_item", "") for part in parts)

    query = {"prop": "pageprops", "ppprop": "wikibase_item"}
    found = _of_titles(client, url, "Wikidata ids", titles, query, read)
    return {title: item for title, item in found.items() if item}


def lead_pictures(client: WikiClient, url: str, titles: Iterable[str]) -> dict[str, str]:
    """None on a wiki without the extension PageImages."""

    def read(parts: list[dict[str, Any]]) -> str:
        return "".join(part.get("original", {}).get("source", "") for part in parts)

    query = {"prop": "pageimages", "piprop": "original", "pilimit": "max"}
    found = _of_titles(client, url, "lead pictures", titles, query, read)
    return {title: picture for title, picture in found.items() if picture}


def current_revisions(client: WikiClient, url: str, titles: Iterable[str]) -> dict[str, Current]:
    def read(parts: list[dict[str, Any]]) -> tuple[str, int]:
        return parts[0]["title"], parts[0]["lastrevid"]

    query = {"prop": "info", "converttitles": "1"}
    found = _of_titles(client, url, "revision ids", titles, query, read)
    return {title: Current(*page) for title, page in found.items() if page}


def api_beside(client: WikiClient, page_url: str) -> str:
    """The api.php of the wiki that has this page."""
    if "/index.php" in page_url:
        return page_url.partition("/index.php")[0] + "/api.php"
    root = page_url.partition("/wiki/")[0] if "/wiki/" in page_url else urljoin(page_url, ".")[:-1]

    def ask(_: list[str]) -> dict[str, str]:
        try:
            client.api(usual := f"{root}/w/api.php").query(meta="siteinfo")
        except WebError:
            client.api(usual := f"{root}/api.php").query(meta="siteinfo")
        return {root: usual}

    if root.endswith(".wikipedia.org"):
        return f"{root}/w/api.php"
    return str(client.cache.get_or_fetch(Question(root, "the API's address"), [root], ask, 1)[root])


def _of_titles(
    client: WikiClient,
    url: str,
    what: str,
    titles: Iterable[str],
    query: dict[str, str],
    read: Callable[[list[dict[str, Any]]], Any],
) -> dict[str, Any]:
    """None for a title that has no page, or that leads only to a section of another."""

    def ask(batch: list[str]) -> dict[str, Any]:
        pages = retrying(lambda: _pages(client.api(url), batch, query))
        return {title: read(parts) if parts else None for title, parts in pages.items()}

    return client.cache.get_or_fetch(Question(url, what), titles, ask, TITLES_PER_REQUEST)


def _pages(api: Api, titles: list[str], query: dict[str, str]) -> dict[str, list[dict[str, Any]]]:
    """Each title's page, in the parts in which the answer was continued."""
    query = query | {"titles": "|".join(titles), "redirects": "1"}
    parts: dict[str, list[dict[str, Any]]] = {}
    moved: dict[str, str] = {}
    for answer in api.batches(query):
        for step in (
            s for key in ("normalized", "converted", "redirects") for s in answer.get(key, ())
        ):
            moved[step["from"]] = "" if step.get("tofragment") else step["to"]
        moved |= {link["title"]: "" for link in answer.get("interwiki", ())}
        for page in answer.get("pages", ()):
            is_there = not (page.get("missing") or page.get("invalid"))
            parts.setdefault(page["title"], []).extend([page] if is_there else [])

    def last(title: str) -> str:
        for _ in moved:  # A circle of redirects ends too.
            title = moved.get(title, title)
        return title

    if lacking := [title for title in titles if last(title) not in (*parts, "", *moved)]:
        raise TryAgain(f"{api.url} left out of its answer: {join_first_few(lacking, 3)}")
    return {title: parts.get(last(title), []) for title in titles}
