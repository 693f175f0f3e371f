"""Loopy belief propagation: tables and variables exchange messages as if the network had no loops."""

import numpy as np

from fivetribes.algorithms.bayes.network.estimates import Estimate, Estimates, slices
from fivetribes.algorithms.bayes.network.factors import allowed_by, factors_of, normalised, starts_of, uses_of
from fivetribes.algorithms.bayes.network.table_kernels import send_messages
from fivetribes.data.network import MOST_PARENTS, Network
from fivetribes.translation import marked

_UNDAMPED_ROUNDS = 10  # messages that have not settled by then are probably swinging
_DAMPING = 0.5
_WORK_PER_LOGARITHM = 8


def propagating(network: Network, evidence: np.ndarray, max_iter: int, tol: float) -> Estimates:
    """The evidence must be possible."""
    factors = factors_of(network)
    slots = starts_of(factors.widths[factors.scopes].tolist())
    messages, heard, fresh = np.zeros((3, slots[-1]))
    bans = (~allowed_by(network, evidence)).astype(np.int64)
    sums, digits = np.zeros(len(bans)), np.zeros(MOST_PARENTS + 1, np.int64)
    outward = _outward(network)
    work = np.array(network.table_sizes) * np.diff(factors.scope_starts) * _WORK_PER_LOGARITHM
    schedule = slices([*reversed(outward), *outward], work.tolist())
    for step in range(1, max_iter + 1):
        change, damping = 0.0, _DAMPING * (step > _UNDAMPED_ROUNDS)
        for tables in schedule:
            sent = send_messages(factors, tables, slots, messages, sums, bans, damping, heard, fresh, digits)
            change = max(change, sent)
            yield None
        logs = np.where(bans > 0, -np.inf, sums)
        tops = np.repeat(np.maximum.reduceat(logs, network.state_starts[:-1]), network.widths)
        yield Estimate(
            step, normalised(network, np.exp(logs - tops)), {marked("change"): change}, change <= tol
        )
        if change <= tol:
            return


def _outward(network: Network) -> list[int]:
    """The tables by their distance from a first one. In and out again is exact where there are no loops."""
    uses, reached = uses_of(network, range(len(network))), dict[int, None]()
    for start in network.order:
        ring = [] if start in reached else [start]
        reached[start] = None
        for table in ring:
            for member in network.families[table]:
                beyond, uses[member] = [other for other in uses[member] if other not in reached], []
                reached |= dict.fromkeys(beyond)
                ring += beyond
    return list(reached)
