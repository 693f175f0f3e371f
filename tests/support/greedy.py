"""A computer whose memory is only a figure, and a plugin that uses it up."""

import weakref
from dataclasses import dataclass, field

import numpy as np

from fivetribes import Classifier, Field, Plugin, Progress, hookimpl
from fivetribes.contract import memory


@dataclass
class Computer:
    size: float = 4e9
    held: weakref.WeakSet = field(default_factory=weakref.WeakSet)

    def used(self):
        return sum(piece.size for piece in self.held)

    def take(self, size):
        """The memory comes back when nothing refers to the piece."""
        assert self.used() + size <= self.size, "the system would have killed the program"
        self.held.add(piece := Piece(size))
        return piece


@dataclass(eq=False)
class Piece:
    size: float


def pretend(monkeypatch, size=4e9):
    computer = Computer(size)
    monkeypatch.setattr(Greedy, "computer", computer, raising=False)
    monkeypatch.setattr(memory, "used_memory", computer.used)
    monkeypatch.setattr(memory, "free_memory", lambda: computer.size - computer.used())
    monkeypatch.setattr(memory, "_SECONDS_BETWEEN_LOOKS", 0)
    return computer


class Greedy(Classifier):
    way: str = Field("grows", description="How it runs out: it grows, asks or grabs.")

    def fit(self, data, rng):
        pieces = [self.computer.take(1e8)]
        if self.way == "asks":
            memory.require_memory(1e12, "Being greedy", "Want less.")
        if self.way == "grabs":
            np.empty(2**62, np.uint8)
        while True:
            yield Progress()
            pieces.append(self.computer.take(1e8))


@hookimpl
def fivetribes_plugins():
    return [Plugin("acme.greedy", "Greedy", ["classification"], Greedy)]
