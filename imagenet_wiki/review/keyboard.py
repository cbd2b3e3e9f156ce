"""Keys from a terminal, as they are pressed."""

import asyncio
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from prompt_toolkit.input import Input, create_input
from prompt_toolkit.key_binding import KeyPress
from rich.console import Console

_TICK_SECONDS = 0.1  # after which a lone Esc is not the start of an arrow key


@contextmanager
def key_presses(console: Console) -> Iterator[Iterator[KeyPress | None]]:
    """Yields the keys, and None whenever a moment passes without one."""
    keyboard = create_input()
    with keyboard.raw_mode():
        # Bracketed paste: text pasted by mistake is then one event, and not a run of decisions.
        console.file.write("\x1b[?2004h")
        # Leave by an exception when told to stop, so that the terminal is put back as it was.
        handler = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
        try:
            yield _keys(keyboard)
        finally:
            signal.signal(signal.SIGTERM, handler)
            console.file.write("\x1b[?2004l")
            console.file.flush()


def _keys(keyboard: Input) -> Iterator[KeyPress | None]:
    with asyncio.Runner() as runner:
        while not keyboard.closed:
            keys = runner.run(_wait(keyboard))
            yield from keys
            if not keys:
                yield None


async def _wait(keyboard: Input) -> list[KeyPress]:
    keys: list[KeyPress] = []
    ready = asyncio.Event()

    def read() -> None:
        keys.extend(keyboard.read_keys())
        ready.set()

    with keyboard.attach(read), suppress(TimeoutError):
        await asyncio.wait_for(ready.wait(), _TICK_SECONDS)
    return keys if ready.is_set() else keyboard.flush_keys()
