"""Markov models beside hmmlearn and pandas. Our time includes reading the DataFrame, and scoring."""

from functools import partial

import numpy as np

from benchmarks.harness import OURS, Job
from support.markov import planted

PEER = "hmmlearn (scaling)"


def steps(tokens=200_000, length=200_000, states=8, symbols=20, gaps=0.0):
    import pandas as pd

    data = planted(states, symbols, tokens, length)[0]
    codes = np.where(np.random.default_rng(0).random(tokens) < gaps, -1, data.symbols)
    owners = np.repeat(np.arange(len(data)), data.lengths)
    return data, pd.DataFrame({"sequence": owners, "symbol": pd.Categorical.from_codes(codes, data.names)})


def ours(algorithm, shape, **parameters):
    import fivetribes

    frame = steps(**shape)[1]
    return (
        lambda: fivetribes.fit(algorithm, frame, **parameters),
        lambda run: f"log-likelihood {run.scores['train']['log_likelihood']:,.0f}",
    )


def hmmlearn(shape, states):
    from hmmlearn.hmm import CategoricalHMM

    data = steps(**shape)[0]
    given = data.symbols[:, None], data.lengths
    model = partial(CategoricalHMM, states, n_iter=10, tol=0, random_state=0, implementation="scaling")
    return lambda: model().fit(*given), lambda fitted: f"log-likelihood {fitted.score(*given):,.0f}"


def grouping(shape):
    """Only the transitions: no stationary distribution and no scores."""
    frame = steps(**shape)[1]

    def transitions():
        pairs = frame.assign(next=frame.groupby("sequence")["symbol"].shift(-1)).astype(object)
        return pairs.groupby("symbol")["next"].value_counts(normalize=True)

    return transitions, lambda found: f"{len(found):,} moves"


def baum_welch(name, floor=None, **shape):
    states = shape.get("states", 8)
    contenders = {OURS: partial(ours, "hmm", shape, n_components=states, max_iter=10, tol=0)}
    if "gaps" not in shape:
        contenders[PEER] = partial(hmmlearn, shape, states)
    return Job(f"Baum-Welch, {name}", contenders, {PEER: floor} if floor else {})


def chain(name, **shape):
    contenders = {OURS: partial(ours, "markov-chain", shape), "pandas": partial(grouping, shape)}
    return Job(f"Markov chain, {name}", contenders)


JOBS = [
    baum_welch("200k steps, 8 states, 10 iterations", floor=3),
    baum_welch("10,000 sequences of 20", length=20),
    baum_welch("150 steps", tokens=150, states=3, symbols=5),
    baum_welch("2M steps", tokens=2_000_000),
    baum_welch("wide: 20k steps, 64 states, 5,000 symbols", tokens=20_000, states=64, symbols=5000),
    baum_welch("incomplete", gaps=0.1),
    chain("1M steps", tokens=1_000_000, length=100),
    chain("1M steps among 50,000 states", tokens=1_000_000, length=100, symbols=50_000),
]
