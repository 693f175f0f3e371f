"""RIPPER beside wittgenstein's, which is slow, and so is timed only on the smaller tables."""

from functools import partial

import numpy as np

from benchmarks.harness import OURS, Job
from benchmarks.neural import coded, described, incomplete, numbers, ours


def noisy(rows):
    X, y = numbers(rows)
    return X, y ^ (np.random.default_rng(0).random(len(y)) < 0.05)


def with_wittgenstein(make):
    import pandas as pd
    from wittgenstein import RIPPER

    X, y = make()
    training, unseen = (pd.DataFrame(part).add_prefix("x") for part in (X[::2], X[1::2]))

    def work():
        model = RIPPER(random_state=0)
        model.fit(training, y[::2], pos_class=1)
        return model

    return work, lambda model: described(np.array(model.predict(unseen)), y[1::2])


def ripper(name, make, peer=False):
    peers = {"wittgenstein": partial(with_wittgenstein, make)} if peer else {}
    return Job(f"RIPPER, {name}", {OURS: partial(ours, make, "ripper"), **peers})


JOBS = [
    ripper("100k x 20, noisy", partial(noisy, 100_000)),
    ripper("2,000 rows", partial(noisy, 2000), peer=True),
    ripper("150 rows", partial(numbers, 150), peer=True),
    ripper("1M rows", partial(noisy, 1_000_000)),
    ripper("wide: 5k x 1000", partial(numbers, 5000, 1000)),
    ripper("10 classes", partial(numbers, classes=10)),
    ripper("incomplete", incomplete),
    ripper("categories", coded),
]
