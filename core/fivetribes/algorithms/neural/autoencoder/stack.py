"""The stack of layers as it is built: one layer at a time, and then all of them together."""

import math
from collections.abc import Sequence
from typing import cast

import numpy as np

from fivetribes.algorithms.neural.autoencoder.descent import Descent, Recipe
from fivetribes.algorithms.neural.autoencoder.kernels import Network, Wanted
from fivetribes.algorithms.neural.autoencoder.model import AutoencoderModel, Reach
from fivetribes.algorithms.neural.autoencoder.network import all_matrices, empty_network, passed_through
from fivetribes.algorithms.neural.codes.columns import Rescaling, Survey
from fivetribes.algorithms.neural.descent import rows_per_slice
from fivetribes.algorithms.neural.history import History
from fivetribes.algorithms.neural.training import Training
from fivetribes.contract.algorithm import Progress, Steps
from fivetribes.translation import marked

_PILED_SHARE, _PILED_ROWS = 0.05, 2.5
_MOST_PRETRAINING_ROWS, _MOST_PRETRAINING_CELLS = 20_000, 4_000_000
_PRODUCTS_PER_STEP = 500_000_000
_REACH_ROWS = 2000
_TOLERANCE = 0.002
# For each activation: a sum at which it is nearly straight, and its output and slope there.
_STRAIGHT = {"relu": (3.0, 3.0, 1.0), "tanh": (0.0, 0.0, 1.0), "sigmoid": (0.0, 0.5, 0.25)}


def common_units(survey: Survey) -> Rescaling:
    """One spread for all columns, so that the error that is lowered is the one that is judged."""
    return Rescaling.of(survey.mean, np.full(len(survey.mean), np.sqrt(survey.variance.mean())))


def cut_offs(survey: Survey, units: Rescaling, rows: int) -> tuple[np.ndarray, np.ndarray]:
    """An end of a column where rows pile up, as blank pixels do, is one that no value goes beyond."""
    piled = max(_PILED_SHARE, _PILED_ROWS / rows)
    floors = np.where(survey.at_low >= piled, units.inward(survey.low), -np.inf)
    ceilings = np.where(survey.at_high >= piled, units.inward(survey.high), np.inf)
    return floors.astype(np.float32), ceilings.astype(np.float32)


