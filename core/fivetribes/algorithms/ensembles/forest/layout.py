"""How a forest is stored: 16 bytes a node, a sixth of what a lone tree takes."""

from typing import NamedTuple

import numpy as np

# A split's `link` is twice the number of its first child, plus the branch that gaps take. Its `test` is a
# threshold, or else names the categories that take the other branch: as bits if the column has few, and
# otherwise as a place in `codes`, which holds how many there are and then each of them in order.
SPLIT = np.dtype([("test", "f8"), ("column", "i4"), ("link", "i4")])
MOST_CATEGORIES_AS_BITS = 52

# The same bytes as a leaf, whose `mixture` is stored with a minus sign so that its `link` is not above zero.
# For a number, `value` is the mean and `mixture` the variance. If a leaf has one class, `value` is that and
# `mixture` is 0. Otherwise they are the start and size of a run of `shares`.
LEAF = np.dtype([("value", "f8"), ("weight", "f4"), ("mixture", "f4")])


class Grove(NamedTuple):
    """Some trees end to end. Each counts from its own starts, and a parent comes before its children."""

    splits: np.ndarray
    leaves: np.ndarray
    starts: np.ndarray  # each tree's first node, share and code, and then the totals
    shares: np.ndarray  # COUNT, with weights that add up to 1 in each leaf
    codes: np.ndarray


def grove_of(nodes: np.ndarray, starts: np.ndarray, shares: np.ndarray, codes: np.ndarray) -> Grove:
    nodes = nodes.reshape(-1)
    return Grove(nodes.view(SPLIT), nodes.view(LEAF), starts, shares, codes)


def as_words(nodes: np.ndarray) -> np.ndarray:
    """How a model holds them. Records would be copied field by field to be saved, doubling the memory."""
    return nodes.view(np.int64).reshape(-1, 2)
