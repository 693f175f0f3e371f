"""Reading BIF, and every marginal given some evidence, on generated networks."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.harness import OURS, Job

_FOLDER = tempfile.TemporaryDirectory()
_OBSERVED = 0.1


def given(count, parents, reach):
    """A BIF file, evidence, and the exact marginals."""
    import fivetribes
    from fivetribes.conformance.networks import random_network
    from support.networks import drawn

    network, path = random_network(count, parents, (2, 3, 4), reach=reach), Path(_FOLDER.name, "net.bif")
    evidence = drawn(network, round(_OBSERVED * count))
    run = fivetribes.fit("bayes-net", network, evidence=evidence)
    run.save_bif(path)
    return (
        str(path),
        evidence,
        {name: own for name, own in run.summary["marginals"].items() if name not in evidence},
    )


def error(exact, found):
    gaps = [np.abs(np.subtract(found[name], [*own.values()])).max() for name, own in exact.items()]
    return f"largest error {max(gaps):.1e}"


def ours(shape, method):
    import fivetribes

    path, evidence, exact = given(*shape)
    network = fivetribes.read(path)

    def work():
        run = fivetribes.fit("bayes-net", network, evidence=evidence, inference=method)
        return {name: [*own.values()] for name, own in run.summary["marginals"].items()}

    return work, partial(error, exact)


def pgmpy(shape):
    from pgmpy.inference import VariableElimination
    from pgmpy.readwrite import BIFReader

    path, evidence, exact = given(*shape)
    model = BIFReader(path).get_model()

    def work():
        engine = VariableElimination(model)
        return {name: engine.query([name], evidence, show_progress=False).values for name in exact}

    return work, partial(error, exact)


def pyagrum(shape, engine_name):
    import pyagrum

    path, evidence, exact = given(*shape)
    model = pyagrum.loadBN(path)

    def work():
        engine = getattr(pyagrum, engine_name)(model)
        engine.setNumberOfThreads(2) if hasattr(engine, "setNumberOfThreads") else engine.setMaxTime(3)
        engine.setEvidence(evidence)
        engine.makeInference()
        return {name: engine.posterior(name).tolist() for name in exact}

    return work, partial(error, exact)


def reading(reader):
    if reader == OURS:
        from fivetribes import read
    elif reader == "pgmpy":
        from pgmpy.readwrite import BIFReader

        def read(path):
            return BIFReader(path).get_model()
    else:
        from pyagrum import loadBN as read

    return partial(read, given(400, 3, 6)[0]), lambda _: "400 variables"


def exact_job(shape):
    peers = {"pgmpy": partial(pgmpy, shape)} if shape[0] < 100 else {}  # it takes minutes on more
    peers["pyAgrum"] = partial(pyagrum, shape, "LazyPropagation")
    name = "Bayesian network, exact, {:,} variables, {} parents within {}".format(*shape)
    return Job(name, {OURS: partial(ours, shape, "exact"), **peers})


def approximate_job(method, engine, shape=(40, 2, 8)):
    contenders = {OURS: partial(ours, shape, method), "pyAgrum": partial(pyagrum, shape, engine)}
    return Job(f"Bayesian network, {method}, {shape[0]} variables", contenders)


JOBS = [
    exact_job((40, 2, 8)),
    exact_job((400, 2, 8)),
    exact_job((4000, 2, 8)),
    exact_job((100, 3, 14)),
    approximate_job("loopy", "LoopyBeliefPropagation"),
    approximate_job("gibbs", "GibbsSampling"),
    Job(
        "Bayesian network, reading BIF",
        {reader: partial(reading, reader) for reader in (OURS, "pgmpy", "pyAgrum")},
    ),
]
