"""Gradient descent on one autoencoder, be it a single layer's or the whole stack's."""

import math
from typing import NamedTuple

import numpy as np

from fivetribes.algorithms.neural.autoencoder.kernels import Network, Wanted, sweep
from fivetribes.algorithms.neural.autoencoder.network import all_matrices
from fivetribes.algorithms.neural.codes.schedule import diverged, share_of_rate
from fivetribes.algorithms.neural.optimisers import optimiser_for
from fivetribes.algorithms.neural.training import Training
from fivetribes.contract.algorithm import Steps
from fivetribes.contract.primitives.alignment import aligned

_SAMPLE_ROWS = 2000  # on which the first error is measured, and what is usual is judged
_USUAL_SHARE = 0.9  # of the rows, which pull on the weights with their full error
_CLOSE_FIT = 0.05  # a mean squared error, where guessing scores 1
_EXPLODED = 1e12  # a mean squared error too


class Recipe(NamedTuple):
    batch_size: int
    rate: float
    alpha: float
    noise: float
    masking: bool  # otherwise the noise is Gaussian


class Descent:
    def __init__(self, network: Network, wanted: Wanted, recipe: Recipe, rng: np.random.Generator) -> None:
        self._wanted, self._recipe, self._rng = wanted, recipe, rng
        self._rate, self._limit = recipe.rate, math.inf
        self._full_penalties, self._penalties = (aligned(np.float32, len(network.weights)) for _ in range(2))
        for matrix in all_matrices(network, self._full_penalties):
            matrix[:-1] = recipe.alpha
        self._state = network, optimiser_for("adam", 0.0, self._penalties), wanted
        some = wanted.rows[:: math.ceil(len(wanted.rows) / _SAMPLE_ROWS)]
        self._blanks = np.where(np.isfinite(wanted.floors), wanted.floors, some.mean(axis=0))
        self._spread = np.sqrt(some.var(axis=0).mean()) if recipe.noise else np.float32(0)

    def training(self, training: Training, rows: np.ndarray, held_out: np.ndarray) -> Steps[None]:
        sample, rows = self._rng.permutation(rows)[:_SAMPLE_ROWS], rows.copy()
        usual = math.ceil(_USUAL_SHARE * len(sample)) - 1
        least_limit = _CLOSE_FIT * self._wanted.rows.shape[1]  # a row this well rebuilt is never unusual
        loss = yield from training.through(sample, self.measure)
        while True:
            yield training.record(loss, (yield from training.through(held_out, self.measure)))
            if training.ending != "unfinished":
                return
            self._limit = max(float(np.partition(self._wanted.losses[sample], usual)[usual]), least_limit)
            self._rate = self._recipe.rate * share_of_rate(training.epoch, training.most_epochs)
            # Noisy rows invite overfitting, but where little error is left a penalty would be most of it.
            np.multiply(self._full_penalties, min(1, loss) / _CLOSE_FIT, out=self._penalties)
            yield from training.shuffling(rows, self._rng)
            loss = yield from training.through(rows, self.learn)

    def measure(self, rows: np.ndarray, start: int, stop: int) -> float:
        return self._sweep(0.0, self._wanted.rows[rows[start:stop]], rows, start)

    def learn(self, rows: np.ndarray, start: int, stop: int) -> float:
        return self._sweep(self._rate, self._corrupted(self._wanted.rows[rows[start:stop]]), rows, start)

    def _sweep(self, rate: float, shown: np.ndarray, rows: np.ndarray, start: int) -> float:
        loss = sweep(*self._state, self._limit, self._recipe.batch_size, rate, shown, rows, start)
        if rate and not (loss < _EXPLODED * shown.size and np.isfinite(self._state[0].weights).all()):
            raise diverged(self._recipe.rate)
        return loss / shown.shape[1]

    def _corrupted(self, shown: np.ndarray) -> np.ndarray:
        noise = self._recipe.noise
        if noise and self._recipe.masking:
            np.copyto(shown, self._blanks, where=self._rng.random(shown.shape, np.float32) < noise)
        elif noise:
            shown += noise * self._spread * self._rng.standard_normal(shown.shape, np.float32)
        return shown
