"""Adding up many trees. A block of rows is divided down each, which needs no branch that depends on a row."""

import numpy as np

from fivetribes.algorithms.trees.routing import by_column
from fivetribes.contract.kernels import entry
from fivetribes.contract.threads import parallel_map, thread_count

_BLOCK = 2048
_STEPS_PER_THREAD = 200_000  # rows times trees; fewer are not worth starting one


def add_trees(
    nodes: np.ndarray, routes: np.ndarray, starts: np.ndarray, X: np.ndarray, scores: np.ndarray
) -> None:
    """Add the trees to `scores`, which is outputs by rows. They take the outputs in turn."""
    nodes, routes, starts = (
        np.require(each, requirements=["C", "A", "W"]) for each in (nodes, routes, starts)
    )
    columns, largest = by_column(X), np.diff(starts[:, 0]).max(initial=0)
    codes = int(routes["code"].max(initial=-1)) + 1
    threads = max(1, min(thread_count(), len(X) * len(starts) // _STEPS_PER_THREAD))

    def add_part(part: int) -> None:
        first, end = len(X) * part // threads, len(X) * (part + 1) // threads
        room = (
            np.empty((2, _BLOCK), np.uint16),
            np.empty((largest, 2), np.int64),
            np.zeros(codes + 1, np.uint8),
        )
        _add(nodes, routes, starts, columns, first, end, scores, *room)

    parallel_map(add_part, range(threads))


@entry
def _add(
    nodes: np.ndarray,
    routes: np.ndarray,
    starts: np.ndarray,
    columns: np.ndarray,
    first: int,
    end: int,
    scores: np.ndarray,
    orders: np.ndarray,
    ranges: np.ndarray,
    unlike_gaps: np.ndarray,
) -> None:
    unknown = len(unlike_gaps) - 1
    for block in range(first, end, _BLOCK):
        size = min(_BLOCK, end - block)
        for index in range(len(starts) - 1):
            tree, sums = nodes[starts[index, 0] : starts[index + 1, 0]], scores[index % len(scores), block:]
            for row in range(size):
                orders[0, row] = row
            ranges[0, 0], ranges[0, 1] = 0, size
            for place in range(len(tree)):
                node, low, high = tree[place], ranges[place, 0], ranges[place, 1]
                rows, divided = orders[node.depth & 1, low:high], orders[~node.depth & 1, low:high]
                if not node.branches:
                    step = node.prediction
                    for at in range(len(rows)):
                        sums[rows[at]] += step
                    continue
                # Rows that go the way of gaps fill `divided` from the front, and the others from the back.
                values, threshold = columns[node.column, block:], node.threshold
                others, last = np.uint64(0), np.uint64(len(rows) - 1)
                if threshold != threshold and len(rows):
                    listed = routes[starts[index, 1] + node.routes_start :][: node.routes_size]
                    for at in range(len(listed)):
                        unlike_gaps[listed[at].code] = listed[at].branch == 1 - node.fallback
                    for at in range(len(rows)):
                        divided[np.uint64(at) - others] = divided[last - others] = taken = rows[at]
                        code = values[taken] if 0 <= values[taken] < unknown else unknown
                        others += unlike_gaps[np.uint64(np.int64(code))]
                    for at in range(len(listed)):
                        unlike_gaps[listed[at].code] = 0
                elif node.fallback:
                    for at in range(len(rows)):
                        divided[np.uint64(at) - others] = divided[last - others] = taken = rows[at]
                        others += np.uint64(values[taken] <= threshold)
                else:
                    for at in range(len(rows)):
                        divided[np.uint64(at) - others] = divided[last - others] = taken = rows[at]
                        others += np.uint64(values[taken] > threshold)
                middle = high - np.int64(others)
                with_gaps, without = node.first_child + node.fallback, node.first_child + 1 - node.fallback
                ranges[with_gaps, 0], ranges[with_gaps, 1] = low, middle
                ranges[without, 0], ranges[without, 1] = middle, high
