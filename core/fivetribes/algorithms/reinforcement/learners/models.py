"""What the learners give."""

from typing import Any

import numpy as np

from fivetribes.contract.environment import Policy, Valuation
from fivetribes.contract.soundness import are_lists, require, within
from fivetribes.translation import tr, tr_in
from fivetribes.words import counted, flush_right, short_number

_MOST_STATES_LISTED = 100


class Experience(Policy):
    values: np.ndarray
    visits: np.ndarray  # of each state
    trail: np.ndarray  # the latest states of the last episode
    steps: int
    episodes: int
    discount: float
    exact_values: np.ndarray | None = None  # of each state, by value iteration
    value_error: float | None = None  # the root mean square, weighted by `visits`

    def states_met(self) -> np.ndarray:
        return np.flatnonzero(self.visits)

    def verify(self) -> None:
        super().verify()
        states = len(self.actions)
        sound = are_lists(np.float64, self.values, self.exact_values) and len(self.values) == states
        require(sound and self.visits.shape == (states,), "its values are garbled")
        require(are_lists(np.int64, self.trail) and within(self.trail, 0, states), "its trail is garbled")

    def summary(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("steps", "episodes", "discount", "value_error")}

    def caption(self) -> str:
        return counted(self.episodes, "episode")

    def _effort(self) -> str:
        return tr(
            "Learnt from {steps} in {episodes}, with discount {discount:g}.",
            steps=counted(self.steps, "step"),
            episodes=self.caption(),
            discount=self.discount,
        )


class LearntPolicy(Experience):
    drawing: str = ""  # the policy as arrows on a map
    stuck: bool = False  # episodes can end, but never do by this policy

    def text(self) -> str:
        lines = [self.drawing or super().text(), "", self._effort()]
        if self.value_error is not None:
            lines.append(
                tr(
                    "Its values are off the exact ones by {value_error}.",
                    value_error=short_number(self.value_error, 2),
                )
            )
        return "\n".join(lines)

    def notes(self) -> list[str]:
        return [
            tr("This policy never ends an episode. If it should, try more steps or a higher discount.")
        ] * self.stuck


class Estimates(Experience, Valuation):
    def summary(self) -> dict[str, Any]:
        summary, states = super().summary() | {"start_value": self.start_value}, np.flatnonzero(self.visits)
        if len(states) > _MOST_STATES_LISTED:
            return summary
        true = None if self.exact_values is None else self.exact_values[states].tolist()
        return summary | {
            "states": states.tolist(),
            "values": self.values[states].tolist(),
            "true_values": true,
        }

    def text(self) -> str:
        headings = tr("State"), tr("Estimate"), tr_in("value", "True"), tr("Visits")
        lines = [flush_right(headings, (8, 12, 12, 12))]
        states = np.flatnonzero(self.visits)
        for state in states[:_MOST_STATES_LISTED]:
            true = "?" if self.exact_values is None else short_number(self.exact_values[state])
            lines.append(
                f"{state:>8}{short_number(self.values[state]):>12}{true:>12}{self.visits[state]:>12,}"
            )
        more = len(states) - _MOST_STATES_LISTED
        return "\n".join([*lines, *[tr("… and {count:,} more", count=more)] * (more > 0), "", self._effort()])
