"""Blocking Gibbs sampling: draw a block of variables together, given all the others, and repeat.

One variable at a time never leaves its first state where a table is deterministic. So blocks are as large
as can be summed out cheaply, and they overlap.
"""

import numpy as np

from fivetribes.algorithms.bayes.network.bucket_kernels import sweep
from fivetribes.algorithms.bayes.network.elimination import Plan, best_plan, eliminating, moral_graph
from fivetribes.algorithms.bayes.network.estimates import Estimate, Estimates
from fivetribes.algorithms.bayes.network.exact import WORK_PER_SLICE, Eliminator
from fivetribes.algorithms.bayes.network.factors import allowed_by, ancestry, normalised, settled, unseen
from fivetribes.algorithms.bayes.network.search import Search
from fivetribes.contract.pauses import Pauses
from fivetribes.data.network import Network
from fivetribes.translation import marked

CHAINS = 8
_LARGEST_BUCKET = 256  # cells
_FEWEST_BLOCKS = 3
_MOST_CELLS_AT_ONCE = 20_000_000
_BURN_IN = 0.1  # of the samples that are kept
_REPORTS = 60
_MOST_STANDARD_ERROR = 0.01
_WORK_PER_DRAW, _WORK_PER_CELL = 10, 16


def sampling(
    network: Network, evidence: np.ndarray, samples: int, largest: int | None, rng: np.random.Generator
) -> Estimates:
    """Several chains start far apart, so that their disagreement shows how far there is to go."""
    above, below = ancestry(network, evidence)
    blocks = yield from _blocks(network, evidence, above, largest, rng)
    trees, search = Eliminator(network, blocks, above), Search(network, evidence)
    given, allowed = trees.state_of(evidence), allowed_by(network, evidence)
    chains = []
    for _ in range(CHAINS):
        chains.append(np.append((yield from search.finding(rng.random(len(allowed)))), 0))
    draws = len(trees.buckets.variables) + len(below)
    work = _WORK_PER_DRAW * draws + _WORK_PER_CELL * len(trees.buckets.cells) * (len(blocks) > 1)
    fixed = trees.factors, trees.buckets, network.probabilities, np.array(below, np.int64), given
    tallies, at_once = np.zeros((CHAINS, len(allowed))), max(1, WORK_PER_SLICE // work)

    def sweeping(sweeps: int) -> Pauses[None]:
        for state, tally in zip(chains, tallies, strict=True):
            for done in range(0, sweeps, at_once):
                sweep(*fixed, state, tally, rng.random((min(at_once, sweeps - done), draws)), trees.scratch)
                yield

    if len(blocks) == 1:  # each draw is then independent of the last
        yield from trees.summing_out(evidence)
    else:
        yield from sweeping(int(_BURN_IN * samples / CHAINS))
        tallies[:] = 0
    free, done = np.repeat(given[:-1] < 0, network.widths), 0
    for end in (
        np.unique(np.ceil(np.linspace(0, 1, _REPORTS + 1)[1:] ** 2 * samples / CHAINS)).astype(int).tolist()
    ):
        yield from sweeping(end - done)
        done, each = end, normalised(network, np.where(free, tallies, allowed))
        doubt = float(each.std(axis=0, ddof=1).max() / np.sqrt(CHAINS))
        yield Estimate(
            CHAINS * done, each.mean(axis=0), {marked("standard error"): doubt}, doubt <= _MOST_STANDARD_ERROR
        )


def _blocks(
    network: Network, evidence: np.ndarray, above: list[int], largest: int | None, rng: np.random.Generator
) -> Pauses[list[Plan]]:
    """Together they hold every unobserved ancestor of the evidence."""
    free = unseen(settled(network, evidence)).intersection(above)
    graph = moral_graph([network.families[table] for table in above], free)
    if largest is None and (whole := (yield from best_plan(graph, network.widths, _MOST_CELLS_AT_ONCE))):
        return [whole]
    blocks: list[Plan] = []
    left_out = set(free)
    while left_out or len(blocks) < _FEWEST_BLOCKS:
        luck = rng.random(len(network))
        spare = {v: (v not in left_out, len(around) * luck[v]) for v, around in graph.items()}
        block = yield from eliminating(
            graph, network.widths, largest or _LARGEST_BUCKET, spare=spare.__getitem__
        )
        assert block is not None
        if len(block.buckets) == len(free):
            return [block]
        blocks.append(block)
        left_out -= {variable for variable, _ in block.buckets}
    return blocks
