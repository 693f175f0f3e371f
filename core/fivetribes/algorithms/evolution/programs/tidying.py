"""Puts a newborn program into its shortest form, with constants that suit the columns' units."""

import numpy as np

from fivetribes.algorithms.evolution.programs.nodes import (
    COLUMN,
    DIVIDE,
    EXP,
    GONE,
    LOG,
    MULTIPLY,
    ONE,
    ROOT,
    SQUARE,
    SUBTRACT,
    ZERO,
    arity,
    close_up,
    is_free,
    subtree_end,
)
from fivetribes.contract.kernels import inner
from fivetribes.contract.primitives.dice import roll

OPEN = np.nan  # a scale that is still to be chosen
_LOPSIDED = 1000.0  # in a sum, a part this much smaller than the other would be lost
_LEAST_ARGUMENT, _MOST_ARGUMENT = 0.02, 60.0  # outside these, exp and sin are straight lines or wild


@inner
def _about_one(state: np.ndarray) -> float:
    return np.exp(4 * roll(state) - 2) * (1.0 if roll(state) < 0.5 else -1.0)


@inner
def tidy(
    codes: np.ndarray,
    scales: np.ndarray,
    length: int,
    typical: np.ndarray,
    roots: np.ndarray,
    sizes: np.ndarray,
    state: np.ndarray,
) -> int:
    """Gives the new length. Scales move up out of products, so that no two do the same job.

    `roots` and `sizes` are a stack of subtrees: where each begins, and its typical value before its scale.
    """
    top = -1
    for at in range(length - 1, -1, -1):
        code, root, size = codes[at], at, 1.0
        top += 1 - arity(code)
        left, right, left_size, right_size = roots[top + 1], roots[top], sizes[top + 1], sizes[top]
        if code >= ONE:
            size = typical[code - COLUMN] if code >= COLUMN else 1.0
        elif codes[right] == ONE and (code >= SQUARE or codes[left] == ONE):  # only numbers
            codes[at], codes[right], scales[at] = ONE, GONE, OPEN
            if code < SQUARE:
                codes[left] = GONE
        elif code <= SUBTRACT:
            ratio = abs(scales[left] * left_size / (scales[right] * right_size))
            if not 1 / _LOPSIDED < ratio < _LOPSIDED:
                if scales[left] != scales[left] or codes[left] == ONE:
                    left, right, left_size, right_size = right, left, right_size, left_size
                scales[left] = scales[left] if scales[left] == scales[left] else 1.0
                scales[right] = _about_one(state) * scales[left] * left_size / right_size
            if (is_free(scales[left]) or codes[left] == ONE) and (
                is_free(scales[right]) or codes[right] == ONE
            ):
                common = abs(scales[right if codes[left] == ONE else left])
                scales[at] *= common
                scales[left] /= common
                scales[right] /= common
            size = max(abs(scales[left]) * left_size, abs(scales[right]) * right_size)
        elif code <= DIVIDE:
            size = left_size * right_size if code == MULTIPLY else left_size / right_size
            scale = scales[at] * scales[left] * (scales[right] if code == MULTIPLY else 1 / scales[right])
            scales[left] = scales[right] = 1.0
            if codes[right] == ONE:
                codes[at], codes[right], root = GONE, GONE, left
            elif codes[left] == ONE and code == MULTIPLY:
                codes[at], codes[left], root = GONE, GONE, right
            scales[root] = scale
        elif code == SQUARE:
            scales[at] *= scales[right] * scales[right]
            size, scales[right] = right_size * right_size, 1.0
        elif code == ROOT:
            scales[at] *= np.sqrt(abs(scales[right]))
            size, scales[right] = np.sqrt(right_size), -1.0 if scales[right] < 0 else 1.0
        elif code == LOG:
            if scales[right] != scales[right]:
                scales[right] = abs(_about_one(state)) / right_size
        elif not _LEAST_ARGUMENT < abs(scales[right]) * right_size < _MOST_ARGUMENT:
            scales[right] = _about_one(state) * (1 if code == EXP else 2) / right_size
        roots[top], sizes[top] = root, size

    length, at = close_up(codes, scales, length), ZERO
    while at < length:  # a term has a weight, so it needs no scale; and a sum is two terms
        scales[at] = 1.0
        if codes[at] <= SUBTRACT:
            codes[at] = GONE
            at += 1
        else:
            at = subtree_end(codes, at)
    return close_up(codes, scales, length)
