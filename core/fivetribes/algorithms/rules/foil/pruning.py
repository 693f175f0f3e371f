"""Making a program simpler, for as long as that costs no more errors than it is worth."""

from collections.abc import Iterator

from fivetribes.algorithms.rules.foil.clauses import Clause, size_of
from fivetribes.algorithms.rules.foil.examples import Examples, Outcome
from fivetribes.contract.pauses import Pauses

Program = dict[int, Clause]  # by the number of the attempt that found each


def cost_of(program: Program, errors: float, price: float) -> float:
    return errors + price * (size_of(list(program.values())) + len(program))


def pruning(
    program: Program, outcome: Outcome, examples: Examples, recursion: bool, most_work: int
) -> Pauses[tuple[Program, Outcome]]:
    changed = True
    while changed:
        changed = False
        for number in sorted(program, key=lambda number: (-size_of([program[number]]), -number)):
            price = examples.price(exact=not outcome.errors)
            for simpler in _simpler(program, number, recursion):
                if examples.work > most_work:
                    return program, outcome
                result = yield from examples.trying(list(simpler.values()))
                if cost_of(simpler, result.errors, price) < cost_of(program, outcome.errors, price):
                    program, outcome, changed = simpler, result, True
                    break
    return program, outcome


def _simpler(program: Program, number: int, recursion: bool) -> Iterator[Program]:
    """Without this clause, without one of its literals, or with a call in place of a base case's literal."""
    clause = program[number]
    yield {other: each for other, each in program.items() if other != number}
    bases = {
        each.body[0].key
        for each in program.values()
        if recursion and len(each.body) == 1 and each.body[0].binds and each.body[0].terms == each.head.terms
    }
    for at, literal in reversed(list(enumerate(clause.body))):
        shorter = Clause(clause.head, clause.body[:at] + clause.body[at + 1 :])
        if shorter.is_safe:
            yield program | {number: shorter}
        if literal.binds and literal.key in bases and shorter.body and not clause.is_recursive:
            yield program | {number: shorter.plus(literal._replace(name=clause.head.name))}
