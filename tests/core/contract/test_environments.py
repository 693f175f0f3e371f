"""Episodes and tables, each derived from the other, and what is said of faulty environments."""

import numpy as np
import pytest

from fivetribes import Environment, InputError, Transitions, World
from fivetribes.contract.algorithm import finish
from support.challenges import Corridor, Drift, TabledCorridor


def rng():
    return np.random.default_rng(0)


def dense(tables):
    """The chance of each next state, and the mean reward, for each state and action."""
    chances = tables.probability[..., None] * (tables.next_state[..., None] == np.arange(len(tables.start)))
    return chances.sum(axis=2), (tables.probability * tables.reward).sum(axis=2)


@pytest.mark.parametrize(("slip", "error"), [(0, 0), (0.2, 0.05)])
def test_tables_that_are_found_by_stepping_match_those_written_out(slip, error):
    found = finish(World(Corridor(slip=slip)).tabulating(rng()))
    written = finish(World(TabledCorridor(slip=slip)).tabulating(rng()))
    assert found.exact == (not slip) and written.exact and (found.start == written.start).all()
    for own, other, scale in zip(dense(found), dense(written), (1, 10), strict=True):
        assert np.abs(own - other)[:-1].max() <= error * scale
    assert found.done[-1].all() and not found.reward[-1].any()  # no episode goes on from there
    assert found.next_state.flags.c_contiguous and not found.next_state.flags.writeable


def test_episodes_follow_the_tables():
    world, random = World(TabledCorridor(size=3, slip=0.25)), rng()
    episodes = [world.episode(random) for _ in range(2000)]
    assert {episode.act(1) for episode in episodes} == {-1}
    assert np.mean([episode.state for episode in episodes]) == pytest.approx(0.75, abs=0.03)


@pytest.mark.parametrize("kind", [Corridor, TabledCorridor])
def test_the_step_limit_cuts_an_episode_short_without_ending_it(kind):
    world = World(kind(size=3, step_limit=4))
    for action, expected in ((0, (4, -4, False)), (1, (2, 8, True))):
        episode = world.episode(rng())
        while not episode.over:
            episode.act(action)
        assert (episode.steps, episode.total_reward, episode.done) == expected
    with pytest.raises(InputError, match="an episode that was over"):
        episode.act(0)
    with pytest.raises(InputError, match=r"The learner chose the action -1, but .* from 0 to 1"):
        world.episode(rng()).act(-1)


def test_a_hidden_state_has_episodes_but_no_tables():
    episode = World(Drift()).episode(rng())
    while not episode.over:
        episode.act(1 - episode.state)
    assert episode.total_reward == 30
    with pytest.raises(InputError, match="Drift hides part of its state"):
        finish(World(Drift()).tabulating(rng()))


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ((6, 0, False), "gave the state 6, but the states are the whole numbers from 0 to 5"),
        ((-1, 0, False), "gave the state -1"),
        ((1.5, 0, False), "gave the state 1.5"),
        ((1, np.nan, False), "gave the reward nan"),
        ((1, 0), r"gave \(1, 0\), not \(next state, reward, done\)"),
        ((1, "much", False), "not .next state"),
        (None, "gave None"),
    ],
)
def test_a_bad_step_is_blamed_on_the_environment(given, said):
    class Odd(Corridor):
        def step(self, state, action, rng):
            return given

    with pytest.raises(InputError, match=rf"Odd\.step .*{said}"):
        World(Odd()).episode(rng()).act(0)


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"next_state": [0, 1]}, r"next_state has the shape \(2,\)"),
        ({"next_state": [[0, 1], [2, 0]]}, r"next_state\[1, 0\] is 2, but .* from 0 to 1"),
        ({"next_state": [[0, 1], [0]]}, "rows of different lengths"),
        ({"reward": [1, 2]}, r"reward has the shape \(2,\)"),
        ({"reward": [[0, np.nan], [0, 0]]}, r"reward\[0, 1\] is nan"),
        ({"probability": 0.5}, r"probability\[0, 0\] is \[0.5\], not chances that add up to 1"),
        ({"start": 2}, "start is 2, not a state from 0 to 1"),
        ({"start": [2, -1]}, "not chances that add up to 1"),
    ],
)
def test_bad_tables_are_blamed_on_the_environment(changes, said):
    class Odd(Environment):
        def transitions(self):
            return Transitions(**{"next_state": [[0, 1], [1, 0]], "reward": 1} | changes)

    with pytest.raises(InputError, match=rf"Odd\.transitions is wrong: .*{said}"):
        World(Odd())


@pytest.mark.parametrize(
    ("counts", "said"), [(5, "gave 5, not"), ((0, 2), "not"), ((10**9, 4), "the limit is")]
)
def test_bad_counts_are_refused(counts, said):
    class Odd(Corridor):
        def counts(self):
            return counts

    with pytest.raises(InputError, match=rf"Odd\.counts .*{said}"):
        World(Odd())
    with pytest.raises(InputError, match="needs counts, reset and step, or else transitions"):
        World(Environment())
