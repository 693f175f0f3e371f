"""The flat arrays that hold a tree. Kernels and models share them."""

from typing import NamedTuple

import numpy as np

NODE = np.dtype(
    [
        # The test. A leaf has no branches, and its other test fields mean nothing.
        ("threshold", "f8"),  # branch 0 is "≤" and branch 1 is ">"; NaN for a test on categories
        ("column", "i4"),
        ("branches", "i4"),
        ("first_child", "i4"),  # a node's children are consecutive
        ("depth", "i4"),  # 0 at the root
        ("routes_start", "i4"),
        ("routes_size", "i4"),
        ("merged", "i4"),  # how many unlisted categories share the last branch; usually 0
        ("surrogates_start", "i4"),
        ("surrogates_size", "i4"),
        ("fallback", "i4"),  # the branch for a row that no test can place, or EVERY_BRANCH
        # The training rows that came here.
        ("weight", "f8"),
        ("error", "f8"),  # as a leaf: the weight misclassified, or the sum of squared errors
        ("prediction", "f8"),  # a class code or a mean; an empty branch repeats its parent's
        ("counts_start", "i8"),
        ("counts_size", "i4"),
        ("parent", "i4"),  # -1 at the root
        ("id", "i8"),  # from the path by which the node was grown
    ],
    align=True,
)
TEST_FIELDS = [
    *("threshold", "column", "branches", "first_child", "merged", "fallback"),
    *("routes_start", "routes_size", "surrogates_start", "surrogates_size"),
]
# A node lists only the classes present, and of a column with many values only those present, so that
# thousands cost little.
COUNT = np.dtype([("label", "i8"), ("weight", "f8")], align=True)
ROUTE = np.dtype([("code", "i4"), ("branch", "i4")], align=True)  # in order of code within a test
SURROGATE = np.dtype(
    [
        ("threshold", "f8"),
        ("column", "i4"),
        ("flipped", "i4"),  # 1 where "≤" means branch 1
        ("routes_start", "i4"),
        ("routes_size", "i4"),
    ],
    align=True,
)

NO_BRANCH = -1  # the route of a category that no training row brought to the test
EVERY_BRANCH = -1  # the row is shared among the branches in proportion to their weight


class Arrays(NamedTuple):
    """A tree as kernels take it. Nodes point into the other three with a start and a size."""

    nodes: np.ndarray
    counts: np.ndarray
    routes: np.ndarray
    surrogates: np.ndarray


def as_bytes(array: np.ndarray) -> np.ndarray:
    """A view to copy through: NumPy copies records a field at a time, which is ten times slower."""
    return array.view(np.uint8)


def ranges(starts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """`arange(start, start + size)` for each pair, joined."""
    ends = np.cumsum(sizes)
    return np.repeat(starts - (ends - sizes), sizes) + np.arange(ends[-1] if len(ends) else 0)


def leaves_added(nodes: np.ndarray) -> np.ndarray:
    """How many more leaves the tree has for each node's split. Empty branches count, even merged ones."""
    return np.where(nodes["branches"] > 0, nodes["branches"] - 1 + np.maximum(nodes["merged"] - 1, 0), 0)
