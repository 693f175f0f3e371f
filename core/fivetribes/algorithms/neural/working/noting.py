"""Keeping what a slice of training began from, in case someone asks for its working."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from fivetribes.algorithms.neural.training import Training, Work
from fivetribes.contract.working import MOST_ROWS_EXPLAINED, Working
from fivetribes.data.dataset import Dataset

_MOST_WEIGHTS = 10_000  # copying these takes microseconds


def noted(
    work: Work,
    explain: Callable[..., Working],
    state: Sequence[np.ndarray],
    training: Training,
    data: Dataset,
) -> Work:
    """`work`, which on small data leaves `explain(rows, *state as it was)` for the next step to offer."""
    if len(data) > MOST_ROWS_EXPLAINED or training.weights.size > _MOST_WEIGHTS:
        return work

    def noting(rows: np.ndarray, start: int, stop: int) -> float:
        training.working = partial(explain, rows[start:stop], *[array.copy() for array in state])
        return work(rows, start, stop)

    return noting
