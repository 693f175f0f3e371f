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
    def mean_square(values: np.ndarray | float) -> float:
        return float(np.average(np.square(truth - values), weights=weights))

    error, variance = mean_square(predicted), mean_square(np.average(truth, weights=weights))
    return {
        "rmse": error**0.5,
        "mae": float(np.average(np.abs(truth - predicted), weights=weights)),
        "r2": 1 - error / variance if variance else float(error == 0),
        "baseline_rmse": mean_square(guess) ** 0.5,
    }
