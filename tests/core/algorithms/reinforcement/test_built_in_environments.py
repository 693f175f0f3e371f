"""The environments, against Gymnasium's, and maps as users write them."""

import sys
from collections import Counter

import gymnasium
import numpy as np
import pytest
from gymnasium.spaces import Discrete, Tuple

import fivetribes
from fivetribes import InputError
from fivetribes.algorithms.reinforcement.environments.cart_pole import CartPole, box_of, pushed
from fivetribes.algorithms.reinforcement.environments.classics import CliffWalking, FrozenLake
from fivetribes.algorithms.reinforcement.environments.from_gymnasium import Gymnasium
from fivetribes.algorithms.reinforcement.environments.grid_world import GridWorld
from fivetribes.contract.world import World


def chances(outcomes):
    total = Counter()
    for chance, *outcome in outcomes:
        total[tuple(outcome)] += chance
    return +total


def outcomes_of(tables, *move):
    return chances(
        zip(
            *(t[move].tolist() for t in (tables.probability, tables.next_state, tables.reward, tables.done)),
            strict=True,
        )
    )


@pytest.mark.parametrize(
    ("ours", "name", "options", "states"),
    [
        (CliffWalking(), "CliffWalking-v1", {}, 37),  # nobody stands on the cliff or the goal
        (FrozenLake(), "FrozenLake-v1", {}, 16),
        (FrozenLake(slippery=False), "FrozenLake-v1", {"is_slippery": False}, 16),
        (FrozenLake(size="8x8"), "FrozenLake8x8-v1", {}, 64),
        (FrozenLake(size="8x8", slippery=False), "FrozenLake8x8-v1", {"is_slippery": False}, 64),
        (Gymnasium(id="CliffWalkingSlippery-v1"), "CliffWalkingSlippery-v1", {}, 48),
        (Gymnasium(), "Taxi-v4", {}, 60),
    ],
)
def test_tables_equal_gymnasiums(ours, name, options, states):
    world, theirs = World(ours), gymnasium.make(name, **options)
    assert world.step_limit == (theirs.spec.max_episode_steps or 200)
    assert world.tables.start == pytest.approx(theirs.unwrapped.initial_state_distrib)
    for state, action in np.ndindex(states, world.actions):
        assert outcomes_of(world.tables, state, action) == pytest.approx(
            chances(theirs.unwrapped.P[state][action])
        )


def test_the_cart_moves_as_gymnasiums_and_the_same_when_compiled():
    theirs, rng = gymnasium.make("CartPole-v1").unwrapped, np.random.default_rng(0)
    theirs.reset(seed=0)
    cart, fallen = tuple(theirs.state), False
    while not fallen:
        cart, fallen = pushed(cart, action := int(rng.integers(2)))
        assert theirs.step(action)[2] == fallen and cart == pytest.approx(theirs.state)
    assert (box_of((-9,) * 4), box_of((9,) * 4)) == (0, 161)

    class Stepped(CartPole):
        pass

    lives = [
        20_000 / fivetribes.fit("td-lambda", environment=kind(step_limit=15), steps=20_000).model.episodes
        for kind in (CartPole, Stepped)
    ]
    assert lives[0] == pytest.approx(lives[1], rel=0.02)


def test_each_kind_of_square_does_what_it_says():
    tables = World(GridWorld(map="H~$/CS#/.G.", slip=0.2)).tables
    assert outcomes_of(tables, 4, 0) == pytest.approx(
        {(1, -5, False): 0.8, (4, -100, False): 0.1, (4, -1, False): 0.1}
    )
    assert outcomes_of(tables, 1, 2) == pytest.approx(
        {(4, -1, False): 0.8, (0, -100, True): 0.1, (2, 20, True): 0.1}
    )
    assert outcomes_of(tables, 4, 2)[7, 100, True] == 0.8


@pytest.mark.parametrize("written", ["S.#/..G", "\n  s.#\r\n  ..g\n", r"S.#\n..G", ["SF#", "FFG"]])
def test_a_map_can_be_written_in_several_ways(written):
    run = fivetribes.fit("q-learning", environment="grid-world", parameters={"environment.map": written})
    assert run.source.definition.map == "S.#/..G" and run.summary["greedy_return"] == 98
    assert run.model.text().splitlines()[1] == "→ → G"


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ("", "empty"),
        ("S.G/..", "Row 2 of the map has 2 squares, and row 1 has 3"),
        ("S墙G", "Row 1 of the map has “墙”. The symbols are: # wall"),
        ("..G", "0 starts"),
        ("SSG", "2 starts"),
        ("S.H", "no goal"),
        ("S#G", "goal in row 1, column 3 cannot be reached"),
        ("S.G$", "prize in row 1, column 4 cannot be reached"),
        ("SH./C.G", "goal in row 2, column 3 cannot be reached"),
        ("S" + "." * 60 + "G", "the limit is 60"),
    ],
)
def test_bad_maps(written, message):
    with pytest.raises(InputError, match=message):
        fivetribes.fit("sarsa", environment="grid-world", parameters={"environment.map": written})


class Counting(gymnasium.Env):
    """Its spaces do not begin at 0, and it breaks off by itself after three steps."""

    observation_space, action_space = (
        Tuple([Discrete(4, start=10), Discrete(2, start=-1)]),
        Discrete(2, start=5),
    )

    def reset(self, *, seed=None, options=None):
        self.count = 10
        return (10, -1), {}

    def step(self, action):
        self.count += 1
        return (self.count, action - 6), action, False, self.count == 13, {}


def test_offsets_tuples_and_truncation(monkeypatch):
    monkeypatch.setitem(
        gymnasium.registry, "Counting-v0", gymnasium.envs.registration.EnvSpec("Counting-v0", Counting)
    )
    run = fivetribes.fit("q-learning", environment=Gymnasium(id="Counting-v0"), episodes=200)
    assert (run.model.steps, run.summary["greedy_return"]) == (600, 18)


def test_blackjack_episodes_are_repeatable_and_keep_apart():
    world = World(Gymnasium(id="Blackjack-v1"))

    def hands(together):
        rngs = map(np.random.default_rng, range(6))
        episodes = map(world.episode, rngs)
        return [(each.state, each.act(1), each.state) for each in (list(episodes) if together else episodes)]

    assert world.states == 32 * 11 * 2 and hands(True) == hands(False) and len(set(hands(True))) > 3


@pytest.mark.parametrize(
    ("name", "message"),
    [("this:Taxi-v4", "names a module"), ("CartPole-v1", "are a Box"), ("Taxi", "Did you mean “Taxi-v4”")],
)
def test_gymnasium_refusals(name, message):
    with pytest.raises(InputError, match=message):
        World(Gymnasium(id=name))
    assert "this" not in sys.modules


def test_without_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "gymnasium", None)
    monkeypatch.setitem(sys.modules, "gymnasium.spaces", None)
    with pytest.raises(InputError, match="pip install gymnasium"):
        fivetribes.fit("sarsa", environment="gymnasium")
