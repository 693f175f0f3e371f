"""Gradient descent on a recurrent network, with a guard against divergence."""

import math
from typing import NamedTuple

import numpy as np

from fivetribes.algorithms.neural.optimisers import optimiser_for
from fivetribes.algorithms.neural.recurrent.sweeping import Batch, Lesson, sweep
from fivetribes.algorithms.neural.recurrent.through_time import empty_deltas
from fivetribes.algorithms.neural.recurrent.unrolling import empty_block
from fivetribes.algorithms.neural.recurrent.weights import EMBEDDING, Shape, Weights
from fivetribes.algorithms.neural.recurrent.windows import END, FIRST
from fivetribes.errors import InputError
from fivetribes.translation import tr

_PRODUCTS_PER_SLICE, _TOKEN_COST = 150_000_000, 10_000
_MASKS = 1009  # of dropout, drawn again for each epoch
_EXPLOSION = 1e6

# For the entering, looping and leaving weights, and the table. A penalty on loops would erase their memory.
_PENALTY_SHARES = (2.0, 0.0, 0.3, 0.3)


class Pace(NamedTuple):
    """The settings that were used, with "Automatic" worked out."""

    batch_size: int  # in windows
    rate: float
    alpha: float
    dropout: float
    clip: float
    rate_shares: tuple[float, float, float]  # for the entering, looping and leaving weights


class WindowDescent:
    """`learn` and `measure` are the two kinds of work that `Training.through` hands windows to."""

    def __init__(
        self, shape: Shape, weights: Weights, lesson: Lesson, windows: np.ndarray, pace: Pace
    ) -> None:
        self.rate, self._pace, self._dense = pace.rate, pace, weights.flat[: shape.products]
        penalties = shape.laid_out()
        for part, share in zip(penalties[1:], _PENALTY_SHARES, strict=True):
            part[:] = pace.alpha * share
        penalties.entering[:, :, -1] = penalties.leaving[-1] = 0  # the biases
        rows = shape.table_rows
        self.batch = Batch(
            gradient=shape.laid_out(),
            used=np.zeros(rows + 1, np.int64),
            is_used=np.zeros(rows, bool),
            row_steps=np.zeros(rows),
            rate_shares=np.array(pace.rate_shares),
            tokens=np.zeros(1),
            kept=np.ones((_MASKS if pace.dropout and rows else 0, EMBEDDING), np.float32),
        )
        block = empty_block(shape, windows, pace.batch_size)
        optimiser = optimiser_for("adam", 0.0, penalties.flat)._replace(steps=np.zeros(len(pace.rate_shares)))
        self.state = weights, block, empty_deltas(shape, block), lesson, self.batch, optimiser, windows
        self._tokens_per_window = float(lesson.weights.sum(dtype=float)) / len(windows)

        cost = (shape.products + _TOKEN_COST) * (windows[:, END] - windows[:, FIRST]).mean()
        together = len(block.packing.order)
        self.windows_per_slice = together * max(1, int(_PRODUCTS_PER_SLICE / cost / together))

    def draw_dropout(self, rng: np.random.Generator) -> None:
        kept, dropout = self.batch.kept, self._pace.dropout
        kept[:] = (rng.random(kept.shape, np.float32) >= dropout) / np.float32(1 - dropout)

    def measure(self, chosen: np.ndarray, start: int, stop: int) -> float:
        return self._sweep(0.0, chosen, start, stop)

    def learn(self, chosen: np.ndarray, start: int, stop: int) -> float:
        """Raises rather than leave weights that have exploded, so that any snapshot is safe to use."""
        loss = self._sweep(self.rate, chosen, start, stop)
        if not np.abs(self._dense).max() < _EXPLOSION:
            raise self._diverged()
        return loss

    def _sweep(self, rate: float, chosen: np.ndarray, start: int, stop: int) -> float:
        loss = sweep(*self.state, self._pace.batch_size, self._pace.clip, rate, chosen, start, stop)
        if not math.isfinite(loss):
            raise self._diverged()
        return loss / self._tokens_per_window

    def _diverged(self) -> InputError:
        return InputError(
            tr(
                "Training diverged: the error exploded instead of falling. "
                "Lower the learning rate to {rate:.3g} or less, or clip the gradient sooner.",
                rate=self._pace.rate / 10,
            )
        )
