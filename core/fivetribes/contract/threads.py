"""Work on several cores. Kernels release the GIL, so plain threads are enough."""

import os
import threading
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextlib import closing
from typing import TypeVar

from fivetribes.contract.algorithm import Progress, Result, Steps
from fivetribes.contract.blas import one_blas_thread
from fivetribes.contract.memory import MemoryWatch

Item = TypeVar("Item")

_POLL_SECONDS = 0.04
_PROBE_SECONDS = 0.01  # before the first look at whether more threads would help
_BUSY_STEPS_PER_SECOND = 6000  # steps this short are mostly Python, and more threads only fight over the GIL
_share = threading.local()
_steps = 0  # of all children in the process, since they share one GIL; a lost count does no harm


def thread_count() -> int:
    """The threads that the caller may use. Results must not depend on it."""
    if share := getattr(_share, "threads", 0):
        return share
    if (chosen := os.environ.get("FIVETRIBES_THREADS", "")).isdecimal():
        return max(1, int(chosen))
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


def use_threads(count: int) -> None:
    """Set the calling thread's share; 0 gives it all."""
    _share.threads = count


def _pool(jobs: int) -> ThreadPoolExecutor:
    """A pool whose threads split the caller's share, so that nested work does not oversubscribe."""
    workers = min(jobs, thread_count())
    share = thread_count() // workers
    return ThreadPoolExecutor(workers, "fivetribes", use_threads, (share,))


def parallel_map(function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """`map` on threads, for one bounded slice of work. Starting them costs about 0.2 ms."""
    if min(len(items), thread_count()) <= 1:
        return [function(item) for item in items]
    with _pool(len(items)) as pool:
        return list(pool.map(function, items))


def together(jobs: Sequence[Steps[Result]], stage: str) -> Steps[list[Result]]:
    """Run child fits on threads and return their results in order.

    The children pass on their chances to pause and stop, but not their metrics or models. It starts
    with one thread, and adds the others once the children's steps prove long enough to gain by them.
    """
    running, cancelled = threading.Event(), threading.Event()
    waiting = deque(enumerate(jobs))
    results: dict[int, Result] = {}

    def drive() -> None:
        global _steps
        while running.wait() and not cancelled.is_set():
            try:
                position, job = waiting.popleft()
            except IndexError:
                return
            with closing(job):
                try:
                    while running.wait() and not cancelled.is_set():
                        _steps += 1
                        next(job)
                except StopIteration as end:
                    results[position] = end.value

    if not jobs:
        return []
    with one_blas_thread(), _pool(len(jobs)) as pool:
        drivers, seconds, watch = [pool.submit(drive)], _PROBE_SECONDS, MemoryWatch()
        try:
            while True:
                running.set()
                steps = _steps
                ended, busy = wait(drivers, seconds, FIRST_EXCEPTION)
                for driver in ended:
                    driver.result()
                if not busy:
                    return [results[position] for position in range(len(jobs))]
                if len(drivers) == 1 and _steps - steps < _BUSY_STEPS_PER_SECOND * seconds:
                    drivers += [pool.submit(drive) for _ in range(min(len(waiting), thread_count() - 1))]
                seconds = _POLL_SECONDS
                running.clear()
                yield watch(Progress(len(results), len(jobs), stage=stage))
        finally:
            cancelled.set()
            running.set()
