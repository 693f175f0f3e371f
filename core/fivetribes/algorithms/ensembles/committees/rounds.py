"""AdaBoost's record of its rounds, from which its models are made."""

from collections.abc import Callable
from functools import partial

import numpy as np

from fivetribes.algorithms.ensembles.committees.boosted import Boosted, Ending, weighted_medians
from fivetribes.algorithms.ensembles.committees.committee import error_of
from fivetribes.contract.memory import require_room_by_class
from fivetribes.data.dataset import Dataset
from fivetribes.running.inner import Member
from fivetribes.translation import marked

# A median needs every member's answer, so for numbers the curve has fewer rows and, later on, fewer points.
_MOST_ROWS_FOLLOWED = 1000
_POINTS_PER_DOUBLING = 50


class Rounds:
    def __init__(self, data: Dataset, most: int) -> None:
        # Learners read a weight as a number of rows, so the weights always add up to `whole`, and not to 1.
        self.first_weights = data.repeats()
        self.whole, self.refused = self.first_weights.sum(), 0
        self._data, self._members = data, list[Member]()
        self._says, self._errors, self._member_errors = np.full((3, most), np.nan)
        self._latest, self._summed = self.first_weights, np.zeros(len(data))
        rows, classes = len(data), len(data.classes)
        require_room_by_class(rows, classes)
        self._followed = np.linspace(0, rows - 1, min(rows, _MOST_ROWS_FOLLOWED)).round().astype(np.int64)
        self._votes = np.zeros((rows, classes) if classes else (len(self._followed), most))

    def add(
        self, member: Member, answers: np.ndarray, error: float, say: float, weights: np.ndarray
    ) -> dict[str, float]:
        """`weights` are those for the next round. Gives the metrics."""
        at = len(self._members)
        self._members.append(member)
        self._says[at], self._member_errors[at] = say, error
        self._latest, self._summed = weights, self._summed + weights
        if member.classes:
            self._votes.reshape(-1)[np.arange(len(answers)) * member.classes + answers] += say
        else:
            self._votes[:, at] = answers[self._followed]
            if at % (1 + at // _POINTS_PER_DOUBLING):
                return {marked("weighted error"): error}
        return {marked("training error"): self._measure(at), marked("weighted error"): error}

    def _measure(self, at: int) -> float:
        data, votes, rows = self._data, self._votes, slice(None) if self._data.classes else self._followed
        if not data.classes:
            votes = weighted_medians(votes[:, : at + 1], self._says[: at + 1])
        self._errors[at] = error_of(votes, data.y[rows], None if data.weights is None else data.weights[rows])
        return float(self._errors[at])

    def so_far(self) -> Callable[[], Boosted]:
        return partial(self._model, len(self._members), self._latest, self._summed, "unfinished")

    def ended(self, ending: Ending) -> Boosted:
        self._measure(len(self._members) - 1)
        return self._model(len(self._members), self._latest, self._summed, ending)

    def _model(self, count: int, latest: np.ndarray, summed: np.ndarray, ending: Ending) -> Boosted:
        return Boosted(
            members=tuple(self._members[:count]),
            weights=self._says[:count].copy(),
            errors=self._errors[:count].copy(),
            member_errors=self._member_errors[:count].copy(),
            refused=self.refused,
            row_weights=latest / self.first_weights,
            mean_weights=summed / count / self.first_weights,
            ending=ending,
        )
