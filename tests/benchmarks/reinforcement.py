"""Q-learning beside a Python loop on Gymnasium. Our time includes the exact solution and the judging."""

import random
from functools import partial

import numpy as np

from benchmarks.harness import OURS, Job

PEER = "Python on Gymnasium"
RATE, DISCOUNT, EPSILON = 0.1, 0.99, 0.1


def ours(environment, steps):
    import fivetribes

    settings = {
        "learning_rate": RATE,
        "learning_rate_schedule": "constant",
        "epsilon": EPSILON,
        "initial_value": 0,
    }
    return (
        lambda: fivetribes.fit("q-learning", environment=environment, steps=steps, **settings),
        lambda run: f"greedy return {run.summary['greedy_return']:.3g}",
    )


def loop(name, steps):
    """With lists, which is the quickest that plain Python gets."""
    import gymnasium

    def work():
        game, dice = gymnasium.make(name), random.Random(0)
        actions = range(game.action_space.n)
        q = [[0.0] * len(actions) for _ in range(game.observation_space.n)]
        state, _ = game.reset(seed=0)
        for _ in range(steps):
            row, best = q[state], max(q[state])
            action = dice.choice(
                actions if dice.random() < EPSILON else [a for a in actions if row[a] == best]
            )
            state, reward, done, cut, _ = game.step(action)
            row[action] += RATE * (reward + (0 if done else DISCOUNT * max(q[state])) - row[action])
            if done or cut:
                state, _ = game.reset()
        return np.argmax(q, axis=1)

    def quality(policy):
        game, total = gymnasium.make(name, max_episode_steps=gymnasium.spec(name).max_episode_steps or 200), 0
        for seed in range(300):
            (state, _), done, cut = game.reset(seed=seed), False, False
            while not (done or cut):
                state, reward, done, cut, _ = game.step(policy[state])
                total += reward
        return f"greedy return {total / 300:.3g}"

    return work, quality


def job(title, environment, name, steps=200_000, **more):
    contenders = {OURS: partial(ours, environment, steps), PEER: partial(loop, name, steps)}
    return Job(f"Q-learning, {title}", contenders, **more)


JOBS = [
    job("cliff walking, 200k steps", "cliff-walking", "CliffWalking-v1", floors={PEER: 100}),
    job("frozen lake, 200k steps", "frozen-lake", "FrozenLake-v1", floors={PEER: 100}),
    job("cliff walking, 5k steps", "cliff-walking", "CliffWalking-v1", 5000),
    job("cliff walking, 2M steps", "cliff-walking", "CliffWalking-v1", 2_000_000),
    job("Taxi, 200k steps", "gymnasium", "Taxi-v4"),
]
