"""TAN and AODE, with pgmpy's TAN where it is installed. Each fits one set of rows and predicts another."""

from functools import partial

import numpy as np

from benchmarks.harness import OURS, Job
from benchmarks.neural import described, incomplete, numbers

PEER = "pgmpy"


def categories(rows):
    X, y = numbers(rows)
    return np.digitize(X, [-1.2, -0.6, -0.2, 0.2, 0.6, 1.2]), y


def ours(make, algorithm):
    import pandas as pd

    import fivetribes

    X, y = make()
    frame = pd.DataFrame(X).rename(columns=str).astype("category" if X.dtype.kind == "i" else float)
    training, unseen = frame[::2].assign(y=pd.Categorical(y[::2])), frame[1::2].copy()
    del X, frame
    return (
        lambda: fivetribes.fit(algorithm, training, target="y").predict(unseen),
        lambda said: described(said.astype(y.dtype), y[1::2]),
    )


def peer(make):
    """Its tables are looked up with NumPy, which spares it its own inference row by row."""
    import pandas as pd
    from pgmpy.estimators import BayesianEstimator, TreeSearch
    from pgmpy.models import DiscreteBayesianNetwork

    X, y = make()
    frame = pd.DataFrame(X).rename(columns=str).assign(y=y)
    training, unseen = frame[::2].astype("category"), frame[1::2].copy()

    def work():
        search = TreeSearch(training, root_node="0", n_jobs=1)
        network = DiscreteBayesianNetwork(search.estimate("tan", "y", show_progress=False).edges())
        scores = np.zeros((2, len(unseen)))
        for table in BayesianEstimator(network, training).get_parameters(n_jobs=1):
            for code, own in enumerate(scores):
                own += np.log(table.values)[tuple(code if n == "y" else unseen[n] for n in table.variables)]
        return scores.argmax(axis=0)

    return work, partial(described, truth=y[1::2])


def jobs(name, make, with_peer=False):
    peers = {PEER: partial(peer, make)} if with_peer else {}
    return [
        Job(f"TAN, {name}", {OURS: partial(ours, make, "tan")} | peers),
        Job(f"AODE, {name}", {OURS: partial(ours, make, "aode")}),
    ]


JOBS = [
    *jobs("1M x 20 categories", partial(categories, 1_000_000)),
    *jobs("1M x 20 numbers", partial(numbers, 1_000_000)),
    *jobs("50k x 20 categories", partial(categories, 50_000), with_peer=True),
    *jobs("150 rows", partial(numbers, 150)),
    *jobs("2k x 500", partial(numbers, 2000, 500)),
    *jobs("incomplete", incomplete),
    *jobs(
        "10M x 4", lambda: ((X := np.random.default_rng(0).random((20_000_000, 4))), (X[:, 0] > X[:, 1]) + 0)
    ),
]
