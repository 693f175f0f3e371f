"""The frequent items, numbered from the commonest, and the baskets that hold each."""

from dataclasses import dataclass

import numpy as np

from fivetribes.algorithms.itemsets.slices import SLICE_WORK
from fivetribes.contract.kernels import entry
from fivetribes.contract.pauses import Pauses
from fivetribes.data.baskets import Baskets


@dataclass(frozen=True)
class Items:
    """Item `i` is in the baskets `holders[starts[i]:starts[i + 1]]`, which are in ascending order."""

    names: tuple[str, ...]
    counts: np.ndarray
    starts: np.ndarray
    holders: np.ndarray
    baskets: int

    def __len__(self) -> int:
        return len(self.names)


NO_ITEMS = Items((), np.zeros(0, np.int64), np.zeros(1, np.int64), np.zeros(0, np.int32), 0)


def count_items(baskets: Baskets) -> Pauses[np.ndarray]:
    counts = np.zeros(len(baskets.names), dtype=np.int64)
    for first in range(0, len(baskets.items), SLICE_WORK):
        if first:
            yield
        counts += np.bincount(baskets.items[first : first + SLICE_WORK], minlength=len(counts))
    return counts


def frequent_items(baskets: Baskets, counts: np.ndarray, min_count: int) -> Pauses[Items]:
    kept = np.flatnonzero(counts >= min_count)
    kept = kept[np.argsort(-counts[kept], kind="stable")]
    numbers = np.full(len(counts), -1, dtype=np.int32)
    numbers[kept] = np.arange(len(kept))
    starts, holders = yield from transposed(baskets.starts, baskets.items, numbers, counts[kept])
    names = tuple(baskets.names[item] for item in kept.tolist())
    return Items(names, counts[kept], starts, holders, len(baskets))


def transposed(
    starts: np.ndarray, values: np.ndarray, numbers: np.ndarray, lengths: np.ndarray
) -> Pauses[tuple[np.ndarray, np.ndarray]]:
    """Turn lists of values inside out: for each value's number (-1 drops it), the lists that hold it."""
    starts, values = np.require(starts, np.int64, ["C", "W"]), np.require(values, np.int32, ["C", "W"])
    new_starts = np.concatenate([[0], np.cumsum(lengths)]).astype(np.int64)
    cursors, result = new_starts.copy(), np.empty(new_starts[-1], dtype=np.int32)
    done = 0
    while (done := _scatter(starts, values, numbers, cursors, result, done)) < len(starts) - 1:
        yield
    return new_starts, result


@entry
def _scatter(
    starts: np.ndarray,
    values: np.ndarray,
    numbers: np.ndarray,
    cursors: np.ndarray,
    result: np.ndarray,
    first: int,
) -> int:
    row = first
    while row < len(starts) - 1 and starts[row] - starts[first] < SLICE_WORK:
        for position in range(starts[row], starts[row + 1]):
            number = numbers[values[position]]
            if number >= 0:
                result[cursors[number]] = row
                cursors[number] += 1
        row += 1
    return row
