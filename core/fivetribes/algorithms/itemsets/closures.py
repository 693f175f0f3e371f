"""Closed and maximal itemsets, from the seeds that either miner finds.

A seed is a frequent itemset in which each item, taken from the rarest, rules out some baskets. Its closure
adds the items that all its baskets share, and every closed itemset is the closure of a seed. Each is checked
against the data alone, so the results are true however early the search ends.
"""

from collections.abc import Iterator

import numpy as np

from fivetribes.algorithms.itemsets.bits import highest_bit, int64
from fivetribes.algorithms.itemsets.covers import DEEPEST, Covers, Index, cover, misses, tally
from fivetribes.algorithms.itemsets.slices import SLICE_ROWS, SLICE_WORK
from fivetribes.contract.kernels import entry, inner


def closures(
    index: Index,
    forest: tuple[np.ndarray, ...],
    min_count: int,
    maximal: bool,
    longest: int,
    covers: Covers,
    seeds: range,
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Chunks of (seed, count, size, end of its added items) columns, each with those added items."""
    path, done = np.empty(DEEPEST, dtype=np.int32), seeds.start
    while done < seeds.stop:
        out = np.empty((4, min(SLICE_ROWS, seeds.stop - done)), dtype=np.int32)
        added = np.empty(SLICE_ROWS + len(covers.hits), dtype=np.int32)
        done, kept, used = _close(
            index, covers, forest, path, done, seeds.stop, min_count, maximal, longest, out, added
        )
        yield out[:, :kept], added[:used]


@entry
def _close(
    index: Index,
    covers: Covers,
    forest: tuple[np.ndarray, ...],
    path: np.ndarray,
    seed: int,
    end: int,
    min_count: int,
    maximal: bool,
    longest: int,
    out: np.ndarray,
    added: np.ndarray,
) -> tuple[int, int, int]:
    parents, items, counts, sizes = forest
    kept = used = work = 0
    while seed < end and kept < out.shape[1] and used < SLICE_ROWS and work < SLICE_WORK:
        if maximal and seed + 1 < len(parents) and parents[seed + 1] == seed:
            seed += 1  # the next seed is a frequent superset
            continue
        size, node = int64(sizes[seed]), seed
        for depth in range(size - 1, -1, -1):
            path[depth], node = items[node], parents[node]
        row, effort = cover(index, covers, path, size)
        slack = counts[seed] - min_count if maximal else 0  # the baskets that a frequent superset may lose
        more, checked = _shared_items(index, covers, row, slack, added[used:])
        work += effort + checked * (covers.lengths[row] + 8)
        if more >= 0 and slack:
            extends, effort = _has_frequent_superset(index, covers, row, int64(counts[seed]), slack)
            more, work = -1 if extends else more, work + effort
        if more >= 0 and size + more <= longest:
            used += more
            out[0, kept], out[1, kept], out[2, kept], out[3, kept] = seed, counts[seed], size + more, used
            kept += 1
        seed += 1
    return seed, kept, used


@inner
def _shared_items(index: Index, covers: Covers, row: int, slack: int, added: np.ndarray) -> tuple[int, int]:
    """List the items that complete a seed's closure; any one of its baskets holds them all.

    Returns their number, or -1 to drop the seed, and the number of items checked.
    """
    basket = covers.places[row, 0] * 64 + highest_bit(covers.words[row, 0])
    first, end = index.basket_starts[basket], index.basket_starts[basket + 1]
    more = rarer = 0  # `rarer` counts the seed's items that are rarer than the one in hand
    for position in range(end - 1, first - 1, -1):
        item = int64(index.basket_items[position])
        if rarer <= row and item == covers.items[rarer]:
            rarer += 1
            continue
        missing = misses(index, covers, row, item, slack)
        if missing > slack:
            continue
        # Of the seeds that share a closure, keep the one whose added items follow from rarer ones alone.
        if missing or rarer == 0 or (rarer <= row and misses(index, covers, rarer - 1, item, missing)):
            return -1, end - position
        added[more] = item
        more += 1
    return more, end - first


@inner
def _has_frequent_superset(
    index: Index, covers: Covers, row: int, count: int, slack: int
) -> tuple[bool, int]:
    # An item that misses at most `slack` baskets is in over half of this sample, and few items can be.
    sample = min(count, 2 * slack + 1)
    hits, work = tally(index, covers, row, sample, len(covers.hits), sample - slack)
    for hit in range(hits):
        if 0 < misses(index, covers, row, int64(covers.hits[hit]), slack) <= slack:
            return True, work
    return False, work + hits * covers.lengths[row]
