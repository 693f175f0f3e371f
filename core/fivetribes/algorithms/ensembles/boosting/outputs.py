"""What the trees are to predict: a number, one score for two classes, or a score for each of more."""

import math
from typing import NamedTuple

import numpy as np

from fivetribes.algorithms.ensembles.boosting.losses import BLOCK, Targets
from fivetribes.contract.memory import require_room_by_class
from fivetribes.data.dataset import Dataset
from fivetribes.errors import InputError
from fivetribes.evaluation.splits import validation_split
from fivetribes.translation import tr

MOST_SCORES = 200_000_000
_MOST_REPEATS = 5  # a weight of 3 counts as three rows, but no row should fill a leaf by itself


class Outputs(NamedTuple):
    codes: np.ndarray  # the classes that have rows; none for a number
    baseline: np.ndarray  # the best constant scores
    centre: float = 0.0  # a number is learnt as (y - centre) / spread
    spread: float = 1.0
    mean_weight: float = 1.0

    def shown(self, loss: float) -> float:
        """A mean loss as users see it: for a number, the typical error in its own units."""
        return max(0.0, loss) if len(self.codes) else self.spread * math.sqrt(2 * loss)


def set_aside(data: Dataset, fraction: float, rng: np.random.Generator) -> tuple[np.ndarray, int]:
    """The rows with those for validation last, and how many come before them."""
    training, held = validation_split(data, fraction, rng)
    return np.append(training, held), len(training)


def targets_for(data: Dataset, rows: np.ndarray, learnt: int) -> tuple[Outputs, Targets]:
    y, weights = data.y[rows], np.ones(len(rows)) if data.weights is None else data.weights[rows]
    counts = np.clip(weights[:learnt] / max(1, weights.min()), 1, _MOST_REPEATS).astype(np.uint8)
    mean_weight = float(weights[:learnt].sum() / counts.sum())
    weights = weights / mean_weight
    outputs, y = (_classes if data.classes else _numbers)(y, weights[:learnt])
    if len(outputs.baseline) * len(rows) > MOST_SCORES:
        raise InputError(
            tr(
                "Boosting keeps a score for each of {count:,} classes and {total:,} rows, and the "
                "limit is {most_scores:,} scores. Use fewer rows, or merge some classes.",
                count=len(outputs.baseline),
                total=len(rows),
                most_scores=MOST_SCORES,
            )
        )
    require_room_by_class(len(rows), len(outputs.baseline), 2)
    bits = int(counts.sum()).bit_length()
    return outputs._replace(mean_weight=mean_weight), Targets(
        y,
        weights,
        counts,
        scores=np.repeat(outputs.baseline[:, None], len(rows), axis=1),
        normalisers=np.zeros(len(rows)),
        losses=np.zeros((2, math.ceil(len(rows) / BLOCK))),
        classify=len(outputs.codes) > 1,
        unit=2.0 ** (62 - bits),  # the derivatives are 1 at most on average, so their sums fit
        count_mask=2**bits - 1,
    )


def _classes(y: np.ndarray, weights: np.ndarray) -> tuple[Outputs, np.ndarray]:
    codes = np.flatnonzero(np.bincount(y))
    positions = np.zeros(codes[-1] + 1)
    positions[codes] = np.arange(len(codes)) - (len(codes) == 2)
    logs = np.log(np.bincount(y[: len(weights)], weights)[codes].clip(1e-300))
    return Outputs(codes, np.diff(logs) if len(codes) == 2 else logs - logs.mean()), positions[y]


def _numbers(y: np.ndarray, weights: np.ndarray) -> tuple[Outputs, np.ndarray]:
    size = float(np.abs(y).max()) or 1.0  # dividing by it first keeps the squares finite
    y = y / size
    centre = np.average(y[: len(weights)] - y[0], weights=weights) + y[0]  # exact where all are equal
    spread = math.sqrt(np.average((y[: len(weights)] - centre) ** 2, weights=weights)) or 1.0
    return Outputs(np.empty(0, np.int64), np.zeros(1), centre * size, spread * size), (y - centre) / spread
