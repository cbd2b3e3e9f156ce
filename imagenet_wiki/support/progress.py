"""Progress bars on stderr, and a way to silence all output for a while."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from imagenet_wiki.support.messages import console, printable, say

# A log file cannot redraw a bar, so it gets a line of progress at most this often.
_LOG_EVERY_SECONDS = 10

# Blocks of several threads may overlap, so the console is quiet until the last one ends.
_silenced_blocks = 0
_silenced_blocks_lock = threading.Lock()


@contextmanager
def silenced() -> Iterator[None]:
    """Hide every message, warning and bar within the block, as for a step inside a larger one."""
    _count_silenced_blocks(+1)
    try:
        yield
    finally:
        _count_silenced_blocks(-1)


def _count_silenced_blocks(change: int) -> None:
    """Add `change` to the number of open blocks, and keep the console quiet while there is any."""
    global _silenced_blocks
    with _silenced_blocks_lock:
        _silenced_blocks += change
        console.quiet = _silenced_blocks > 0


@contextmanager
def bar(description: str, total: float) -> Iterator[Callable[[float], None]]:
    """Show a progress bar with the time left, or plain lines where stderr is not a terminal.

    Yields a function to call with each amount of work that is finished, in the unit of `total`.
    """
    from rich import progress as rich

    display = rich.Progress(
        rich.TextColumn("{task.description:<22}", markup=False),
        rich.BarColumn(),
        rich.TaskProgressColumn(),
        rich.TimeRemainingColumn(elapsed_when_finished=True),
        rich.TextColumn("{task.fields[suffix]}"),
        console=console,
        redirect_stdout=False,
        # Rich allows one live display at a time, so a silenced bar must not start one.
        disable=console.quiet or not console.is_terminal,
    )
    task = display.add_task(printable(description), total=total, suffix="left")
    started_at = logged_at = time.monotonic()
    finished = 0.0

    def advance(amount: float) -> None:
        """Add `amount` to the finished work, and show the new state."""
        nonlocal logged_at, finished
        finished += amount
        display.update(task, completed=finished, suffix="left" if finished < total else "")
        now = time.monotonic()
        if display.disable and now - logged_at >= _LOG_EVERY_SECONDS and 0 < finished < total:
            logged_at = now
            seconds_left = round((now - started_at) * (total - finished) / finished)
            say(f"{description}: {finished / total:.0%}, {timedelta(seconds=seconds_left)} left")

    if display.disable:
        say(f"{description}...")
        yield advance
    else:
        with display:
            yield advance
