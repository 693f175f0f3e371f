"""A recurrent network's shape, and its weights as parts of one flat array.

Units and outputs are padded to whole lanes. Padding weights start at zero, and stay there.
"""

import math
from typing import Literal, NamedTuple

import numpy as np

from fivetribes.algorithms.neural.products import LANES
from fivetribes.algorithms.neural.recurrent import cells
from fivetribes.contract.model import Record
from fivetribes.contract.primitives.alignment import aligned
from fivetribes.contract.soundness import require

Cell = Literal["gru", "lstm", "elman"]

MOST_UNITS, MOST_OUTPUTS = 256, 2001
EMBEDDING = 2 * LANES  # the numbers that stand for a symbol

_OPEN = 5.0  # a bias that holds a gate 99% open
_SLOW_SHARE = 4  # one unit in this many starts as a long memory


class Weights(NamedTuple):
    """The others are views of `flat`. Inputs end with a 1, so their last row of weights is the biases."""

    flat: np.ndarray
    entering: np.ndarray  # by direction and gate: inputs by units
    looping: np.ndarray  # by direction and gate: units by units
    leaving: np.ndarray  # each direction's units and then the inputs, by outputs
    table: np.ndarray  # a symbol's inputs are the sum of some of these rows


class Shape(Record):
    cell: Cell
    units: int
    directions: int
    inputs: int
    table_rows: int  # 0 where the inputs are numbers already
    outputs: int

    def verify(self) -> None:
        require(
            0 < self.units <= MOST_UNITS
            and self.directions in (1, 2)
            and 0 < self.outputs <= MOST_OUTPUTS
            and self.table_rows >= 0
            and (self.inputs == EMBEDDING if self.table_rows else 0 < self.inputs < LANES),
            "its network has an impossible shape",
        )

    @property
    def gates(self) -> int:
        return cells.GATES[cells.CELLS[self.cell]]

    @property
    def parts(self) -> list[tuple[int, ...]]:
        """The padded shape of each part of `Weights`."""
        width, outputs = (math.ceil(count / LANES) * LANES for count in (self.units, self.outputs))
        return [
            (self.directions, self.gates, self.inputs + 1, width),
            (self.directions, self.gates, width, width),
            (self.directions * width + self.inputs + 1, outputs),
            (self.table_rows, EMBEDDING),
        ]

    @property
    def size(self) -> int:
        return sum(map(math.prod, self.parts))

    @property
    def products(self) -> int:
        """The multiplications in one step forwards."""
        return self.size - self.table_rows * EMBEDDING

    @property
    def weight_count(self) -> int:
        """Without the padding."""
        looped = self.directions * self.gates * (self.inputs + 1 + self.units) * self.units
        leaving = (self.directions * self.units + self.inputs + 1) * self.outputs
        return looped + leaving + self.table_rows * EMBEDDING

    def laid_out(self, flat: np.ndarray | None = None) -> Weights:
        """Over zeros, unless there is an array to use."""
        flat = aligned(np.float32, self.size) if flat is None else flat
        pieces = np.split(flat, np.cumsum([math.prod(part) for part in self.parts])[:-1])
        return Weights(flat, *(piece.reshape(part) for piece, part in zip(pieces, self.parts, strict=True)))


def starting_weights(shape: Shape, longest_memory: int, rng: np.random.Generator) -> Weights:
    """Loops are orthogonal (Saxe et al., 2014), so a signal goes round them without fading or growing."""
    weights, units = shape.laid_out(), shape.units
    main, quick = (0, units) if shape.cell == "elman" else (cells.CANDIDATE, units - units // _SLOW_SHARE)
    for entering, looping in zip(weights.entering[..., :units], weights.looping, strict=True):
        entering[main, :-1] = rng.normal(0, 0.3 / math.sqrt(shape.inputs), (shape.inputs, units))
        looping[main, :quick, :quick] = np.linalg.qr(rng.normal(size=(quick, quick)))[0]
        _set_gates(shape.cell, entering[:, -1], quick, longest_memory)
    return weights


def _set_gates(cell: Cell, biases: np.ndarray, quick: int, longest_memory: int) -> None:
    """The `quick` units start by passing signals on, and the rest by holding them for various times."""
    units = biases.shape[1]
    holding = np.full(units, -_OPEN)
    holding[quick:] = np.linspace(0, math.log(longest_memory), units - quick)
    if cell == "gru":
        biases[cells.RESET], biases[cells.UPDATE] = _OPEN, holding
    elif cell == "lstm":
        biases[cells.INPUT], biases[cells.FORGET], biases[cells.OUTPUT] = -holding, holding, _OPEN
