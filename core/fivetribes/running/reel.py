"""The moments of a fit, kept within a budget."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from sys import getsizeof
from typing import Any

import numpy as np

from fivetribes.contract.model import Model, Record
from fivetribes.running.history import Step
from fivetribes.running.stepping import Account

MOST_MOMENTS = 1000
MOST_BYTES = 128 << 20


@dataclass(frozen=True)
class Moment(Account):
    """A fit just after one of its steps."""

    number: int  # among all the steps, from 1
    model: Model | None  # the model so far
    history: Sequence[Step]  # the curves so far


class Reel:
    """Every step, or every second, fourth and so on: as many as the budget allows."""

    def __init__(self, held_anyway: Any = None) -> None:
        """Arrays that moments share with `held_anyway` cost nothing."""
        self.moments: list[Moment] = []
        self.stride = 1
        self._free = _sizes(held_anyway).keys()
        self._parts: list[dict[int, int]] = []  # of each moment
        self._counted: set[int] = set()
        self.bytes = 0

    def wants(self, number: int) -> bool:
        return (number - 1) % self.stride == 0

    def add(self, moment: Moment) -> None:
        working = moment.working and vars(moment.working)
        parts = _sizes([moment.model, working]) | {id(moment.history): getsizeof(moment.history)}
        self.moments.append(moment)
        self._parts.append(parts)
        self._count(parts)
        while len(self.moments) > MOST_MOMENTS or (self.bytes > MOST_BYTES and len(self.moments) > 1):
            self.moments, self._parts, self.stride = self.moments[::2], self._parts[::2], 2 * self.stride
            self._counted, self.bytes = set(), 0
            for parts in self._parts:
                self._count(parts)

    def _count(self, parts: dict[int, int]) -> None:
        new = parts.keys() - self._counted - self._free
        self._counted |= new
        self.bytes += sum(parts[key] for key in new)


def _sizes(value: Any) -> dict[int, int]:
    """The bytes of each array and container, by identity, so that what moments share is counted once."""
    sizes: dict[int, int] = {}
    waiting = [value]
    while waiting:
        part = waiting.pop()
        while isinstance(part, np.ndarray) and isinstance(part.base, np.ndarray):
            part = part.base  # a view keeps the whole alive
        if id(part) in sizes:
            continue
        if isinstance(part, np.ndarray):
            sizes[id(part)] = part.nbytes
        elif (inside := _inside(part)) is not None:
            plain = {key for key in map(type, inside) if issubclass(key, str | bytes | int | float)}
            sizes[id(part)] = 64 + sum(8 + getsizeof(each) for each in inside if type(each) in plain)
            waiting += [each for each in inside if type(each) not in plain]
    return sizes


def _inside(value: Any) -> Sequence[Any] | None:
    if isinstance(value, Record):
        return [getattr(value, name) for name in type(value).model_fields]
    if isinstance(value, Mapping):
        return [*value.keys(), *value.values()]
    return value if isinstance(value, tuple | list) else None


def leaves(value: Any) -> Iterator[Any]:
    """The arrays and plain values that a model is made of."""
    if (inside := _inside(value)) is None:
        yield value
    for part in inside or ():
        yield from leaves(part)


def alike(one: Any, other: Any) -> bool:
    """Whether two models, or parts of them, hold the same values. Here NaN equals NaN."""
    return all(_equal(*pair) for pair in zip_longest(leaves(one), leaves(other), fillvalue=...))


def _equal(one: Any, other: Any) -> bool:
    one, other = np.asarray(one), np.asarray(other)
    if one.shape != other.shape or one.dtype.names != other.dtype.names:
        return False
    if one.dtype.names:
        return all(_equal(one[name], other[name]) for name in one.dtype.names)
    return np.array_equal(one, other, equal_nan=one.dtype.kind == other.dtype.kind == "f")
