"""What a forest from a file must meet before a kernel or a view sees it."""

import numpy as np

from fivetribes.algorithms.ensembles.forest.layout import MOST_CATEGORIES_AS_BITS, Grove
from fivetribes.algorithms.trees.layout import ranges
from fivetribes.contract.soundness import are_runs, require, within


def verify_tree(tree: Grove, values: np.ndarray, classes: int) -> None:
    """`tree` holds just one, and `values` each column's number of categories."""
    splitting = tree.splits["link"] > 0
    places = np.flatnonzero(splitting)
    splits, leaves = tree.splits.take(places), tree.leaves.take(np.flatnonzero(~splitting))
    require(_is_tree(places, splits["link"] >> 1, len(splitting)), "its nodes do not form trees")
    require(
        _has_sound_tests(splits, tree.codes, values), "its trees name columns or values that do not exist"
    )
    require(_has_sound_leaves(leaves, tree.shares, classes), "its trees have impossible leaves")


def _is_tree(splits: np.ndarray, children: np.ndarray, size: int) -> bool:
    """Each node but the first is the child of just one earlier node."""
    if size != 1 + 2 * len(splits) or not within(children, splits + 1, size - 1):
        return False
    reached = np.zeros(size, bool)
    reached[children] = reached[children + 1] = True
    return bool(reached[1:].all())


def _has_sound_tests(splits: np.ndarray, codes: np.ndarray, values: np.ndarray) -> bool:
    if not within(splits["column"], 0, len(values)) or np.isnan(splits["test"]).any():
        return False
    values = values[splits["column"]]
    tests, values = splits["test"][values > 0], values[values > 0]
    as_bits = values <= MOST_CATEGORIES_AS_BITS
    if not (within(tests[as_bits], 1, 2.0 ** values[as_bits]) and within(tests[~as_bits], 0, len(codes))):
        return False
    starts = tests[~as_bits].astype(np.int64)
    sizes = codes[starts].astype(np.int64)
    return (
        within(sizes, 1, np.inf)
        and are_runs(starts + 1, sizes, codes)
        and within(codes[ranges(starts + 1, sizes)], 0, np.repeat(values[~as_bits], sizes))
    )


def _has_sound_leaves(leaves: np.ndarray, shares: np.ndarray, classes: int) -> bool:
    value, mixture = leaves["value"], -leaves["mixture"]
    if not (within(leaves["weight"], np.finfo(np.float32).tiny, np.inf) and within(mixture, 0, np.inf)):
        return False
    if not classes:
        return within(np.abs(value), 0, 2.001)  # in the forest's unit
    mixed = mixture > 0
    return (
        within(value[~mixed], 0, classes)
        and within(value[mixed], 0, len(shares))
        and within(mixture[mixed], 1, classes + 1)
        and are_runs(value[mixed].astype(np.int64), mixture[mixed].astype(np.int64), shares)
        and within(shares["label"], 0, classes)
        and within(shares["weight"], 0, 1.001)
    )
