"""An environment as tables: as its author may write them, and in the one layout that learners get."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from fivetribes.contract.definition import is_below, read_only, shown
from fivetribes.translation import tr

MOST_CELLS = 20_000_000  # states by actions, and by outcomes in tables
LARGEST_REWARD = 1e120  # returns add many up, and errors in values are squared
_ROUNDING = 1e-6


@dataclass(frozen=True, eq=False)
class Tables:
    """Action `a` in state `s` has the outcome `k` with `probability[s, a, k]`.

    The first four are states by actions by outcomes. All are contiguous, read-only and checked, so a kernel
    may follow them. Nothing follows an outcome that is `done`.
    """

    next_state: np.ndarray  # int64
    reward: np.ndarray  # float64
    done: np.ndarray  # bool
    probability: np.ndarray  # float64
    start: np.ndarray  # float64: each state's chance of being the first
    exact: bool = True  # False where the chances were estimated by sampling


@dataclass(frozen=True, eq=False)
class Transitions:
    """`next_state` is states by actions or, where chance has a say, states by actions by outcomes.

    `reward`, `done` and `probability` each have that shape, or are states by actions, or are one value.
    Outcomes are equally likely by default. `start` is a state, or each state's chance of being the first.
    """

    next_state: Any
    reward: Any
    done: Any = False
    probability: Any = None
    start: Any = 0

    def tables(self) -> Tables:
        """Raises a ValueError that names the table at fault."""
        following = _numbers("next_state", self.next_state)
        if following.ndim not in (2, 3) or not following.size:
            raise ValueError(
                tr("next_state has the shape {shape}, not states by actions", shape=following.shape)
            )
        if following.size > MOST_CELLS:
            raise ValueError(
                tr(
                    "next_state has {size:,} cells, and the limit is {most_cells:,}",
                    size=following.size,
                    most_cells=MOST_CELLS,
                )
            )
        shape = states, _, outcomes = np.atleast_3d(following).shape
        if (strays := (following < 0) | (following >= states) | (following % 1 != 0)).any():
            raise ValueError(
                tr(
                    "next_state{first} is {following}, but the states are the whole numbers from 0 to "
                    "{states:,}",
                    first=_first(strays),
                    following=following[strays][0],
                    states=states - 1,
                )
            )
        rewards = _spread("reward", self.reward, shape, np.float64)
        if abs(largest := max(rewards.min(), rewards.max(), key=abs)) > LARGEST_REWARD:
            raise ValueError(beyond_the_limit(largest))
        given = 1 / outcomes if self.probability is None else self.probability
        return Tables(
            _spread("next_state", following, shape, np.int64),
            rewards,
            _spread("done", self.done, shape, np.bool_),
            _chances("probability", _spread("probability", given, shape, np.float64)),
            _start(self.start, states),
        )


def beyond_the_limit(reward: float) -> str:
    return tr("a reward of {reward:g} is beyond the limit of ±{limit:g}", reward=reward, limit=LARGEST_REWARD)


def _numbers(name: str, given: Any) -> np.ndarray:
    try:
        values = np.asarray(given)
    except ValueError:
        raise ValueError(tr("{name} has rows of different lengths", name=name)) from None
    if values.dtype.kind not in "biuf":
        raise ValueError(tr("{name} is {shown}, not numbers", name=name, shown=shown(given)))
    if not (finite := np.isfinite(values)).all():
        raise ValueError(
            tr("{name}{first} is {values}", name=name, first=_first(~finite), values=values[~finite][0])
        )
    return values


def _spread(name: str, given: Any, shape: tuple[int, ...], dtype: type) -> np.ndarray:
    """NumPy's own rule would take a value for each state as one for each outcome."""
    values = _numbers(name, given)
    if values.shape not in ((), shape[:2], shape):
        raise ValueError(
            tr("{name} has the shape {shape}, which does not match next_state", name=name, shape=values.shape)
        )
    return read_only(np.array(np.broadcast_to(np.atleast_3d(values), shape), dtype, order="C"))


def _chances(name: str, values: np.ndarray) -> np.ndarray:
    totals = values.sum(axis=-1, keepdims=True)
    if (wrong := (np.abs(totals[..., 0] - 1) > _ROUNDING) | (values < 0).any(axis=-1)).any():
        raise ValueError(
            tr(
                "{name}{first} is {shown}, not chances that add up to 1",
                name=name,
                first=_first(wrong),
                shown=shown(values[wrong][0]),
            )
        )
    return read_only(values / totals)


def _start(given: Any, states: int) -> np.ndarray:
    if is_below(given, states):
        given = np.arange(states) == given
    if (values := _numbers("start", given)).shape != (states,):
        raise ValueError(
            tr(
                "start is {shown}, not a state from 0 to {states:,} or a chance for each",
                shown=shown(given),
                states=states - 1,
            )
        )
    return _chances("start", values.astype(np.float64))


def _first(flags: np.ndarray) -> str:
    return str(np.argwhere(flags)[0].tolist()) if np.ndim(flags) else ""
