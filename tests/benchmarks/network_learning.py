"""Learning a Bayesian network's arrows and probabilities from rows drawn from a known one."""

from functools import partial

from benchmarks.harness import OURS, Job


def drawn(rows, gaps, variables):
    """From ALARM where the reference files are at hand, unless a number of variables is given."""
    import fivetribes
    from fivetribes.conformance.networks import random_network
    from support.reference import ROOT
    from support.sampled import arrows_of, plain_bic, sampled, skeleton_errors

    alarm = ROOT / "networks" / "alarm.bif"
    network = fivetribes.read(alarm) if alarm.exists() and not variables else random_network(variables or 37)

    def quality(arrows):
        whole = sampled(network, rows)
        gain = plain_bic(whole, arrows) - plain_bic(whole, arrows_of(network))
        return "BIC {:+,.0f} on the truth, {} links missed, {} extra".format(
            gain, *skeleton_errors(network, arrows)
        )

    return sampled(network, rows, gaps), quality


def frame_of(table):
    import pandas as pd

    return pd.DataFrame({c.name: pd.Categorical.from_codes(c.values, c.categories) for c in table.columns})


def ours(shape, **settings):
    import fivetribes

    table, quality = drawn(*shape)
    return lambda: fivetribes.fit("bayes-net", table, **settings).summary["arrows"], quality


def pgmpy(shape):
    from pgmpy.estimators import HillClimbSearch

    table, quality = drawn(*shape)
    frame = frame_of(table)
    return lambda: [
        *HillClimbSearch(frame).estimate("bic-d", max_indegree=4, show_progress=False).edges
    ], quality


def pyagrum(shape):
    import pyagrum

    table, quality = drawn(*shape)
    frame = frame_of(table).astype(str)

    def work():
        learner = pyagrum.BNLearner(frame)
        learner.useGreedyHillClimbing().useScoreBIC().useSmoothingPrior(1e-3).setMaxIndegree(4)
        learner.setNumberOfThreads(2)
        network = learner.learnBN()
        return [tuple(network.variable(end).name() for end in arc) for arc in network.arcs()]

    return work, quality


def job(rows, gaps=0.0, variables=0):
    shape = rows, gaps, variables
    contenders = {OURS: partial(ours, shape), "ours, no restarts": partial(ours, shape, restarts=0)}
    if not gaps and rows <= 100_000 and not variables:  # neither searches with gaps, and more takes minutes
        contenders["pgmpy"] = partial(pgmpy, shape)
        contenders |= {"pyAgrum": partial(pyagrum, shape)} if rows <= 5000 else {}
    name = f"Network learning, {rows:,} rows of {variables or 37} columns, {gaps:.0%} missing"
    return Job(name, contenders)


JOBS = [
    job(100_000),
    job(150),
    job(5000),
    job(5000, variables=200),
    job(5000, 0.2),
    job(100_000, 0.05),
    job(1_000_000),
]
