"""What a convolutional network learns."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from fivetribes.algorithms.neural.convolutional.design import Design, check_size
from fivetribes.algorithms.neural.convolutional.passes import forward
from fivetribes.algorithms.neural.convolutional.reading import Lens
from fivetribes.algorithms.neural.convolutional.stack import Network, empty_network, layer_of, matrices
from fivetribes.algorithms.neural.history import History
from fivetribes.contract.model import Feature, Model, Record
from fivetribes.contract.soundness import Damaged, finite, is_array, require
from fivetribes.contract.threads import parallel_map
from fivetribes.errors import InputError
from fivetribes.translation import marked, tr
from fivetribes.words import counted, listed, short_number

_PICTURES_AT_ONCE = 64


class ConvolutionalRecipe(Record):
    """The values that were used for the settings that may be left automatic."""

    batch_size: int
    learning_rate_init: float
    alpha: float


class ConvolutionalModel(Model):
    lens: Lens
    target: Feature
    side: int  # of a filter
    pools: tuple[int, ...]  # the side of each convolutional layer's pooling window
    weights: tuple[
        np.ndarray, ...
    ]  # for each layer, inputs by filters or units, and the biases as one more row
    history: History
    naive_error: float  # of guessing without looking at the pictures
    recipe: ConvolutionalRecipe
    unused: tuple[str, ...] = ()  # inputs that are not pixels

    def verify(self) -> None:
        garbled = marked("its layers do not fit together")
        require(all(each.ndim == 2 and each.size for each in self.weights), "its weights are not matrices")
        require(0 < len(self.pools) < len(self.weights) and min(self.side, *self.pools) > 0, garbled)
        design = self.design
        shapes = zip(self.weights, design.matrix_shapes, strict=True)
        require(self.side % 2 and all(is_array(each, np.float32, *shape) for each, shape in shapes), garbled)
        require(design.dense[-1] == len(self.classes), garbled)
        require(self.history.ending == "unfinished" or finite(*self.weights), "its weights are not numbers")
        try:
            check_size(design)
        except InputError:
            raise Damaged(garbled) from None

    def verify_for(self, features: Sequence[Feature], target: Feature) -> None:
        require(
            self.lens.layout.suits(len(features)) and self.target == target,
            "its network is for other columns",
        )

    @property
    def classes(self) -> tuple[str, ...]:
        return self.target.categories or ()

    @property
    def design(self) -> Design:
        units, depth = [each.shape[1] for each in self.weights], len(self.pools)
        return Design.of(self.lens.layout.shape, units[:depth], self.side, self.pools, units[depth:])

    def filters(self, layer: int) -> np.ndarray:
        """By filter, row, column and input channel."""
        weights = self.weights[layer][:-1]
        return weights.reshape(-1, self.side, self.side, weights.shape[1]).transpose(3, 1, 2, 0)

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        return self.chances(self.lens.layout.pictures(X))

    def chances(self, pictures: np.ndarray) -> np.ndarray:
        """Of each class, for pictures whose pixels are on the scale of the prepared rows."""
        shares = np.array_split(pictures, self.design.threads_for(len(pictures)))
        sums = np.concatenate(parallel_map(self._sums, shares))
        odds = np.exp(sums - sums.max(axis=1, keepdims=True))
        return odds / odds.sum(axis=1, keepdims=True)

    def feature_maps(self, picture: np.ndarray) -> list[np.ndarray]:
        """What each convolutional layer makes of it after ReLU and pooling, by filter, row and column."""
        network, maps = self._network(1), []
        next(self._passes(network, picture[None]))
        for depth, stage in enumerate(self.design.stages):
            height, width, filters = stage.output
            outputs = layer_of(network.stack, depth).outputs[0].reshape(height, width, -1)
            maps.append(outputs[:, :, :filters].transpose(2, 0, 1).copy())
        return maps

    def _sums(self, pictures: np.ndarray) -> np.ndarray:
        sums = np.empty((len(pictures), len(self.classes)))
        for rows, found in self._passes(self._network(len(pictures)), pictures):
            sums[rows] = found[:, : len(self.classes)]
        return sums

    def _network(self, pictures: int) -> Network:
        design = self.design
        network = empty_network(design, min(pictures, _PICTURES_AT_ONCE))
        for padded, matrix in zip(matrices(network, design, network.weights), self.weights, strict=True):
            padded[:] = matrix
        return network

    def _passes(self, network: Network, pictures: np.ndarray) -> Iterator[tuple[slice, np.ndarray]]:
        inputs = layer_of(network.stack, 0).inputs
        for first in range(0, len(pictures), len(inputs)):
            rows = slice(first, first + len(inputs))
            count = len(pictures[rows])
            inputs[:count] = self.lens.looking_at(pictures[rows])
            yield rows, forward(network, count)

    def work_per_row(self) -> int:
        return self.design.effort

    def summary(self) -> dict[str, Any]:
        design = self.design
        return {
            "picture": list(self.lens.layout.shape),
            "maps": [list(stage.output) for stage in design.stages],
            "layers": list(design.dense),
            "weights": design.weight_count,
            **self.history.summary(),
            **self.recipe.model_dump(),
        }

    def caption(self) -> str:
        filters = " + ".join(str(stage.filters) for stage in self.design.stages)
        return tr(
            "{filters} filters, {epochs}", filters=filters, epochs=counted(self.history.epochs, "epoch")
        )

    def text(self) -> str:
        design, history, side = self.design, self.history, self.side
        lines = [tr("Pictures of {size} values", size=_size(self.lens.layout.shape))]
        for stage in design.stages:
            lines.append(
                tr(
                    "→ {filters} of {side} × {side}, then ReLU",
                    filters=counted(stage.filters, "filter"),
                    side=side,
                )
            )
            if stage.pool > 1:
                lines.append(
                    tr(
                        "→ max pooling over {pool} × {pool}, to {size}",
                        pool=stage.pool,
                        size=_size(stage.output),
                    )
                )
        lines += [f"→ {counted(units, 'ReLU unit')}" for units in design.dense[1:-1]]
        lines.append(
            tr(
                "→ {outputs} ({weights})",
                outputs=counted(design.dense[-1], "output"),
                weights=counted(design.weight_count, "weight"),
            )
        )
        if len(history.training):
            kept, error = history.kept_epoch, short_number(history.training[history.kept_epoch], 3)
            lines.append(
                tr(
                    "Epoch {kept:,} of {epochs:,}: cross-entropy {error} on training rows",
                    kept=kept,
                    epochs=history.epochs,
                    error=error,
                )
            )
        return "\n".join(lines)

    def notes(self) -> list[str]:
        notes, history = [], self.history
        if self.unused:
            notes.append(
                tr(
                    "The network looks only at pixels, so it did not use {unused}.",
                    unused=listed(self.unused),
                )
            )
        if history.ending != "unfinished" and history.training[1:].min() > 0.99 * self.naive_error > 0:
            notes.append(
                tr(
                    "The network learnt no more than guessing would. "
                    "Try a lower learning rate or more epochs, and check that the pictures look right."
                )
            )
        return notes


def _size(shape: Sequence[int]) -> str:
    return " × ".join(map(str, shape))
