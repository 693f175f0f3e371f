"""What passes between a problem and an optimiser is checked both ways."""

import numpy as np
import pytest

from fivetribes import Bits, Field, InputError, Objective, Permutation, Problem, Reals
from support.challenges import Knapsack, Sphere, Tour


def scoring(score, space=None):
    methods = {"space": lambda self: space or Bits(3), "score": lambda self, population: score(population)}
    for name, method in methods.items():
        method.__name__ = name
    return Objective(type("Odd", (Problem,), methods | {"__module__": __name__})())


@pytest.mark.parametrize("space", [Bits(4), Reals(4, [-1, 0, 2, 5], [1, 0, 3, 9]), Permutation(4)])
def test_samples_cover_the_space_evenly(space):
    population = space.sample(np.random.default_rng(0), 4000)
    assert population.shape == (4000, 4) and population.dtype == space.dtype and space.holds(population)
    middle = {"bits": 0.5, "reals": [0, 0, 2.5, 7], "permutation": 1.5}[space.form]
    assert population.mean(axis=0) == pytest.approx(np.broadcast_to(middle, 4), abs=0.08)


@pytest.mark.parametrize(
    ("make", "said"),
    [
        (lambda: Bits(0), "from 1 to 1,000,000, not 0"),
        (lambda: Permutation(2.5), "not 2.5"),
        (lambda: Reals(2, 1, 0), "low no higher than high"),
        (lambda: Reals(2, 0, np.inf), "must be finite"),
        (lambda: Reals(2, [0, 0, 0], 1), "one number, or 2 of them"),
        (lambda: "bits", "gave 'bits', not Bits"),
    ],
)
def test_a_bad_space_is_blamed_on_the_problem(make, said):
    class Odd(Problem):
        def space(self):
            return make()

    with pytest.raises(InputError, match=rf"Odd\.space .*{said}"):
        Objective(Odd())


@pytest.mark.parametrize(
    ("score", "said"),
    [
        (lambda p: p.sum(), r"one number for each row, the shape \(2,\), but gave the shape \(\)"),
        (lambda p: p.sum(axis=0), r"gave the shape \(3,\)"),
        (lambda p: [1, np.nan], r"gave nan for \[True, True, False\]"),
        (lambda p: [-np.inf, 0], "gave -inf for"),
        (lambda p: None, "gave None, which is not an array of numbers"),
        (lambda p: ["1", "2"], "not an array of numbers"),
        (lambda p: [1j, 2], "not an array of numbers"),
        (lambda p: 1 / 0, r"failed \(ZeroDivisionError"),
        (lambda p: p.fill(0), "read-only"),
    ],
)
def test_a_bad_score_is_blamed_on_the_problem(score, said):
    with pytest.raises(InputError, match=rf"Odd\.score .*{said}"):
        scoring(score).evaluate(np.array([[0, 0, 1], [1, 1, 0]], bool))


@pytest.mark.parametrize(
    ("problem", "population", "said"),
    [
        (Sphere(), [0, 0, 0], r"the shape \(3,\)"),
        (Sphere(), [[0, 0, 0], [0, 6, 0]], r"\[0, 6, 0\], which is not 3 numbers from -5 to 5"),
        (Sphere(), [[0, np.nan, 0]], "which is not 3 numbers"),
        (Knapsack(items=2), [[0, 2]], "which is not 2 bits"),
        (Tour(cities=3), [[0, 1, 1]], "which is not an order of 3 things"),
    ],
)
def test_a_bad_population_is_blamed_on_the_optimiser(problem, population, said):
    with pytest.raises(InputError, match=f"The optimiser gave .*{said}"):
        Objective(problem).evaluate(np.array(population))


def test_the_best_is_a_copy_and_each_search_starts_afresh():
    objective, population = Objective(Sphere()), np.array([[3.0, 1, 1], [1, 2, 1]])
    assert objective.evaluate(population).tolist() == [4, 1]
    population[:] = 5
    objective.evaluate(population)
    assert objective.solution().summary() == {"best_value": 1, "best": [1, 2, 1]}
    assert (objective.evaluations, objective.afresh().evaluations, objective.afresh().best) == (4, 0, None)


def test_the_direction_may_follow_a_parameter():
    class Either(Sphere):
        aim: str = Field("lowest")

        @property
        def minimise(self):
            return self.aim == "lowest"

    objective = Objective(Either(aim="highest"))
    objective.evaluate(np.array([[3, 1, 1], [1, 2, 1]]))
    assert objective.best_value == 4
