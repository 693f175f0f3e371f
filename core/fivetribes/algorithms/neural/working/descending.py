"""Gradient descent, for the first batch of a step."""

import numpy as np

from fivetribes.algorithms.neural.backpropagation import sweep
from fivetribes.algorithms.neural.descent import Descent
from fivetribes.algorithms.neural.examples import Examples
from fivetribes.algorithms.neural.layers import Layers, empty_gradient, matrices
from fivetribes.algorithms.neural.optimisers import BETA_1, BETA_2, Optimiser, optimiser_for
from fivetribes.contract.primitives.alignment import aligned
from fivetribes.contract.working import Working, figure, term
from fivetribes.data.dataset import Dataset
from fivetribes.translation import tr
from fivetribes.words import counted

_LISTED = 12


class Update:
    """`state` is what learning changes, and `working` takes a copy of it from before the rows."""

    def __init__(
        self,
        data: Dataset,
        layers: Layers,
        optimiser: Optimiser,
        examples: Examples,
        descent: Descent,
        batch: int,
    ) -> None:
        self._data, self._layers, self._optimiser, self._examples = data, layers, optimiser, examples
        self._descent, self._batch = descent, batch
        self.state = layers.weights, optimiser.velocity, optimiser.squares, optimiser.steps

    def working(self, rows: np.ndarray, before: np.ndarray, *memory: np.ndarray) -> Working:
        rows, rate = rows[: self._batch], self._descent.rate
        velocity, squares, steps = (array.copy() for array in memory)
        optimiser = self._optimiser._replace(velocity=velocity, squares=squares, steps=steps)
        after = self._learnt(before, optimiser, rows)
        plain = optimiser_for("sgd", 0.0, optimiser.penalties)  # whose velocity is the gradient itself
        self._learnt(before, plain, rows)
        slopes, names = plain.velocity, self._names()
        steepest = sorted(names, key=lambda place: -abs(slopes[place]))[:_LISTED]
        at = steepest[0]
        if optimiser.adam:
            mean, size = (
                velocity[at] / (1 - BETA_1 ** steps[0]),
                np.sqrt(squares[at] / (1 - BETA_2 ** steps[0])),
            )
            rule = tr("w ← w − rate × (running mean of the slope) / (its running size)")
            change = f"{term(mean)} / {figure(size)}"
        else:
            rule = tr("w ← w − rate × (momentum × earlier velocity + slope)")
            change = f"({figure(optimiser.momentum)} × {term(memory[0][at])} + {term(slopes[at])})"
        sentence = tr(
            "The first update of this step passes the error on {rows} backwards, to find how the loss slopes "
            "with each weight. These are the steepest.",
            rows=counted(len(rows), "row"),
        )
        numbers = f"{figure(before[at])} − {figure(rate)} × {change} = {figure(after[at])}"
        table = [(names[place], slopes[place], before[place], after[place]) for place in steepest]
        return Working(
            sentence, [rule, numbers], (tr("Weight"), tr("Gradient"), tr("Before"), tr("After")), table, 0
        )

    def _learnt(self, weights: np.ndarray, optimiser: Optimiser, rows: np.ndarray) -> np.ndarray:
        own = self._layers
        layers = own._replace(
            weights=aligned(np.float32, len(weights)), values=aligned(np.float32, len(own.values))
        )
        layers.weights[:] = weights
        state = layers, empty_gradient(layers), optimiser, self._examples
        sweep(*state, self._batch, self._descent.rate, rows, 0, len(rows))
        return layers.weights

    def _names(self) -> dict[int, str]:
        """Of each weight, by its place in the flat array."""
        data, names = self._data, dict[int, str]()
        places = matrices(self._layers, np.arange(len(self._layers.weights), dtype=np.float32))
        sources = [feature.name for feature in data.features]
        for layer, matrix in enumerate(places, 1):
            units = [tr("unit {layer}.{unit}", layer=layer, unit=unit + 1) for unit in range(matrix.shape[1])]
            units = [*(data.classes or [data.target.name])] if layer == len(places) else units
            for source, row in zip([*sources, tr("bias")], matrix.astype(int).tolist(), strict=True):
                names |= {place: f"{source} → {unit}" for place, unit in zip(row, units, strict=True)}
            sources = units
        return names
