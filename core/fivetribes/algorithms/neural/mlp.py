"""The multi-layer perceptron, trained by back-propagation."""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, ClassVar, Literal

import numpy as np
import pydantic

from fivetribes.algorithms.neural import automatic, settings
from fivetribes.algorithms.neural.automatic import given
from fivetribes.algorithms.neural.descent import Descent, l2_penalties, rows_per_slice
from fivetribes.algorithms.neural.examples import arrange, naive_loss, target_scale
from fivetribes.algorithms.neural.history import History
from fivetribes.algorithms.neural.layers import Layers, empty_layers, matrices, randomise
from fivetribes.algorithms.neural.models import ACTIVATION_NAMES, NetworkModel, Recipe
from fivetribes.algorithms.neural.optimisers import optimiser_for
from fivetribes.algorithms.neural.training import Training
from fivetribes.algorithms.neural.working.descending import Update
from fivetribes.algorithms.neural.working.noting import noted
from fivetribes.contract.algorithm import Accepts, Field, Steps, Supervised
from fivetribes.contract.candidates import Candidate, Traits
from fivetribes.contract.model import Model
from fivetribes.data.dataset import Dataset
from fivetribes.evaluation.splits import validation_split
from fivetribes.translation import tr

_ROWS_PER_BLOCK = 256
_SAMPLE_ROWS = 2000  # on which the loss is measured before and after training
_WORSENING = 10  # a loss that ends this many times above where it began has diverged
_TRIES = 3  # an adaptive rate is halved each time a third of the patience has gone


class _MainSettings(Supervised):
    hidden_layer_sizes: settings.LayerSizes = Field(
        (100,),
        title="Hidden layers",
        description="The units in each hidden layer, such as 32, 16. With no layer, the model is linear.",
        search=[[2], [8], [32], [100], [256]],
    )
    activation: Literal["relu", "tanh", "sigmoid"] = Field(
        "relu",
        title="Activation",
        description="What a hidden unit does to its weighted sum. ReLU bends sharply; the others are smooth.",
        labels={**ACTIVATION_NAMES, "sigmoid": "Sigmoid"},
    )
    epochs: int = settings.epochs(200)
    learning_rate_init: float | None = settings.learning_rate()
    learning_rate: Literal["adaptive", "constant"] = Field(
        "adaptive",
        title="Learning rate over time",
        description="Smaller steps near the end let the weights settle. Needs validation rows.",
        labels={"adaptive": "Lower when stuck", "constant": "Constant"},
        advanced=True,
    )


