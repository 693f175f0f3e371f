"""Random trees, subtree crossover and the mutations."""

from typing import NamedTuple

import numpy as np

from fivetribes.algorithms.evolution.programs.nodes import (
    ADD,
    COLUMN,
    DIVIDE,
    EXP,
    MOST_TERMS,
    ONE,
    ZERO,
    Programs,
    arity,
    is_free,
    subtree_end,
)
from fivetribes.algorithms.evolution.programs.tidying import OPEN, tidy
from fivetribes.contract.kernels import entry, inner
from fivetribes.contract.primitives.dice import below, roll

DEEPEST = 4  # of the first generation's trees
NURSERY_SPARE = 2 ** (DEEPEST + 1) + 2 * MOST_TERMS  # nodes, beyond those of two parents

# What happens at a node of the mother. The first four bring in a subtree: the father's, or a random one.
REPLACE, JOIN, NEW_TERM, JOIN_ALL, WRAP, WRAP_ALL, POINT, HOIST, CONSTANT, DROP_TERM = range(10)
CROSSOVERS = np.repeat([REPLACE, JOIN, NEW_TERM, JOIN_ALL], [7, 4, 6, 1])
MUTATIONS = np.repeat(np.arange(10), [5, 8, 4, 1, 4, 2, 5, 4, 3, 1])


class Alphabet(NamedTuple):
    """Codes to draw from, each as often as it should be drawn."""

    functions: np.ndarray  # in order, so those with two arguments come first
    binary: int  # how many of them those are
    columns: np.ndarray
    typical: np.ndarray  # the size of each column's values


class Nursery(NamedTuple):
    """Where a child is put together."""

    codes: np.ndarray
    scales: np.ndarray
    places: np.ndarray  # this and the next are stacks
    sizes: np.ndarray
    state: np.ndarray  # of the random numbers


@inner
def _leaf(alphabet: Alphabet, state: np.ndarray) -> int:
    return ONE if roll(state) < 0.15 else COLUMN + alphabet.columns[below(state, len(alphabet.columns))]


@inner
def _write(child: Nursery, end: int, code: int) -> int:
    child.codes[end] = code
    child.scales[end] = OPEN if roll(child.state) < (0.7 if code == ONE else 0.05) else 1.0
    return end + 1


@inner
def _copy(child: Nursery, end: int, parents: Programs, parent: int, start: int, stop: int) -> int:
    for at in range(start, stop):
        child.codes[end], child.scales[end] = parents.codes[parent, at], parents.scales[parent, at]
        end += 1
    return end


@inner
def _grow(child: Nursery, end: int, alphabet: Alphabet, depth: int, full: bool) -> int:
    """A random tree. If `full`, all its branches reach the depth; otherwise any may end sooner."""
    waiting, state = 1, child.state
    child.places[0] = depth
    while waiting:
        waiting -= 1
        left = child.places[waiting]
        if left and (full or roll(state) < 0.6):
            code = alphabet.functions[below(state, len(alphabet.functions))]
        else:
            code = _leaf(alphabet, state)
        end = _write(child, end, code)
        for _ in range(arity(code)):
            child.places[waiting] = left - 1
            waiting += 1
    return end


@inner
def _as_one_tree(child: Nursery, end: int, parents: Programs, parent: int) -> int:
    """A program's weighted terms, and perhaps a number, as a single sum."""
    if roll(child.state) < 0.4:
        end = _write(child, _write(child, end, ZERO + ADD), ZERO + ONE)
    start, term, length = ZERO, 0, parents.lengths[parent]
    while start < length:
        stop = subtree_end(parents.codes[parent], start)
        if stop < length:
            child.codes[end], child.scales[end] = ADD, 1.0
            end += 1
        root, end = end, _copy(child, end, parents, parent, start, stop)
        child.scales[root] = parents.weights[parent, term] / abs(parents.weights[parent, 0])
        start, term = stop, term + 1
    return end


