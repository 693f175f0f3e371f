"""Hierarchical clustering. Our time includes reading the DataFrame, the cut and the silhouette."""

from functools import partial

import numpy as np

from benchmarks.centres import blobs, messy
from benchmarks.harness import OURS, Job

FASTCLUSTER = "fastcluster"


def repeated(rows):
    return blobs(rows, 4).round()


def ours(make, linkage):
    import pandas as pd

    import fivetribes

    frame = pd.DataFrame(make()).rename(columns=str)
    frame["class"] = np.resize(["a", "b"], len(frame))  # or the last input could be taken for one
    return (
        lambda: fivetribes.fit("hierarchical", frame, linkage=linkage, scale=False),
        lambda run: f"heights sum to {run.model.tree.heights.sum():,.4f}",
    )


def peer(make, linkage, name):
    import pandas as pd

    if name == FASTCLUSTER:
        import fastcluster

        link = fastcluster.linkage_vector if linkage in ("ward", "single") else fastcluster.linkage
    else:
        from scipy.cluster.hierarchy import linkage as link
    X = pd.get_dummies(pd.DataFrame(make()), dtype=float)
    X = np.ascontiguousarray(X.fillna(X.mean()))
    return lambda: link(X, linkage), lambda merges: f"heights sum to {merges[:, 2].sum():,.4f}"


def job(name, make, linkage="ward", peers=(FASTCLUSTER,), floors=None):
    contenders = {OURS: partial(ours, make, linkage)} | {
        each: partial(peer, make, linkage, each) for each in peers
    }
    return Job(f"{linkage.capitalize()} linkage, {name}", contenders, floors or {})


JOBS = [
    job("15k x 10", partial(blobs, 15_000, 10), peers=(FASTCLUSTER, "SciPy"), floors={FASTCLUSTER: 1}),
    job("no clusters, 15k x 10", partial(blobs, 15_000, 10, apart=0)),
    job("flat, 15k x 2", partial(blobs, 15_000, 2)),
    job("15k x 10", partial(blobs, 15_000, 10), "single"),
    *(job("8k x 10", partial(blobs, 8000, 10), linkage) for linkage in ("average", "complete")),
    job("150 rows", partial(blobs, 150, 4)),
    job("wide, 2k x 500", partial(blobs, 2000, 500)),
    job("categorical and incomplete", partial(messy, 5000, 10)),
    job("a million rows, mostly repeats", partial(repeated, 1_000_000), peers=()),
    job("150k x 10", partial(blobs, 150_000, 10), peers=()),
]
