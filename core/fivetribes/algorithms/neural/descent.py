"""Gradient descent on dense layers, with a guard against divergence."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from fivetribes.algorithms.neural.backpropagation import sweep
from fivetribes.algorithms.neural.examples import Examples
from fivetribes.algorithms.neural.layers import Layers, empty_gradient, matrices
from fivetribes.algorithms.neural.optimisers import Optimiser
from fivetribes.contract.primitives.alignment import aligned
from fivetribes.errors import InputError
from fivetribes.translation import tr

_PRODUCTS_PER_SLICE = 100_000_000  # 5 ms on a fast processor, and under 100 ms on a slow one
_LEAST_SLICE = 24  # with fewer rows, reading the weights takes longer than using them
_UPDATE_COST, _ROW_COST = 30, 2000  # in products: of updating one weight, and of fetching and scoring a row
_PROBE_ROWS = 6
_EXPLOSION = 1e6  # times the loss before any learning; training can recover from smaller spikes
_ROWS_INSPECTED, _LARGE_MEAN_SQUARE = 100, 4  # to tell whether the inputs were standardised


def l2_penalties(layers: Layers, alpha: float) -> np.ndarray:
    """`alpha` for every weight but the biases."""
    penalties = aligned(np.float32, len(layers.weights))
    for matrix in matrices(layers, penalties):
        matrix[:-1] = alpha
    return penalties


def rows_per_slice(layers: Layers, batch_size: int) -> int:
    rows = int(_PRODUCTS_PER_SLICE / (len(layers.weights) * (1 + _UPDATE_COST / batch_size) + _ROW_COST))
    return rows - rows % batch_size if rows >= batch_size else max(rows, min(batch_size, _LEAST_SLICE))


class Descent:
    """`learn` and `measure` are the two kinds of work that `Training.through` hands rows to."""

    def __init__(
        self,
        layers: Layers,
        optimiser: Optimiser,
        examples: Examples,
        batch_size: int,
        rate: float,
        own_sweep: Callable[[int, float, np.ndarray, int, int], float] | None = None,
        most_rows: int = _PROBE_ROWS,
    ) -> None:
        """`own_sweep` is for a network that has more than these layers, and takes what `sweep` takes last.

        `most_rows` is for one whose steps have time for very few.
        """
        self.rate = self._first_rate = rate
        self._sweep = own_sweep or partial(sweep, layers, empty_gradient(layers), optimiser, examples)
        self._inputs = examples.inputs
        self._batch_size = batch_size
        self._must_be_finite = (layers.weights, optimiser.squares)
        self._probe = np.arange(min(_PROBE_ROWS, most_rows, len(examples.inputs)))
        self._first_probe_loss = self.mean_loss(self._probe)

    def measure(self, rows: np.ndarray, start: int, stop: int) -> float:
        loss = self._sweep(len(rows), 0.0, rows, start, stop)
        if not math.isfinite(loss):
            raise self.diverged()
        return loss

    def mean_loss(self, few_rows: np.ndarray) -> float:
        return self.measure(few_rows, 0, len(few_rows)) / len(few_rows)

    def learn(self, rows: np.ndarray, start: int, stop: int) -> float:
        """Raises rather than leave weights that have exploded, so that any snapshot is safe to use."""
        loss = self._sweep(self._batch_size, self.rate, rows, start, stop)
        updated = stop == len(rows) or stop // self._batch_size > start // self._batch_size
        if not math.isfinite(loss) or (updated and self._has_exploded()):
            raise self.diverged()
        return loss

    def _has_exploded(self) -> bool:
        finite = all(np.isfinite(array).all() for array in self._must_be_finite)
        return not finite or self.mean_loss(self._probe) > _EXPLOSION * max(1, self._first_probe_loss)

    def diverged(self) -> InputError:
        inputs = self._inputs[:_ROWS_INSPECTED]
        return InputError(
            tr(
                "Training diverged: the error exploded instead of falling. Lower the learning rate "
                "(learning_rate_init) from {rate:.3g} to {lower:.3g} or less, or turn on "
                "“Standardise inputs” (scale)."
                if np.square(inputs, dtype=float).mean() > _LARGE_MEAN_SQUARE
                else "Training diverged: the error exploded instead of falling. Lower the learning rate "
                "(learning_rate_init) from {rate:.3g} to {lower:.3g} or less.",
                rate=self._first_rate,
                lower=self._first_rate / 10,
            )
        )
