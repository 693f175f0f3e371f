"""What the perceptron and the back-propagation network learn."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from fivetribes.algorithms.neural.examples import LARGEST_INPUT
from fivetribes.algorithms.neural.history import History
from fivetribes.algorithms.neural.layers import INPUTS, empty_layers, forward, matrices, values_of
from fivetribes.contract.algorithm import Steps
from fivetribes.contract.model import Feature, Model, Record
from fivetribes.contract.soundness import finite, is_array, require
from fivetribes.translation import tr
from fivetribes.words import counted, percent, short_number

ACTIVATION_NAMES = {"relu": "ReLU", "tanh": "tanh", "sigmoid": "sigmoid"}
_ROWS_PER_PREDICTION = 1024
_MOST_TERMS = _MOST_UNITS = 12  # written out as text
_STILL_FALLING = 0.9  # the validation error, beside what it was a fifth of the run earlier


class DenseModel(Model):
    """Layers in which every unit is joined to every unit of the layer before."""

    inputs: tuple[str, ...]
    target: Feature
    weights: tuple[np.ndarray, ...]  # for each layer, inputs by units, with the biases as one more row
    history: History

    def verify_for(self, features: Sequence[Feature], target: Feature) -> None:
        names = tuple(feature.name for feature in features)
        require((self.inputs, self.target) == (names, target), "its network is for other columns")

    def _verify_layers(self, dtype: Any, outputs: int) -> None:
        require(self.weights and all(each.ndim == 2 for each in self.weights), "its weights are not matrices")
        sizes = self.sizes
        layers = zip(self.weights, sizes, sizes[1:], strict=False)
        joined = all(units and is_array(matrix, dtype, fan_in + 1, units) for matrix, fan_in, units in layers)
        require(joined and sizes[-1] == outputs, "its layers do not fit together")
        # A run that failed may have been left with weights that had overflowed.
        require(self.history.ending == "unfinished" or finite(*self.weights), "its weights are not numbers")

    @property
    def sizes(self) -> list[int]:
        return [len(self.inputs), *(matrix.shape[1] for matrix in self.weights)]

    @property
    def weight_count(self) -> int:
        return sum(matrix.size for matrix in self.weights)

    @property
    def outputs(self) -> tuple[str, ...]:
        """What each output unit stands for. A lone unit for two classes stands for the second."""
        return (self.target.categories or (self.target.name,))[-self.sizes[-1] :]

    def work_per_row(self) -> int:
        return self.weight_count

    def summary(self) -> dict[str, Any]:
        return {"layers": self.sizes, "weights": self.weight_count, **self.history.summary()}


class PerceptronModel(DenseModel):
    def verify(self) -> None:
        classes = len(self.target.categories or ())
        self._verify_layers(np.float64, 1 if classes == 2 else classes)
        require(len(self.weights) == 1, "its perceptron has hidden layers")

    def predict(self, X: np.ndarray) -> np.ndarray:
        answers, weights = np.empty(len(X), np.int64), self.weights[0]
        for rows in _blocks(len(X), _ROWS_PER_PREDICTION):
            sums = X[rows] @ weights[:-1] + weights[-1]
            answers[rows] = sums[:, 0] > 0 if sums.shape[1] == 1 else sums.argmax(axis=1)
        return answers

    @property
    def separated(self) -> bool:
        """Whether a line was found that gets every training row right."""
        return self.history.ending == "nothing left to learn"

    def summary(self) -> dict[str, Any]:
        return {**super().summary(), "separated": self.separated}

    def caption(self) -> str:
        epochs = counted(self.history.epochs, "epoch")
        return tr("separated in {epochs}" if self.separated else "not separated in {epochs}", epochs=epochs)

    def text(self) -> str:
        classes = self.target.categories or ()
        rule = tr("The class with the largest sum wins.")
        if len(classes) == 2:
            rule = tr(
                "“{above}” where the sum is above 0, otherwise “{below}”.", above=classes[1], below=classes[0]
            )
        return "\n".join(
            [tr("{rule} Inputs are standardised, unless scale is off.", rule=rule), *self._formulas()]
        )

    def _formulas(self) -> list[str]:
        """Each output as a weighted sum of the inputs."""
        lines = []
        for name, column in zip(self.outputs[:_MOST_UNITS], self.weights[0].T, strict=False):
            line = f"{name}: {short_number(column[-1], 3)}"
            for i in np.sort(np.argsort(-np.abs(column[:-1]), kind="stable")[:_MOST_TERMS]):
                line += (
                    f" {'-' if column[i] < 0 else '+'} {short_number(abs(column[i]), 3)} × {self.inputs[i]}"
                )
            lines.append(line + (tr(" + smaller terms") if len(self.inputs) > _MOST_TERMS else ""))
        if (more := len(self.outputs) - _MOST_UNITS) > 0:
            lines.append(tr("… and {more:,} more", more=more))
        return lines

    def notes(self) -> list[str]:
        history = self.history
        if history.ending == "unfinished" or self.separated:
            return []
        epochs, least = counted(history.epochs, "epoch"), percent(history.training.min())
        return [
            tr(
                "No straight line was found that separates the classes: after {epochs} the error had not "
                "settled, and at best {least} of rows were wrong. A network with a hidden layer can bend it.",
                epochs=epochs,
                least=least,
            )
        ]


class Recipe(Record):
    """The values that were used for the settings that may be left automatic."""

    batch_size: int
    learning_rate_init: float
    alpha: float
    n_iter_no_change: int


class NetworkModel(DenseModel):
    activation: str
    centre: float = 0.0  # for regression, the prediction is centre + spread × output
    spread: float = 1.0
    naive_error: float  # of guessing without looking at the inputs, in the history's measure
    recipe: Recipe

    def verify(self) -> None:
        self._verify_layers(np.float32, len(self.target.categories or ()) or 1)
        require(self.activation in ACTIVATION_NAMES, "its activation is unknown")

    def predict(self, X: np.ndarray) -> np.ndarray:
        classify = bool(self.target.categories)
        answers = np.empty(len(X), np.int64 if classify else np.float64)
        for rows, sums in self._output_sums(X):
            answers[rows] = sums.argmax(axis=1) if classify else sums[:, 0]
        return answers if classify else self.centre + self.spread * answers

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        if not self.target.categories:
            return super().predict_proba(X)
        odds = np.empty((len(X), self.sizes[-1]), order="F")
        for rows, sums in self._output_sums(X):
            odds[rows] = sums
        odds -= odds.max(axis=1, keepdims=True)
        np.exp(odds, out=odds)
        odds /= odds.sum(axis=1, keepdims=True)
        return odds

    def answering(self, X: np.ndarray, probabilities: bool) -> Steps[tuple[np.ndarray, np.ndarray | None]]:
        """One pass through the network gives both."""
        if not probabilities:
            return (yield from super().answering(X, probabilities))
        chances = self.predict_proba(X)
        return chances.argmax(axis=1), chances

    def _output_sums(self, X: np.ndarray) -> Iterator[tuple[slice, np.ndarray]]:
        """A block of rows at a time, so that memory does not grow with rows times units."""
        sizes = self.sizes
        layers = empty_layers(sizes, self.activation, min(len(X), _ROWS_PER_PREDICTION))
        for padded, matrix in zip(matrices(layers, layers.weights), self.weights, strict=True):
            padded[:] = matrix
        for rows in _blocks(len(X), layers.block):
            inputs = values_of(layers.plan, INPUTS, layers.values, len(X[rows]))
            inputs[:, : sizes[0]] = X[rows].clip(-LARGEST_INPUT, LARGEST_INPUT)
            yield rows, forward(layers, len(inputs))[:, : sizes[-1]]

    def summary(self) -> dict[str, Any]:
        return {**super().summary(), "activation": self.activation, **self.recipe.model_dump()}

    def caption(self) -> str:
        hidden = self.sizes[1:-1]
        shape = tr("{sizes} hidden", sizes=" + ".join(map(str, hidden))) if hidden else tr("no hidden layer")
        if len(hidden) > 3:
            shape = tr("{count} hidden layers", count=len(hidden))
        return tr("{shape}, {epochs}", shape=shape, epochs=counted(self.history.epochs, "epoch"))

    def text(self) -> str:
        history, (inputs, *hidden, outputs) = self.history, self.sizes
        middle = [counted_units(units, self.activation) for units in hidden]
        shape = " → ".join([counted(inputs, "input"), *middle, counted(outputs, "output")])
        lines = [tr("{shape} ({weights})", shape=shape, weights=counted(self.weight_count, "weight"))]
        if len(history.training):
            kept, validation = history.kept_epoch, history.validation_rows
            line = tr(
                "Epoch {kept:,} of {epochs:,}: {measure} {error} on training rows",
                kept=kept,
                epochs=history.epochs,
                measure=tr("cross-entropy") if history.measure == "cross-entropy" else history.measure,
                error=short_number(history.training[kept], 3),
            )
            if validation:
                error, rows = short_number(history.validation[kept], 3), counted(validation, "validation row")
                line += tr(", {error} on {rows}", error=error, rows=rows)
            lines.append(line)
        return "\n".join(lines)

    def notes(self) -> list[str]:
        history = self.history
        if history.ending == "unfinished":
            return []
        if history.training[1:].min() > 0.99 * self.naive_error > 0:
            return [
                tr(
                    "The network learnt no more than guessing would. "
                    "Try another learning rate, more epochs or more hidden units, and standardise the "
                    "inputs; or they may say nothing about the target."
                )
            ]
        errors = history.validation
        if history.ending == "out of epochs" and len(errors):
            earlier = errors[: history.epochs * 4 // 5 + 1].min()
            if errors.min() < _STILL_FALLING * earlier and errors.min() > 0.05 * self.naive_error:
                return [tr("The validation error was still falling at the last epoch. More epochs may help.")]
        return []


def counted_units(count: int, activation: str) -> str:
    return tr(
        "{count:,} {activation} unit" if count == 1 else "{count:,} {activation} units",
        count=count,
        activation=ACTIVATION_NAMES[activation],
    )


def _blocks(rows: int, size: int) -> Iterator[slice]:
    return (slice(first, first + size) for first in range(0, rows, size))
