"""Sending rows down a forest's trees, and adding up what the leaves say."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from fivetribes.algorithms.ensembles.forest.layout import MOST_CATEGORIES_AS_BITS, Grove
from fivetribes.contract.algorithm import Progress, Steps
from fivetribes.contract.kernels import entry, inlined, inner
from fivetribes.contract.model import Feature
from fivetribes.contract.threads import parallel_map, thread_count

BLOCK = 1024  # rows that stay in the processor's cache while tree after tree is asked about them
_VISITS_PER_THREAD = 30_000  # rows times trees; fewer are not worth starting one
_VISITS_PER_SLICE = 400_000  # by each thread


def category_counts(features: Sequence[Feature]) -> np.ndarray:
    """For each column, with 0 for a number, and then the greatest."""
    counts = [len(feature.categories or ()) for feature in features]
    return np.array([*counts, max(counts, default=0)], np.int64)


def over_blocks(work: Callable[[int, int, int, int], None], rows: int, trees: int) -> Steps[None]:
    """Call `work(first row, last row, first tree, last tree)` on threads. A row meets the trees in order."""
    blocks, span = -(-rows // BLOCK), min(trees, _VISITS_PER_SLICE // max(1, min(rows, BLOCK)))
    threads = max(1, min(thread_count(), blocks, rows * trees // _VISITS_PER_THREAD))
    slices = max(1, -(-rows * span // (_VISITS_PER_SLICE * threads)))
    edges = [min(rows, blocks * part // (slices * threads) * BLOCK) for part in range(slices * threads + 1)]
    for tree in range(0, trees, span):
        for first in range(0, slices * threads, threads):
            if tree or first:
                yield Progress(stage="Predicting")
            parts = [(*edges[first + part :][:2], tree, min(trees, tree + span)) for part in range(threads)]
            parallel_map(lambda part: work(*part), parts)


def new_room() -> np.ndarray:
    """For one thread: a block's rows, their leaves, and two lists of those that are still on their way."""
    return np.empty((4, BLOCK + 1), np.uint32)


@inlined
def _is_named(test: float, value: float, values: int, codes: np.ndarray) -> bool:
    """Whether a test names this category. It never names a gap."""
    code = np.int64(value if (value >= 0) & (value < values) else values)
    if values <= MOST_CATEGORIES_AS_BITS:
        return bool(np.int64(test) >> code & 1)
    start, size = np.int64(test) + 1, np.int64(codes[np.int64(test)])
    while size > 1:
        half = size >> 1
        start += half * (codes[np.uint64(start + half)] <= code)
        size -= half
    return codes[start] == code


@inner
def descend(
    grove: Grove, tree: int, values: np.ndarray, columns: np.ndarray, room: np.ndarray, count: int
) -> None:
    """Find the leaves of the rows in `room`. They take each step together, so their waits overlap."""
    splits, codes = grove.splits[grove.starts[tree, 0] :], grove.codes[grove.starts[tree, 2] :]
    rows, reached, slots, nodes = room[0], room[1], room[2], room[3]
    for slot in range(count):
        slots[slot], nodes[slot], reached[slot] = slot, 0, 0
    count, any_coded = count if splits[0].link > 0 else 0, values[-1] > 0
    while count:
        for index in range(count):
            slot, split = slots[index], splits[nodes[index]]
            column, link = np.uint32(split.column), np.uint32(split.link)
            value = columns[column, rows[slot]]
            if any_coded and values[column]:
                branch = np.uint64(_is_named(split.test, value, values[column], codes)) ^ link
            else:
                branch = np.uint64(value > split.test) | np.uint64(value != value) & link
            nodes[index] = (link >> np.uint64(1)) + (branch & np.uint64(1))
        kept = np.uint64(0)
        for index in range(count):
            slot, child = slots[index], nodes[index]
            slots[kept], nodes[kept], reached[slot] = slot, child, child
            kept += np.uint64(splits[child].link > 0)
        count = int(np.int64(kept))


@inlined
def add_vote(leaf: Any, shares: np.ndarray, of_classes: bool, sums: np.ndarray, row: int) -> None:
    if not of_classes:
        sums[row, 0] += leaf.value
    elif not leaf.mixture:
        sums[row, np.uint64(np.int64(leaf.value))] += 1.0
    else:
        start = np.int64(leaf.value)
        for index in range(start, start - np.int64(leaf.mixture)):
            sums[row, np.uint64(shares[index].label)] += shares[index].weight


@entry
def add_votes(
    grove: Grove, values: np.ndarray, of_classes: bool, columns: np.ndarray, sums: np.ndarray,
    room: np.ndarray, first: int, last: int, first_tree: int, last_tree: int,
) -> None:  # fmt: skip
    for block in range(first, last, BLOCK):
        count = min(BLOCK, last - block)
        for slot in range(count):
            room[0, slot] = block + slot
        for tree in range(first_tree, last_tree):
            descend(grove, tree, values, columns, room, count)
            leaves, shares = grove.leaves[grove.starts[tree, 0] :], grove.shares[grove.starts[tree, 1] :]
            for slot in range(count):
                add_vote(leaves[room[1, slot]], shares, of_classes, sums, room[0, slot])
