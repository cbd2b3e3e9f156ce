"""HTTP requests that keep to a server's rules: few connections, our name, and patient retries."""

import os
import re
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from email.utils import mktime_tz, parsedate_tz
from functools import cached_property
from typing import NoReturn, Self, TypeVar
from urllib.parse import quote

import httpx2
import tenacity

from imagenet_wiki import __version__
from imagenet_wiki.support.logins import Logins, host_of, split_login, without_secrets
from imagenet_wiki.support.messages import Error, say

T = TypeVar("T")

# The environment variable that holds the user's email address or URL.
CONTACT = "IMAGENET_WIKI_CONTACT"
# A download uses this many connections, which leaves one of those that Wikimedia allows.
CONNECTIONS = 2
LONGEST_WAIT_SECONDS = 900
# With this header, sizes and ranges count the file's own bytes, and not compressed ones.
UNENCODED = {"Accept-Encoding": "identity"}

_ATTEMPTS = 5
_FIRST_WAIT_SECONDS = 0.5
# A server that says how long to wait is working, so it is given more chances.
_ATTEMPTS_WHEN_TOLD_TO_WAIT = 20
# During an outage the wait doubles from 5 seconds, so that these attempts span ten minutes.
_ATTEMPTS_IN_OUTAGE = 8
_FIRST_WAIT_IN_OUTAGE_SECONDS = 5
# A shorter wait is over before the user would wonder about it.
_SHORTEST_ANNOUNCED_WAIT_SECONDS = 2
_NOT_FOUND_STATUSES = (404, 410)
_PASSING_FAILURE_STATUSES = (408, 500)
_OUTAGE_STATUSES = (502, 503, 504)
_FORBIDDEN_STATUS = 403
_TOO_MANY_REQUESTS_STATUS = 429
# An address may have a login, a port and a path, but no query or fragment.
_ADDRESS = re.compile(
    r"https?://(?:[^\s/?#\[\]]*@)?(?:[\w.-]+|\[[\da-f:]+\])(?::\d+)?(?:/[^\s?#@]*)?", re.IGNORECASE
)
_EMAIL_OR_URL = re.compile(r"\S@\S+\.\S|https?://\S")
# These are the addresses that manuals print, and the domains that are reserved for such examples.
_PLACEHOLDER_CONTACT = re.compile(
    r"""(?: (?<![\w.+-]) (?:you|your[._-]?(?:name|e?-?mail|address)?)@
          | (?:@|://) (?:[\w-]+\.)*
            (?: example\.\w+ | (?:your|my)?-?domain\.(?:com|org|tld)
              | example | invalid | test | localhost ) (?!\.?[\w@-]) )""",
    re.IGNORECASE | re.VERBOSE,
)
_CONTACT_CHARACTERS_SEARCHED = 300
_CONTACT_CHARACTERS_SHOWN = 80
_TIMEOUT = httpx2.Timeout(60, connect=15)
# Wikimedia allows three connections. An idle one is kept through the pauses between requests, for
# which httpx's own 5 seconds are too short.
_LIMITS = httpx2.Limits(max_connections=3, keepalive_expiry=60)
# httpx reports these two events of a request. Between them, the server works on its answer.
_REQUEST_BEGUN = "send_request_headers.started"
_ANSWER_BEGUN = "receive_response_headers.complete"


class WebError(Error):
    """A request failed for good. The message is a clause, for the caller to add advice to."""


class NotFound(WebError):
    """The server says that it has nothing at the address."""


class Forbidden(WebError):
    """The server refuses us. An API gives its own reasons in JSON, and a firewall does not."""

    def __init__(self, cause: str, is_in_json: bool):
        super().__init__(cause)
        self.is_in_json = is_in_json


class TryAgain(WebError):
    """A request failed in a way that may pass. `wait` is the seconds that the server asked for."""

    def __init__(self, cause: str, wait: float | None = None):
        super().__init__(cause)
        self.wait = wait


class TooManyRequests(TryAgain):
    """The server says that we have gone over its limit."""


