"""Bagging, AdaBoost and stacking beside scikit-learn's, with the same members on both sides."""

from functools import partial

import numpy as np

from benchmarks.harness import OURS, THREADS, Job
from benchmarks.neural import PEER, coded, described, incomplete, numbers, ours


def curve(rows):
    from sklearn.datasets import make_friedman1

    return make_friedman1(2 * rows, 20, noise=1.0, random_state=0)


def first_of(make, rows):
    return [part[: 2 * rows] for part in make()]


def their_bagging(classify, rows, members):
    from sklearn.ensemble import BaggingClassifier, BaggingRegressor

    kind = BaggingClassifier if classify else BaggingRegressor
    return kind(n_estimators=members, n_jobs=int(THREADS) if rows > 1000 else 1, random_state=0)


def their_adaboost(classify, rows, members, depth):
    from sklearn.ensemble import AdaBoostClassifier, AdaBoostRegressor
    from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

    tree = (DecisionTreeClassifier if classify else DecisionTreeRegressor)(max_depth=depth)
    return (AdaBoostClassifier if classify else AdaBoostRegressor)(tree, n_estimators=members, random_state=0)


def their_stacking(classify, rows):
    from sklearn.ensemble import StackingClassifier
    from sklearn.linear_model import LogisticRegression
    from sklearn.neighbors import KNeighborsClassifier
    from sklearn.tree import DecisionTreeClassifier

    members = {"line": LogisticRegression(), "tree": DecisionTreeClassifier(), "near": KNeighborsClassifier()}
    return StackingClassifier(list(members.items()), n_jobs=int(THREADS) if rows > 1000 else 1)


def peer(make, build):
    X, y = make()
    training, targets, unseen = np.nan_to_num(X[::2]), y[::2].copy(), np.nan_to_num(X[1::2])
    model = build(y.dtype.kind == "i", len(targets))
    return lambda: model.fit(training, targets), lambda model: described(model.predict(unseen), y[1::2])


def job(name, make, build, algorithm, **parameters):
    contenders = {OURS: partial(ours, make, algorithm, **parameters), PEER: partial(peer, make, build)}
    return Job(name, contenders)


def tree(**limits):
    return {"id": "cart", "parameters": {"pruning": "none", **limits}}


def bagging(name, make, members=20):
    build = partial(their_bagging, members=members)
    return job(f"Bagging, {name}, {members} trees", make, build, "bagging", n_estimators=members)


def adaboost(name, make, members=50, depth=1):
    build = partial(their_adaboost, members=members, depth=depth)
    title = f"AdaBoost, {name}, {members} trees of depth {depth}"
    return job(title, make, build, "adaboost", n_estimators=members, estimator=tree(max_depth=depth))


def stacking(name, make):
    line, near = {"penalty": "l2"}, {"n_neighbors": 5, "weights": "uniform"}
    members = [{"id": "logistic", "parameters": line}, tree(), {"id": "knn", "parameters": near}]
    return job(f"Stacking, {name}", make, their_stacking, "stacking", estimators=members)


_USUAL, _SMALL, _LARGE = (partial(numbers, rows) for rows in (10_000, 150, 100_000))
_AWKWARD = {
    "wide: 1k x 500": partial(numbers, 1000, 500),
    "incomplete": partial(first_of, incomplete, 10_000),
    "categories": partial(first_of, coded, 10_000),
}

JOBS = [
    bagging("10k x 20", _USUAL),
    adaboost("10k x 20", _USUAL),
    stacking("10k x 20", _USUAL),
    bagging("150 rows", _SMALL, 100),
    adaboost("150 rows", _SMALL, 100),
    stacking("150 rows", _SMALL),
    bagging("regression", partial(curve, 10_000)),
    adaboost("regression", partial(curve, 10_000), 20, depth=8),
    *(kind(name, make) for name, make in _AWKWARD.items() for kind in (bagging, adaboost, stacking)),
    bagging("100k rows", _LARGE, 6),
    adaboost("100k rows", _LARGE, 20),
    stacking("100k rows", _LARGE),
]
