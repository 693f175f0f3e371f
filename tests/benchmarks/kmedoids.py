"""k-medoids beside the `kmedoids` package. Our time includes reading the DataFrame and the silhouette."""

from functools import partial

import numpy as np

from benchmarks.harness import OURS, Job


def blobs(rows, columns=10):
    from sklearn.datasets import make_blobs

    X, _ = make_blobs(rows, columns, centers=12, cluster_std=4, random_state=0)
    return (X - X.mean(axis=0)) / X.std(axis=0)


def incomplete_categories():
    codes = np.floor(blobs(3000).clip(-1.5, 1.4) + 1.5)
    codes[np.random.default_rng(0).random(codes.shape) < 0.1] = np.nan
    return codes


def ours(make, k, metric, **parameters):
    import pandas as pd

    import fivetribes

    frame = pd.DataFrame(make()).rename(columns=str)
    if make is incomplete_categories:
        frame = frame.map("v{:.0f}".format, na_action="ignore").astype("category")
        frame["class"] = np.resize(["a", "b"], len(frame))  # or the last input would be taken for one
    return (
        lambda: fivetribes.fit("kmedoids", frame, n_clusters=k, metric=metric, **parameters),
        lambda run: f"total distance {run.summary['total_distance']:,.2f}",
    )


def peer(make, k, metric, method, **parameters):
    import kmedoids
    from sklearn.metrics import pairwise_distances

    X = make()
    if make is incomplete_categories:
        commonest = np.array([(value == X).sum(axis=0) for value in range(3)]).argmax(axis=0)
        X = (np.where(np.isnan(X), commonest, X)[:, :, None] == np.arange(3)).reshape(len(X), -1) + 0.0
    search = getattr(kmedoids, method)
    return (
        lambda: search(pairwise_distances(X, metric=metric), k, random_state=0, **parameters),
        lambda found: f"total distance {found.loss:,.2f}",
    )


def job(name, make, k=10, metric="euclidean"):
    contenders = {
        OURS: partial(ours, make, k, metric),
        "kmedoids, FastPAM1": partial(peer, make, k, metric, "fastpam1", init="build"),
        "kmedoids, FasterPAM": partial(peer, make, k, metric, "fasterpam", n_cpu=2),
    }
    return Job(f"k-medoids, {name}", contenders, {})


def sampled(rows):
    make = partial(blobs, rows)
    contenders = {OURS: partial(ours, make, 10, "euclidean")}
    if rows <= 20_000:
        contenders["ours, all rows"] = partial(ours, make, 10, "euclidean", method="exact")
    return Job(f"k-medoids, {rows:,} x 10 by samples", contenders, {})


JOBS = [
    job("5k x 10, k = 10", partial(blobs, 5000)),
    job("5k x 10, Manhattan", partial(blobs, 5000), metric="manhattan"),
    job("2k x 10, k = 50", partial(blobs, 2000), k=50),
    job("150 rows", partial(blobs, 150, 4), k=3),
    job("wide, 2k x 500", partial(blobs, 2000, 500)),
    job("categorical and incomplete", incomplete_categories),
    *map(sampled, (20_000, 50_000, 1_000_000)),
]
