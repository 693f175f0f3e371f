"""Each number column's own origin, unit and precision, so that the user's units change nothing."""

from typing import NamedTuple

import numpy as np

from fivetribes.contract.pauses import Pauses
from fivetribes.data.preparation.derived import blocks

_FEWEST_ROWS, _ROWS_LOOKED_AT, _CELLS_LOOKED_AT = 200, 2000, 1_000_000
_LONGEST_STEP = 8  # times the median one


class Rulers(NamedTuple):
    origins: np.ndarray  # a middling value
    scales: np.ndarray  # powers of two, which lose no digits, that bring a step near 1
    steps: np.ndarray  # the mean gap between neighbouring values, times the scale; 0 if there is none


def measuring(X: np.ndarray, columns: np.ndarray) -> Pauses[Rulers]:
    size = max(_FEWEST_ROWS, min(_ROWS_LOOKED_AT, _CELLS_LOOKED_AT // len(columns)))
    # Irregular strides, so that rows which repeat in a cycle are not all met at one point of it.
    spread = np.arange(size) * 0.6180339887498949 % 1 * len(X)
    rows = np.arange(len(X)) if len(X) <= size else np.sort(spread.astype(np.int64))
    found = []
    for part in blocks(columns, len(rows)):
        origins, steps = _origins_and_steps(np.asarray(X).T[np.ix_(part, rows)])
        for at in np.flatnonzero(steps == 0) if len(rows) < len(X) else ():  # other values may be rare
            column = X[:, part[at]]
            others = column[(column != origins[at]) & ~np.isnan(column)][:_ROWS_LOOKED_AT]
            origins[at : at + 1], steps[at : at + 1] = _origins_and_steps(
                np.append(others, origins[at])[None]
            )
            yield
        found.append((origins, steps))
        yield
    origins, steps = map(np.concatenate, zip(*found, strict=True))
    scales = np.ldexp(1.0, -np.frexp(steps)[1].clip(-1000, 1000))
    return Rulers(np.nan_to_num(origins), scales, steps * scales)


@np.errstate(over="ignore")
def _origins_and_steps(block: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """`block` is columns by rows."""
    values, each = np.sort(block, axis=1), np.arange(len(block))  # gaps go last
    gaps = np.diff(values, axis=1, append=np.nan).clip(max=1e306)
    # 0.1 + 0.2 and 0.3 are one value.
    gaps[gaps <= 4 * np.finfo(float).eps * np.abs(values)] = np.nan
    gaps.sort(axis=1)
    known, steps = (~np.isnan(values)).sum(axis=1), (~np.isnan(gaps)).sum(axis=1)
    usual = gaps[each, (steps - 1) // 2]
    # The jump to an outlier says nothing of precision.
    relative = np.nansum(np.minimum(gaps / usual[:, None], _LONGEST_STEP), axis=1) / steps.clip(1)
    too_wide = np.isinf(values[each, known - 1] - values[:, 0])  # to be measured from anywhere but 0
    return np.where(too_wide, 0, values[each, known // 2]), np.nan_to_num(relative * usual)
