"""Forests beside two peers. Our time includes reading the DataFrame, the out-of-bag error and scoring."""

from functools import partial
from importlib import import_module

import numpy as np

from benchmarks.harness import OURS, THREADS, Job
from benchmarks.neural import coded, curve, described, incomplete, numbers, ours

PEERS = {"scikit-learn": "sklearn.ensemble", "scikit-learn-intelex": "sklearnex.ensemble"}


def peer(module, make, trees):
    X, y = make()
    if X.dtype.kind == "i":
        X = (X[:, :, None] == np.arange(X.max() + 1)).reshape(len(X), -1).astype(np.float32)
    training, targets, unseen = X[::2].copy(), y[::2].copy(), X[1::2].copy()
    del X
    name = "RandomForestClassifier" if y.dtype.kind == "i" else "RandomForestRegressor"
    model = getattr(import_module(module), name)(trees, n_jobs=int(THREADS), random_state=0)
    return lambda: model.fit(training, targets), lambda model: described(model.predict(unseen), y[1::2])


def forest(name, make, trees, floor=None):
    contenders = {OURS: partial(ours, make, "random-forest", n_estimators=trees)}
    contenders |= {title: partial(peer, module, make, trees) for title, module in PEERS.items()}
    floors = {"scikit-learn": floor} if floor else {}
    return Job(f"Forest, {trees} trees, {name}", contenders, floors)


JOBS = [
    forest("50k x 20", numbers, 100, floor=7),
    forest("10k x 400", partial(numbers, 10_000, 400), 30, floor=3),
    forest("150 rows", partial(numbers, 150), 100),
    forest("500k rows", partial(numbers, 500_000), 10),
    forest("10 classes", partial(numbers, classes=10), 20),
    forest("regression", curve, 6),
    forest("incomplete", incomplete, 20),
    forest("categories", coded, 20),
]
