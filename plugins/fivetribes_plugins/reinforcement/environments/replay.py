"""Plays a policy in real time, for showing. It has its own randomness, and teaches the learner nothing."""

from typing import Any

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from fivetribes.contract.environment import Policy
from fivetribes.contract.world import World
from fivetribes.translation import tr

_MOST_STEPS = 4000
_TICKS_AT_REST = 30  # between episodes


class Replay:
    """`episode` holds the environment's own states, and `place` says how far along them the agent is."""

    def __init__(self, canvas: QWidget, milliseconds: int) -> None:
        self.episode: list[Any] = []
        self.place, self.steps_per_tick = 0.0, 1.0
        self.switch = QAction(tr("Pause replay"), canvas)
        self.switch.triggered.connect(self._switched)
        self._canvas, self._rested, self._rng = canvas, 0, np.random.default_rng(0)
        self._timer = QTimer(canvas, interval=milliseconds)
        self._timer.timeout.connect(self.tick)
        self._timer.start()

    def follow(self, world: World, policy: Policy) -> None:
        """The next episode will use this policy."""
        self._world, self._policy = world, policy
        if not self.episode:
            self.begin()

    def begin(self) -> None:
        world, rng, at_random = self._world, self._rng, getattr(self._policy, "random", False)
        situation, state = world.reset(rng)
        self.episode, self.place, self._rested = [situation], 0.0, 0
        for _ in range(min(world.step_limit, _MOST_STEPS)):
            action = rng.integers(world.actions) if at_random else self._policy.actions[state]
            situation, state, _, done = world.step(situation, int(action), rng)
            self.episode.append(situation)
            if done:
                break

    def tick(self) -> None:
        if not (self.episode and self._canvas.isVisible()):
            return
        if self.place < len(self.episode) - 1:
            self.place = min(self.place + self.steps_per_tick, len(self.episode) - 1)
            self._canvas.update()
        elif self._rested < _TICKS_AT_REST:
            self._rested += 1
        else:
            self.begin()

    def _switched(self) -> None:
        if self._timer.isActive():
            self._timer.stop()
        else:
            self._timer.start()
        self.switch.setText(tr("Pause replay") if self._timer.isActive() else tr("Replay"))
