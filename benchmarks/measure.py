"""Measuring the wall time and peak memory of a command, for the scripts in this folder."""

import inspect
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

# Memory is sampled this often, so a shorter peak can be missed.
SAMPLE_EVERY_SECONDS = 0.25
# So much of the end of a failed command's output is shown.
OUTPUT_TAIL_CHARACTERS = 2000


class Measurement(NamedTuple):
    seconds: float
    peak_bytes: int  # the most resident memory that the command and its children held at once


def measure(command: list[object]) -> Measurement:
    """Run a command with its output hidden, and measure it. Exit with that output if it fails."""
    with tempfile.TemporaryFile("w+") as log:
        started = time.perf_counter()
        process = psutil.Popen(list(map(str, command)), stdout=log, stderr=subprocess.STDOUT)
        peak_bytes = 0
        exit_code = None
        while exit_code is None:
            # A process may end while we look at it.
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak_bytes = max(peak_bytes, sum(member.memory_info().rss for member in family))
            with suppress(psutil.TimeoutExpired):
                exit_code = process.wait(SAMPLE_EVERY_SECONDS) or 0
        seconds = time.perf_counter() - started
        if exit_code:
            log.seek(0)
            raise SystemExit(f"{command} failed:\n{log.read()[-OUTPUT_TAIL_CHARACTERS:]}")
    return Measurement(seconds, peak_bytes)


def python_call(
    function: Callable[..., None], *arguments: object, checkout: Path | None = None
) -> list[object]:
    """Return a command that calls a function of one of these scripts in a new Python process.

    The arguments are passed by their `repr`, so they must be literals or paths. With `checkout`,
    the script of the same name and the package are taken from that other checkout.
    """
    script = Path(inspect.getfile(function)).resolve()
    root = checkout.resolve() if checkout else script.parents[1]
    import_paths = [str(root / "benchmarks"), str(root)]
    code = (
        f"import sys; sys.path[:0] = {import_paths!r}; "
        "from pathlib import *; "
        f"import {script.stem}; {script.stem}.{function.__name__}(*{arguments!r})"
    )
    return [sys.executable, "-c", code]
