"""What "Automatic" means for each setting. No fixed value suits both four rows and a million."""

import math
from collections.abc import Sequence
from typing import TypeVar

Number = TypeVar("Number", int, float)

_LEAST_ROWS_TO_SET_ASIDE, _MOST_VALIDATION_ROWS = 100, 20_000
_SMALL_BATCH, _LARGE_BATCH = 16, 200
_TINY_TABLE = 40
_SHALLOW = 5  # layers, counting the inputs and outputs
_LEAST_PATIENCE, _PATIENT_UPDATES = 10, 400


def given(value: Number | None, otherwise: Number) -> Number:
    return otherwise if value is None else value


def validation_fraction(rows: int) -> float:
    """A tenth. A tiny table cannot spare it, and a handful of rows would stop training at random."""
    return min(0.1, _MOST_VALIDATION_ROWS / rows) if rows >= _LEAST_ROWS_TO_SET_ASIDE else 0.0


def batch_size(rows: int) -> int:
    """Equal batches: at least four to an epoch, and sixteen or more where the rows allow."""
    wanted = min(max(_SMALL_BATCH, rows / 16), _LARGE_BATCH, rows / 4)
    return math.ceil(rows / math.ceil(rows / wanted))


def learning_rate(solver: str, activation: str, sizes: Sequence[int], rows: int, batch: int) -> float:
    """A step moves all of a unit's weights at once, so the more it has, the smaller the step must be."""
    fan_in = max(1, *sizes[:-1])
    rate = min(0.02, 1 / fan_in) * math.sqrt(min(1, batch / batch_size(rows)))  # small batches are noisy
    rate *= min(1, _SHALLOW / len(sizes))  # the changes in every layer add up
    if solver == "sgd" and sizes[-1] == 1:
        return rate / 2  # squared error has no limit to its slope, so plain descent overshoots easily
    return rate * _shrinkage(activation, sizes) * (3 if solver == "sgd" else 1)


def alpha(activation: str, sizes: Sequence[int], rows: int, batch: int) -> float:
    """The fewer rows to an input, the easier it is to overfit; but a truth table is meant to be fitted."""
    strength = min(1.0, sizes[0] / rows, (rows / _TINY_TABLE) ** 2) / _shrinkage(activation, sizes) ** 2
    return strength * min(1.0, batch / _SMALL_BATCH)  # the penalty is shared among a batch's rows


def patience(rows: int, batch: int) -> int:
    """An epoch on a small table is only a few updates, so it takes more of them to be sure."""
    return max(_LEAST_PATIENCE, math.ceil(_PATIENT_UPDATES * batch / rows))


def _shrinkage(activation: str, sizes: Sequence[int]) -> int:
    """The sigmoid's slope is ¼ at most, so its weights need to be, and to move, four times as much."""
    return 4 if activation == "sigmoid" and len(sizes) > 2 else 1
