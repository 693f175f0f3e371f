"""One level of Apriori: join, prune and count.

Itemsets form a prefix tree, rarest item first, so those that differ only in their last item are siblings.
Each itemset's candidates are counted as soon as they are made, and only the frequent ones are stored.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from fivetribes.algorithms.itemsets.bits import int64, uint32
from fivetribes.algorithms.itemsets.covers import (
    DEEPEST,
    Covers,
    Index,
    cover,
    misses,
    new_covers,
    tallied,
    tally,
)
from fivetribes.algorithms.itemsets.slices import SLICE_ROWS, SLICE_WORK
from fivetribes.contract.kernels import entry, inner

_JOINED, _PRUNED, _FREQUENT = range(3)


class Trie(NamedTuple):
    """The earlier levels. The children of itemset `x` run from `children[x]` to `children[x + 1]`."""

    parents: np.ndarray
    items: np.ndarray
    counts: np.ndarray
    children: np.ndarray


class Scratch(NamedTuple):
    covers: Covers
    path: np.ndarray  # the current itemset's prefixes, from its first item alone up to itself
    path_items: np.ndarray
    subsets: np.ndarray  # [d, j] is path[d] without its item j
    votes: np.ndarray
    candidates: np.ndarray
    out: np.ndarray


def new_scratch(index: Index) -> Scratch:
    items = len(index.item_starts) - 1
    return Scratch(
        new_covers(index),
        np.full(DEEPEST, -1, dtype=np.int32),
        np.empty(DEEPEST, dtype=np.int32),
        np.full((DEEPEST, DEEPEST), -1, dtype=np.int32),
        np.zeros(items, dtype=np.int32),
        np.empty(items, dtype=np.int32),
        np.empty((4, SLICE_ROWS + items), dtype=np.int32),
    )


def next_level(
    index: Index, trie: Trie, size: int, min_count: int, seeds_only: bool, scratch: Scratch, itemsets: range
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Extend `itemsets`, which have `size` items each.

    Gives chunks of (parent, item, count, size) rows, each with the numbers joined, pruned and frequent.
    """
    done = itemsets.start
    scratch.covers.items[0] = -1  # start afresh, so that slices end at the same places on any thread
    while done < itemsets.stop:
        figures = np.zeros(3, dtype=np.int64)
        done, written = _extend(
            index, trie, scratch, size, done, itemsets.stop, min_count, seeds_only, figures
        )
        yield scratch.out[:, :written].copy(), figures


@entry
def _extend(
    index: Index,
    trie: Trie,
    scratch: Scratch,
    size: int,
    first: int,
    end: int,
    min_count: int,
    seeds_only: bool,
    figures: np.ndarray,
) -> tuple[int, int]:
    covers, candidates, out = scratch.covers, scratch.candidates, scratch.out
    basket_cost = 12 + len(index.basket_items) // (len(index.basket_starts) - 1)
    written = work = 0
    for itemset in range(first, end):
        if written >= SLICE_ROWS or work >= SLICE_WORK:
            return itemset, written

        # Join with each earlier sibling, then prune. A pair has no other subsets to check.
        eldest = trie.children[trie.parents[itemset]] if size > 1 else 0
        joined = kept = itemset - eldest
        if joined == 0:
            continue
        _locate(trie, scratch, itemset, size)
        if size > 1:
            kept, effort = _prune(trie, scratch, eldest, itemset, size)
            work += effort
        figures[_JOINED] += joined
        figures[_PRUNED] += joined - kept
        if kept == 0:
            continue

        # Count in the baskets that hold the itemset: by reading them, or by a bitwise AND per candidate.
        count, last = int64(trie.counts[itemset]), int64(trie.items[itemset])
        row, effort = cover(index, covers, scratch.path_items, size)
        reading = kept * covers.lengths[row] > count * basket_cost
        if reading:
            hits, read = tally(index, covers, row, count, last, min_count)
            effort += read
            if size == 1:
                kept = _sorted_hits(covers, hits, candidates)
        else:
            effort += kept * covers.lengths[row]
        work += effort
        for k in range(kept):
            item = int64(candidates[k]) if reading or size > 1 else k
            if reading:
                support = tallied(covers, item)
            else:
                support = count - misses(index, covers, row, item, count - min_count)
            figures[_FREQUENT] += support >= min_count
            out[0, written], out[1, written] = itemset, item
            out[2, written], out[3, written] = support, size + 1
            written += support >= min_count and not (seeds_only and support == count)
    return end, written


@inner
def _locate(trie: Trie, scratch: Scratch, itemset: int, size: int) -> None:
    """Bring the path and its subsets up to date, reusing what this itemset shares with the last."""
    path, subsets, changed = scratch.path, scratch.subsets, size
    while changed and path[changed - 1] != itemset:
        changed -= 1
        path[changed], scratch.path_items[changed] = itemset, trie.items[itemset]
        itemset = trie.parents[itemset]
    path[size] = -1
    for depth in range(max(changed, 1), size):
        item = scratch.path_items[depth]
        subsets[depth, depth] = path[depth - 1]
        for j in range(depth):
            parent = subsets[depth - 1, j]
            if parent < 0:
                subsets[depth, j] = item
                continue
            low, span = int64(trie.children[parent]), trie.children[parent + 1] - trie.children[parent]
            while span > 1:
                half = span >> 1
                low += half if trie.items[low + half] <= item else 0
                span -= half
            subsets[depth, j] = low


@inner
def _prune(trie: Trie, scratch: Scratch, eldest: int, itemset: int, size: int) -> tuple[int, int]:
    """Keep the siblings' items that also extend each other subset. Returns their number and the work done."""
    votes, work = scratch.votes, itemset - eldest + 8 * size
    for sibling in range(uint32(eldest), uint32(itemset)):
        votes[uint32(trie.items[sibling])] = 0
    for j in range(size - 1):
        subset = scratch.subsets[size - 1, j]
        for child in range(uint32(trie.children[subset]), uint32(trie.children[subset + 1])):
            votes[uint32(trie.items[child])] += 1
        work += trie.children[subset + 1] - trie.children[subset]
    kept = 0
    for sibling in range(uint32(eldest), uint32(itemset)):
        item = uint32(trie.items[sibling])
        scratch.candidates[uint32(kept)] = item
        kept += votes[item] == size - 1
    return kept, work


@inner
def _sorted_hits(covers: Covers, hits: int, result: np.ndarray) -> int:
    """Shell's sort: a few lines, where Numba's own would add seconds of compiling."""
    for k in range(hits):
        result[k] = covers.hits[k]
    gap = hits
    while gap > 1:
        gap = gap // 3 + 1 if gap > 2 else 1
        for k in range(gap, hits):
            item, place = result[k], k
            while place >= gap and result[place - gap] > item:
                result[place] = result[place - gap]
                place -= gap
            result[place] = item
    return hits
