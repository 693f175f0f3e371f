"""The system's cycle, for many rows at a time."""

from typing import NamedTuple

import numpy as np

from fivetribes.algorithms.evolution.classifiers.brigade import REWARD, Economy, Ledger, settle
from fivetribes.algorithms.evolution.classifiers.chain import Chain
from fivetribes.algorithms.evolution.classifiers.discovery import breed, cover
from fivetribes.algorithms.evolution.classifiers.nursery import Nursery, admit
from fivetribes.algorithms.evolution.classifiers.population import Index, Rules, match
from fivetribes.contract.kernels import entry
from fivetribes.contract.primitives.dice import below, roll

_NICHES = 20  # a covering rule begins as strong as the others would be, were they in this many equal groups


class System(NamedTuple):
    rules: Rules
    lookup: Index
    chain: Chain
    economy: Economy
    ledger: Ledger
    nursery: Nursery


@entry
def run_trials(system: System, cells: np.ndarray, classes: np.ndarray, tally: np.ndarray) -> None:
    """Learn from each row in turn. `tally` adds up right answers, and the share of rules that matched."""
    rules, index, chain, economy, ledger, nursery = system
    for trial in range(len(cells)):
        row, truth = cells[trial], classes[trial]
        matching = index.found[: match(index, row)]
        was_right = settle(rules, matching, chain, truth, economy, ledger)

        copies = 0
        for slot in matching:
            copies += rules.copies[slot]
        tally[0] += was_right
        tally[1] += copies / max(1, nursery.filled[0])

        step = below(nursery.stream, len(ledger.sizes))
        message, acting = chain.paths[truth, step], ledger.acting[step, : ledger.sizes[step]]
        if message < 0:
            continue
        if not len(acting):
            cover(rules, nursery, row, message, REWARD * _NICHES / max(_NICHES, len(nursery.owners)))
        elif roll(nursery.stream) < nursery.breeding or (nursery.breeding > 0 and not was_right):
            breed(rules, nursery, row, acting)
        else:
            continue
        admit(rules, index, nursery, acting)
