"""The one client for MediaWiki's APIs: the Action API at api.php, and the REST API beside it.

A command has one `WikiClient`, so that all its requests share a pace, a budget and a cache.
`client.api(url)` gives the `Api` of one wiki. A *batch* is what one request of a query returns. A
long result comes in several, each with a `continue` that says how to ask for the next.
"""

import json
import re
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from urllib.parse import urljoin

import httpx2

from imagenet_wiki.support import Error, join_first_few
from imagenet_wiki.support.http import (
    Outage,
    ServerTimer,
    TooManyRequests,
    TryAgain,
    Web,
    WebError,
    retry_after,
    retrying,
)
from imagenet_wiki.text.site import Site
from imagenet_wiki.wiki.cache import AnswerCache
from imagenet_wiki.wiki.limits import Budget, Pace

WIKIPEDIA_API = "https://{language}.wikipedia.org/w/api.php"
# MediaWiki takes no more titles or ids in a request from a client that is not a bot.
TITLES_PER_REQUEST = 50

# With `maxlag`, a wiki whose replicas are over 5 seconds behind refuses us, as its policy wants.
_DEFAULT_PARAMETERS = {"action": "query", "format": "json", "formatversion": "2", "maxlag": "5"}
# These error codes say that the wiki is busy. We wait as long as it asks, or else this long.
_BUSY_CODES = ("maxlag", "ratelimited", "cirrussearch-too-busy-error")
_BUSY_WAIT_SECONDS = 5
# These say that the wiki itself failed, which may pass. Any other error is the request's fault.
_PASSING_FAILURE_CODE = re.compile(
    "readonly|internal_api_error.*|search-error|cirrussearch-backend-error"
)
# These warnings do not mean that anything was left out of the answer.
_HARMLESS_WARNING = re.compile(
    "deprecat|non-normalized|mediawiki-api-announce|Unrecognized.*(pageimages|piprop)"
)
_LONGEST_WARNING_SHOWN = 200  # characters

# A function that takes an answer, and lists whatever was asked for and is not in it.
FindMissing = Callable[[dict[str, Any]], list[str]]


class ApiError(WebError):
    """The wiki refused a request. `code` is MediaWiki's name for the reason."""

    def __init__(self, url: str, code: str, info: str):
        super().__init__(f"{url} answered with the error {code} ({info})")
        self.code = code


class AnswerTooLarge(WebError):
    """An answer was over the wiki's limit and cannot be continued, so less must be asked for."""


class WikiClient:
    """All that the requests of one command share. `refresh` asks again for what is cached."""

    def __init__(self, web: Web, refresh: bool = False):
        self.web = web
        self.pace = Pace(web)
        self.budget = Budget(web)
        self.cache = AnswerCache(web.offline, refresh)
        # Wikimedia's robot policy allows one request to the Action API at a time.
        self.action_api_lock = threading.Lock()
        self._apis: dict[str, Api] = {}

    def api(self, url: str) -> "Api":
        """Return the wiki at this api.php. It is made once, since it remembers the wiki's site."""
        if url not in self._apis:
            self._apis[url] = Api(self, url)
        return self._apis[url]


