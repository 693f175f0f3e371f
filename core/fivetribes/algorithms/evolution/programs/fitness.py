"""A program's error, once its terms have their least-squares weights and its constants are fitted."""

from typing import NamedTuple, Self

import numpy as np

from fivetribes.algorithms.evolution.programs.interpreter import may_break, run_term
from fivetribes.algorithms.evolution.programs.nodes import (
    EXACT,
    GONE,
    MOST_TERMS,
    ZERO,
    Programs,
    close_up,
    is_free,
    subtree_end,
    term_cost,
)
from fivetribes.algorithms.evolution.programs.rows import Rows
from fivetribes.contract.kernels import entry, inner, kernel
from fivetribes.contract.primitives.sums import dot

_MOST_TUNED = 6
_SLOTS = MOST_TERMS + _MOST_TUNED
_NUDGE = 1e-7
_sums = kernel(_nrt=False, no_cfunc_wrapper=True, no_cpython_wrapper=True, fastmath={"contract", "reassoc"})


class Bench(NamedTuple):
    """One thread's working space."""

    stack: np.ndarray  # the terms' values, then their slopes by each constant, then the interpreter's
    table: np.ndarray  # their products with each other and with the targets
    lengths: np.ndarray  # what each term was divided by
    kept: np.ndarray
    starts: np.ndarray  # of the terms
    tuned: np.ndarray  # the node and the term of each constant
    moves: np.ndarray  # each constant before a step, and then how its term's weights scale that step
    spans: np.ndarray

    @classmethod
    def made_for(cls, programs: Programs, rows: Rows) -> Self:
        room, (targets, count) = programs.codes.shape[1], rows.targets.shape
        return cls(
            np.empty((_SLOTS + room // 2 + 3, count)),
            np.empty((_SLOTS, _SLOTS + targets)),
            np.empty(_SLOTS),
            np.empty(_SLOTS, np.bool_),
            np.empty(_SLOTS, np.int64),
            np.empty((_MOST_TUNED, 2), np.int64),
            np.empty((_MOST_TUNED, 1 + targets)),
            np.zeros((room + _SLOTS, 2)),
        )


@inner
def _subtract(values: np.ndarray, times: float, other: np.ndarray) -> None:
    for row in range(len(values)):
        values[row] -= times * other[row]


@_sums
def _standardise(values: np.ndarray, roots: np.ndarray) -> float:
    """Centre and weight a term, in units where no square overflows. Gives that unit."""
    mean = unit = 0.0
    for row in range(len(values)):
        share = values[row] * roots[row] * roots[row]
        mean += share
        unit += abs(share)
    per_unit = 1 / unit
    for row in range(len(values)):
        values[row] = (values[row] - mean) * roots[row] * per_unit
    return unit


@inner
def _gain(table: np.ndarray, count: int, targets: int, term: int) -> float:
    """How much the error changes when this term is swept in or out."""
    total = 0.0
    for target in range(count, count + targets):
        total += table[term, target] * table[term, target]
    return total / table[term, term]


@inner
def _sweep(table: np.ndarray, count: int, targets: int, term: int) -> None:
    """Bring a term into the regression, or take it out again. Its weights are then in its row."""
    pivot = 1 / table[term, term]
    table[term, term] = 1.0
    for column in range(count + targets):
        table[term, column] *= pivot
    for other in range(count):
        if other != term:
            factor, table[other, term] = table[other, term], 0.0
            for column in range(count + targets):
                table[other, column] -= factor * table[term, column]


@inner
def _regress(rows: Rows, bench: Bench, terms: int, count: int, damping: float) -> float:
    """Least squares on the first `count` slots, of which those after `terms` are damped. Gives the error."""
    stack, table, kept, targets = bench.stack, bench.table, bench.kept, len(rows.targets)
    for term in range(count):
        for other in range(term + 1):
            table[term, other] = table[other, term] = dot(stack[term], stack[other])
        for target in range(targets):
            table[term, count + target] = dot(stack[term], rows.targets[target])
        bench.spans[term, 0] = table[term, term]
        if not table[term, term] < np.inf:
            return np.inf
    error = 1.0
    for term in range(count):
        if term == terms:
            for slope in range(terms, count):
                table[slope, slope] *= 1 + damping
        kept[term] = table[term, term] > 1e-10 * bench.spans[term, 0] + 1e-24  # it says something new
        if kept[term]:
            error -= _gain(table, count, targets, term)
            _sweep(table, count, targets, term)
    if error < 1e-5:  # the difference has lost too many digits
        error, left = 0.0, stack[count]
        for target in range(targets):
            for row in range(len(left)):
                left[row] = rows.targets[target, row]
            for term in range(count):
                _subtract(left, table[term, count + target] * kept[term], stack[term])
            error += dot(left, left)
    return error


@inner
def _load(codes: np.ndarray, scales: np.ndarray, rows: Rows, bench: Bench, term: int, slot: int) -> None:
    run_term(codes, scales, bench.starts[term], bench.starts[term + 1], rows.X, bench.stack, slot)
    bench.lengths[slot] = _standardise(bench.stack[slot], rows.roots)


@inner
def _error(codes: np.ndarray, scales: np.ndarray, rows: Rows, bench: Bench, terms: int) -> float:
    for term in range(terms):
        _load(codes, scales, rows, bench, term, term)
    return _regress(rows, bench, terms, terms, 0.0)


@inner
def _tune(codes: np.ndarray, scales: np.ndarray, rows: Rows, bench: Bench, terms: int, steps: int) -> float:
    """Levenberg-Marquardt on the constants inside the terms. It leaves the bench as `_error` does."""
    tuned, moves, table, targets = bench.tuned, bench.moves, bench.table, len(rows.targets)
    error, damping, free = _error(codes, scales, rows, bench, terms), 1e-3, 0
    for term in range(terms):
        for at in range(bench.starts[term], bench.starts[term + 1]):
            if is_free(scales[at]) and free < _MOST_TUNED:
                tuned[free, 0], tuned[free, 1] = at, term
                free += 1
    for _ in range(steps if free else 0):
        if not 1e-6 * EXACT < error < np.inf:
            break
        for each in range(free):
            at, term = tuned[each, 0], tuned[each, 1]
            moves[each, 0] = scales[at]
            for target in range(targets):
                moves[each, 1 + target] = table[term, terms + target]
            scales[at] *= 1 + _NUDGE
            _load(codes, scales, rows, bench, term, terms + each)
            _subtract(bench.stack[terms + each], 1.0, bench.stack[term])
            scales[at] = moves[each, 0]
        hoped = _regress(rows, bench, terms, terms + free, damping)
        for each in range(free):
            along = square = 0.0
            for target in range(targets):
                along += table[terms + each, terms + free + target] * moves[each, 1 + target]
                square += moves[each, 1 + target] * moves[each, 1 + target]
            if hoped < np.inf and bench.kept[terms + each]:
                scales[tuned[each, 0]] *= 1 + _NUDGE * along / square
        reached = _error(codes, scales, rows, bench, terms)
        if reached < error:
            error, damping = reached, damping / 30
        else:
            for each in range(free):
                scales[tuned[each, 0]] = moves[each, 0]
            error, damping = _error(codes, scales, rows, bench, terms), max(1.0, 8 * damping)
        if hoped > 0.999 * error and reached > 0.999 * hoped:
            break
    return error


@entry
def risk(
    codes: np.ndarray, scales: np.ndarray, length: int, ranges: np.ndarray, spans: np.ndarray, error: float
) -> float:
    """How much better a program must be if it may break between the rows. In a close fit, a pole is real."""
    return 1.05 + min(0.5, 10 * error) if may_break(codes, scales, length, ranges, spans) else 1.0


@entry
def assess(
    programs: Programs, rows: Rows, bench: Bench, steps: np.ndarray, parsimony: float, most_cost: int
) -> None:
    """Fit each program with its number of `steps`, and drop the terms that do not pay for their nodes."""
    starts, table, kept = bench.starts, bench.table, bench.kept
    targets, count = rows.targets.shape
    for each in range(len(steps)):
        codes, scales, terms = programs.codes[each], programs.scales[each], ZERO
        starts[0] = 0
        while starts[terms] < programs.lengths[each] and terms < MOST_TERMS:
            starts[terms + 1] = subtree_end(codes, starts[terms])
            terms += 1
        error, cost = _tune(codes, scales, rows, bench, terms, steps[each]), 0
        while error < np.inf:
            weakest, least, cost = ZERO - 1, np.inf, 0
            for term in range(terms):
                if kept[term]:
                    nodes = term_cost(codes, scales, starts[term], starts[term + 1])
                    worth, cost = _gain(table, terms, targets, term) / nodes, cost + nodes
                    if worth < least:
                        weakest, least = term, worth
            if weakest < 0 or (least > parsimony * error + EXACT / 100 and cost <= most_cost):
                break
            error += _gain(table, terms, targets, weakest)
            _sweep(table, terms, targets, weakest)
            kept[weakest] = False
        weighted = constants = 0
        for term in range(terms if error < np.inf else 0):
            programs.weights[each, weighted] = table[term, terms] / bench.lengths[term]
            weighted += kept[term]
            for at in range(starts[term], starts[term + 1]):
                constants += kept[term] and is_free(scales[at])
                codes[at] = codes[at] if kept[term] else GONE
        length = close_up(codes, scales, starts[terms])
        spare = count - 1 - weighted - constants
        if not weighted or spare < 1:
            error = np.inf
        elif error > EXACT:
            error *= count / spare * risk(codes, scales, length, rows.ranges, bench.spans, error)
        else:
            error = EXACT
        programs.lengths[each], programs.costs[each], programs.errors[each] = length, cost, error
