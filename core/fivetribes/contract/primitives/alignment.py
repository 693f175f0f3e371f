"""Arrays that start on a cache line, since vectors that straddle two are slow to load."""

import math

import numpy as np

CACHE_LINE = 64  # bytes


def aligned(dtype: type, *shape: int) -> np.ndarray:
    """Zeros that have their cache lines to themselves."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    space = np.zeros(size + 2 * CACHE_LINE, np.uint8)
    return space[-space.ctypes.data % CACHE_LINE :][:size].view(dtype).reshape(shape)