class MultiLayerPerceptron(settings.Descending, _MainSettings):
    accepts: ClassVar[Accepts] = Accepts(weights=True)

    tol: float = Field(
        0.002,
        ge=0,
        lt=1,
        title="Least improvement",
        description="The validation error must fall by this share of itself to count as improving.",
        advanced=True,
    )
    shuffle: bool = settings.shuffle()
    scale: bool = settings.scale()

    @pydantic.field_validator("activation", mode="before")
    @classmethod
    def _as_scikit_learn_names_it(cls, name: Any) -> Any:
        return "sigmoid" if name == "logistic" else name

    @classmethod
    def candidates(cls, data: Traits) -> Iterator[Candidate]:
        layers = [
            (100,),
            (64, 64),
            *[(256, 128)] * (data.rows >= 1000),
            *[(128, 128, 128)] * (data.rows >= 5000),
        ]
        for sizes in layers:
            cost = 6 + data.width / data.columns
            yield Candidate({} if sizes == (100,) else {"hidden_layer_sizes": sizes}, cost, 5, growth=1.05)

    def fit(self, data: Dataset, rng: np.random.Generator) -> Steps[Model]:
        """Rumelhart, Hinton and Williams (1986). For each batch of n rows:

        forward    aₗ = f(aₗ₋₁ Wₗ), with softmax on the last layer for classes and no f for a number
        backward   δ = output - target on the last layer, then δₗ₋₁ = (δₗ Wₗᵀ) f′(aₗ₋₁)
        update     step each Wₗ against its gradient, (aₗ₋₁ᵀ δₗ + α Wₗ) / n

        `backpropagation.sweep` does those three for many batches at a time.
        """
        sizes = [len(data.features), *self.hidden_layer_sizes, len(data.classes) or 1]
        weight_count = sum((fan_in + 1) * units for fan_in, units in pairwise(sizes))
        settings.check_weight_count(weight_count, tr("Use smaller hidden layers or fewer inputs."))
        fraction = given(self.validation_fraction, automatic.validation_fraction(len(data)))
        rows, held_out = validation_split(data, fraction, rng)
        recipe = self._recipe(sizes, len(rows))

        layers = empty_layers(sizes, self.activation, _ROWS_PER_BLOCK)
        randomise(layers, rng)
        training = self._training(data, layers, recipe, len(held_out))
        examples = yield from arrange(data, training.progress())
        optimiser = optimiser_for(self.solver, self.momentum, l2_penalties(layers, recipe.alpha))
        descent = Descent(layers, optimiser, examples, recipe.batch_size, recipe.learning_rate_init)
        update = Update(data, layers, optimiser, examples, descent, recipe.batch_size)
        learn = noted(descent.learn, update.working, update.state, training, data)

        sample = rows[:: math.ceil(len(rows) / _SAMPLE_ROWS)].copy()
        loss = first_loss = yield from training.through(sample, descent.measure)
        while True:
            validation_loss = yield from training.through(held_out, descent.measure)
            yield training.record(loss, validation_loss)
            if training.ending != "unfinished":
                break
            if self.learning_rate == "adaptive" and _is_stuck(training):
                descent.rate /= 2
            if self.shuffle:
                yield from training.shuffling(rows, rng)
            loss = yield from training.through(rows, learn)

        last_loss = yield from training.through(sample, descent.measure)
        if last_loss > _WORSENING * max(first_loss, 1):
            raise descent.diverged()
        return training.result()

    def _recipe(self, sizes: list[int], rows: int) -> Recipe:
        batch = min(given(self.batch_size, automatic.batch_size(rows)), rows)
        rate = automatic.learning_rate(self.solver, self.activation, sizes, rows, batch)
        return Recipe(
            batch_size=batch,
            learning_rate_init=given(self.learning_rate_init, rate),
            alpha=given(self.alpha, automatic.alpha(self.activation, sizes, rows, batch)),
            n_iter_no_change=given(self.n_iter_no_change, automatic.patience(rows, batch)),
        )

    def _training(self, data: Dataset, layers: Layers, recipe: Recipe, validation_rows: int) -> Training:
        names = tuple(feature.name for feature in data.features)
        centre, spread = target_scale(data)

        def as_error(loss: float) -> float:
            return loss if data.classes else spread * math.sqrt(2 * loss)  # in the target's own units

        naive_error = as_error(naive_loss(data))

        def model_from(weights: np.ndarray, history: History) -> NetworkModel:
            return NetworkModel(
                inputs=names,
                target=data.target,
                weights=tuple(matrix.copy() for matrix in matrices(layers, weights)),
                history=history,
                activation=self.activation,
                centre=centre,
                spread=spread,
                naive_error=naive_error,
                recipe=recipe,
            )

        return Training(
            layers.weights,
            model_from,
            data.weights,
            validation_rows=validation_rows,
            rows_per_slice=rows_per_slice(layers, recipe.batch_size),
            most_epochs=self.epochs,
            measure="cross-entropy" if data.classes else "rmse",
            keep_best=validation_rows > 0,
            patience=recipe.n_iter_no_change,
            tolerance=self.tol,
            as_error=as_error,
        )


def _is_stuck(training: Training) -> bool:
    return training.idle_epochs > 0 and training.idle_epochs % max(1, training.patience // _TRIES) == 0
