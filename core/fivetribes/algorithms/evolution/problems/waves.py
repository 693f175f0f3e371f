"""The ripple of the Rastrigin and Ackley functions. The library's sine would take most of a search's time."""

import math

import numpy as np

from fivetribes.contract.kernels import kernel

# Taylor's series of sin(πx), highest power first. Within half a period it is exact to rounding.
_SERIES = tuple((-1) ** k * math.pi ** (2 * k + 1) / math.factorial(2 * k + 1) for k in range(10, -1, -1))


def ripple(x: np.ndarray, bowl: float = 0.0) -> np.ndarray:
    """For each row, the sum of 1 - cos(2πx) + bowl·x²."""
    terms, sums = np.array(x, np.float64, order="C"), np.empty(len(x))
    _ripple(terms.reshape(-1), bowl, terms, sums)
    return sums


@kernel(_nrt=False, fastmath={"reassoc", "contract"})
def _ripple(terms: np.ndarray, bowl: float, rows: np.ndarray, sums: np.ndarray) -> None:
    """`terms` is `rows` laid flat, since a row may be too short for the processor's vectors."""
    for at in range(len(terms)):
        x = terms[at]
        part, series = x - np.rint(x), 0.0
        for coefficient in _SERIES:
            series = series * (part * part) + coefficient
        terms[at] = 2 * (series * part) ** 2 + bowl * x * x
    for row in range(len(rows)):
        total = 0.0
        for at in range(rows.shape[1]):
            total += rows[row, at]
        sums[row] = total
