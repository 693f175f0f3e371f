"""The lasso, by coordinate descent. No Qt, so it also runs from the command line."""

import numpy as np

from fivetribes import Field, Model, Progress, Regressor
from fivetribes.contract.soundness import is_array, require


class SparseLine(Model):
    weights: np.ndarray
    bias: float

    def predict(self, X):
        return X @ self.weights + self.bias

    def verify_for(self, features, target):
        require(is_array(self.weights, np.float64, len(features)), "it has not one weight for each input")

    def caption(self):
        return f"{np.count_nonzero(self.weights)} of {len(self.weights)} inputs"


class Lasso(Regressor):
    penalty: int = Field(
        5, ge=0, le=100, description="Percent of the penalty that drops every input.", search=[1, 5, 20]
    )
    positive: bool = Field(False, title="Positive weights only")
    sweeps: int = Field(30, ge=1, le=1000, description="Passes over the inputs.")

    def fit(self, data, rng):
        means = data.X.mean(axis=0)
        X, residual = data.X - means, data.y - data.y.mean()
        threshold = self.penalty / 100 * np.abs(residual @ X).max()
        sizes, weights = np.sum(X**2, axis=0), np.zeros(X.shape[1])

        def line():
            return SparseLine(weights=weights.copy(), bias=data.y.mean() - means @ weights)

        for sweep in range(1, self.sweeps + 1):
            for column in np.flatnonzero(sizes):
                residual += weights[column] * X[:, column]
                pull = residual @ X[:, column]
                shrunk = np.sign(pull) * max(abs(pull) - threshold, 0) / sizes[column]
                weights[column] = max(shrunk, 0) if self.positive else shrunk
                residual -= weights[column] * X[:, column]
            yield Progress(sweep, self.sweeps, {"mse": np.mean(residual**2)}, model=line)
        return line()
