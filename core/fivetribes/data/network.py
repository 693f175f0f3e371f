"""A Bayesian network of discrete variables: arrows, and a table of probabilities for each variable."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from fivetribes.contract.soundness import is_array, require, within
from fivetribes.data.origin import Origin
from fivetribes.translation import marked
from fivetribes.words import counted

MOST_VARIABLES = 10_000
MOST_STATES = 1000  # of one variable
MOST_PARENTS = 30
MOST_PROBABILITIES = 10_000_000
LISTING_KEYS = ("variable", "states", "parents")

Parents = Sequence[Sequence[int]]


@dataclass(frozen=True, eq=False)
class Network:
    """Variables and states go by their positions. Parents need not come before their children."""

    names: tuple[str, ...]
    states: tuple[tuple[str, ...], ...]
    parents: tuple[tuple[int, ...], ...]
    probabilities: np.ndarray  # float64: each variable's `table` in turn
    name: str = "network"
    notes: tuple[str, ...] = ()
    origin: Origin | None = None

    kind: ClassVar[str] = marked("network")

    def __len__(self) -> int:
        return len(self.names)

    @property
    def arrays(self) -> list[np.ndarray]:
        return [self.probabilities]

    @cached_property
    def widths(self) -> list[int]:
        """How many states each variable has."""
        return list(map(len, self.states))

    @cached_property
    def state_starts(self) -> np.ndarray:
        """Where each variable begins in a list of all the states, and where that list ends."""
        return np.cumsum([0, *self.widths], dtype=np.int64)

    @cached_property
    def families(self) -> list[tuple[int, ...]]:
        """Each variable after its parents: the axes of its table."""
        return [(*parents, child) for child, parents in enumerate(self.parents)]

    @cached_property
    def table_sizes(self) -> list[int]:
        return [math.prod(map(self.widths.__getitem__, family)) for family in self.families]

    @cached_property
    def table_starts(self) -> np.ndarray:
        return np.cumsum([0, *self.table_sizes], dtype=np.int64)

    @cached_property
    def order(self) -> list[int]:
        return parents_first(self.parents)

    def table(self, variable: int) -> np.ndarray:
        """A row for each way that its parents can be, and a column for each of its states."""
        first, end = self.table_starts[variable : variable + 2]
        return self.probabilities[first:end].reshape(-1, self.widths[variable])

    def given(self, variable: int, row: int) -> list[str]:
        """The parents' states in a row of its table. The last parent changes fastest."""
        states = []
        for parent in reversed(self.parents[variable]):
            row, state = divmod(row, self.widths[parent])
            states.append(self.states[parent][state])
        return states[::-1]

    @property
    def arrows(self) -> int:
        return sum(map(len, self.parents))

    @property
    def sizes(self) -> list[str]:
        numbers = counted(len(self.probabilities), "probability", "probabilities")
        return [counted(len(self), "variable"), counted(self.arrows, "arrow"), numbers]

    def listing(self, variable: int) -> tuple[str, str, str]:
        """In the order of LISTING_KEYS."""
        parents = (self.names[parent] for parent in self.parents[variable])
        return self.names[variable], ", ".join(self.states[variable]), ", ".join(parents)

    def summary(self) -> dict[str, Any]:
        variables = [
            {"name": name, "states": list(states), "parents": [self.names[parent] for parent in parents]}
            for name, states, parents in zip(self.names, self.states, self.parents, strict=True)
        ]
        return {"variables": variables, "arrows": self.arrows}

    def verify(self) -> None:
        count = len(self.names)
        alike = count == len(self.states) == len(self.parents) == len(set(self.names))
        named = all(0 < len(states) == len(set(states)) <= MOST_STATES for states in self.states)
        require(alike and named and 0 < count <= MOST_VARIABLES, "its variables are garbled")
        known = all(0 <= parent < count for parents in self.parents for parent in parents)
        once = all(len(set(parents)) == len(parents) <= MOST_PARENTS for parents in self.parents)
        require(known and once and len(self.order) == count, "its arrows are garbled")
        numbers = self.probabilities
        shaped = is_array(numbers, np.float64, sum(self.table_sizes)) and within(numbers, 0, 2)
        whole = shaped and all(np.abs(self.table(v).sum(axis=1) - 1).max() < 1e-6 for v in range(count))
        require(whole, "its probabilities are garbled")


def parents_first(parents: Parents) -> list[int]:
    """The variables, each after its parents. Those on or below a cycle are left out."""
    children: list[list[int]] = [[] for _ in parents]
    for child, own in enumerate(parents):
        for parent in own:
            children[parent].append(child)
    waiting = list(map(len, parents))
    order = [variable for variable, count in enumerate(waiting) if not count]
    for variable in order:
        for child in children[variable]:
            waiting[child] -= 1
            if not waiting[child]:
                order.append(child)
    return order
