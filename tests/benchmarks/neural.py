"""Networks beside scikit-learn's. Our time includes reading the DataFrame and scoring the training rows."""

import warnings
from functools import partial

import numpy as np

from benchmarks.harness import OURS, Job

PEER = "scikit-learn"
# scikit-learn's defaults, so that both sides do the same sums for the same number of epochs.
ITS_SETTINGS = {"batch_size": 200, "learning_rate_init": 0.001, "alpha": 0.0001, "validation_fraction": 0}


def numbers(rows=50_000, columns=20, classes=2):
    """Twice the rows: the even ones are learnt from, and the odd ones judge the result."""
    from sklearn.datasets import make_classification

    X, y = make_classification(2 * rows, columns, n_informative=12, n_classes=classes, random_state=0)
    return X / X.std(axis=0), y


def curve():
    from sklearn.datasets import make_friedman1

    X, y = make_friedman1(100_000, 20, noise=1.0, random_state=0)
    return (X - X.mean(axis=0)) / X.std(axis=0), (y - y.mean()) / y.std()


def incomplete():
    X, y = numbers()
    X[np.random.default_rng(0).random(X.shape) < 0.1] = np.nan
    return X, y


def coded():
    X, y = numbers()
    return np.argsort(np.argsort(X, axis=0), axis=0) * 10 // len(X), y


def described(predicted, truth):
    if truth.dtype.kind == "i":
        return f"accuracy {np.mean(predicted == truth):.4f} on unseen rows"
    return f"R² {1 - np.mean((predicted - truth) ** 2) / truth.var():.4f} on unseen rows"


def ours(make, algorithm, **parameters):
    import pandas as pd

    import fivetribes

    X, y = make()
    frame = pd.DataFrame(X).rename(columns=str).astype("category" if X.dtype.kind == "i" else float)
    frame["y"] = pd.Categorical(y) if y.dtype.kind == "i" else y
    training, unseen = frame[::2].copy(), frame[1::2].copy()
    del X, frame
    return (
        lambda: fivetribes.fit(algorithm, training, target="y", **parameters),
        lambda run: described(run.predict(unseen).astype(y.dtype), y[1::2]),
    )


def peer(make, algorithm, **parameters):
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import Perceptron
    from sklearn.neural_network import MLPClassifier, MLPRegressor

    warnings.simplefilter("ignore", ConvergenceWarning)
    X, y = make()
    if X.dtype.kind == "i":
        X = (X[:, :, None] == np.arange(X.max() + 1)).reshape(len(X), -1).astype(float)
    training, targets, unseen = np.nan_to_num(X[::2]), y[::2].copy(), np.nan_to_num(X[1::2])
    del X
    network = MLPClassifier if y.dtype.kind == "i" else MLPRegressor
    kind = Perceptron if algorithm == "perceptron" else network
    return (
        lambda: kind(random_state=0, **parameters).fit(training, targets),
        lambda model: described(model.predict(unseen), y[1::2]),
    )


def network(name, make, hidden=(64,), epochs=10, floor=None, **shared):
    shared["hidden_layer_sizes"] = hidden
    contenders = {
        OURS: partial(ours, make, "mlp", epochs=epochs, **ITS_SETTINGS, **shared),
        PEER: partial(peer, make, "mlp", max_iter=epochs, n_iter_no_change=epochs, **shared),
    }
    return Job(f"Network, {name}", contenders, {PEER: floor} if floor else {})


JOBS = [
    network("50k x 20, 64 hidden, 10 epochs", numbers, floor=6),
    network("150 rows, 200 epochs", partial(numbers, 150), epochs=200),
    network("500k rows", partial(numbers, 500_000)),
    network("wide: 10k x 784, 256 hidden", partial(numbers, 10_000, 784), hidden=(256,), epochs=5),
    network("three layers of 128", partial(numbers, 20_000), hidden=(128, 128, 128)),
    network("100 classes", partial(numbers, classes=100)),
    network("tanh", numbers, activation="tanh"),
    network("regression", curve),
    network("incomplete", incomplete),
    network("categories", coded),
    Job(
        "Perceptron, 200k x 20, 10 epochs",
        {
            OURS: partial(ours, partial(numbers, 200_000), "perceptron", epochs=10, n_iter_no_change=10),
            PEER: partial(peer, partial(numbers, 200_000), "perceptron", max_iter=10, tol=None),
        },
    ),
]
