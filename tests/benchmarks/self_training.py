"""Self-training beside scikit-learn's, with 2% of the labels. Our time includes reading the DataFrame."""

from functools import partial

import numpy as np

from benchmarks.harness import OURS, Job
from benchmarks.neural import described

PEER = "scikit-learn"
ITS_SETTINGS = {"criterion": "threshold", "threshold": 0.75, "max_iter": 10}


def moons(rows=20_000):
    from sklearn.datasets import make_moons

    return make_moons(rows + 2000, noise=0.15, random_state=0)


def blobs(rows=20_000, columns=20, gaps=0.0):
    from sklearn.datasets import make_blobs

    X, y = make_blobs(rows + 2000, columns, centers=4, cluster_std=3 * columns**0.4, random_state=0)
    X[np.random.default_rng(0).random(X.shape) < gaps] = np.nan
    return X, y


def parts(make):
    X, y = make()
    labels = y[2000:].copy()
    labels[max(6, len(labels) // 50) :] = -1
    return X[2000:], labels, X[:2000], y[:2000]


def ours(make, **parameters):
    import pandas as pd

    import fivetribes

    X, y, unseen, truth = parts(make)
    frame = pd.DataFrame(X).rename(columns=str).assign(y=pd.Categorical.from_codes(y, range(y.max() + 1)))
    return (
        lambda: fivetribes.fit("self-training", frame, target="y", **parameters),
        lambda run: described(run.predict(pd.DataFrame(unseen).rename(columns=str)).astype(int), truth),
    )


def theirs(make):
    from sklearn.impute import SimpleImputer
    from sklearn.neighbors import KNeighborsClassifier
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler
    from sklearn.semi_supervised import SelfTrainingClassifier

    X, y, unseen, truth = parts(make)
    learner = SelfTrainingClassifier(KNeighborsClassifier(3, weights="distance", n_jobs=2), **ITS_SETTINGS)
    pipeline = make_pipeline(SimpleImputer(), StandardScaler(), learner)
    return lambda: pipeline.fit(X, y), lambda fitted: described(fitted.predict(unseen), truth)


def job(name, make):
    contenders = {
        OURS: partial(ours, make, **ITS_SETTINGS),
        PEER: partial(theirs, make),
        "our defaults": partial(ours, make),
    }
    return Job(f"Self-training, {name}", contenders)


JOBS = [
    job("20k x 20", blobs),
    job("moons, 20k x 2", moons),
    job("150 rows", partial(moons, 150)),
    job("wide, 2k x 500", partial(blobs, 2000, 500)),
    job("incomplete, 10k x 20", partial(blobs, 10_000, gaps=0.1)),
    job("large, 200k x 2", partial(moons, 200_000)),
]
