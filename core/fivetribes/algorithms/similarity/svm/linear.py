"""The same problem for a linear kernel, in time that grows only in step with the rows.

It works on w and b themselves, by the augmented Lagrangian method (Rockafellar 1976). Each round rounds off
the corner of the loss, finds the minimum of that by Newton's method, and then moves the multipliers β so that
the rounding leaves no error behind. Only rows on the margin bend the loss, so Newton's steps are cheap.
"""

from collections.abc import Iterator
from copy import copy

import numpy as np
from scipy.linalg.lapack import dposv

from fivetribes.algorithms.similarity.svm.dual import Dual, gap_and_bias
from fivetribes.algorithms.similarity.svm.linear_steps import gather, project, respond
from fivetribes.contract.pauses import Pauses

_SHARPENING = 4.0
_TRACE = 1e-11
_CELLS_PER_STEP = 8_000_000
_PRODUCTS_PER_STEP = 1_000_000_000
_WIDEST_FACTORED = 2100  # inputs; with more, conjugate gradients find the Newton step
_MOST_CONJUGATE_STEPS = 250
_MOST_LINE_STEPS = 60
_MOST_NEWTON_STEPS = 100  # in a round
_MOST_ROUNDS = 80
_SAMPLE, _FIRST_STIFFNESS = 200, 100
_SHARPEST = 1e7  # beside the targets' range; beyond it rounding errors would take over


