"""What nearest neighbours learns: the training rows themselves."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from pydantic import PrivateAttr

from fivetribes.algorithms.similarity.neighbours.finder import Finder, remembering
from fivetribes.algorithms.similarity.neighbours.leaving_out import errors_of, without_self
from fivetribes.algorithms.similarity.neighbours.voting import Voters, are_counts, vote
from fivetribes.contract.algorithm import Progress, Result, Steps, finish
from fivetribes.contract.model import Feature, Model
from fivetribes.contract.pauses import Pauses, relayed, seldom
from fivetribes.contract.soundness import finite, is_array, require, within
from fivetribes.translation import tr, tr_in
from fivetribes.words import counted, flush_right, joined, percent, short_number

_DISTANCE_NAMES = {1.0: tr("Manhattan"), 2.0: tr("Euclidean"), None: tr("Chebyshev")}
_MOST_WORK = (
    2_000_000  # `answering` makes its own pauses, and is slow if it is given only a few rows at a time
)
_WORK_PER_POWER, _WORK_PER_NEIGHBOUR = 10, 2000
_KS_WRITTEN = (1, 3, 5, 10, 15, 25)


@dataclass(frozen=True, eq=False)
class Neighbourhood:
    """How one row is answered."""

    neighbours: np.ndarray  # nearest first
    distances: np.ndarray
    says: np.ndarray  # each one's share of the vote
    tally: np.ndarray  # each class's share, or the predicted number alone


class _Kept:
    """What is worked out from a model when first needed. Snapshots share it; deep copies do not."""

    finder: Finder | None = None
    voters: Voters | None = None

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return _Kept, ()


class Neighbours(Model):
    X: np.ndarray
    y: np.ndarray
    row_weights: np.ndarray | None
    categories: tuple[int, ...]  # how many each input has; 0 for a number
    classes: int  # 0 where numbers are predicted
    k: int
    by_distance: bool
    power: float | None  # None for the largest difference
    ks: np.ndarray  # the numbers of neighbours that leaving out tries
    errors: np.ndarray | None = None  # for each of them
    left_out: int = 0  # the rows that those errors are of
    latest: int = 0  # one of them, to show as an example

    _kept: _Kept = PrivateAttr(default_factory=_Kept)

    def verify(self) -> None:
        rows = self.y.size
        require(rows and self.categories, "it remembers no rows")
        require(is_array(self.X, np.float64, rows, len(self.categories)), "its rows are garbled")
        require(not np.isinf(self.X).any(), "its rows hold infinity")
        for values, count in zip(self.X.T, self.categories, strict=True):
            require(not count or within(values[~np.isnan(values)], 0, count), "its categories are garbled")
        sound = within(self.y, 0, self.classes) if self.classes else finite(self.y)
        kind = np.int64 if self.classes else np.float64
        require(is_array(self.y, kind, rows) and sound, "its answers are garbled")
        weights = self.row_weights
        require(
            is_array(weights, np.float64, rows) and within(weights, 5e-324, np.inf), "its weights are garbled"
        )
        require(1 <= self.k < 2**31 and within(self.power, 1, np.inf), "its settings are out of range")
        tried = is_array(self.ks, np.int64, self.ks.size) and within(self.ks, 1, rows)
        require(tried and is_array(self.errors, np.float64, self.ks.size), "its errors are garbled")
        require(self.errors is None or self.ks.size, "its errors are garbled")
        require(0 <= self.latest < rows and 0 <= self.left_out <= rows, "it names a row that does not exist")

    def verify_for(self, features: Sequence[Feature], target: Feature) -> None:
        shape = (category_counts(features), len(target.categories or ()))
        require((self.categories, self.classes) == shape, "its rows are of other columns")

    def finding(self) -> Pauses[Finder]:
        """The rows laid out for searching, which is done when first needed."""
        if self._kept.finder is None:
            most = max(self.k, int(self.ks.max(initial=0))) + 1
            work = remembering(self.X, self.categories, self.row_weights, self.power or math.inf, most)
            self._kept.finder = yield from seldom(work)
        return self._kept.finder

    @property
    def voters(self) -> Voters:
        if self._kept.voters is None:
            weights = np.empty(0) if self.row_weights is None else self.row_weights.astype(np.float64)
            y, repeats = self.y.astype(np.float64), are_counts(self.row_weights)
            self._kept.voters = Voters(y, self.classes, weights, repeats, self.by_distance)
        return self._kept.voters

    def checked(self, rows: np.ndarray, answers: np.ndarray, recent: int) -> Self:
        """With the errors of these answers to rows that were left out. The example is a recent row."""
        doubts = (answers[-recent:] != answers[-recent:, :1]).sum(axis=1)  # how much k changes its answer
        latest = int(rows[-recent:][doubts.argmax()])
        errors = errors_of(self.voters, rows, answers)
        return self.model_copy(update={"errors": errors, "left_out": len(rows), "latest": latest})

    def answering(self, X: np.ndarray, probabilities: bool) -> Steps[tuple[np.ndarray, np.ndarray | None]]:
        return waiting(self._answer(X, probabilities), Progress(stage="Predicting"))

    def _answer(self, X: np.ndarray, probabilities: bool) -> Pauses[tuple[np.ndarray, np.ndarray | None]]:
        if X.shape[1:] != self.X.shape[1:]:
            raise ValueError(tr("The rows must have {count} columns.", count=len(self.categories)))
        finder, voters = (yield from self.finding()), self.voters
        answers = np.empty(len(X), self.y.dtype)
        chances = np.empty((len(X), self.classes)) if probabilities else None

        def answer(part: slice, distances: np.ndarray, found: np.ndarray) -> None:
            tallies, _ = vote(voters, distances, found, self.k)
            answers[part] = tallies.argmax(axis=1) if self.classes else tallies[:, 0]
            if chances is not None:
                chances[part] = tallies

        yield from finder.searching(X, min(self.k, len(self.y)), answer, self.classes)
        return answers, chances

    def predict(self, X: np.ndarray) -> np.ndarray:
        return finish(self.answering(X, False))[0]

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        chances = finish(self.answering(X, True))[1] if self.classes else None
        return super().predict_proba(X) if chances is None else chances

    @property
    def has_probabilities(self) -> bool:
        return bool(self.classes)

    def around(self, values: np.ndarray, leaving_out: int | None = None) -> Neighbourhood:
        """Of one prepared row. A training row is left out by its position, if there is another to ask."""
        finder = finish(waiting(self.finding(), Progress()))
        count = min(self.k + (leaving_out is not None), len(self.y))
        distances, found = finder.nearest(values.reshape(1, self.X.shape[1]), count)
        if leaving_out is not None and count > 1:
            distances, found = without_self(np.array([leaving_out]), distances, found)
        tallies, says = vote(self.voters, distances, found, self.k)
        return Neighbourhood(found[0], distances[0], says[0], tallies[0])

    def work_per_row(self) -> int:
        per_cell = 1 if self.power in _DISTANCE_NAMES else _WORK_PER_POWER
        return min(self.X.size * per_cell + min(self.k, len(self.y)) * _WORK_PER_NEIGHBOUR, _MOST_WORK)

    @property
    def error(self) -> float | None:
        """Of leaving one out, with its own number of neighbours."""
        own = np.flatnonzero(self.ks == self.k)
        return float(self.errors[own[0]]) if self.errors is not None and len(own) else None

    @property
    def best_k(self) -> int | None:
        return None if self.errors is None else int(self.ks[self.errors.argmin()])

    def spell(self, error: float) -> str:
        return percent(error) if self.classes else "±" + short_number(error, 3)

    def summary(self) -> dict[str, Any]:
        return {
            "n_neighbors": self._used,
            "rows": len(self.y),
            "leave_one_out_error": self.error,
            "leave_one_out_rows": self.left_out,
            "best_n_neighbors": self.best_k,
        }

    @property
    def _used(self) -> int:
        return int(min(self.k, self.voters.weights.sum() if self.voters.repeats else len(self.y)))

    def caption(self) -> str:
        neighbours = counted(self._used, "neighbour")
        return tr("{neighbours}, by distance", neighbours=neighbours) if self.by_distance else neighbours

    def text(self) -> str:
        name = _DISTANCE_NAMES.get(self.power) or tr("Minkowski (p = {power:g})", power=self.power)
        count, rows = self._used, counted(len(self.y), "row")
        opening = (
            tr(
                "The vote of the nearest {count:,} of {rows}, by {name} distance.",
                count=count,
                rows=rows,
                name=name,
            )
            if self.classes
            else tr(
                "The mean of the nearest {count:,} of {rows}, by {name} distance.",
                count=count,
                rows=rows,
                name=name,
            )
        )
        lines = [tr("{opening} Nearer rows count more.", opening=opening) if self.by_distance else opening]
        if self.row_weights is not None:
            lines.append(
                tr("A row's weight counts as that many rows.")
                if self.voters.repeats
                else tr("A row's weight multiplies its vote.")
            )
        if self.errors is not None:
            lines += [
                "",
                tr("Leaving out each of {rows} in turn:", rows=counted(self.left_out, "row")),
                flush_right([tr_in("how many", "Neighbours"), tr("Error")], (10, 10)),
            ]
            for k, error in zip(self.ks.tolist(), self.errors, strict=True):
                marks = [tr("this model")] * (k == self.k) + [tr("lowest")] * (k == self.best_k)
                if marks or k in _KS_WRITTEN:
                    figures = flush_right([f"{k:,}", self.spell(error)], (10, 10))
                    lines.append(f"{figures}  {joined(marks)}".rstrip())
        return "\n".join(lines)

    def notes(self) -> list[str]:
        if self._used == self.k:
            return []
        return [
            tr(
                "{k:,} neighbours were asked for, but there are only {used:,} to choose from, so every row "
                "votes. Choose fewer neighbours.",
                k=self.k,
                used=self._used,
            )
        ]


def category_counts(features: Sequence[Feature]) -> tuple[int, ...]:
    return tuple(len(feature.categories or ()) for feature in features)


def waiting(work: Pauses[Result], progress: Progress) -> Steps[Result]:
    return relayed(work, lambda _: progress)