class Outage(TryAgain):
    """The server is down or overloaded, which mostly lasts for minutes."""


class ServerTimer:
    """Measures how long a server takes over a request, without the handshake and the download."""

    def __init__(self) -> None:
        self.seconds = 0.0
        self._sent_at = 0.0

    def __call__(self, event: str, _details: object) -> None:
        """Take note of one of the events that httpx traces."""
        if event.endswith(_REQUEST_BEGUN):
            self._sent_at = clock()
        elif event.endswith(_ANSWER_BEGUN):
            self.seconds = clock() - self._sent_at


class Web:
    """The network, as one command uses it. Every request is made here, so `offline` stops all."""

    def __init__(
        self, offline: bool = False, contact: str | None = None, logins: Logins | None = None
    ):
        self.offline = offline
        self.logins = logins or {}
        # Wikimedia asks for a way to reach whoever runs a client.
        self.contact = checked_contact(contact or os.environ.get(CONTACT, ""))
        self.has_asked_for_contact = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        # The client exists only if a request was made.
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

    @contextmanager
    def request(
        self,
        url: str,
        method: str = "GET",
        headers: Mapping[str, str] | None = None,
        params: Mapping[str, str] | None = None,
        timer: ServerTimer | None = None,
    ) -> Iterator[httpx2.Response]:
        """Send a request once, and yield the successful response, whose body is not yet read.

        Raise `TryAgain` for a failure that may pass, and another `WebError` for any other.
        """
        if self.offline:
            raise WebError(f"--offline forbids a request to {url}")
        headers = {"User-Agent": self._user_agent(), **(headers or {})}
        if login := self.logins.get(host_of(url)):
            headers["Authorization"] = login  # httpx drops it on a redirect to another host.
        try:
            with self._client.stream(
                method, url, params=params, headers=headers, extensions={"trace": timer}
            ) as response:
                self._raise_for_status(url, response)
                yield response
        except httpx2.TransportError as error:
            cause = str(error).rstrip(".") or type(error).__name__
            raise TryAgain(f"the connection to {url} failed ({cause})") from None
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:
            raise WebError(f"{url} cannot be read ({error})") from None

    def read(self, url: str) -> bytes | None:
        """Download a small file and return its bytes, or None if the server does not have it."""

        def attempt() -> bytes:
            with self.request(url) as response:
                return response.read()

        try:
            return retrying(attempt)
        except NotFound:
            return None

    def size(self, url: str) -> int | None:
        """Return a file's size: 0 if the server does not say, and None if it lacks the file."""

        def attempt() -> int:
            with self.request(url, "HEAD", UNENCODED) as response:
                return int(response.headers.get("Content-Length", 0))

        try:
            return retrying(attempt)
        except NotFound:
            return None

    @cached_property
    def _client(self) -> httpx2.Client:
        return httpx2.Client(
            limits=_LIMITS,
            timeout=_TIMEOUT,
            follow_redirects=True,
        )

    def _user_agent(self) -> str:
        """Return the header that tells a server who we are, with the contact if there is one."""
        about = "a research tool for ImageNet's classes"
        if self.contact:
            about += "; " + quote(without_secrets(self.contact), safe="@:/+ ")
        return f"imagenet-wiki/{__version__} ({about})"

    def _raise_for_status(self, url: str, response: httpx2.Response) -> None:
        """Raise the kind of `WebError` that fits the response's status, unless it is a success."""
        status = response.status_code
        cause = f"{url} answered {status} {response.reason_phrase}".rstrip()
        if status in _NOT_FOUND_STATUSES:
            raise NotFound(cause)
        if status in (_FORBIDDEN_STATUS, _TOO_MANY_REQUESTS_STATUS) and not self.contact:
            cause += (
                " (Wikimedia wants a contact: give your email address with --contact, "
                f"or in {CONTACT})"
            )
        if status == _FORBIDDEN_STATUS:
            raise Forbidden(cause, "json" in response.headers.get("Content-Type", ""))
        if status == _TOO_MANY_REQUESTS_STATUS:
            raise TooManyRequests(cause, retry_after(response))
        if status in _OUTAGE_STATUSES:
            raise Outage(cause, retry_after(response))
        if status in _PASSING_FAILURE_STATUSES:
            raise TryAgain(cause, retry_after(response))
        if not response.is_success:
            raise WebError(cause)


