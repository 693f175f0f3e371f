"""Reingold and Tilford's tidy layout ("Tidier drawings of trees", 1981), for any number of children."""

from collections.abc import Sequence

import numpy as np

_COUSINS_APART = 1.08  # a little more than siblings, so that families stand out

# A subtree's left and right edges, deepest level first, each with an offset so that moving it costs nothing.
_Contour = tuple[list[float], float, list[float], float]


def tidy_columns(child_counts: Sequence[int]) -> np.ndarray:
    """Where each node goes, given how many children each has, in breadth-first order.

    The root is at 0, a parent is midway between its first and last child, and neighbours on a level are
    at least 1 apart. Time is linear, because joining two subtrees costs only the shorter one's height.
    """
    columns = _packed(child_counts, mirrored=False)
    if max(child_counts) > 2:
        # Packing pushes a small subtree between two large ones to one side; the mean of both ways centres it.
        columns = (columns - _packed(child_counts, mirrored=True)) / 2
    return columns


def _packed(child_counts: Sequence[int], mirrored: bool) -> np.ndarray:
    columns = [0.0] * len(child_counts)  # at first, relative to the parent
    contours: dict[int, _Contour] = {}
    end = len(child_counts)
    for node in reversed(range(len(child_counts))):
        if not child_counts[node]:
            continue
        family = range(end - child_counts[node], end)
        end = family.start
        if mirrored:
            family = family[::-1]
        joined = contours.pop(family[0], _leaf())
        for child in family[1:]:
            columns[child], joined = _join(joined, contours.pop(child, _leaf()))
        middle = columns[family[-1]] / 2
        for child in family:
            columns[child] -= middle
        left, left_offset, right, right_offset = joined
        left.append(middle - left_offset)
        right.append(middle - right_offset)
        contours[node] = (left, left_offset - middle, right, right_offset - middle)
    child = 1
    for node, count in enumerate(child_counts):
        for _ in range(count):
            columns[child] += columns[node]
            child += 1
    return np.array(columns)


def _leaf() -> _Contour:
    return [0.0], 0.0, [0.0], 0.0


def _join(first: _Contour, second: _Contour) -> tuple[float, _Contour]:
    """Put `second` as close to the right of `first` as it fits. Gives its shift, and the pair's contour."""
    left, left_offset, near, near_offset = first
    facing, facing_offset, right, right_offset = second
    shared = range(-min(len(near), len(facing)), 0)
    overlap = near[-1] - facing[-1] + 1
    for level in shared[:-1]:
        overlap = max(overlap, near[level] - facing[level] + _COUSINS_APART)
    shift = overlap + near_offset - facing_offset
    facing_offset += shift
    right_offset += shift
    if len(facing) > len(left):  # the deeper subtree shows below the other, on both sides
        for level in shared:
            facing[level] = left[level] + left_offset - facing_offset
        left, left_offset = facing, facing_offset
    elif len(near) > len(right):
        for level in shared:
            near[level] = right[level] + right_offset - near_offset
        right, right_offset = near, near_offset
    return shift, (left, left_offset, right, right_offset)
