"""DBSCAN beside scikit-learn's and the `dbscan` package. Our time includes the DataFrame and the scores."""

from functools import partial

import numpy as np

from benchmarks.harness import OURS, Job

PEER = "scikit-learn"


def blobs(rows=200_000, columns=2):
    """With one row in fifty scattered between them."""
    from sklearn.datasets import make_blobs

    X, _ = make_blobs(rows, columns, centers=16, center_box=(-20, 20), random_state=0)
    X[::50] = np.random.default_rng(0).uniform(-24, 24, X[::50].shape)
    return (X - X.mean(axis=0)) / X.std(axis=0)


def repeated():
    """Whole numbers, as from coded answers, with gaps filled."""
    X = np.round(3 * blobs(50_000, 5))
    X[np.random.default_rng(0).random(X.shape) < 0.02] = 0
    return X


def described(labels, core):
    return f"{labels.max() + 1:,} clusters, {core:,} core rows, {np.sum(labels < 0):,} noise"


def ours(make, eps, min_samples):
    import pandas as pd

    import fivetribes

    frame = pd.DataFrame(make()).rename(columns=str)
    return (
        lambda: fivetribes.fit("dbscan", frame, eps=eps, min_samples=min_samples, scale=False),
        lambda run: described(run.model.labels, run.summary["core"]),
    )


def scikit_learn(make, eps, min_samples):
    from sklearn.cluster import DBSCAN

    return (
        partial(DBSCAN(eps, min_samples=min_samples, n_jobs=2).fit, make()),
        lambda model: described(model.labels_, len(model.core_sample_indices_)),
    )


def package(make, eps, min_samples):
    from dbscan import DBSCAN

    return partial(DBSCAN, make(), eps, min_samples), lambda found: described(found[0], found[1].sum())


def job(name, make, eps, min_samples=10, floor=None, without=""):
    contenders = {OURS: ours, PEER: scikit_learn, "dbscan": package}
    timed = {who: partial(each, make, eps, min_samples) for who, each in contenders.items() if who != without}
    return Job(f"DBSCAN, {name}", timed, {PEER: floor} if floor else {})


JOBS = [
    job("200k x 2", blobs, 0.01, floor=6),
    job("150 rows", partial(blobs, 150), 0.2, 5),
    job("2M x 2", partial(blobs, 2_000_000), 0.003, without=PEER),
    job("large radius", blobs, 0.5, without=PEER),  # which would keep billions of neighbours
    job("50k x 10", partial(blobs, 50_000, 10), 0.2),
    job("wide: 10k x 200", partial(blobs, 10_000, 200), 1.65, without="dbscan"),  # which takes 20 columns
    job("coded and incomplete", repeated, 1.0),
]
