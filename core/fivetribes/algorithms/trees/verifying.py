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
from fivetribes.contract.soundness import are_lists, are_runs, finite, require, within

_ROUNDING, _LEAST_WEIGHT = 1.001, 5e-324


def verify_tree(
    tree: Arrays, features: Sequence[Feature], classes: int, starts: np.ndarray | None = None
) -> None:
    """Many trees may lie end to end. `starts` then has where each one's nodes and routes begin, and end."""
    typed = all(map(are_lists, (NODE, COUNT, ROUTE, SURROGATE), tree))
    starts = np.array([[0, 0], [tree.nodes.size, tree.routes.size]]) if starts is None else starts
    sizes = np.diff(starts, axis=0)
    require(typed and sizes[:, 0].all(), "its tree has arrays of the wrong shape or type")
    owners = np.repeat(np.arange(len(sizes)), sizes[:, 0])
    roots = starts[owners, 0]
    require(_is_level_by_level(tree.nodes, roots, owners), "its nodes do not form a tree")
    nodes, used = tree.nodes.copy(), tree.nodes["branches"] > 0
    room = sizes[owners, 1] - nodes["routes_size"]
    own_routes = within(nodes["routes_start"][used], 0, room[used] + 1)
    nodes["routes_start"] += starts[owners, 1]
    require(
        own_routes and _has_sound_tests(tree._replace(nodes=nodes), features),
        "its tree names columns, values or branches that do not exist",
    )
    require(_has_sound_tallies(tree, roots, classes), "its tree has impossible classes or counts")


def _is_level_by_level(nodes: np.ndarray, roots: np.ndarray, owners: np.ndarray) -> bool:
    """This leaves no room for a cycle, a shared child or a node that cannot be reached."""
    branches, places = nodes["branches"].astype(np.int64), np.arange(len(nodes))
    parent, depth, below = nodes["parent"] + roots, nodes["depth"], places > roots
    first_child = 1 + owners + branches.cumsum() - branches
    return (
        within(branches, 0, len(nodes))
        and branches.sum() == below.sum()
        and within(parent, roots - ~below, places)
        and np.array_equal(parent[below], np.repeat(places, branches))
        and ((nodes["first_child"] + roots == first_child) | (branches == 0)).all().item()
        and np.array_equal(depth, np.where(below, depth[parent] + 1, 0))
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


def _has_sound_tallies(tree: Arrays, roots: np.ndarray, classes: int) -> bool:
    nodes, weight = tree.nodes, tree.nodes["weight"]
    below = nodes["depth"] > 0
    return (
        are_runs(nodes["counts_start"], nodes["counts_size"], tree.counts)
        and within(tree.counts["label"], 0, classes)
        and within(tree.counts["weight"], 0, np.inf)
        and (within(nodes["prediction"], 0, classes) if classes else finite(nodes["prediction"]))
        and within(weight[~below], _LEAST_WEIGHT, np.inf)
        and within(weight[below] / _ROUNDING, 0, weight[(nodes["parent"] + roots)[below]])
        and not (nodes["error"] < 0).any()
    )
