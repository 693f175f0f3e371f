"""Gibbs sampling and contrastive divergence, many batches to a call.

As in `layers`, each side has one more unit, which is always 1. So the last row of the weights holds the
hidden biases, the column after the hidden units holds the visible biases, and one rule learns all three.
"""

from typing import NamedTuple

import numpy as np

from fivetribes.algorithms.neural.activations import ONE, ZERO, exp
from fivetribes.algorithms.neural.optimisers import Optimiser, update
from fivetribes.algorithms.neural.products import ADD, REPLACE, multiply, whole_lanes
from fivetribes.contract.kernels import inner, kernel


class Machine(NamedTuple):
    """All arrays but `gaussian` are float32, with rows padded to whole lanes."""

    units: int  # hidden ones
    gaussian: np.ndarray  # for each visible unit, whether it is Gaussian rather than binary
    weights: np.ndarray
    gradient: np.ndarray
    visible: np.ndarray  # a block of rows, then as many that the machine made up
    hidden: np.ndarray
    hidden_by_unit: np.ndarray  # room for a block turned on its side, which is less work than turning weights
    visible_by_unit: np.ndarray
    chains: np.ndarray  # a state of the hidden units for each row of a batch


@inner
def _sigmoid(x: np.float32) -> np.float32:
    return ONE / (ONE + exp(-x))


@inner
def _up(machine: Machine, visible: np.ndarray, hidden: np.ndarray) -> None:
    """P(h = 1 | v) = sigmoid(c + v W)"""
    inputs, units, width = len(machine.gaussian), machine.units, hidden.shape[1]
    lanes = whole_lanes(units)
    multiply(visible[:, : inputs + 1], machine.weights[:, :lanes], hidden[:, :lanes], REPLACE)
    for row in range(len(hidden)):
        for unit in range(lanes):
            hidden[row, unit] = _sigmoid(hidden[row, unit])
        for unit in range(units, width):
            hidden[row, unit] = ONE if unit == units else ZERO


@inner
def _down(machine: Machine, hidden: np.ndarray, visible: np.ndarray) -> None:
    """The mean of v given h: sigmoid(b + W h), or b + W h itself for a Gaussian unit."""
    gaussian, states, sums = machine.gaussian, machine.hidden_by_unit, machine.visible_by_unit
    lanes = whole_lanes(len(hidden))
    for unit in range(len(states)):
        for row in range(len(hidden)):
            states[unit, row] = hidden[row, unit]
    multiply(machine.weights[:-1, : len(states)], states[:, :lanes], sums[:, :lanes], REPLACE)
    for row in range(len(visible)):
        for i in range(len(gaussian)):
            visible[row, i] = sums[i, row]
        for i in range(len(gaussian)):
            chance = _sigmoid(visible[row, i])
            visible[row, i] = visible[row, i] if gaussian[i] else chance


@inner
def _draw_hidden(units: int, chances: np.ndarray, dice: np.ndarray, states: np.ndarray) -> None:
    for row in range(len(states)):
        for unit in range(units):
            states[row, unit] = ONE if dice[row, unit] < chances[row, unit] else ZERO


@inner
def _draw_visible(gaussian: np.ndarray, visible: np.ndarray, dice: np.ndarray) -> None:
    for row in range(len(visible)):
        for i in range(len(gaussian)):
            mean, die = visible[row, i], dice[row, i]
            visible[row, i] = mean + die if gaussian[i] else ONE if die < mean else ZERO


@inner
def _fetch(inputs: np.ndarray, rows: np.ndarray, visible: np.ndarray) -> None:
    for place, row in enumerate(rows):
        for i in range(inputs.shape[1]):
            visible[place, i] = inputs[row, i]


@inner
def _contrast(
    machine: Machine,
    row_weights: np.ndarray,
    rows: np.ndarray,
    chains: np.ndarray,
    restart: bool,
    hidden_dice: np.ndarray,
    visible_dice: np.ndarray,
    first_die: int,
) -> None:
    """For the block of rows in `machine.visible`, add ⟨v h⟩ of the model less ⟨v h⟩ of the data."""
    count, units = len(rows), machine.units
    visible, hidden = machine.visible[: 2 * count], machine.hidden[: 2 * count]
    _up(machine, visible[:count], hidden[:count])
    dice = slice(first_die, first_die + count)
    for step in range(len(hidden_dice)):
        # A chain waits as chances, which are drawn from when it next moves.
        _draw_hidden(
            units, hidden[:count] if restart and step == 0 else chains, hidden_dice[step, dice], chains
        )
        _down(machine, chains, visible[count:])
        _draw_visible(machine.gaussian, visible[count:], visible_dice[step, dice])
        _up(machine, visible[count:], chains)
    for place in range(count):
        weight = row_weights[rows[place]]
        for unit in range(units + 1):
            hidden[place, unit] *= -weight
        for unit in range(hidden.shape[1]):
            hidden[count + place, unit] = weight * chains[place, unit]
    lanes = hidden.shape[1]
    multiply(visible[:, : len(machine.weights)].T, hidden[:, :lanes], machine.gradient[:, :lanes], ADD)


@kernel
def sweep(
    machine: Machine,
    optimiser: Optimiser,
    inputs: np.ndarray,
    row_weights: np.ndarray,
    persistent: bool,
    rate: float,
    hidden_dice: np.ndarray,
    visible_dice: np.ndarray,
    rows: np.ndarray,
    first: int,
) -> None:
    """Learn from the rows from `first` on. Dice are Gibbs steps by rows by units, and say how many rows.

    They are uniform from 0 to 1, but standard normal for Gaussian units.
    """
    batch_size, block = len(machine.chains), len(machine.visible) // 2
    weights, gradient = machine.weights.reshape(-1), machine.gradient.reshape(-1)
    start, stop = first, first + hidden_dice.shape[1]
    while start < stop:
        place = start % batch_size
        batch_stop = min(start - place + batch_size, len(rows))
        count = min(block, min(stop, batch_stop) - start)
        some, chains = rows[start : start + count], machine.chains[place : place + count]
        _fetch(inputs, some, machine.visible)
        _contrast(
            machine, row_weights, some, chains, not persistent, hidden_dice, visible_dice, start - first
        )
        start += count
        if start == batch_stop:
            update(optimiser, weights, gradient, place + count, rate)


@kernel(fastmath={"reassoc", "contract"})
def reconstruction_loss(
    machine: Machine, inputs: np.ndarray, row_weights: np.ndarray, spreads: np.ndarray, rows: np.ndarray
) -> float:
    """The weighted sum of each row's mean squared error, in the columns' own units."""
    loss, block = 0.0, len(machine.visible) // 2
    for start in range(0, len(rows), block):
        some = rows[start : start + block]
        visible, hidden = machine.visible[: len(some)], machine.hidden[: len(some)]
        _fetch(inputs, some, visible)
        _up(machine, visible, hidden)
        _down(machine, hidden, visible)
        for place, row in enumerate(some):
            squares = 0.0
            for i in range(len(spreads)):
                squares += (spreads[i] * (visible[place, i] - inputs[row, i])) ** 2
            loss += row_weights[row] * squares
    return loss / len(spreads)
