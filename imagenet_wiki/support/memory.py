"""Tuning how this process uses memory: the garbage collector, and limits on address space."""

import ctypes
import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from imagenet_wiki.support.messages import Error, warn

# New objects between two runs of the cycle collector. Python 3.11's default is 700.
_OBJECTS_BETWEEN_COLLECTIONS = 100_000
# With less address space than this, a command is refused before an allocator can abort it.
_MIN_ADDRESS_SPACE_BYTES = 8 * 10**8
# With this much or more, a limit on address space is ignored.
_AMPLE_ADDRESS_SPACE_BYTES = 8 * 10**9
# The parameter of glibc's `mallopt` that limits the number of arenas.
_M_ARENA_MAX = -8


@contextmanager
def garbage_collector_paused() -> Iterator[None]:
    """Turn Python's cycle collector off within the block, and then put it back as it was."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def collect_garbage_seldom() -> None:
    """Make Python's cycle collector run seldom, for the rest of this process.

    Our work makes millions of objects, and almost no cycles. Call this only in a command or a
    worker, and never in the process of a program that uses our API.
    """
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)


def fit_address_space() -> None:
    """Prepare for a tight limit on address space, as `ulimit -v` and some batch systems set.

    Allocators reserve gigabytes that they never touch, and abort when they cannot. Under a tight
    limit, this warns and makes them reserve less. It raises Error if the limit is too low to start.
    """
    if sys.platform != "linux":
        return
    import resource

    limit, _ = resource.getrlimit(resource.RLIMIT_AS)
    if limit == resource.RLIM_INFINITY or limit >= _AMPLE_ADDRESS_SPACE_BYTES:
        return
    problem = f"`ulimit -v` limits the address space to {limit / 10**9:.1f} GB"
    if limit < _MIN_ADDRESS_SPACE_BYTES:
        raise Error(f"{problem}, which is too little to start. Raise it to 4 GB or more.")
    warn(f"{problem}. If this command aborts, raise it, or give fewer --workers.")
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    # glibc reads this variable when a process starts, so it reaches only the workers.
    os.environ.setdefault("MALLOC_ARENA_MAX", "1")
    # This process needs a call instead, which other C libraries lack.
    with suppress(AttributeError):
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
