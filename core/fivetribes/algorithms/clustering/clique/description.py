"""A cluster as a few boxes: the paper's minimal description in disjunctive normal form."""

import math
from collections import Counter
from collections.abc import Iterator
from itertools import product

import numpy as np

from fivetribes.algorithms.clustering.clique.grid import Grid
from fivetribes.translation import tr, tr_in

Box = tuple[tuple[int, int], ...]  # for each column, its first and last interval
MOST_DESCRIBED = 2000  # units in a cluster


def boxes_of(units: np.ndarray, touches_next: np.ndarray) -> list[Box]:
    """Boxes that cover exactly these units, largest first. None could be wider, and none could be spared."""
    cells = dict.fromkeys(map(tuple, units.tolist()))
    boxes: list[Box] = []
    covered: Counter[tuple[int, ...]] = Counter()
    for cell in cells:
        if not covered[cell]:
            box = [(at, at) for at in cell]
            for place, (first, last) in enumerate(box):  # grow along each column in turn, as far as it goes
                while first and touches_next[first - 1] and _fits(box, place, first - 1, cells):
                    first -= 1
                while touches_next[last] and _fits(box, place, last + 1, cells):
                    last += 1
                box[place] = first, last
            boxes.append(tuple(box))
            covered.update(_cells(boxes[-1]))
    needed = []
    for each in sorted(boxes, key=lambda box: math.prod(last - first + 1 for first, last in box)):
        if all(covered[cell] > 1 for cell in _cells(each)):
            covered.subtract(_cells(each))
        else:
            needed.append(each)
    return needed[::-1]


def _cells(box: Box) -> Iterator[tuple[int, ...]]:
    return product(*(range(first, last + 1) for first, last in box))


def _fits(box: list[tuple[int, int]], place: int, at: int, cells: dict[tuple[int, ...], None]) -> bool:
    return all(cell in cells for cell in _cells((*box[:place], (at, at), *box[place + 1 :])))


def described(grid: Grid, units: np.ndarray) -> list[str]:
    """A cluster's boxes in the columns' own units. A row is in the cluster if it meets any of these."""
    if len(units) > MOST_DESCRIBED:
        round_all = tuple(zip(units.min(axis=0).tolist(), units.max(axis=0).tolist(), strict=True))
        return [tr("{count:,} cells, all within {box}", count=len(units), box=_in_words(grid, round_all))]
    return [_in_words(grid, box) for box in boxes_of(units, grid.touches_next())]


def _in_words(grid: Grid, box: Box) -> str:
    return tr_in("between conditions", " and ").join(_condition(grid, first, last) for first, last in box)


def _condition(grid: Grid, first: int, last: int) -> str:
    column, low, high = grid.columns[first], float(grid.lows[first]), float(grid.highs[last])
    name, categories = grid.features[column].name, grid.features[column].categories
    if categories is not None:
        return f"{name} = {categories[int(low + 0.5)]}"
    if grid.whole[column]:
        low, high = low + 0.5, high - 0.5
        return f"{name} = {low:.0f}" if low == high else f"{low:.0f} ≤ {name} ≤ {high:.0f}"
    sign = "≤" if grid.highs[last] > grid.greatest[column] else "<"
    high, width = min(high, float(grid.greatest[column])), float(grid.highs[first]) - low
    largest = max(-grid.lows[grid.columns.searchsorted(column)], abs(grid.greatest[column]))
    digits = 3 + int(math.log10(max(10, largest / width)))  # to a hundredth of an interval or better
    return f"{low:z.{min(digits, 17)}g} ≤ {name} {sign} {high:z.{min(digits, 17)}g}"
