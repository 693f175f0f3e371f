"""Choosing parents. Each gives `count` positions in `costs`, where lower is better and may be infinite."""

import numpy as np

from fivetribes.contract.kernels import entry
from fivetribes.contract.primitives.dice import chance, seed_from


def tournament(costs: np.ndarray, count: int, rng: np.random.Generator, size: int = 3) -> np.ndarray:
    """Each is the best of `size` that are drawn evenly."""
    winners = np.empty(count, np.int64)
    _hold_tournaments(np.ascontiguousarray(costs, np.float64), size, seed_from(rng), winners)
    return winners


def roulette(costs: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """In proportion to how much better each is than the worst that is allowed."""
    allowed = np.isfinite(costs)
    halves = costs[allowed] / 2  # so that no difference overflows
    slices = np.zeros(len(costs))
    if halves.size:
        margins = halves.max() - halves
        slices[allowed] = margins / margins.max() if margins.any() else 1
    return _spin(slices if slices.any() else slices + 1, count, rng)


def rank(costs: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """In proportion to rank, from 1 for the worst. Those that tie share their ranks."""
    ordered = np.sort(costs)
    better, no_worse = ordered.searchsorted(costs, "left"), ordered.searchsorted(costs, "right")
    return _spin(len(costs) - (better + no_worse - 1) / 2, count, rng)


def _spin(slices: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    edges = slices.cumsum()
    return edges.searchsorted(rng.random(count) * edges[-1], "right")


@entry
def _hold_tournaments(costs: np.ndarray, size: int, seed: int, winners: np.ndarray) -> None:
    for match in range(len(winners)):
        winner = int(chance(seed, match * size) * len(costs))
        for turn in range(1, size):
            rival = int(chance(seed, match * size + turn) * len(costs))
            winner = rival if costs[rival] < costs[winner] else winner
        winners[match] = winner
