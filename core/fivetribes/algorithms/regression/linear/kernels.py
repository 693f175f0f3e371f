"""The loops over a block of rows. Numbers are held densely, and a category as the one term that is 1."""

import numpy as np

from fivetribes.contract.kernels import kernel

_FURTHEST = 1e14  # times the training range; no allowed power of this overflows
_CHUNK = 512  # rows whose numbers stay in the nearest cache


@kernel(fastmath={"contract"})
def expand(
    columns: np.ndarray,
    first: int,
    source: np.ndarray,
    power: np.ndarray,
    centre: np.ndarray,
    spread: np.ndarray,
    fill: np.ndarray,
    numbers: np.ndarray,
) -> None:
    """The constant and the powers of z for the rows from `first`, with each term's `fill` in gaps."""
    count = numbers.shape[1]
    for row in range(count):
        numbers[0, row] = 1.0
    for term in range(1, len(source)):
        x, out, gap = columns[source[term], first : first + count], numbers[term], fill[term]
        scale = 1 / spread[source[term]]
        shift, lower = centre[source[term]] * scale, numbers[term - 1 if power[term] > 1 else 0]
        for row in range(count):
            z = x[row] * scale - shift
            z = _FURTHEST if z > _FURTHEST else z
            z = -_FURTHEST if z < -_FURTHEST else z
            out[row] = z * lower[row] if z == z else gap


@kernel
def look_up(
    columns: np.ndarray,
    first: int,
    source: np.ndarray,
    first_code: np.ndarray,
    slot_of_code: np.ndarray,
    first_unknown: int,
    slots: np.ndarray,
) -> None:
    """Each row's slot for each category. Gaps and unknown levels have one of the category's own."""
    for category in range(len(source)):
        codes, start = columns[source[category], first:], first_code[source[category]]
        size = first_code[source[category] + 1] - start
        for row in range(slots.shape[1]):
            slot = slot_of_code[start + int(codes[row])] if 0 <= codes[row] < size else -1
            slots[category, row] = slot if slot >= 0 else first_unknown + category


@kernel
def gather(effects: np.ndarray, slots: np.ndarray, scores: np.ndarray) -> None:
    for output in range(len(scores)):
        effect, out = effects[output], scores[output]
        for category in range(len(slots)):
            slot = slots[category]
            for row in range(len(out)):
                out[row] += effect[slot[row]]


@kernel
def scatter(values: np.ndarray, slots: np.ndarray, sums: np.ndarray) -> None:
    for output in range(len(values)):
        value, out = values[output], sums[output]
        for category in range(len(slots)):
            slot = slots[category]
            for row in range(len(value)):
                out[slot[row]] += value[row]


@kernel
def count_pairs(weights: np.ndarray, slots: np.ndarray, half: np.ndarray) -> None:
    """The weight of the rows that have each two levels, such that `half` plus its transpose is whole."""
    for one in range(len(slots)):
        for other in range(one + 1):
            share, down, across = 0.5 if one == other else 1.0, slots[one], slots[other]
            for row in range(len(weights)):
                half[down[row], across[row]] += share * weights[row]


@kernel(fastmath={"reassoc", "contract"})
def cross(numbers: np.ndarray, weights: np.ndarray, products: np.ndarray) -> None:
    """ZᵀWZ, in tiles of 3 by 3 that stay in registers.

    With few terms BLAS is several times slower.
    """
    last, weighted = len(numbers) - 1, np.empty((3, _CHUNK))
    u, v, w = weighted[0], weighted[1], weighted[2]
    for start in range(0, len(weights), _CHUNK):
        end = min(start + _CHUNK, len(weights))
        share = weights[start:end]
        for i in range(0, last + 1, 3):
            for offset in range(3):
                term, out = numbers[min(i + offset, last), start:end], weighted[offset]
                for row in range(len(share)):
                    out[row] = term[row] * share[row]
            for j in range(0, i + 1, 3):
                a, b = numbers[j, start:end], numbers[min(j + 1, last), start:end]
                c = numbers[min(j + 2, last), start:end]
                ua = ub = uc = va = vb = vc = wa = wb = wc = 0.0
                for row in range(len(share)):
                    ua, ub, uc = ua + u[row] * a[row], ub + u[row] * b[row], uc + u[row] * c[row]
                    va, vb, vc = va + v[row] * a[row], vb + v[row] * b[row], vc + v[row] * c[row]
                    wa, wb, wc = wa + w[row] * a[row], wb + w[row] * b[row], wc + w[row] * c[row]
                tile = (ua, ub, uc, va, vb, vc, wa, wb, wc)
                for cell in range(9):
                    down, across = i + cell // 3, j + cell % 3
                    if across <= down <= last:
                        products[down, across] += tile[cell]
                        products[across, down] = products[down, across]
