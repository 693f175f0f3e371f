"""Finds a state of every variable that goes with the evidence and meets no zero in any table."""

from itertools import count

import numpy as np

from fivetribes.algorithms.bayes.network.evidence import impossible
from fivetribes.algorithms.bayes.network.exact import WORK_PER_SLICE
from fivetribes.algorithms.bayes.network.factors import allowed_by, ancestry, factors_of, packed, uses_of
from fivetribes.algorithms.bayes.network.table_kernels import rule_out
from fivetribes.contract.pauses import Pauses
from fivetribes.data.network import MOST_PARENTS, Network
from fivetribes.errors import InputError
from fivetribes.translation import tr

_FIRST_DEAD_ENDS = 32  # before starting again, with the variables that caused them first
_MOST_DEAD_ENDS = 200_000
_GIVEN = 1  # the depth at which the evidence closes states; guesses lie deeper


class Search:
    """Backtracking, with each guess followed through the tables. Only the evidence's ancestors matter."""

    def __init__(self, network: Network, evidence: np.ndarray) -> None:
        self._network, self._evidence, self._factors = network, evidence, factors_of(network)
        lowest = np.minimum.reduceat(network.probabilities, network.table_starts[:-1])
        self._tables = [table for table in ancestry(network, evidence)[0] if lowest[table] == 0]
        self._uses = uses_of(network, self._tables)
        self._packed_uses = packed(self._uses)
        self._closed = np.where(allowed_by(network, evidence), 0, _GIVEN).astype(np.int64)
        self._waiting = np.zeros(len(network), bool)
        self._scratch = np.zeros(len(self._closed), bool), np.zeros(MOST_PARENTS + 1, np.int64)
        self._blame = [0] * len(network)

    def finding(self, liking: np.ndarray) -> Pauses[np.ndarray]:
        """Each variable's state, trying the best liked first. An InputError if there is no such way."""
        network, closed, starts = self._network, self._closed, self._network.state_starts
        for attempt in count():
            closed[closed > _GIVEN] = 0
            if not (yield from self._following(self._tables, _GIVEN)):
                raise impossible(network, self._evidence)
            if (yield from self._guessing(liking, _FIRST_DEAD_ENDS << attempt)):
                break
            if _FIRST_DEAD_ENDS << attempt > _MOST_DEAD_ENDS / 2:
                raise InputError(
                    tr(
                        "A long search found no way for this evidence to happen, so it may be impossible. "
                        "Clear some of it."
                    )
                )
        owners = np.repeat(np.arange(len(network)), network.widths)
        return np.lexsort((-liking, closed > 0, owners))[starts[:-1]] - starts[:-1]

    def _guessing(self, liking: np.ndarray, dead_ends: int) -> Pauses[bool]:
        """False once it has met this many dead ends."""
        closed, starts = self._closed, self._network.state_starts.tolist()
        order = sorted(filter(self._uses.__getitem__, self._network.order), key=lambda v: -self._blame[v])
        guesses: list[tuple[int, int]] = []  # a place in the order, and a state
        place = 0
        while place < len(order):
            first, end = starts[order[place]], starts[order[place] + 1]
            if len(states := [state for state in range(first, end) if not closed[state]]) == 1:
                place += 1
                continue
            guesses.append((place, chosen := max(states, key=liking.__getitem__)))
            states.remove(chosen)
            closed[states] = depth = _GIVEN + len(guesses)
            while not (yield from self._following(self._uses[order[place]], depth)):
                if not guesses:
                    raise impossible(self._network, self._evidence)
                if not (dead_ends := dead_ends - 1):
                    return False
                closed[closed >= depth] = 0
                place, wrong = guesses.pop()
                closed[wrong] = depth = depth - 1
        return True

    def _following(self, tables: list[int], depth: int) -> Pauses[bool]:
        """Whether every variable still has a state, once these tables have had their say."""
        self._waiting[:] = False
        self._waiting[tables] = True
        given = self._factors, *self._packed_uses, depth, self._closed, self._waiting, *self._scratch
        while (emptied := rule_out(*given, WORK_PER_SLICE)) == -2:
            yield
        yield
        if emptied >= 0:
            self._blame[emptied] += 1
        return emptied < 0
