"""Sums for kernels, and for results that BLAS would round differently on more threads."""

import numpy as np

from fivetribes.contract.kernels import kernel


@kernel(_nrt=False, no_cfunc_wrapper=True, fastmath={"reassoc", "contract"})
def dot(one: np.ndarray, other: np.ndarray) -> float:
    total = 0.0
    for row in range(len(one)):
        total += one[row] * other[row]
    return total
