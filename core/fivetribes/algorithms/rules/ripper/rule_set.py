"""The rules for one class, with running totals of what they cover."""

from typing import NamedTuple

import numpy as np

from fivetribes.algorithms.rules.ripper.conditions import follow, weigh
from fivetribes.algorithms.rules.ripper.examples import Examples
from fivetribes.algorithms.rules.ripper.growing import Rule
from fivetribes.algorithms.rules.ripper.length import exception_bits, rule_bits, unbiased_bits
from fivetribes.contract.kernels import kernel

_NO_TOTALS = np.empty((0, 2))


class Entry(NamedTuple):
    rule: Rule
    rows: np.ndarray  # all that it covers, whether or not other rules do
    bits: float
    number: int


class RuleSet:
    """`rows` are those that the rules of rarer classes left."""

    def __init__(self, examples: Examples, rows: np.ndarray, y: np.ndarray, outcome: int) -> None:
        self.examples, self.rows, self.outcome = examples, rows, outcome
        self.positive = (y == outcome).view(np.uint8)
        self.entries: list[Entry] = []
        self._all = weigh(rows, self.positive, examples.weights)
        self._p = self._n = 0.0  # covered
        self._hits, self._owners = np.zeros((2, len(y)), np.int32)
        self._alone = np.zeros((8, 2))  # by a rule's number: the negative and positive weight only it covers
        self._numbered = 0

    def __len__(self) -> int:
        return len(self.entries)

    @property
    def positives_left(self) -> float:
        return self._all[0] - self._p

    @property
    def weight_left(self) -> float:
        return sum(self._all) - self._p - self._n

    def uncovered(self) -> np.ndarray:
        return _unhit(self.rows, self._hits)

    def entry(self, rule: Rule) -> Entry:
        columns, weights = self.examples.columns, self.examples.weights
        rows = follow(columns, rule.conditions, self.rows, self.positive, weights, _NO_TOTALS).copy()
        self._numbered += 1
        if self._numbered == len(self._alone):
            self._alone = np.concatenate([self._alone, np.zeros_like(self._alone)])
        return Entry(rule, rows, rule_bits(rule.kept, self.examples.conditions), self._numbered)

    def insert(self, place: int, entry: Entry) -> None:
        self.entries.insert(place, entry)
        self._count(entry, 1)

    def pop(self, place: int) -> Entry:
        self._count(self.entries[place], -1)
        return self.entries.pop(place)

    def bits(self) -> float:
        return sum(entry.bits for entry in self.entries) + self._exception_bits(self._p, self._n)

    def compress(self) -> list[tuple[int, Entry]]:
        """From the last rule to the first, delete each that does not pay for itself. Gives those deleted."""
        deleted, now = [], self._exception_bits(self._p, self._n)
        for place in reversed(range(len(self))):
            n, p = self._alone[self.entries[place].number].tolist()
            without = self._exception_bits(self._p - p, self._n - n)
            if p <= n or without <= now + self.entries[place].bits:
                deleted.append((place, self.pop(place)))
                now = without
        return deleted

    def beats_no_rules(self) -> bool:
        """Not by Quinlan's coding: it overcharges no rules, whose errors are all on one side."""
        sent = sum(entry.bits for entry in self.entries) + unbiased_bits(self._p + self._n, self._n)
        sent += unbiased_bits(self.weight_left, self.positives_left)
        return sent < unbiased_bits(sum(self._all), self._all[0])

    def bits_with(self, place: int, entry: Entry) -> float:
        """The length if this rule were put in and the set compressed. The set is left as it was."""
        self.insert(place, entry)
        deleted = self.compress()
        bits = self.bits()
        for each in reversed(deleted):
            self.insert(*each)
        self.pop(place)
        return bits

    def _exception_bits(self, p: float, n: float) -> float:
        return exception_bits(p + n, sum(self._all) - p - n, n, self._all[0] - p)

    def _count(self, entry: Entry, change: int) -> None:
        weights = self.examples.weights
        p, n = _mark(
            entry.rows, entry.number, change, self.positive, weights, self._hits, self._owners, self._alone
        )
        self._p, self._n = self._p + p, self._n + n


@kernel
def _unhit(rows: np.ndarray, hits: np.ndarray) -> np.ndarray:
    found, count = np.empty(len(rows), np.uint32), 0
    for row in rows:
        found[count] = row
        count += hits[row] == 0
    return found[:count]


@kernel
def _mark(
    rows: np.ndarray,
    number: int,
    change: int,
    positive: np.ndarray,
    weights: np.ndarray,
    hits: np.ndarray,
    owners: np.ndarray,
    alone: np.ndarray,
) -> tuple[float, float]:
    """Add or remove a rule, and give the change in the positive and negative weight covered.

    `owners` is the exclusive-or of the numbers of a row's rules, so it names the rule where there is one.
    """
    p = total = 0.0
    for row in rows:
        others, weight = hits[row] - (change < 0), change * weights[row]
        if others == 0:
            alone[number, positive[row]] += weight
            p, total = p + weight * positive[row], total + weight
        elif others == 1:
            alone[owners[row] ^ (number if change < 0 else 0), positive[row]] -= weight
        hits[row] += change
        owners[row] ^= number
    return p, total - p
