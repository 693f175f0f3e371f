"""Itemsets and rules as arrays. Python objects are made only for the ones that are read."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple, get_args

import numpy as np

from fivetribes.contract.model import Record
from fivetribes.contract.soundness import are_lists, chains_end, require, within
from fivetribes.errors import unknown_name

Measure = Literal["support", "confidence", "lift", "leverage", "conviction"]
MEASURES: tuple[Measure, ...] = get_args(Measure)
Which = np.ndarray | slice
EVERY = slice(None)
_BATCH = 1 << 18
_MISSHAPEN = "its itemsets or rules have arrays of the wrong shape or type"


class Itemset(NamedTuple):
    items: tuple[str, ...]  # in alphabetical order
    count: int  # type: ignore[assignment]
    support: float


class Rule(NamedTuple):
    antecedent: tuple[str, ...]
    consequent: tuple[str, ...]
    count: int  # type: ignore[assignment]
    support: float
    confidence: float
    lift: float
    leverage: float
    conviction: float

    def __str__(self) -> str:
        return f"{', '.join(self.antecedent)} → {', '.join(self.consequent)}"


class Itemsets(Record):
    """A sequence of `Itemset`, in the order found. `count` and `size` have an entry for each.

    Itemsets share their beginnings: node `n` of a forest is node `parent[n]` (-1 for none) plus `item[n]`.
    Frequent itemset `i` is node `i`. A closed or maximal one is node `node[i]` plus the items of `added`
    that end at `added_ends[i]`.
    """

    names: tuple[str, ...]  # the frequent items, commonest first
    baskets: int
    count: np.ndarray
    size: np.ndarray
    parent: np.ndarray
    item: np.ndarray
    node: np.ndarray
    added_ends: np.ndarray
    added: np.ndarray

    def verify(self) -> None:
        together = (
            (self.count, self.size),
            (self.parent, self.item),
            (self.node, self.added_ends),
            [self.added],
        )
        shaped = all(are_lists(np.int32, *arrays) for arrays in together)
        require(shaped and len(self) == len(self.node if len(self.node) else self.item), _MISSHAPEN)
        items = len(self.names)
        require(
            chains_end(self.parent, items)
            and all(within(each, 0, items) for each in (self.item, self.added))
            and within(self.node, 0, len(self.parent))
            and within(np.diff(self.added_ends, prepend=0), 0, items)
            and within(self.added_ends, 0, len(self.added) + 1)
            and within(self.size, 1, items + 1)
            and within(self.baskets, 0, 2**31)
            and within(self.count, 1, self.baskets + 1),
            "its itemsets have impossible items or counts",
        )

    def __len__(self) -> int:
        return len(self.count)

    def __iter__(self) -> Iterator[Itemset]:  # type: ignore[override]
        return map(self.__getitem__, range(len(self)))

    def __getitem__(self, position: int) -> Itemset:
        position = range(len(self))[position]
        count = self.count.item(position)
        return Itemset(self.named(self.members(position)), count, count / self.baskets)

    def __repr__(self) -> str:
        return f"<{len(self):,} itemsets>"

    def top(self, n: int = 10, min_size: int = 1) -> list[Itemset]:
        """The commonest itemsets of at least `min_size` items."""
        long_enough = np.flatnonzero(self.size >= min_size)
        return [self[position] for position in long_enough[highest(self.count[long_enough], n)].tolist()]

    def find(self, items: Iterable[str]) -> Itemset | None:
        """The listed itemset with exactly these items, if there is one."""
        wanted = {items} if isinstance(items, str) else set(items)
        marked = np.array([name in wanted for name in self.names], dtype=bool)
        same_size = np.flatnonzero(self.size == len(wanted))
        for first in range(0, len(same_size), _BATCH):
            batch = same_size[first : first + _BATCH]
            for position in batch[self.count_marked(batch, marked) == len(wanted)].tolist():
                return self[position]
        return None

    def members(self, position: int) -> list[int]:
        """An itemset's items, as positions in `names`."""
        members, node = [], position
        if len(self.node):
            first = self.added_ends[position - 1] if position else 0
            members, node = self.added[first : self.added_ends[position]].tolist(), self.node.item(position)
        while node >= 0:
            members.append(self.item.item(node))
            node = self.parent.item(node)
        return members

    def named(self, members: Iterable[int]) -> tuple[str, ...]:
        return tuple(sorted(self.names[item] for item in members))

    def count_marked(self, positions: np.ndarray, marked: np.ndarray) -> np.ndarray:
        """For each of these itemsets, how many of its items are true in `marked`."""
        total, rows, nodes = np.zeros(len(positions), dtype=np.int32), np.arange(len(positions)), positions
        if len(self.node) and len(positions):
            firsts, ends = np.where(positions, self.added_ends[positions - 1], 0), self.added_ends[positions]
            low = firsts.min()
            running = np.concatenate([[0], np.cumsum(marked[self.added[low : ends.max()]])])
            total += running[ends - low] - running[firsts - low]
            nodes = self.node[positions]
        while len(nodes):
            total[rows] += marked[self.item[nodes]]
            nodes = self.parent[nodes]
            rows, nodes = rows[nodes >= 0], nodes[nodes >= 0]
        return total


