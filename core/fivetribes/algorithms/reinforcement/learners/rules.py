"""The three updates, and the choice of an action. All learning goes through `begin` and `respond`."""

import numpy as np

from fivetribes.algorithms.reinforcement.learners.mind import Q_LEARNING, SARSA, TD_REPLACING, TRAIL, Mind
from fivetribes.contract.kernels import inlined, kernel
from fivetribes.contract.primitives.dice import roll

_FAINTEST_TRACE = 1e-9
_from_anywhere = kernel(_nrt=False, no_cfunc_wrapper=True, forceinline=True)


@_from_anywhere
def begin(mind: Mind, state: int) -> int:
    """Start an episode, and give its first action."""
    now = mind.now[0]
    for place in range(now.traced):
        mind.traces[mind.traced[place]] = 0.0
    now.traced = now.age = now.over = now.done = 0
    now.earned = 0.0
    mind.starts[state] += 1
    now.state = mind.trail[0] = state
    now.action = _choose(mind, state)
    return now.action


@_from_anywhere
def respond(mind: Mind, reward: float, following: int, done: bool, over: bool) -> int:
    """Learn from the last action's outcome, and give the next action.

    Only an episode that is `done` has nothing ahead. One that was cut short could have gone on.
    """
    now, learnt = mind.now[0], mind.learnt
    discount = 0.0 if done else now.discount
    if now.rule == Q_LEARNING:
        _move_towards(mind, reward, discount, best_of(learnt, following))
        action = _choose(mind, following)
    elif now.rule == SARSA:
        action = _choose(mind, following)
        _move_towards(mind, reward, discount, learnt[following, action])
    else:
        _share_out(mind, reward + discount * learnt[following, 0] - learnt[now.state, 0])
        action = _choose(mind, following)
    now.state, now.action = following, action
    now.steps += 1
    now.age += 1
    now.earned += reward
    mind.trail[now.age & (TRAIL - 1)] = following
    if over:
        now.over, now.done = 1, done
        now.episodes += 1
        now.all_earned += now.earned
    return action


@inlined
def _move_towards(mind: Mind, reward: float, discount: float, ahead: float) -> None:
    now = mind.now[0]
    state, action = now.state, now.action
    before = mind.learnt[state, action]
    mind.visits[state, action] += 1
    mind.learnt[state, action] = before + now.learning_rate * (reward + discount * ahead - before)
    now.taken, now.before, now.reward, now.ahead = action, before, reward, ahead


@inlined
def _share_out(mind: Mind, surprise: float) -> None:
    """Each state takes its share of the error by its trace, and then the traces fade."""
    now, traces, traced = mind.now[0], mind.traces, mind.traced
    mind.visits[now.state, 0] += 1
    if traces[now.state] == 0:
        traced[now.traced] = now.state
        now.traced += 1
    traces[now.state] = 1.0 if now.rule == TD_REPLACING else traces[now.state] + 1.0
    kept = 0
    for place in range(now.traced):
        state = traced[place]
        mind.learnt[state, 0] += now.learning_rate * surprise * traces[state]
        traces[state] *= now.discount * now.trace_decay
        if traces[state] < _FAINTEST_TRACE:
            traces[state] = 0.0
        else:
            traced[kept] = state
            kept += 1
    now.traced = kept


@inlined
def _choose(mind: Mind, state: int) -> int:
    """Any action with the chance ε, and otherwise any of the best."""
    values = mind.guide
    if roll(mind.dice) < mind.now[0].epsilon:
        return int(roll(mind.dice) * values.shape[1])
    best, ties, chosen = best_of(values, state), 0, 0
    for action in range(values.shape[1]):
        tied = values[state, action] == best
        ties += tied
        chosen = action if tied else chosen
    if ties > 1:
        left = int(roll(mind.dice) * ties)
        for action in range(values.shape[1]):
            left -= values[state, action] == best
            if left < 0:
                return action
    return chosen


@inlined
def best_of(values: np.ndarray, state: int) -> float:
    best = values[state, 0]
    for action in range(1, values.shape[1]):
        best = max(best, values[state, action])
    return best
