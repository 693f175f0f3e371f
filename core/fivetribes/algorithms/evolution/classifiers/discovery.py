"""New rules, by covering and by the genetic algorithm. Each is drafted in the last slot."""

import numpy as np

from fivetribes.algorithms.evolution.classifiers.nursery import Nursery
from fivetribes.algorithms.evolution.classifiers.population import COLUMN, HIGH, LOW, MOST_CONDITIONS, Rules
from fivetribes.contract.kernels import inner
from fivetribes.contract.primitives.dice import below, roll

DRAFT = -1
_OPEN_ENDED = 0.4  # the chance that a new interval has no lower bound, and that it has no upper one
_THRIFT = 0.003  # a handicap in tournaments for each condition, so that idle ones are lost
_ENTRY_ODDS = 2  # against a lone copy's entering a tournament


@inner
def cover(rules: Rules, nursery: Nursery, row: np.ndarray, message: int, strength: float) -> None:
    """Draft a rule from a few of the row's own values."""
    rules.lengths[DRAFT], rules.posts[DRAFT], rules.strength[DRAFT] = 0, message, strength
    for _ in range(2 + int(4 * roll(nursery.stream))):
        _add_condition(rules, nursery, row)


@inner
def breed(rules: Rules, nursery: Nursery, row: np.ndarray, acting: np.ndarray) -> None:
    """Draft a child of two strong rules that acted on this row. It matches the row too."""
    mother = father = _select(rules, nursery, acting)
    if roll(nursery.stream) < nursery.crossover:
        father = _select(rules, nursery, acting)
    rules.lengths[DRAFT], rules.posts[DRAFT] = 0, rules.posts[mother]
    rules.strength[DRAFT] = (rules.strength[mother] + rules.strength[father]) / 4  # half their mean

    sides = int(
        roll(nursery.stream) * 2**31
    )  # uniform crossover: a bit says which parent each column comes from
    for side, parent in enumerate((mother, father)):
        for place in range(rules.lengths[parent]):
            condition = rules.conditions[parent, place]
            if (sides >> condition[COLUMN] % 31) & 1 == side:
                _insert(rules, condition[COLUMN], condition[LOW], condition[HIGH])

    while roll(nursery.stream) < nursery.mutation:
        length, kind = rules.lengths[DRAFT], int(3 * roll(nursery.stream))
        place = below(nursery.stream, length)
        if kind == 0 or length == 0:
            _add_condition(rules, nursery, row)
        elif kind == 1:
            _drop(rules, place)
        else:
            _move_bound(rules, nursery, row, place)


@inner
def _select(rules: Rules, nursery: Nursery, acting: np.ndarray) -> int:
    """A tournament, which a rule enters more often the more copies it has."""
    best, most = acting[below(nursery.stream, len(acting))], -1.0
    for slot in acting:
        copies, merit = rules.copies[slot], rules.strength[slot] * (1 - _THRIFT * rules.lengths[slot])
        if merit > most and roll(nursery.stream) * (copies + _ENTRY_ODDS) < copies:
            best, most = slot, merit
    return best


@inner
def _add_condition(rules: Rules, nursery: Nursery, row: np.ndarray) -> None:
    column = nursery.columns[below(nursery.stream, len(nursery.columns))]
    band: int = np.int64(row[column])  # type: ignore[assignment]
    low = high = band
    last = nursery.band_counts[column] - 1
    if nursery.numeric[column] and band <= last:
        low, high, shape = (
            below(nursery.stream, band + 1),
            band + below(nursery.stream, last - band + 1),
            roll(nursery.stream),
        )
        if shape < _OPEN_ENDED and high < last:
            low = 0
        elif shape > 1 - _OPEN_ENDED and low > 0:
            high = last
    if band <= last and high - low < last:  # not a gap, and not true of every value
        _insert(rules, column, low, high)


@inner
def _move_bound(rules: Rules, nursery: Nursery, row: np.ndarray, place: int) -> None:
    condition = rules.conditions[DRAFT, place]
    column = condition[COLUMN]
    if nursery.numeric[column]:
        last = nursery.band_counts[column] - 1
        shift = (1 + int(roll(nursery.stream) ** 2 * last / 3)) * (1 if roll(nursery.stream) < 0.5 else -1)
        if condition[HIGH] == last or (condition[LOW] > 0 and roll(nursery.stream) < 0.5):
            condition[LOW] = min(max(condition[LOW] + shift, 0), row[column])
        else:
            condition[HIGH] = min(max(condition[HIGH] + shift, row[column]), last)
        if condition[HIGH] - condition[LOW] == last:
            _drop(rules, place)


@inner
def _insert(rules: Rules, column: int, low: int, high: int) -> None:
    """Unless the draft is full, or tests that column already."""
    draft, length, place = rules.conditions[DRAFT], rules.lengths[DRAFT], 0
    while place < length and draft[place, COLUMN] < column:
        place += 1
    if length < MOST_CONDITIONS and (place == length or draft[place, COLUMN] > column):
        for later in range(length, place, -1):
            for part in range(3):
                draft[later, part] = draft[later - 1, part]
        draft[place, COLUMN], draft[place, LOW], draft[place, HIGH] = column, low, high
        rules.lengths[DRAFT] += 1


@inner
def _drop(rules: Rules, place: int) -> None:
    rules.lengths[DRAFT] -= 1
    for later in range(place, rules.lengths[DRAFT]):
        for part in range(3):
            rules.conditions[DRAFT, later, part] = rules.conditions[DRAFT, later + 1, part]
