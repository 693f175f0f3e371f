"""k-means and Gaussian mixtures. Our time includes reading the DataFrame, seeding and the silhouettes."""

import warnings
from functools import partial

import numpy as np

from benchmarks.harness import OURS, Job

PEER, INTELEX = "scikit-learn", "scikit-learn-intelex"


def blobs(rows, columns, centres=40, apart=1.0):
    """They overlap, and outnumber the clusters, so that nobody settles before the last iteration."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(rows, columns))
    X += rng.normal(0, apart, (centres, columns))[rng.integers(0, centres, rows)]
    X -= X.mean(axis=0)
    X /= X.std(axis=0)
    return X


def messy(rows, columns):
    """Half the columns hold five categories, and a tenth of the numbers are missing."""
    import pandas as pd

    X, half = blobs(rows, columns), columns // 2
    numbers = pd.DataFrame(X[:, :half]).mask(np.random.default_rng(0).random((rows, half)) < 0.1)
    codes = pd.DataFrame(np.digitize(X[:, half:], [-1, -0.3, 0.3, 1])).astype("category")
    return pd.concat([numbers.add_prefix("n"), codes.add_prefix("c")], axis=1)


def ours(make, algorithm, **parameters):
    import pandas as pd

    import fivetribes

    frame = pd.DataFrame(make()).rename(columns=str)

    def quality(run):
        starts, measure = run.model.starts, "inertia" if algorithm == "kmeans" else "log-likelihood"
        return f"{measure} {starts.curve[-1]:.6g}, {starts.rounds} iterations"

    return lambda: fivetribes.fit(algorithm, frame, **parameters), quality


def peer(make, algorithm, library="sklearn", **parameters):
    from importlib import import_module

    import pandas as pd

    warnings.simplefilter("ignore")
    X = make()
    if isinstance(X, pd.DataFrame):
        X = pd.get_dummies(X, dtype=float)
        X = np.ascontiguousarray(X.fillna(X.mean()))
    if algorithm == "kmeans":
        made = import_module(f"{library}.cluster").KMeans(random_state=0, **parameters)
        return lambda: made.fit(X), lambda _: f"inertia {made.inertia_:.6g}, {made.n_iter_} iterations"
    made = import_module("sklearn.mixture").GaussianMixture(random_state=0, **parameters)
    return lambda: made.fit(X), lambda _: f"log-likelihood {made.score(X):.6g}, {made.n_iter_} iterations"


def kmeans(name, make, floor=None, **changes):
    given = make, "kmeans"
    settings = {"n_clusters": 16, "n_init": 1, "max_iter": 30, "tol": 0} | changes
    contenders = {
        OURS: partial(ours, *given, **settings),
        PEER: partial(peer, *given, **settings),
        INTELEX: partial(peer, *given, "sklearnex", **settings),
    }
    return Job(f"k-means, {name}", contenders, {PEER: floor} if floor else {})


def mixture(name, make, floor=None, **changes):
    settings = {"n_components": 8, "n_init": 1, "max_iter": 20, "tol": 0} | changes
    sides = {OURS: ours, PEER: peer}
    contenders = {side: partial(fit, make, "gaussian-mixture", **settings) for side, fit in sides.items()}
    return Job(f"Gaussian mixture, {name}", contenders, {PEER: floor} if floor else {})


JOBS = [
    kmeans("500k x 20, k = 16, 30 iterations", partial(blobs, 500_000, 20), floor=2),
    kmeans("random rows as centres", partial(blobs, 500_000, 20), init="random"),
    kmeans("no clusters in the data", partial(blobs, 500_000, 20, apart=0)),
    kmeans("150 rows, 10 starts", partial(blobs, 150, 4, 3), n_clusters=3, n_init=10),
    kmeans("wide: 10k x 1000", partial(blobs, 10_000, 1000, apart=0.1)),
    kmeans("k = 256", partial(blobs, 100_000, 20), n_clusters=256),
    kmeans("categories and gaps", partial(messy, 200_000, 20)),
    kmeans("5M rows", partial(blobs, 5_000_000, 20)),
    mixture("100k x 10, k = 8, 20 iterations", partial(blobs, 100_000, 10), floor=4),
    mixture("diagonal", partial(blobs, 100_000, 10), covariance_type="diag"),
    mixture("150 rows", partial(blobs, 150, 4, 3), n_components=3),
    mixture("wide: 10k x 150", partial(blobs, 10_000, 150, apart=0.1)),
    mixture("categories and gaps", partial(messy, 50_000, 10)),
    mixture("1M rows", partial(blobs, 1_000_000, 10)),
]
