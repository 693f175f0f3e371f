"""One local fit for each query: find its window, weigh the rows in it, and solve for a polynomial.

A polynomial is in the offsets from its query. Its terms are the constant, each input, and then each product
of two, as `pairs` orders them. So its first coefficient is the fitted value.
"""

import numpy as np

from fivetribes.contract.kernels import kernel

_SUMS = {"reassoc", "contract"}
_BLOCK, _BINS = 256, 256
_NARROWEST = 1e-100  # the radius where the nearest rows all lie on the query itself
_NO_WEIGHT = 1e-20
_INDEPENDENT = 1e-11
_MOST_WIDENINGS = 1000


def pairs(inputs: int, degree: int) -> list[tuple[int, int]]:
    return [(a, b) for a in range(inputs) for b in range(a + 1)] if degree == 2 else []


@kernel(inline="always")
def tricube(distance: float) -> float:
    near = max(1 - distance * distance * distance, 0.0)
    return near * near * near


@kernel
def fit_along(
    x: np.ndarray,
    y: np.ndarray,
    weights: np.ndarray,
    ends: np.ndarray,
    stretch: float,
    queries: np.ndarray,
    polynomials: np.ndarray,
    radii: np.ndarray,
    leverages: np.ndarray,
) -> None:
    """For one input, sorted. The window that starts at a row has enough rows when it reaches its `ends`."""
    terms = polynomials.shape[1]
    gram, right = np.empty((terms, terms)), np.empty(terms)
    for query in range(len(queries)):
        at = queries[query]
        if query and at == queries[query - 1]:
            for term in range(terms):
                polynomials[query, term] = polynomials[query - 1, term]
            radii[query], leverages[query] = radii[query - 1], leverages[query - 1]
            continue
        low, high = 0, len(ends) - 1
        while low < high:  # the first window whose middle is not to the left
            middle = (low + high) // 2
            low, high = (middle + 1, high) if ends[middle] - at < at - x[middle] else (low, middle)
        before = max(low - 1, 0)
        radius = min(max(at - x[low], ends[low] - at), max(at - x[before], ends[before] - at))
        radius = max(radius * stretch, _NARROWEST)
        for attempt in range(_MOST_WIDENINGS):
            first, end = _rows_up_to(x, np.nextafter(at - radius, -np.inf)), _rows_up_to(x, at + radius)
            sums = _power_sums(x[first:end], y[first:end], weights[first:end], at, 1 / radius)
            if sums[0] > _NO_WEIGHT:
                break
            radius = _widened(radius, attempt)
        for a in range(terms):
            right[a] = sums[5 + a]
            for b in range(a + 1):
                gram[a, b] = sums[a + b]
        radii[query], leverages[query] = radius, _solve(gram, right, 1, radius, polynomials[query])


@kernel
def fit_around(
    points: np.ndarray,
    y: np.ndarray,
    weights: np.ndarray,
    counts: np.ndarray,
    needed: float,
    stretch: float,
    queries: np.ndarray,
    polynomials: np.ndarray,
    radii: np.ndarray,
    leverages: np.ndarray,
) -> None:
    """For several inputs. `points` is inputs by rows, and a window holds rows that count for `needed`."""
    (inputs, rows), terms = points.shape, polynomials.shape[1]
    gram, right = np.empty((terms, terms)), np.empty(terms)
    squares, spare, bins = np.empty(rows), np.empty((2, rows)), np.empty(_BINS + 1)
    design, weighted = np.empty((terms + 2, _BLOCK)), np.empty(_BLOCK)
    for query in range(len(queries)):
        at = queries[query]
        for row in range(rows):
            squares[row] = 0.0
        for axis in range(inputs):
            line, centre = points[axis], at[axis]
            for row in range(rows):
                squares[row] += (line[row] - centre) ** 2
        radius = max(np.sqrt(_least_holding(squares, counts, needed, spare, bins)) * stretch, _NARROWEST)
        for attempt in range(_MOST_WIDENINGS):
            _products(points, y, weights, squares, at, radius, design, weighted, gram, right)
            if gram[0, 0] > _NO_WEIGHT:
                break
            radius = _widened(radius, attempt)
        radii[query], leverages[query] = radius, _solve(gram, right, inputs, radius, polynomials[query])


@kernel(inline="always")
def _widened(radius: float, attempt: int) -> float:
    """A window has no weight if its rows are all on its rim, or else if they are all outliers."""
    return radius * 1.001 if attempt == 0 else max(2 * radius, 1e-9)


@kernel
def _rows_up_to(x: np.ndarray, value: float) -> int:
    low, high = 0, len(x)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if x[middle] <= value else (low, middle)
    return low


