"""TD(λ), which learns what each state is worth under a given policy. Its update is in `rules.respond`."""

from dataclasses import replace
from typing import Literal

import numpy as np

from fivetribes.algorithms.reinforcement.learners.exact import error_of, solving
from fivetribes.algorithms.reinforcement.learners.mind import TD_ACCUMULATING, TD_REPLACING, fresh_mind
from fivetribes.algorithms.reinforcement.learners.models import Estimates
from fivetribes.algorithms.reinforcement.learners.training import (
    TabularLearner,
    best_actions,
    experience,
    final_rate_field,
    learning_rate_field,
)
from fivetribes.contract.algorithm import Field, Steps
from fivetribes.contract.definition import read_only
from fivetribes.contract.pauses import Pauses, quietly
from fivetribes.contract.world import World
from fivetribes.errors import InputError
from fivetribes.translation import tr

_USUAL_DISCOUNT = 0.99
_NO_TABLES = tr(
    "The optimal policy is not known, since this environment does not give its tables. "
    "Judge the random policy instead."
)
_UNSOLVED = tr(
    "The optimal policy is not known, since this environment has values that could not be solved for. "
    "Judge the random policy or lower the discount."
)


class TDLambda(TabularLearner):
    learning_rate: float = learning_rate_field(0.1)
    final_learning_rate: float = final_rate_field(0.0001)
    policy: Literal["random", "optimal"] = Field(
        "random",
        title="Policy to judge",
        description="The optimal one is worked out from the environment's tables.",
        labels={"random": "Random", "optimal": "Optimal"},
    )
    trace_decay: float = Field(
        0.8,
        ge=0,
        le=1,
        title="Trace decay",
        description="λ: how far back a surprise reaches. 0 is one step, and 1 the whole episode.",
    )
    traces: Literal["replacing", "accumulating"] = Field(
        "replacing",
        title="Traces",
        description="A visit sets a state's trace to 1, or adds 1 to it.",
        labels={"replacing": "Replacing", "accumulating": "Accumulating"},
        advanced=True,
    )
    discount: float | None = Field(
        None,
        ge=0,
        le=1,
        title="Discount",
        description="γ: what a reward is worth if it comes a step later. "
        "Automatic is 1 where the random policy soon ends an episode, and otherwise 0.99.",
        advanced=True,
    )

    def fit(self, world: World, rng: np.random.Generator) -> Steps[Estimates]:
        discount = (
            (yield from quietly(self._usual_discount(world))) if self.discount is None else self.discount
        )
        guide, truth = yield from quietly(self._solving(world, discount))
        values = np.zeros((world.states, 1))
        mind = fresh_mind(
            values, guide, rng, TD_REPLACING if self.traces == "replacing" else TD_ACCUMULATING, discount
        )
        mind.now["trace_decay"] = self.trace_decay
        actions = best_actions(guide, int(rng.integers(1 << 62)))

        def estimates() -> Estimates:
            return Estimates(
                actions=actions,
                random=self.policy == "random",
                start_value=values[:, 0] @ (mind.starts / mind.starts.sum()),
                zero_error=None if truth is None else error_of(np.zeros_like(values), mind.visits, truth),
                **experience(mind, truth),
            )

        yield from self._training(world, mind, truth, estimates, rng)
        return estimates()

    def _epsilon(self, share: float) -> float:
        return float(self.policy == "random")

    def _solving(self, world: World, discount: float) -> Pauses[tuple[np.ndarray, np.ndarray | None]]:
        """The action values that the policy is greedy for, and its true values."""
        exact = yield from solving(world.tables, discount, self._epsilon(1))
        if exact is None and self.policy == "optimal":
            raise InputError(_UNSOLVED if world.tables else _NO_TABLES)
        if exact is not None and self.policy == "optimal":
            return exact, exact.max(axis=1)
        return np.zeros((world.states, world.actions)), None if exact is None else exact.mean(axis=1)

    def _usual_discount(self, world: World) -> Pauses[float]:
        """If ending earns 1, and that halves by the step limit, a quick end is worth nearly 1."""
        if (tables := world.tables) is None or self.policy == "optimal":
            return _USUAL_DISCOUNT
        ending = replace(tables, reward=read_only(tables.done.astype(np.float64)))
        worth = yield from solving(ending, 0.5 ** (1 / world.step_limit), 1.0)
        return 1.0 if worth is not None and worth.min() > 0.75 else _USUAL_DISCOUNT
