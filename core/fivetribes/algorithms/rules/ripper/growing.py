"""One rule: grown a condition at a time, then pruned from its end."""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from math import inf

import numpy as np

from fivetribes.algorithms.rules.ripper.conditions import (
    GROWING,
    PRUNING,
    STEP_SIZE,
    Condition,
    follow,
    short_cut,
    sift,
    weigh,
)
from fivetribes.algorithms.rules.ripper.examples import Examples, Part
from fivetribes.algorithms.rules.ripper.search import AT_MOST, IS, best_condition, neighbours, tally
from fivetribes.contract.pauses import Pauses

NO_STEPS = np.empty((0, STEP_SIZE))
_CELLS_PER_PAUSE = 10_000_000


@dataclass(frozen=True, eq=False)
class Rule:
    steps: np.ndarray  # all that were grown
    kept: int  # those that pruning left
    origin: int

    @property
    def conditions(self) -> np.ndarray:
        return self.steps[: self.kept]


class Grower:
    def __init__(self, examples: Examples, positive: np.ndarray, least: float) -> None:
        self._columns, self._bins = examples.columns, examples.bins
        self._positive, self._least = positive, least
        self._sums = np.empty((2, len(self._bins.top)))

    def growing(
        self, part: Part, begun: np.ndarray = NO_STEPS
    ) -> Generator[np.ndarray | None, None, np.ndarray]:
        """Add the condition of highest gain until no negative row is left. Yields the steps so far."""
        steps, rows = self._followed(begun, part, GROWING)
        weights = np.zeros(len(part.weights))
        weights[rows] = part.weights[rows]
        p, n = weigh(rows, self._positive, weights)
        self._sums[:] = 0
        yield from self._tallying(rows, weights, 1.0)
        while p and n and (condition := self._best(rows, weights, p, n)):
            step = np.array([[*condition, 0.0, 0.0, 0.0, 0.0]])
            passed, failed = np.empty_like(rows), np.empty_like(rows)
            count = sift(self._columns, step[0], rows, passed, failed)
            rows, failed = passed[:count], failed[: len(rows) - count]
            step[0, GROWING] = p, n = weigh(rows, self._positive, weights)
            steps = np.concatenate([steps, step])
            yield steps
            if len(failed) < len(rows):  # whichever is less work
                yield from self._tallying(failed, weights, -1.0)
            else:
                self._sums[:] = 0
                yield from self._tallying(rows, weights, 1.0)
            weights[failed] = 0
        return steps

    def pruned(
        self, steps: np.ndarray, part: Part, worth: Callable[[float, float], float], origin: int
    ) -> Rule:
        """Drop the last conditions, as many as makes the rule worth most on the pruning rows."""
        steps, _ = self._followed(steps, part, PRUNING)
        worths = [worth(p, n) for p, n in steps[:, PRUNING].tolist()]
        return Rule(steps, worths.index(max(worths)) + 1, origin)

    def _followed(self, steps: np.ndarray, part: Part, noted: slice) -> tuple[np.ndarray, np.ndarray]:
        steps, totals = steps.copy(), np.empty((len(steps), 2))
        rows = follow(self._columns, steps, part.rows, self._positive, part.weights, totals)
        steps[:, noted] = totals
        return steps, rows

    def _tallying(self, rows: np.ndarray, weights: np.ndarray, sign: float) -> Pauses[None]:
        size = max(1, _CELLS_PER_PAUSE // len(self._columns))
        for first in range(0, len(rows), size):
            if first:
                yield
            tally(self._bins.of_cell, rows[first : first + size], self._positive, weights, sign, self._sums)

    def _best(self, rows: np.ndarray, weights: np.ndarray, p: float, n: float) -> Condition | None:
        _, column, test, value = best_condition(
            self._columns, self._bins, self._sums, self._positive, weights, p, n, self._least
        )
        if column < 0:
            return None
        if test == IS:
            return column, value - 1, value
        below, above = neighbours(self._columns[column], rows, value)
        if below == -inf or above == inf:  # it only sheds the rows with a gap
            return column, -inf, inf
        cut = short_cut(below, above)
        return (column, -inf, cut) if test == AT_MOST else (column, cut, inf)


def purity(p: float, n: float) -> float:
    """IREP*'s (p − n) / (p + n). One more row of each kind keeps a few lucky rows from deciding."""
    return (p - n) / (p + n + 2)


def errors_saved(p: float, n: float) -> float:
    """On rows that no other rule covers, this is how much the rule lowers the whole set's error."""
    return p - n
