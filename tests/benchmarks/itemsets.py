"""Apriori and FP-Growth beside pyfim and rusket. Each starts from baskets in memory, in its own format."""

from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.harness import OURS, Job

REFERENCE = Path(__file__).parents[3] / "shared" / "reference" / "baskets"


def dense(rows=3196):
    """Like chess: 37 columns of two values each, most of them lopsided, and some that go together."""
    rng = np.random.default_rng(0)
    draws = np.where(rng.random((rows, 37)) < 0.4, rng.random((rows, 1)), rng.random((rows, 37)))
    return (2 * np.arange(37) + (draws > 1 - np.linspace(0.12, 0.78, 37) ** 2)).tolist()


def sparse(rows=100_000, items=1000, patterns=2000):
    """Like T10I4D100K: each basket mixes parts of three short patterns, about ten items in all."""
    rng = np.random.default_rng(0)
    pool = [rng.integers(items, size=size) for size in 1 + rng.poisson(3.5, patterns)]
    weights = rng.exponential(size=patterns)
    mixes = (
        np.concatenate([pool[k] for k in row])
        for row in rng.choice(patterns, (rows, 3), p=weights / weights.sum())
    )
    return [sorted(set(mix[rng.random(len(mix)) < 0.75].tolist())) for mix in mixes]


def from_file(path):
    return [list(map(int, line.split())) for line in path.read_text().splitlines()]


def source(file, stand_in):
    """A name and a loader: the public file where it is beside the checkout, otherwise generated baskets."""
    path = REFERENCE / file
    if path.exists():
        return path.stem, partial(from_file, path)
    return f"generated {stand_in.__name__} baskets (no {file} here)", stand_in


def ours(algorithm, load, support, kind):
    import fivetribes

    baskets = fivetribes.read(load())
    settings = {"min_support": support, "min_confidence": None, "kind": kind}
    return partial(fivetribes.fit, algorithm, baskets, **settings), lambda run: run.model.caption()


def pyfim(function, load, support, kind):
    import fim

    baskets = load()
    count = int(np.ceil(round(support * len(baskets), 6)))
    target = {"all": "s", "closed": "c", "maximal": "m"}[kind]
    return partial(getattr(fim, function), baskets, target=target, supp=-count), how_many


def rusket(load, support):
    import pandas as pd
    import pyarrow  # noqa: F401 - rusket needs it, and finds that out only once it is timed
    import rusket

    baskets = load()
    held = np.zeros((len(baskets), max(map(max, filter(None, baskets))) + 1), dtype=bool)
    for row, basket in enumerate(baskets):
        held[row, basket] = True
    return partial(rusket.fpgrowth, pd.DataFrame(held).rename(columns=str), support), how_many


def how_many(itemsets):
    return f"{len(itemsets):,} itemsets"


def jobs(name, load, support, kind="all", floored=True, many_items=False):
    """One job for each algorithm. The main ones have a floor, and the other miners for comparison."""
    for algorithm, title, same in (("fp-growth", "FP-Growth", "fpgrowth"), ("apriori", "Apriori", "apriori")):
        contenders = {OURS: partial(ours, algorithm, load, support, kind)}
        # With very many items, an Apriori that keeps a counter for each pair could exhaust the memory.
        peer = "fpgrowth" if many_items else same
        contenders[f"pyfim {peer}"] = partial(pyfim, peer, load, support, kind)
        if floored and algorithm == "fp-growth":
            contenders["pyfim eclat"] = partial(pyfim, "eclat", load, support, kind)
            contenders["rusket fpgrowth"] = partial(rusket, load, support)
        floors = {f"pyfim {same}": 2} if floored else {}
        yield Job(f"{title}, {kind} itemsets of {name} at {100 * support:g}%", contenders, floors)


DENSE, SPARSE = source("chess.dat", dense), source("T10I4D100K.dat", sparse)
JOBS = [
    *jobs(*DENSE, 0.5),
    *jobs(*SPARSE, 0.0002),
    *jobs(*DENSE, 0.6, "closed", floored=False),
    *jobs(*SPARSE, 0.0002, "maximal", floored=False),
    *jobs("150 generated baskets", partial(sparse, 150, 30, 20), 0.05, floored=False),
    *jobs(
        "a million generated baskets of 100,000 items",
        partial(sparse, 10**6, 10**5, 10**5),
        0.00002,
        floored=False,
        many_items=True,
    ),
]
