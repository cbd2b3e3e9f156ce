"""Wikimedia's limits on requests: keeping to their pace, and telling the user what they cost.

The limits hold over all of Wikimedia's wikis and both of its APIs together. They are far higher for
a client that names a contact, which is the user's email address or URL.
"""

import math
import sys
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import urlsplit

from imagenet_wiki.support import Error, format_count, http, say, warn
from imagenet_wiki.support.http import CONTACT, Web, checked_contact

# These are Wikimedia's own limits.
_PER_MINUTE_WITHOUT_CONTACT = 10
_PER_MINUTE_WITH_CONTACT = 200
REST_REQUESTS_AT_ONCE = 3
# We use this share of a limit, since requests do not arrive as evenly as they are sent.
_SHARE_OF_LIMIT = 0.95
# Wikimedia's robot policy asks for this pause after its Action API took this long to serve one.
_SLOW_SECONDS = 1
_PAUSE_AFTER_SLOW_SECONDS = 5
# Wikimedia counts by the clock's minutes, so any 60 seconds can hold two minutes' requests.
_MOST_ANSWERS_WITHOUT_CONTACT = 2 * _PER_MINUTE_WITHOUT_CONTACT

# So few requests take a minute even without a contact, which is not worth a question.
_FEW_REQUESTS = 10
# The estimate is first corrected once the pace has shown itself, and then at longer intervals.
_SECONDS_TO_FIRST_CORRECTION = 30
_SECONDS_BETWEEN_CORRECTIONS = 120


def is_wikimedia(url: str) -> bool:
    """Say whether an address is that of a Wikipedia or of Wikidata, where the limits hold."""
    return (urlsplit(url).hostname or "").endswith((".wikipedia.org", ".wikidata.org"))


class Pace:
    """Spaces all threads' requests to Wikimedia. A wiki elsewhere is asked without pauses."""

    def __init__(self, web: Web):
        self._web = web
        self._lock = threading.Lock()
        self._queue = threading.Lock()
        self._next_turn = -math.inf  # when the next request may start, by `http.clock`
        self._answer_times: deque[float] = deque(maxlen=_MOST_ANSWERS_WITHOUT_CONTACT + 1)
        # This is None until Wikimedia's answers have shown it.
        self._is_contact_recognised: bool | None = None

    @property
    def per_minute(self) -> float:
        """Return how many requests we allow ourselves in a minute."""
        if self._web.contact and self._is_contact_recognised is not False:
            return _PER_MINUTE_WITH_CONTACT * _SHARE_OF_LIMIT
        return _PER_MINUTE_WITHOUT_CONTACT * _SHARE_OF_LIMIT

    def wait_for_turn(self, url: str) -> None:
        """Sleep until a request to this address is allowed, and count it as started."""
        if not is_wikimedia(url) or self._web.offline:
            return
        # The threads queue here, so that each sees the turn that the one before it has taken.
        with self._queue:
            turn = -math.inf
            # During a pause, another thread may be told that all must wait longer.
            while self._next_turn > max(turn, http.clock()):
                turn = self._next_turn
                http.pause(max(0, turn - http.clock()))
            self._hold_back(60 / self.per_minute)

    def note_answer(self, url: str) -> None:
        """Count an answer. More in a minute than the lower limit allows prove the contact good."""
        if not is_wikimedia(url):
            return
        with self._lock:
            times = self._answer_times
            times.append(http.clock())
            if len(times) == times.maxlen and times[-1] - times[0] < 60:
                self._is_contact_recognised = True

    def note_time_served(self, url: str, seconds: float) -> None:
        """Make the next request wait, if the Action API was slow to serve this one."""
        if is_wikimedia(url) and seconds > _SLOW_SECONDS:
            self._hold_back(_PAUSE_AFTER_SLOW_SECONDS)

    def note_refusal(self, url: str, wait: float | None) -> None:
        """Take note of a 429, which asks all threads to `wait` so many seconds.

        If it comes before the contact has proved good, Wikimedia counts us as having none. Its
        pattern for an email address misses some real ones, such as li@163.com.
        """
        if not is_wikimedia(url):
            return
        with self._lock:
            is_news = bool(self._web.contact) and self._is_contact_recognised is None
            if is_news:
                self._is_contact_recognised = False
        self._hold_back(min(wait or 60 / self.per_minute, http.LONGEST_WAIT_SECONDS))
        if is_news:
            warn(
                f"Wikimedia does not seem to recognise the contact {self._web.contact}, so we slow "
                f"down to {_PER_MINUTE_WITHOUT_CONTACT} requests a minute. To go 20 times as fast, "
                "stop and give --contact the URL of a page of yours. What was fetched is kept."
            )

    def _hold_back(self, seconds: float) -> None:
        """Let no request start within this time."""
        with self._lock:
            self._next_turn = max(self._next_turn, http.clock() + seconds)


