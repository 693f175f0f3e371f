"""The training rows as the solvers take them."""

import math
from dataclasses import dataclass, replace

import numpy as np

from fivetribes.algorithms.similarity.svm.linear_steps import project
from fivetribes.algorithms.similarity.svm.space import FURTHEST, Space
from fivetribes.contract.pauses import Pauses
from fivetribes.errors import InputError
from fivetribes.translation import tr

_CELLS_PER_STEP = 2_000_000
_FURTHEST_SINGLE = 100  # float32 then places a point to a hundred-thousandth of the kernel's reach
_LARGEST_VALUE = 1e30  # of the kernel, which is cached as float32


@dataclass(frozen=True, eq=False)
class Examples:
    space: Space
    points: np.ndarray
    rows: np.ndarray  # the points that are learnt from
    y: np.ndarray  # this and the rest go with `rows`
    weights: np.ndarray  # how many rows each stands for
    costs: np.ndarray  # the limit of each one's coefficient


def mean_and_spread(values: np.ndarray, weights: np.ndarray | None) -> tuple[float, float]:
    """Worked out in units in which no square overflows."""
    low, high = float(values.min()), float(values.max())
    if low == high:
        return low, 0.0
    unit = 2.0 ** min(max(math.frexp(max(-low, high))[1], -1000), 1000)
    mean = np.average(values := values / unit, weights=weights)
    return float(mean) * unit, math.sqrt(np.average(np.square(values - mean), weights=weights)) * unit


def measuring(X: np.ndarray, weights: np.ndarray | None) -> Pauses[tuple[np.ndarray, float]]:
    """Each input's mean, and the spread of all the cells taken together."""
    means, spreads = np.empty((2, X.shape[1]))
    unit = 2.0 ** min(max(math.frexp(max(-X.min(), X.max()))[1], -1000), 1000)
    size = max(1, _CELLS_PER_STEP // len(X))
    for first in range(0, X.shape[1], size):
        part = slice(first, first + size)
        means[part] = np.average(block := X[:, part] / unit, axis=0, weights=weights)
        block -= means[part]
        spreads[part] = np.average(np.square(block, out=block), axis=0, weights=weights)
        yield
    return means * unit, math.sqrt(spreads.mean() + means.var()) * unit


def placing(space: Space, X: np.ndarray) -> Pauses[tuple[Space, np.ndarray]]:
    """The rows as points, and the space with the precision that they need."""
    points, furthest, largest = np.empty(X.shape), 0.0, 0.0
    size = max(1, _CELLS_PER_STEP // X.shape[1])
    for first in range(0, len(X), size):
        points[first : first + size] = part = space.points(X[first : first + size])
        furthest = max(furthest, -float(part.min()), float(part.max()))
        largest = max(largest, float(abs(space.with_themselves(part)).max()))
        yield
    if furthest >= FURTHEST or largest > _LARGEST_VALUE:
        raise InputError(
            tr("The inputs are too large for this kernel. Standardise them, or lower gamma or the degree.")
        )
    return space.model_copy(
        update={"single": space.kernel == "rbf" and bool(furthest < _FURTHEST_SINGLE)}
    ), points


def merging(examples: Examples) -> Pauses[Examples]:
    """Make equal rows one, and put them in an order of their own.

    Copies then cost nothing, cannot vouch for each other in calibration, and act exactly as a weight does.
    """
    points, rows, keys = examples.points, examples.rows, np.empty(len(examples.rows))
    project(points, rows, np.random.default_rng(0).uniform(1, 2, points.shape[1] + 1), keys)
    keys += examples.y * math.pi
    yield
    order = np.argsort(keys)
    yield
    rows, y = rows[order], examples.y[order]
    repeats = 1 + np.flatnonzero((np.diff(keys[order]) == 0) & (y[1:] == y[:-1]))
    fresh, size = np.ones(len(rows), bool), max(1, _CELLS_PER_STEP // points.shape[1])
    for first in range(0, len(repeats), size):
        part = repeats[first : first + size]
        fresh[part] = (points[rows[part]] != points[rows[part - 1]]).any(axis=1)
        yield
    starts = np.flatnonzero(fresh)
    weights, costs = (np.add.reduceat(each[order], starts) for each in (examples.weights, examples.costs))
    return replace(
        examples, rows=np.minimum.reduceat(rows, starts), y=y[starts], weights=weights, costs=costs
    )
