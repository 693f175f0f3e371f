"""The inner loop of sequential minimal optimisation, and its cache of kernel rows."""

from typing import Any, NamedTuple

import numpy as np

from fivetribes.algorithms.similarity.svm.dual import shifts
from fivetribes.algorithms.similarity.svm.tiles import TILE, Formula, lean, tile_values

_LOWEST = np.iinfo(np.int64).min
_FLATTEST = 1e-12  # stands in for a curvature that is not above zero
_RECENT = 1 << 40  # added to the time of a cached row that is likely to be wanted again


class Active(NamedTuple):
    """The rows that have not been set aside by shrinking."""

    beta: np.ndarray
    residuals: np.ndarray
    lower: np.ndarray
    upper: np.ndarray
    diagonal: np.ndarray
    rising: np.ndarray
    falling: np.ndarray


class Cache(NamedTuple):
    rows: np.ndarray  # float32, slots by whole tiles
    slots: np.ndarray  # for each active row; -1 if it is not cached
    owners: np.ndarray  # for each slot; -1 if it is empty
    used: np.ndarray  # when each slot was last wanted


@lean
def _position_bits(rows: int) -> int:
    """A position rides in these lowest bits of a value, so that the best is a maximum of integers.

    That is vectorised, and ties go to the later row.
    """
    bits = (1 << 16) - 1
    while bits < rows:
        bits += bits + 1
    return bits


@lean
def _ordered(value: float) -> int:
    """An integer that sorts as the number does."""
    bits: Any = np.float64(value).view(np.int64)
    return bits ^ ((bits >> 63) & ~_LOWEST)


@lean
def _move(active: Active, first: np.ndarray, second: np.ndarray, step: float) -> tuple[int, int]:
    """Update the residuals after a step. Gives the rows that most want to rise and to fall."""
    residuals, rising, falling = active.residuals, active.rising, active.falling
    top = bottom = _LOWEST
    place = _position_bits(len(residuals))
    for t in range(len(residuals)):
        residual = residuals[t] - step * (np.float64(first[t]) - np.float64(second[t]))
        residuals[t] = residual
        top = max(top, _ordered(residual + rising[t]) & ~place | t)
        bottom = max(bottom, _ordered(-residual - falling[t]) & ~place | t)
    return top & place, bottom & place


@lean
def _partner(active: Active, i: int, row: np.ndarray) -> int:
    """The second-order choice of Fan, Chen and Lin: the row with which i gains most, slope² / curvature."""
    residuals, falling, diagonal = active.residuals, active.falling, active.diagonal
    top, own, best = residuals[i] + active.rising[i], diagonal[i], _LOWEST
    place = _position_bits(len(residuals))
    for t in range(len(residuals)):
        slope, curvature = top - residuals[t] - falling[t], own + diagonal[t] - 2 * np.float64(row[t])
        gain = slope * slope / (curvature if curvature > 0 else _FLATTEST)
        bits: Any = np.float64(gain if slope > 0 else -1.0).view(np.int64)
        best = max(best, bits & ~place | t)
    return best & place


@lean
def _fetch(
    formula: Formula, tiles: np.ndarray, cache: Cache, i: int, now: int, point: np.ndarray, values: np.ndarray
) -> bool:
    """Have row i in the cache, in place of the one least likely to be wanted. True if it was not there."""
    missed = cache.slots[i] < 0
    if missed:
        oldest, used = np.iinfo(np.int64).max, cache.used
        for slot in range(len(used)):
            oldest = min(oldest, used[slot] << 20 | slot)
        slot = oldest & (1 << 20) - 1
        if cache.owners[slot] >= 0:
            cache.slots[cache.owners[slot]] = -1
        cache.slots[i], cache.owners[slot] = slot, i
        for column in range(len(point)):
            point[column] = tiles[i // TILE, column, i % TILE]
        for tile in range(len(tiles)):
            tile_values(formula, tiles[tile], point, values)
            part = cache.rows[slot, tile * TILE :]
            for lane in range(TILE):
                part[lane] = values[lane]
    cache.used[cache.slots[i]] = _RECENT + now
    return missed


@lean
def set_shifts(active: Active, epsilon: float) -> None:
    for t in range(len(active.beta)):
        active.rising[t], active.falling[t] = shifts(
            active.beta[t], active.lower[t], active.upper[t], epsilon
        )


@lean
def optimise(
    formula: Formula,
    tiles: np.ndarray,
    active: Active,
    cache: Cache,
    epsilon: float,
    tol: float,
    now: int,
    until: int,
    most_misses: int,
    point: np.ndarray,
    values: np.ndarray,
) -> tuple[int, float, float, float]:
    """Improve one pair after another. Gives the iteration reached, the gain and the two extreme slopes."""
    beta, residuals, lower, upper, diagonal, rising, falling = active
    set_shifts(active, epsilon)
    first = second = cache.rows[0]
    step = gain = 0.0
    while True:
        i, lowest = _move(active, first, second, step)
        top, bottom = residuals[i] + rising[i], residuals[lowest] + falling[lowest]
        if not top - bottom >= tol or now >= until or most_misses <= 0:
            return now, gain, top, bottom
        now += 1
        most_misses -= _fetch(formula, tiles, cache, i, now, point, values)
        first = cache.rows[cache.slots[i]]
        j = _partner(active, i, first)
        most_misses -= _fetch(formula, tiles, cache, j, now, point, values)
        second = cache.rows[cache.slots[j]]

        # βᵢ rises and βⱼ falls by the same step, as far as the peak, a bound, or the kink of |β| at zero.
        slope, curvature = (
            top - residuals[j] - falling[j],
            diagonal[i] + diagonal[j] - 2 * np.float64(first[j]),
        )
        ceiling, floor = 0.0 if beta[i] < 0 else upper[i], 0.0 if beta[j] > 0 else lower[j]
        step = min(slope / (curvature if curvature > 0 else _FLATTEST), ceiling - beta[i], beta[j] - floor)
        beta[i] = ceiling if step == ceiling - beta[i] else beta[i] + step
        beta[j] = floor if step == beta[j] - floor else beta[j] - step
        gain += step * (slope - step * curvature / 2)
        for t in (i, j):
            rising[t], falling[t] = shifts(beta[t], lower[t], upper[t], epsilon)
            if rising[t] != falling[t]:  # at a bound, where it will probably stay
                cache.used[cache.slots[t]] = now


@lean
def narrow(old: Cache, kept: np.ndarray, new: Cache) -> None:
    """Cut the cached rows down to the kept ones. The two caches share memory, and the new one trails."""
    filled = 0
    for slot in range(len(old.owners)):
        if old.owners[slot] >= 0 and old.slots[old.owners[slot]] >= 0:
            owner, source, target = old.slots[old.owners[slot]], old.rows[slot], new.rows[filled]
            for t in range(len(kept)):
                target[t] = source[np.uint64(kept[t])]
            new.slots[owner], new.owners[filled], new.used[filled] = filled, owner, old.used[slot]
            filled += 1
