"""Each row is judged by the trees that never drew it, which needs no rows to be set aside."""

from typing import Any

import numpy as np

from fivetribes.algorithms.ensembles.forest.layout import Grove
from fivetribes.algorithms.ensembles.forest.routing import (
    BLOCK,
    add_vote,
    category_counts,
    descend,
    new_room,
    over_blocks,
)
from fivetribes.algorithms.trees.routing import by_column
from fivetribes.contract.algorithm import Steps
from fivetribes.contract.kernels import entry, inlined
from fivetribes.data.dataset import Dataset

_ROW = np.dtype([("target", "f8"), ("weight", "f8"), ("loss", "f8"), ("votes", "i4"), ("leader", "i4")])
# What a tree adds to: the forest's loss, the weight and number of the rows judged, and the same two alone.
_TOTALS = 5


class OutOfBag:
    """Errors are the fraction misclassified, or the root mean squared error."""

    def __init__(self, data: Dataset, unit: float) -> None:
        self._of_classes, self._unit = bool(data.classes), unit
        self._inputs = category_counts(data.features), by_column(data.X)
        self._sums = np.zeros((len(data), max(1, len(data.classes))))
        self._rows = np.zeros(len(data), _ROW)
        self._rows["target"], self._rows["weight"] = data.y / unit, data.repeats()
        self._totals = np.zeros(_TOTALS)

    def adding(self, grove: Grove, left_out: np.ndarray) -> Steps[np.ndarray]:
        """For each tree: the forest's error with it, the mean error of single trees, and the rows judged.

        The sums are made in one order, however many trees come at once and however many threads there are.
        """
        trees, rows = left_out.shape
        added = np.zeros((trees, _TOTALS, -(-rows // BLOCK)))

        def judge(*part: int) -> None:
            values, columns, state = *self._inputs, (self._rows, self._sums, added)
            _judge(grove, values, columns, left_out, self._of_classes, *state, new_room(), *part)

        yield from over_blocks(judge, rows, trees)
        totals = np.cumsum([self._totals, *added.sum(axis=2)], axis=0)[1:]
        self._totals = totals[-1]
        errors = np.maximum(totals[:, [0, 3]], 0) / np.where(totals[:, [2]], totals[:, [1, 4]], 1)
        return np.column_stack([errors if self._of_classes else np.sqrt(errors) * self._unit, totals[:, 2]])


@entry
def _judge(
    grove: Grove, values: np.ndarray, columns: np.ndarray, left_out: np.ndarray, of_classes: bool,
    rows: np.ndarray, sums: np.ndarray, added: np.ndarray, room: np.ndarray,
    first: int, last: int, first_tree: int, last_tree: int,
) -> None:  # fmt: skip
    for block in range(first, last, BLOCK):
        for tree in range(first_tree, last_tree):
            count, out = 0, left_out[tree, block : block + BLOCK]
            for index in range(len(out)):
                room[0, np.uint64(count)] = block + index
                count += out[index]
            descend(grove, tree, values, columns, room, count)
            leaves, shares = grove.leaves[grove.starts[tree, 0] :], grove.shares[grove.starts[tree, 1] :]
            lost = weight = judged = lost_alone = weight_alone = 0.0
            for slot in range(count):
                number, leaf = room[0, slot], leaves[room[1, slot]]
                row = rows[number]
                add_vote(leaf, shares, of_classes, sums, number)
                weight, judged = weight + (row.votes == 0) * row.weight, judged + (row.votes == 0)
                row.votes += 1
                if of_classes:
                    alone = np.float64(_follow_leader(row, leaf, shares, sums[number]) != row.target)
                    loss = np.float64(row.leader != row.target)
                else:
                    loss, alone = (
                        (sums[number, 0] / row.votes - row.target) ** 2,
                        (leaf.value - row.target) ** 2,
                    )
                lost, row.loss = lost + (loss - row.loss) * row.weight, loss
                lost_alone, weight_alone = lost_alone + alone * row.weight, weight_alone + row.weight
            totals = added[tree, :, block // BLOCK]
            totals[0], totals[1], totals[2], totals[3], totals[4] = (
                lost,
                weight,
                judged,
                lost_alone,
                weight_alone,
            )


@inlined
def _follow_leader(row: Any, leaf: Any, shares: np.ndarray, votes: np.ndarray) -> int:
    """Only a class that has just gained can take the lead. The first wins a tie. Returns the leaf's own."""
    own, most = int(leaf.value), 0.0
    for place in range(max(1, -int(leaf.mixture))):
        label = own
        if leaf.mixture:
            share = shares[np.int64(leaf.value) + place]
            label = share.label
            if share.weight > most or (share.weight == most and label < own):
                own, most = label, share.weight
        lead = votes[np.uint64(label)] - votes[np.uint32(row.leader)]
        row.leader += (label - row.leader) * ((lead > 0) | ((lead == 0) & (label < row.leader)))
    return own
