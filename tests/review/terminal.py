"""The real command in a pseudo-terminal, and the screen that a person would see."""

import os
import time

import pexpect
import pyte

from tests.helpers import COMMAND

# A busy machine may need this long to start the command.
_TIMEOUT_SECONDS = 90


class Terminal:
    def __init__(self, *arguments, columns=80, rows=24, env=None):
        inherited = {
            name: value for name, value in os.environ.items() if name not in ("COLUMNS", "LINES")
        }
        self.screen = pyte.Screen(columns, rows)
        self.output = b""
        self._stream = pyte.ByteStream(self.screen)
        self.process = pexpect.spawn(
            COMMAND[0],
            [*COMMAND[1:], *arguments],
            dimensions=(rows, columns),
            env={**inherited, "TERM": "xterm-256color", "PYTHONUTF8": "1", **(env or {})},
        )
        self.process.delaybeforesend = None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.close(force=True)

    @property
    def text(self):
        return "\n".join(self.screen.display)

    def press(self, keys, *expected):
        """Type these characters, and wait until the screen shows all the `expected` texts."""
        self.process.send(keys.encode())
        return self.wait_for(*expected)

    def wait_for(self, *expected):
        """Wait until the screen shows all these texts, and return the whole screen."""
        deadline = time.monotonic() + _TIMEOUT_SECONDS
        while not all(text in self.text for text in expected):
            assert time.monotonic() < deadline and self._read(), f"No {expected} in:\n{self.text}"
        return self.text

    def settle(self):
        """Read on until nothing more comes."""
        seen = None
        while seen != self.output:
            seen = self.output
            self._read()

    def resize(self, columns, rows):
        self.screen.resize(rows, columns)
        self.process.setwinsize(rows, columns)

    def exit_code(self):
        self.process.expect(pexpect.EOF, timeout=_TIMEOUT_SECONDS)
        self.output += self.process.before
        return self.process.wait()

    def _read(self):
        """Feed any new output to the screen. Return False if the command has ended."""
        try:
            data = self.process.read_nonblocking(2**16, timeout=0.5)
        except pexpect.TIMEOUT:
            return True
        except pexpect.EOF:
            return False
        self.output += data
        self._stream.feed(data)
        return True