def checked_contact(text: str) -> str:
    """Return a contact without any password. Raise Error unless it is a real address or URL."""
    text = text.strip()
    if text and not _EMAIL_OR_URL.search(text[:_CONTACT_CHARACTERS_SEARCHED]):
        shown = without_secrets(text)[:_CONTACT_CHARACTERS_SHOWN]
        raise Error(f"The contact {shown!r} is neither an email address nor a URL.")
    text = without_secrets(text)
    if _PLACEHOLDER_CONTACT.search(text[:_CONTACT_CHARACTERS_SEARCHED]):
        raise Error(
            f"The contact {text[:_CONTACT_CHARACTERS_SHOWN]!r} is only an example, and all who "
            "give it share one limit at Wikimedia. Give your own email address or URL with "
            f"--contact, or in {CONTACT}."
        )
    return text


def retry_after(response: httpx2.Response) -> float | None:
    """Return the seconds that the server asks us to wait, by a number or a date, or None."""
    value = response.headers.get("Retry-After", "").strip()
    if value.isdecimal():
        return float(value)
    date = parsedate_tz(value)
    return max(0, mktime_tz(date) - time.time()) if date else None


def retrying(attempt: Callable[[], T]) -> T:
    """Call `attempt` until it raises no `TryAgain`, with pauses between, and return its result.

    Raise `WebError` after too many failures.
    """
    return tenacity.Retrying(
        retry=tenacity.retry_if_exception_type(TryAgain),
        wait=_seconds_to_wait,
        stop=_has_no_attempts_left,
        before_sleep=_announce_wait,
        sleep=pause,
        retry_error_callback=_give_up,
    )(attempt)


def pause(seconds: float) -> None:
    """Sleep. Every wait for a server goes through here, so that a test can skip them."""
    time.sleep(seconds)


def clock() -> float:
    """Return the seconds since some fixed moment. A simulation replaces this and `pause`."""
    return time.monotonic()


def _last_failure(state: tenacity.RetryCallState) -> TryAgain:
    """Return the exception with which the latest attempt ended."""
    failure = state.outcome and state.outcome.exception()
    assert isinstance(failure, TryAgain)
    return failure


def _seconds_to_wait(state: tenacity.RetryCallState) -> float:
    """Return the wait that the server asked for, or else one that doubles with each attempt."""
    failure = _last_failure(state)
    if failure.wait is not None and failure.wait > LONGEST_WAIT_SECONDS:
        raise WebError(f"{failure}, and asks us to stay away for {failure.wait / 60:.0f} minutes")
    doubling = 2.0 ** (state.attempt_number - 1)
    if isinstance(failure, Outage):
        return max(failure.wait or 0, _FIRST_WAIT_IN_OUTAGE_SECONDS * doubling)
    return _FIRST_WAIT_SECONDS * doubling if failure.wait is None else failure.wait


def _has_no_attempts_left(state: tenacity.RetryCallState) -> bool:
    failure = _last_failure(state)
    if isinstance(failure, Outage):
        return state.attempt_number >= _ATTEMPTS_IN_OUTAGE
    limit = _ATTEMPTS if failure.wait is None else _ATTEMPTS_WHEN_TOLD_TO_WAIT
    return state.attempt_number >= limit


def _announce_wait(state: tenacity.RetryCallState) -> None:
    """Tell the user why nothing happens, if the wait is long enough to be noticed."""
    if state.upcoming_sleep >= _SHORTEST_ANNOUNCED_WAIT_SECONDS:
        say(f"Trying again in {state.upcoming_sleep:.0f} s: {_last_failure(state)}.")


def _give_up(state: tenacity.RetryCallState) -> NoReturn:
    """Raise the last failure as a plain `WebError`, so that an outer `retrying` stops as well."""
    raise WebError(str(_last_failure(state)))
