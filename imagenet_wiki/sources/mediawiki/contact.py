"""What an API's requests will cost in time, and the contact that makes them faster."""

import sys

from imagenet_wiki.support import say, warn
from imagenet_wiki.support.errors import Error
from imagenet_wiki.support.http import CONTACT, Web, checked_contact

PER_MINUTE_WITHOUT, PER_MINUTE_WITH = 10, 200  # Wikimedia's limits
_USUAL_PER_MINUTE = 60  # with a contact, given the time that an answer takes
_WORTH_ASKING = 10  # requests


def state_cost(web: Web, requests: int) -> None:
    """And ask for a contact, at a terminal and once."""
    say(
        f"This takes up to about {requests:,} requests. At Wikimedia's limits that is "
        f"{_duration(requests / PER_MINUTE_WITHOUT)} without a contact, and "
        f"{_duration(requests / _USUAL_PER_MINUTE)} with one."
    )
    if web.contact or web.has_asked_for_contact:
        return
    web.has_asked_for_contact = True
    say(
        "A contact is your email address or URL, which the wiki's operators see with each request. "
        f"Give it with --contact, or in {CONTACT}."
    )
    while requests > _WORTH_ASKING and sys.stdin and sys.stdin.isatty() and sys.stderr.isatty():
        print("Contact (Enter for none): ", end="", file=sys.stderr, flush=True)
        try:
            web.contact = checked_contact(sys.stdin.readline())
            return
        except Error as error:
            warn(str(error))


def _duration(minutes: float) -> str:
    if minutes < 1.5:
        return "a minute"
    return f"{minutes:.0f} minutes" if minutes < 90 else f"{minutes / 60:.1f} hours"


def per_minute(web: Web) -> int:
    return _USUAL_PER_MINUTE if web.contact else PER_MINUTE_WITHOUT
