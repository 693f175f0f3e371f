"""The convolutional network, trained by back-propagation."""

import math
from collections.abc import Iterable, Mapping
from typing import Any, ClassVar

import numpy as np

from fivetribes.algorithms.neural import automatic as usual
from fivetribes.algorithms.neural.automatic import given
from fivetribes.algorithms.neural.convolutional import automatic
from fivetribes.algorithms.neural.convolutional.batches import Batches
from fivetribes.algorithms.neural.convolutional.design import Design, check_size, pools_for
from fivetribes.algorithms.neural.convolutional.jitter import no_jitter, shake
from fivetribes.algorithms.neural.convolutional.model import ConvolutionalModel, ConvolutionalRecipe
from fivetribes.algorithms.neural.convolutional.parameters import ConvolutionalSettings
from fivetribes.algorithms.neural.convolutional.reading import Lens, layout_of, lens_for
from fivetribes.algorithms.neural.convolutional.stack import Network, empty_network, matrices
from fivetribes.algorithms.neural.descent import Descent
from fivetribes.algorithms.neural.examples import arrange, naive_loss
from fivetribes.algorithms.neural.history import History
from fivetribes.algorithms.neural.optimisers import optimiser_for
from fivetribes.algorithms.neural.settings import Descending
from fivetribes.algorithms.neural.training import Training
from fivetribes.contract.algorithm import Accepts, Steps
from fivetribes.contract.candidates import Candidate, Traits
from fivetribes.contract.model import Model
from fivetribes.contract.primitives.alignment import aligned
from fivetribes.data.dataset import Dataset
from fivetribes.evaluation.splits import validation_split

_PICTURES_PER_BLOCK = 32
_SAMPLE_ROWS = 200  # on which the loss is measured before any learning


class ConvolutionalNetwork(Descending, ConvolutionalSettings):
    accepts: ClassVar[Accepts] = Accepts(weights=True, pixels=True, unscaled=True)
    quick_settings: ClassVar[Mapping[str, Any]] = {"epochs": 8}

    @classmethod
    def candidates(cls, data: Traits) -> Iterable[Candidate]:
        return [Candidate({}, cost=40, complexity=5, growth=1.0)] if data.pictures else []

    def fit(self, data: Dataset, rng: np.random.Generator) -> Steps[Model]:
        """LeCun, Bottou, Bengio and Haffner (1998). For each batch of pictures:

        convolve   each filter w gives a map, s(y, x) = b + Σ w(c, i, j) a(c, y + i, x + j)
        pool       keep the largest s of each small square, or 0 if that is more; those are the next layer's a
        classify   dense layers turn the last maps into a chance for each class
        backward   errors go back through the dense layers, to each square's winner, and through the filters
        update     step each weight against its gradient, which is summed over every place that used it

        `Batches.sweep` does those five for many batches at a time.
        """
        layout = layout_of(data.features, self.width, self.colour)
        design = self._design(layout.shape, len(data.classes))
        fraction = given(self.validation_fraction, automatic.validation_fraction(len(data)))
        rows, held_out = validation_split(data, fraction, rng)
        recipe, lens = self._recipe(len(rows)), lens_for(data, layout, self.scale)

        network = empty_network(design, _PICTURES_PER_BLOCK)
        _randomise(matrices(network, design, network.weights), rng)
        training = self._training(data, lens, design, network, recipe, len(held_out))
        examples = yield from arrange(data, training.progress(), lens.reading)
        optimiser = optimiser_for(self.solver, self.momentum, _penalties(network, design, recipe.alpha))
        jitter = no_jitter(layout.height, layout.width, len(data))
        batches = Batches(network, design, optimiser, examples, jitter, recipe.batch_size)
        pace = recipe.batch_size, recipe.learning_rate_init
        descent = Descent(network.dense, optimiser, examples, *pace, batches.sweep, training.rows_per_slice)

        sample = rows[:: math.ceil(len(rows) / _SAMPLE_ROWS)].copy()
        loss = yield from training.through(sample, descent.measure)
        while True:
            validation_loss = yield from training.through(held_out, descent.measure)
            yield training.record(loss, validation_loss)
            if training.ending != "unfinished":
                return training.result()
            done = training.epoch / training.most_epochs
            descent.rate = recipe.learning_rate_init * automatic.rate_share(done)
            yield from training.shuffling(rows, rng)
            shake(jitter, self.jitter * automatic.jitter_share(done), rng)
            loss = yield from training.through(rows, descent.learn)

    def _design(self, shape: tuple[int, int, int], classes: int) -> Design:
        filters = self.filters or automatic.filters(shape, self.pool_size)
        pools = pools_for(shape, len(filters), self.pool_size)
        design = Design.of(shape, filters, self.kernel_size, pools, [*self.hidden_layer_sizes, classes])
        check_size(design)
        return design

    def _recipe(self, rows: int) -> ConvolutionalRecipe:
        batch = min(given(self.batch_size, automatic.batch_size(rows)), rows)
        return ConvolutionalRecipe(
            batch_size=batch,
            learning_rate_init=given(self.learning_rate_init, automatic.learning_rate(self.solver, batch)),
            alpha=given(self.alpha, automatic.ALPHA),
        )

    def _training(
        self,
        data: Dataset,
        lens: Lens,
        design: Design,
        network: Network,
        recipe: ConvolutionalRecipe,
        validation_rows: int,
    ) -> Training:
        others = np.setdiff1d(np.arange(len(data.features)), lens.layout.columns)
        unused, naive_error = tuple(data.features[at].name for at in others), naive_loss(data)
        rows, batch = len(data) - validation_rows, recipe.batch_size

        def model_from(weights: np.ndarray, history: History) -> ConvolutionalModel:
            return ConvolutionalModel(
                lens=lens,
                target=data.target,
                side=self.kernel_size,
                pools=tuple(stage.pool for stage in design.stages),
                weights=tuple(matrix.copy() for matrix in matrices(network, design, weights)),
                history=history,
                naive_error=naive_error,
                recipe=recipe,
                unused=unused,
            )

        return Training(
            network.weights,
            model_from,
            data.weights,
            validation_rows=validation_rows,
            rows_per_slice=automatic.rows_per_slice(design, batch),
            most_epochs=given(self.epochs, automatic.epochs(design, rows, batch)),
            measure="cross-entropy",
            keep_best=validation_rows > 0,
            patience=given(self.n_iter_no_change, usual.patience(rows, batch)),
        )


def _randomise(layers: list[np.ndarray], rng: np.random.Generator) -> None:
    """He, Zhang, Ren and Sun's (2015) starting weights, halved, since pooling picks the largest."""
    for matrix in layers:
        weights = matrix[:-1]
        weights[:] = (rng.random(weights.shape, np.float32) - 0.5) * math.sqrt(6 / len(weights))


def _penalties(network: Network, design: Design, alpha: float) -> np.ndarray:
    penalties = aligned(np.float32, len(network.weights))
    for matrix in matrices(network, design, penalties):
        matrix[:-1] = alpha
    return penalties
