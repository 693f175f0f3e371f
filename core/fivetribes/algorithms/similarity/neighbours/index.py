"""The remembered rows, laid out for searching. This is never saved: a loaded model makes it again."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from fivetribes.algorithms.similarity.neighbours.distance import Ruler, coarse, doubt
from fivetribes.algorithms.similarity.neighbours.tree import CHILD, END, START, enclose, growing
from fivetribes.algorithms.similarity.neighbours.vectors import BLOCK
from fivetribes.contract.kernels import entry
from fivetribes.contract.pauses import Pauses
from fivetribes.contract.primitives.alignment import aligned

_CELLS_PER_STEP = 1_000_000
_SLOTS = 1 << 15  # rows whose copies are being counted
_MIXER = np.uint64(0x9E37_79B9_7F4A_7C15)


class Index(NamedTuple):
    order: np.ndarray  # the training row at each rank. Of equally near rows, the lower rank wins
    rows: np.ndarray  # the members' values
    blocks: np.ndarray  # block by column by lane, coarse
    halves: np.ndarray  # block by lane: a little under half the sum of their squares
    members: np.ndarray  # ranks, block after block
    starts: np.ndarray  # where each block begins in `members`, and where the last ends
    nodes: np.ndarray  # empty where there is no tree
    pivots: np.ndarray
    boxes: np.ndarray


def scrambled(count: int) -> np.ndarray:
    """A fixed order that hops evenly over the rows, so that ties favour no class of a sorted file."""
    hop = int(count * (math.sqrt(5) - 1) / 2)
    while math.gcd(hop, count) != 1:
        hop += 1
    return np.arange(count) * hop % count


def ranking(columns: np.ndarray, most: int) -> Pauses[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """An index's `order`, the rows by rank, and the ranks that could be among anyone's `most` neighbours."""
    width, count = columns.shape
    order, ranks, rows = scrambled(count), np.empty(count, np.int64), np.empty((count, width))
    ranks[order] = np.arange(count)
    hashes = np.empty(count, np.uint64)
    for first, last in _spans(count, width):
        _scatter(columns, ranks, rows, hashes, first, last)
        yield

    needed, slots = np.empty(count, bool), np.zeros((min(_SLOTS, 1 << count.bit_length()), 3), np.int64)
    for first, last in _spans(count, width):
        _mark_needed(rows, hashes.view(np.int64), most, slots, needed, first, last)
        yield
    return order, rows, np.flatnonzero(needed)


def indexing(
    ruler: Ruler, order: np.ndarray, rows: np.ndarray, needed: np.ndarray, tree: bool
) -> Pauses[Index]:
    """Without a tree, `rows` is used up."""
    members, width = needed.copy(), rows.shape[1]
    if tree:
        nodes, pivots = yield from growing(ruler, rows, members)
        leaves = np.flatnonzero(nodes[:, CHILD] == 0)
        leaves = leaves[nodes[leaves, START].argsort()]
        nodes[leaves, CHILD] = ~np.arange(len(leaves))
        starts = np.append(0, nodes[leaves, END])
    else:
        nodes, pivots = np.empty((0, 4), np.int64), np.empty(0)
        starts = np.append(np.arange(0, len(members), BLOCK), len(members))

    blocks, boxes = (
        aligned(np.float32, len(starts) - 1, width, BLOCK),
        np.empty((len(nodes), width, 2), np.float32),
    )
    halves = np.zeros((len(blocks), BLOCK), np.float32)
    moved = np.empty((len(members), width)) if tree else rows[: len(members)]  # where they only close up
    index = Index(order, moved, blocks, halves, members, starts, nodes, pivots, boxes)
    for first, last in _spans(len(blocks), width * BLOCK):
        _fill_blocks(ruler, rows, index, first, last)
        yield
    for first, last in reversed(list(_spans(len(nodes), width * BLOCK))):
        enclose(nodes, blocks, boxes, first, last)
        yield
    return index


def _spans(count: int, cells_each: int) -> Iterator[tuple[int, int]]:
    size = max(1, _CELLS_PER_STEP // cells_each)
    return ((first, min(first + size, count)) for first in range(0, count, size))


@entry
def _scatter(
    columns: np.ndarray, ranks: np.ndarray, rows: np.ndarray, hashes: np.ndarray, first: int, last: int
) -> None:
    for row in range(first, last):
        rank, mixed = ranks[row], np.uint64(0)
        for column in range(len(columns)):
            rows[rank, column] = value = columns[column, row]
            mixed = (mixed ^ np.float64(value).view(np.uint64)) * _MIXER
            mixed ^= mixed >> np.uint64(32)
        hashes[rank] = mixed * _MIXER


@entry
def _mark_needed(
    rows: np.ndarray,
    hashes: np.ndarray,
    most: int,
    slots: np.ndarray,
    needed: np.ndarray,
    first: int,
    last: int,
) -> None:
    """A row with `most` earlier copies is nobody's neighbour, and would only slow each search near it.

    A slot holds a hash, a rank and the copies seen. Rows that push each other out are merely kept.
    """
    for rank in range(first, last):
        slot = (hashes[rank] >> 40) & (len(slots) - 1)
        same, column = slots[slot, 0] == hashes[rank], 0
        while same and column < rows.shape[1]:
            one, other = rows[rank, column], rows[slots[slot, 1], column]
            same, column = one == other or (math.isnan(one) and math.isnan(other)), column + 1
        slots[slot, 0], slots[slot, 1], slots[slot, 2] = hashes[rank], rank, slots[slot, 2] * same + 1
        needed[rank] = slots[slot, 2] <= most


@entry
def _fill_blocks(ruler: Ruler, rows: np.ndarray, index: Index, first: int, last: int) -> None:
    understated = np.float32((1 - doubt(ruler)) / 2)
    for block in range(first, last):
        start, size = index.starts[block], index.starts[block + 1] - index.starts[block]
        for member in range(start, start + size):
            for column in range(rows.shape[1]):
                index.rows[member, column] = rows[index.members[member], column]
        for column in range(rows.shape[1]):
            for lane in range(size):
                index.blocks[block, column, lane] = coarse(ruler, column, index.rows[start + lane, column])
            for lane in range(size, BLOCK):
                index.blocks[block, column, lane] = math.inf
            for lane in range(BLOCK):
                index.halves[block, lane] += index.blocks[block, column, lane] ** 2 * understated
