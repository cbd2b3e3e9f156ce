"""Wikimedia's limits on requests: keeping to their pace, and telling the user what they cost.

The limits hold over all of Wikimedia's wikis together. They are far higher for a client that names
a contact, which is the user's email address or URL.
"""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from urllib.parse import urlsplit

from imagenet_wiki.support import Error, http, say, warn
from imagenet_wiki.support.http import CONTACT, Web, checked_contact

# These two are Wikimedia's own limits.
_PER_MINUTE_WITHOUT_CONTACT = 10
_PER_MINUTE_WITH_CONTACT = 200
# Requests are made one at a time and an answer takes about a second, so the limit is not reached.
_USUAL_PER_MINUTE_WITH_CONTACT = 60
# Wikimedia's robot policy asks for this pause after a request that took this long.
_SLOW_SECONDS = 1
_PAUSE_AFTER_SLOW_SECONDS = 5
# So few requests take a minute even without a contact, which is not worth a question.
_FEW_REQUESTS = 10


def is_wikimedia(url: str) -> bool:
    """Say whether an address is that of a Wikipedia or of Wikidata, where the limits hold."""
    return (urlsplit(url).hostname or "").endswith((".wikipedia.org", ".wikidata.org"))


@dataclass
class Pace:
    """Spaces the requests to Wikimedia. A wiki that is hosted elsewhere is asked without pauses."""

    web: Web
    _last_start: float | None = None
    _was_slow: bool = False

    def wait_for_turn(self, url: str) -> None:
        """Sleep until the next request to this address is allowed."""
        if not is_wikimedia(url) or self.web.offline:
            return
        if self._last_start is not None:
            limit = _PER_MINUTE_WITH_CONTACT if self.web.contact else _PER_MINUTE_WITHOUT_CONTACT
            seconds_left = self._last_start + 60 / limit - time.monotonic()
            http.pause(max(seconds_left, _PAUSE_AFTER_SLOW_SECONDS if self._was_slow else 0))
        self._last_start = time.monotonic()

    def note_answer(self, url: str, seconds: float) -> None:
        """Remember whether Wikimedia was slow to answer, so that the next request waits longer."""
        if is_wikimedia(url):
            self._was_slow = seconds > _SLOW_SECONDS


@dataclass
class Budget:
    """The number of requests that a task expects, which the user is told before the first."""

    web: Web
    _unannounced: int = 0

    @contextmanager
    def expecting(self, requests: int) -> Iterator[None]:
        """Announce this many requests at the block's first one, and nothing if it makes none."""
        self._unannounced = requests
        try:
            yield
        finally:
            self._unannounced = 0

    def before_request(self) -> None:
        """Announce the expected requests, unless that has been done."""
        requests = self._unannounced
        self._unannounced = 0
        if requests and not self.web.offline:
            self.announce(requests)

    def announce(self, requests: int) -> None:
        """Say how long this many requests take, and ask once for a contact if there is none."""
        say(
            f"This takes up to about {requests:,} requests. At Wikimedia's limits that is "
            f"{_duration(requests / _PER_MINUTE_WITHOUT_CONTACT)} without a contact, and "
            f"{_duration(requests / _USUAL_PER_MINUTE_WITH_CONTACT)} with one."
        )
        if self.web.contact or self.web.has_asked_for_contact:
            return
        self.web.has_asked_for_contact = True
        say(
            "A contact is your email address or URL, which the wiki's operators see with each "
            f"request. Give it with --contact, or in {CONTACT}."
        )
        if requests > _FEW_REQUESTS and sys.stdin and sys.stdin.isatty() and sys.stderr.isatty():
            self.web.contact = _read_contact_from_terminal()

    def requests_within(self, minutes: int) -> int:
        """Return about how many requests can be made in this time."""
        if self.web.offline:
            return 0
        if self.web.contact:
            return minutes * _USUAL_PER_MINUTE_WITH_CONTACT
        return minutes * _PER_MINUTE_WITHOUT_CONTACT


def _read_contact_from_terminal() -> str:
    """Prompt until the user types a valid contact or nothing, and return that."""
    while True:
        print("Contact (Enter for none): ", end="", file=sys.stderr, flush=True)
        try:
            return checked_contact(sys.stdin.readline())
        except Error as error:
            warn(str(error))


def _duration(minutes: float) -> str:
    """Put a time into words, such as "25 minutes" or "2.5 hours"."""
    if minutes < 1.5:
        return "a minute"
    if minutes < 90:
        return f"{minutes:.0f} minutes"
    return f"{minutes / 60:.1f} hours"
