"""Friedman's updates: one sweep down a sorted input gives a sum for the hinge at every knot.

A parent's `table` has a line for each input and a slot for each knot. Slot 0 is the hinge at the least value,
which is the input as a straight line. A slot holds the sums below. All but the first are of what the terms so
far leave unexplained, so each new term is taken off once and no sweep is repeated.
"""

import numpy as np

from fivetribes.contract.kernels import kernel
from fivetribes.contract.primitives.sums import dot

WHOLE, SQUARE, WITH_LINE, WITH_TARGET = range(
    4
)  # hinge² about its mean; hinge²; hinge × line; hinge × target
_NEW_LINE = 1e-10  # the share of its square that must be left for it to be more than rounding
_TIE = 1 + 1e-9


@kernel
def place_knots(
    first: int,
    end: int,
    orders: np.ndarray,
    ordered: np.ndarray,
    parent: np.ndarray,
    target: np.ndarray,
    counts: np.ndarray,
    roots: np.ndarray,
    spans: tuple[float, ...],
    ranks: np.ndarray,
    table: np.ndarray,
    used: np.ndarray,
) -> None:
    """`spans` are the rows above the first knot, those between knots, and those kept free at the bottom."""
    start, between, bottom = spans
    rows, total = len(parent), 0.0
    for row in range(rows):
        total += counts[row]
    for line in range(first, end):
        if not used[line]:
            continue
        order, x, slots = orders[line], ordered[line], table[line]
        weight = hinge = square = pull = with_target = mass = area = 0.0
        slot, due, inside, passed, previous, last_count = 1, start, 0.0, 0.0, x[0], 0.0
        for rank in range(rows):
            row, step, previous = order[rank], previous - x[rank], x[rank]
            if square == 0:  # rows tied at the top are one row: a knot among them bends nothing
                inside = min(last_count, 1.0)
            square += step * (2 * hinge + step * weight)
            hinge += step * weight
            with_target += step * pull
            area += step * mass
            if x[rank] == x[rows - 1]:  # the rest add nothing, and in a 0/1 column they are most rows
                break
            count = counts[row] * (parent[row] != 0)
            if (due <= inside or due < inside + count) and square > 0:
                room = passed + max(due - inside, 0.0) + 1 + bottom <= total
                fresh = slot == 1 or x[ranks[line, slot - 1]] > x[rank]
                if room and fresh and slot < len(slots):
                    ranks[line, slot] = rank
                    slots[slot, WHOLE], slots[slot, SQUARE] = square - area**2 / total, square
                    slots[slot, WITH_LINE] = square + (x[rank] - x[rows - 1]) * hinge
                    slots[slot, WITH_TARGET] = with_target
                    slot += 1
                due += between * max(1.0, np.ceil((inside + count - due) / between))
            inside, passed, last_count = inside + count, passed + counts[row], count
            weight += parent[row] ** 2
            pull += parent[row] * target[row]
            mass += parent[row] * roots[row]
        slots[0, WHOLE] = slots[0, SQUARE] = square
        slots[0, WITH_TARGET] = with_target
        ranks[line, 0], used[line] = rank, slot


@kernel(fastmath={"contract"})
def take_off(
    first: int,
    end: int,
    orders: np.ndarray,
    ordered: np.ndarray,
    parent: np.ndarray,
    one: np.ndarray,
    other: np.ndarray,
    shares: tuple[float, ...],
    ranks: np.ndarray,
    table: np.ndarray,
    used: np.ndarray,
) -> None:
    """Two more orthonormal columns have joined the model, and explain `shares` of the target."""
    pulls, found = np.empty((len(parent), 2)), np.empty((table.shape[1], 2))
    for row in range(len(parent)):
        pulls[row, 0], pulls[row, 1] = parent[row] * one[row], parent[row] * other[row]
    for line in range(first, end):
        if not used[line]:
            continue
        order, x, slots = orders[line], ordered[line], table[line]
        pull_a = pull_b = a = b = 0.0
        rank, previous = np.uint32(0), x[0]  # unsigned, so that indexing needs no test for a negative
        for place in range(1, used[line] + 1):
            slot = place if place < used[line] else 0
            while rank <= ranks[line, slot]:
                row, step, previous = order[rank], previous - x[rank], x[rank]
                a, b = a + step * pull_a, b + step * pull_b
                pull_a, pull_b = pull_a + pulls[row, 0], pull_b + pulls[row, 1]
                rank = np.uint32(rank + 1)
            found[slot, 0], found[slot, 1] = a, b
        for slot in range(used[line]):
            a, b = found[slot, 0], found[slot, 1]
            slots[slot, SQUARE] -= a * a + b * b
            slots[slot, WITH_LINE] -= a * found[0, 0] + b * found[0, 1]
            slots[slot, WITH_TARGET] -= a * shares[0] + b * shares[1]


@kernel
def best_slot(
    table: np.ndarray, used: np.ndarray, least_new: float, to_beat: float
) -> tuple[float, int, int]:
    """The greatest fall in squared error, with its line and slot. The line is -1 if none beats `to_beat`."""
    best, best_line, chosen = to_beat, -1, 0
    for line in range(len(used)):
        if not used[line]:
            continue
        slots = table[line]
        is_new = slots[0, SQUARE] > _NEW_LINE * slots[0, WHOLE]
        inverse = 1 / slots[0, SQUARE] if is_new else 0.0
        slope = slots[0, WITH_TARGET] * inverse
        straight = slope * slots[0, WITH_TARGET]
        if straight > best * _TIE:
            best, best_line, chosen = straight, line, 0
        for slot in range(1, used[line]):  # a mirrored pair spans the same as the line and one hinge
            square = slots[slot, SQUARE] - slots[slot, WITH_LINE] ** 2 * inverse
            if square > least_new * slots[slot, WHOLE]:
                gain = straight + (slots[slot, WITH_TARGET] - slots[slot, WITH_LINE] * slope) ** 2 / square
                if gain > best * _TIE:
                    best, best_line, chosen = gain, line, slot
    return best, best_line, chosen


@kernel(fastmath={"contract"})
def remove(direction: np.ndarray, column: np.ndarray) -> float:
    """Take a unit direction out of a column, and say how much of it there was."""
    amount = dot(direction, column)
    for row in range(len(column)):
        column[row] -= amount * direction[row]
    return amount