class Rules(Record):
    """A sequence of `Rule`, in the order found.

    Rule `r` divides the itemset `itemset[r]`. Its consequent is `item[r]`, plus the consequent of rule
    `r - back[r]` unless `back[r]` is 0.
    """

    itemsets: Itemsets
    itemset: np.ndarray
    item: np.ndarray
    back: np.ndarray
    antecedent_count: np.ndarray
    consequent_count: np.ndarray

    def verify(self) -> None:
        counts = self.antecedent_count, self.consequent_count
        require(are_lists(np.int32, self.itemset, self.item, self.back, *counts), _MISSHAPEN)
        positions = np.arange(len(self), dtype=np.int32)
        require(
            within(self.itemset, 0, len(self.itemsets))
            and within(self.item, 0, len(self.itemsets.names))
            and within(self.back, 0, positions + 1)
            and chains_end(np.where(self.back, positions - self.back, -1), len(self.itemsets.names))
            and all(within(each, 1, self.itemsets.baskets + 1) for each in counts),
            "its rules have impossible items or counts",
        )

    def __len__(self) -> int:
        return len(self.itemset)

    def __iter__(self) -> Iterator[Rule]:  # type: ignore[override]
        for first in range(0, len(self), 1024):
            yield from self.take(np.arange(first, min(first + 1024, len(self))))

    def __getitem__(self, position: int) -> Rule:
        return self.take(np.array([range(len(self))[position]]))[0]

    def __repr__(self) -> str:
        return f"<{len(self):,} rules>"

    def top(self, n: int = 10, by: Measure = "lift") -> list[Rule]:
        """The best rules by a measure."""
        return self.take(highest(self.measure(by), n))

    def take(self, positions: np.ndarray) -> list[Rule]:
        """The rules at these positions."""
        counts = self.itemsets.count[self.itemset[positions]]
        figures = (
            values.tolist() for values in (counts, *(self.measure(name, positions) for name in MEASURES))
        )
        return [
            Rule(*self.sides(rule), *row) for rule, *row in zip(positions.tolist(), *figures, strict=True)
        ]

    def sides(self, position: int) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The names in a rule's antecedent and in its consequent."""
        members, consequent = self.itemsets.members(self.itemset.item(position)), {self.item.item(position)}
        while back := self.back.item(position):
            position -= back
            consequent.add(self.item.item(position))
        return self.itemsets.named(set(members) - consequent), self.itemsets.named(consequent)

    def measure(self, name: Measure, which: Which = EVERY) -> np.ndarray:
        """A measure of every rule, or of some. Each is one division of exact whole numbers."""
        if name not in MEASURES:
            raise unknown_name("measure", name, MEASURES)
        baskets, both = self.itemsets.baskets, self.itemsets.count[self.itemset[which]].astype(np.int64)
        if name == "support":
            return both / baskets
        antecedent = self.antecedent_count[which].astype(np.int64)
        if name == "confidence":
            return both / antecedent
        consequent = self.consequent_count[which]
        if name == "lift":
            return both * baskets / (antecedent * consequent)
        if name == "leverage":
            return (both * baskets - antecedent * consequent) / baskets**2
        wrong = (antecedent - both) * baskets
        never_wrong = np.full(len(both), np.inf)
        return np.divide(antecedent * (baskets - consequent), wrong, out=never_wrong, where=wrong > 0)

    def count_marked(self, positions: np.ndarray, marked: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each of these rules, how many items of its antecedent and of its consequent are marked."""
        consequent, rows, rules = (
            np.zeros(len(positions), dtype=np.int32),
            np.arange(len(positions)),
            positions,
        )
        while len(rules):
            consequent[rows] += marked[self.item[rules]]
            back = self.back[rules]
            rows, rules = rows[back > 0], (rules - back)[back > 0]
        itemsets = self.itemset[positions]
        changes = np.diff(itemsets, prepend=-1) != 0  # neighbouring rules mostly share an itemset
        whole = self.itemsets.count_marked(itemsets[changes], marked)[np.cumsum(changes) - 1]
        return whole - consequent, consequent


def highest(values: np.ndarray, n: int) -> np.ndarray:
    """The positions of the `n` highest values, from the highest. Equal values keep their order."""
    if n <= 0:
        return np.empty(0, dtype=np.int64)
    if n >= len(values):
        return np.argsort(-values, kind="stable")
    least = np.partition(values, -n)[-n]
    above = np.flatnonzero(values > least)
    tied = np.flatnonzero(values == least)[: n - len(above)]
    return np.concatenate([above[np.argsort(-values[above], kind="stable")], tied])