@dataclass
class Api:
    """One wiki's api.php."""

    client: WikiClient
    url: str
    waits_out_outages: bool = True  # if not, a 503 or its like ends a request at once

    def request(self, parameters: dict[str, str], find_missing: FindMissing) -> dict[str, Any]:
        """Make one request in its turn, and return the wiki's whole answer.

        It is made again while the wiki is busy, or its answer has a warning or lacks something.
        """
        self.client.budget.before_request()
        return retrying(lambda: self._attempt({**_DEFAULT_PARAMETERS, **parameters}, find_missing))

    def read_rest(self, path: str, headers: Mapping[str, str]) -> str:
        """Return the text at a path of the wiki's REST API, which lies beside its api.php.

        Several threads may call this at once.
        """
        self.client.budget.before_request()
        url = urljoin(self.url, f"rest.php/{path}")
        return retrying(lambda: self._send(url, headers=headers).text)

    def query(self, *required: str, **parameters: str) -> dict[str, Any]:
        """Return the first batch of a query: the answer's `query`, with its `continue` added.

        `required` names keys without which a batch counts as incomplete, such as "logevents".
        """

        def find_missing(answer: dict[str, Any]) -> list[str]:
            return [key for key in required if key not in answer.get("query", {})]

        answer = self.request(parameters, find_missing)
        # A search that finds nothing has no `query`. Any other answer without it is no wiki's.
        batch = answer.get("query", {}) if "batchcomplete" in answer else answer["query"]
        return {**batch, "continue": answer.get("continue", {})}

    def batches(
        self, query: dict[str, str], only: str | None = None, first: dict[str, Any] | None = None
    ) -> Iterator[dict[str, Any]]:
        """Yield each batch of a query, until the wiki has no more.

        `only` names the one key of `continue` to follow, such as "rvcontinue", where the query's
        other parts are wanted once. `first` is the first batch, if the caller already has it.
        """
        batch = self.query(**query) if first is None else first
        last_position: dict[str, str] = {}
        while True:
            position = {key: at for key, at in batch["continue"].items() if only in (None, key)}
            if position and position == last_position:
                raise WebError(f"{self.url} repeats its answer instead of continuing it")
            yield batch
            if not position:
                return
            batch = self.query(**query, **position)
            last_position = position

    @cached_property
    def _siteinfo(self) -> dict[str, Any]:
        return self.query(meta="siteinfo", siprop="general|namespaces|magicwords")

    @cached_property
    def site(self) -> Site:
        """Ask the wiki for its name, address, language and namespaces."""
        general = self._siteinfo["general"]
        namespaces = self._siteinfo["namespaces"].values()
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
        """Return the words that start a redirect's text on this wiki, such as #REDIRECTION."""
        for magic_word in self._siteinfo.get("magicwords", []):
            if magic_word["name"] == "redirect":
                return magic_word["aliases"]
        return ["#REDIRECT"]

    def _attempt(self, parameters: dict[str, str], find_missing: FindMissing) -> dict[str, Any]:
        """Send a request once and return the answer. Raise `TryAgain` if a retry might help."""
        timer = ServerTimer()
        with self.client.action_api_lock:
            try:
                response = self._send(self.url, parameters, timer=timer)
            finally:
                self.client.pace.note_time_served(self.url, timer.seconds)
        try:
            answer = dict(json.loads(response.content))
        except (ValueError, TypeError):
            raise TryAgain(f"{self.url} did not answer in JSON, as an api.php does") from None
        if error := answer.get("error"):
            failure = ApiError(self.url, error.get("code", ""), error.get("info", ""))
            wait = retry_after(response)
            if failure.code in _BUSY_CODES:
                raise TryAgain(str(failure), _BUSY_WAIT_SECONDS if wait is None else wait)
            if _PASSING_FAILURE_CODE.fullmatch(failure.code):
                raise TryAgain(str(failure), wait)
            raise failure
        if "result" in (answer.get("warnings") or {}) and "continue" not in answer:
            raise AnswerTooLarge(f"{self.url} cut its answer short, since it was too large")
        if warnings := _serious_warnings(answer):
            raise TryAgain(f"{self.url} may have left something out: it warns {warnings[0]!r}")
        if missing := find_missing(answer):
            raise TryAgain(f"{self.url} left out of its answer: {join_first_few(missing, 3)}")
        return answer

    def _send(
        self,
        url: str,
        parameters: Mapping[str, str] | None = None,
        headers: Mapping[str, str] | None = None,
        timer: ServerTimer | None = None,
    ) -> httpx2.Response:
        """Send one request when its turn has come, and return the response with its body read."""
        pace = self.client.pace
        pace.wait_for_turn(url)
        try:
            with self.client.web.request(url, "GET", headers, parameters, timer) as response:
                response.read()
        except TooManyRequests as refusal:
            pace.note_refusal(url, refusal.wait)
            raise
        except Outage as outage:
            if self.waits_out_outages:
                raise
            raise WebError(str(outage)) from None
        pace.note_answer(url)
        return response


def _serious_warnings(answer: dict[str, Any]) -> list[str]:
    """Return the lines of an answer's warnings that may mean that it is incomplete."""
    lines = []
    for module, warnings in (answer.get("warnings") or {}).items():
        # An answer that is too large says so under `result`, and is continued.
        if module == "result":
            continue
        for text in warnings.values():
            lines += text.splitlines()
    return [line[:_LONGEST_WARNING_SHOWN] for line in lines if not _HARMLESS_WARNING.search(line)]


def usual_api(wiki: str) -> str:
    """Return the api.php of a Wikipedia that is named as in a dump, such as `enwiki`."""
    name = re.fullmatch(r"([a-z]{2,3}(?:_[a-z_]+)?|simple)wiki", wiki)
    if not name:
        raise Error(f"The address of {wiki}'s API is not known. Give it with --api URL.")
    return WIKIPEDIA_API.format(language=name[1].replace("_", "-"))


@contextmanager
def explaining_failures(url: str) -> Iterator[None]:
    """Turn a failed request for articles, or a malformed answer, into a message with advice."""
    try:
        yield
        return
    except WebError as error:
        cause = str(error)
    except (LookupError, TypeError, AttributeError) as error:
        cause = f"{url} does not answer as MediaWiki 1.32 or later does ({error!r})"
    raise WebError(
        f"The articles could not be fetched: {cause}. Run the same command again to resume, "
        "or name the wiki's api.php with --api URL."
    )
