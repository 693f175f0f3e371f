"""CLIQUE, which no peer here offers. Our time includes reading the DataFrame and scoring."""

from functools import partial

import numpy as np

from benchmarks.harness import OURS, Job

SUBSPACES = ([0, 1], [2, 3, 4], [5, 6, 7])


def ours(rows, columns, coded=False):
    """Three clusters, each in columns of its own, and a quarter of the rows in none."""
    import pandas as pd
    from sklearn.metrics import adjusted_rand_score

    import fivetribes

    rng = np.random.default_rng(0)
    X, y = rng.random((rows, columns)), rng.integers(-1, len(SUBSPACES), rows)
    for cluster, own in enumerate(SUBSPACES):
        X[np.ix_(y == cluster, own)] = rng.normal(0.45, 0.02, (np.sum(y == cluster), len(own)))
    frame = pd.DataFrame(X).rename(columns=str)
    if coded:
        frame = (10 * frame // 1).mask(rng.random(X.shape) < 0.02).astype("category")

    def quality(run):
        return f"{run.model.count} clusters, adjusted Rand {adjusted_rand_score(y, run.model.labels):.2f}"

    return partial(fivetribes.fit, "clique", frame.assign(known="a"), target="known"), quality


JOBS = [
    Job(f"CLIQUE, {name}", {OURS: partial(ours, *given)})
    for name, given in {
        "100k x 10": (100_000, 10),
        "150 rows": (150, 10),
        "1M x 10": (1_000_000, 10),
        "wide: 5k x 500": (5000, 500),
        "categories and gaps": (100_000, 10, True),
    }.items()
]
