import math
import random

import pytest

import fivetribes
from fivetribes.data.readers import Pasted
from support.families import closure, facts_of, graph, kinship, numbers

UNSEEN = kinship(99, 5, 4, prefix="q")
ANCESTOR = ["ancestor(A, B) :- parent(A, B).", "ancestor(A, B) :- parent(A, C), ancestor(C, B)."]


def derived(run, facts):
    return set(map(tuple, run.predict(facts).tolist()))


def learnt(text, **parameters):
    return fivetribes.fit("foil", Pasted(text), **parameters)


@pytest.mark.parametrize("target", ["grandparent", "ancestor", "sibling", "uncle", "cousin", "grandfather"])
@pytest.mark.parametrize(
    "background", [("parent", "male", "female"), ("parent", "gender", "married")], ids=str
)
def test_kinship_holds_on_an_unseen_family(target, background):
    for seed in range(3):
        run = fivetribes.fit("foil", facts_of(kinship(seed, 5, 3), target, background), seed=seed)
        assert derived(run, facts_of(UNSEEN, target, background, positives=())) == UNSEEN[target]


@pytest.mark.parametrize("generations", [3, 4, 7])
def test_the_clauses_are_the_textbooks(generations):
    """Three generations need no recursion, and seven are more than the sample holds."""
    world = kinship(1, generations, 2 + 20 * (generations > 4))
    assert fivetribes.fit("foil", facts_of(world, "ancestor")).summary["clauses"] == ANCESTOR
    clauses = fivetribes.fit("foil", facts_of(world, "grandparent")).summary["clauses"]
    assert clauses == ["grandparent(A, B) :- parent(A, C), parent(C, B)."]


def test_a_tie_goes_to_the_more_telling_relation():
    """In three generations, `ancestor` would do in place of either `parent`."""
    run = fivetribes.fit("foil", facts_of(kinship(1, 3, 3), "grandparent", ["ancestor", "parent"]))
    assert run.model.needs() == ["parent/2"]


def test_ancestor_from_father_and_mother_takes_four_clauses():
    run = fivetribes.fit("foil", facts_of(kinship(1, 5, 3), "ancestor", ["father", "mother"]))
    assert len(run.summary["clauses"]) == 4
    assert derived(run, facts_of(UNSEEN, "ancestor", ["father", "mother"])) == UNSEEN["ancestor"]


@pytest.mark.parametrize(("nodes", "edges"), [(8, 8), (14, 18), (60, 80), (250, 420)])
def test_reachability_on_graphs_with_cycles(nodes, edges):
    run, other = fivetribes.fit("foil", facts_of(graph(0, nodes, edges), "reach", ["edge"])), graph(7, 40, 50)
    assert derived(run, facts_of(other, "reach", ["edge"])) == other["reach"]
    assert run.model.text().startswith(":- table reach/2.")


@pytest.mark.parametrize(("target", "count"), [("even", 10), ("even", 11), ("odd", 12), ("odd", 1500)])
def test_recursion_in_steps_of_two(target, count):
    run = fivetribes.fit("foil", facts_of(numbers(count), target, ["zero", "succ"]))
    found = derived(run, facts_of(numbers(41), target, ["zero", "succ"]))
    assert found == {(str(n),) for (n,) in numbers(41)[target]}


def test_a_circular_clause_earns_nothing():
    pairs = [(f"a{n}", f"b{n}") for n in range(8)]
    text = "met(a0, b0)." + "".join(f"+likes({a}, {b}). +likes({b}, {a})." for a, b in pairs)
    run = learnt(text + "".join(f"person({name})." for pair in pairs for name in pair))
    assert run.scores["train"]["recall"] <= 2 / 16 and "No clause was found for" in run.notes[0]


def test_a_rare_near_miss_is_found_outside_the_sample():
    run = fivetribes.fit("foil", facts_of(kinship(0, 6, 80), "sibling"))
    assert run.summary["clauses"] == [r"sibling(A, B) :- parent(C, A), parent(C, B), A \= B."]


