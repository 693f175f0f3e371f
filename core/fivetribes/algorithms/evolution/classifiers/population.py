"""The rules, and finding those that match a row."""

from typing import NamedTuple

import numpy as np

from fivetribes.contract.kernels import entry, inner
from fivetribes.contract.primitives.bits import lowest_bit

MOST_CONDITIONS = 12
COLUMN, LOW, HIGH = range(3)  # of a condition: the first and last band that pass


class Rules(NamedTuple):
    """Each different rule has a slot. One with no copies is free."""

    conditions: np.ndarray  # slots by MOST_CONDITIONS by 3, in order of column
    lengths: np.ndarray  # how many of those are used
    posts: np.ndarray  # the action: a message, which at the last step is a class
    strength: np.ndarray  # of each copy
    copies: np.ndarray  # the numerosity
    right: np.ndarray  # how often it has bid for the right message
    wrong: np.ndarray


class Index(NamedTuple):
    """A bit for each slot, so that one AND tests a cell against 64 rules."""

    passes: np.ndarray  # for each band of each column, the rules that it does not fail
    first: np.ndarray  # each column's first band there, and then their number
    testers: np.ndarray  # how many rules test each column; on a wide table, mostly none
    alive: np.ndarray
    matched: np.ndarray  # the last row's match set, as bits
    found: np.ndarray  # and as a list of slots


def empty_rules(slots: int) -> Rules:
    lengths, posts, copies, right, wrong = np.zeros((5, slots), np.int64)
    conditions = np.zeros((slots, MOST_CONDITIONS, 3), np.int64)
    return Rules(conditions, lengths, posts, np.zeros(slots), copies, right, wrong)


def index_of(rules: Rules, band_counts: np.ndarray) -> Index:
    first, words = np.append(0, np.cumsum(band_counts + 1)), len(rules.copies) // 64 + 1
    blanks = (np.zeros(size, np.int64) for size in (len(band_counts), words, words, len(rules.copies)))
    index = Index(np.full((first[-1], words), -1, np.int64), first, *blanks)
    _enter_all(rules, index)
    return index


@entry
def _enter_all(rules: Rules, index: Index) -> None:
    for slot in range(len(rules.copies)):
        if rules.copies[slot]:
            toggle(rules, index, slot)


@inner
def toggle(rules: Rules, index: Index, slot: int) -> None:
    """Enter a rule in the index, or take it out again."""
    word, bit = slot >> 6, 1 << (slot & 63)
    index.alive[word] ^= bit
    for place in range(rules.lengths[slot]):
        column = rules.conditions[slot, place, COLUMN]
        first = index.first[column]
        index.testers[column] += 1 if index.alive[word] & bit else -1
        for band in range(first, first + rules.conditions[slot, place, LOW]):
            index.passes[band, word] ^= bit
        for band in range(first + rules.conditions[slot, place, HIGH] + 1, index.first[column + 1]):
            index.passes[band, word] ^= bit


@inner
def match(index: Index, row: np.ndarray) -> int:
    """List the rules whose conditions all hold in `found`, and give their number."""
    matched, count = index.matched, 0
    for word in range(len(matched)):
        matched[word] = index.alive[word]
    for column in range(len(row)):
        if index.testers[column]:
            passing = index.passes[index.first[column] + row[column]]
            for word in range(len(matched)):
                matched[word] &= passing[word]
    for word in range(len(matched)):
        bits = matched[word]
        while bits:
            index.found[count] = 64 * word + lowest_bit(bits)
            bits &= bits - 1
            count += 1
    return count


@inner
def includes(rules: Rules, wide: int, narrow: int) -> bool:
    """Whether the one matches every row that the other does."""
    outer, within, at = rules.conditions[wide], rules.conditions[narrow], 0
    for place in range(rules.lengths[wide]):
        while at < rules.lengths[narrow] and within[at, COLUMN] < outer[place, COLUMN]:
            at += 1
        if at == rules.lengths[narrow] or within[at, COLUMN] > outer[place, COLUMN]:
            return False
        if within[at, LOW] < outer[place, LOW] or within[at, HIGH] > outer[place, HIGH]:
            return False
    return True
