"""How a program is held while it evolves.

A program is a weighted sum of terms. Each term is a tree in prefix order, and they lie end to end. Every node
has a code, and a scale that multiplies its value; a scale other than ±1 is a constant that can be fitted.
"""

from typing import Any, NamedTuple, Self

import numpy as np

from fivetribes.contract.kernels import inlined

# ONE is a leaf, and so with its scale any number. Column c has the code COLUMN + c.
ADD, SUBTRACT, MULTIPLY, DIVIDE, SQUARE, ROOT, EXP, LOG, SIN, COS, ONE, COLUMN = range(12)
GONE = -1  # a node that is about to be removed
MOST_TERMS = 24
ZERO: Any = np.int64(0)  # a plain 0 as an argument would have the kernel compiled once more, just for 0
EXACT = 1e-20  # an error that is only rounding


class Programs(NamedTuple):
    """A row for each program."""

    codes: np.ndarray
    scales: np.ndarray
    weights: np.ndarray  # of the terms
    lengths: np.ndarray
    costs: np.ndarray  # about the nodes of the formula when it is written out
    errors: np.ndarray  # the share of the target's variance that is left, with allowances for overfitting

    @classmethod
    def blank(cls, count: int, room: int) -> Self:
        nodes, whole = (count, room), np.zeros(count, np.int64)
        weights, errors = np.zeros((count, MOST_TERMS)), np.full(count, np.inf)
        return cls(np.zeros(nodes, np.int32), np.ones(nodes), weights, whole, whole.copy(), errors)

    def take(self, which: np.ndarray | slice) -> "Programs":
        return Programs(*(part[which] for part in self))

    def put(self, where: np.ndarray | slice, others: "Programs") -> None:
        for part, other in zip(self, others, strict=True):
            part[where] = other


@inlined
def arity(code: int) -> int:
    return 2 if code < SQUARE else 1 if code < ONE else 0


@inlined
def subtree_end(codes: np.ndarray, at: int) -> int:
    wanted = 1
    while wanted:
        wanted += arity(codes[at]) - 1
        at += 1
    return at


@inlined
def is_free(scale: float) -> bool:
    return abs(scale) != 1


@inlined
def term_cost(codes: np.ndarray, scales: np.ndarray, start: int, end: int) -> int:
    """Its nodes, with two for its weight and for each scale. Functions that can bend to fit count more."""
    cost = 2 + end - start
    for at in range(start, end):
        cost += (EXP <= codes[at] <= COS) + (SIN <= codes[at] <= COS)
        cost += is_free(scales[at]) * (1 if codes[at] == ONE else 2)
    return cost


@inlined
def close_up(codes: np.ndarray, scales: np.ndarray, length: int) -> int:
    """Remove the nodes that are GONE, and give the new length."""
    kept = 0
    for at in range(length):
        codes[kept], scales[kept] = codes[at], scales[at]
        kept += codes[at] != GONE
    return kept