class Newton:
    def __init__(self, points: np.ndarray, dual: Dual) -> None:
        self.points, self.dual = points, dual
        self.iterations, self.objective, self.gap = 0, 0.0, float(np.ptp(dual.targets))
        self._line, self._beta = np.zeros(points.shape[1] + 1), np.zeros(len(dual))
        self._errors = dual.targets.copy()  # t - f
        # The loss is rounded over a width of 1 / sharpness. Starting too sharp costs hundreds of steps.
        sample, width = points[dual.rows[:: len(dual) // _SAMPLE + 1]], self.gap or 1.0
        stiffness = (dual.upper - dual.lower).mean() * np.square(sample).sum(axis=1).mean()
        self._bluntest = self._sharpness = 1 / max(width, float(stiffness) / _FIRST_STIFFNESS)
        self._sharpest = _SHARPEST / width

    def solving(self, tol: float, most_iterations: int) -> Pauses[None]:
        dual, last = self.dual, self.iterations + most_iterations
        self._bent = np.empty(0, bool), np.empty(0)
        for _ in range(_MOST_ROUNDS):
            anchor, self._beta = self._beta, np.empty(len(dual))
            self._respond(anchor, self._errors, 0.0)
            for _ in range(min(_MOST_NEWTON_STEPS, last - self.iterations)):
                direction = yield from self._direction()
                changes = yield from self._projecting(dual.rows, direction)
                step = yield from self._searching(anchor, direction, changes)
                self._advance(step, direction, changes)
                yield
                if settled := max(step, 1) * abs(changes).max() < min(tol, 1 / self._sharpness) / 100:
                    break
            for edge in (dual.lower, dual.upper, 0.0):  # a trace of rounding would put a row on the margin
                np.copyto(self._beta, edge, where=abs(self._beta - edge) < _TRACE * abs(self._beta).max())
            yield
            gap, offset = gap_and_bias(self._beta, self._errors, dual.lower, dual.upper, dual.epsilon)
            self.gap = gap if settled else max(gap, tol)
            if self.gap < tol:
                self._line[-1] += offset
                self._errors -= offset
            if self.gap < tol or self.iterations >= last:
                return
            self._sharpness = min(_SHARPENING * self._sharpness, self._sharpest)

    def solution(self) -> tuple[np.ndarray, float, np.ndarray | None]:
        return self._beta.copy(), float(self._line[-1]), self._line[:-1].copy()

    def holding_out(self, held: np.ndarray, tol: float, most_iterations: int) -> Pauses[np.ndarray]:
        other = copy(self)
        other.dual, other._line, other._errors = (
            self.dual.without(held),
            self._line.copy(),
            self._errors.copy(),
        )
        other._sharpness = self._bluntest
        yield from other.solving(tol, most_iterations)
        return (self.dual.targets - other._errors)[held]

    def _respond(self, anchor: np.ndarray, changes: np.ndarray, step: float) -> tuple[float, float]:
        dual = self.dual
        limits = (dual.lower, dual.upper, dual.epsilon)
        return respond(anchor, self._errors, changes, step, *limits, self._sharpness, self._beta)

    def _advance(self, step: float, direction: np.ndarray, changes: np.ndarray) -> None:
        dual, errors = self.dual, self._errors
        self._line += step * direction
        errors -= step * changes
        loss = np.maximum(dual.upper * (errors - dual.epsilon), dual.lower * (errors + dual.epsilon))
        self.objective = float(np.square(self._line[:-1]).sum() / 2 + loss.clip(0, out=loss).sum())
        self.iterations += 1

    def _direction(self) -> Pauses[np.ndarray]:
        """Newton's step: solve (I + Σ rate × xxᵀ) d = Σ βx - w, where the first sum is over the margin."""
        dual, beta = self.dual, self._beta
        downhill = (yield from self._gathering(dual.rows, beta)) - np.append(self._line[:-1], 0)
        free, rates = (dual.lower < beta) & (beta < dual.upper) & (beta != 0), dual.upper - dual.lower
        # b is not penalised, so with no row on the margin it needs a stand-in for one.
        ridge = np.append(np.ones(len(downhill) - 1), 0.0 if free.any() else self._sharpness * rates.mean())
        if len(ridge) <= _WIDEST_FACTORED:
            curvature = self._sharpness * (yield from self._bending(free, rates))
            curvature[np.diag_indices(len(ridge))] += ridge
            _, direction, failed = dposv(curvature.T, downhill, overwrite_a=True)
            if not failed:  # as it can through rounding, with a huge C
                return direction
        rates = self._sharpness * rates[free]
        return (yield from self._conjugate_gradients(dual.rows[free], rates, ridge, downhill))

    def _bending(self, free: np.ndarray, rates: np.ndarray) -> Pauses[np.ndarray]:
        """Σ rate × xxᵀ over the margin. Where few rows have come or gone, it amends the last one."""
        width = len(self._line)
        was, total = self._bent
        if not total.size or np.count_nonzero(was != free) >= np.count_nonzero(free) / 2:
            was, total = np.zeros(len(free), bool), np.zeros((width, width))
        size = min(_PRODUCTS_PER_STEP // width, _CELLS_PER_STEP // 4) // width
        for sign, moved in ((1, np.flatnonzero(free & ~was)), (-1, np.flatnonzero(was & ~free))):
            for first in range(0, len(moved), size):
                roots = np.sqrt(rates[part := moved[first : first + size], None])
                block = np.hstack([self.points[self.dual.rows[part]] * roots, roots])
                total = total + sign * (block.T @ block)
                if len(moved) > size // 4:
                    yield
        self._bent = free, total
        return total

    def _conjugate_gradients(
        self, rows: np.ndarray, rates: np.ndarray, ridge: np.ndarray, downhill: np.ndarray
    ) -> Pauses[np.ndarray]:
        found, left, heading = np.zeros(len(downhill)), downhill.copy(), downhill.copy()
        size = first_size = (left * left).sum()
        for count in range(_MOST_CONJUGATE_STEPS):
            if size <= 1e-6 * first_size:
                break
            along = yield from self._projecting(rows, heading)
            bent = ridge * heading + (yield from self._gathering(rows, rates * along))
            step = size / (heading * bent).sum()
            found, left, earlier = found + step * heading, left - step * bent, size
            size = (left * left).sum()
            heading = left + size / earlier * heading
            if count % (1 + _CELLS_PER_STEP // (1 + len(rows) * len(ridge))) == 0:
                yield
        return found

    def _searching(self, anchor: np.ndarray, direction: np.ndarray, changes: np.ndarray) -> Pauses[float]:
        """The step at which the objective stops falling. It leaves β as it is there."""
        along, length = (self._line[:-1] * direction[:-1]).sum(), np.square(direction[:-1]).sum()
        first_slope = along - np.einsum("i,i->", self._beta, changes)
        low, high, step = 0.0, np.inf, 1.0
        for _ in range(_MOST_LINE_STEPS):
            pull, stiffness = self._respond(anchor, changes, tried := step)
            slope = along + step * length - pull
            if abs(slope) <= -first_slope / 100 or first_slope >= 0:
                break
            low, high = (step, high) if slope < 0 else (low, step)
            step -= slope / (length + stiffness) if length + stiffness else 0
            if not low < step < high:
                step = 4 * low if high == np.inf else (low + high) / 2 if low else high / 8
            if 8 * len(changes) > _CELLS_PER_STEP:
                yield
        return tried

    def _parts(self, rows: np.ndarray) -> Iterator[slice]:
        size = max(1, _CELLS_PER_STEP // len(self._line))
        return (slice(first, first + size) for first in range(0, len(rows), size))

    def _projecting(self, rows: np.ndarray, line: np.ndarray) -> Pauses[np.ndarray]:
        values = np.empty(len(rows))
        for part in self._parts(rows):
            if part.start:
                yield
            project(self.points, rows[part], line, values[part])
        return values

    def _gathering(self, rows: np.ndarray, amounts: np.ndarray) -> Pauses[np.ndarray]:
        line = np.zeros(len(self._line))
        for part in self._parts(rows):
            if part.start:
                yield
            gather(self.points, rows[part], amounts[part], line)
        return line
