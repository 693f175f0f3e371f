"""Any environment in Gymnasium's registry whose states and actions can be counted."""

from functools import cached_property
from math import prod
from typing import Any

import numpy as np

from fivetribes.contract.algorithm import Field
from fivetribes.contract.environment import Environment, automatic_step_limit
from fivetribes.contract.transitions import Transitions
from fivetribes.errors import InputError, unknown_name
from fivetribes.translation import tr
from fivetribes.words import quoted


class _Numbering:
    """Numbers the members of a Discrete space, or of a tuple of them, from 0."""

    def __init__(self, space: Any, whose: str) -> None:
        from gymnasium.spaces import Discrete, Tuple

        self._several = isinstance(space, Tuple)
        parts = space.spaces if self._several else [space]
        if strays := [part for part in parts if not isinstance(part, Discrete)]:
            raise InputError(
                tr(
                    "{whose} are a {space}, and a table of values needs Discrete ones or a tuple of those. "
                    "Try Taxi-v4 or Blackjack-v1, or the built-in cart-pole.",
                    whose=whose,
                    space=type(strays[0]).__name__,
                )
            )
        self.shape = tuple(int(part.n) for part in parts)
        self.firsts = tuple(int(part.start) for part in parts)

    def number(self, member: Any) -> int:
        number = 0
        for value, first, size in zip(
            member if self._several else [member], self.firsts, self.shape, strict=True
        ):
            number = number * size + int(value) - first
        return number

    def member(self, number: int) -> Any:
        if not self._several:
            return number + self.firsts[0]
        return tuple(np.add(np.unravel_index(number, self.shape), self.firsts).tolist())


class _Game:
    """One episode's simulator. They are slow to make, so each goes back to the spares when it is let go."""

    seen: Any = None
    truncated = False

    def __init__(self, simulator: Any, spares: list[Any]) -> None:
        self.simulator, self._spares = simulator, spares

    def __del__(self) -> None:
        self._spares.append(self.simulator)


class Gymnasium(Environment):
    id: str = Field("Taxi-v4", title="Its id", description="As registered, such as Taxi-v4 or Blackjack-v1.")
    step_limit: int | None = automatic_step_limit(tr("the registered one, or else 200"))  # type: ignore[assignment]

    def _made(self) -> Any:
        if ":" in self.id:  # Gymnasium would import whatever comes before it
            raise InputError(
                tr(
                    "{id} names a module to import, which is not allowed. "
                    "Register the environment in a plugin, and give its id alone.",
                    id=quoted(self.id),
                )
            )
        try:
            import gymnasium
        except ImportError:
            raise InputError(tr("Gymnasium is not installed. Add it with: pip install gymnasium")) from None
        if self.id not in gymnasium.registry:
            raise unknown_name("Gymnasium environment", self.id, gymnasium.registry)
        try:
            return gymnasium.make(self.id, max_episode_steps=-1, disable_env_checker=True)
        except (gymnasium.error.Error, ImportError) as error:
            raise InputError(
                tr("Gymnasium cannot make {id}: {error}", id=quoted(self.id), error=error)
            ) from None

    @cached_property
    def _specimen(self) -> Any:
        """It is looked at, and never played."""
        return self._made()

    @cached_property
    def _spares(self) -> list[Any]:
        return []

    @cached_property
    def states(self) -> _Numbering:
        return _Numbering(
            self._specimen.observation_space, tr("The observations of {id}", id=quoted(self.id))
        )

    @cached_property
    def actions(self) -> _Numbering:
        return _Numbering(self._specimen.action_space, tr("The actions of {id}", id=quoted(self.id)))

    def counts(self) -> tuple[int, int]:
        return prod(self.states.shape), prod(self.actions.shape)

    def usual_step_limit(self) -> int:
        import gymnasium

        return gymnasium.registry[self.id].max_episode_steps or super().usual_step_limit()

    def reset(self, rng: np.random.Generator) -> _Game:
        try:
            game = _Game(self._spares.pop(), self._spares)
        except IndexError:
            game = _Game(self._made(), self._spares)
        game.simulator.np_random = rng
        game.seen, _ = game.simulator.reset()
        return game

    def step(self, state: _Game, action: int, rng: np.random.Generator) -> tuple[_Game, float, bool]:
        state.seen, reward, done, state.truncated, _ = state.simulator.step(self.actions.member(action))
        return state, reward, done

    def observe(self, state: _Game) -> int:
        return self.states.number(state.seen)

    def cut_short(self, state: _Game) -> bool:
        return state.truncated

    def transitions(self) -> Transitions | None:
        """From the `P` of Gymnasium's toy environments, where that is the whole story."""
        (states, actions), bare = self.counts(), self._specimen.unwrapped
        altered = self._specimen.spec.additional_wrappers or getattr(bare, "fickle_passenger", False)
        if altered or not (hasattr(bare, "P") and hasattr(bare, "initial_state_distrib")):
            return None
        moves = [
            bare.P[self.states.member(state)][self.actions.member(action)]
            for state in range(states)
            for action in range(actions)
        ]
        table = np.zeros((len(moves), max(map(len, moves)), 4))
        for row, outcomes in zip(table, moves, strict=True):
            row[: len(outcomes)] = [
                (p, self.states.number(after), pay, end) for p, after, pay, end in outcomes
            ]
        probability, following, reward, done = table.T.transpose(0, 2, 1).reshape(4, states, actions, -1)
        return Transitions(following, reward, done, probability, bare.initial_state_distrib)