class Budget:
    """The requests that a task still expects to make, and how long the user must wait for them."""

    def __init__(self, web: Web):
        self._web = web
        self._lock = threading.Lock()
        self._is_announced = True
        self._start_task(0)

    @contextmanager
    def expecting(self, requests: int) -> Iterator[None]:
        """Announce this many requests at the block's first one, and nothing if it makes none."""
        self._start_task(requests)
        try:
            yield
        finally:
            self._start_task(0)

    def revise(self, requests: int) -> None:
        """Set the number of requests that are still to come, since the task knows more by now."""
        self._left = requests

    def before_request(self) -> None:
        """Count a request. Announce the task at its first, and later correct the estimate."""
        with self._lock:
            self.announce()
            if http.clock() >= self._next_correction and self._left > _FEW_REQUESTS:
                self._say_time_left()
            self._made += 1
            self._left -= 1

    def announce(self) -> None:
        """Say once how long the task's requests take, and ask for a contact if there is none."""
        if self._is_announced or self._web.offline:
            return
        self._is_announced = True
        slow = _duration(self._left / (_PER_MINUTE_WITHOUT_CONTACT * _SHARE_OF_LIMIT))
        fast = _duration(self._left / (_PER_MINUTE_WITH_CONTACT * _SHARE_OF_LIMIT))
        if slow == fast:
            times = f"{slow} with or without a contact"
        else:
            times = f"{slow} without a contact, and {fast} with one"
        say(
            f"This takes up to about {format_count(self._left, 'request')}. At Wikimedia's limits "
            f"that is {times}, or longer if the wiki is slow."
        )
        self._ask_for_contact()
        self._started_at = http.clock()
        self._next_correction = self._started_at + _SECONDS_TO_FIRST_CORRECTION

    def _start_task(self, requests: int) -> None:
        """Forget the last task. One of 0 requests stands for no task, and is never announced."""
        self._left = requests
        self._made = 0
        self._is_announced = requests == 0
        self._started_at = 0.0
        self._next_correction = math.inf

    def _ask_for_contact(self) -> None:
        """Explain what a contact is, and read one in a terminal, unless that has been done."""
        if self._web.contact or self._web.has_asked_for_contact:
            return
        self._web.has_asked_for_contact = True
        say(
            "A contact is your email address or URL, which the wiki's operators see with each "
            f"request. Give it with --contact, or in {CONTACT}."
        )
        if self._left > _FEW_REQUESTS and sys.stdin and sys.stdin.isatty() and sys.stderr.isatty():
            self._web.contact = _read_contact_from_terminal()

    def _say_time_left(self) -> None:
        """Say how long the rest takes at the pace of the task's requests so far."""
        now = http.clock()
        self._next_correction = now + _SECONDS_BETWEEN_CORRECTIONS
        minutes_per_request = (now - self._started_at) / 60 / max(self._made, 1)
        say(
            f"Up to about {self._left:,} requests are left. At the pace so far, that is "
            f"{_duration(self._left * minutes_per_request)}."
        )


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
