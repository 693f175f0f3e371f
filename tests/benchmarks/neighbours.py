"""Nearest neighbours: fitting and then predicting. Our time includes reading the DataFrames and scoring."""

from functools import partial

import numpy as np

from benchmarks.harness import OURS, Job
from benchmarks.neural import described

PEER, INTEL = "scikit-learn", "scikit-learn-intelex"


def numbers(rows, columns, classes=True):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(rows, columns))
    signal = np.sin(2 * X[:, 0]) + X[:, 1] * X[:, 2] / 2 + X.sum(axis=1) / columns**0.5
    y = signal + rng.normal(0, 0.3, rows)
    return X, (y > 0).astype(np.int64) if classes else y


def incomplete(rows, columns):
    X, y = numbers(rows, columns)
    X[np.random.default_rng(1).random(X.shape) < 0.1] = np.nan
    return X, y


def coded(rows, columns):
    X, y = numbers(rows, columns)
    return np.digitize(X, [-0.7, 0, 0.7]), y


def ours(make, rows, columns, queries, **parameters):
    import pandas as pd

    import fivetribes

    X, y = make(rows + queries, columns)
    frame = pd.DataFrame(X).rename(columns=str).astype("category" if X.dtype.kind == "i" else float)
    training, unseen = frame[:rows].copy(), frame[rows:].copy()
    training["y"] = pd.Categorical(y[:rows]) if y.dtype.kind == "i" else y[:rows]
    del X, frame
    return (
        lambda: fivetribes.fit("knn", training, target="y", **parameters).predict(unseen),
        lambda predicted: described(predicted.astype(y.dtype), y[rows:]),
    )


def peer(package, make, rows, columns, queries, **parameters):
    from importlib import import_module

    neighbors = import_module(f"{package}.neighbors")
    X, y = make(rows + queries, columns)
    X = np.eye(4)[X].reshape(len(X), -1) if X.dtype.kind == "i" else np.nan_to_num(X)
    kind = neighbors.KNeighborsClassifier if y.dtype.kind == "i" else neighbors.KNeighborsRegressor
    return (
        lambda: kind(n_jobs=2, **parameters).fit(X[:rows], y[:rows]).predict(X[rows:]),
        lambda predicted: described(predicted, y[rows:]),
    )


def job(name, *shape, make=numbers, floor=None, **parameters):
    contenders = {
        OURS: partial(ours, make, *shape, **parameters),
        PEER: partial(peer, "sklearn", make, *shape, **parameters),
        INTEL: partial(peer, "sklearnex", make, *shape, **parameters),
    }
    return Job(f"kNN, {name}", contenders, {PEER: floor} if floor else {})


JOBS = [
    job("50k x 20, 10k queries", 50_000, 20, 10_000, floor=2),
    job("200k x 3, 10k queries", 200_000, 3, 10_000, floor=2),
    job("200k x 3, 200k queries", 200_000, 3, 200_000, floor=2),
    job("150 rows", 150, 4, 150),
    job("100k x 10", 100_000, 10, 10_000),
    job("wide: 10k x 784", 10_000, 784, 2000),
    job(
        "regression by distance", 50_000, 20, 10_000, make=partial(numbers, classes=False), weights="distance"
    ),
    job("100 neighbours", 50_000, 20, 10_000, n_neighbors=100),
    job("Manhattan", 50_000, 20, 2000, p=1),
    job("incomplete", 50_000, 20, 10_000, make=incomplete),
    job("categories", 50_000, 20, 10_000, make=coded),
    job("ten times: 500k x 20", 500_000, 20, 10_000),
    job("ten times: 2M x 3", 2_000_000, 3, 100_000),
]
