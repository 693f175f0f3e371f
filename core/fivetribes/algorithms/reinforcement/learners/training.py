"""What the learners share: how long they play, and the rounds in which they do."""

from collections.abc import Callable
from math import ceil, isfinite
from typing import Any, ClassVar, Literal

import numpy as np

from fivetribes.algorithms.reinforcement.learners.exact import error_of
from fivetribes.algorithms.reinforcement.learners.mind import Mind, latest_states
from fivetribes.algorithms.reinforcement.learners.playing import CompiledPlayer, SteppedPlayer, is_compiled
from fivetribes.contract.algorithm import Field, Progress, Steps
from fivetribes.contract.environment import Agent
from fivetribes.contract.model import Model
from fivetribes.contract.pauses import quietly
from fivetribes.contract.soundness import finite
from fivetribes.contract.working import Working
from fivetribes.contract.world import World
from fivetribes.errors import InputError
from fivetribes.translation import marked, tr, tr_in

Schedule = Literal["exponential", "linear", "constant"]
FALLING = ["exponential", "linear"]

_ROUNDS = 100
_ENDLESS = 1 << 62
_SMALLEST_END = 1e-4  # of the start, since an exponential fall cannot reach 0


def scheduled(schedule: str, first: float, last: float, share: float) -> float:
    """The value once this share of the run has passed. It never rises."""
    if schedule not in FALLING or last >= first:
        return first
    if schedule == "linear":
        return first + share * (last - first)
    return first * max(last / first, _SMALLEST_END) ** share


def schedule_field(title: str) -> Any:
    labels = {
        "exponential": tr("Exponential"),
        "linear": tr("Linear"),
        "constant": tr_in("schedule", "Constant"),
    }
    return Field(
        "exponential", title=title, description="How it falls over the run.", labels=labels, advanced=True
    )


def learning_rate_field(default: float) -> Any:
    about = tr("α: how far a value moves towards each new estimate, at first.")
    return Field(default, gt=0, le=1, title="Learning rate", description=about)


def final_rate_field(default: float) -> Any:
    about, when = tr("What the learning rate falls to."), {"learning_rate_schedule": FALLING}
    return Field(
        default, ge=0, le=1, title="Final learning rate", description=about, shown_when=when, advanced=True
    )


class TabularLearner(Agent):
    quick_settings: ClassVar[dict[str, Any]] = {"steps": 400}

    steps: int | None = Field(
        None,
        ge=1,
        le=10**12,
        title=tr_in("how many", "Steps"),
        description="How many moves it learns from. Automatic suits the environment's size.",
    )
    episodes: int | None = Field(
        None,
        ge=1,
        le=10**12,
        if_none="As many as fit",
        title="Episodes",
        description="Learn for this many episodes instead. With steps too, either can end the run.",
    )
    learning_rate: float = learning_rate_field(0.5)
    learning_rate_schedule: Schedule = schedule_field(tr("Learning rate schedule"))
    final_learning_rate: float = final_rate_field(0.005)

    def _epsilon(self, share: float) -> float:
        raise NotImplementedError

    def _training(
        self,
        world: World,
        mind: Mind,
        exact: np.ndarray | None,
        model: Callable[[], Model],
        rng: np.random.Generator,
        working: Callable[[], Working] | None = None,
    ) -> Steps[None]:
        """The rounds grow longer, since most of what there is to see happens early."""
        steps = self.steps or (None if self.episodes else _usual_steps(world))
        rounds = min(_ROUNDS, steps or _ENDLESS, self.episodes or _ENDLESS)
        player = (CompiledPlayer if is_compiled(world) else SteppedPlayer)(world, mind, rng)
        now, reported = mind.now[0], 0
        rates = self.learning_rate_schedule, self.learning_rate, self.final_learning_rate
        for turn in range(1, rounds + 1):
            share = (turn / rounds) ** 3
            now["learning_rate"], now["epsilon"] = scheduled(*rates, share), self._epsilon(share)
            goals = [
                max(turn, ceil(share * total)) if total else _ENDLESS for total in (steps, self.episodes)
            ]
            yield from quietly(player.playing(*goals), Progress(turn - 1, rounds, model=model))

            metrics = {
                marked("steps"): int(now["steps"]),
                marked("episodes"): (episodes := int(now["episodes"])),
            }
            figures = (
                {} if exact is None else {marked("value error"): error_of(mind.learnt, mind.visits, exact)}
            )
            if episodes > reported:
                figures["return"] = float(now["all_earned"]) / (episodes - reported)
                now["all_earned"], reported = 0.0, episodes
            _require_finite(all(map(isfinite, figures.values())))
            yield Progress(turn, rounds, figures | metrics, model, working=working)
        _require_finite(finite(mind.learnt))


def experience(mind: Mind, exact: np.ndarray | None) -> dict[str, Any]:
    """The fields that every learner's model has."""
    now = mind.now[0]
    fields = {name: now[name].item() for name in ("steps", "episodes", "discount")}
    fields |= {
        "values": mind.learnt.max(axis=1),
        "visits": mind.visits.sum(axis=1),
        "trail": latest_states(mind),
    }
    if exact is None:
        return fields
    return fields | {"exact_values": exact, "value_error": error_of(mind.learnt, mind.visits, exact)}


def best_actions(action_values: np.ndarray, seed: int) -> np.ndarray:
    """Ties are broken at random, in the same way whenever it is asked."""
    luck = np.random.default_rng(seed).random(action_values.shape, np.float32)
    return np.where(action_values == action_values.max(axis=1, keepdims=True), luck, -1).argmax(axis=1)


def _usual_steps(world: World) -> int:
    pairs = world.states * world.actions
    if is_compiled(world):
        return min(max(pairs * 10_000, 200_000), 100_000_000)
    return min(max(pairs * 500, 20_000), 200_000)


def _require_finite(sound: bool) -> None:
    if not sound:
        raise InputError(
            tr("The values grew without limit. Lower the learning rate, or use smaller rewards.")
        )
