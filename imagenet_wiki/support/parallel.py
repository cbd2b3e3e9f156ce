"""Running a function on many tasks: in this process, in a pool of workers, or on a Dask cluster."""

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

from imagenet_wiki.support.memory import collect_garbage_seldom
from imagenet_wiki.support.messages import Error

TaskT = TypeVar("TaskT")
ResultT = TypeVar("ResultT")

# Each worker has one task to run and one waiting, so that it is never idle.
_TASKS_PER_WORKER = 2
# How long we wait for a Dask scheduler to answer, or for its cluster to have a worker.
_CLUSTER_TIMEOUT_SECONDS = 15
# When no task has finished for this long, we check that the cluster still has a worker.
_CLUSTER_CHECK_SECONDS = 5
# A worker outlives a parent that was killed by at most this long.
_PARENT_CHECK_SECONDS = 0.2

_WORKER_ENVIRONMENT = {
    # loky takes a growth of 300 MB for a leak, and warns. A worker's imports alone can reach that.
    "LOKY_MAX_MEMORY_LEAK_SIZE": "2e9",
    # A bz2 block is decoded by random reads in a table of 3.6 MB, which are quicker in huge pages.
    "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1",
}


def run_tasks(
    function: Callable[[TaskT], ResultT],
    tasks: Iterable[TaskT],
    workers: int | None = None,
    scheduler: str | None = None,
    ahead: int = 0,
) -> Generator[tuple[TaskT, ResultT], None, None]:
    """Call `function` on each task in parallel, and yield each task and its result as it finishes.

    Tasks are drawn lazily, a few more than there are workers, so they may carry much data.

    `workers` is the number of processes, by default one for each core. With one worker or one task,
    the work is done in this process. `scheduler` is the address of a Dask cluster to use instead.
    If `ahead` is above 0, local workers' results come in the order of the tasks, and up to that
    many tasks are run before the caller asks for their results.
    """
    remaining = iter(tasks)
    if scheduler:
        yield from _run_on_cluster(function, remaining, scheduler)
        return
    import loky

    workers = workers or loky.cpu_count()
    # Looking at the first tasks saves us from starting more processes than there are tasks.
    first_tasks = list(islice(remaining, workers))
    all_tasks = chain(first_tasks, remaining)
    if len(first_tasks) <= 1:
        for task in all_tasks:
            yield task, function(task)
    else:
        max_pending = max(_TASKS_PER_WORKER * workers, ahead)
        yield from _run_in_pool(function, all_tasks, len(first_tasks), max_pending, bool(ahead))


def _run_in_pool(
    function: Callable[[TaskT], ResultT],
    tasks: Iterator[TaskT],
    processes: int,
    max_pending: int,
    in_order: bool,
) -> Iterator[tuple[TaskT, ResultT]]:
    """Run the tasks in new local processes, and yield each task with its result.

    At most `max_pending` tasks are submitted at a time. With `in_order`, results come in the order
    of the tasks, and otherwise as they finish.
    """
    import loky

    # loky spawns fresh interpreters on every system, as the standard library's "spawn" does,
    # but does not run the user's script again in each: the API needs no __main__ guard.
    pool = loky.ProcessPoolExecutor(
        processes, initializer=_prepare_worker, initargs=(os.getpid(),), env=_WORKER_ENVIRONMENT
    )

    def wait_for_results(futures: list[Any]) -> Iterable[Any]:
        awaited = futures[:1] if in_order else futures
        return wait(awaited, return_when=FIRST_COMPLETED).done

    try:
        # The workers are started from a thread, where Ctrl-C cannot leave the pool half started.
        with ThreadPoolExecutor(1) as thread:
            thread.submit(_start_workers, pool).result()
        yield from _keep_busy(
            lambda task: pool.submit(function, task), wait_for_results, tasks, max_pending
        )
    except BrokenExecutor:
        raise Error(
            "A worker process died. Run the same command again to resume; "
            "if memory ran out, lower --workers."
        ) from None
    finally:
        pool.shutdown(kill_workers=True)


def _keep_busy(
    submit: Callable[[TaskT], Any],
    wait_for_results: Callable[[list[Any]], Iterable[Any]],
    tasks: Iterator[TaskT],
    max_pending: int,
) -> Iterator[tuple[TaskT, Any]]:
    """Keep `max_pending` tasks submitted until none is left, and yield each with its result.

    `submit` starts a task and returns its future. `wait_for_results` is given the pending futures,
    oldest first, and returns some that are done.
    """
    pending = {}

    def submit_next(count: int) -> None:
        for task in islice(tasks, count):
            pending[submit(task)] = task

    submit_next(max_pending)
    while pending:
        for future in wait_for_results(list(pending)):
            submit_next(1)
            yield pending.pop(future), future.result()


def _run_on_cluster(
    function: Callable[[TaskT], ResultT], tasks: Iterator[TaskT], address: str
) -> Iterator[tuple[TaskT, ResultT]]:
    """Run the tasks on the Dask scheduler at `address`, and yield each task with its result."""
    try:
        import distributed
    except ImportError:
        raise Error("--scheduler needs Dask. In the checkout: pip install '.[cluster]'") from None
    try:
        client = distributed.Client(address, timeout=_CLUSTER_TIMEOUT_SECONDS)
    except (OSError, ValueError) as error:
        raise Error(f"No Dask scheduler answers at {address}: {error}") from None

    def wait_for_a_worker() -> None:
        """Return once the cluster has a worker, or raise Error if none comes in time."""
        try:
            client.wait_for_workers(1, timeout=_CLUSTER_TIMEOUT_SECONDS)
        except TimeoutError:
            raise Error(f"The cluster at {address} has no workers. Start one, and retry.") from None

    def wait_for_results(futures: list[Any]) -> Iterable[Any]:
        """Return the futures that are done, waiting for one as long as there are workers."""
        while True:
            with suppress(TimeoutError):
                return distributed.wait(
                    futures, timeout=_CLUSTER_CHECK_SECONDS, return_when=FIRST_COMPLETED
                ).done
            wait_for_a_worker()

    cluster_errors = (distributed.KilledWorker, CancelledError, distributed.comm.CommClosedError)
    with client:
        try:
            wait_for_a_worker()
            yield from _keep_busy(
                lambda task: client.submit(function, task, pure=False),
                wait_for_results,
                tasks,
                max_pending=_TASKS_PER_WORKER * sum(client.nthreads().values()),
            )
        except cluster_errors as error:
            raise Error(
                f"The cluster at {address} failed ({error}). Run the same command again to resume."
            ) from None


def _start_workers(pool: Any) -> None:
    """Start the pool's processes with Ctrl-C blocked, so that none dies in the middle of an import.

    The signal is blocked in the calling thread, from which the processes inherit that.
    """
    if hasattr(signal, "pthread_sigmask"):
        # The pool would start this helper process itself, and doing so unblocks the signal.
        resource_tracker.ensure_running()
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    # A pool starts its processes at its first task, so we give it one that does nothing.
    pool.submit(int)


def _prepare_worker(parent_id: int) -> None:
    """Set up a new worker process. `parent_id` is the id of the process that owns the pool."""
    # The parent answers Ctrl-C, and stops its workers.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    collect_garbage_seldom()
    threading.Thread(target=_exit_when_parent_dies, args=(parent_id,), daemon=True).start()


def _exit_when_parent_dies(parent_id: int) -> None:
    """Wait until the parent process has gone, and then end this process.

    A parent that is killed outright cannot stop its workers, so each worker watches its parent.
    """
    import psutil

    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(parent_id)
        while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
            time.sleep(_PARENT_CHECK_SECONDS)
    os._exit(1)
