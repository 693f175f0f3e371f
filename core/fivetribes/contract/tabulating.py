"""Finds the tables of an environment that was given by `reset` and `step`."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from fivetribes.contract.algorithm import Progress, Steps
from fivetribes.contract.transitions import MOST_CELLS, Tables, Transitions
from fivetribes.errors import InputError
from fivetribes.translation import tr

if TYPE_CHECKING:
    from fivetribes.contract.world import World

SAMPLES = 1000  # of each move in which chance has a say

Outcomes = dict[tuple[int, bool], tuple[int, float]]  # by next state and done: how often, and the mean reward


def position_of(rng: np.random.Generator) -> object:
    """It changes whenever something takes randomness from this generator."""
    return rng.bit_generator.state, getattr(rng.bit_generator.seed_seq, "n_children_spawned", 0)


def tabulating(world: "World", rng: np.random.Generator) -> Steps[Tables]:
    """Only states that can be reached are tried: `step` need not make sense inside a wall."""
    before = position_of(rng)
    starts = Counter(state for _, state in _sampled(world.reset, rng))
    reached, known = list(starts), set(starts)
    moves: dict[tuple[int, int], Outcomes] = {}
    for count, state in enumerate(reached):  # which grows meanwhile
        for action in range(world.actions):
            rewards = defaultdict(list)
            for _, following, reward, done in _sampled(partial(world.step, state, action), rng):
                rewards[following, done].append(reward)
                if not done and following not in known:
                    known.add(following)
                    reached.append(following)
            moves[state, action] = {key: (len(each), sum(each) / len(each)) for key, each in rewards.items()}
            yield Progress(count, stage="Mapping the environment")
    tables = yield from _laying_out(world, starts, moves)
    return replace(tables, exact=position_of(rng) == before)


def _sampled(move: Callable[[np.random.Generator], Any], rng: np.random.Generator) -> list[Any]:
    """Once is enough for a move that takes no randomness."""
    before, first = position_of(rng), move(rng)
    return [first] if position_of(rng) == before else [first, *(move(rng) for _ in range(SAMPLES - 1))]


def _laying_out(
    world: "World", starts: Counter[int], moves: dict[tuple[int, int], Outcomes]
) -> Steps[Tables]:
    """A state that was never reached ends the episode with no reward."""
    shape = world.states, world.actions, max(map(len, moves.values()))
    if np.prod(shape) > MOST_CELLS:
        raise InputError(
            tr(
                "This environment's tables would pass the limit of {most_cells:,} cells.",
                most_cells=MOST_CELLS,
            )
        )
    following = np.broadcast_to(np.arange(world.states)[:, None, None], shape).copy()
    reward, done, seen = np.zeros(shape), np.ones(shape, bool), np.zeros(shape)
    seen[:, :, 0] = 1
    for count, (move, outcomes) in enumerate(moves.items()):
        for outcome, (key, tally) in enumerate(outcomes.items()):
            at = *move, outcome
            (following[at], done[at]), (seen[at], reward[at]) = key, tally
        if count % SAMPLES == 0:
            yield Progress(count, len(moves), stage="Laying out its tables")
    start = np.bincount(list(starts), list(starts.values()), world.states) / starts.total()
    return Transitions(following, reward, done, seen / seen.sum(axis=2, keepdims=True), start).tables()
