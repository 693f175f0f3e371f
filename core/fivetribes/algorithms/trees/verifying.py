"""What a tree from a file must meet before a kernel or a view sees it."""

from collections.abc import Sequence

import numpy as np

from fivetribes.algorithms.trees.layout import (
    COUNT,
    EVERY_BRANCH,
    NO_BRANCH,
    NODE,
    ROUTE,
    SURROGATE,
    Arrays,
    ranges,
)
from fivetribes.contract.model import Feature
from fivetribes.contract.soundness import are_lists, are_runs, finite, point_back, require, within

_ROUNDING = 1.001


def verify_tree(tree: Arrays, features: Sequence[Feature], classes: int) -> None:
    typed = all(map(are_lists, (NODE, COUNT, ROUTE, SURROGATE), tree))
    require(typed and len(tree.nodes), "its tree has arrays of the wrong shape or type")
    require(_is_level_by_level(tree.nodes), "its nodes do not form a tree")
    require(_has_sound_tests(tree, features), "its tree names columns, values or branches that do not exist")
    require(_has_sound_tallies(tree, classes), "its tree has impossible classes or counts")


def _is_level_by_level(nodes: np.ndarray) -> bool:
    """This leaves no room for a cycle, a shared child or a node that cannot be reached."""
    branches, parent, depth = nodes["branches"].astype(np.int64), nodes["parent"], nodes["depth"]
    return (
        within(branches, 0, len(nodes))
        and branches.sum() == len(nodes) - 1
        and point_back(parent)
        and np.array_equal(parent[1:], np.repeat(np.arange(len(nodes)), branches))
        and ((nodes["first_child"] == 1 + branches.cumsum() - branches) | (branches == 0)).all().item()
        and np.array_equal(depth, np.append(0, depth[parent[1:]] + 1))
    )


def _has_sound_tests(tree: Arrays, features: Sequence[Feature]) -> bool:
    nodes, branches = tree.nodes, tree.nodes["branches"]
    values = np.array([-1 if each.categories is None else len(each.categories) for each in features])
    two_way = ~np.isnan(nodes["threshold"]) | (nodes["surrogates_size"] > 0)
    return (
        within(nodes["column"], -1, len(features))
        and within(nodes["fallback"], EVERY_BRANCH, np.maximum(branches, 1))
        and within(nodes["merged"], 0, np.inf)
        and np.isin(branches[two_way], (0, 2)).all().item()
        and are_runs(nodes["surrogates_start"], nodes["surrogates_size"], tree.surrogates)
        and within(tree.surrogates["flipped"], 0, 2)
        and _are_answerable(nodes, branches, tree.routes, values)
        and _are_answerable(tree.surrogates, np.full(len(tree.surrogates), 2), tree.routes, values)
    )


def _are_answerable(tests: np.ndarray, branches: np.ndarray, routes: np.ndarray, values: np.ndarray) -> bool:
    """`values` has each column's number of categories, or -1 for a number."""
    used = branches > 0
    column, starts, sizes = (tests[field][used] for field in ("column", "routes_start", "routes_size"))
    if not (within(column, 0, len(values)) and are_runs(starts, sizes, routes)):
        return False
    coded, listed = values[column] >= 0, routes[ranges(starts, sizes)]
    return (
        np.array_equal(coded, np.isnan(tests["threshold"][used]))
        and np.array_equal(coded, sizes > 0)
        and within(listed["code"], 0, np.repeat(values[column], sizes))
        and within(listed["branch"], NO_BRANCH, np.repeat(branches[used], sizes))
    )


def _has_sound_tallies(tree: Arrays, classes: int) -> bool:
    nodes, weight = tree.nodes, tree.nodes["weight"]
    return (
        are_runs(nodes["counts_start"], nodes["counts_size"], tree.counts)
        and within(tree.counts["label"], 0, classes)
        and within(tree.counts["weight"], 0, np.inf)
        and (within(nodes["prediction"], 0, classes) if classes else finite(nodes["prediction"]))
        and 0 < weight[0] < np.inf
        and within(weight[1:] / _ROUNDING, 0, weight[nodes["parent"][1:]])
        and not (nodes["error"] < 0).any()
    )
