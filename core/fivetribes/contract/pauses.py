"""Passing on the chances to stop that inner work offers."""

import time
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import replace
from typing import TypeVar

from fivetribes.contract.algorithm import Progress, Result, Steps

Inner = TypeVar("Inner")
Pauses = Generator[None, None, Result]  # work with chances to stop, and nothing to show

PAUSE_SECONDS = 0.03  # between chances to stop, so that Stop feels immediate
_PAUSE = Progress()


def relayed(work: Generator[Inner, None, Result], progress: Callable[[Inner], Progress]) -> Steps[Result]:
    """`work`, with each thing that it yields turned into a step."""
    with closing(work):
        while True:
            try:
                inner = next(work)
            except StopIteration as end:
                return end.value
            yield progress(inner)


def seldom(work: Generator[Inner, None, Result]) -> Pauses[Result]:
    """Pause only as often as Stop needs, so that quick work is not a step to be watched."""
    last = time.perf_counter()
    with closing(work):
        while True:
            try:
                next(work)
            except StopIteration as end:
                return end.value
            if time.perf_counter() - last > PAUSE_SECONDS:
                yield
                last = time.perf_counter()


def quietly(work: Generator[Inner, None, Result], pause: Progress = _PAUSE) -> Steps[Result]:
    """Work that has nothing to show, with `pause` as its every chance to stop. The curves get nothing."""
    return relayed(seldom(work), lambda _: replace(pause, metrics={}, quiet=True))
