"""Queries to a wiki's Action API, one at a time, giving way when its servers lag."""

import json
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any
from urllib.parse import urljoin, urlsplit

from imagenet_wiki.sources.extract import Extract, header_xml
from imagenet_wiki.sources.mediawiki.contact import PER_MINUTE_WITH, PER_MINUTE_WITHOUT, state_cost
from imagenet_wiki.support import Error, http, some, warn
from imagenet_wiki.support.http import TryAgain, Web, WebError, retry_after, retrying
from imagenet_wiki.text.site import Site

WIKIPEDIA_API = "https://{language}.wikipedia.org/w/api.php"

_ALWAYS = {"action": "query", "format": "json", "formatversion": "2", "maxlag": "5"}
_BUSY = ("maxlag", "ratelimited", "cirrussearch-too-busy-error")
_FAILED = re.compile("readonly|internal_api_error.*|search-error|cirrussearch-backend-error")
_HARMLESS_WARNING = re.compile(
    "deprecat|non-normalized|mediawiki-api-announce|Unrecognized.*(pageimages|piprop)"
)
_LAG_WAIT_SECONDS = 5
# Wikimedia's robot policy asks for a longer pause after a request that was slow.
_SLOW_SECONDS, _PAUSE_AFTER_SLOW_SECONDS = 1, 5


Lacking = Callable[[dict[str, Any]], list[str]]  # What was asked for, and is not in an answer.


class ApiError(WebError):
    def __init__(self, url: str, code: str, info: str):
        super().__init__(f"{url} answered with the error {code} ({info})")
        self.code = code


def is_wikimedia(url: str) -> bool:
    return (urlsplit(url).hostname or "").endswith((".wikipedia.org", ".wikidata.org"))


def usual_api(wiki: str) -> str:
    if not (found := re.fullmatch(r"([a-z]{2,3}(?:_[a-z_]+)?|simple)wiki", wiki)):
        raise Error(f"The address of {wiki}'s API is not known. Give it with --api URL.")
    return WIKIPEDIA_API.format(language=found[1].replace("_", "-"))


@dataclass
class Api:
    web: Web
    url: str
    most_requests: int = 0  # that the caller expects, to tell the user before the first
    _was_slow: bool = False
    _last: float | None = None  # when the last request began

    def query(self, *needed: str, **parameters: str) -> dict[str, Any]:
        """One batch of results: the answer's `query`, with its `continue` beside it."""
        answer = self.call(lambda a: [k for k in needed if k not in a.get("query", {})], parameters)
        # A search that finds nothing has no `query`. Any other answer without it is no wiki's.
        found = answer.get("query", {}) if "batchcomplete" in answer else answer["query"]
        return {**found, "continue": answer.get("continue", {})}

    def call(self, lacking: Lacking, parameters: dict[str, str]) -> dict[str, Any]:
        """A whole answer. One that has a warning, or is `lacking` something, is asked for again."""
        if self._last is None:
            if self.most_requests and not self.web.offline:
                state_cost(self.web, self.most_requests)
        elif is_wikimedia(self.url):
            apart = 60 / (PER_MINUTE_WITH if self.web.contact else PER_MINUTE_WITHOUT)
            due = self._last + apart - time.monotonic()
            http.pause(max(due, _PAUSE_AFTER_SLOW_SECONDS if self._was_slow else 0))
        self._last = time.monotonic()
        return retrying(lambda: self._ask({**_ALWAYS, **parameters}, lacking))

    def rest(self, batch: dict[str, Any], key: str, **parameters: str) -> Iterator[dict[str, Any]]:
        """`batch`, and the batches that follow it in the module that continues by `key`."""
        yield batch
        while token := batch["continue"].get(key):
            batch = self.query(**parameters, **{key: token})
            if batch["continue"].get(key) == token:
                raise WebError(f"{self.url} repeats its answer instead of continuing it")
            yield batch

    @cached_property
    def _siteinfo(self) -> dict[str, Any]:
        return self.query(meta="siteinfo", siprop="general|namespaces|magicwords")

    @cached_property
    def site(self) -> Site:
        general, namespaces = self._siteinfo["general"], self._siteinfo["namespaces"].values()
        return Site(
            name=general.get("wikiid", ""),
            base=urljoin(self.url, general["base"]),
            language_code=general.get("lang", "en"),
            namespaces={space["id"]: space["name"] for space in namespaces if space["name"]},
            capitalises=general.get("case") != "case-sensitive",
        )

    @property
    def is_on_sqlite(self) -> bool:
        return self._siteinfo["general"].get("dbtype") == "sqlite"

    @cached_property
    def redirect_words(self) -> list[str]:
        words = self._siteinfo.get("magicwords", [])
        return next(
            (word["aliases"] for word in words if word["name"] == "redirect"), ["#REDIRECT"]
        )

    def _ask(self, parameters: dict[str, str], lacking: Lacking) -> dict[str, Any]:
        started = time.monotonic()
        with self.web.request(self.url, params=parameters) as response:
            try:
                answer = dict(json.loads(response.read()))
            except (ValueError, TypeError):
                raise TryAgain(f"{self.url} did not answer in JSON, as an api.php does") from None
        self._was_slow = time.monotonic() - started > _SLOW_SECONDS
        if error := answer.get("error"):
            failure = ApiError(self.url, error.get("code", ""), error.get("info", ""))
            wait = retry_after(response)
            if failure.code in _BUSY:
                raise TryAgain(str(failure), _LAG_WAIT_SECONDS if wait is None else wait)
            raise TryAgain(str(failure), wait) if _FAILED.fullmatch(failure.code) else failure
        if warnings := _warnings(answer):
            raise TryAgain(f"{self.url} may have left something out: it warns {warnings[0]!r}")
        if left_out := lacking(answer):
            raise TryAgain(f"{self.url} left out of its answer: {some(left_out, 3)}")
        return answer


def _warnings(answer: dict[str, Any]) -> list[str]:
    said = answer.get("warnings") or {}
    # An answer that is too large says so under `result`, and is continued.
    modules = [said[name] for name in said if not (name == "result" and "continue" in answer)]
    lines = (line for module in modules for text in module.values() for line in text.splitlines())
    return [line[:200] for line in lines if not _HARMLESS_WARNING.search(line)]


def begin_extract(extract: Extract, api: Api, wiki: str) -> None:
    if not extract.is_begun:
        if api.site.name != wiki and api.site.name == f"{api.site.language_code}wiki":
            raise Error(
                f"{api.url} is the wiki {api.site.name}, and not {wiki}. Name that one in --dump."
            )
        if api.site.name not in ("", wiki):
            warn(f"{api.url} is the wiki {api.site.name}. Taking it for {wiki}.")
        extract.begin(header_xml(replace(api.site, name=wiki)), api.url)


@contextmanager
def failures_named(api: Api) -> Iterator[None]:
    try:
        yield
        return
    except WebError as error:
        cause = str(error)
    except (LookupError, TypeError, AttributeError) as error:
        cause = f"{api.url} does not answer as MediaWiki 1.32 or later does ({error!r})"
    raise WebError(
        f"The articles could not be fetched: {cause}. Run the same command again to resume, "
        "or name the wiki's api.php with --api URL."
    )
