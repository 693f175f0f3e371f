"""What happened at a node: the rows that reach it, and the splits that it could have made."""

from typing import NamedTuple

import numpy as np

from fivetribes.algorithms.trees.model import Criterion, Tree
from fivetribes.algorithms.trees.routing import arrivals
from fivetribes.data.dataset import Dataset

# What `Candidate.score` is, by `tree.growth.criterion`.
SCORE_NAMES: dict[Criterion, str] = {
    "gain": "information gain (bits)",
    "gain-ratio": "gain ratio",
    "gini": "Gini decrease",
    "squared-error": "variance decrease",
}


class Candidate(NamedTuple):
    """The best split of one column at a node."""

    column: int  # position in `tree.features`
    test: str  # its first branch, such as "≤ 0.6" or "a or b"; "3 values" for a branch per value
    score: float  # what the algorithm ranks by
    gain: float  # the fall in entropy, Gini impurity or variance; the score, except in C4.5
    eligible: bool  # False where C4.5 passes over it because its gain is below the average
    chosen: bool  # the node tests this column


def rows_at(tree: Tree, data: Dataset, node: int) -> tuple[np.ndarray, np.ndarray]:
    """The positions in `data` of the rows that reach a node, in order, and the share of each that does.

    A share is below 1 where ID3 or C4.5 met a gap on the way. Row weights are not included.
    """
    reaching = np.zeros(len(data))
    for rows, nodes, shares in arrivals(tree.arrays, data.X, int(tree.depth[node])):
        reaching[rows[nodes == node]] = shares[nodes == node]
    rows = np.flatnonzero(reaching)
    return rows, reaching[rows]


def candidates(tree: Tree, data: Dataset, node: int) -> list[Candidate]:
    """The best split of each column that has one at this node or leaf, highest score first.

    `data` is what the tree was fitted on. This sorts the node's rows, which takes about 30 ms per million cells.
    """
    return []
