"""C4.5's pruning: judge each leaf by an upper confidence limit on its error rate.

From the leaves up, a subtree gives way to a leaf, or to its own largest branch ("raising"), if that is not
expected to make more errors. Quinlan, "C4.5: Programs for Machine Learning" (1993), chapter 4.
"""

from collections.abc import Generator, Iterator
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from fivetribes.algorithms.trees.dividing import assign_branches, deal, join_gaps, tally
from fivetribes.algorithms.trees.layout import COUNT, NODE, TEST_FIELDS, Arrays, leaves_added
from fivetribes.algorithms.trees.routing import descend
from fivetribes.algorithms.trees.sorting import ROW_MASK, SLICE_CELLS, Sample
from fivetribes.algorithms.trees.workspace import C45_TIE, Rows, enlarged, new_rows, with_room
from fivetribes.contract.kernels import entry

TALLEST_RAISED = 100  # trying to raise at every link of a longer chain would take cubic time
_LEEWAY = 0.1 + C45_TIE  # in errors, in favour of the smaller tree

_Part = tuple[np.ndarray, np.ndarray]  # members and their weights
_NO_ROWS: _Part = np.empty(0, np.int64), np.empty(0)


class Change(NamedTuple):
    """What is about to happen: the node becomes a leaf, or takes the place of the child that is `raised`."""

    node: int
    raised: int | None = None


class _Subtree(NamedTuple):
    expected: float  # errors on as many unseen rows
    errors: float  # on the training rows
    leaves: int


class _Visit(NamedTuple):
    """A node to prune. Its rows are its own and a share of those that had a gap at its parent."""

    node: int
    own: _Part
    gaps: _Part = _NO_ROWS
    share: float = 0.0
    children_done: bool = False

    def rows(self) -> _Part:
        if not len(self.gaps[0]):
            return self.own
        return np.append(self.own[0], self.gaps[0]), np.append(self.own[1], self.gaps[1] * self.share)


@entry
def expected_errors(weight: float, errors: float, confidence: float, z: float) -> float:
    """Weight times the error rate's upper confidence limit: exact for no errors, Wilson's from one up."""
    if weight <= C45_TIE:
        return 0.0
    at_least_one = max(errors, 1.0)
    if at_least_one + 0.5 < weight:
        rate = (at_least_one + 0.5) / weight
        width = z * np.sqrt(rate * (1 - rate) / weight + z * z / (4 * weight * weight))
        upper = weight * (rate + z * z / (2 * weight) + width) / (1 + z * z / weight)
    else:
        upper = max(weight, at_least_one)
    if errors >= 1:
        return upper
    flawless = weight * (1 - confidence ** (1 / weight))
    return flawless + errors * (upper - flawless)


