"""Contrastive divergence as work for `Training`: it holds the kernels' arrays and throws their dice."""

import math

import numpy as np

from fivetribes.algorithms.neural.boltzmann.kernels import Machine, reconstruction_loss, sweep
from fivetribes.algorithms.neural.codes.schedule import diverged
from fivetribes.algorithms.neural.optimisers import optimiser_for
from fivetribes.algorithms.neural.products import LANES
from fivetribes.contract.primitives.alignment import aligned

_ROWS_PER_BLOCK = 64
_PRODUCTS_PER_SLICE = 150_000_000
_UPDATE_COST, _DIE_COST = 30, 200  # in products
_STARTING_SPREAD, _RAREST = 0.01, 0.001
_EXPLODED = 1e6  # no useful weight comes near it


def _padded(count: int) -> int:
    """With room for the unit that is always 1."""
    return (count // LANES + 1) * LANES


def starting_machine(
    means: np.ndarray, gaussian: np.ndarray, units: int, batch_size: int, rng: np.random.Generator
) -> Machine:
    """Small random weights, and visible biases that already give each column its mean."""
    inputs, block = len(means), min(batch_size, _ROWS_PER_BLOCK)
    machine = Machine(
        units,
        gaussian,
        weights=aligned(np.float32, inputs + 1, _padded(units)),
        gradient=aligned(np.float32, inputs + 1, _padded(units)),
        visible=aligned(np.float32, 2 * block, _padded(inputs)),
        hidden=aligned(np.float32, 2 * block, _padded(units)),
        hidden_by_unit=aligned(np.float32, units + 1, _padded(block - 1)),
        visible_by_unit=aligned(np.float32, inputs, _padded(block - 1)),
        chains=aligned(np.float32, batch_size, _padded(units)),
    )
    machine.visible[:, inputs] = machine.chains[:, units] = 1
    machine.weights[:-1, :units] = _STARTING_SPREAD * rng.standard_normal((inputs, units), np.float32)
    shares = means.clip(_RAREST, 1 - _RAREST)
    machine.weights[:-1, units] = np.where(gaussian, means, np.log(shares / (1 - shares)))
    return machine


def rows_per_slice(machine: Machine, steps: int) -> int:
    batch, units = len(machine.chains), sum(machine.weights.shape)
    cost = machine.weights.size * (3 + 2 * steps + _UPDATE_COST / batch) + _DIE_COST * steps * units
    rows = int(_PRODUCTS_PER_SLICE / cost)
    return rows - rows % batch if rows >= batch else max(rows, min(batch, LANES // steps), 1)


def thrown(rng: np.random.Generator, *shape: int) -> np.ndarray:
    """Dice from 0 to 1. Sixteen bits are enough for each, and several times as quick to draw."""
    count = math.prod(shape)
    dice = rng.bit_generator.random_raw(count // 4 + 1).view(np.uint16)[:count].astype(np.float32)
    dice += 0.5
    dice *= 2.0**-16
    return dice.reshape(shape)


class Divergence:
    """`learn` and `measure` are the two kinds of work that `Training.through` hands rows to."""

    def __init__(
        self,
        machine: Machine,
        inputs: np.ndarray,
        row_weights: np.ndarray,
        spreads: np.ndarray,
        rng: np.random.Generator,
        *,
        steps: int,
        persistent: bool,
        rate: float,
        momentum: float,
        decay: float,
    ) -> None:
        self.share_of_rate = 1.0
        self._machine, self._rows, self._spreads, self._rng = machine, (inputs, row_weights), spreads, rng
        self._steps, self._persistent, self._rate = steps, persistent, rate
        self._gaussian = np.flatnonzero(machine.gaussian)
        penalties = aligned(np.float32, *machine.weights.shape)
        penalties[:-1, : machine.units] = decay * len(machine.chains)  # the optimiser shares it among rows
        self._optimiser = optimiser_for("sgd", momentum, penalties.reshape(-1))

    def measure(self, rows: np.ndarray, start: int, stop: int) -> float:
        return reconstruction_loss(self._machine, *self._rows, self._spreads, rows[start:stop])

    def learn(self, rows: np.ndarray, start: int, stop: int) -> float:
        """There is no loss to return: the likelihood, which this raises, is too costly to work out."""
        machine, shape = self._machine, (self._steps, stop - start)
        hidden = thrown(self._rng, *shape, machine.units)
        visible = thrown(self._rng, *shape, len(machine.gaussian))
        visible[..., self._gaussian] = self._rng.standard_normal((*shape, len(self._gaussian)), np.float32)
        # Momentum then only smooths the steps, and the rate means what it does in scikit-learn.
        rate = self._rate * self.share_of_rate * (1 - self._optimiser.momentum)
        sweep(machine, self._optimiser, *self._rows, self._persistent, rate, hidden, visible, rows, start)
        if not max(machine.weights.max(), -machine.weights.min()) < _EXPLODED:
            raise diverged(self._rate)
        return 0.0
