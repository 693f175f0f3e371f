"""Points in blocks of near neighbours, each with a box round it, so that a search can skip most blocks."""

from typing import Any, NamedTuple

import numpy as np

from fivetribes.algorithms.clustering.sweeps import WORK_PER_STEP
from fivetribes.contract.kernels import entry, inlined, inner
from fivetribes.contract.pauses import Pauses
from fivetribes.contract.primitives.lanes import LANES, filled, if_less, load, not_less, store

BLOCK = 32  # whatever the processor's lanes, since it has a say in ties
_FEWEST_SORTED = 1000  # points; with fewer, sorting costs more than it saves
_SAMPLED = 16  # points that choose the column to split by


class Blocks(NamedTuple):
    """A point's slot is its block times BLOCK plus its lane. An empty slot is infinitely far away."""

    cells: np.ndarray  # blocks by columns by lanes
    lows: np.ndarray  # the boxes' corners, laid out as if each block were a point
    highs: np.ndarray


def blocking(places: np.ndarray, points: np.ndarray) -> Pauses[tuple[Blocks, np.ndarray]]:
    """Blocks of these rows of `places`, and the row in each slot. The order is that of a k-d tree."""
    order, keys, width = points.copy(), np.empty(len(points)), places.shape[1]
    count = -(-len(order) // BLOCK)
    span = BLOCK << (count - 1).bit_length() if len(order) >= _FEWEST_SORTED and width else BLOCK
    while True:
        _halve(places, order, keys, span)
        yield
        if (span := span // 2) <= BLOCK:
            break
    boxes = np.full((2, -(-count // BLOCK), max(1, width), BLOCK), np.inf)
    blocks = Blocks(np.zeros((count, max(1, width), BLOCK)), *boxes)
    size = 1 + WORK_PER_STEP // (8 * blocks.cells[0].size)
    for first in range(0, count, size):
        _fill(blocks, places, order, first, min(count, first + size))
        yield
    return blocks, order


@entry
def _halve(places: np.ndarray, order: np.ndarray, keys: np.ndarray, span: int) -> None:
    """Part each `span` points at their middle, along the column in which they are widest."""
    for first in range(0, len(order) - span // 2 if span > BLOCK else 0, span):
        end, chosen, widest = min(len(order), first + span), 0, 0.0
        for column in range(places.shape[1]):
            sum_, squares = 0.0, 0.0
            for sample in range(_SAMPLED):
                at = first + sample * (end - first) // _SAMPLED
                apart = places[order[at], column] - places[order[first], column]
                sum_, squares = sum_ + apart, squares + apart * apart
            spread = squares - sum_ * sum_ / _SAMPLED
            if spread > widest:
                chosen, widest = column, spread
        for at in range(first, end):
            keys[at] = places[order[at], chosen]
        low, high, middle, draw = first, end - 1, first + span // 2, first
        while low < high:  # Hoare's selection, with scattered pivots
            draw = (draw * 48271 + 12345) % 2147483647
            pivot, left, right = keys[low + draw % (high - low)], low, high
            while left <= right:
                while keys[left] < pivot:
                    left += 1
                while keys[right] > pivot:
                    right -= 1
                if left <= right:
                    keys[left], keys[right] = keys[right], keys[left]
                    order[left], order[right] = order[right], order[left]
                    left, right = left + 1, right - 1
            if right < middle:
                low = left
            if middle < left:
                high = right


@entry
def _fill(blocks: Blocks, places: np.ndarray, order: np.ndarray, first: int, end: int) -> None:
    for block in range(first, end):
        for lane in range(BLOCK):
            slot = block * BLOCK + lane
            if slot < len(order):
                for column in range(places.shape[1]):
                    blocks.cells[block, column, lane] = places[order[slot], column]
            else:
                blocks.cells[block, 0, lane] = np.inf
        fit_box(blocks, block)


@inner
def fit_box(blocks: Blocks, block: int) -> None:
    cells = blocks.cells
    for column in range(cells.shape[1]):
        low, high = np.inf, -np.inf
        for lane in range(BLOCK):
            value, there = cells[block, column, lane], cells[block, 0, lane] < np.inf
            low, high = value if there & (value < low) else low, value if there & (value > high) else high
        blocks.lows[block // BLOCK, column, block % BLOCK] = low
        blocks.highs[block // BLOCK, column, block % BLOCK] = high


@inlined
def remove(blocks: Blocks, slot: int) -> None:
    blocks.cells[slot // BLOCK, 0, slot % BLOCK] = np.inf
    fit_box(blocks, slot // BLOCK)


@inlined
def read(blocks: Blocks, slot: int, point: np.ndarray) -> None:
    for column in range(len(point)):
        point[column] = blocks.cells[slot // BLOCK, column, slot % BLOCK]


@inlined
def distances(blocks: Blocks, block: int, lane: int, point: np.ndarray, manhattan: bool) -> Any:
    """To a block's points from this lane on. Straight lines are left squared."""
    sums = filled(0.0)
    for column in range(len(point)):
        apart = load(blocks.cells, (block, column, lane)) - point[column]
        sums = sums + if_less(apart, 0.0, apart * -1.0, apart) if manhattan else sums + apart * apart
    return sums


@inner
def measure_boxes(blocks: Blocks, point: np.ndarray, manhattan: bool, gaps: np.ndarray) -> None:
    """No point of a block is nearer than its gap."""
    for first in range(0, len(blocks.cells), LANES):
        sums = filled(0.0)
        for column in range(len(point)):
            at, value = (first // BLOCK, column, first % BLOCK), filled(point[column])
            low, high = load(blocks.lows, at), load(blocks.highs, at)
            apart = if_less(value, low, low, if_less(high, value, high, value)) - value
            sums = sums + if_less(apart, 0.0, apart * -1.0, apart) if manhattan else sums + apart * apart
        store(gaps, (first,), sums)


@inlined
def where_less(a: Any, b: Any) -> int:
    """A bit for each such lane."""
    return not_less(a, b) ^ (2**LANES - 1)


@inlined
def length(measured: float, manhattan: bool, cosine: bool) -> float:
    """The distance that one of `distances` stands for."""
    return measured if manhattan else measured / 2 if cosine else np.sqrt(measured)
