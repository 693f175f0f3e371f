"""The forward pass: inputs, then the cells step by step, then the outputs."""

from typing import NamedTuple

import numpy as np

from fivetribes.algorithms.neural.activations import ONE
from fivetribes.algorithms.neural.products import ADD, REPLACE, multiply
from fivetribes.algorithms.neural.recurrent import cells
from fivetribes.algorithms.neural.recurrent.cells import EARLIER_MEMORY, EARLIER_STATE, MEMORY, STATE
from fivetribes.algorithms.neural.recurrent.weights import Shape, Weights
from fivetribes.algorithms.neural.recurrent.windows import END, FIRST, Inputs, Packing
from fivetribes.contract.kernels import kernel
from fivetribes.contract.primitives.alignment import aligned

_MOST_WINDOWS, _MOST_ROWS, _MOST_PRODUCTS = 48, 1200, 150_000_000  # in a block


class Block(NamedTuple):
    """Room for the windows that go through together. Each array has a row for each of their tokens."""

    cell: int
    packing: Packing
    inputs: np.ndarray
    values: np.ndarray  # by direction and slot, with the rows end to end
    outputs: np.ndarray


def empty_block(shape: Shape, windows: np.ndarray, most_windows: int = _MOST_WINDOWS) -> Block:
    longest = int((windows[:, END] - windows[:, FIRST]).max())
    fitting = min(max(6, _MOST_ROWS // longest), _MOST_PRODUCTS // (shape.products * longest))
    count = max(1, min(most_windows, _MOST_WINDOWS, len(windows), fitting))
    rows, (_, (*_, width), (_, outputs), _) = count * longest, shape.parts
    tokens, steps, order = (np.zeros(size, np.int64) for size in (rows, longest + 1, count))
    return Block(
        cells.CELLS[shape.cell],
        Packing(tokens, np.zeros(rows, bool), steps, order),
        aligned(np.float32, rows, shape.inputs + 1),
        aligned(np.float32, shape.directions, cells.SLOTS, rows * width),
        aligned(np.float32, rows, outputs),
    )


@kernel
def rows_of(values: np.ndarray, low: int, high: int, width: int) -> np.ndarray:
    """Part of one slot, as a matrix."""
    return values[low * width : high * width].reshape((high - low, width))[:, :width]


@kernel
def neighbours(steps: np.ndarray, count: int, step: int, direction: int) -> tuple[int, int]:
    """The first row of the step that is read just before this one, and how many windows have both."""
    earlier = step + 1 if direction else step - 1
    if not 0 <= earlier < count:
        return 0, 0
    return steps[earlier], min(steps[earlier + 1] - steps[earlier], steps[step + 1] - steps[step])


@kernel
def fetch(weights: Weights, block: Block, source: Inputs, rows: int) -> None:
    inputs, tokens, table, clues = block.inputs, block.packing.tokens, weights.table, source.clues
    symbols, numbers, count = source.symbols, source.numbers, inputs.shape[1] - 1
    for row in range(rows):
        for column in range(count):
            inputs[row, column] = 0 if len(table) else numbers[tokens[row], column]
        inputs[row, count] = ONE
        for kind in range(clues.shape[1]):
            clue = clues[symbols[tokens[row]], kind]
            if clue >= 0:
                total, part = inputs[row], table[clue]
                for column in range(len(part)):
                    total[column] += part[column]


@kernel
def _hand_on(source: np.ndarray, first: int, target: np.ndarray, count: int) -> None:
    """A window that begins at this step starts from zeros."""
    earlier = source[first : first + count]
    for i in range(count):
        target[i] = earlier[i]
    target[count:] = 0


@kernel
def forward(weights: Weights, block: Block, count: int) -> None:
    """Through `count` steps. The outputs are weighted sums of the states and of the inputs themselves."""
    steps, (directions, gates, fan_in, width) = block.packing.steps, weights.entering.shape
    rows, leaving, lanes, zero = steps[count], weights.leaving, weights.leaving.shape[1], steps[0]
    inputs, outputs = block.inputs[:rows, :fan_in], block.outputs[:rows, :lanes]
    multiply(inputs, leaving[directions * width :, :lanes], outputs, REPLACE)
    for direction in range(directions):
        values, entering, looping = (
            block.values[direction],
            weights.entering[direction],
            weights.looping[direction],
        )
        for turn in range(count):
            step = count - 1 - turn if direction else turn
            low, high = steps[step], steps[step + 1]
            first, shared = neighbours(steps, count, step, direction)
            here = slice(low * width, high * width)
            _hand_on(values[STATE], first * width, values[EARLIER_STATE, here], shared * width)
            earlier = rows_of(values[EARLIER_STATE], low, high, width)
            for gate in range(gates):
                sums = rows_of(values[gate], low, high, width)
                multiply(inputs[low:high], entering[gate, :, :width], sums, REPLACE)
                slot = cells.looped_slot(block.cell, gate)
                sums = rows_of(values[slot], low, high, width)
                multiply(earlier, looping[gate, :, :width], sums, ADD if slot == gate else REPLACE)
            if block.cell == cells.GRU:
                cells.gru_step(values, here.start, here.stop)
            elif block.cell == cells.LSTM:
                _hand_on(values[MEMORY], first * width, values[EARLIER_MEMORY, here], shared * width)
                cells.lstm_step(values, here.start, here.stop)
            else:
                cells.elman_step(values, here.start, here.stop)
        states = rows_of(values[STATE], zero, rows, width)
        multiply(states, leaving[direction * width : (direction + 1) * width, :lanes], outputs, ADD)
