"""Q-learning and SARSA, which learn what each action is worth. Their updates are in `rules.respond`."""

from functools import partial
from typing import Any, ClassVar

import numpy as np

from fivetribes.algorithms.reinforcement.environments.board import Board
from fivetribes.algorithms.reinforcement.learners.exact import solving
from fivetribes.algorithms.reinforcement.learners.mind import Q_LEARNING, SARSA, fresh_mind
from fivetribes.algorithms.reinforcement.learners.models import LearntPolicy
from fivetribes.algorithms.reinforcement.learners.training import (
    FALLING,
    Schedule,
    TabularLearner,
    best_actions,
    experience,
    schedule_field,
    scheduled,
)
from fivetribes.algorithms.reinforcement.learners.working import update_working
from fivetribes.contract.algorithm import Field, Steps
from fivetribes.contract.pauses import Pauses, quietly
from fivetribes.contract.transitions import Tables
from fivetribes.contract.world import World
from fivetribes.translation import tr


class _Control(TabularLearner):
    rule: ClassVar[int]

    discount: float = Field(
        0.99, ge=0, le=1, title="Discount", description="γ: what a reward is worth if it comes a step later."
    )
    epsilon: float = Field(
        0.5, ge=0, le=1, title="Exploration", description="ε: the chance of a random action, at first."
    )
    epsilon_schedule: Schedule = schedule_field(tr("Exploration schedule"))
    final_epsilon: float = Field(
        0.1,
        ge=0,
        le=1,
        title="Final exploration",
        description="What exploration falls to.",
        shown_when={"epsilon_schedule": FALLING},
        advanced=True,
    )
    initial_value: float | None = Field(
        None,
        title="Initial value",
        description="What an untried action is thought to be worth. A high hope makes it try everything. "
        "Automatic is the largest reward in the environment's tables, or else 0.",
        advanced=True,
    )

    def fit(self, world: World, rng: np.random.Generator) -> Steps[LearntPolicy]:
        hope = _usual_hope(world.tables) if self.initial_value is None else self.initial_value
        q = np.full((world.states, world.actions), hope)
        mind, tie_seed = fresh_mind(q, q, rng, self.rule, self.discount), int(rng.integers(1 << 62))
        exact = yield from quietly(self._solving(world.tables))  # only to be measured against

        def policy(**more: Any) -> LearntPolicy:
            actions = best_actions(q, tie_seed)
            return LearntPolicy(actions=actions, action_values=q.copy(), **experience(mind, exact), **more)

        yield from self._training(world, mind, exact, policy, rng, partial(update_working, world, mind))
        actions, board = best_actions(q, tie_seed), world.environment
        stuck = world.tables is not None and (yield from quietly(_checking_stuck(world.tables, actions)))
        return policy(
            stuck=stuck, drawing=board.layout().written(actions) if isinstance(board, Board) else ""
        )

    def _epsilon(self, share: float) -> float:
        return scheduled(self.epsilon_schedule, self.epsilon, self.final_epsilon, share)

    def _solving(self, tables: Tables | None) -> Pauses[np.ndarray | None]:
        """SARSA's values allow for its own exploring, and Q-learning's do not."""
        exact = yield from solving(tables, self.discount, self._epsilon(1) if self.rule == SARSA else 0.0)
        return None if exact is None else exact.max(axis=1)


class QLearning(_Control):
    """Q(s, a) moves towards r + γ max Q(s′, ·): the best that could be done next."""

    rule = Q_LEARNING


class Sarsa(_Control):
    """Q(s, a) moves towards r + γ Q(s′, a′): what is really done next."""

    rule = SARSA


def _usual_hope(tables: Tables | None) -> float:
    return 0.0 if tables is None else max(0.0, float(tables.reward.max()))


def _checking_stuck(tables: Tables, actions: np.ndarray) -> Pauses[bool]:
    """Whether episodes can end, but never do when these actions are taken."""
    known = tables.start > 0
    latest = np.flatnonzero(known)
    while len(latest):
        possible = tables.probability[latest, actions[latest]] > 0
        if tables.done[latest, actions[latest]][possible].any():
            return False
        following = tables.next_state[latest, actions[latest]][possible]
        latest = np.unique(following[~known[following]])
        known[latest] = True
        yield
    return bool(tables.done.any())
