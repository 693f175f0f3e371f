"""How far apart two rows are: (Σ |difference|ᵖ)^(1/p), over the columns that the new row has.

Two categories differ by √2, as two standardised numbers typically do. A gap in a remembered row differs from
a value by as much as the column's known values do, in the root mean square.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fivetribes.contract.kernels import inlined
from fivetribes.contract.pauses import Pauses
from fivetribes.data.preparation.derived import blocks

MISMATCH = math.sqrt(2)
ROUNDING = 2.0**-22  # four times what one float32 operation can be out by
_LARGEST = 1e150  # of a difference, and
_LARGEST_COARSE = 1e15  # of a float32 value, so that sums of squares stay finite
_CELLS_SAMPLED, _FEWEST_SAMPLED = 4000, 15


class Ruler(NamedTuple):
    """What measuring needs to know of the remembered rows. Arrays go by column, except `shares`."""

    power: float
    unit: float  # a power of two that differences are multiplied by, which brings them near 1
    centres: np.ndarray  # taken off before rounding to float32, so that a large offset costs no digits
    categories: np.ndarray  # how many; 0 for a number
    has_gaps: np.ndarray
    means: np.ndarray  # of number columns with gaps; NaN where there is nothing but gaps
    spreads: np.ndarray  # likewise, times `unit`
    starts: np.ndarray  # where a column's categories begin in `shares`
    shares: np.ndarray


def surveying(
    columns: np.ndarray, categories: Sequence[int], weights: np.ndarray | None, power: float
) -> Pauses[Ruler]:
    counts = np.array(categories, np.int64)
    centres, unit = _middles_and_unit(columns, counts > 0)
    has_gaps, (means, spreads) = np.zeros(len(columns), bool), np.zeros((2, len(columns)))
    starts, shares = np.cumsum(counts) - counts, np.zeros(counts.sum())
    for part in blocks(range(len(columns)), columns.shape[1]):
        gaps = np.isnan(columns[part.start : part.stop])
        for column in part.start + np.flatnonzero(gaps.any(axis=1)):
            known = ~gaps[column - part.start]
            values, has_gaps[column] = columns[column, known], True
            share = np.ones(len(values)) if weights is None else weights[known]
            share /= share.sum()
            if not len(values):
                means[column] = np.nan
            elif count := counts[column]:
                shares[starts[column] :][:count] = np.bincount(values.astype(np.int64), share, count)
            else:
                means[column] = (share * values).sum()
                with np.errstate(over="ignore"):
                    away = (np.abs(values - means[column]) * unit).clip(max=_LARGEST)
                spreads[column] = np.sqrt((share * away**2).sum())
        yield
    return Ruler(power, unit, centres, counts, has_gaps, means, spreads, starts, shares)


def _middles_and_unit(columns: np.ndarray, coded: np.ndarray) -> tuple[np.ndarray, float]:
    """From the quartiles of a sample, which outliers do not move."""
    step = max(1, columns.shape[1] // max(_FEWEST_SAMPLED, _CELLS_SAMPLED // len(columns)))
    sample = np.sort(columns[:, ::step], axis=1)  # gaps go last
    last = np.maximum(np.count_nonzero(sample == sample, axis=1) - 1, 0)
    at = last[:, None] * np.arange(5) // 4
    least, low, middle, high, most = np.nan_to_num(np.take_along_axis(sample, at, axis=1)).T
    spreads = np.where(coded, 1, np.where(high > low, high / 2 - low / 2, most / 2 - least / 2))
    return middle.copy(), math.ldexp(1, -min(max(math.frexp(spreads.max())[1], -1000), 1000))


@inlined
def gap_difference(ruler: Ruler, column: int, value: float) -> float:
    """Between a value and a gap in a remembered row."""
    if math.isnan(ruler.means[column]):
        return 0.0
    if ruler.categories[column] == 0:
        return min(math.hypot((value - ruler.means[column]) * ruler.unit, ruler.spreads[column]), _LARGEST)
    share = ruler.shares[ruler.starts[column] + int(value)] if 0 <= value < ruler.categories[column] else 0.0
    return MISMATCH * ruler.unit * math.sqrt(max(1 - share, 0.0))


@inlined
def _difference(ruler: Ruler, column: int, new: float, old: float, to_gap: float) -> float:
    if math.isnan(new):
        return 0.0
    if math.isnan(old):
        return to_gap
    if ruler.categories[column]:
        return MISMATCH * ruler.unit * (new != old)
    return min(abs(new - old) * ruler.unit, _LARGEST)


@inlined
def distance(ruler: Ruler, new: np.ndarray, old: np.ndarray, to_gaps: np.ndarray) -> float:
    """Times `ruler.unit`. `to_gaps` holds the new row's `gap_difference` in each column."""
    total = squares = largest = 0.0
    if ruler.power == 2 and not len(ruler.shares):  # the usual case is quick, unless it meets a gap
        for column in range(len(new)):
            difference = (new[column] - old[column]) * ruler.unit
            squares += difference * difference
        if squares < _LARGEST:
            return math.sqrt(squares)
        squares = 0.0
    for column in range(len(new)):
        difference = _difference(ruler, column, new[column], old[column], to_gaps[column])
        total += difference
        squares += difference * difference
        largest = max(largest, difference)
    if ruler.power == 2:
        return math.sqrt(squares)
    if ruler.power == 1:
        return total
    if ruler.power == math.inf or largest == 0:
        return largest
    total = 0.0
    for column in range(len(new)):  # as shares of the largest, high powers cannot overflow
        total += (
            _difference(ruler, column, new[column], old[column], to_gaps[column]) / largest
        ) ** ruler.power
    return largest * total ** (1 / ruler.power)


@inlined
def coarse(ruler: Ruler, column: int, value: float) -> np.float32:
    """A value as the screen holds it. Categories are over `MISMATCH` apart, as boxes need."""
    if ruler.categories[column]:
        return np.float32(2 * value)
    moved = (value - ruler.centres[column]) * ruler.unit
    return np.float32(math.copysign(_LARGEST_COARSE, moved) if abs(moved) > _LARGEST_COARSE else moved)


@inlined
def doubt(ruler: Ruler) -> float:
    """More than the share by which a float32 sum over the columns can be out."""
    return ROUNDING * (len(ruler.centres) + 8)
