"""A policy is judged by its mean undiscounted return, against acting at random."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from fivetribes.contract.algorithm import Progress, Steps
from fivetribes.contract.environment import Policy, Valuation
from fivetribes.contract.model import Model
from fivetribes.contract.pauses import relayed
from fivetribes.contract.soundness import finite, within
from fivetribes.contract.tabulating import position_of
from fivetribes.contract.transitions import Tables
from fivetribes.contract.world import World
from fivetribes.errors import BadAnswer
from fivetribes.evaluation.checking import BASELINE
from fivetribes.evaluation.scores import Scores
from fivetribes.running.judging import Judge, Words
from fivetribes.translation import marked, tr
from fivetribes.words import counted, short_number

RETURN = marked("return")
_STAGE = "Measuring the return"
_MOST_EXACT_CELLS, _MOST_EXACT_WORK = 2_000_000, 100_000_000  # past these, playing is quicker
_FEWEST_EPISODES, _MOST_EPISODES, _ENOUGH_STEPS = 20, 1000, 50_000
_STEPS_PER_PAUSE = 50


class ReinforcementJudge(Judge):
    reported = ("greedy_return",)

    def following(self, steps: Steps[Model], given: World) -> Steps[Model]:
        model = yield from relayed(steps, partial(_with_return, given))
        self.verify(model, given)
        return model

    def verify(self, model: Model, given: World) -> None:
        if not isinstance(model, Policy):
            raise BadAnswer(tr("A learner must return a Policy, not a {name}.", name=type(model).__name__))
        states, actions = given.states, given.actions
        for name, shape in (
            ("actions", (states,)),
            ("values", (states,)),
            ("action_values", (states, actions)),
        ):
            if (array := getattr(model, name)) is not None and array.shape != shape:
                raise BadAnswer(
                    tr(
                        "The policy's {name} must have the shape {shape}, not {given}.",
                        name=name,
                        shape=shape,
                        given=array.shape,
                    )
                )
        if not finite(model.values, model.action_values):
            raise BadAnswer(tr("The learnt values are not finite numbers. Try other settings."))
        if model.actions.dtype.kind not in "iu" or not within(model.actions, 0, actions):
            raise BadAnswer(
                tr("The policy's actions must be whole numbers from 0 to {actions:,}.", actions=actions - 1)
            )

    def scoring(self, model: Policy, given: World, rng: np.random.Generator) -> Steps[Scores]:
        tables, limit = given.tables, given.step_limit
        if tables is not None and tables.reward.size <= min(_MOST_EXACT_CELLS, _MOST_EXACT_WORK // limit):
            greedy, episodes = (yield from _expecting(tables, limit, model.actions)), 0
            naive = yield from _expecting(tables, limit, None)
        else:
            greedy, episodes = yield from _playing(given, model.actions.item, rng)
            naive, _ = yield from _playing(given, lambda _: int(rng.random() * given.actions), rng)
        scores = {"greedy_return": greedy, "episodes": float(episodes), BASELINE + "greedy_return": naive}
        return scores | _of_values(model, naive) if isinstance(model, Valuation) else scores

    def words(self, scores: Scores) -> Words:
        if "start_value" in scores:
            return _value_words(scores)
        greedy, naive = (short_number(scores[prefix + "greedy_return"]) for prefix in ("", BASELINE))
        ways = {0: tr("the exact average"), 1: tr("the same every time")}
        way = ways.get(
            int(scores["episodes"]),
            tr("the average of {episodes}", episodes=counted(scores["episodes"], "episode")),
        )
        details = (tr("{way}, with no exploring", way=way), tr("acting at random earns {naive}", naive=naive))
        return tr("The learnt policy earns {greedy} in an episode", greedy=greedy), details, greedy


def _of_values(model: Valuation, naive: float) -> Scores:
    found = {
        "greedy_return": naive if model.random else None,
        "start_value": model.start_value,
        "value_error": model.value_error,
        BASELINE + "value_error": model.zero_error,
    }
    return {key: score for key, score in found.items() if score is not None}


def _value_words(scores: Scores) -> Words:
    worth = short_number(scores["start_value"])
    if "value_error" not in scores:
        return (
            tr("The start is estimated to be worth {worth}", worth=worth),
            (tr("the true values are not known here, so the error is not measured"),),
            "",
        )
    error, naive = (short_number(scores.get(prefix + "value_error", np.nan), 2) for prefix in ("", BASELINE))
    details = (
        tr("root mean square over its visits"),
        tr("guessing 0 is off by {naive}", naive=naive),
        tr("the start is estimated to be worth {worth}", worth=worth),
    )
    return tr("The estimates are off the true values by {error}", error=error), details, f"±{error}"


def _with_return(world: World, progress: Progress) -> Progress:
    if not (progress.step or progress.metrics) or (earned := world.recent_return()) is None:
        return progress
    return replace(progress, metrics={RETURN: earned, **progress.metrics})


def _expecting(tables: Tables, limit: int, actions: np.ndarray | None) -> Steps[float]:
    """Each pass gives the states' values with one more step to go. With no `actions`, all are as likely."""
    states = len(tables.start)
    taken = slice(None) if actions is None else (np.arange(states), actions)
    following, reward, done, chance = (
        table[taken].reshape(states, -1)
        for table in (tables.next_state, tables.reward, tables.done, tables.probability)
    )
    chance = chance / chance.sum(axis=1, keepdims=True)
    at_once, going_on, values = (chance * reward).sum(axis=1), chance * ~done, np.zeros(states)
    for step in range(limit):
        yield Progress(step, limit, stage=_STAGE)
        values, before = at_once + np.einsum("sk,sk->s", going_on, values[following]), values
        if (values == before).all():
            break
    return float(tables.start @ values)


def _playing(
    world: World, choose: Callable[[int], int], rng: np.random.Generator
) -> Steps[tuple[float, int]]:
    """The mean return, and the number of episodes: one, if chance had no say in it."""
    before, returns, steps = position_of(rng), list[float](), 0
    while len(returns) < (_MOST_EPISODES if steps < _ENOUGH_STEPS else _FEWEST_EPISODES):
        episode = world.episode(rng)
        while not episode.over:
            if steps % _STEPS_PER_PAUSE == 0:
                yield Progress(len(returns), stage=_STAGE)
            episode.act(choose(episode.state))
            steps += 1
        returns.append(episode.total_reward)
        if len(returns) == 1 and position_of(rng) == before:
            break
    return float(np.mean(returns)), len(returns)
