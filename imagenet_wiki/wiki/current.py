"""Today's pages of a wiki, asked for by title or by a search, and kept in an extract."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any
from urllib.parse import quote, unquote

from imagenet_wiki.support import join_first_few
from imagenet_wiki.support.http import TryAgain, retrying
from imagenet_wiki.text.rough import redirect_target
from imagenet_wiki.text.site import ARTICLE, CATEGORY, Page
from imagenet_wiki.wiki.client import TITLES_PER_REQUEST, Api, ApiError
from imagenet_wiki.wiki.extract import Extract, Fetched, fetched

NO_TITLE = Fetched(absence="not an article's title")
WITH_TEXT = {"rvprop": "ids|timestamp|content", "rvslots": "main"}

_ABSENT, _NO_PAGE = Fetched(absence="no such page"), {"missing", "invalid", "special"}
_NO_TEXT = {"texthidden", "textmissing"}
_ILLEGAL_IN_TITLE = re.compile("[#<>\\[\\]|{}\x00-\x1f\ud800-\udfff\ufffd-\uffff]")
_LONGEST_QUERY = 6000  # Servers refuse an address of over 8 kB.
_RESULTS, _COMPLETIONS = 8, 20


@dataclass
class CurrentPages:
    """What it holds follows from the questions alone, and not from which answers were cached."""

    api: Api
    extract: Extract
    pages: dict[str, Fetched] = field(default_factory=dict)  # all that were asked for, by title
    requests: int = 0  # what those questions cost with an empty cache
    can_search: bool = True
    _redirects: dict[str, Fetched] = field(default_factory=dict)  # that a search told of

    @property
    def known(self) -> dict[str, Fetched]:
        return self._redirects | self.pages

    def add(self, titles: Iterable[str]) -> None:
        """Fetch the pages at these titles, and those that they redirect to."""
        if new := set(map(self.extract.site.normalise, titles)) - self.pages.keys():
            found = self.extract.collect(new, self.fetch)
            redirected = found.keys() - new - self.pages.keys()
            self.requests += sum(-(-len(some) // TITLES_PER_REQUEST) for some in (new, redirected))
            self.pages |= found

    def search(self, words: str, start: str) -> tuple[list[str], list[str]]:
        """The articles that have these words, which are fetched; and the titles that start so."""
        # Quotes, hyphens, colons and capitals are a search engine's operators.
        words = " ".join(re.findall(r"\w+", words.lower()))[:250]
        start = _ILLEGAL_IN_TITLE.sub(" ", start).strip()[:250]
        if not (words and start):
            return [], []
        answer = self.extract.remembered(
            json.dumps([words, start]), lambda: self._ask(words, start)
        )
        self.can_search = answer["searched"]
        self.requests += 1
        self.pages |= self.extract.collect(answer["articles"], self.fetch)
        for title, target, section in answer["redirects"]:
            text = f"#REDIRECT [[{target}{section and '#'}{section}]]"
            self._redirects[title] = fetched(Page(title, ARTICLE, 0, 0, "", target, text))
        return answer["articles"], answer["completions"]

    def fetch(self, titles: list[str]) -> Iterator[tuple[str, Fetched]]:
        usable = [t for t in titles if is_title(t) and self._namespace(t) in (ARTICLE, CATEGORY)]
        yield from ((title, NO_TITLE) for title in set(titles).difference(usable))
        for batch in _batches(usable):
            while batch:
                answered = retrying(partial(self._some_of, batch))
                yield from answered.items()
                batch = [title for title in batch if title not in answered]

    def _some_of(self, titles: list[str]) -> dict[str, Fetched]:
        """At least one. A title is absent only if the wiki says so, and not if it says nothing."""
        query = {"titles": "|".join(titles), "prop": "revisions", **WITH_TEXT}
        found: dict[str, Fetched] = {}
        renamed: dict[str, str] = {}
        for answer in self.api.batches(query, only="rvcontinue"):
            absent = [page for page in answer.get("pages", []) if page.keys() & _NO_PAGE]
            found |= {page["title"]: _ABSENT for page in absent + answer.get("interwiki", [])}
            found |= self._pages_in(answer)
            for name in answer.get("normalized", []):
                given = unquote(name["from"]) if name.get("fromencoded") else name["from"]
                renamed[given] = name["to"]
        # One that is not in Unicode's normal form is renamed twice.
        final = {t: renamed.get(renamed.get(t, t), renamed.get(t, t)) for t in titles}
        if answered := {title: found[name] for title, name in final.items() if name in found}:
            return answered
        raise TryAgain(f"{self.api.url} left out of its answer: {join_first_few(titles, 3)}")

    def _ask(self, words: str, start: str) -> dict[str, Any]:
        completions = {"list": "prefixsearch", "pssearch": start, "pslimit": str(_COMPLETIONS)}
        search = {"generator": "search", "gsrsearch": words, "gsrwhat": "text"}
        search |= {"gsrlimit": str(_RESULTS), "rdnamespace": str(ARTICLE)}
        search |= {"prop": "redirects", "rdprop": "title|fragment", "rdlimit": "max"}
        # SQLite takes 200 times as long over a search that names a namespace.
        search |= {"gsrnamespace": "*"} if self.api.is_on_sqlite else {}
        try:
            whole = search | completions | WITH_TEXT | {"prop": "revisions|redirects"}
            answer = self.api.query("prefixsearch", **whole)
        except ApiError as error:
            if not re.fullmatch(r"search-\w+-disabled", error.code):
                raise
            answer = self.api.query("prefixsearch", **completions) | {"searched": False}
        answer["pages"] = [page for page in answer.get("pages", []) if page["ns"] == ARTICLE]
        for title, page in self._pages_in(answer).items():
            self.extract.save(title, page)
        pages = sorted(answer["pages"], key=lambda page: page.get("index", 0))
        return {
            "searched": answer.get("searched", True),
            "articles": [page["title"] for page in pages],
            "redirects": [
                [redirect["title"], page["title"], redirect.get("fragment", "")]
                for batch in self.api.batches(search, only="rdcontinue", first=answer)
                for page in batch.get("pages", [])
                for redirect in page.get("redirects", [])
                if page["ns"] == ARTICLE
            ],
            "completions": [entry["title"] for entry in answer["prefixsearch"]],
        }

    def _pages_in(self, answer: dict[str, Any]) -> dict[str, Fetched]:
        pages = {}
        for page in answer.get("pages", []):
            for revision in page.get("revisions", []):
                if (text := text_of(revision)) is None:
                    if revision.get("slots", {}).get("main", {}).keys() & _NO_TEXT:
                        pages[page["title"]] = Fetched(absence="its text is hidden or lost")
                    continue
                target = redirect_target(self.extract.site, text, self.api.redirect_words)
                ids = page["pageid"], revision["revid"], revision["timestamp"]
                pages[page["title"]] = fetched(Page(page["title"], page["ns"], *ids, target, text))
        return pages

    def _namespace(self, title: str) -> int:
        return self.extract.site.namespace_of(title)


def is_title(text: str) -> bool:
    return bool(text) and not _ILLEGAL_IN_TITLE.search(text) and len(text.encode()) <= 255


def text_of(revision: dict[str, Any]) -> str | None:
    return revision.get("slots", {}).get("main", {}).get("content")


def _batches(titles: list[str]) -> Iterator[list[str]]:
    batch: list[str] = []
    for title in titles:
        if len(batch) == TITLES_PER_REQUEST or len(quote("|".join(batch))) > _LONGEST_QUERY:
            yield batch
            batch = []
        batch.append(title)
    if batch:
        yield batch
