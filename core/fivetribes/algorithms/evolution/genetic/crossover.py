"""Crossovers. Each gives one child for each row of `mothers` and `fathers`. Real genes lie from 0 to 1."""

from collections.abc import Callable

import numpy as np

from fivetribes.algorithms.evolution.genetic import gene_kernels, order_kernels
from fivetribes.contract.primitives.dice import seed_from

Crossover = Callable[[np.ndarray, np.ndarray, np.random.Generator], np.ndarray]


def one_point(mothers: np.ndarray, fathers: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The mother's genes up to a cut, and the father's after it."""
    count, size = mothers.shape
    return np.where(np.arange(size) < rng.integers(1, max(size, 2), (count, 1)), mothers, fathers)


def two_point(mothers: np.ndarray, fathers: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The father's genes between two cuts."""
    count, size = mothers.shape
    starts, ends = two_places(count, size + 1, rng)
    places = np.arange(size)
    return np.where((starts[:, None] <= places) & (places < ends[:, None]), fathers, mothers)


def uniform(mothers: np.ndarray, fathers: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Each gene from either parent."""
    return _bred(gene_kernels.uniform, mothers, fathers, seed_from(rng))


def blend(mothers: np.ndarray, fathers: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """BLX-0.5: each gene anywhere between the parents', or up to half that distance beyond."""
    return _bred(gene_kernels.blend, mothers, fathers, seed_from(rng))


def line(mothers: np.ndarray, fathers: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A point on the line through the parents, so that the child can follow a slanting valley."""
    return _bred(gene_kernels.line, mothers, fathers, seed_from(rng))


def differential(mothers: np.ndarray, fathers: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Towards the father, plus the gap between two other parents: such gaps lie along a curving valley."""
    return _bred(gene_kernels.differential, mothers, fathers, seed_from(rng))


def simulated_binary(mothers: np.ndarray, fathers: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """SBX: each gene near that of either parent, and the nearer the more they agree."""
    return _bred(gene_kernels.simulated_binary, mothers, fathers, seed_from(rng))


def mixed(mothers: np.ndarray, fathers: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Half the children by uniform, and a quarter each by differential and line."""
    return _bred(gene_kernels.mixed, mothers, fathers, seed_from(rng))


def order(mothers: np.ndarray, fathers: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """OX: a stretch of the mother stays in place, and the rest follow it in the father's order."""
    return _round_a_stretch(order_kernels.order, mothers, fathers, rng)


def partially_mapped(mothers: np.ndarray, fathers: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """PMX: a stretch of the mother stays in place, and the rest keep the father's places where they can."""
    return _round_a_stretch(order_kernels.partially_mapped, mothers, fathers, rng)


def two_places(count: int, end: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Pairs of different numbers below `end`, the lower first."""
    one, other = rng.integers(end, size=count), rng.integers(end - 1, size=count)
    other += other >= one
    return np.minimum(one, other), np.maximum(one, other)


def _round_a_stretch(
    kernel: Callable[..., None], mothers: np.ndarray, fathers: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    count, size = mothers.shape
    return _bred(kernel, mothers, fathers, *two_places(count, size + 1, rng), np.empty(size, np.int64))


def _bred(kernel: Callable[..., None], mothers: np.ndarray, fathers: np.ndarray, *more: object) -> np.ndarray:
    children = np.empty_like(mothers)
    kernel(mothers, fathers, children, *more)
    return children
