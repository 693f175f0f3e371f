"""All that a learner holds between one step and the next, in arrays that kernels can change."""

from typing import NamedTuple

import numpy as np

from fivetribes.contract.memory import require_memory
from fivetribes.contract.primitives.dice import stream_from
from fivetribes.translation import tr

Q_LEARNING, SARSA, TD_ACCUMULATING, TD_REPLACING = range(4)
TRAIL = 32  # how many of an episode's latest states are kept for showing

_NOW = np.dtype(
    [
        *((name, np.float64) for name in ("discount", "trace_decay", "learning_rate", "epsilon")),
        *((name, np.int64) for name in ("rule", "state", "action", "traced")),
        ("age", np.int64),  # the steps taken in this episode
        ("over", np.int64),  # whether the next step needs a new episode
        ("steps", np.int64),
        ("episodes", np.int64),
        ("earned", np.float64),  # in this episode
        ("all_earned", np.float64),  # in those that have ended since the last report
        # The latest update of a Q-value, for showing its working.
        *((name, np.float64) for name in ("before", "reward", "ahead")),
        *((name, np.int64) for name in ("taken", "done")),
    ]
)


class Mind(NamedTuple):
    learnt: np.ndarray  # states by actions; for TD(λ), states by 1
    guide: np.ndarray  # the action values that it acts on: `learnt` itself, unless the policy is given
    visits: np.ndarray  # shaped as `learnt`
    starts: np.ndarray  # how many episodes began in each state
    traces: np.ndarray  # each state's eligibility
    traced: np.ndarray  # the first `now.traced` are the states whose trace is not 0
    trail: np.ndarray  # a ring, by the episode's age
    dice: np.ndarray  # the state of its random numbers
    now: np.ndarray  # one record


def fresh_mind(
    learnt: np.ndarray, guide: np.ndarray, rng: np.random.Generator, rule: int, discount: float
) -> Mind:
    states = len(learnt)
    require_memory(
        48 * guide.size,
        tr("Learning about {states:,} states", states=states),
        tr("Use a smaller environment."),
    )
    now = np.zeros(1, _NOW)
    now["rule"], now["discount"], now["over"] = rule, discount, True
    visits, starts, traced, trail = (
        np.zeros(shape, np.int64) for shape in (learnt.shape, states, states, TRAIL)
    )
    return Mind(learnt, guide, visits, starts, np.zeros(states), traced, trail, stream_from(rng), now)


def latest_states(mind: Mind) -> np.ndarray:
    """Of the episode under way, ending with where the agent is."""
    age = int(mind.now["age"][0])
    return mind.trail[np.arange(max(0, age + 1 - TRAIL), age + 1) % TRAIL]
