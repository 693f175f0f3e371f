"""One pass of EM over some rows. It works on a block at a time, so memberships are never all held."""

import math
from typing import Any

import numpy as np

from fivetribes.contract.kernels import entry, inlined, inner
from fivetribes.contract.primitives.lanes import (
    LANES,
    as_exponent,
    filled,
    if_less,
    load,
    store,
    total,
)

BLOCK = 256  # rows
TOGETHER = 4  # columns whose products are summed at once
FROM_LABELS, LEARN, PLACE = range(3)
_LOWEST = -300.0  # a chance below e to this counts as none, since far smaller numbers are slow
_WHOLE = 1.5 * 2**52 + 1023  # adding it rounds a number, and leaves it in the low bits as an exponent
_SERIES = tuple(1 / math.factorial(power) for power in range(12, -1, -1))


@inlined
def _exp(x: Any) -> Any:
    """2ⁿ exp(x - n ln 2), for x up to 0."""
    rounded = if_less(x, _LOWEST, _LOWEST, x) * (1 / math.log(2)) + _WHOLE
    rest, series = x - (rounded - _WHOLE) * math.log(2), filled(0.0)
    for coefficient in _SERIES:
        series = series * rest + coefficient
    return if_less(x, _LOWEST, 0.0, series * as_exponent(rounded))


@inlined
def _squared_length(gaps: np.ndarray, whiteners: np.ndarray, cluster: int, width: int) -> Any:
    """Of the gaps in the first lanes, in units of the cluster's own spread: Mahalanobis's distance."""
    squares = filled(0.0)
    if whiteners.shape[1] == 1:
        for column in range(width):
            whitened = load(gaps, (column, 0)) * whiteners[cluster, 0, column]
            squares += whitened * whitened
        return squares
    for last in range(width - 1, -1, -3):  # three at a time, to spare loads
        first, middle = np.uint64(max(last - 2, 0)), np.uint64(max(last - 1, 0))
        a, b, c = filled(0.0), filled(0.0), filled(0.0)
        for column in range(last + 1):
            gap = load(gaps, (column, 0))
            a += gap * whiteners[cluster, first, column]
            b += gap * whiteners[cluster, middle, column]
            c += gap * whiteners[cluster, np.uint64(last), column]
        squares += a * a * np.float64(last > 1) + b * b * np.float64(last > 0) + c * c
    return squares


@inner
def _expect(
    columns: np.ndarray,
    means: np.ndarray,
    whiteners: np.ndarray,
    heights: np.ndarray,
    row: int,
    at: int,
    gaps: np.ndarray,
    chances: np.ndarray,
) -> None:
    """For the lanes from `row`: each cluster's density over the highest, then their sum, that and whose."""
    count, width = means.shape
    highest, likeliest, together = filled(-np.inf), filled(0.0), filled(0.0)
    for cluster in range(count):
        for column in range(width):
            store(gaps, (column, 0), load(columns, (column, row)) - means[cluster, column])
        squares = _squared_length(gaps, whiteners, cluster, width)
        logs = if_less(squares, 1e300, squares, 1e300) * -0.5 + heights[cluster]
        store(chances, (cluster, at), logs)
        likeliest = if_less(highest, logs, cluster, likeliest)
        highest = if_less(highest, logs, logs, highest)
    for cluster in range(count):
        density = _exp(load(chances, (cluster, at)) - highest)
        store(chances, (cluster, at), density)
        together += density
    store(chances, (count, at), together)
    store(chances, (count + 1, at), highest)
    store(chances, (count + 2, at), likeliest)


@inner
def _add_moments(
    columns: np.ndarray,
    means: np.ndarray,
    first: int,
    size: int,
    gaps: np.ndarray,
    chances: np.ndarray,
    moments: np.ndarray,
) -> None:
    """Sum each cluster's share of the rows, of their gaps from its mean, and of the products of those."""
    count, width = means.shape
    for cluster in range(count):
        mass = filled(0.0)
        for at in range(0, size, LANES):
            share = load(chances, (cluster, at)) * load(chances, (count, at))
            store(chances, (cluster, at), share)
            mass += share
        moments[cluster, 0, 0] += total(mass)
        for column in range(width):
            sums, squares = filled(0.0), filled(0.0)
            for at in range(0, size, LANES):
                gap = load(columns, (column, first + at)) - means[cluster, column]
                shared = gap * load(chances, (cluster, at))
                store(gaps, (column, at), gap)
                store(gaps, (width + (width - 1 - column) % TOGETHER, at), shared)
                sums += shared
                squares += shared * gap
            moments[cluster, 1, column] += total(sums)
            moments[cluster, 2, column] += total(squares)
            if moments.shape[1] > 3 and (width - 1 - column) % TOGETHER == 0:
                _add_products(gaps, column, size, moments[cluster, 2:])


@inlined
def _add_products(gaps: np.ndarray, last: int, size: int, products: np.ndarray) -> None:
    """Of four columns with each before them. `gaps` ends with their shared gaps, from the `last` back."""
    shared = len(gaps) - TOGETHER
    for other in range(last):
        a, b, c, d = filled(0.0), filled(0.0), filled(0.0), filled(0.0)
        for at in range(0, size, LANES):
            gap = load(gaps, (other, at))
            a += gap * load(gaps, (shared, at))
            b += gap * load(gaps, (shared + 1, at))
            c += gap * load(gaps, (shared + 2, at))
            d += gap * load(gaps, (shared + 3, at))
        for back, product in enumerate((total(a), total(b), total(c), total(d))):
            if other < last - back:
                products[np.uint64(last - back), other] += product


@entry
def em_pass(
    task: int,
    columns: np.ndarray,
    weights: np.ndarray,
    means: np.ndarray,
    whiteners: np.ndarray,
    heights: np.ndarray,
    labels: np.ndarray,
    memberships: np.ndarray,
    first: int,
    end: int,
    gaps: np.ndarray,
    chances: np.ndarray,
    moments: np.ndarray,
) -> None:
    """Label the rows, unless the labels are given. Then sum their moments, or write their memberships.

    A cluster's moments are its mass, its sums, its squares, and from the second column on each one's
    products with those before. The log-likelihood is added to the entry after the last cluster's.
    """
    count = len(means)
    for start in range(first, end, BLOCK):
        size, likelihood = BLOCK if start + BLOCK < end else end - start, 0.0
        padded = -(-size // LANES) * LANES
        if task == FROM_LABELS:
            for at in range(padded):
                for cluster in range(count):
                    chances[cluster, at] = labels[start + at] == cluster
                chances[count, at] = weights[start + at]
        else:
            for at in range(0, padded, LANES):
                _expect(columns, means, whiteners, heights, start + at, at, gaps, chances)
            for at in range(padded):
                together, weight = chances[count, at], weights[start + at]
                likelihood += weight * (chances[count + 1, at] + np.log(together))
                labels[start + at] = chances[count + 2, at]
                chances[count, at] = weight / together
            moments[count, 0, 0] += likelihood
        if task != PLACE:
            _add_moments(columns, means, start, padded, gaps, chances, moments)
        elif len(memberships):
            for at in range(size):
                for cluster in range(count):
                    memberships[start + at, cluster] = chances[cluster, at] * chances[count, at]