@pytest.mark.parametrize("target", ["grandparent", "ancestor"])
@pytest.mark.parametrize("flaw", ["noise", "half the examples"])
def test_imperfect_examples(target, flaw):
    world, rng = kinship(1, 4, 3), random.Random(0)
    people = sorted({name for pair in world["parent"] for name in pair})
    true = rng.sample(sorted(world[target]), len(world[target]))
    false = rng.sample([(a, b) for a in people for b in people if (a, b) not in world[target]], 150)
    given = (true[3:] + false[:2], ()) if flaw == "noise" else (true[::2], false)
    run = fivetribes.fit("foil", facts_of(world, target, positives=given[0], negatives=given[1]))
    assert derived(run, facts_of(UNSEEN, target)) == UNSEEN[target]
    assert (run.scores["train"]["f1"] < 1) == (flaw == "noise")


def test_exact_clauses_beat_a_loose_one_that_would_pass_as_noisy():
    kinds = ["a"] * 20 + ["b"] * 20 + ["c"] * 3 + ["d"] * 3
    text = "".join(f"big(x{n}). {k}(x{n}). " + f"+t(x{n})." * (k in "ab") for n, k in enumerate(kinds))
    run = learnt(text + "".join(f"{'ab'[n % 2]}(y{n})." for n in range(40)), negation=False)
    assert run.scores["train"]["f1"] == 1 and len(run.summary["clauses"]) == 2


def test_negation_values_and_thresholds():
    rng = random.Random(0)
    people = [(f"p{n}", 10 + n % 20, rng.choice(["red", "blue"]), rng.random() < 0.3) for n in range(120)]
    text = "".join(
        f"age({name}, {age}). team({name}, {team})."
        + f"banned({name})." * banned
        + f"+plays({name})." * (age >= 18 and team == "red" and not banned)
        for name, age, team, banned in people
    )
    (clause,) = learnt(text).summary["clauses"]
    assert all(part in clause for part in ("team(A, red)", r"\+ banned(A)", "age(A, B), B >"))
    assert learnt(text).scores["train"]["f1"] == 1
    assert "\\+" not in learnt(text, negation=False, max_literals=3).model.text()


def test_the_gain_is_quinlans():
    """has(A, B) turns 2 positive and 3 negative bindings into 3 and 1."""
    run = learnt("has(a, x). has(a, y). has(b, z). has(c, w). +t(a). +t(b). -t(c). -t(d). -t(e). k(y). k(z).")
    first, second = (choice.taken for choice in run.model.attempts[0].choices)
    assert (first.literal, second.literal) == ("has(A, B)", "k(B)")
    assert first.gain == pytest.approx(2 * (math.log2(3 / 4) - math.log2(2 / 5)))
    assert second.gain == pytest.approx(2 * (0 - math.log2(3 / 4)))


@pytest.mark.parametrize(
    ("target", "bound", "said"),
    [
        ("uncle", {"max_literals": 2}, "2 literals in a clause"),
        ("uncle", {"max_variables": 3, "max_literals": 3}, "3 variables in a clause"),
        ("ancestor", {"max_clauses": 1}, "1 clause"),
        ("cousin", {"effort": 1}, "1 million look-ups"),
    ],
)
def test_it_says_when_a_bound_cut_it_short(target, bound, said):
    run = fivetribes.fit("foil", facts_of(UNSEEN, target), **bound)
    assert not run.summary["complete"] and any("cut short" in note and said in note for note in run.notes)


def test_without_recursion_it_unrolls():
    world = {"edge": (edges := {(f"n{n}", f"n{n + 1}") for n in range(12) if n % 4}), "reach": closure(edges)}
    run = fivetribes.fit("foil", facts_of(world, "reach", ["edge"]), recursion=False)
    assert not run.summary["recursive"] and run.scores["train"]["f1"] == 1
