"""Back-propagation through time (Werbos, 1990): the forward pass, retraced from its last step."""

from typing import NamedTuple

import numpy as np

from fivetribes.algorithms.neural.products import ADD, REPLACE, multiply
from fivetribes.algorithms.neural.recurrent import cells
from fivetribes.algorithms.neural.recurrent.cells import EARLIER_MEMORY, EARLIER_STATE, MEMORY, STATE
from fivetribes.algorithms.neural.recurrent.unrolling import Block, neighbours, rows_of
from fivetribes.algorithms.neural.recurrent.weights import EMBEDDING, Shape, Weights
from fivetribes.contract.kernels import kernel
from fivetribes.contract.primitives.alignment import aligned

# A slope that fades over many steps reaches numbers near 1e-38, on which processors are very slow.
_NEGLIGIBLE = np.float32(1e-12)


class Deltas(NamedTuple):
    """The loss's slope for what a `Block` holds, one direction at a time, and room for transposed weights."""

    inputs: np.ndarray
    values: np.ndarray
    outputs: np.ndarray
    entering: np.ndarray
    looping: np.ndarray
    leaving: np.ndarray


def empty_deltas(shape: Shape, block: Block) -> Deltas:
    width = shape.parts[0][-1]
    return Deltas(
        aligned(np.float32, len(block.inputs), EMBEDDING),
        aligned(np.float32, *block.values.shape[1:]),
        aligned(np.float32, *block.outputs.shape),
        aligned(np.float32, width, EMBEDDING),
        aligned(np.float32, shape.gates, width, width),
        aligned(np.float32, shape.outputs, max(width, EMBEDDING)),
    )


@kernel
def _transposed(matrix: np.ndarray, room: np.ndarray, columns: int) -> np.ndarray:
    """The first `columns` rows of the matrix, as columns."""
    for row in range(len(room)):
        for column in range(columns):
            room[row, column] = matrix[column, row]
    return room[:, :columns]


@kernel
def _hand_back(source: np.ndarray, target: np.ndarray) -> None:
    for i in range(len(target)):
        target[i] += source[i] if abs(source[i]) > _NEGLIGIBLE else np.float32(0)


@kernel
def backward(weights: Weights, gradient: Weights, block: Block, deltas: Deltas, count: int) -> None:
    """From the outputs' deltas to the inputs', adding to the gradient of all but the table."""
    steps, (directions, gates, fan_in, width) = block.packing.steps, weights.entering.shape
    rows, lanes, zero = steps[count], weights.leaving.shape[1], steps[0]
    inputs, d_inputs = block.inputs[:rows, :fan_in], deltas.inputs[:rows, : fan_in - 1]
    d_lanes, d_outputs = deltas.outputs[:rows, :lanes], deltas.outputs[:rows, : len(deltas.leaving)]
    embedded, direct = len(weights.table) > 0, directions * width

    multiply(inputs.T, d_lanes, gradient.leaving[direct:, :lanes], ADD)
    if embedded:
        multiply(
            d_outputs, _transposed(weights.leaving[direct:], deltas.leaving, fan_in - 1), d_inputs, REPLACE
        )
    for direction in range(directions):
        values, own = block.values[direction], slice(direction * width, (direction + 1) * width)
        multiply(rows_of(values[STATE], zero, rows, width).T, d_lanes, gradient.leaving[own, :lanes], ADD)
        d_states = rows_of(deltas.values[STATE], zero, rows, width)
        multiply(d_outputs, _transposed(weights.leaving[own], deltas.leaving, width), d_states, REPLACE)

        for gate in range(gates):
            _transposed(weights.looping[direction, gate], deltas.looping[gate], width)
        _retrace(block.cell, values, deltas.values, deltas.looping, steps, count, direction)

        earlier = rows_of(values[EARLIER_STATE], zero, rows, width)
        for gate in range(gates):
            d_sums = rows_of(deltas.values[cells.looped_slot(block.cell, gate)], zero, rows, width)
            multiply(earlier.T, d_sums, gradient.looping[direction, gate, :, :width], ADD)
            d_sums = rows_of(deltas.values[gate], zero, rows, width)
            multiply(inputs.T, d_sums, gradient.entering[direction, gate, :, :width], ADD)
            if embedded:
                entering = _transposed(weights.entering[direction, gate], deltas.entering, fan_in - 1)
                multiply(d_sums, entering, d_inputs, ADD)


@kernel
def _retrace(
    cell: int,
    values: np.ndarray,
    deltas: np.ndarray,
    transposed: np.ndarray,
    steps: np.ndarray,
    count: int,
    direction: int,
) -> None:
    """Each state's delta is its own output's, and what the step after it hands back."""
    gates, width, _ = transposed.shape
    if cell == cells.LSTM:
        deltas[MEMORY, : steps[count] * width] = 0
    for turn in range(count):
        step = turn if direction else count - 1 - turn
        low, high = steps[step], steps[step + 1]
        if cell == cells.GRU:
            cells.gru_back(values, deltas, low * width, high * width)
        elif cell == cells.LSTM:
            cells.lstm_back(values, deltas, low * width, high * width)
        else:
            cells.elman_back(values, deltas, low * width, high * width)
        first, shared = neighbours(steps, count, step, direction)
        d_earlier = rows_of(deltas[EARLIER_STATE], low, low + shared, width)
        for gate in range(gates):
            d_sums = rows_of(deltas[cells.looped_slot(cell, gate)], low, low + shared, width)
            multiply(d_sums, transposed[gate, :, :width], d_earlier, ADD)
        there = slice(first * width, (first + shared) * width)
        _hand_back(deltas[EARLIER_STATE, low * width :], deltas[STATE, there])
        if cell == cells.LSTM:
            _hand_back(deltas[EARLIER_MEMORY, low * width :], deltas[MEMORY, there])
