"""Polite HTTP: over few connections, under our name, tried again as the server asks."""

import os
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from email.utils import mktime_tz, parsedate_tz
from functools import cached_property
from typing import Any, NoReturn, Self, TypeVar
from urllib.parse import quote

import httpx2
import tenacity

from imagenet_wiki import __version__
from imagenet_wiki.support.logins import Logins, host_of, split_login, without_secrets
from imagenet_wiki.support.messages import Error, say

T = TypeVar("T")

CONTACT = "IMAGENET_WIKI_CONTACT"
CONNECTIONS = 2  # Wikimedia allows three.

_ATTEMPTS = 5
_ATTEMPTS_WHEN_TOLD_TO_WAIT = 20
_LONGEST_WAIT_SECONDS = 900
_ADDRESS = re.compile(
    r"https?://(?:[^\s/?#\[\]]*@)?(?:[\w.-]+|\[[\da-f:]+\])(?::\d+)?(?:/[^\s?#@]*)?", re.IGNORECASE
)
_TIMEOUT = httpx2.Timeout(60, connect=15)


class WebError(Error):
    """A request failed for good. The message is a clause, for the caller to add advice to."""


class NotFound(WebError):
    pass


class TryAgain(WebError):
    def __init__(self, cause: str, wait: float | None = None):
        super().__init__(cause)
        self.wait = wait


class Web:
    """Every connection to a source is opened here, so that `offline` binds them all."""

    def __init__(
        self, offline: bool = False, contact: str | None = None, logins: Logins | None = None
    ):
        self.offline = offline
        self.logins = logins or {}
        # Wikimedia asks for a way to reach whoever runs a client.
        self.contact = checked_contact(contact) if contact else os.environ.get(CONTACT, "").strip()
        self.has_asked_for_contact = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if "_client" in vars(self):
            self._client.close()

    def address(self, given: str | None, option: str) -> str | None:
        """Return the URL given for `--option`, or in IMAGENET_WIKI_OPTION; None for the usual one.

        Its `user:password@` is taken out, and kept only here, so nothing else can pass it on.
        """
        url = (given or os.environ.get(f"IMAGENET_WIKI_{option.upper()}", "")).strip()
        if not url:
            return None
        if not _ADDRESS.fullmatch(url):  # The message does not repeat it: it may hold a password.
            raise Error(
                f"--{option} is not an address such as https://example.org/path. It takes no "
                "query, and a / ? # or space in a password must be percent-encoded."
            )
        url, login = split_login(url)
        self.logins |= login
        return url.rstrip("/")

    @cached_property
    def _client(self) -> httpx2.Client:
        return httpx2.Client(
            limits=httpx2.Limits(max_connections=CONNECTIONS),
            timeout=_TIMEOUT,
            follow_redirects=True,
        )

    @contextmanager
    def request(
        self, url: str, method: str = "GET", headers: Any = None, params: Any = None
    ) -> Iterator[httpx2.Response]:
        """One attempt. The response is a success, and its body is not yet read."""
        if self.offline:
            raise WebError(f"--offline forbids a request to {url}")
        about = [
            "a research tool for ImageNet's classes",
            quote(without_secrets(self.contact), safe="@:/+ "),
        ]
        agent = f"imagenet-wiki/{__version__} ({'; '.join(filter(None, about))})"
        headers = {"User-Agent": agent, **(headers or {})}
        if login := self.logins.get(host_of(url)):
            headers["Authorization"] = login  # httpx drops it on a redirect to another host.
        try:
            with self._client.stream(method, url, params=params, headers=headers) as response:
                status = response.status_code
                cause = f"{url} answered {status} {response.reason_phrase}".rstrip()
                if status in (404, 410):
                    raise NotFound(cause)
                if status in (403, 429) and not self.contact:
                    cause += " (Wikimedia wants a contact: give your email address with --contact, "
                    cause += f"or in {CONTACT})"
                if status in (408, 429, 500, 502, 503, 504):
                    raise TryAgain(cause, retry_after(response))
                if not response.is_success:
                    raise WebError(cause)
                yield response
        except httpx2.TransportError as error:
            cause = str(error).rstrip(".") or type(error).__name__
            raise TryAgain(f"the connection to {url} failed ({cause})") from None
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:
            raise WebError(f"{url} cannot be read ({error})") from None

    def read(self, url: str) -> bytes | None:
        """A small file; None if the server does not have it."""
        return self._if_present(httpx2.Response.read, url)

    def size(self, url: str) -> int | None:
        """A file's size, or 0 if the server does not say; None if it does not have the file."""
        headers = self._if_present(lambda reply: reply.headers, url, "HEAD", UNENCODED)
        return None if headers is None else int(headers.get("Content-Length", 0))

    def _if_present(self, take: Callable[[httpx2.Response], T], url: str, *how: Any) -> T | None:
        def attempt() -> T:
            with self.request(url, *how) as response:
                return take(response)

        with suppress(NotFound):
            return retrying(attempt)
        return None


UNENCODED = {"Accept-Encoding": "identity"}  # Sizes and ranges count the file's own bytes.


def checked_contact(text: str) -> str:
    if (text := text.strip()) and not re.search(r"\S@\S+\.\S|https?://\S", text[:300]):
        raise Error(
            f"The contact {without_secrets(text)[:80]!r} is neither an email address nor a URL."
        )
    return without_secrets(text)


def retry_after(response: httpx2.Response) -> float | None:
    """The seconds that the server asks us to wait. It may give a number or a date."""
    value = response.headers.get("Retry-After", "").strip()
    if value.isdecimal():
        return float(value)
    date = parsedate_tz(value)
    return max(0, mktime_tz(date) - time.time()) if date else None


def retrying(attempt: Callable[[], T]) -> T:
    return tenacity.Retrying(
        retry=tenacity.retry_if_exception_type(TryAgain),
        wait=_wait,
        stop=_is_hopeless,
        before_sleep=_announce,
        sleep=pause,
        retry_error_callback=_give_up,
    )(attempt)


def _give_up(state: tenacity.RetryCallState) -> NoReturn:
    """For good: an attempt that is made of several requests is not tried again for it."""
    raise WebError(str(_failure(state)))


def pause(seconds: float) -> None:
    time.sleep(seconds)


def _failure(state: tenacity.RetryCallState) -> TryAgain:
    failure = state.outcome and state.outcome.exception()
    assert isinstance(failure, TryAgain)
    return failure


def _wait(state: tenacity.RetryCallState) -> float:
    asked = _failure(state).wait
    if asked is not None and asked > _LONGEST_WAIT_SECONDS:
        raise WebError(f"{_failure(state)}, and asks us to stay away for {asked / 60:.0f} minutes")
    return 2.0 ** (state.attempt_number - 2) if asked is None else asked


def _is_hopeless(state: tenacity.RetryCallState) -> bool:
    limit = _ATTEMPTS if _failure(state).wait is None else _ATTEMPTS_WHEN_TOLD_TO_WAIT
    return state.attempt_number >= limit


def _announce(state: tenacity.RetryCallState) -> None:
    if state.upcoming_sleep >= 2:
        say(f"Trying again in {state.upcoming_sleep:.0f} s: {_failure(state)}.")
