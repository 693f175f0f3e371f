"""Reinforcement: an environment as its author writes it, and what is learnt in one."""

from typing import TYPE_CHECKING, Any, Self

import numpy as np

from fivetribes.contract.algorithm import Algorithm, Field, Parameters, Steps
from fivetribes.contract.model import Model
from fivetribes.contract.soundness import require
from fivetribes.contract.transitions import Transitions
from fivetribes.translation import tr
from fivetribes.words import counted

if TYPE_CHECKING:
    from fivetribes.contract.world import World

_EITHER = tr("an environment needs counts, reset and step, or else transitions")
_MOST_STATES_WRITTEN = 200


def automatic_step_limit(usually: str) -> Any:
    """Declares `step_limit` again, so that left empty it is the environment's `usual_step_limit`."""
    about = tr("An episode that has not ended by now is cut short. Automatic is {usually}", usually=usually)
    return Field(None, ge=1, le=100_000, title="Step limit", description=about, advanced=True)


class Environment(Parameters):
    """Its fields are its parameters. Write `counts`, `reset` and `step`, or else only `transitions`.

    States and actions are numbered from 0. All randomness must come from `rng`.
    """

    step_limit: int = Field(
        200,
        ge=1,
        le=100_000,
        title="Step limit",
        description="An episode that has not ended by now is cut short",
        advanced=True,
    )

    def counts(self) -> tuple[int, int]:
        """How many states there are, and how many actions."""
        raise NotImplementedError(_EITHER)

    def reset(self, rng: np.random.Generator) -> Any:
        """The state in which an episode begins."""
        raise NotImplementedError(_EITHER)

    def step(self, state: Any, action: int, rng: np.random.Generator) -> tuple[Any, float, bool]:
        """The next state, the reward, and whether the episode has ended."""
        raise NotImplementedError(_EITHER)

    def observe(self, state: Any) -> int:
        """Override this where `reset` and `step` pass on more than the learner sees, such as exact angles.

        It gives the number of the state that the learner is told. Such an environment has no tables.
        """
        return state

    def cut_short(self, state: Any) -> bool:
        """Override this where a simulation can break off an episode that has not ended."""
        return False

    def action_name(self, action: int) -> str:
        """Override this and `state_name` to show more than numbers."""
        return str(action)

    def state_name(self, state: int) -> str:
        return tr("state {number}", number=state)

    def usual_step_limit(self) -> int:
        """The limit where `step_limit` is None."""
        return 200

    def transitions(self) -> Transitions | None:
        """The whole environment as tables."""
        return None


class Policy(Model):
    """What to do in each state, and perhaps what it is thought to be worth. Subclass it to keep more."""

    actions: np.ndarray  # the one to take in each state
    values: np.ndarray | None = None  # of each state
    action_values: np.ndarray | None = None  # states by actions

    @classmethod
    def greedy(cls, action_values: np.ndarray, **more: Any) -> Self:
        """From a table that may go on changing, since this takes a copy."""
        table = np.array(action_values, np.float64)
        return cls(actions=table.argmax(axis=1), values=table.max(axis=1), action_values=table, **more)

    def states_met(self) -> np.ndarray:
        """Those that it has learnt something about."""
        return np.arange(len(self.actions))

    def verify(self) -> None:
        require(self.actions.ndim == 1, "its policy is garbled")

    def caption(self) -> str:
        return tr("policy for {states}", states=counted(len(self.actions), "state"))

    def text(self) -> str:
        actions = [str(action) for action in self.actions[:_MOST_STATES_WRITTEN]]
        return " ".join([tr("Action in each state:"), *actions, *["…"] * (len(self.actions) > len(actions))])


class Valuation(Policy):
    """The estimated `values` of a policy that was given. It is judged by their error."""

    random: bool = False  # the policy takes any action with the same chance, whatever `actions` holds
    start_value: float  # the mean estimate of the states in which episodes began
    value_error: float | None = None  # the root mean square, where the true values are known
    zero_error: float | None = None  # the same for guessing 0 everywhere


class Agent(Algorithm):
    """Learns how to act in an environment. The host then measures the policy's return."""

    def fit(self, world: "World", rng: np.random.Generator) -> Steps[Policy]:
        raise NotImplementedError
