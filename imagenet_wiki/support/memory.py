"""Running under a limit on address space, as `ulimit -v` and some batch systems set."""

import ctypes
import os
import sys
from contextlib import suppress

from imagenet_wiki.support.errors import Error
from imagenet_wiki.support.progress import warn

_LEAST_BYTES, _AMPLE_BYTES = 8 * 10**8, 8 * 10**9
_M_ARENA_MAX = -8  # of glibc's mallopt


def fit_address_space() -> None:
    """Allocators reserve gigabytes that they never touch, and abort when they cannot."""
    if sys.platform != "linux":
        return
    import resource

    limit = resource.getrlimit(resource.RLIMIT_AS)[0]
    if limit == resource.RLIM_INFINITY or limit >= _AMPLE_BYTES:
        return
    said = f"`ulimit -v` limits the address space to {limit / 10**9:.1f} GB"
    if limit < _LEAST_BYTES:
        raise Error(f"{said}, which is too little to start. Raise it to 4 GB or more.")
    warn(f"{said}. If this command aborts, raise it, or give fewer --workers.")
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    os.environ.setdefault("MALLOC_ARENA_MAX", "1")  # for the workers
    with suppress(AttributeError):  # Other C libraries have no arenas.
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
