"""What a support vector machine learns."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np

from fivetribes.algorithms.similarity.svm import wording
from fivetribes.algorithms.similarity.svm.calibration import UNCALIBRATED, agreeing, coupled
from fivetribes.algorithms.similarity.svm.duels import Duels, duels_of
from fivetribes.algorithms.similarity.svm.space import Space
from fivetribes.contract.algorithm import Steps, finish
from fivetribes.contract.model import Feature, Model, Record
from fivetribes.contract.pauses import Pauses
from fivetribes.contract.soundness import are_lists, finite, is_array, require, within
from fivetribes.translation import tr
from fivetribes.words import counted

MOST_CLASSES = 300
_CELLS_PER_BLOCK = 1_000_000


class Outcome(Record):
    """How the solver fared, over all pairs of classes."""

    solver: Literal["smo", "linear"]
    iterations: int
    objective: float
    gap: float
    tol: float
    ended: bool

    @property
    def converged(self) -> bool:
        return self.ended and self.gap < self.tol


class Machine(Model):
    """f(x) = Σ coefficient × K(vector, x) + bias, once for a number or once for each pair of classes."""

    inputs: tuple[str, ...]
    target: Feature
    space: Space
    C: float
    outcome: Outcome
    codes: np.ndarray  # the classes that had rows; empty for a number
    support: np.ndarray  # the support vectors' positions among the training rows
    owners: np.ndarray  # their classes, as positions in `codes`
    bounded: np.ndarray  # whether each is at its limit, and so inside the margin or outside the tube
    vectors: np.ndarray  # those rows as points; with a linear kernel, each pair's weights instead
    coefficients: np.ndarray  # vectors by rival classes; empty with a linear kernel
    biases: np.ndarray
    sigmoids: np.ndarray | None = None  # each pair's `Sigmoid`, where it gives probabilities
    middle: float = 0.0  # a number is middle + spread × f
    spread: float = 1.0
    epsilon: float = 0.0  # half the tube's height, in the target's own units

    def verify(self) -> None:
        classes, count, width = len(self.target.categories or ()), self.support.size, len(self.inputs)
        known = are_lists(np.int64, self.codes) and within(self.codes, 0, classes)
        require(known and bool(classes) <= len(self.codes) <= MOST_CLASSES, "its classes are garbled")
        pairs, rivals = (len(self.duels.pairs), len(self.codes) - 1) if classes else (1, 1)
        listed = are_lists(np.int64, self.support, self.owners) and is_array(self.bounded, bool, count)
        listed = (
            listed and within(self.owners, 0, max(1, len(self.codes))) and within(self.support, 0, np.inf)
        )
        require(listed, "its support vectors are garbled")
        vectors, terms = (pairs, 0) if self.is_linear else (count, count)
        shaped = (
            len(self.space.centre) == width
            and is_array(self.vectors, np.float64, vectors, width)
            and is_array(self.coefficients, np.float64, terms, rivals)
            and is_array(self.biases, np.float64, pairs)
            and is_array(self.sigmoids, np.float64, pairs, 3)
        )
        require(shaped and (classes or self.sigmoids is None), "its parts do not fit together")
        numbers = (self.vectors, self.coefficients, self.biases, self.sigmoids, self.middle, self.spread)
        require(finite(*numbers, self.epsilon), "its coefficients are not numbers")

    def verify_for(self, features: Sequence[Feature], target: Feature) -> None:
        same = self.target == target and self.inputs == tuple(feature.name for feature in features)
        require(same, "its machine is for other columns")

    @property
    def is_linear(self) -> bool:
        return self.space.kernel == "linear"

    @property
    def duels(self) -> Duels:
        return duels_of(len(self.codes))

    @property
    def has_probabilities(self) -> bool:
        return self.sigmoids is not None

    def work_per_row(self) -> int:
        terms = len(self.vectors) * (self.space.work_per_value + self.coefficients.shape[1])
        return terms // 2 + 200 * len(self.biases)  # vectorised, so cheaper than it counts

    def valuing(self, points: np.ndarray) -> Pauses[np.ndarray]:
        """f for each point and pair."""
        if self.is_linear:
            return np.einsum("ij,pj->ip", points, self.vectors) + self.biases
        outlets = self.duels.of_class[self.owners] if len(self.codes) else None
        terms = (np.ascontiguousarray(self.vectors), np.ascontiguousarray(self.coefficients), outlets)
        if not len(self.biases):
            return np.empty((len(points), 0))
        sums = yield from self.space.expanding(points, np.arange(len(points)), *terms, len(self.biases))
        return np.nan_to_num(sums + self.biases, posinf=1e300, neginf=-1e300)

    def pair_values(self, X: np.ndarray) -> np.ndarray:
        """Rows by pairs of classes, above zero for the pair's first: scikit-learn's "ovo" shape."""
        return finish(self.valuing(self.space.points(X)))  # type: ignore[arg-type]

    def decision_function(self, X: np.ndarray) -> np.ndarray:
        """With two classes f, above zero for the second. With more, the votes. For a number, itself."""
        classes = len(self.target.categories or ())
        if not classes:
            return self.predict(X)
        if classes == len(self.codes) == 2:
            return -self.pair_values(X)[:, 0]
        scores = np.full((len(X), classes), -1.0)
        for rows in self.blocks(len(X)):
            scores[rows, self.codes] = self.duels.scores(self.pair_values(X[rows]))
        return scores[:, 1] - scores[:, 0] if classes == 2 else scores

    def predict(self, X: np.ndarray) -> np.ndarray:
        return finish(self.answering(X, False))[0]

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        chances = finish(self.answering(X, True))[1]
        return super().predict_proba(X) if chances is None else chances

    def answering(self, X: np.ndarray, probabilities: bool) -> Steps[tuple[np.ndarray, np.ndarray | None]]:
        """One pass over the support vectors gives both."""
        yield from ()
        classes = len(self.target.categories or ())
        answers = np.empty(len(X), np.int64 if classes else np.float64)
        chances = np.zeros((len(X), classes)) if probabilities and self.has_probabilities else None
        for rows in self.blocks(len(X)):
            values = self.pair_values(X[rows])
            if not classes:
                answers[rows] = self.middle + self.spread * values[:, 0]
                continue
            winners = self.winners(values)
            answers[rows] = self.codes[winners]
            if chances is not None:
                chances[rows, self.codes] = self.chances(values, winners)
        return answers, chances

    def winners(self, values: np.ndarray) -> np.ndarray:
        """Positions in `codes`."""
        if len(self.codes) == 2:
            return (values[:, 0] < 0).astype(np.int64)
        return self.duels.scores(values).argmax(axis=1)

    def chances(self, values: np.ndarray, winners: np.ndarray) -> np.ndarray:
        above, below, offsets = (
            np.tile(UNCALIBRATED, (len(self.biases), 1)) if self.sigmoids is None else self.sigmoids
        ).T
        chances = coupled(
            values * np.where(values > 0, above, below) + offsets, self.duels.of_class, self.duels.sides
        )
        # A class whose sigmoids had to leave the boundary can honestly win without being the likeliest.
        shifted = (offsets[self.duels.of_class] != 0).any(axis=1)
        return agreeing(chances, np.where(shifted[winners], chances.argmax(axis=1), winners))

    def blocks(self, rows: int) -> list[slice]:
        size = max(64, _CELLS_PER_BLOCK // (len(self.inputs) + 2 * len(self.biases)))
        return [slice(first, first + size) for first in range(0, rows, size)]

    def summary(self) -> dict[str, Any]:
        found: dict[str, Any] = {"kernel": self.space.kernel, "C": self.C}
        found |= {} if self.is_linear else {"gamma": self.space.gamma}
        found |= {} if len(self.codes) else {"epsilon": self.epsilon}
        found |= {"support_vectors": len(self.support), "at_bound": int(self.bounded.sum())}
        return (
            found | self.outcome.model_dump(exclude={"tol", "ended"}) | {"converged": self.outcome.converged}
        )

    def caption(self) -> str:
        unsettled = self.outcome.ended and not self.outcome.converged
        return counted(len(self.support), "support vector") + (tr(", not converged") if unsettled else "")

    def text(self) -> str:
        return wording.description(self)

    def notes(self) -> list[str]:
        return wording.notes(self)
