"""Mutations, which change `children` in place. Real genes lie from 0 to 1.

`rate` is the chance for each gene, but for each child where that is a permutation.
"""

from collections.abc import Callable

import numpy as np

from fivetribes.algorithms.evolution.genetic import gene_kernels
from fivetribes.algorithms.evolution.genetic.crossover import two_places
from fivetribes.contract.primitives.dice import seed_from

Mutation = Callable[[np.ndarray, float, np.random.Generator], None]


def flip(children: np.ndarray, rate: float, rng: np.random.Generator) -> None:
    children.flat[_struck(children.size, rate, rng)] ^= True


def reset(children: np.ndarray, rate: float, rng: np.random.Generator) -> None:
    """To any value."""
    places = _struck(children.size, rate, rng)
    children.flat[places] = rng.random(len(places))


def gaussian(children: np.ndarray, rate: float, rng: np.random.Generator) -> None:
    """A normal step whose scale is itself drawn, so that some leap to other valleys and others refine."""
    gene_kernels.gaussian(children, float(rate), seed_from(rng))


def swap(children: np.ndarray, rate: float, rng: np.random.Generator) -> None:
    """Two things change places."""
    _rearrange(children, rate, rng, lambda at, i, j: np.where((at == i) | (at == j), i + j - at, at))


def inversion(children: np.ndarray, rate: float, rng: np.random.Generator) -> None:
    """A stretch is reversed."""
    _rearrange(children, rate, rng, lambda at, i, j: np.where((i <= at) & (at <= j), i + j - at, at))


def insertion(children: np.ndarray, rate: float, rng: np.random.Generator) -> None:
    """One thing moves to another place, earlier or later."""

    def source(at: np.ndarray, i: np.ndarray, j: np.ndarray) -> np.ndarray:
        turned = i + (at - i + rng.choice((-1, 1), i.shape)) % (j - i + 1)
        return np.where((i <= at) & (at <= j), turned, at)

    _rearrange(children, rate, rng, source)


def _rearrange(
    children: np.ndarray, rate: float, rng: np.random.Generator, source: Callable[..., np.ndarray]
) -> None:
    """`source` says where each place takes its thing from, given two places."""
    count, size = children.shape
    if size > 1:
        rows = _struck(count, rate, rng)
        first, last = two_places(len(rows), size, rng)
        children[rows] = children[rows[:, None], source(np.arange(size), first[:, None], last[:, None])]


def _struck(total: int, rate: float, rng: np.random.Generator) -> np.ndarray:
    return rng.choice(total, rng.binomial(total, rate), replace=False, shuffle=False)
