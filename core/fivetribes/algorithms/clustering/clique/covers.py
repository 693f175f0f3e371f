"""The rows in a unit are those in all of its intervals. Sets of rows are bits, so 64 are tested at once."""

from functools import partial

import numpy as np

from fivetribes.algorithms.clustering.sweeps import sweeping
from fivetribes.contract.clustering import NOISE
from fivetribes.contract.kernels import entry, inlined
from fivetribes.contract.pauses import Pauses
from fivetribes.contract.primitives.bits import count_bits, lowest_bit


def as_bits(truths: np.ndarray) -> np.ndarray:
    words = np.zeros(-(-len(truths) // 64), "<i8")
    packed = np.packbits(truths, bitorder="little")
    words.view(np.uint8)[: len(packed)] = packed
    return words


def counting(
    bits: np.ndarray, units: np.ndarray, weights: np.ndarray | None, among: np.ndarray
) -> Pauses[np.ndarray]:
    """The weight in each unit, of the rows in the set `among`."""
    counts, uneven = np.zeros(len(units)), np.empty(0) if weights is None else weights

    def advance(first: int, end: int, budget: int) -> int:
        return _count(bits, units, uneven, among, np.empty_like(among), counts, first, end, budget)

    yield from sweeping(advance, len(units))
    return counts


def painting(bits: np.ndarray, units: np.ndarray, numbers: np.ndarray, labels: np.ndarray) -> Pauses[None]:
    """Give each unit's number to its rows that have none. The units are of one subspace, so share no row."""
    return sweeping(partial(_paint, bits, units, numbers, labels), len(units))


@entry
def _count(
    bits: np.ndarray,
    units: np.ndarray,
    weights: np.ndarray,
    among: np.ndarray,
    inside: np.ndarray,
    counts: np.ndarray,
    first: int,
    end: int,
    budget: int,
) -> int:
    while first < end and budget > 0:
        rows = _intersect(bits, units[first], among, inside)
        budget -= 10 + len(among) * units.shape[1] // 2 + (2 * rows if len(weights) else 0)
        total = 0.0
        for at in range(len(inside) if len(weights) else 0):
            word = inside[at]
            while word:
                total, word = total + weights[64 * at + lowest_bit(word)], word & word - 1
        counts[first] = total if len(weights) else rows
        first += 1
    return first


@inlined
def _intersect(bits: np.ndarray, unit: np.ndarray, among: np.ndarray, inside: np.ndarray) -> int:
    own, rows = bits[unit[0]], 0
    for at in range(len(among)):
        inside[at] = among[at] & own[at]
    for place in range(1, len(unit)):
        own = bits[unit[place]]
        for at in range(len(among)):
            inside[at] &= own[at]
    for at in range(len(among)):
        rows += count_bits(inside[at])
    return rows


@entry
def _paint(
    bits: np.ndarray,
    units: np.ndarray,
    numbers: np.ndarray,
    labels: np.ndarray,
    first: int,
    end: int,
    budget: int,
) -> int:
    while first < end and budget > 0:
        for at in range(bits.shape[1]):
            word = -1
            for place in range(units.shape[1]):
                word &= bits[units[first, place], at]
            budget -= units.shape[1] + 2 * count_bits(word)
            while word:
                row, word = 64 * at + lowest_bit(word), word & word - 1
                if labels[row] == NOISE:
                    labels[row] = numbers[first]
        first += 1
    return first
