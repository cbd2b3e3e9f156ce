"""Messages and progress bars, all on stderr."""

import re
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from functools import cache

from rich.console import Console

from imagenet_wiki.support.logins import without_secrets

# Wikipedia's text and users' paths are never markup, and a command to paste is never folded.
console = Console(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True)

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_LOG_EVERY_SECONDS = 10


def printable(text: str) -> str:
    """`text` without the control characters that would act on a terminal."""
    return _CONTROLS.sub("\ufffd", text)


def as_markdown(value: object) -> str:
    """One line in which neither Markdown nor HTML acts."""
    return re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", printable(" ".join(str(value).split())))


def some(items: Sequence[str], most: int = 8) -> str:
    """The first few of a list, for a message."""
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(items[:most]) + more


def counted(number: int, noun: str) -> str:
    """`1 class`, `2,000 classes`."""
    return f"{number:,} {noun}" + ("" if number == 1 else "es" if noun.endswith("s") else "s")


def say(message: str) -> None:
    console.print(printable(without_secrets(message)))


@cache
def say_once(message: str) -> None:
    """For a remark on a file that one command reads several times."""
    say(message)


def warn(message: str) -> None:
    console.print(printable(f"Warning: {without_secrets(message)}"), style="yellow")


@contextmanager
def silenced() -> Iterator[None]:
    """For a step that is repeated within another."""
    was, console.quiet = console.quiet, True
    try:
        yield
    finally:
        console.quiet = was


@contextmanager
def bar(description: str, total: float) -> Iterator[Callable[[float], None]]:
    """Show progress and time left. Yields a function that takes the amount just finished."""
    from rich import progress as rich

    display = rich.Progress(
        rich.TextColumn("{task.description:<22}", markup=False),
        rich.BarColumn(),
        rich.TaskProgressColumn(),
        rich.TimeRemainingColumn(elapsed_when_finished=True),
        rich.TextColumn("{task.fields[suffix]}"),
        console=console,
        redirect_stdout=False,
        disable=not console.is_terminal,
    )
    task = display.add_task(printable(description), total=total, suffix="left")
    started = logged = time.monotonic()
    finished = 0.0

    def advance(amount: float) -> None:
        nonlocal logged, finished
        finished += amount
        display.update(task, completed=finished, suffix="left" if finished < total else "")
        now = time.monotonic()
        # A log file cannot redraw a bar, so it gets a line now and then.
        if display.disable and now - logged >= _LOG_EVERY_SECONDS and 0 < finished < total:
            logged = now
            left = timedelta(seconds=round((now - started) * (total - finished) / finished))
            say(f"{description}: {finished / total:.0%}, {left} left")

    if display.disable:
        say(f"{description}...")
        yield advance
    else:
        with display:
            yield advance
