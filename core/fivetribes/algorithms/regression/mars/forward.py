"""The forward pass: which pair of hinges, on which input and under which term, helps most."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from fivetribes.algorithms.regression.mars.basis import Basis
from fivetribes.algorithms.regression.mars.inputs import Input
from fivetribes.algorithms.regression.mars.sweeps import best_slot, place_knots, take_off
from fivetribes.algorithms.regression.mars.terms import Factor, Term
from fivetribes.algorithms.regression.smoothing import parts, working
from fivetribes.contract.pauses import Pauses

_CHANCE = 0.05  # Friedman's α: how often a run of noise may earn a knot
_MOST_SLOTS = 16_000_000  # about 600 MB, if all were used; past this the knots are spaced wider
_FEWEST_SLOTS = 8
# The share of a hinge's variance that the model must lack. The first steps prefer plainly new hinges.
_DISTINCT, _NOT_ROUNDING, _CHOOSY_STEPS = 0.01, 1e-9, 7
_SORTING, _PLACING, _SWEEPING = 40, 8, 3  # work for each row of each input


@dataclass(frozen=True)
class Rules:
    degree: int
    most_terms: int
    minspan: int | None
    endspan: int | None

    def spans(self, inputs: int, rows: float, inside: float, nested: bool) -> tuple[float, float, float]:
        """Equations 43 and 45 of Friedman (1991), with the knots centred, as `place_knots` takes them."""
        between = self.minspan or max(1, int(-math.log2(-math.log1p(-_CHANCE) / (inputs * inside)) / 2.5))
        end = self.endspan or int(3 - math.log2(_CHANCE / inputs))
        end = max(1, min(end * (3 if nested else 1), int(rows / 2) - 1))  # products overfit edges more easily
        free = max(0, int(rows) - 2 * end)
        margin = (free % between or between) if free > between else free
        return float(end + margin // 2), float(between), float(end)


@dataclass
class _Parent:
    """A term that may be multiplied further, with the sums for all its candidates."""

    term: Term
    column: np.ndarray
    ranks: np.ndarray
    table: np.ndarray
    used: np.ndarray  # slots for each input; 0 where the term has that column already
    known: int = 0  # how many of the basis's directions are taken off


class Search:
    def __init__(
        self, X: np.ndarray, inputs: Sequence[Input], counts: np.ndarray, basis: Basis, rules: Rules
    ):
        self._X, self._inputs, self._counts, self._basis, self._rules = X, inputs, counts, basis, rules
        self._sources = np.array([each.source for each in inputs])
        self._orders = np.empty((len(inputs), len(X)), np.uint32)  # from the greatest value down
        self._ordered = np.empty((len(inputs), len(X)))
        self._parents: list[_Parent] = []
        self._offered = self.steps = 0
        self._nothing = np.zeros(len(X))

    def starting(self) -> Pauses[None]:
        def sort(lines: slice) -> None:
            for line in range(lines.start, lines.stop):
                values = self._inputs[line].values(self._X)
                self._orders[line] = order = values.argsort()[::-1]
                self._ordered[line] = values[order]

        work = _SORTING * len(self._X)
        tasks = [partial(sort, lines) for lines in parts(len(self._inputs), work)]
        yield from working(tasks, work * len(self._inputs))
        yield from self.adding([Term()])

    def adding(self, terms: Sequence[Term]) -> Pauses[None]:
        for term in terms[: self._rules.most_terms - len(self._basis.terms)]:
            yield from self._basis.adding(term, self._column(term))

    def best_pair(self, least_gain: float) -> Pauses[list[Term]]:
        """Mirrored hinges, or one straight term where no knot is possible. Empty if none gains enough."""
        yield from self._adopting()
        yield from self._catching_up()
        self.steps += 1
        pair: list[Term] = []
        for least_new in (_DISTINCT, _NOT_ROUNDING)[self.steps > _CHOOSY_STEPS :]:
            gain = least_gain
            for parent in self._parents:
                gain, line, slot = best_slot(parent.table, parent.used, least_new, gain)
                if line >= 0:
                    pair = [parent.term.times(factor) for factor in self._factors(parent, line, slot)]
                yield
            if pair:
                break
        return pair

    def _factors(self, parent: _Parent, line: int, slot: int) -> list[Factor]:
        if not slot:
            return [Factor(input=line, shape="straight")]
        knot = self._ordered[line, parent.ranks[line, slot]]
        return [Factor(input=line, shape="above", knot=knot), Factor(input=line, shape="below", knot=knot)]

    def _column(self, term: Term) -> np.ndarray:
        return term.values(lambda line: self._inputs[line].values(self._X), self._basis.roots.copy())

    def _adopting(self) -> Pauses[None]:
        """Make parents of the new terms that have room for another factor."""
        rules, counts, lines = self._rules, self._counts, len(self._inputs)
        new, self._offered = self._basis.terms[self._offered :], len(self._basis.terms)
        affordable = max(
            _FEWEST_SLOTS, _MOST_SLOTS // (lines * (rules.most_terms if rules.degree > 1 else 1))
        )
        for term in (term for term in new if len(term.factors) < rules.degree):
            column = self._column(term)
            inside = max(1.0, float((counts * (column != 0)).sum()))
            start, between, bottom = rules.spans(lines, counts.sum(), inside, bool(term.factors))
            if len(column) > affordable:
                between = max(between, float(math.ceil(inside / affordable)))
            slots = 2 + min(len(column), int(inside / between))
            used = np.ones(lines, np.int64)
            for factor in term.factors:
                used[self._sources == self._sources[factor.input]] = 0
            parent = _Parent(
                term, column, np.zeros((lines, slots), np.uint32), np.zeros((lines, slots, 4)), used
            )
            self._parents.append(parent)
            given = self._basis.target, counts, self._basis.roots, (start, between, bottom)
            yield from self._sweeping(place_knots, [parent], given, _PLACING)

    def _catching_up(self) -> Pauses[None]:
        """Old parents lack only the newest directions, and new ones lack them all."""
        directions, shares = [*self._basis.directions, self._nothing], [*self._basis.shares, 0.0]
        size = len(self._basis.terms)
        while (first := min(parent.known for parent in self._parents)) < size:
            behind = [parent for parent in self._parents if parent.known == first]
            given = *directions[first : first + 2], tuple(shares[first : first + 2])
            yield from self._sweeping(take_off, behind, given, _SWEEPING)
            for parent in behind:
                parent.known = min(first + 2, size)

    def _sweeping(self, sweep: Callable, parents: list[_Parent], given: tuple, cost: int) -> Pauses[None]:
        work, lines, sorting = cost * len(self._X), len(self._inputs), (self._orders, self._ordered)
        tasks = [
            partial(
                sweep, part.start, part.stop, *sorting, each.column, *given, each.ranks, each.table, each.used
            )
            for part in parts(lines, work)
            for each in parents
        ]
        return working(tasks, work * lines * len(parents))
