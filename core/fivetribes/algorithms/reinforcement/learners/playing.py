"""Takes steps in an environment. Tables and the cart run in a kernel, and anything else in Python."""

from typing import NamedTuple

import numpy as np

from fivetribes.algorithms.reinforcement.environments.cart_pole import WOBBLE, CartPole, box_of, pushed
from fivetribes.algorithms.reinforcement.learners.mind import Mind
from fivetribes.algorithms.reinforcement.learners.rules import begin, respond
from fivetribes.contract.kernels import entry, inlined
from fivetribes.contract.pauses import Pauses
from fivetribes.contract.primitives.dice import roll, stream_from
from fivetribes.contract.transitions import Transitions
from fivetribes.contract.world import Episode, World

_WORK_PER_CALL = 3_000_000
_NO_TABLES = Transitions([[0]], 0).tables()
_pushed, _box_of = inlined(pushed), inlined(box_of)


def is_compiled(world: World) -> bool:
    return world.tables is not None or type(world.environment) is CartPole


class _Simulator(NamedTuple):
    next_state: np.ndarray
    reward: np.ndarray
    done: np.ndarray
    probability: np.ndarray
    start_edges: np.ndarray  # running totals of the chances of being first
    cart: np.ndarray  # empty where the tables are in use
    dice: np.ndarray
    step_limit: int


class CompiledPlayer:
    def __init__(self, world: World, mind: Mind, rng: np.random.Generator) -> None:
        tables = world.tables or _NO_TABLES
        moves = tables.next_state, tables.reward, tables.done, tables.probability
        cart = np.zeros(0 if world.tables else 4)
        self._simulator = _Simulator(*moves, tables.start.cumsum(), cart, stream_from(rng), world.step_limit)
        self._mind, self._work_per_step = mind, world.actions + tables.reward.shape[2]

    def playing(self, steps: int, episodes: int) -> Pauses[None]:
        """Until either count has been reached."""
        while not _play(self._mind, self._simulator, steps, episodes, self._work_per_step):
            yield


class SteppedPlayer:
    _episode: Episode

    def __init__(self, world: World, mind: Mind, rng: np.random.Generator) -> None:
        self._world, self._mind, self._rng = world, mind, rng

    def playing(self, steps: int, episodes: int) -> Pauses[None]:
        mind, now = self._mind, self._mind.now[0]
        action, over = int(now["action"]), now["over"]
        for _ in range(steps - int(now["steps"])):
            if over:
                if now["episodes"] >= episodes:
                    return
                self._episode = self._world.episode(self._rng)
                action = begin(mind, self._episode.state)
            episode = self._episode
            reward, over = episode.act(action), episode.over
            action = respond(mind, reward, episode.state, episode.done, over)
            self._world.recent_return()  # or the host would plot it at pauses, which follow the clock
            yield


@entry
def _play(mind: Mind, simulator: _Simulator, steps: int, episodes: int, work_per_step: int) -> bool:
    """A slice of `playing`. Says whether that is finished."""
    now, work = mind.now[0], 0
    while now.steps < steps and now.episodes < episodes:
        if work > _WORK_PER_CALL:
            return False
        work += work_per_step + now.traced
        if now.over:
            begin(mind, _reset(simulator))
        reward, following, done = _step(simulator, now.state, now.action)
        respond(mind, reward, following, done, done or now.age + 1 >= simulator.step_limit)
    return True


@inlined
def _reset(simulator: _Simulator) -> int:
    cart, edges = simulator.cart, simulator.start_edges
    if len(cart):
        for part in range(4):
            cart[part] = WOBBLE * (2 * roll(simulator.dice) - 1)
        return _box_of((cart[0], cart[1], cart[2], cart[3]))
    drawn, low, high = roll(simulator.dice) * edges[-1], 0, len(edges) - 1
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if edges[middle] <= drawn else (low, middle)
    return low


@inlined
def _step(simulator: _Simulator, state: int, action: int) -> tuple[float, int, bool]:
    cart, chances = simulator.cart, simulator.probability
    if len(cart):
        after, fallen = _pushed((cart[0], cart[1], cart[2], cart[3]), action)
        cart[0], cart[1], cart[2], cart[3] = after
        return 1.0, _box_of(after), fallen
    outcome = 0
    if chances.shape[2] > 1:
        left = roll(simulator.dice)
        for passed in range(chances.shape[2] - 1):
            left -= chances[state, action, passed]
            outcome += left >= 0
    at = state, action, outcome
    return simulator.reward[at], simulator.next_state[at], simulator.done[at]
