"""Today's pages of a wiki, asked for by title or by a search, and kept in an extract.

An extract is the folder in the cache that holds every page and search result fetched so far.
"""

import json
import math
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple
from urllib.parse import quote, unquote

from imagenet_wiki.support import join_first_few, progress
from imagenet_wiki.support.http import TryAgain, retrying
from imagenet_wiki.text.rough import redirect_target
from imagenet_wiki.text.site import ARTICLE, CATEGORY, Page
from imagenet_wiki.wiki.client import TITLES_PER_REQUEST, Api, ApiError
from imagenet_wiki.wiki.extract import Extract, Fetched, fetched

NO_TITLE = Fetched(absence="not an article's title")
# With these parameters, `prop=revisions` gives a revision's wikitext.
WITH_TEXT = {"rvprop": "ids|timestamp|content", "rvslots": "main"}

_NO_PAGE = Fetched(absence="no such page")
_NO_TEXT = Fetched(absence="its text is hidden or lost")
# The API marks a page with one of these keys if there is none at the title.
_NO_PAGE_KEYS = {"missing", "invalid", "special"}
# It marks a revision's content with one of these if it cannot be given.
_NO_TEXT_KEYS = {"texthidden", "textmissing"}
_ILLEGAL_IN_TITLE = re.compile("[#<>\\[\\]|{}\x00-\x1f\ud800-\udfff\ufffd-\uffff]")
# This is MediaWiki's limit.
_MAX_TITLE_BYTES = 255
# Servers refuse an address of over 8 kB, and the last title and the other parameters need room.
_MAX_QUOTED_TITLES_CHARACTERS = 6000
# Wikipedia's search refuses a query of over 300.
_MAX_SEARCH_CHARACTERS = 250
_SEARCH_RESULTS = 8
_TITLE_COMPLETIONS = 20


class SearchResult(NamedTuple):
    """The titles that one search has found. Their pages have not been fetched."""

    articles: list[str]  # that have the words, the best first
    redirects: list[list[str]]  # to those articles, each as its title, target and section
    completions: list[str]  # that start as the query does


