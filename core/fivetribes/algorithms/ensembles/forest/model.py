"""A forest, finished or not."""

from typing import Any

import numpy as np
import pydantic

from fivetribes.algorithms.ensembles.boosting.wording import leading
from fivetribes.algorithms.ensembles.forest import wording
from fivetribes.algorithms.ensembles.forest.layout import Grove, grove_of
from fivetribes.algorithms.ensembles.forest.routing import add_votes, category_counts, new_room, over_blocks
from fivetribes.algorithms.ensembles.forest.unpacking import unpacked
from fivetribes.algorithms.ensembles.forest.verifying import verify_tree
from fivetribes.algorithms.trees.layout import COUNT
from fivetribes.algorithms.trees.model import Growth, Tree
from fivetribes.algorithms.trees.routing import by_column
from fivetribes.contract.algorithm import Steps, finish
from fivetribes.contract.model import ColumnModel
from fivetribes.contract.soundness import are_lists, is_array, require, within
from fivetribes.translation import tr
from fivetribes.words import counted

_WORK_PER_TREE = 100  # as long as this many multiplications take


class Forest(ColumnModel):
    """`layout` describes the four arrays that hold the trees."""

    growth: Growth
    nodes: np.ndarray
    starts: np.ndarray
    shares: np.ndarray
    codes: np.ndarray
    unit: float  # what the numbers in the leaves are multiplied by
    importances: np.ndarray  # each input's share of what a tree's splits gained, averaged over the trees
    errors: np.ndarray  # out of bag, after each tree from the first that left out a row
    errors_alone: np.ndarray  # the same for the average single tree
    rows_judged: pydantic.NonNegativeInt  # those that some tree left out
    has_gaps: np.ndarray  # whether each input had any in training

    def verify(self) -> None:
        require(
            is_array(self.nodes, np.int64, self.nodes.size // 2, 2)
            and is_array(self.starts, np.int64, max(2, self.starts.size // 3), 3)
            and are_lists(COUNT, self.shares)
            and are_lists(np.int32, self.codes)
            and self.starts[[0, -1]].tolist()
            == [[0, 0, 0], [len(self.nodes), len(self.shares), len(self.codes)]]
            and (self.starts[:-1] <= self.starts[1:]).all(),
            "its forest has arrays of the wrong shape or type",
        )
        values = category_counts(self.features)[:-1]
        for index in range(self.tree_count):
            verify_tree(self._alone(index), values, len(self.classes))
        require(
            0 < self.unit < np.inf
            and is_array(self.has_gaps, bool, len(self.features))
            and is_array(self.importances, np.float64, len(self.features))
            and within(self.importances, 0, 2)
            and are_lists(np.float64, self.errors, self.errors_alone)
            and within(np.append(self.errors, self.errors_alone), 0, np.inf)
            and len(self.errors) <= self.tree_count
            and (self.growth.criterion == "squared-error") != bool(self.classes),
            "the record of how its forest was grown is garbled",
        )

    @property
    def tree_count(self) -> int:
        return len(self.starts) - 1

    @property
    def oob_error(self) -> float | None:
        """The fraction misclassified, or the root mean squared error. None if no tree left out a row."""
        return float(self.errors[-1]) if len(self.errors) else None

    @property
    def grove(self) -> Grove:
        arrays = self.nodes, self.starts, self.shares, self.codes
        return grove_of(*(np.require(array, requirements=["C", "A", "W"]) for array in arrays))

    def _alone(self, index: int) -> Grove:
        starts = self.starts[range(self.tree_count)[index] :][:2]
        nodes, shares, codes = map(slice, *starts)
        return grove_of(self.nodes[nodes], starts - starts[0], self.shares[shares], self.codes[codes])

    def tree(self, index: int, most_nodes: float = np.inf) -> Tree:
        """With `most_nodes`, only as many of its levels as that allows."""
        values = category_counts(self.features)
        arrays = unpacked(self._alone(index), values, len(self.classes), self.unit, most_nodes)
        return Tree(features=self.features, target=self.target, growth=self.growth, **arrays._asdict())

    def tree_size(self, index: int) -> int:
        """Its nodes."""
        return len(self._alone(index).splits)

    def tree_title(self, index: int) -> str:
        return counted((self.tree_size(index) + 1) // 2, "leaf", "leaves")

    def _averaging(self, X: np.ndarray) -> Steps[np.ndarray]:
        """The mean of the trees' answers: rows by classes, or one column for a number."""
        if X.shape[1:] != (len(self.features),):  # the kernel would read out of bounds
            raise ValueError(
                tr(
                    "The forest needs rows of {count} values, not {shape}.",
                    count=len(self.features),
                    shape=X.shape,
                )
            )
        grove, columns, values = self.grove, by_column(X), category_counts(self.features)
        sums, of_classes = np.zeros((len(X), max(1, len(self.classes)))), bool(self.classes)

        def add_part(*part: int) -> None:
            add_votes(grove, values, of_classes, columns, sums, new_room(), *part)

        yield from over_blocks(add_part, len(X), self.tree_count)
        sums /= self.tree_count
        return np.minimum(sums, 1, out=sums) if of_classes else sums * self.unit

    def answering(self, X: np.ndarray, probabilities: bool) -> Steps[tuple[np.ndarray, np.ndarray | None]]:
        means = yield from self._averaging(X)
        if not self.classes:
            return means[:, 0], None
        return means.argmax(axis=1), means if probabilities else None

    def predict(self, X: np.ndarray) -> np.ndarray:
        return finish(self.answering(X, False))[0]

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        return finish(self._averaging(X)) if self.classes else super().predict_proba(X)

    def work_per_row(self) -> int:
        return _WORK_PER_TREE * self.tree_count

    def summary(self) -> dict[str, Any]:
        return {
            "trees": self.tree_count,
            "leaves": (len(self.nodes) + self.tree_count) // 2,
            "max_features": self.growth.max_features,
            "oob_error": self.oob_error,
            "oob_rows": self.rows_judged,
            "importances": {
                self.features[i].name: float(self.importances[i]) for i in leading(self.importances)
            },
        }

    def caption(self) -> str:
        return counted(self.tree_count, "tree")

    def text(self) -> str:
        return wording.account(self)

    def notes(self) -> list[str]:
        return wording.notes(self)
