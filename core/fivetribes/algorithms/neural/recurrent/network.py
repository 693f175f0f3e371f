"""A trained recurrent network, whatever it reads and answers."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from fivetribes.algorithms.neural.recurrent.cells import STATE
from fivetribes.algorithms.neural.recurrent.unrolling import Block, empty_block, fetch, forward
from fivetribes.algorithms.neural.recurrent.weights import Shape, Weights
from fivetribes.algorithms.neural.recurrent.windows import END_ANSWERED, FIRST_ANSWERED, Inputs, cut, pack
from fivetribes.contract.model import Record
from fivetribes.contract.pauses import Pauses
from fivetribes.contract.soundness import finite, is_array, require

MOST_LOOK_BACK = 200

# From rows of outputs, and the tokens that they are for, to one number for each.
Reading = Callable[[np.ndarray, np.ndarray], np.ndarray]


class Unrolled(Record):
    """It answers in the same windows as it learnt in, so its memory is never asked to last longer."""

    shape: Shape
    flat: np.ndarray
    look_back: int
    stretch: int

    def verify(self) -> None:
        self.shape.verify()
        require(
            is_array(self.flat, np.float32, self.shape.size)
            and finite(self.flat)
            and 0 < self.look_back <= MOST_LOOK_BACK
            and 0 < self.stretch <= 2 * MOST_LOOK_BACK,
            "its weights do not fit its network",
        )

    @cached_property
    def weights(self) -> Weights:
        weights = self.shape.laid_out()  # aligned and writable, which a loaded array need not be
        weights.flat[:] = self.flat
        return weights

    def windows(self, starts: np.ndarray) -> np.ndarray:
        return cut(starts, self.stretch, self.look_back, self.shape.directions == 2)

    def answering(self, inputs: Inputs, windows: np.ndarray, reading: Reading) -> Pauses[np.ndarray]:
        """What `reading` makes of the outputs, for each token that these windows answer for."""

        def read(block: Block, rows: np.ndarray) -> np.ndarray:
            return reading(block.outputs[rows, : self.shape.outputs], block.packing.tokens[rows])

        return self._gathering(inputs, windows, read)

    def states(self, inputs: Inputs, windows: np.ndarray) -> Pauses[np.ndarray]:
        """The hidden state at each token: the forward units, and then any backward ones."""

        def read(block: Block, rows: np.ndarray) -> np.ndarray:
            states = block.values[:, STATE].reshape(self.shape.directions, len(block.inputs), -1)
            return np.hstack([each[rows, : self.shape.units] for each in states])

        return self._gathering(inputs, windows, read)

    def _gathering(
        self, inputs: Inputs, windows: np.ndarray, read: Callable[[Block, np.ndarray], np.ndarray]
    ) -> Pauses[np.ndarray]:
        block = empty_block(self.shape, windows)
        packing, first = block.packing, windows[0, FIRST_ANSWERED]
        results: Any = None
        for start in range(0, len(windows), len(packing.order)):
            count = pack(packing, windows, np.arange(start, min(start + len(packing.order), len(windows))))
            fetch(self.weights, block, inputs, packing.steps[count])
            forward(self.weights, block, count)
            rows = np.flatnonzero(packing.answered[: packing.steps[count]])
            found = read(block, rows)
            if results is None:
                results = np.empty((windows[-1, END_ANSWERED] - first, *found.shape[1:]), found.dtype)
            results[packing.tokens[rows] - first] = found
            yield
        return results