@inner
def _vary(child: Nursery, parents: Programs, mother: int, father: int, alphabet: Alphabet) -> int:
    """Crossover, or with a father of -1 a mutation. Gives the child's length."""
    state, codes, length = child.state, parents.codes[mother], parents.lengths[mother]
    functions, binary = alphabet.functions, alphabet.binary
    change = MUTATIONS[below(state, len(MUTATIONS))]
    if father >= 0:
        change = CROSSOVERS[below(state, len(CROSSOVERS))]
    start, whole = below(state, length), (change == JOIN_ALL) | (change == WRAP_ALL)
    if change == NEW_TERM:
        start = length
    elif whole:
        start = ZERO
    elif change == DROP_TERM:
        within, start = start, ZERO
        while subtree_end(codes, start) <= within:
            start = subtree_end(codes, start)
    stop = length if whole or change == NEW_TERM else subtree_end(codes, start)
    end = _copy(child, ZERO, parents, mother, ZERO, start)

    joins = (change == JOIN) | (change == JOIN_ALL)
    wraps = WRAP <= change <= WRAP_ALL and binary < len(functions)
    if WRAP <= change <= WRAP_ALL and functions[binary - 1] == DIVIDE and roll(state) < 0.25:  # 1 / it
        child.codes[end], child.codes[end + 1] = DIVIDE, ONE
        child.scales[end] = child.scales[end + 1] = 1.0
        end, wraps = end + 2, False
    elif joins or wraps:
        choice = below(state, binary) if joins else binary + below(state, len(functions) - binary)
        end = _write(child, end, functions[choice])
    hers_first = roll(state) < 0.6
    for turn in range(2):
        root = end
        if turn == hers_first:
            if change <= JOIN_ALL and father < 0:
                end = _grow(child, end, alphabet, below(state, 3), roll(state) < 0.2)
            elif change <= JOIN_ALL:
                cut = below(state, parents.lengths[father])
                end = _copy(child, end, parents, father, cut, subtree_end(parents.codes[father], cut))
                if roll(state) < 0.15:  # laws often repeat a pattern with other columns
                    for at in range(root, end):
                        if child.codes[at] >= COLUMN:
                            _write(child, at, _leaf(alphabet, state))
        elif whole:
            end = _as_one_tree(child, end, parents, mother)
        elif change == HOIST:
            cut = start + below(state, stop - start)
            end = _copy(child, end, parents, mother, cut, subtree_end(codes, cut))
        elif change != REPLACE and change != NEW_TERM and change != DROP_TERM:
            end = _copy(child, end, parents, mother, start, stop)
            scale = child.scales[root]
            if change == POINT:
                ways = arity(codes[start])
                choice = below(state, binary) if ways == 2 else binary + below(state, len(functions) - binary)
                _write(child, root, functions[choice] if ways else _leaf(alphabet, state))
            elif change == CONSTANT:  # fix one, or free one
                fixed = is_free(scale) and roll(state) < 0.5
                child.scales[root] = (1.0 if scale > 0 else -1.0) if fixed else scale * (0.5 + roll(state))
            elif wraps and child.codes[root - 1] >= EXP and roll(state) < 0.6:
                child.scales[root] = OPEN
    return _copy(child, end, parents, mother, stop, length)


@entry
def breed(
    children: Programs, parents: Programs, couples: np.ndarray, alphabet: Alphabet, child: Nursery
) -> None:
    """A child for each couple. Where there is no mother it is a random tree, by ramped half-and-half."""
    for each in range(len(couples)):
        mother, father, length = couples[each, 0], couples[each, 1], ZERO
        if mother >= 0 and parents.errors[mother] < np.inf:
            father = father if father >= 0 and parents.errors[father] < np.inf else -1
            length = _vary(child, parents, mother, father, alphabet)
        depth = 1 + each // 2 % DEEPEST
        while not 0 < length <= children.codes.shape[1]:
            length, depth = _grow(child, ZERO, alphabet, depth, each % 2 == 0), depth - 1
        length = tidy(
            child.codes, child.scales, length, alphabet.typical, child.places, child.sizes, child.state
        )
        children.lengths[each] = length
        for at in range(length):
            children.codes[each, at], children.scales[each, at] = child.codes[at], child.scales[at]
