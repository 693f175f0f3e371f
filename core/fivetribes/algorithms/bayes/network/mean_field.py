"""Mean field: the independent beliefs that are closest to the truth, improved one variable at a time.

A state that would meet a zero in some table gets no belief. So each start is a single possible way for
all the variables to be, from which beliefs spread as far as the zeros let them.
"""

import numpy as np

from fivetribes.algorithms.bayes.network.estimates import Estimate, Estimates, slices
from fivetribes.algorithms.bayes.network.factors import allowed_by, ancestry, factors_of, packed, uses_of
from fivetribes.algorithms.bayes.network.loopy import propagating
from fivetribes.algorithms.bayes.network.search import Search
from fivetribes.algorithms.bayes.network.table_kernels import table_means, update_beliefs
from fivetribes.contract.beliefs import UNSEEN
from fivetribes.contract.pauses import Pauses
from fivetribes.data.network import MOST_PARENTS, MOST_STATES, Network
from fivetribes.translation import marked

_STARTS = 6
_GUIDING_ROUNDS = 5


def improving(
    network: Network, evidence: np.ndarray, max_iter: int, tol: float, rng: np.random.Generator
) -> Estimates:
    """The start with the highest lower bound on the evidence's log probability gives the estimate."""
    factors, (above, below) = factors_of(network), ancestry(network, evidence)
    starts = yield from _starts(network, evidence, rng)
    uses = uses_of(network, above)
    work = [size * len(family) for size, family in zip(network.table_sizes, network.families, strict=True)]
    turns = slices([v for v in above if evidence[v] == UNSEEN], [sum(work[t] for t in own) for own in uses])
    upper, lower, packed_uses = slices(above, work), slices(below, work), packed(uses)
    totals, digits = np.zeros(MOST_STATES), np.zeros(MOST_PARENTS + 1, np.int64)
    counts = np.repeat(np.isin(np.arange(len(network)), above), network.widths)
    means, bounds, changes = np.zeros(len(counts)), np.zeros(len(starts)), np.full(len(starts), np.inf)
    for step in range(1, max_iter + 1):
        for start in np.flatnonzero(changes > tol):
            beliefs, changes[start] = starts[start], 0.0
            for variables in turns:
                moved = update_beliefs(factors, variables, *packed_uses, beliefs, totals, digits)
                changes[start] = max(changes[start], moved)
                yield None
            for tables in upper:
                table_means(factors, tables, factors.logs, beliefs, means, digits)
                yield None
            held = counts & (beliefs > 0)
            bounds[start] = beliefs[held] @ (means[held] - np.log(beliefs[held]))
        best = int(bounds.argmax())
        marginals = starts[best].copy()
        for tables in lower:  # what has no say in the evidence just follows its parents
            table_means(factors, tables, network.probabilities, marginals, marginals, digits)
            yield None
        metrics = {marked("change"): float(changes[best]), marked("lower bound"): float(bounds[best])}
        yield Estimate(step, marginals, metrics, bool(changes[best] <= tol))
        if changes.max() <= tol:
            return


def _starts(network: Network, evidence: np.ndarray, rng: np.random.Generator) -> Pauses[np.ndarray]:
    """Likely ones, going by a little belief propagation: first its favourite states, then draws."""
    search, liking = Search(network, evidence), allowed_by(network, evidence) + 0.0
    for estimate in propagating(network, evidence, _GUIDING_ROUNDS, 0.0):
        liking = liking if estimate is None else estimate.marginals
        yield
    starts = np.zeros((_STARTS, len(liking)))
    for number, beliefs in enumerate(starts):
        states = yield from search.finding(liking / rng.exponential(size=len(liking)) if number else liking)
        beliefs[network.state_starts[:-1] + states] = 1.0
    return starts
