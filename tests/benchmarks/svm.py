"""Support vector machines at their defaults. Our time includes reading the DataFrame, calibrating the
probabilities and scoring the training rows. The peers only fit, and give no probabilities."""

from functools import partial
from importlib import import_module

import numpy as np

from benchmarks.harness import OURS, Job
from benchmarks.neural import described, numbers, ours

PEER, INTEL = "scikit-learn", "scikit-learn-intelex"


def classes(rows=20_000, columns=20, count=2):
    X, y = numbers(rows, columns, count)
    return X - X.mean(axis=0), y


def curve(rows=20_000):
    from sklearn.datasets import make_friedman1

    X, y = make_friedman1(2 * rows, 20, noise=1.0, random_state=0)
    return (X - X.mean(axis=0)) / X.std(axis=0), (y - y.mean()) / y.std()


def incomplete():
    X, y = classes()
    X[np.random.default_rng(0).random(X.shape) < 0.1] = np.nan
    return X, y


def coded():
    X, y = classes(10_000)
    return np.digitize(X, [-0.7, 0, 0.7]), y


def peer(package, make, kind=None, **parameters):
    X, y = make()
    X = np.eye(4)[X].reshape(len(X), -1) if X.dtype.kind == "i" else np.nan_to_num(X)
    training, targets, unseen = X[::2].copy(), y[::2].copy(), X[1::2].copy()
    del X
    machine = getattr(import_module(f"{package}.svm"), kind or ("SVC" if y.dtype.kind == "i" else "SVR"))
    return (
        lambda: machine(**parameters).fit(training, targets),
        lambda model: described(model.predict(unseen), y[1::2]),
    )


def job(name, make, floor=None, slow=False, **parameters):
    peers = {INTEL: "sklearnex"} if slow else {PEER: "sklearn", INTEL: "sklearnex"}
    contenders = {OURS: partial(ours, make, "svm", **parameters)}
    contenders |= {title: partial(peer, package, make, **parameters) for title, package in peers.items()}
    return Job(name, contenders, {PEER: floor} if floor else {})


MILLION = partial(classes, 1_000_000)
JOBS = [
    job("RBF SVC, 20k x 20", classes, floor=2.5),
    job("RBF SVR, 20k x 20", curve, floor=5),
    job("SVC, 150 rows", partial(classes, 150)),
    job("SVC, 200k rows", partial(classes, 200_000), slow=True),
    job("SVC, wide: 3k x 784", partial(classes, 3000, 784)),
    job("SVC, 10 classes, 10k rows", partial(classes, 10_000, count=10)),
    job("SVC, polynomial, 10k rows", partial(classes, 10_000), kernel="poly"),
    job("SVC, incomplete", incomplete),
    job("SVC, categories", coded),
    Job(
        "Linear SVC, 1M x 20",
        {
            OURS: partial(ours, MILLION, "svm", kernel="linear"),
            # Its default is the squared hinge, which is an easier problem than ours.
            f"{PEER}, squared": partial(peer, "sklearn", MILLION, "LinearSVC"),
        },
    ),
]