@kernel(fastmath=_SUMS)
def _power_sums(
    x: np.ndarray, y: np.ndarray, weights: np.ndarray, at: float, inverse: float
) -> tuple[float, ...]:
    s0 = s1 = s2 = s3 = s4 = t0 = t1 = t2 = 0.0
    for row in range(len(x)):
        u = (x[row] - at) * inverse
        w0 = weights[row] * tricube(abs(u))
        w1 = w0 * u
        w2 = w1 * u
        s0, s1, s2, s3, s4 = s0 + w0, s1 + w1, s2 + w2, s3 + w2 * u, s4 + w2 * (u * u)
        t0, t1, t2 = t0 + w0 * y[row], t1 + w1 * y[row], t2 + w2 * y[row]
    return s0, s1, s2, s3, s4, t0, t1, t2


@kernel
def _least_holding(
    values: np.ndarray, counts: np.ndarray, needed: float, spare: np.ndarray, bins: np.ndarray
) -> float:
    """The least value up to which the counts reach `needed`. It narrows down to one bin after another."""
    size, low, high = len(values), 0.0, 0.0
    for row in range(size):
        high = max(high, values[row])
    while high - low > 1e-15 * high + _NARROWEST**2:
        scale = _BINS / (high - low)
        for place in range(len(bins)):
            bins[place] = 0.0
        for row in range(size):
            bins[np.uint32((values[row] - low) * scale)] += counts[row]
        chosen = 0
        while chosen < _BINS and bins[chosen] < needed:
            needed, chosen = needed - bins[chosen], chosen + 1
        kept, least, most = 0, high, low
        for row in range(size):
            if np.uint32((values[row] - low) * scale) == chosen:
                least, most = min(least, values[row]), max(most, values[row])
                spare[0, kept], spare[1, kept], kept = values[row], counts[row], kept + 1
        if not kept:  # rounding left `needed` just out of reach
            break
        values, counts, size, low, high = spare[0], spare[1], kept, least, most
    return high


@kernel(fastmath=_SUMS)
def _products(
    points: np.ndarray,
    y: np.ndarray,
    weights: np.ndarray,
    squares: np.ndarray,
    at: np.ndarray,
    radius: float,
    design: np.ndarray,
    weighted: np.ndarray,
    gram: np.ndarray,
    right: np.ndarray,
) -> None:
    """The lower half of the normal equations, summed over blocks of rows that stay in the cache."""
    inputs, terms, inverse = len(points), len(right), 1 / radius
    for a in range(terms):
        right[a] = 0.0
        for b in range(terms):
            gram[a, b] = 0.0
    inside, row, reach = np.empty(_BLOCK, np.uint32), 0, radius * radius
    target, nearness = design[terms], design[terms + 1]
    while row < len(y):
        size = 0
        while row < len(y) and size < _BLOCK:
            inside[size] = row
            size, row = size + (squares[row] < reach), row + 1
        for place in range(size):
            each = inside[place]
            design[0, place], target[place] = 1.0, y[each]
            nearness[place], weighted[place] = squares[each], weights[each]
        for place in range(size):
            nearness[place] = weighted[place] * tricube(np.sqrt(nearness[place]) * inverse)
        term = 1 + inputs
        for a in range(inputs):
            line, offsets, centre = points[a], design[1 + a], at[a]
            for place in range(size):
                offsets[place] = (line[inside[place]] - centre) * inverse
            for b in range(a + 1 if term < terms else 0):
                product, other, term = design[term], design[1 + b], term + 1
                for place in range(size):
                    product[place] = offsets[place] * other[place]
        for a in range(terms):
            total = 0.0
            for place in range(size):
                weighted[place] = nearness[place] * design[a, place]
                total += weighted[place] * target[place]
            right[a] += total
            for b in range(a + 1):
                total = 0.0
                for place in range(size):
                    total += weighted[place] * design[b, place]
                gram[a, b] += total


@kernel
def _solve(gram: np.ndarray, right: np.ndarray, inputs: int, radius: float, polynomial: np.ndarray) -> float:
    """Cholesky's method. A term that the window cannot tell from earlier ones is left at zero.

    It returns the leverage that a row of weight one would have at the query.
    """
    terms, whole, leverage = len(right), gram[0, 0], 0.0
    for a in range(terms):
        pivot, influence = gram[a, a], 1.0 if a == 0 else 0.0
        for b in range(a):
            for c in range(b):
                gram[a, b] -= gram[a, c] * gram[b, c]
            gram[a, b] *= gram[b, b]  # the diagonal holds inverses
            pivot -= gram[a, b] ** 2
            right[a] -= gram[a, b] * right[b]
            influence -= gram[a, b] * polynomial[b]
        gram[a, a] = 1 / np.sqrt(pivot) if pivot > _INDEPENDENT * gram[a, a] + _NO_WEIGHT * whole else 0.0
        right[a], polynomial[a] = right[a] * gram[a, a], influence * gram[a, a]
        leverage += polynomial[a] ** 2
    for a in range(terms - 1, -1, -1):
        for b in range(a + 1, terms):
            right[a] -= gram[b, a] * right[b]
        right[a] *= gram[a, a]
        polynomial[a] = right[a] / (1.0 if a == 0 else radius if a <= inputs else radius * radius)
    return leverage
