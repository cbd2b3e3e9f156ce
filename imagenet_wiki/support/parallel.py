"""Run a function over tasks: here, in a pool of fresh processes, or on a Dask cluster."""

import os
import signal
import threading
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import (
    FIRST_COMPLETED,
    BrokenExecutor,
    CancelledError,
    ThreadPoolExecutor,
    wait,
)
from contextlib import suppress
from itertools import chain, islice
from multiprocessing import resource_tracker
from typing import Any, TypeVar

from imagenet_wiki.support.errors import Error
from imagenet_wiki.support.garbage import collect_seldom

T = TypeVar("T")
R = TypeVar("R")

_CLUSTER_TIMEOUT = 15  # seconds
# loky takes a growth of 300 MB for a leak, and warns. A worker's imports alone can come to that.
# A bz2 block is decoded by random reads in a table of 3.6 MB, which are quicker in huge pages.
_WORKER_ENVIRONMENT = {
    "LOKY_MAX_MEMORY_LEAK_SIZE": "2e9",
    "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1",
}


def run_tasks(
    function: Callable[[T], R],
    tasks: Iterable[T],
    workers: int | None = None,
    scheduler: str | None = None,
    ahead: int = 0,
) -> Generator[tuple[T, R], None, None]:
    """Yield each task with its result, as they finish.

    Tasks are drawn lazily, a few more than there are workers, so they may carry data.
    `workers` defaults to every core; `scheduler` is the address of a Dask cluster.
    With `ahead`, a pool yields in order, and works up to so many tasks ahead of the caller.
    """
    if scheduler:
        yield from _run_on_cluster(function, iter(tasks), scheduler)
        return
    import loky

    workers = workers or loky.cpu_count()
    rest = iter(tasks)
    first = list(islice(rest, workers))
    if len(first) <= 1:
        yield from ((task, function(task)) for task in chain(first, rest))
        return
    # loky spawns fresh interpreters on every system, as the standard library's "spawn" does,
    # but does not run the user's script again in each: the API needs no __main__ guard.
    pool = loky.ProcessPoolExecutor(
        len(first), initializer=_start_worker, initargs=(os.getpid(),), env=_WORKER_ENVIRONMENT
    )
    try:
        # In a thread, where Ctrl-C cannot leave the pool half started.
        with ThreadPoolExecutor(1) as thread:
            thread.submit(_start_workers, pool).result()
        yield from _keep_busy(
            lambda task: pool.submit(function, task),
            lambda futures: wait(futures[:1] if ahead else futures, None, FIRST_COMPLETED).done,
            chain(first, rest),
            max(2 * workers, ahead),
        )
    except BrokenExecutor:
        raise Error(
            "A worker process died. Run the same command again to resume; "
            "if memory ran out, lower --workers."
        ) from None
    finally:
        pool.shutdown(kill_workers=True)


def _keep_busy(
    submit: Callable[[T], Any],
    some_done: Callable[[list[Any]], Iterable[Any]],
    tasks: Iterator[T],
    in_flight: int,
) -> Iterator[tuple[T, Any]]:
    running = {submit(task): task for task in islice(tasks, in_flight)}
    while running:
        for future in some_done(list(running)):
            running.update({submit(task): task for task in islice(tasks, 1)})
            yield running.pop(future), future.result()


def _run_on_cluster(
    function: Callable[[T], R], tasks: Iterator[T], address: str
) -> Iterator[tuple[T, R]]:
    try:
        import distributed
    except ImportError:
        raise Error("--scheduler needs Dask. In the checkout: pip install '.[cluster]'") from None
    try:
        client = distributed.Client(address, timeout=_CLUSTER_TIMEOUT)
    except (OSError, ValueError) as error:
        raise Error(f"No Dask scheduler answers at {address}: {error}") from None

    def wait_for_a_worker() -> None:
        try:
            client.wait_for_workers(1, timeout=_CLUSTER_TIMEOUT)
        except TimeoutError:
            raise Error(f"The cluster at {address} has no workers. Start one, and retry.") from None

    def some_done(futures: list[Any]) -> Iterable[Any]:
        while True:
            with suppress(TimeoutError):
                return distributed.wait(futures, timeout=5, return_when=FIRST_COMPLETED).done
            wait_for_a_worker()

    with client:
        try:
            wait_for_a_worker()
            yield from _keep_busy(
                lambda task: client.submit(function, task, pure=False),
                some_done,
                tasks,
                2 * sum(client.nthreads().values()),
            )
        except (
            distributed.KilledWorker,
            CancelledError,
            distributed.comm.CommClosedError,
        ) as error:
            raise Error(
                f"The cluster at {address} failed ({error}). Run the same command again to resume."
            ) from None


def _start_workers(pool: Any) -> None:
    """They inherit this thread's blocked Ctrl-C, so that none dies in mid-import."""
    if hasattr(signal, "pthread_sigmask"):
        # The pool would start this helper process itself, and doing so unblocks the signal.
        resource_tracker.ensure_running()
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    pool.submit(int)


def _start_worker(parent_id: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent answers Ctrl-C, and stops us.
    collect_seldom()
    threading.Thread(target=_exit_with, args=(parent_id,), daemon=True).start()


def _exit_with(parent_id: int) -> None:
    """A parent that is killed outright cannot stop its workers, so each one watches it."""
    import psutil

    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(parent_id)
        while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.2)
    os._exit(1)
