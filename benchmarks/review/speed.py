"""Time the terminal review from a key to the next whole screen.

For comparison, it also times the index lookup of one class's candidates, which a reviewer would
wait for if the review did not prefetch them.

    python -m benchmarks.review.speed .imagenet-wiki

The real command runs in a pseudo-terminal, on a finished build. Its decisions go to a temporary
log, so the time includes the write to disk. The classes are named, which keeps their order.
"""

import argparse
import contextlib
import statistics
import tempfile
import time
from pathlib import Path

import pexpect

from imagenet_wiki.decisions.candidates import load_candidates
from imagenet_wiki.workspace import open_workspace
from tests.review.terminal import Terminal

READ_BYTES = 2**16
# A screen counts as whole when no output has followed it for this long.
QUIET_SECONDS = 0.1


def describe_times(seconds: list[float]) -> str:
    return f"median {statistics.median(seconds) * 1e3:.0f} ms, most {max(seconds) * 1e3:.0f} ms"


def time_of_last_output(process: pexpect.spawn) -> float:
    """Read the next screen, and return the clock's time at which its last part arrived."""
    process.read_nonblocking(READ_BYTES, timeout=10)
    with contextlib.suppress(pexpect.TIMEOUT):
        while True:
            arrived_at = time.perf_counter()
            process.read_nonblocking(READ_BYTES, timeout=QUIET_SECONDS)
    return arrived_at


def main(work: Path, classes: int, pause: float) -> None:
    """Accept this many `classes` of the build in `work`, `pause` seconds apart, and print times."""
    screens = []
    lookups = []
    with tempfile.TemporaryDirectory(dir=work) as curation:
        workspace = open_workspace(work, curation)
        with_candidates = [wnid for wnid, match in workspace.matches.items() if match.candidates]
        # One more class is needed, to appear after the last key.
        wnids = with_candidates[: classes + 1]
        for wnid in wnids:
            candidates = workspace.matches[wnid].candidates
            started = time.perf_counter()
            load_candidates(workspace.index, [c.title for c in candidates], candidates)
            lookups.append(time.perf_counter() - started)
        with Terminal("review", *wnids, "--work", str(work), "--curation", curation) as terminal:
            terminal.process.expect_exact(b" quit", timeout=300)
            terminal.settle()
            for _ in wnids[1:]:
                time.sleep(pause)
                started = time.perf_counter()
                terminal.process.send(b"a")
                screens.append(time_of_last_output(terminal.process) - started)
    print(f"{len(screens)} of {len(workspace.classes):,} classes, {pause} s apart")
    print(f"key to screen:      {describe_times(screens)}")
    print(f"lookup on the spot: {describe_times(lookups)}")
    print(f"lookup / screen:    {statistics.median(lookups) / statistics.median(screens):.1f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("--classes", type=int, default=100)
    parser.add_argument("--pause", type=float, default=0.3, help="seconds between two keys")
    main(**vars(parser.parse_args()))
