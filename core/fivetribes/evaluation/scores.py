"""How good predictions are, beside what naive guessing scores."""

import numpy as np

from fivetribes.data.dataset import Dataset

Scores = dict[str, float]


def naive_guess(data: Dataset) -> float:
    """The commonest class, or the mean."""
    if data.classes:
        return int(np.bincount(data.y, data.weights).argmax())
    return float(np.average(data.y, weights=data.weights))


def classification_scores(
    truth: np.ndarray, predicted: np.ndarray, guess: float, weights: np.ndarray | None
) -> Scores:
    accuracy = float(np.average(predicted == truth, weights=weights))
    baseline = float(np.average(guess == truth, weights=weights))
    return {"accuracy": accuracy, "error": 1 - accuracy, "baseline_accuracy": baseline}


def regression_scores(
    truth: np.ndarray, predicted: np.ndarray, guess: float, weights: np.ndarray | None
) -> Scores:
    def root_mean_square(values: np.ndarray | float) -> float:
        errors = truth - values
        unit = float(np.abs(errors).max()) or 1.0  # so that squares of huge numbers stay finite
        return unit * float(np.average(np.square(errors / unit), weights=weights)) ** 0.5

    error, spread = root_mean_square(predicted), root_mean_square(np.average(truth, weights=weights))
    return {
        "rmse": error,
        "mae": float(np.average(np.abs(truth - predicted), weights=weights)),
        "r2": 1 - (error / spread) * (error / spread) if spread else float(error == 0),
        "baseline_rmse": root_mean_square(guess),
    }
