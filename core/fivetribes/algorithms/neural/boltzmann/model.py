"""What a restricted Boltzmann machine learns."""

from typing import Any

import numpy as np

from fivetribes.algorithms.neural.codes.columns import Rescaling
from fivetribes.algorithms.neural.codes.wording import errors_line
from fivetribes.algorithms.neural.history import History
from fivetribes.contract.pauses import Pauses
from fivetribes.contract.representation import Representation
from fivetribes.contract.soundness import finite, is_array, require
from fivetribes.translation import tr
from fivetribes.words import counted

_HARDLY_BETTER = 0.97  # than the error before any learning


class BoltzmannModel(Representation):
    """Visible units v and hidden units h, with P(v, h) ∝ exp(b·v + c·h + v W h - ½ Σ Gaussian v²)."""

    units: Rescaling
    gaussian: np.ndarray  # for each visible unit, whether it is Gaussian rather than binary
    weights: np.ndarray  # W: visible by hidden
    visible_biases: np.ndarray
    hidden_biases: np.ndarray
    history: History
    batch_size: int
    learning_rate: float

    def verify(self) -> None:
        inputs, hidden = self.input_size, self.code_size
        numbers = self.weights, self.visible_biases, self.hidden_biases
        shapes = (inputs, hidden), (inputs,), (hidden,)
        joined = all(is_array(each, np.float32, *shape) for each, shape in zip(numbers, shapes, strict=True))
        require(joined and is_array(self.gaussian, np.bool_, inputs), "its layers do not fit together")
        require(self.history.ending == "unfinished" or finite(*numbers), "its weights are not numbers")
        require(self.units.suit(inputs), "its model is for other columns")

    @property
    def input_size(self) -> int:
        return self.visible_biases.size

    @property
    def code_size(self) -> int:
        return self.hidden_biases.size

    def encode(self, X: np.ndarray) -> np.ndarray:
        """The chance that each hidden unit is on."""
        return self._hidden_chances(self.units.inward(X))

    def decode(self, codes: np.ndarray) -> np.ndarray:
        return self.units.outward(self._visible_means(codes))

    def free_energy(self, X: np.ndarray) -> np.ndarray:
        """-ln P(row), less a constant that all rows share. The lower it is, the likelier the row."""
        visible = self.units.inward(X)
        own = visible @ self.visible_biases - np.square(visible[:, self.gaussian]).sum(axis=1) / 2
        return -own - np.logaddexp(0, visible @ self.weights + self.hidden_biases).sum(axis=1)

    def sampling(self, count: int, steps: int, rng: np.random.Generator) -> Pauses[np.ndarray]:
        """Rows made up by Gibbs sampling from a random start. The last step gives means, free of speckle."""
        hidden = np.full((count, self.code_size), 0.5, np.float32)
        for _ in range(steps):
            visible = self._visible_means(_drawn(hidden, rng))
            noise = rng.standard_normal((count, self.gaussian.sum()), np.float32)
            visible, means = _drawn(visible, rng), visible[:, self.gaussian]
            visible[:, self.gaussian] = means + noise
            hidden = self._hidden_chances(visible)
            yield
        return self.decode(_drawn(hidden, rng))

    def _hidden_chances(self, visible: np.ndarray) -> np.ndarray:
        return _sigmoid(visible @ self.weights + self.hidden_biases)

    def _visible_means(self, hidden: np.ndarray) -> np.ndarray:
        sums = hidden @ self.weights.T + self.visible_biases
        return np.where(self.gaussian, sums, _sigmoid(sums)) if self.gaussian.any() else _sigmoid(sums)

    def work_per_row(self) -> int:
        return 2 * self.weights.size

    def summary(self) -> dict[str, Any]:
        return {
            "code_size": self.code_size,
            "binary_inputs": int((~self.gaussian).sum()),
            "gaussian_inputs": int(self.gaussian.sum()),
            "batch_size": self.batch_size,
            "learning_rate": self.learning_rate,
            **self.history.summary(),
        }

    def caption(self) -> str:
        return tr(
            "{units}, {epochs}",
            units=counted(self.code_size, "hidden unit"),
            epochs=counted(self.history.epochs, "epoch"),
        )

    def text(self) -> str:
        gaussian = int(self.gaussian.sum())
        shape = tr(
            "Visible units: {binary:,} binary and {gaussian:,} Gaussian. Hidden units: {code_size:,}.",
            binary=self.input_size - gaussian,
            gaussian=gaussian,
            code_size=self.code_size,
        )
        return "\n".join([shape, *errors_line(self.history)])

    def notes(self) -> list[str]:
        errors = self.history.training
        if (
            self.history.ending == "unfinished"
            or errors[self.history.kept_epoch] <= _HARDLY_BETTER * errors[0]
        ):
            return []
        return [
            tr(
                "The machine rebuilds rows hardly better than each column’s mean would. "
                "Try more epochs or another learning rate; or the columns may have nothing to do with each "
                "other."
            )
        ]


def _sigmoid(sums: np.ndarray) -> np.ndarray:
    """By way of tanh, which cannot overflow."""
    return 0.5 + 0.5 * np.tanh(0.5 * sums)


def _drawn(chances: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return (rng.random(chances.shape, np.float32) < chances).astype(np.float32)
