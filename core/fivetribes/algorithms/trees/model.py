"""A decision tree, finished or not.

Nodes are numbered level by level from the root, 0, so a parent comes before its children, a node's children
are consecutive, and every node is part of the tree. Numbers change as a tree grows or is pruned; `ids` do
not. `wording` puts a tree into words, and `inspection` relates it to data.
"""

from typing import Annotated, Any, Literal

import numpy as np
import pydantic

from fivetribes.algorithms.trees import routing, wording
from fivetribes.algorithms.trees.layout import Arrays, leaves_added, ranges
from fivetribes.algorithms.trees.verifying import verify_tree
from fivetribes.contract.algorithm import Steps
from fivetribes.contract.model import ColumnModel, Record
from fivetribes.contract.soundness import are_lists, is_array, require, within
from fivetribes.translation import tr
from fivetribes.words import counted

Criterion = Literal["gain", "gain-ratio", "entropy", "gini", "squared-error"]  # "entropy" is gain, two ways
Count = Annotated[int, pydantic.Field(ge=1, lt=2**31)]


class Growth(Record):
    """How a tree is grown."""

    criterion: Criterion
    max_depth: Count | None = None
    min_samples_leaf: Count = 1
    min_samples_split: Count = 2
    min_impurity_decrease: pydantic.NonNegativeFloat = 0.0
    max_features: Count | None = None  # how many columns each node draws at random to choose from

    @property
    def multiway(self) -> bool:
        """A branch per category, and rows with gaps shared out; otherwise two branches, and surrogates."""
        return self.criterion in ("gain", "gain-ratio")


class Curve(Record):
    """Error against size: the fraction misclassified, or the root mean squared error."""

    leaves: np.ndarray
    errors: np.ndarray

    def verify(self) -> None:
        shaped = are_lists(np.int64, self.leaves) and is_array(self.errors, np.float64, len(self.leaves))
        require(shaped and len(self.leaves) and within(self.leaves, 1, 2**31), "its error curve is garbled")


class History(Record):
    """The sizes that a fit has been through so far, each curve thinned to a few hundred points."""

    growing: Curve | None = None  # on training rows, as leaves were added
    pruning: Curve | None = None  # on training rows, as leaves were cut
    unseen: Curve | None = None  # by cross-validation or on the pruning rows, where the method has them
    chosen: Count | None = None  # the final number of leaves, once it is known
    alpha: float | None = None  # the price of a leaf in cost-complexity pruning


class Tree(ColumnModel):
    """The four arrays are described in `layout`. Each property below has one value per node."""

    growth: Growth
    nodes: np.ndarray
    counts: np.ndarray
    routes: np.ndarray
    surrogates: np.ndarray
    history: History = History()
    doomed: np.ndarray | None = None  # while pruning: for each node, whether the next step removes it
    held_out: np.ndarray | None = None  # positions of the training rows that were kept back for pruning

    def verify(self) -> None:
        verify_tree(self.arrays, self.features, len(self.classes))
        require(
            (self.growth.criterion == "squared-error") != bool(self.classes)
            and is_array(self.doomed, bool, len(self.nodes))
            and are_lists(np.int64, self.held_out)
            and within(self.held_out, 0, np.inf),
            "the record of how its tree was grown is garbled",
        )

    @property
    def arrays(self) -> Arrays:
        return Arrays(self.nodes, self.counts, self.routes, self.surrogates)

    @property
    def ids(self) -> np.ndarray:
        """An int64 that names the same node in every snapshot of one fit."""
        return self.nodes["id"]

    @property
    def parent(self) -> np.ndarray:
        """-1 for the root."""
        return self.nodes["parent"]

    @property
    def first_child(self) -> np.ndarray:
        return self.nodes["first_child"]

    @property
    def branches(self) -> np.ndarray:
        """The number of children: 0 for a leaf."""
        return self.nodes["branches"]

    @property
    def depth(self) -> np.ndarray:
        return self.nodes["depth"]

    @property
    def weight(self) -> np.ndarray:
        """The training rows that came here: fractional with gaps or row weights, 0 for an empty branch."""
        return self.nodes["weight"]

    @property
    def error(self) -> np.ndarray:
        """Were the node a leaf: the weight that it misclassifies, or its sum of squared errors."""
        return self.nodes["error"]

    @property
    def prediction(self) -> np.ndarray:
        """The commonest class's code (as a float), or the mean."""
        return self.nodes["prediction"]

    @property
    def leaves(self) -> int:
        """Empty branches count. Dozens at one node are stored as one, so this can exceed the leaf nodes."""
        return 1 + int(leaves_added(self.nodes).sum())

    def children(self, node: int) -> range:
        first = int(self.first_child[node])
        return range(first, first + int(self.branches[node]))

    def path(self, node: int) -> list[int]:
        """The nodes from the root down to this one."""
        parent, path = self.parent, [int(node)]
        while path[-1]:
            path.append(int(parent[path[-1]]))
        return path[::-1]

    def class_counts(self, nodes: int | np.ndarray) -> np.ndarray:
        """The weight of each class at one node, or a row of them for each of several nodes."""
        wanted = np.atleast_1d(nodes)
        sizes = self.nodes["counts_size"][wanted]
        listed = self.counts[ranges(self.nodes["counts_start"][wanted], sizes)]
        table = np.zeros((len(wanted), len(self.classes)))
        table[np.repeat(np.arange(len(wanted)), sizes), listed["label"]] = listed["weight"]
        return table if np.ndim(nodes) else table[0]

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self._answers(X, False)[0]

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        chances = self._answers(X, True)[1]
        return super().predict_proba(X) if chances is None else chances

    def answering(self, X: np.ndarray, probabilities: bool) -> Steps[tuple[np.ndarray, np.ndarray | None]]:
        yield from ()
        return self._answers(X, probabilities)

    def _answers(self, X: np.ndarray, probabilities: bool) -> tuple[np.ndarray, np.ndarray | None]:
        if X.shape[1:] != (len(self.features),):  # the kernels would read out of bounds
            raise ValueError(
                f"The tree needs rows of {len(self.features)} values, not an array of {X.shape}."
            )
        return routing.answers(self.arrays, X, len(self.classes), probabilities)

    def summary(self) -> dict[str, Any]:
        return {
            "leaves": self.leaves,
            "size": self.leaves + int(np.count_nonzero(self.branches)),
            "root": wording.column_name(self, 0) or None,
            "depth": int(self.depth[-1]),
        }

    def caption(self) -> str:
        return counted(self.leaves, "leaf", "leaves")

    def text(self) -> str:
        return wording.outline(self)

    def notes(self) -> list[str]:
        if self.history.chosen != 1 or not self.error[0]:
            return []
        if self.history.growing is not None and self.history.growing.leaves[-1] > 1:
            return [
                tr("No split did better than one leaf, so all were pruned. Turn pruning off to see them.")
            ]
        return [tr("No column gave a split that the settings allow, so the tree is a single leaf.")]
