"""For large tables: local polynomials at the corners of a grid, blended in between."""

import numpy as np

from fivetribes.algorithms.regression.loess.smoother import FARTHEST, Smoother
from fivetribes.contract.kernels import kernel
from fivetribes.contract.model import Record
from fivetribes.contract.soundness import finite, is_array, require, within

_FEWEST_CORNERS, _CORNERS_PER_WINDOW, _MOST_CORNERS = 1300, 60, 20_000
_ROWS_LOOKED_AT = 100_000
_EVEN_SHARE = 0.3  # of the lines, so that thin tails get some; the rest follow the rows


class Grid(Record):
    lines: tuple[np.ndarray, ...]  # rising positions along each input
    polynomials: np.ndarray  # for each of `corners(lines)`
    radii: np.ndarray  # of their windows

    @property
    def work(self) -> float:
        """For one row."""
        return 40 + 8 * len(self.lines) * 2 ** len(self.lines)

    def values(self, points: np.ndarray, beyond: np.ndarray) -> np.ndarray:
        """Both are inputs by rows."""
        cells = np.empty(points.shape, np.int64)
        for axis, line in enumerate(self.lines):
            cells[axis] = line[1:-1].searchsorted(points[axis])
        sizes, values = np.array([len(line) for line in self.lines], np.int64), np.zeros(points.shape[1])
        where = np.array(points, order="C"), np.array(beyond, order="C"), cells
        _blend(np.concatenate(self.lines), sizes, self.polynomials, self.radii, *where, values)
        return values

    def verify_for(self, smoother: Smoother) -> None:
        require(len(self.lines) == len(smoother.points), "its grid does not suit its inputs")
        corners = 1
        for line in self.lines:
            sound = line.size and is_array(line, np.float64, line.size) and (np.diff(line) > 0).all()
            require(sound and within(line, -2 * FARTHEST, 2 * FARTHEST), "its grid is garbled")
            corners *= line.size
        sized = is_array(self.polynomials, np.float64, corners, smoother.terms)
        sized = sized and is_array(self.radii, np.float64, corners)
        require(
            sized and finite(self.polynomials) and within(self.radii, 1e-101, np.inf), "its grid is garbled"
        )


def lines_for(smoother: Smoother) -> tuple[np.ndarray, ...]:
    """An input with few values gets a line at each, and leaves more lines for the others."""
    room = min(max(_FEWEST_CORNERS, _CORNERS_PER_WINDOW / smoother.span), _MOST_CORNERS)
    stride = 1 + len(smoother.y) // _ROWS_LOOKED_AT
    seen = [
        np.unique(np.append(x[::stride], [x.min(), x.max()]), return_counts=True) for x in smoother.points
    ]
    lines = {}
    for done, axis in enumerate(sorted(range(len(seen)), key=lambda axis: len(seen[axis][0]))):
        (values, counts), size = seen[axis], round(room ** (1 / (len(seen) - done)))
        if len(values) > size:
            shares = (counts.cumsum() - counts / 2) / counts.sum()
            mixed = (1 - _EVEN_SHARE) * shares + _EVEN_SHARE * (values - values[0]) / np.ptp(values)
            values = np.unique(np.interp(np.linspace(mixed[0], mixed[-1], size), mixed, values))
        lines[axis], room = values, room / len(values)
    return tuple(lines[axis] for axis in range(len(seen)))


def corners(lines: tuple[np.ndarray, ...]) -> np.ndarray:
    """Rows by inputs, with the first input changing slowest."""
    return np.stack(np.meshgrid(*lines, indexing="ij"), axis=-1).reshape(-1, len(lines))


@kernel
def _blend(
    lines: np.ndarray,
    sizes: np.ndarray,
    polynomials: np.ndarray,
    radii: np.ndarray,
    points: np.ndarray,
    beyond: np.ndarray,
    cells: np.ndarray,
    values: np.ndarray,
) -> None:
    """Each corner of a row's cell gives its own polynomial's value at the row, and counts by nearness.

    In a thin tail a cell is wider than the windows at its dense end, so those corners count for little.
    """
    inputs, terms = len(sizes), polynomials.shape[1]
    offsets = np.empty(inputs)
    for row in range(len(values)):
        total = 0.0
        for corner in range(1 << inputs):
            share, square, position, start = 1.0, 0.0, 0, 0
            for axis in range(inputs):
                low, upper = cells[axis, row], (corner >> axis) & 1
                high = min(low + 1, sizes[axis] - 1)
                width = lines[start + high] - lines[start + low]
                along = (points[axis, row] - lines[start + low]) / width if high > low else 0.0
                line = high if upper else low
                share *= along if upper else 1 - along
                offsets[axis] = points[axis, row] - lines[start + line]
                square += offsets[axis] ** 2
                position, start = position * sizes[axis] + line, start + sizes[axis]
            value, term = polynomials[position, 0], 1 + inputs
            for a in range(inputs):
                value += polynomials[position, 1 + a] * (offsets[a] + beyond[a, row])
                for b in range(a + 1 if term < terms else 0):
                    product = offsets[a] * (offsets[b] + beyond[b, row]) + beyond[a, row] * offsets[b]
                    value, term = value + polynomials[position, term] * product, term + 1
            share /= (1 + min(4 * square / radii[position] ** 2, 1e12)) ** 3
            values[row], total = values[row] + share * value, total + share
        values[row] /= total