@dataclass
class CurrentPages:
    """The pages that one build has asked a wiki for.

    What it holds follows from the questions alone, and not from which answers were cached. So a
    build that is resumed gives the same dataset as one that was never interrupted.
    """

    api: Api
    extract: Extract
    pages: dict[str, Fetched] = field(default_factory=dict)  # all that were asked for, by title
    requests: int = 0  # what those questions cost with an empty cache
    can_search: bool = True
    _redirects: dict[str, Fetched] = field(default_factory=dict)  # that a search told of

    @property
    def known(self) -> dict[str, Fetched]:
        """Return the pages that were asked for, and the redirects to them that searches found."""
        redirects = {t: page for t, page in self._redirects.items() if page.redirect in self.pages}
        return redirects | self.pages

    def not_yet_added(self, titles: Iterable[str]) -> list[str]:
        """Return those of the titles that have not been asked for: normalised, once, in order."""
        normalised = dict.fromkeys(map(self.extract.site.normalise, titles))
        return [title for title in normalised if title not in self.pages]

    def add(self, titles: Iterable[str], activity: str = "Fetching pages") -> None:
        """Fetch the pages at these titles, and those that they redirect to.

        `activity` names the progress bar, which is shown if that takes more than one request.
        """
        new = self.not_yet_added(titles)
        self.requests += math.ceil(len(new) / TITLES_PER_REQUEST)
        self.pages |= self.extract.collect(new, partial(self.fetch, activity=activity))

    def search(self, words: str, start: str) -> SearchResult:
        """Find the articles that have these words, and the titles that start so, in one request."""
        # Quotes, hyphens, colons and capitals are a search engine's operators.
        words = " ".join(re.findall(r"\w+", words.lower()))[:_MAX_SEARCH_CHARACTERS]
        start = _ILLEGAL_IN_TITLE.sub(" ", start).strip()[:_MAX_SEARCH_CHARACTERS]
        if not (words and start):
            return SearchResult([], [], [])
        question = json.dumps([words, start])
        result = self.extract.remembered(question, lambda: self._search_wiki(words, start))
        self.can_search = result["searched"]
        self.requests += 1
        for title, target, section in result["redirects"]:
            self._redirects[title] = _redirect_page(title, target, section)
        return SearchResult(result["articles"], result["redirects"], result["completions"])

    def fetch(self, titles: list[str], activity: str = "") -> Iterator[tuple[str, Fetched]]:
        """Ask the wiki for these titles in batches, and yield each with what stands there.

        The pages that they redirect to come in the same answers, and are yielded as well.
        """
        usable = [title for title in titles if self._is_usable(title)]
        for title in set(titles).difference(usable):
            yield title, NO_TITLE
        if not activity or len(usable) <= TITLES_PER_REQUEST:
            yield from self._fetch_in_batches(usable, lambda _: None)
            return
        with progress.bar(f"{activity} ({len(usable):,})", len(usable)) as advance:
            yield from self._fetch_in_batches(usable, advance)

    def _is_usable(self, title: str) -> bool:
        """Say whether a title could be that of an article or a category."""
        return is_title(title) and self.extract.site.namespace_of(title) in (ARTICLE, CATEGORY)

    def _fetch_in_batches(
        self, titles: list[str], advance: Callable[[float], None]
    ) -> Iterator[tuple[str, Fetched]]:
        """Yield what the wiki has at each title, and tell `advance` how many have been done."""
        for batch in _split_into_batches(titles):
            lacking = batch
            while lacking:
                answered = retrying(partial(self._fetch_some, lacking))
                yield from answered.items()
                lacking = [title for title in lacking if title not in answered]
            advance(len(batch))

    def _fetch_some(self, titles: list[str]) -> dict[str, Fetched]:
        """Return what stands at the titles that the wiki answers for, and where they redirect to.

        A title counts as absent only if the wiki says so, and not if it says nothing of it. Raise
        `TryAgain` if it answers for none.
        """
        query = {"titles": "|".join(titles), "redirects": "1", "prop": "revisions", **WITH_TEXT}
        found: dict[str, Fetched] = {}
        renamed: dict[str, str] = {}
        for batch in self.api.batches(query, only="rvcontinue"):
            absent = [page for page in batch.get("pages", []) if page.keys() & _NO_PAGE_KEYS]
            found |= {page["title"]: _NO_PAGE for page in absent + batch.get("interwiki", [])}
            found |= self._pages_in(batch)
            for step in batch.get("redirects", []):
                title = step["from"]
                found[title] = _redirect_page(title, step["to"], step.get("tofragment", ""))
            for name in batch.get("normalized", []):
                given = unquote(name["from"]) if name.get("fromencoded") else name["from"]
                renamed[given] = name["to"]

        answered = {}
        for title in titles:
            # A title that is not in Unicode's normal form is renamed twice.
            once_renamed = renamed.get(title, title)
            final_title = renamed.get(once_renamed, once_renamed)
            if final_title in found:
                answered[title] = found[final_title]
        if not answered:
            raise TryAgain(f"{self.api.url} left out of its answer: {join_first_few(titles, 3)}")
        return {title: page for title, page in found.items() if self._is_usable(title)} | answered

    def _search_wiki(self, words: str, start: str) -> dict[str, Any]:
        """Search the wiki's text and complete a title in one request, which asks for no text.

        Return the titles of the articles, their redirects and the completions, ready for JSON.
        """
        completion = {
            "list": "prefixsearch",
            "pssearch": start,
            "pslimit": str(_TITLE_COMPLETIONS),
        }
        search = {
            "generator": "search",
            "gsrsearch": words,
            "gsrwhat": "text",
            "gsrlimit": str(_SEARCH_RESULTS),
            "rdnamespace": str(ARTICLE),
            "prop": "redirects",
            "rdprop": "title|fragment",
            "rdlimit": "max",
        }
        if self.api.is_on_sqlite:
            # SQLite takes 200 times as long over a search that names a namespace.
            search["gsrnamespace"] = "*"
        has_searched = True
        try:
            first = self.api.query("prefixsearch", **search, **completion)
        except ApiError as error:
            if not re.fullmatch(r"search-\w+-disabled", error.code):
                raise
            has_searched = False
            first = self.api.query("prefixsearch", **completion)

        articles = [page for page in first.get("pages", []) if page["ns"] == ARTICLE]
        by_rank = sorted(articles, key=lambda page: page.get("index", 0))
        batches = self.api.batches(search, only="rdcontinue", first=first)
        return {
            "searched": has_searched,
            "articles": [page["title"] for page in by_rank],
            "redirects": [redirect for batch in batches for redirect in _redirects_in(batch)],
            "completions": [entry["title"] for entry in first["prefixsearch"]],
        }

    def _pages_in(self, batch: dict[str, Any]) -> dict[str, Fetched]:
        """Return the pages whose text an answer gives, or declares to be hidden, by title."""
        pages = {}
        for page in batch.get("pages", []):
            title = page["title"]
            for revision in page.get("revisions", []):
                text = text_of(revision)
                if text is not None:
                    target = redirect_target(self.extract.site, text, self.api.redirect_words)
                    ids = page["pageid"], revision["revid"], revision["timestamp"]
                    pages[title] = fetched(Page(title, page["ns"], *ids, target, text))
                elif revision.get("slots", {}).get("main", {}).keys() & _NO_TEXT_KEYS:
                    pages[title] = _NO_TEXT
        return pages


def is_title(text: str) -> bool:
    """Say whether MediaWiki could have a page with this title."""
    if not text or _ILLEGAL_IN_TITLE.search(text):
        return False
    return len(text.encode()) <= _MAX_TITLE_BYTES


def text_of(revision: dict[str, Any]) -> str | None:
    """Return the wikitext in the API's record of a revision, or None if it has none."""
    return revision.get("slots", {}).get("main", {}).get("content")


def _redirect_page(title: str, target: str, section: str) -> Fetched:
    """Return a page for a redirect of which the wiki has told us, without its text or its ids."""
    link = f"{target}#{section}" if section else target
    return fetched(Page(title, ARTICLE, 0, 0, "", target, f"#REDIRECT [[{link}]]"))


def _redirects_in(batch: dict[str, Any]) -> Iterator[list[str]]:
    """Yield the title, target and section of each redirect to an article that an answer lists."""
    for page in batch.get("pages", []):
        if page["ns"] == ARTICLE:
            for redirect in page.get("redirects", []):
                yield [redirect["title"], page["title"], redirect.get("fragment", "")]


def _split_into_batches(titles: list[str]) -> Iterator[list[str]]:
    """Yield the titles in lists that each fit into one request."""
    batch: list[str] = []
    for title in titles:
        is_too_long = len(quote("|".join(batch))) > _MAX_QUOTED_TITLES_CHARACTERS
        if len(batch) == TITLES_PER_REQUEST or is_too_long:
            yield batch
            batch = []
        batch.append(title)
    if batch:
        yield batch