class Stack:
    def __init__(
        self,
        sizes: Sequence[int],
        activation: str,
        units: Rescaling,
        wanted: Wanted,
        recipe: Recipe,
        rng: np.random.Generator,
    ) -> None:
        self._sizes, self._activation, self._units, self._wanted = sizes, activation, units, wanted
        self._recipe, self._rng = recipe, rng
        self._encoder: list[np.ndarray] = []
        self._decoder: list[np.ndarray] = []
        self._pretraining: list[History] = []

    def first_inputs(self, rows: np.ndarray) -> Wanted:
        """Pre-training keeps a layer's outputs for every row that it uses, so it may use only a sample."""
        most = min(_MOST_PRETRAINING_ROWS, max(2, _MOST_PRETRAINING_CELLS // max(self._sizes)))
        some, wanted = self._rng.permutation(rows)[:most], self._wanted
        weights = wanted.weights[some] / wanted.weights[some].mean()
        return wanted._replace(rows=wanted.rows[some], weights=weights, losses=wanted.losses[some])

    def adding_layer(self, inputs: Wanted, epochs: int) -> Steps[Wanted]:
        """Teach the next layer, with a decoder of its own, to rebuild its inputs. Returns its outputs."""
        depth = len(self._encoder)
        sizes, is_hidden = self._sizes[depth : depth + 2], depth + 2 < len(self._sizes)
        network = empty_network(sizes, self._activation, is_hidden, depth > 0)
        encoder, decoder = all_matrices(network, network.weights)
        self._start_straight(encoder, decoder, inputs.rows.mean(axis=0), is_hidden)
        if epochs:
            stage = marked("Pre-training layer {number}").format(number=depth + 1)
            training = self._training(network, inputs, stage, epochs)
            descent = Descent(network, inputs, self._recipe, self._rng)
            yield from descent.training(training, np.arange(len(inputs.rows)), np.arange(0))
            self._pretraining.append(cast(AutoencoderModel, training.result()).history)
        self._encoder.append(encoder)
        self._decoder.insert(0, decoder)

        outputs = yield from self._passing([encoder], inputs.rows, is_hidden)
        ceilings = np.full(sizes[1], np.inf, np.float32)
        floors = np.zeros_like(ceilings) if self._activation == "relu" else -ceilings
        return inputs._replace(rows=outputs, floors=floors, ceilings=ceilings)

    def fine_tuning(
        self, rows: np.ndarray, held_out: np.ndarray, epochs: int, patience: int
    ) -> Steps[AutoencoderModel]:
        """Join the encoders and their decoders into one network, and train it as a whole."""
        network = empty_network(self._sizes, self._activation, False, False)
        for matrix, learnt in zip(
            all_matrices(network, network.weights), self._encoder + self._decoder, strict=True
        ):
            matrix[:] = learnt
        self._encoder, self._decoder = [], []
        training = self._training(
            network, self._wanted, marked("Fine-tuning"), epochs, len(held_out), patience
        )
        yield from Descent(network, self._wanted, self._recipe, self._rng).training(training, rows, held_out)
        model = cast(AutoencoderModel, training.result())
        some = self._wanted.rows[self._rng.permutation(rows)[:_REACH_ROWS]]
        codes = yield from self._passing(model.weights[: len(self._sizes) - 1], some, False)
        return model.model_copy(update={"reach": Reach.around(codes.astype(float))})

    def _passing(self, weights: Sequence[np.ndarray], rows: np.ndarray, hidden: bool) -> Steps[np.ndarray]:
        parts, size = [], _PRODUCTS_PER_STEP // sum(matrix.size for matrix in weights)
        for first in range(0, len(rows), size):
            if first:
                yield Progress(stage="Preparing")
            parts.append(passed_through(weights, self._activation, rows[first : first + size], hidden))
        return np.concatenate(parts)

    def _start_straight(
        self, encoder: np.ndarray, decoder: np.ndarray, means: np.ndarray, bent: bool
    ) -> None:
        """Random weights, mirrored in the decoder, with each unit on the straight part of its activation.

        So the network starts out linear, as PCA is, and bends only where the rows call for it.
        """
        total, output, slope = _STRAIGHT[self._activation] if bent else (0.0, 0.0, 1.0)
        encoder[:-1] = self._rng.standard_normal(encoder[:-1].shape, np.float32) / math.sqrt(
            max(encoder.shape)
        )
        decoder[:-1] = encoder[:-1].T / slope
        encoder[-1], decoder[-1] = total - means @ encoder[:-1], means - output * decoder[:-1].sum(axis=0)

    def _training(
        self, network: Network, wanted: Wanted, stage: str, epochs: int, held_out: int = 0, patience: int = 1
    ) -> Training:
        outer_encoder, outer_decoder = tuple(self._encoder), tuple(self._decoder)
        pretraining, recipe, spread = tuple(self._pretraining), self._recipe, float(self._units.spreads[0])

        def model_from(weights: np.ndarray, history: History) -> AutoencoderModel:
            inner = all_matrices(network, weights)
            return AutoencoderModel(
                units=self._units,
                floors=self._wanted.floors,
                ceilings=self._wanted.ceilings,
                weights=tuple(matrix.copy() for matrix in (*outer_encoder, *inner, *outer_decoder)),
                activation=self._activation,
                hidden_code=network.hidden_code,
                whole=wanted is self._wanted,
                pretraining=pretraining,
                history=history,
                batch_size=recipe.batch_size,
                learning_rate_init=recipe.rate,
            )

        return Training(
            network.weights,
            model_from,
            wanted.weights,
            validation_rows=held_out,
            rows_per_slice=rows_per_slice(
                network.encoder._replace(weights=network.weights), recipe.batch_size
            ),
            most_epochs=epochs,
            measure="rmse",
            keep_best=held_out > 0 and epochs > 0,
            patience=patience,
            tolerance=_TOLERANCE,
            as_error=lambda loss: spread * math.sqrt(loss),
            stage=stage,
        )
