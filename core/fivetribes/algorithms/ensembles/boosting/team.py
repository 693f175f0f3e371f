"""Threads that share each phase of a tree. A phase takes microseconds, so they meet inside the kernel.

Any thread may claim any task, and whichever finishes the last one posts the next phase. So nobody waits for a
thread that is not running, unless it is in the middle of a task. One with nothing to do looks for work for a
moment, and then leaves the kernel to sleep.
"""

import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import numpy as np

from fivetribes.algorithms.ensembles.boosting import growing, tasks
from fivetribes.algorithms.ensembles.boosting.growing import DIVIDE, IDLE, SEARCH, START, UPDATE
from fivetribes.algorithms.ensembles.boosting.workspace import Workspace
from fivetribes.contract.kernels import entry, inner
from fivetribes.contract.pauses import Pauses
from fivetribes.contract.primitives.atomics import atomic_add, atomic_max, atomic_read, atomic_swap

# The board has a cache line for the notice of the current phase, one for its tasks left, and one per task.
_LINE = 16
_NOTICE, _LEFT, _CLAIMS = 0, _LINE, 2 * _LINE
_TASKS = 2**20  # a notice is its serial number times this, plus its number of tasks
_DONE, _TIRED, _BORED, _UNNEEDED = range(4)  # the last: it found no task at all
_WORK_PER_CALL = 30_000_000
_LOOKS = 200_000  # for the next phase, after a task: about a twentieth of a millisecond
_NAP_SECONDS, _LONGEST_NAP = 0.00002, 0.002
_SECONDS_PER_PAUSE = 0.04


class Team:
    def __init__(self, space: Workspace) -> None:
        self._space = space
        self._board = np.zeros(
            _CLAIMS + _LINE * max(len(space.strips.ranges), len(space.bins.words)), np.int64
        )
        self._wanted, self._dismissed = threading.Event(), False
        self._paused = time.perf_counter()

    def doing(self, phase: int) -> Pauses[None]:
        """Do this phase and those that follow from it."""
        if not self._wanted.is_set():
            self._wanted.set()
        while True:
            outcome, phase = _work(self._space, self._board, 0, phase), IDLE
            if time.perf_counter() - self._paused > _SECONDS_PER_PAUSE:
                self.rest()
                yield
                self._wanted.set()
            if outcome == _DONE:
                return
            if outcome != _TIRED:
                time.sleep(_NAP_SECONDS)

    def rest(self) -> None:
        """Call before yielding, since the run may be paused for any length of time."""
        self._wanted.clear()
        self._paused = time.perf_counter()

    def _help(self, member: int) -> None:
        nap = _NAP_SECONDS
        while self._wanted.wait() and not self._dismissed:
            outcome = _work(self._space, self._board, member, IDLE)
            nap = min(2 * nap, _LONGEST_NAP) if outcome == _UNNEEDED else _NAP_SECONDS
            if outcome != _TIRED:
                time.sleep(nap)

    @contextmanager
    def assembled(self) -> Iterator[None]:
        with ThreadPoolExecutor(len(self._space.sums), "fivetribes") as pool:
            try:
                for member in range(1, len(self._space.sums)):
                    pool.submit(self._help, member)
                yield
            finally:
                self._dismissed = True
                self._wanted.set()


@inner
def _post(board: np.ndarray, state: np.ndarray, phase: int, strips: int, groups: int) -> None:
    count = 0 if phase == IDLE else groups if phase == SEARCH else strips
    state[0].phase, board[_LEFT] = phase, count
    atomic_swap(board, _NOTICE, (board[_NOTICE] // _TASKS + 1) * _TASKS + count)


@inner
def _next_notice(board: np.ndarray, seen: np.int64, looks: np.int64) -> np.int64:
    """The same one again if no other comes soon."""
    for _ in range(looks):
        notice = atomic_read(board, _NOTICE)
        if notice != seen:
            return notice
    return seen


@entry
def _work(space: Workspace, board: np.ndarray, member: int, opening: int) -> int:
    """Do tasks for a bounded time. Member 0 posts the `opening` phase, and is told when all is done."""
    bins, targets, rules, limits, tree, strips, sums, losses = space
    state, halves, groups = tree.state[0], len(strips.ranges) // 2, len(bins.words)
    if opening != IDLE:
        _post(board, tree.state, opening, halves, groups)
    seen, work, looks = np.int64(-1), 0, np.int64(1)
    while True:
        notice = _next_notice(board, seen, looks)
        if notice == seen:
            return _BORED if work else _UNNEEDED
        seen, count, before = notice, int(notice % _TASKS), work
        if count == 0 and member == 0:
            return _DONE
        for turn in range(count):
            task = (turn + member * count // len(sums)) % count  # its own first: they are in its cache
            claim = _CLAIMS + _LINE * task
            if atomic_read(board, claim) >= notice or atomic_max(board, claim, notice) >= notice:
                continue
            if state.phase == START:
                work += tasks.start_strip(targets, strips, state.output, task)
            elif state.phase == DIVIDE:
                work += tasks.divide_strip(bins, tree, strips, task)
            elif state.phase == SEARCH:
                work += tasks.search_group(bins, rules, tree, strips, task, sums[member])
            elif state.phase == UPDATE:
                work += tasks.update_strip(targets, tree, strips, task)
            else:
                work += tasks.measure_strip(targets, strips.ranges, task, losses[member])
            if atomic_add(board, _LEFT, -1) == 1:
                _post(board, tree.state, growing.next_phase(bins, rules, limits, tree), halves, groups)
            if work > _WORK_PER_CALL:
                return _TIRED
        # Waiting is earned by working, so it stays in proportion where the threads have to share a core.
        looks = np.int64(_LOOKS + work - before) if work > before else looks // 2 + 1
