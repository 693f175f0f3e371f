"""What happens to one class as the probability needed to name it is lowered. Rows count by their weights."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from fivetribes.evaluation.predictions import Predictions

MOST_POINTS = 300
CALIBRATION_BINS = 10
_ROUNDING = 1e-12  # a probability of a half that was added up from parts still reaches a half


class Points(NamedTuple):
    """A curve, which is empty where the rows have none."""

    x: np.ndarray
    y: np.ndarray


class Counts(NamedTuple):
    found: float  # true positives
    false_alarms: float
    missed: float
    cleared: float  # true negatives

    @property
    def precision(self) -> float:
        return _share(self.found, self.false_alarms)

    @property
    def recall(self) -> float:
        return _share(self.found, self.missed)

    @property
    def false_alarm_rate(self) -> float:
        return _share(self.false_alarms, self.cleared)


@dataclass(frozen=True, eq=False)
class Sweep:
    """One class against the rest. It sorts the rows once; after that every answer is quick."""

    thresholds: np.ndarray  # infinity, then each probability that was given, falling
    found: np.ndarray  # the class's rows at or above each threshold
    false_alarms: np.ndarray  # the other rows

    @classmethod
    def of(cls, predictions: Predictions, code: int) -> "Sweep":
        assert predictions.probabilities is not None
        chances, inside = np.ascontiguousarray(predictions.probabilities[:, code]), predictions.truth == code
        thresholds = np.append(np.inf, np.unique(chances)[::-1])

        def reaching(part: np.ndarray) -> np.ndarray:
            values, weights = predictions.in_order(chances, part)
            above = np.append(0, weights[::-1].cumsum())
            return above[len(values) - np.searchsorted(values, thresholds)]

        return cls(thresholds, reaching(inside), reaching(~inside))

    def counts(self, threshold: float) -> Counts:
        """If the class is named wherever its probability is at least `threshold`."""
        at = len(self.thresholds) - 1 - np.searchsorted(self.thresholds[::-1], threshold - _ROUNDING)
        found, false_alarms = float(self.found[at]), float(self.false_alarms[at])
        return Counts(found, false_alarms, self.found[-1] - found, self.false_alarms[-1] - false_alarms)

    @property
    def share(self) -> float:
        """Of all rows, those in the class: the precision of guessing."""
        return _share(self.found[-1], self.false_alarms[-1])

    def roc(self, most: int = MOST_POINTS) -> Points:
        """Recall against the false alarm rate."""
        if not 0 < self.share < 1:
            return _NO_POINTS
        return _thinned(self.false_alarms / self.false_alarms[-1], self.found / self.found[-1], most)

    def precision_recall(self, most: int = MOST_POINTS) -> Points:
        """Precision against recall. Draw it in steps: each precision holds back to the recall before it."""
        if not self.share > 0:
            return _NO_POINTS
        said = self.found + self.false_alarms
        found, said = self.found[said > 0], said[said > 0]
        return _thinned(found / self.found[-1], found / said, most)

    def calibration(self, bins: int = CALIBRATION_BINS) -> Points:
        """The share of rows that are in the class against their mean probability, in bins of equal width."""
        chances, inside = self.thresholds[1:], np.diff(self.found)
        rows = inside + np.diff(self.false_alarms)
        places = np.searchsorted(np.linspace(0, 1, bins + 1)[1:-1], chances)
        totals, promised, found = (np.bincount(places, values) for values in (rows, rows * chances, inside))
        used = totals > 0
        return Points(promised[used] / totals[used], found[used] / totals[used])


def error_points(predictions: Predictions) -> Points:
    """For numbers: the share of rows whose error is no larger, against the size of the error."""
    errors = np.abs(predictions.truth - predictions.predicted)
    errors, weights = predictions.in_order(errors, np.ones(len(errors), dtype=bool))
    shares = weights.cumsum() / weights.sum()
    kept = np.unique(np.searchsorted(shares, np.linspace(0, shares[-1], MOST_POINTS - 1)))
    return Points(np.append(0, errors[kept]), np.append(0, shares[kept]))


def rarest_class(predictions: Predictions) -> int:
    """Usually the one that people look for. Of equals, the last: "yes" before "no"."""
    actual = predictions.tallies[0][:-1]
    return len(actual) - 1 - int(np.where(actual > 0, actual, np.inf)[::-1].argmin())


_NO_POINTS = Points(np.empty(0), np.empty(0))


def _share(part: float, rest: float) -> float:
    return float(part / (part + rest)) if part + rest else np.nan


def _thinned(x: np.ndarray, y: np.ndarray, most: int) -> Points:
    """Points evenly spaced along the curve. Both ends of a long stretch are kept, and so its corners."""
    if len(x) <= most:
        return Points(x, y)
    travelled = np.append(0, (np.abs(np.diff(x)) + np.abs(np.diff(y))).cumsum())
    after = np.searchsorted(travelled, np.linspace(0, travelled[-1], most // 2 - 1)[1:])
    kept = np.unique(np.concatenate([[0, len(x) - 1], after, (after - 1).clip(0)]))
    return Points(x[kept], y[kept])
