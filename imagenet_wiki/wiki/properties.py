"""What a wiki says of titles: their other languages, Wikidata item, lead picture and revision.

Each function takes the `url` of the wiki's api.php, follows redirects, and caches its answers.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple
from urllib.parse import urljoin, urlsplit

from imagenet_wiki.options import ALL_LANGUAGES
from imagenet_wiki.support import join_first_few
from imagenet_wiki.support.http import TryAgain, WebError, retrying
from imagenet_wiki.wiki.cache import Question
from imagenet_wiki.wiki.client import TITLES_PER_REQUEST, Api, WikiClient
from imagenet_wiki.wiki.language_codes import standard_code, wiki_code

# For more languages than this, it takes fewer requests to ask for all of a page's links.
_MAX_LANGUAGES_ASKED_SINGLY = 6
# Under these keys, an answer says which other title it took for one that was asked for.
_RENAMING_KEYS = ("normalized", "converted", "redirects")
# Wikimedia makes thumbnails only in a few widths. This one is ample for any image model.
THUMBNAIL_PIXELS = 960

# By a language's code, this has the title there, and the address of that page.
Links = dict[str, tuple[str, str]]
# A page has one record in each batch of an answer that was continued.
PageRecords = list[dict[str, Any]]


class CurrentRevision(NamedTuple):
    title: str
    revision_id: int


def language_links(
    client: WikiClient, url: str, titles: Sequence[str], languages: Sequence[str]
) -> dict[str, Links]:
    """Return each title's links to its counterparts in these languages, and maybe in others.

    A language that has two codes may be asked for by either, and its link comes under both.
    """

    def read_links(records: PageRecords) -> Links:
        links = {}
        for record in records:
            for link in record.get("langlinks", ()):
                links[link["lang"]] = link["title"], link.get("url") and urljoin(url, link["url"])
        return links

    if ALL_LANGUAGES in languages or len(languages) > _MAX_LANGUAGES_ASKED_SINGLY:
        languages = [ALL_LANGUAGES]
    links_by_title: dict[str, Links] = {title: {} for title in titles}
    for code in map(wiki_code, languages):
        query = {"prop": "langlinks", "lllimit": "max", "llprop": "url"}
        if code != ALL_LANGUAGES:
            query["lllang"] = code
        found = _look_up(client, Question(url, f"links to {code}"), titles, query, read_links)
        for title, links in found.items():
            links_by_title[title] |= under_both_codes(links)
    return links_by_title


def under_both_codes(links: Links) -> Links:
    """Return the links with each under its language's standard code, and under its wiki's too."""
    standard = {standard_code(code): link for code, link in links.items()}
    return standard | {wiki_code(code): link for code, link in standard.items()}


def wikidata_ids(client: WikiClient, url: str, titles: Iterable[str]) -> dict[str, str]:
    """Return the id of the Wikidata item of each title that has one."""

    def read_id(records: PageRecords) -> str:
        return "".join(record.get("pageprops", {}).get("wikibase_item", "") for record in records)

    query = {"prop": "pageprops", "ppprop": "wikibase_item"}
    return _look_up(client, Question(url, "Wikidata ids"), titles, query, read_id)


def lead_pictures(client: WikiClient, url: str, titles: Iterable[str]) -> dict[str, str]:
    """Return the address of a thumbnail of the picture that heads each article that has one.

    A drawing's is a PNG. A wiki without the extension PageImages gives none.
    """

    def read_address(records: PageRecords) -> str:
        address = "".join(record.get("thumbnail", {}).get("source", "") for record in records)
        return _without_tracking(address)

    query = {"prop": "pageimages", "piprop": "thumbnail", "pilimit": "max"}
    query["pithumbsize"] = str(THUMBNAIL_PIXELS)
    return _look_up(
        client, Question(url, "thumbnails of lead pictures"), titles, query, read_address
    )


def _without_tracking(address: str) -> str:
    """Return an address without the `utm_` parameters by which Wikimedia counts visits."""
    parts = urlsplit(address)
    kept = [parameter for parameter in parts.query.split("&") if not parameter.startswith("utm_")]
    return parts._replace(query="&".join(kept)).geturl()


def current_revisions(
    client: WikiClient, url: str, titles: Iterable[str]
) -> dict[str, CurrentRevision]:
    """Return the newest revision of the page that each title leads to, if it leads to one."""

    def read_revision(records: PageRecords) -> tuple[str, int]:
        return records[0]["title"], records[0]["lastrevid"]

    # On the Chinese Wikipedia, a link may have a title in the other script than the page has.
    query = {"prop": "info", "converttitles": "1"}
    found = _look_up(client, Question(url, "revision ids"), titles, query, read_revision)
    return {title: CurrentRevision(*revision) for title, revision in found.items()}


def api_beside(client: WikiClient, page_url: str) -> str:
    """Return the address of the api.php of the wiki that has a page at `page_url`."""
    if "/index.php" in page_url:
        return page_url.partition("/index.php")[0] + "/api.php"
    if "/wiki/" in page_url:
        root = page_url.partition("/wiki/")[0]
    else:
        root = urljoin(page_url, ".").removesuffix("/")
    if root.endswith(".wikipedia.org"):
        return f"{root}/w/api.php"

    def try_usual_places(_: list[str]) -> dict[str, str]:
        url = f"{root}/w/api.php"
        try:
            client.api(url).query(meta="siteinfo")
        except WebError:
            url = f"{root}/api.php"
            client.api(url).query(meta="siteinfo")
        return {root: url}

    question = Question(root, "the API's address")
    return str(client.cache.get_or_fetch(question, [root], try_usual_places, 1)[root])


def _look_up(
    client: WikiClient,
    question: Question,
    titles: Iterable[str],
    query: dict[str, str],
    read: Callable[[PageRecords], Any],
) -> dict[str, Any]:
    """Run `query` for the titles that the cache lacks, and return what `read` makes of each page.

    A title is left out if that is empty, if it has no page, or if it leads only to a section.
    """

    def fetch(batch: list[str]) -> dict[str, Any]:
        pages = retrying(lambda: _page_records(client.api(question.url), batch, query))
        return {title: read(records) if records else None for title, records in pages.items()}

    found = client.cache.get_or_fetch(question, titles, fetch, TITLES_PER_REQUEST)
    return {title: value for title, value in found.items() if value}


def _page_records(api: Api, titles: list[str], query: dict[str, str]) -> dict[str, PageRecords]:
    """Run `query` to its end, and return the records of the page that each title leads to."""
    query = query | {"titles": "|".join(titles), "redirects": "1"}
    records_by_title: dict[str, PageRecords] = {}
    # A title that leads to a section, or to another wiki, has "" as its next title.
    next_title: dict[str, str] = {}
    for batch in api.batches(query):
        for key in _RENAMING_KEYS:
            for step in batch.get(key, ()):
                next_title[step["from"]] = "" if step.get("tofragment") else step["to"]
        for link in batch.get("interwiki", ()):
            next_title[link["title"]] = ""
        for page in batch.get("pages", ()):
            records = records_by_title.setdefault(page["title"], [])
            if not (page.get("missing") or page.get("invalid")):
                records.append(page)

    def final_title(title: str) -> str:
        # The steps are counted, so that a circle of redirects ends too.
        for _ in range(len(next_title)):
            title = next_title.get(title, title)
        return title

    answered = {"", *records_by_title, *next_title}
    lacking = [title for title in titles if final_title(title) not in answered]
    if lacking:
        raise TryAgain(f"{api.url} left out of its answer: {join_first_few(lacking, 3)}")
    return {title: records_by_title.get(final_title(title), []) for title in titles}
