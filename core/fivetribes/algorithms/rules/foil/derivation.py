"""What clauses imply: the least fixpoint, found bottom-up.

Clauses make no new terms and never negate their own head, so this always ends, on cyclic facts too. A fact
is derived only if it has a finite proof from the background.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from fivetribes.algorithms.rules.foil.clauses import ANY, Clause, Literal, is_ready
from fivetribes.algorithms.rules.foil.store import RowSet, Store
from fivetribes.contract.pauses import Pauses

MOST_DERIVED = 5_000_000
_BINDINGS_PER_FACT = 50  # on the way to the most facts that may be derived
_FEWEST_BINDINGS = 5_000_000
_LATEST = "latest facts"  # no relation's name has a space outside quotes


class Derived(NamedTuple):
    facts: RowSet
    whole: bool  # False if a limit cut it short
    work: int  # bindings made


class _Join(NamedTuple):
    literal: Literal
    bound: set[int]
    spent: list[int]  # variables that nothing later needs


def deriving(clauses: Sequence[Clause], store: Store, start: np.ndarray, most: int) -> Pauses[Derived]:
    """`start` holds facts of the head that are derived already. A clause calls itself at most once."""
    facts, work, used = RowSet.of(start), 0, 0
    plans = [(clause, _plan(clause)) for clause in clauses]
    while plans:
        # Only the last round's facts can lead to new ones.
        store.put(f"{_LATEST}/{start.shape[1]}", facts.rows[used:])
        used = len(facts)
        for clause, plan in plans:
            nothing = np.zeros((1, max(clause.variables) + 1), np.int32)
            for bindings, complete in _solutions(store, plan, nothing):
                work += len(bindings)
                if complete:
                    facts.add(bindings[:, : start.shape[1]])
                if len(facts) > most or work > max(_FEWEST_BINDINGS, _BINDINGS_PER_FACT * most):
                    return Derived(facts, False, work)
                yield
        plans = [(clause, plan) for clause, plan in plans if clause.is_recursive and len(facts) > used]
    return Derived(facts, True, work)


def _plan(clause: Clause) -> list[_Join]:
    """The recursive call first, and then always the literal that should make the fewest bindings."""
    waiting = [each._replace(name=_LATEST) if clause.calls_itself(each) else each for each in clause.body]
    plan, bound = [], set[int]()

    def haste(literal: Literal) -> tuple[bool, bool, bool]:
        return literal.name == _LATEST, is_ready(literal, bound), bool(literal.variables & bound)

    while waiting:
        waiting.remove(literal := max((w for w in waiting if w.binds or is_ready(w, bound)), key=haste))
        needed = clause.head.variables.union(*(each.variables for each in waiting))
        if literal.binds:
            idle = [each for each in literal.variables - bound - needed if literal.terms.count(each) == 1]
            literal = literal._replace(terms=tuple(ANY if term in idle else term for term in literal.terms))
        plan.append(_Join(literal, bound, sorted(literal.variables - needed) if waiting else []))
        bound = bound | literal.variables
    return plan


def _solutions(store: Store, plan: list[_Join], bindings: np.ndarray) -> Iterator[tuple[np.ndarray, bool]]:
    """Every slice of bindings that is made, and whether it satisfies the whole body."""
    (literal, bound, spent), *rest = plan
    for _, longer in store.joined(bindings, literal, bound):
        yield longer, not rest
        if rest and len(longer):
            if spent:
                longer[:, spent] = 0
                longer = RowSet.of(longer).rows
            yield from _solutions(store, rest, longer)
