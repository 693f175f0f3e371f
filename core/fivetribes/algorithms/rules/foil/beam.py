"""Choosing which drafts go on.

Greedy FOIL keeps one draft, and so misses a literal that pays only later, such as the first half of
`parent(A, C), parent(C, B)`. Keeping several drafts of each length is its look-ahead.
"""

from collections.abc import Iterator

import numpy as np

from fivetribes.algorithms.rules.foil.clauses import Clause, Literal
from fivetribes.algorithms.rules.foil.drafts import Draft, Options, information


def promising(choices: list[Options], usable: list[np.ndarray], bits: float) -> Iterator[tuple[Options, int]]:
    """In turn: the best by gain, the best paths by positives kept and by purity, and the purest of all.

    `usable` has the numbers of each draft's literals, and `bits` is the information in the empty clause.
    """
    numbers, owners = np.concatenate(usable), np.repeat(np.arange(len(choices)), list(map(len, usable)))
    columns = [
        np.array([o.merits(), o.new * o.draft.is_path, o.right, o.wrong, o.positives, o.negatives])[:, at]
        for o, at in zip(choices, usable, strict=True)
    ]
    merit, path, right, wrong, positives, negatives = np.concatenate(columns, axis=1)
    widest = np.lexsort((positives, wrong, -right))
    purest = np.lexsort((positives, -right * (bits - information(right, wrong))))
    seen = set()

    def fresh(order: np.ndarray) -> Iterator[tuple[Options, int]]:
        for at in order:
            options, number = choices[owners[at]], int(numbers[at])
            draft, literal = options.draft, options.literal(number)
            mark = _outline(draft.clause.plus(literal)), right[at], wrong[at], positives[at], negatives[at]
            idle = positives[at] + negatives[at] == len(draft.bindings) and _repeats(draft, literal)
            if mark not in seen and not idle:
                seen.add(mark)
                yield options, number

    orders = np.argsort(-merit, kind="stable"), widest[path[widest] > 0], purest[path[purest] > 0], purest
    queues = list(map(fresh, orders))
    while queues:
        if (entry := next(queue := queues.pop(0), None)) is not None:
            yield entry
            queues.append(queue)


def _outline(clause: Clause) -> tuple[str, ...]:
    """The same for clauses that differ only in the order of their literals."""
    own = clause.variables - clause.head.variables
    return tuple(sorted(literal.written(own) for literal in clause.body))


def _repeats(draft: Draft, literal: Literal) -> bool:
    """Whether the draft has this literal already, but for its new variables."""
    old = [(at, t) for at, t in enumerate(literal.terms) if isinstance(t, str) or t < len(draft.types)]
    twins = (each for each in draft.clause.body if each.binds and each.key == literal.key)
    return any(all(twin.terms[at] == term for at, term in old) for twin in twins)
