"""Another third party's optimisers and learners. It knows nothing of `support.challenges`."""

import numpy as np

from fivetribes import Agent, Field, Optimiser, Plugin, Policy, Progress, hookimpl


class HillClimber(Optimiser):
    rounds: int = Field(60, ge=1, description="How often to move to the best neighbour")
    neighbours: int = Field(40, ge=1, description="How many to try in each round")

    def fit(self, objective, rng):
        space = objective.space
        objective.evaluate(space.sample(rng, self.neighbours))
        for turn in range(1, self.rounds + 1):
            near = np.tile(objective.best, (self.neighbours, 1))
            if space.form == "bits":
                near ^= rng.random(near.shape) < 3 / space.size
            else:
                reach = space.width * 10 ** rng.uniform(-4, -1, (self.neighbours, 1))
                near = np.clip(near + reach * rng.normal(size=near.shape), space.low, space.high)
            objective.evaluate(near)
            yield Progress(turn, self.rounds)
        return objective.solution()


class Tabular(Agent):
    """One-step Q-learning."""

    episodes: int = Field(200, ge=1)
    rate: float = Field(0.2, gt=0, le=1, description="Step size")
    exploration: float = Field(0.2, ge=0, le=1, description="The chance of a random action")

    def fit(self, world, rng):
        q = np.zeros((world.states, world.actions))
        for count in range(1, self.episodes + 1):
            episode = world.episode(rng)
            while not episode.over:
                state = episode.state
                exploring = rng.random() < self.exploration
                action = rng.integers(world.actions) if exploring else q[state].argmax()
                reward = episode.act(action)
                ahead = 0 if episode.done else 0.95 * q[episode.state].max()
                q[state, action] += self.rate * (reward + ahead - q[state, action])
            yield Progress(count, self.episodes, model=lambda: Policy.greedy(q))
        return Policy.greedy(q)


class ValueIteration(Agent):
    sweeps: int = Field(100, ge=1)

    def fit(self, world, rng):
        tables = yield from world.tabulating(rng)
        policy = Policy.greedy(np.zeros((world.states, world.actions)))
        for sweep in range(1, self.sweeps + 1):
            worth = tables.reward + ~tables.done * policy.values[tables.next_state]
            policy = Policy.greedy((tables.probability * worth).sum(axis=2))
            metrics = {"value of the start": tables.start @ policy.values}
            yield Progress(sweep, self.sweeps, metrics, lambda policy=policy: policy)
        return policy


@hookimpl
def fivetribes_plugins():
    here = "support.solvers"
    return [
        Plugin(
            "zenith.climber", "Hill climber", ["optimisation"], f"{here}:HillClimber", suits=["bits", "reals"]
        ),
        Plugin("zenith.tabular", "Tabular learner", ["reinforcement"], f"{here}:Tabular"),
        Plugin(
            "zenith.planner", "Value iteration", ["reinforcement"], f"{here}:ValueIteration", suits=["tables"]
        ),
    ]
