"""The rungs of the race, and the rows on which each is run: first more rows, then more folds."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from fivetribes.algorithms.ensembles.auto.entrants import Result
from fivetribes.contract.algorithm import Steps
from fivetribes.contract.sampling import sample_of
from fivetribes.data.dataset import Dataset
from fivetribes.evaluation.check import Check, Dealer
from fivetribes.evaluation.splits import Split

FOLDS = 5
_ENOUGH_UNSEEN = 8000  # rows to judge by; further folds would change little
_MOST_VOTES = 400_000  # rows times classes, for each candidate and fold
_FEWEST_UNSEEN = 150  # to knock a candidate out by
_ROWS_GROWTH = 4
_FIRST_ROWS = (300, 2000)  # about so many in the first rung, by the table's width and the budget
_FIRST_CELLS_PER_SECOND = 5000


class Rung(NamedTuple):
    rows: int  # the most that each fold learns from
    folds: int


class Judge(NamedTuple):
    """The truth about some folds' unseen rows, end to end."""

    y: np.ndarray
    weights: np.ndarray | None
    unit: float  # errors are divided by this, so that their squares stay finite

    def misses(self, votes: np.ndarray) -> np.ndarray:
        """For each row, whether it is wrong, or its squared error."""
        return ((votes - self.y) / self.unit) ** 2 if votes.ndim == 1 else 1.0 * (votes.argmax(1) != self.y)

    def mean(self, values: np.ndarray) -> float:
        return float(np.average(values, weights=self.weights))

    def error(self, votes: np.ndarray) -> float:
        mean = self.mean(self.misses(votes))
        return self.unit * mean**0.5 if votes.ndim == 1 else mean

    def loss(self, votes: np.ndarray) -> float:
        if votes.ndim == 1:
            return self.mean(self.misses(votes))
        return self.mean(np.einsum("ij,ij->i", votes, votes) - 2 * votes[np.arange(len(votes)), self.y] + 1)


class Course:
    def __init__(self, data: Dataset, dealer: Dealer | None, budget: float, rng: np.random.Generator) -> None:
        self.data, self.seed = data, int(rng.integers(2**63))
        self._splits = _splits_of(data, dealer, rng)
        most = min(_ENOUGH_UNSEEN, _MOST_VOTES // max(1, len(data.classes)))
        self._held: list[np.ndarray] = []
        for split in self._splits:
            if sum(map(len, self._held)) < most:
                self._held.append(sample_of(split.held, most, rng))
        self._unit = 1.0 if data.classes else float(np.abs(data.y).max()) or 1.0
        self._taken: dict[tuple[int, int], tuple[Dataset, Dataset]] = {}
        self.rungs = self._ladder(budget) if self._splits else []

    def _ladder(self, budget: float) -> list[Rung]:
        rows, folds = max(len(split.training) for split in self._splits[: len(self._held)]), len(self._held)
        unseen = np.cumsum([len(held) for held in self._held])
        counts = [count for count in (1, 2) if count < folds and unseen[count - 1] >= _FEWEST_UNSEEN]
        rungs = [Rung(rows, count) for count in dict.fromkeys([*(counts or [min(3, folds)]), folds])]
        fewest = np.clip(_FIRST_CELLS_PER_SECOND * budget // self.data.X.shape[1], *_FIRST_ROWS)
        while (rows := rows // _ROWS_GROWTH) >= fewest / 2 and rungs[0].rows > 2 * fewest:
            rungs.insert(0, Rung(rows, rungs[0].folds))
        return rungs

    def taking(self, fold: int, rows: int) -> Steps[tuple[Dataset, Dataset]]:
        """A fold's rows to learn from and to predict. Those of the current size are kept for the next."""
        if (fold, rows) not in self._taken:
            self._taken = {key: taken for key, taken in self._taken.items() if key[1] == rows}
            training = sample_of(self._splits[fold].training, rows, np.random.default_rng([self.seed, fold]))
            taken = (yield from self.data.taking(training)), (yield from self.data.taking(self._held[fold]))
            self._taken[fold, rows] = taken
        return self._taken[fold, rows]

    def judge(self, folds: int) -> Judge:
        rows, weights = np.concatenate(self._held[:folds]), self.data.weights
        return Judge(self.data.y[rows], None if weights is None else weights[rows], self._unit)

    def result(self, votes: Sequence[np.ndarray]) -> Result:
        judge, joined = self.judge(len(votes)), np.concatenate(votes)
        return Result(tuple(votes), judge.loss(joined), judge.error(joined))


def _splits_of(data: Dataset, dealer: Dealer | None, rng: np.random.Generator) -> list[Split]:
    """By the user's groups or times, if there are any. The fold that learns from the most comes first."""
    if dealer is not None and dealer.keys is not None and dealer.can_split(data):
        check = Check(folds=FOLDS, group=dealer.check.group, time=dealer.check.time)
        return replace(dealer, check=check).splits(data, rng, [])[::-1]
    copies = np.ones(len(data), int) if data.rows is None else np.bincount(data.rows)
    if np.count_nonzero(copies) < 2:
        return []
    if copies.max() > 1:  # as balancing and bagging make, and which must not be on both sides
        return Dealer(Check(folds=FOLDS, group="row"), np.arange(len(copies), dtype=float)).splits(
            data, rng, []
        )
    return Dealer(Check(folds=FOLDS), None).splits(data, rng, [])
