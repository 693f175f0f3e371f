"""Measuring and scoring. Each takes `X` as `flat` lays it out, and scores are classes by rows."""

from typing import Any

import numpy as np

from fivetribes.contract.kernels import entry, inlined, kernel
from fivetribes.contract.primitives.lanes import (
    LANES,
    filled,
    if_equal,
    if_less,
    load,
    prefetch,
    store,
    total,
)

COLUMNS_AT_ONCE = 16  # so that the processor can keep track of them all as it fetches ahead
_BLOCK = 1024  # rows, so that what is worked on stays in the cache
_FURTHEST, _DEAREST = 1e100, 1e250  # in a column's units, and of one input: squares and sums stay finite


@kernel
def add_moments(
    cells: np.ndarray,
    steps: tuple[int, int],
    y: np.ndarray,
    weights: np.ndarray,
    columns: np.ndarray,
    origins: np.ndarray,
    scales: np.ndarray,
    moments: np.ndarray,
) -> None:
    """`moments` is columns by classes by (weight, mean, squares), of (x - origin) * scale."""
    classes = moments.shape[1]
    block = max(_BLOCK, LANES * classes)
    starts, places = np.empty(classes + 1, np.int64), np.empty(2 * block, np.uint64)
    own, known, values = np.empty(2 * block), np.empty(2 * block), np.empty(2 * block)
    for first in range(0, len(y), block):
        _by_class(y[first : first + block], weights[first:], steps[0], starts, places, own)
        for at in range(len(columns)):
            column = cells[first * steps[0] + columns[at] * steps[1] :]
            coming = first * steps[0] + columns[at + 1 if at + 1 < len(columns) else at] * steps[1]
            for code in range(classes):
                start, end = starts[code], starts[code + 1]
                for slot in range(start, end, LANES):
                    prefetch(cells, (coming + slot,))
                    for lane in range(LANES):
                        values[np.uint64(slot + lane)] = column[places[np.uint64(slot + lane)]]
                weight, mean, squares = _moments(values, own, known, start, end, origins[at], scales[at])
                if weight > 0:  # joined as by Chan, Golub and LeVeque (1979)
                    before, shift = moments[at, code, 0], mean - moments[at, code, 1]
                    share = weight / (before + weight)
                    moments[at, code, 0] += weight
                    moments[at, code, 1] += shift * share
                    moments[at, code, 2] += squares + shift * shift * before * share


@inlined
def _by_class(
    y: np.ndarray, weights: np.ndarray, down: int, starts: np.ndarray, places: np.ndarray, own: np.ndarray
) -> None:
    """Each row's place in a column and its weight, class after class. Weightless rows fill up the lanes."""
    for code in range(len(starts)):
        starts[code] = 0
    for code in y:
        starts[code] += 1
    end = 0
    for code in range(len(starts)):
        starts[code], end = end + starts[code], end + -(-starts[code] // LANES) * LANES
        for slot in range(starts[code], end):
            places[slot], own[slot] = 0, 0.0
    for row in range(len(y) - 1, -1, -1):
        slot = starts[y[row]] = starts[y[row]] - 1
        places[slot], own[slot] = row * down, weights[row]


@inlined
def _moments(
    values: np.ndarray,
    weights: np.ndarray,
    known: np.ndarray,
    start: int,
    end: int,
    origin: float,
    scale: float,
) -> tuple[float, float, float]:
    """Their weight, their mean, and their squares about it. Gaps have no weight."""
    masses, sums, squares = filled(0.0), filled(0.0), filled(0.0)
    for slot in range(start, end, LANES):
        value = (load(values, (slot,)) - origin) * scale
        weight = if_equal(value, value, load(weights, (slot,)), 0.0)
        value = if_less(value, _FURTHEST, value, _FURTHEST)
        value = if_less(value, -_FURTHEST, -_FURTHEST, value)
        store(values, (slot,), value)
        store(known, (slot,), weight)
        masses += weight
        sums += weight * value
    mass = total(masses)
    mean = total(sums) / mass
    for slot in range(start, end, LANES):
        away = load(values, (slot,)) - mean
        squares += load(known, (slot,)) * away * away
    return mass, mean, total(squares)


@inlined
def _read(cells: np.ndarray, start: int, down: int, size: int, spare: np.ndarray) -> Any:
    """`size` rows of one column. The lanes after them mean nothing."""
    if down == 1 and size == LANES:
        prefetch(cells, (start + 4 * LANES,))
        return load(cells, (start,))
    for lane in range(size):
        spare[lane] = cells[start + lane * down]
    return load(spare, (0,))


@entry
def add_bells(
    cells: np.ndarray,
    steps: tuple[int, int],
    columns: np.ndarray,
    origins: np.ndarray,
    scales: np.ndarray,
    means: np.ndarray,
    narrowness: np.ndarray,
    logs: np.ndarray,
    tile: np.ndarray,
    scores: np.ndarray,
) -> None:
    """The log of each class's normal density, less a constant. `tile` is room for columns and one spare."""
    spare, rows = tile[-1], scores.shape[1]
    for left in range(0, len(columns), COLUMNS_AT_ONCE):
        right = min(left + COLUMNS_AT_ONCE, len(columns))
        for first in range(0, rows, LANES):
            size = min(LANES, rows - first)
            for at in range(left, right):
                values = _read(cells, first * steps[0] + columns[at] * steps[1], steps[0], size, spare)
                store(tile, (at - left, 0), (values - origins[at]) * scales[at])
            for code in range(len(scores)):
                costs = filled(0.0)
                for at in range(left, right):
                    away = load(tile, (at - left, 0)) - means[np.uint64(at), code]
                    cost = away * away * narrowness[np.uint64(at), code] + logs[np.uint64(at), code]
                    costs += if_equal(cost, cost, if_less(cost, _DEAREST, cost, _DEAREST), 0.0)
                store(spare, (0,), costs)
                for lane in range(size):
                    scores[code, np.uint64(first + lane)] -= spare[lane]


@kernel
def take_best(scores: np.ndarray, best: np.ndarray) -> None:
    """Note each row's class with the highest score, and take that score off them all."""
    highest = np.empty(_BLOCK)
    for first in range(0, len(best), _BLOCK):
        leaders = best[first : first + _BLOCK]
        for row in range(len(leaders)):
            highest[row], leaders[row] = -np.inf, 0
        for code in range(len(scores)):
            own = scores[code][first:]
            for row in range(len(leaders)):
                leaders[row] = code if own[row] > highest[row] else leaders[row]
                highest[row] = own[row] if own[row] > highest[row] else highest[row]
        for code in range(len(scores)):
            own = scores[code][first:]
            for row in range(len(leaders)):
                own[row] -= highest[row]
