"""Joins and fixpoints against brute force, and models from files."""

import operator
import random
from itertools import product

import numpy as np
import pytest

import fivetribes
from fivetribes.algorithms.rules.foil import model, store
from fivetribes.algorithms.rules.foil.clauses import ANY, TESTS, Clause, Literal
from fivetribes.algorithms.rules.foil.model import Program
from fivetribes.contract.algorithm import finish
from fivetribes.contract.soundness import Damaged
from support.families import facts_of

HEAD, DOMAIN = Literal("t", (0, 1)), range(4)
ARITIES = {"p": 1, "q": 2, "r": 3, "t": 2, "=": 2, "<": 2, "=<": 2}
OPERATORS = {"=": operator.eq, "<": operator.lt, "=<": operator.le}


def program(*clauses):
    return Program(target="t/2", clauses=clauses, covered_by=np.zeros(0, np.int32), wrong=0)


def random_clause(rng):
    while True:
        body = []
        for name in rng.choices(list(ARITIES), [2, 4, 2, 3, 1, 1, 1], k=rng.randint(1, 4)):
            negated = name != "t" and rng.random() < 0.25
            terms = [0, 1, 2, 3, 0, 1, "2", *[ANY] * (negated and name not in TESTS)]
            body.append(Literal(name, tuple(rng.choices(terms, k=ARITIES[name])), negated))
        try:
            program(clause := Clause(HEAD, tuple(body))).verify()
        except Damaged:
            continue
        return clause


def by_brute_force(clauses, world):
    def holds(literal, values):
        options = [
            DOMAIN if t == ANY else [int(t) if isinstance(t, str) else values[t]] for t in literal.terms
        ]
        if literal.name in TESTS:
            return OPERATORS[literal.name](options[0][0], options[1][0]) != literal.negated
        return any(row in world[literal.name] for row in product(*options)) != literal.negated

    world = world | {"t": set()}
    while True:
        everyone = product(clauses, product(DOMAIN, repeat=4))
        found = {
            values[:2] for clause, values in everyone if all(holds(each, values) for each in clause.body)
        }
        if found == world["t"]:
            return {tuple(map(str, row)) for row in found}
        world["t"] = found


@pytest.mark.parametrize("seed", range(6))
def test_random_programs_derive_their_least_fixpoint(seed, monkeypatch):
    monkeypatch.setattr(store, "SLICE", 3)
    rng, sizes = random.Random(seed), set()
    for _ in range(8):
        world = {n: {r for r in product(DOMAIN, repeat=ARITIES[n]) if rng.random() < 0.3} for n in "pqr"}
        clauses = [random_clause(rng) for _ in range(3)]
        facts, expected = facts_of(world, "t", "pqr", positives={(0, 0)}), by_brute_force(clauses, world)
        for each in (clauses, [clause.tidied() for clause in clauses]):
            found = finish(program(*each).deriving(facts)).named_rows().tolist()
            assert sorted(map(tuple, found)) == sorted(expected)
        sizes.add(len(expected))
    assert len(sizes) > 2


def test_tests_are_written_after_what_binds_them():
    body = Literal("=", (0, 1), True), Literal("t", (5, 1)), Literal("q", (1, 3)), Literal("q", (0, 5))
    assert Clause(HEAD, body).tidied().written() == r"t(A, B) :- q(A, C), q(B, _), A \= B, t(C, B)."


@pytest.mark.parametrize(
    "body",
    [
        (),
        (Literal("p", (0,)),),
        (Literal("q", (0, 1)), Literal("t", (1, 0), True)),
        (Literal("q", (0, 1)), Literal("p", (10**9,))),
        (Literal("q", (0, 1)), Literal("p", (-7,))),
        (Literal("q", (0, 1)), Literal("<", (0,))),
        (Literal("q", (0, 1)), Literal("=", (0, ANY))),
    ],
    ids=["empty", "unsafe", "denies itself", "huge", "negative", "half a test", "a test of anything"],
)
def test_a_garbled_clause_is_refused(body):
    with pytest.raises(Damaged):
        program(Clause(HEAD, body)).verify()


def test_too_many_consequences_are_refused(monkeypatch):
    monkeypatch.setattr(model, "MOST_DERIVED", 1000)
    facts = facts_of({"p": {(n,) for n in range(40)}}, "t", "p", positives={(0, 0)})
    with pytest.raises(fivetribes.InputError, match="limit is 1,000"):
        finish(program(Clause(HEAD, (Literal("p", (0,)), Literal("p", (1,))))).deriving(facts))
