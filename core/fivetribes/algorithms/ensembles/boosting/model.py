"""A starting guess, and the trees that correct it."""

from typing import Any

import numpy as np

from fivetribes.algorithms.ensembles.boosting import wording
from fivetribes.algorithms.ensembles.boosting.history import History
from fivetribes.algorithms.ensembles.boosting.predicting import add_trees
from fivetribes.algorithms.trees.layout import COUNT, NODE, ROUTE, SURROGATE, Arrays
from fivetribes.algorithms.trees.model import Growth, Tree
from fivetribes.algorithms.trees.verifying import verify_tree
from fivetribes.contract.algorithm import Steps
from fivetribes.contract.model import ColumnModel, Feature
from fivetribes.contract.soundness import are_lists, finite, is_array, require, within
from fivetribes.translation import tr
from fivetribes.words import counted, quoted

_WORK_PER_TREE = 50  # as long as this many multiplications take


class BoostedTrees(ColumnModel):
    """Each round has a tree for each output. A number has one output, and so have two classes: the second."""

    codes: np.ndarray  # the classes that had training rows
    baseline: np.ndarray  # each output's score before the first tree
    nodes: np.ndarray  # of all the trees, end to end; each tree counts from its own start
    routes: np.ndarray
    starts: np.ndarray  # each tree's first node and first route, and then the totals
    gains: np.ndarray  # how much each node's split lowered the loss
    has_gaps: np.ndarray  # whether each input had any in training
    min_samples_leaf: int
    history: History

    def verify(self) -> None:
        outputs, classes = len(self.codes) if self.codes.size > 2 else 1, len(self.classes)
        require(
            are_lists(np.int64, self.codes)
            and within(self.codes, 0, classes)
            and bool(len(self.codes)) == bool(classes)
            and is_array(self.baseline, np.float64, outputs)
            and finite(self.baseline),
            "its starting guess is garbled",
        )
        require(
            are_lists(NODE, self.nodes)
            and are_lists(ROUTE, self.routes)
            and is_array(self.gains, np.float64, len(self.nodes))
            and within(self.gains, 0, np.inf)
            and is_array(self.has_gaps, bool, len(self.features))
            and is_array(self.starts, np.int64, max(1, self.starts.size // 2), 2)
            and np.array_equal(self.starts[[0, -1]], [[0, 0], [len(self.nodes), len(self.routes)]])
            and within(self.starts[:-1], 0, self.starts[1:] + 1)
            and self.tree_count % outputs == 0
            and self.rounds <= self.history.rounds,
            "its trees are garbled",
        )
        every = Arrays(self.nodes, np.empty(0, COUNT), self.routes, np.empty(0, SURROGATE))
        verify_tree(every, self.features, 0, self.starts)
        two_way = np.isin(self.nodes["branches"], (0, 2)).all() and within(self.nodes["fallback"], 0, 2)
        most_codes = max((len(feature.categories or ()) for feature in self.features), default=0)
        require(two_way and within(self.routes["code"], 0, most_codes), "its trees have impossible branches")

    @property
    def tree_count(self) -> int:
        return len(self.starts) - 1

    @property
    def rounds(self) -> int:
        """Those that were kept."""
        return self.tree_count // len(self.baseline)

    def _arrays(self, index: int) -> Arrays:
        nodes, routes = map(slice, *self.starts[index : index + 2])
        return Arrays(self.nodes[nodes], np.empty(0, COUNT), self.routes[routes], np.empty(0, SURROGATE))

    def output_name(self, output: int) -> str:
        return self.classes[self.codes[output - len(self.baseline)]] if self.classes else self.target.name

    def tree(self, index: int) -> Tree:
        """A regression tree whose leaves hold what it adds to its output's score."""
        target = Feature(name=self.output_name(index % len(self.baseline)))
        growth = Growth(criterion="squared-error")
        return Tree(features=self.features, target=target, growth=growth, **self._arrays(index)._asdict())

    def tree_title(self, index: int) -> str:
        done, output = divmod(index, len(self.baseline))
        name = quoted(self.output_name(output))
        if self.classes:
            return tr("Round {number:,}: what it adds to the score of {name}", number=done + 1, name=name)
        return tr("Round {number:,}: what it adds to {name}", number=done + 1, name=name)

    @property
    def importances(self) -> np.ndarray:
        """Each input's share of all that the splits gained."""
        splits = self.nodes["branches"] > 0
        gains = np.bincount(self.nodes["column"][splits], self.gains[splits], len(self.features))
        return gains / (gains.sum() or 1.0)

    def scores(self, X: np.ndarray) -> np.ndarray:
        """Outputs by rows."""
        if X.shape[1:] != (len(self.features),):  # the kernel would read out of bounds
            raise ValueError(
                tr(
                    "The trees need rows of {count} values, not an array of {shape}.",
                    count=len(self.features),
                    shape=X.shape,
                )
            )
        scores = np.repeat(self.baseline[:, None], len(X), axis=1)
        add_trees(self.nodes, self.routes, self.starts, X, scores)
        return scores

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.predict_proba(X).argmax(axis=1) if self.classes else self.scores(X)[0]

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        if not self.classes:
            return super().predict_proba(X)
        odds = self.scores(X)
        if len(self.codes) == 2:
            odds = np.vstack([np.zeros(len(X)), odds])
        odds -= odds.max(axis=0)
        np.exp(odds, out=odds)
        chances = np.zeros((len(self.classes), len(X)))
        chances[self.codes] = odds / odds.sum(axis=0)
        return chances.T

    def answering(self, X: np.ndarray, probabilities: bool) -> Steps[tuple[np.ndarray, np.ndarray | None]]:
        yield from ()
        if probabilities:  # one pass through the trees gives both
            return (chances := self.predict_proba(X)).argmax(axis=1), chances
        return self.predict(X), None

    def work_per_row(self) -> int:
        return _WORK_PER_TREE * self.tree_count

    def summary(self) -> dict[str, Any]:
        history, shares = self.history, self.importances
        return {
            "rounds": self.rounds,
            "trees": self.tree_count,
            "leaves": (len(self.nodes) + self.tree_count) // 2,
            "rounds_tried": history.rounds,
            "ending": history.ending,
            "loss": "cross-entropy" if self.classes else "rmse",
            "training_loss": float(history.training[self.rounds]),
            "validation_loss": float(history.validation[self.rounds]) if history.validation_rows else None,
            "validation_rows": history.validation_rows,
            "min_samples_leaf": self.min_samples_leaf,
            "importances": {self.features[i].name: float(shares[i]) for i in wording.leading(shares)},
        }

    def caption(self) -> str:
        return counted(self.tree_count, "tree")

    def text(self) -> str:
        return wording.account(self)

    def notes(self) -> list[str]:
        return wording.notes(self)
