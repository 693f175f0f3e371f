"""One third party's problems and environments. It knows nothing of `support.solvers`."""

import numpy as np

from fivetribes import (
    Bits,
    Environment,
    EnvironmentSpec,
    Field,
    Permutation,
    Problem,
    ProblemSpec,
    Reals,
    Transitions,
    hookimpl,
)


class Knapsack(Problem):
    minimise = False
    items: int = Field(12, ge=1, le=1000, description="How many there are to choose from")
    room: float = Field(0.4, ge=0, le=1, description="The share of their weight that fits")

    def space(self):
        return Bits(self.items)

    def goods(self):
        """Weights and worths."""
        return np.random.default_rng(self.items).integers(1, 50, (2, self.items))

    def score(self, population):
        weights, worths = self.goods()
        return np.where(population @ weights <= self.room * weights.sum(), population @ worths, -np.inf)


class Sphere(Problem):
    dimensions: int = Field(3, ge=1, le=1000)
    centre: float = Field(1.0, ge=-5, le=5)

    def space(self):
        return Reals(self.dimensions, -5, 5)

    def score(self, population):
        return ((population - self.centre) ** 2).sum(axis=1)


class Tour(Problem):
    cities: int = Field(7, ge=3, le=1000)

    def space(self):
        return Permutation(self.cities)

    def score(self, population):
        places = np.random.default_rng(0).random((self.cities, 2))[population]
        return np.linalg.norm(places - np.roll(places, 1, axis=1), axis=2).sum(axis=1)


class Corridor(Environment):
    """Each step costs 1, and the far end pays 10."""

    size: int = Field(6, ge=2, le=1000, description="Cells from end to end")
    slip: float = Field(0.0, ge=0, le=0.5, description="The chance of going the other way")

    def counts(self):
        return self.size, 2

    def reset(self, rng):
        return 0

    def step(self, state, action, rng):
        if self.slip and rng.random() < self.slip:
            action = 1 - action
        state = max(0, state + (1 if action else -1))
        arrived = state == self.size - 1
        return state, 10 * arrived - 1, arrived


class TabledCorridor(Environment):
    """The same corridor."""

    size: int = Field(6, ge=2, le=100_000)
    slip: float = Field(0.0, ge=0, le=0.5)

    def transitions(self):
        moves = np.array([[-1, 1], [1, -1]])  # by action, then as meant or slipped
        following = np.clip(np.arange(self.size)[:, None, None] + moves, 0, self.size - 1)
        arrived = following == self.size - 1
        chances = np.broadcast_to([1 - self.slip, self.slip], following.shape)
        return Transitions(following, 10 * arrived - 1, arrived, chances)


class Drift(Environment):
    """Stay near the middle. The learner sees only which side it is on."""

    step_limit: int = Field(30, ge=1, le=1000)

    def counts(self):
        return 2, 2

    def reset(self, rng):
        return rng.uniform(-0.5, 0.5)

    def step(self, state, action, rng):
        place = state + (0.4 if action else -0.4)
        return place, 1, abs(place) > 1

    def observe(self, state):
        return int(state > 0)


@hookimpl
def fivetribes_plugins():
    here = "support.challenges"
    return [
        ProblemSpec("acme.knapsack", "Knapsack", f"{here}:Knapsack", "Pack the most worth into a bag."),
        ProblemSpec("acme.sphere", "Sphere", f"{here}:Sphere", "Find the bottom of a bowl."),
        ProblemSpec("acme.tour", "Tour", f"{here}:Tour", "Visit each city once."),
        EnvironmentSpec("acme.corridor", "Corridor", f"{here}:Corridor", "Walk to the far end."),
        EnvironmentSpec("acme.tabled", "Tabled corridor", f"{here}:TabledCorridor", "Walk to the far end."),
        EnvironmentSpec("acme.drift", "Drift", f"{here}:Drift", "Stay near the middle."),
    ]
