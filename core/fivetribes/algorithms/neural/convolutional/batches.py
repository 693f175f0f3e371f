"""Gradient descent, many batches to a call, with each batch in two halves that two threads can share.

Each half has its own copy of the network, and the two gradients are added at the end. One thread alone does
the same, so the number of threads never changes a result.
"""

import numpy as np

from fivetribes.algorithms.neural.convolutional.automatic import rows_per_slice
from fivetribes.algorithms.neural.convolutional.design import Design
from fivetribes.algorithms.neural.convolutional.jitter import Jitter
from fivetribes.algorithms.neural.convolutional.passes import there_and_back
from fivetribes.algorithms.neural.convolutional.stack import Network, empty_network
from fivetribes.algorithms.neural.examples import Examples
from fivetribes.algorithms.neural.optimisers import Optimiser, update
from fivetribes.contract.kernels import kernel
from fivetribes.contract.primitives.atomics import atomic_add, atomic_max, atomic_read, atomic_swap
from fivetribes.contract.threads import parallel_map

WARM_UP = 50  # updates over which the rate rises. Large first steps can switch units off for good.
_WORTH_HALVING = 8_000_000  # products in a batch
_MOST_WEIGHTS = 1_000_000  # beyond which a second copy is too dear to keep and to add up
_NEXT_ROW, _PARTS_DONE, _CLAIMS = range(3)  # on the board; each part has a claim
_LOOKS = 2_000_000  # for the next batch: about half a millisecond


class Batches:
    def __init__(
        self,
        network: Network,
        design: Design,
        optimiser: Optimiser,
        examples: Examples,
        jitter: Jitter,
        size: int,
    ) -> None:
        self._design, self._parts = design, _parts_for(design, size)
        twin = empty_network(design, network.dense.block) if self._parts > 1 else network
        self._fixed = (network, twin), self._parts, optimiser, examples, jitter

    def sweep(self, size: int, rate: float, rows: np.ndarray, start: int, stop: int) -> float:
        """As `backpropagation.sweep`."""
        board, losses = np.array([start, 0, 0, 0], np.int64), np.zeros(self._parts)
        threads = min(self._parts, self._design.threads_for(stop - start))
        parallel_map(
            lambda member: _share(*self._fixed, size, rate, rows, stop, losses, board, member), range(threads)
        )
        return float(losses.sum())


def _parts_for(design: Design, size: int) -> int:
    together = min(size, rows_per_slice(design, size))
    worth_it = together > 1 and together * design.effort >= _WORTH_HALVING
    return 2 if worth_it and design.weight_count <= _MOST_WEIGHTS else 1


@kernel
def _share(
    networks: tuple[Network, Network],
    parts: int,
    optimiser: Optimiser,
    examples: Examples,
    jitter: Jitter,
    size: int,
    rate: float,
    rows: np.ndarray,
    stop: int,
    losses: np.ndarray,
    board: np.ndarray,
    member: int,
) -> None:
    """One thread's work. It takes any unclaimed part, and whoever finishes last updates the weights."""
    weights, slopes, twin_slopes = networks[0].weights, networks[0].slopes, networks[1].slopes
    start = atomic_read(board, _NEXT_ROW)
    while start < stop:
        batch_start = start - start % size
        batch_stop = min(batch_start + size, len(rows))
        end = min(batch_stop, stop)
        for turn in range(parts):
            part = (member + turn) % parts  # its own first, which is in its cache
            if atomic_max(board, _CLAIMS + part, end) >= end:
                continue
            network = networks[part]
            if part:
                _copy(weights, network.weights)
            first, last = start + (end - start) * part // parts, start + (end - start) * (part + 1) // parts
            losses[part] += there_and_back(network, examples, jitter, rows[first:last], rate > 0)
            if (atomic_add(board, _PARTS_DONE, 1) + 1) % parts:
                continue
            if rate > 0 and end == batch_stop:
                if parts > 1:
                    _pour(twin_slopes, slopes)
                step = rate * min(1.0, (optimiser.steps[0] + 1) / WARM_UP)
                update(optimiser, weights, slopes, batch_stop - batch_start, step)
            atomic_swap(board, _NEXT_ROW, end)
        start = _next_row(board, start, stop)


@kernel
def _next_row(board: np.ndarray, start: int, stop: int) -> int:
    """Or `stop` after a long wait: cores may be short, so the other thread is left to finish alone."""
    for _ in range(_LOOKS):
        row = atomic_read(board, _NEXT_ROW)
        if row != start:
            return row
    return stop


@kernel
def _copy(source: np.ndarray, target: np.ndarray) -> None:
    for i in range(len(source)):
        target[i] = source[i]


@kernel
def _pour(source: np.ndarray, target: np.ndarray) -> None:
    for i in range(len(source)):
        target[i], source[i] = target[i] + source[i], 0
