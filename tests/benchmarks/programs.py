"""Symbolic regression beside gplearn and Operon, each with 1,000 programs for 20 generations."""

from functools import partial

import numpy as np

from benchmarks.harness import OURS, Job
from benchmarks.neural import described, ours

POPULATION, GENERATIONS = 1000, 20


def friedman(rows=2000, columns=10):
    """Twice the rows: the even ones are learnt from, and the odd ones judge the result."""
    from sklearn.datasets import make_friedman1

    return make_friedman1(2 * rows, columns, noise=1.0, random_state=0)


def incomplete():
    X, y = friedman()
    X[np.random.default_rng(0).random(X.shape) < 0.1] = np.nan
    return X, y


def peer(make, estimator):
    X, y = make()
    X = np.where(np.isnan(X), np.nanmean(X, axis=0), X)
    training, targets, unseen = np.asfortranarray(X[::2]), y[::2].copy(), np.asfortranarray(X[1::2])
    return lambda: estimator().fit(training, targets), lambda model: described(model.predict(unseen), y[1::2])


def gplearn():
    from gplearn.genetic import SymbolicRegressor

    functions = ("add", "sub", "mul", "div", "sqrt", "log", "sin", "cos")
    return SymbolicRegressor(
        population_size=POPULATION, generations=GENERATIONS, function_set=functions, random_state=0
    )


def operon(steps):
    from pyoperon.sklearn import SymbolicRegressor

    return SymbolicRegressor(
        allowed_symbols="add,sub,mul,div,square,sqrt,exp,log,sin,cos,constant,variable",
        population_size=POPULATION,
        generations=GENERATIONS,
        optimizer_iterations=steps,
        n_threads=2,
        random_state=0,
    )


def regression(name, make, floor=None):
    contenders = {
        OURS: partial(ours, make, "gp", population_size=POPULATION, generations=GENERATIONS),
        "pyoperon": partial(peer, make, partial(operon, 0)),
    }
    if floor:
        contenders["pyoperon, fitting"] = partial(peer, make, partial(operon, 3))
        contenders["gplearn"] = partial(peer, make, gplearn)
    return Job(f"Symbolic regression, {name}", contenders, {"gplearn": floor} if floor else {})


JOBS = [
    regression("2k rows, 1000 x 20", friedman, floor=10),
    regression("150 rows", partial(friedman, 150)),
    regression("20k rows", partial(friedman, 20_000)),
    regression("wide: 2k x 500", partial(friedman, columns=500)),
    regression("incomplete", incomplete),
]
