"""Telling the user something: errors, warnings and remarks, and helpers for wording them.

Messages go to stderr, so that stdout holds only a command's result. Passwords and tokens in
addresses are masked in every message.
"""

import re
from collections.abc import Sequence
from functools import cache

from rich.console import Console

from imagenet_wiki.support.logins import without_secrets

# Wikipedia's text and users' paths are never markup, and a command to paste is never folded.
console = Console(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True)

_UNPRINTABLE = re.compile(
    "["
    "\x00-\x08\x0b-\x1f\x7f-\x9f"  # control characters, but for the tab and the line feed
    "\u202a-\u202e\u2066-\u2069"  # marks that change the direction of the text
    "\ud800-\udfff"  # lone surrogates, which cannot be encoded
    "]"
)
_REPLACEMENT_CHARACTER = "\ufffd"
_MARKDOWN_SYNTAX = re.compile(r"[\\`*_\[\]<>|&~$]")


class Error(Exception):
    """An expected failure. The message names the cause and says what to do next."""

    def __init__(self, *parts: object):
        masked = [without_secrets(part) if isinstance(part, str) else part for part in parts]
        super().__init__(*masked)


def say(message: str) -> None:
    """Print a message for the user on stderr."""
    console.print(printable(without_secrets(message)))


@cache
def say_once(message: str) -> None:
    """Print a message on stderr, unless this function has already printed the same one."""
    say(message)


def warn(message: str) -> None:
    """Print a message on stderr, in yellow and after "Warning:"."""
    console.print(printable(f"Warning: {without_secrets(message)}"), style="yellow")


def printable(text: str) -> str:
    """Return the text with U+FFFD in place of each character that would act on a terminal."""
    return _UNPRINTABLE.sub(_REPLACEMENT_CHARACTER, text)


def escape_markdown(value: object) -> str:
    """Return the value as one line of text in which neither Markdown nor HTML has any effect."""
    line = printable(" ".join(str(value).split()))
    return _MARKDOWN_SYNTAX.sub(r"\\\g<0>", line)


def join_first_few(items: Sequence[str], most: int = 8) -> str:
    """Join the first `most` items with commas, and count the rest: "emu, kiwi and 3 more"."""
    shown = ", ".join(items[:most])
    if len(items) > most:
        return f"{shown} and {len(items) - most:,} more"
    return shown


def format_count(number: int, noun: str) -> str:
    """Return a number and a regular noun that agrees with it: "1 class", "2,000 classes"."""
    if number == 1:
        return f"{number:,} {noun}"
    ending = "es" if noun.endswith("s") else "s"
    return f"{number:,} {noun}{ending}"
