"""Least squares, logistic and stepwise regression. Only our times include standard errors."""

import warnings
from functools import partial

import numpy as np

from benchmarks.harness import OURS, Job

SKLEARN, INTEL = "scikit-learn", "scikit-learn-intelex"


def classes(rows=1_000_000, columns=20, count=2):
    from sklearn.datasets import make_classification

    return make_classification(
        rows, columns, n_informative=12, n_redundant=0, n_classes=count, random_state=0
    )


def numbers(rows=1_000_000, columns=20):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(rows, columns)) + rng.normal(size=(rows, 1))
    return X, X[:, :10] @ rng.normal(size=10) + 3 * rng.normal(size=rows)


def incomplete():
    X, y = classes()
    X[np.random.default_rng(0).random(X.shape) < 0.01] = np.nan
    return X, y


def coded():
    X, y = classes(200_000)
    return np.argsort(np.argsort(X, axis=0), axis=0) * 10 // len(X), y


def words():
    rng = np.random.default_rng(0)
    y = rng.integers(0, 20, 5000)
    return rng.poisson(rng.gamma(1.0, 2 / np.arange(5, 505) ** 0.8, (20, 500))[y]).astype(float), y


def digits():
    from sklearn.datasets import load_digits

    return load_digits(return_X_y=True)


def judged(model, X, y):
    X, y = X[:50_000], y[:50_000]
    if y.dtype.kind == "f":
        return f"R² {model.score(X, y):.6f} on training rows"
    return f"log loss {-np.log(model.predict_proba(X)[np.arange(len(y)), y]).mean():.6f} on training rows"


def ours(make, algorithm, **parameters):
    import pandas as pd

    from fivetribes.sklearn import estimator

    X, y = make()
    X = pd.DataFrame(X).astype(str).astype("category") if X.dtype.kind == "i" else X
    return lambda: estimator(algorithm, **parameters).fit(X, y), lambda model: judged(model, X, y)


def peer(make, name, package="sklearn", **parameters):
    """It is given 0/1 columns ready made, but leaves out incomplete rows in its own time."""
    from importlib import import_module

    warnings.simplefilter("ignore")
    kind, (X, y) = getattr(import_module(f"{package}.linear_model"), name), make()
    if X.dtype.kind == "i":
        X = (X[:, :, None] == np.arange(1, X.max() + 1)).reshape(len(X), -1).astype(float)
    gappy = np.isnan(X).any()

    def work():
        rows = ~np.isnan(X).any(axis=1) if gappy else slice(None)
        return kind(**parameters).fit(X[rows], y[rows])

    return work, lambda model: judged(model, np.nan_to_num(X[:50_000]), y)


def logistic(name, make, floor=None, solver="newton-cholesky", C=np.inf):
    contenders = {
        OURS: partial(ours, make, "logistic"),
        SKLEARN: partial(peer, make, "LogisticRegression", C=C, solver=solver),
        INTEL: partial(peer, make, "LogisticRegression", "sklearnex", C=min(C, 1e12)),
    }
    return Job(f"Logistic, {name}", contenders, {SKLEARN: floor} if floor else {})


def squares(name, make, its="LinearRegression", **parameters):
    contenders = {OURS: partial(ours, make, "ols", **parameters), SKLEARN: partial(peer, make, its)}
    if not parameters:
        contenders[INTEL] = partial(peer, make, its, "sklearnex")
    return Job(f"Least squares, {name}", contenders)


def stepwise(name, make, **parameters):
    return Job(f"Stepwise, {name}", {OURS: partial(ours, make, "stepwise", **parameters)})


JOBS = [
    logistic("1M x 20", classes, floor=2),
    logistic("150 rows", partial(classes, 150)),
    logistic("10M x 20", partial(classes, 10_000_000)),
    logistic("wide: 20k x 500", partial(classes, 20_000, 500)),
    logistic("5 classes, 200k x 20", partial(classes, 200_000, count=5)),
    logistic("incomplete", incomplete),
    logistic("categories", coded),
    logistic("500 words, 20 classes", words, solver="lbfgs", C=1),
    logistic("digits", digits, solver="lbfgs", C=1),
    squares("1M x 20", numbers),
    squares("150 rows", partial(numbers, 150)),
    squares("10M x 20", partial(numbers, 10_000_000)),
    squares("wide: 20k x 1000", partial(numbers, 20_000, 1000)),
    squares("more columns than rows: 200 x 10k", partial(numbers, 200, 10_000)),
    squares("ridge path, 100k x 100", partial(numbers, 100_000, 100), "RidgeCV", penalty="ridge"),
    squares("lasso path, 100k x 100", partial(numbers, 100_000, 100), "LassoLarsIC", penalty="lasso"),
    squares("lasso path, 200 x 2000", partial(numbers, 200, 2000), "LassoCV", penalty="lasso"),
    stepwise("linear, 1M x 20", numbers),
    stepwise("linear, 10k x 300", partial(numbers, 10_000, 300)),
    stepwise("two classes, 1M x 20", classes),
    stepwise("two classes, 10k x 100", partial(classes, 10_000, 100)),
]
