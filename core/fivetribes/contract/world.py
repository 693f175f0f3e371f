"""An environment as a learner is given it: checked, and with both episodes and tables."""

from copy import copy
from math import fabs, isfinite
from typing import Any

import numpy as np

from fivetribes.contract.algorithm import Steps
from fivetribes.contract.definition import Facts, called, is_below, mistake, shown
from fivetribes.contract.environment import Environment
from fivetribes.contract.tabulating import tabulating
from fivetribes.contract.transitions import LARGEST_REWARD, MOST_CELLS, Tables, Transitions, beyond_the_limit
from fivetribes.errors import BadAnswer, InputError
from fivetribes.translation import tr
from fivetribes.words import counted


class World:
    """An environment during one run. It checks what passes each way, and notes what episodes earn."""

    def __init__(self, environment: Environment) -> None:
        self.environment = environment
        self.tables = _tables_of(environment)  # None unless its author gave them; see `tabulating`
        self.hidden = self.tables is None and type(environment).observe is not Environment.observe
        self.states, self.actions = (
            _counts_of(environment) if self.tables is None else self.tables.reward.shape[:2]
        )
        self.step_limit: int = environment.step_limit or called(environment.usual_step_limit)
        self._starts = np.empty(0) if self.tables is None else self.tables.start.cumsum()
        self._episodes, self._earned = 0, 0.0

    @property
    def form(self) -> str:
        return "episodes" if self.hidden else "tables"

    def facts(self) -> Facts:
        size = tr(
            "{states} and {actions}",
            states=counted(self.states, "state"),
            actions=counted(self.actions, "action"),
        )
        return [(tr("It has"), size), (tr("The aim is"), tr("the most reward in an episode"))]

    def afresh(self) -> "World":
        """Another that shares its tables."""
        return copy(self)

    def note_return(self, earned: float) -> None:
        self._episodes += 1
        self._earned += earned

    def recent_return(self) -> float | None:
        """The mean of the episodes that have ended since this was last asked, if any have."""
        mean = self._earned / self._episodes if self._episodes else None
        self._episodes, self._earned = 0, 0.0
        return mean

    def episode(self, rng: np.random.Generator) -> "Episode":
        return Episode(self, rng)

    def tabulating(self, rng: np.random.Generator) -> Steps[Tables]:
        """Its tables, found by trying every action in every state if they were not given."""
        if self.hidden:
            name = type(self.environment).__name__
            raise InputError(
                tr("{name} hides part of its state, so it has no tables. Use another algorithm.", name=name)
            )
        return self.tables or (yield from tabulating(self, rng))

    def reset(self, rng: np.random.Generator) -> tuple[Any, int]:
        """What `step` takes next, and the state's number."""
        if self.tables is not None:
            state = _drawn(self._starts, rng)
            return state, state
        situation = called(self.environment.reset, rng)
        return situation, self._observed(situation, self.environment.reset)

    def step(self, situation: Any, action: int, rng: np.random.Generator) -> tuple[Any, int, float, bool]:
        """As `reset` gives, then the reward and whether that is the end."""
        if (tables := self.tables) is not None:
            chances = tables.probability[situation, action]
            at = situation, action, _drawn(chances.cumsum(), rng) if len(chances) > 1 else 0
            state = tables.next_state.item(at)
            return state, state, tables.reward.item(at), tables.done.item(at)
        step = self.environment.step
        given = called(step, situation, action, rng)
        try:
            situation, reward, done = given
            modest, done = fabs(reward) <= LARGEST_REWARD, bool(done)
        except (TypeError, ValueError):
            raise mistake(
                step, tr("gave {shown}, not (next state, reward, done)", shown=shown(given))
            ) from None
        if not modest:
            if isfinite(reward):
                raise mistake(step, tr("failed: {why}", why=beyond_the_limit(reward)))
            raise mistake(
                step, tr("gave the reward {reward} for action {action}", reward=reward, action=action)
            )
        return situation, self._observed(situation, step), float(reward), done

    def _observed(self, situation: Any, giver: Any) -> int:
        if self.hidden:
            giver = self.environment.observe
            situation = called(giver, situation)
        if not is_below(situation, self.states):
            states = tr("the states are the whole numbers from 0 to {states:,}", states=self.states - 1)
            raise mistake(
                giver, tr("gave the state {shown}, but {states}", shown=shown(situation), states=states)
            )
        return int(situation)


class Episode:
    """Call `act` until it is `over`. One that is over but not `done` was cut short by the step limit."""

    def __init__(self, world: World, rng: np.random.Generator) -> None:
        self._world, self._rng = world, rng
        self._situation, self.state = world.reset(rng)
        self.steps, self.total_reward = 0, 0.0
        self.done = self.over = False

    def act(self, action: int) -> float:
        """Move on to the next `state`, and give the reward."""
        world = self._world
        if self.over:
            raise BadAnswer(tr("The learner acted in an episode that was over. It must begin another."))
        if not is_below(action, world.actions):
            actions = tr("the actions are the whole numbers from 0 to {actions:,}", actions=world.actions - 1)
            raise BadAnswer(
                tr(
                    "The learner chose the action {shown}, but {actions}.",
                    shown=shown(action),
                    actions=actions,
                )
            )
        self._situation, self.state, reward, self.done = world.step(self._situation, int(action), self._rng)
        self.steps += 1
        self.total_reward += reward
        broken_off = world.hidden and bool(called(world.environment.cut_short, self._situation))
        self.over = self.done or broken_off or self.steps >= world.step_limit
        if self.over:
            world.note_return(self.total_reward)
        return reward


def _drawn(edges: np.ndarray, rng: np.random.Generator) -> int:
    """From running totals of chances. It is several times quicker than `rng.choice`."""
    return int(edges.searchsorted(rng.random() * edges[-1], "right"))


def _tables_of(environment: Environment) -> Tables | None:
    if (given := called(environment.transitions)) is None:
        return None
    if not isinstance(given, Transitions):
        raise mistake(environment.transitions, tr("gave {shown}, not Transitions", shown=shown(given)))
    try:
        return given.tables()
    except ValueError as error:
        raise mistake(environment.transitions, tr("is wrong: {error}", error=error)) from None


def _counts_of(environment: Environment) -> tuple[int, int]:
    given = called(environment.counts)
    paired = isinstance(given, tuple | list) and len(given) == 2
    if not (paired and all(is_below(count, 1 << 62) and count for count in given)):
        raise mistake(
            environment.counts,
            tr("gave {shown}, not the numbers of states and of actions", shown=shown(given)),
        )
    states, actions = map(int, given)
    if states * actions > MOST_CELLS:
        size = tr(
            "{states} and {actions}", states=counted(states, "state"), actions=counted(actions, "action")
        )
        raise mistake(
            environment.counts,
            tr("gave {size}, and the limit is {most_cells:,} pairs", size=size, most_cells=MOST_CELLS),
        )
    return states, actions