class ErrorBasedPruner:
    """`tree`, `leaves` and `error` are up to date whenever `changes` is suspended. `tree` is not tidy."""

    def __init__(self, tree: Arrays, sample: Sample, confidence: float, raising: bool) -> None:
        self.tree = tree._replace(nodes=tree.nodes.copy())  # counts are only ever added to, in a longer copy
        self._nodes = nodes = self.tree.nodes
        self._branches, self._first_child = nodes["branches"], nodes["first_child"]
        self._weight, self._error = nodes["weight"], nodes["error"]
        self.leaves, self.error = 1 + int(leaves_added(nodes).sum()), self._error[self._branches == 0].sum()
        self._sample, self._raising = sample, raising
        self._limit = confidence, NormalDist().inv_cdf(1 - confidence)
        self._counts_used = len(tree.counts)
        self._trial = tree._replace(nodes=np.empty(1, NODE), counts=np.empty(len(sample.data.classes), COUNT))
        self._rows = new_rows(len(sample.data), self._branches.max(), len(sample.data.classes))
        self._done: dict[int, _Subtree] = {}
        self._heights = np.zeros(len(nodes), np.int64)
        _measure_heights(nodes, self._heights)

    def changes(self) -> Iterator[Change | None]:
        """Yields each change before making it, and None in between as a chance to stop."""
        stack = [_Visit(0, (self._sample.members, self._sample.weights))] if self._branches[0] else []
        while stack:
            visit = stack.pop()
            node, rows = visit.node, visit.rows()
            if not visit.children_done:
                # Rows are held only where they can be needed, and so not once for every link of a chain.
                stack.append(_Visit(node, rows if self._may_raise(node) else _NO_ROWS, children_done=True))
                stack += self._inner_children(node, *rows)
                yield None
                continue

            first, last = self._first_child[node], self._first_child[node] + self._branches[node]
            parts = {child: self._outcome(child) for child in range(first, last)}
            expected, errors, leaves = map(sum, zip(*parts.values(), strict=True))
            kept = _Subtree(expected, errors, leaves + max(int(self._nodes["merged"][node]) - 1, 0))
            raised = leaf = self._leaf(node)
            sizes = self._weight[first:last].tolist()
            heaviest = max(sizes) - C45_TIE
            largest = first + max(branch for branch, size in enumerate(sizes) if size >= heaviest)
            if self._branches[largest] and self._may_raise(node):
                raised = _Subtree(*(yield from self._pour(largest, rows, keep=False)), parts[largest].leaves)

            if leaf.expected <= min(kept.expected, raised.expected) + _LEEWAY:
                yield Change(node)
                self._branches[node] = 0
                self._account(kept, leaf)
            elif raised.expected <= kept.expected + _LEEWAY:
                yield Change(node, largest)
                self._nodes[TEST_FIELDS][node] = self._nodes[TEST_FIELDS][largest]
                for _ in self._pour(node, rows, keep=True):
                    pass  # half poured, the tree is not fit to be seen
                self._account(kept, raised)
                stack.append(_Visit(node, rows))  # with more rows, it must be pruned again
            else:
                yield None
                self._done[node] = kept

    def _may_raise(self, node: int) -> bool:
        return self._raising and self._heights[node] <= TALLEST_RAISED

    def _outcome(self, node: int) -> _Subtree:
        return self._done.pop(node) if self._branches[node] else self._leaf(node)

    def _leaf(self, node: int) -> _Subtree:
        errors = self._error.item(node)
        return _Subtree(expected_errors(self._weight.item(node), errors, *self._limit), errors, 1)

    def _account(self, old: _Subtree, new: _Subtree) -> None:
        self.leaves += new.leaves - old.leaves
        self.error += new.errors - old.errors

    def _inner_children(self, node: int, members: np.ndarray, weights: np.ndarray) -> list[_Visit]:
        """The children that are not leaves, last first."""
        first = int(self._first_child[node])
        children = (first + self._branches[first : first + self._branches[node]].nonzero()[0][::-1]).tolist()
        if not self._raising or self._heights[node] <= 2:  # these children have nothing to raise
            return [_Visit(child, _NO_ROWS) for child in children]
        at = np.full(len(members), node)
        descend(self.tree, self._sample.columns, members & ROW_MASK, at, int(self._nodes["depth"][node]) + 1)

        def rows_at(place: int) -> _Part:
            rows = (at == place).nonzero()[0]
            return members[rows], weights[rows]

        gaps, weight = rows_at(node), self._weight
        return [_Visit(child, rows_at(child), gaps, weight[child] / weight[node]) for child in children]

    def _pour(self, node: int, part: _Part, keep: bool) -> Generator[None, None, tuple[float, float]]:
        """A subtree's expected and training errors were it given these rows. `keep` gives them to it."""
        size, columns = len(part[0]), self._sample.columns
        rows = self._rows = with_room(self._rows, size, 1)
        rows.members[:size], rows.weights[:size] = part
        rows.waiting[0] = node, 0, size, 0, 0, 0.0
        sums, waiting = np.zeros(2), 1
        while True:
            if keep:
                counts = enlarged(self.tree.counts, self._counts_used + len(rows.totals))
                self.tree = self.tree._replace(counts=counts)
            into, used = (self.tree, self._counts_used) if keep else (self._trial, 0)
            waiting, used, size = _pour_rows(
                self.tree, columns, rows, waiting, into.nodes, into.counts, used, keep, sums, *self._limit
            )
            self._counts_used = used if keep else self._counts_used
            if not waiting:
                return sums.item(0), sums.item(1)
            rows = self._rows = with_room(rows, size, waiting + len(rows.dealt))
            yield


@entry
def _pour_rows(
    tree: Arrays,
    columns: np.ndarray,
    rows: Rows,
    waiting: int,
    into: np.ndarray,
    counts: np.ndarray,
    used: int,
    keep: bool,
    sums: np.ndarray,
    confidence: float,
    z: float,
) -> tuple[int, int, int]:
    """Pour for a slice of time or until an array is full, adding the leaves' errors to `sums`.

    Returns how many nodes still wait, how much of `counts` is in use and the room that the lists need.
    """
    budget, no_targets = SLICE_CELLS, sums[:0]
    while waiting and budget > 0:
        place = rows.waiting[waiting - 1]
        node, room = tree.nodes[place.node], place.stop + place.gap_stop - place.gap_start
        if (
            room > len(rows.members)
            or waiting + node.branches > len(rows.waiting)
            or used + len(rows.totals) > len(counts)
        ):
            return waiting, used, room
        waiting -= 1
        budget -= room - place.start
        tallied = into[place.node if keep else 0]
        if keep or not node.branches:
            now_used = tally(rows, place, no_targets, tallied, counts, used)
            used = now_used if keep else used
        if not node.branches:
            sums[0] += expected_errors(tallied.weight, tallied.error, confidence, z)
            sums[1] += tallied.error
            continue
        start, stop = join_gaps(rows, place)
        assign_branches(tree, node, columns, rows.members[start:stop], rows.branch)
        lowest = deal(rows, node, start, stop)
        for turn in range(node.branches):
            rows.waiting[waiting + turn] = rows.dealt[(lowest + turn) % node.branches]
            if keep:
                into[node.first_child + turn].prediction = node.prediction  # which stays if it is empty
        waiting += node.branches
    return waiting, used, 0


@entry
def _measure_heights(nodes: np.ndarray, heights: np.ndarray) -> None:
    for index in range(len(nodes) - 1, 0, -1):
        heights[nodes[index].parent] = max(heights[nodes[index].parent], heights[index] + 1)
