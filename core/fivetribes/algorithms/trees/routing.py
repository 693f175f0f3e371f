"""Sending rows down a tree."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from fivetribes.algorithms.trees.layout import EVERY_BRANCH, NO_BRANCH, Arrays, ranges
from fivetribes.contract.kernels import entry, inlined
from fivetribes.contract.threads import parallel_map, thread_count

ANY_DEPTH = 2**31 - 1
_BLOCK = 256
_BATCH = 200_000
_ROWS_PER_THREAD = 10_000


class Arrivals(NamedTuple):
    """`shares[i]` of row `rows[i]` ended at `nodes[i]`."""

    rows: np.ndarray
    nodes: np.ndarray
    shares: np.ndarray


def by_column(X: np.ndarray) -> np.ndarray:
    """Columns by rows, in the one layout that the kernels are compiled for."""
    return np.require(X.T, np.float64, ["C", "W"])


@inlined
def _answer(test: Any, value: float, routes: np.ndarray) -> int:
    """The branch that one test gives a value, or NO_BRANCH for a gap or a category that it never saw."""
    if value != value:
        return NO_BRANCH
    if test.threshold == test.threshold:
        return int(value > test.threshold)
    code, start, size = np.int64(value), np.uint64(test.routes_start), np.uint64(test.routes_size)
    if np.uint64(code) < size and routes[start + np.uint64(code)].code == code:
        return routes[start + np.uint64(code)].branch
    while size > 1:
        half = size >> np.uint64(1)
        start += half * np.uint64(routes[start + half].code <= code)
        size -= half
    return routes[start].branch if routes[start].code == code else NO_BRANCH


@inlined
def branch_for(node: Any, routes: np.ndarray, surrogates: np.ndarray, columns: np.ndarray, row: int) -> int:
    """The branch that a row takes: by the node's test, else by its surrogates, else by its fallback."""
    value = columns[np.uint64(node.column), np.uint64(row)]
    branch = _answer(node, value, routes)
    if branch != NO_BRANCH:
        return branch
    if node.merged and value == value:
        return node.branches - 1
    for index in range(node.surrogates_start, node.surrogates_start + node.surrogates_size):
        test = surrogates[index]
        branch = _answer(test, columns[test.column, row], routes)
        if branch != NO_BRANCH:
            return branch ^ test.flipped
    return node.fallback


@entry
def _descend(
    tree: Arrays, columns: np.ndarray, rows: np.ndarray, at: np.ndarray, deepest: int, moving: np.ndarray
) -> None:
    # A block of rows takes each step together, so that their waits for memory overlap.
    for first in range(0, len(rows), len(moving)):
        count = min(len(moving), len(rows) - first)
        for slot in range(count):
            moving[slot] = first + slot
        while count:
            kept = 0
            for slot in range(count):
                index = moving[slot]
                node, row = tree.nodes[np.uint64(at[index])], rows[index]
                if node.branches == 0 or node.depth >= deepest:
                    continue
                branch = branch_for(node, tree.routes, tree.surrogates, columns, row)
                if branch == EVERY_BRANCH:
                    continue
                at[index] = node.first_child + branch
                moving[kept] = index
                kept += 1
            count = kept


def descend(tree: Arrays, columns: np.ndarray, rows: np.ndarray, at: np.ndarray, deepest: int) -> None:
    """Move each row from its node in `at` to a leaf, to depth `deepest` or to where it must be shared."""
    _descend(tree, columns, rows, at, deepest, np.empty(_BLOCK, np.uint64))


def arrivals(
    tree: Arrays, X: np.ndarray, deepest: int = ANY_DEPTH, start: np.ndarray | None = None
) -> Iterator[Arrivals]:
    """Where the rows end, in batches: a row with gaps can reach every leaf, so they may not fit at once."""
    nodes, columns = tree.nodes, by_column(X)
    start = np.zeros(len(X), np.int64) if start is None else start
    waiting = [Arrivals(np.arange(len(X)), start, np.ones(len(X)))]
    while waiting:
        rows, at, shares = batch = waiting.pop()
        descend(tree, columns, rows, at, deepest)
        branches = nodes["branches"][at]
        if deepest != ANY_DEPTH:
            branches[nodes["depth"][at] >= deepest] = 0
        if not branches.any():
            yield batch
            continue
        yield Arrivals(*(part[branches == 0] for part in batch))
        shared = np.flatnonzero(branches)
        ends = np.cumsum(branches[shared])
        for part in np.split(shared, np.searchsorted(ends, np.arange(_BATCH, ends[-1], _BATCH))):
            children = ranges(nodes["first_child"][at[part]], branches[part])
            source = np.repeat(part, branches[part])
            share = shares[source] * nodes["weight"][children] / nodes["weight"][at[source]]
            waiting.append(Arrivals(rows[source][share > 0], children[share > 0], share[share > 0]))


def _probabilities(tree: Arrays, X: np.ndarray, classes: int, start: np.ndarray) -> np.ndarray:
    """Each row's class shares at its leaf, or the weighted mean of those at its leaves."""
    table = np.zeros((len(X), classes))
    for batch in arrivals(tree, X, start=start):
        _add_class_shares(tree, *batch, table)
    return np.minimum(table, 1, out=table)  # shares can add up to a little more, which scikit-learn refuses


@entry
def _add_class_shares(
    tree: Arrays, rows: np.ndarray, at: np.ndarray, shares: np.ndarray, table: np.ndarray
) -> None:
    for index in range(len(rows)):
        leaf = tree.nodes[at[index]]
        node = leaf if leaf.weight > 0 else tree.nodes[leaf.parent]
        row, scale = table[rows[index]], shares[index] / node.weight
        for count in tree.counts[node.counts_start : node.counts_start + node.counts_size]:
            row[np.uint64(count.label)] += count.weight * scale


def answers(tree: Arrays, X: np.ndarray, classes: int, chances: bool) -> tuple[np.ndarray, np.ndarray | None]:
    """A class code for each row, or a number where there are no classes; and probabilities, if asked."""
    at, rows, columns = np.zeros(len(X), np.int64), np.arange(len(X)), by_column(X)
    threads = max(1, min(thread_count(), len(X) // _ROWS_PER_THREAD))
    parts = [slice(len(X) * part // threads, len(X) * (part + 1) // threads) for part in range(threads)]
    parallel_map(lambda part: descend(tree, columns, rows[part], at[part], ANY_DEPTH), parts)
    predicted = tree.nodes["prediction"][at]
    if not classes:  # regression trees never share rows
        return predicted, None
    table = _probabilities(tree, columns.T, classes, at) if chances else None
    if len(shared := np.flatnonzero(tree.nodes["branches"][at])):
        mixed = _probabilities(tree, X[shared], classes, at[shared]) if table is None else table[shared]
        predicted[shared] = mixed.argmax(axis=1)
    return predicted.astype(np.int64), table
