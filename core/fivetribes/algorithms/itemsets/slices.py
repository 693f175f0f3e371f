"""Long work as short slices: run on threads, handed back in a fixed order, and stored as it arrives."""

import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np

from fivetribes.contract.threads import parallel_map, thread_count

Space = TypeVar("Space")
Chunk = TypeVar("Chunk")

SLICE_ROWS = 1 << 16  # a kernel returns after this many results...
SLICE_WORK = 2_000_000  # ...or about this many simple steps
_LARGE = 20_000_000  # pages cost nothing until written, and copying this many would delay Stop
_MOST_LANES = 4  # each needs its own scratch arrays
_MOST_CHUNKS_AHEAD = 64
_FIRST_ROUND, _LONGEST_ROUND = 0.004, 0.03  # seconds


def split(first: int, end: int, parts: int) -> list[range]:
    parts = min(max(parts, 1), end - first)
    return [
        range(*ends)
        for ends in pairwise(first + (end - first) * k // max(parts, 1) for k in range(parts + 1))
    ]


def split_work(first: int, end: int, work_each: int) -> list[range]:
    """Ranges large enough to be worth a thread's while."""
    return split(first, end, min(32, (end - first) * work_each * 4 // SLICE_WORK))


def for_each_lane(new_space: Callable[[], Space]) -> list[Space]:
    return [new_space() for _ in range(min(thread_count(), _MOST_LANES))]


@dataclass
class _Lane:
    space: Any
    job: int = 0
    chunks: Iterator[Any] | None = None


def in_order(
    work: Callable[[Space, range], Iterator[Chunk]], spaces: Sequence[Space], jobs: Sequence[range]
) -> Iterator[tuple[range, Chunk]]:
    """The chunks of `work(space, job)` for each job, just as a plain loop would give them.

    Threads work ahead in short rounds, and none is running while the caller holds a chunk. The fixed order
    is what makes a capped result the same on every machine.
    """
    waiting = deque(range(len(jobs)))
    ready: list[deque[Chunk]] = [deque() for _ in jobs]
    finished = [False] * len(jobs)
    lanes = [_Lane(space) for space in spaces[: len(jobs)]]
    head, seconds = 0, _FIRST_ROUND

    def advance(lane: _Lane) -> None:
        deadline = time.perf_counter() + seconds
        while time.perf_counter() < deadline:
            if lane.chunks is None:
                try:
                    lane.job = waiting.popleft()
                except IndexError:
                    return
                lane.chunks = work(lane.space, jobs[lane.job])
            if lane.job != head and sum(map(len, ready)) > _MOST_CHUNKS_AHEAD:
                return
            try:
                ready[lane.job].append(next(lane.chunks))
            except StopIteration:
                finished[lane.job], lane.chunks = True, None

    while head < len(jobs):
        if ready[head]:
            yield jobs[head], ready[head].popleft()
        elif finished[head]:
            head += 1
        else:
            parallel_map(advance, lanes)
            seconds = min(2 * seconds, _LONGEST_ROUND)


class Growing:
    """Rows of whole numbers that only get longer, so an earlier view of them stays valid without a copy."""

    def __init__(self, rows: int, most: int) -> None:
        self._array = np.empty((rows, min(most, 4 * SLICE_ROWS)), dtype=np.int32)
        self._most = most
        self._length = 0

    def __len__(self) -> int:
        return self._length

    @property
    def rows(self) -> list[np.ndarray]:
        return [row[: self._length] for row in self._array]

    def extend(self, chunk: np.ndarray) -> bool:
        """Append as many columns as the limit allows, and say whether that was all of them."""
        end = min(self._length + chunk.shape[1], self._most)
        if end > self._array.shape[1]:
            larger = np.empty((len(self._array), min(max(3 * end, _LARGE), self._most)), dtype=np.int32)
            larger[:, : self._length] = self._array[:, : self._length]
            self._array = larger
        added = end - self._length
        self._array[:, self._length : end] = chunk[:, :added]
        self._length = end
        return added == chunk.shape[1]
