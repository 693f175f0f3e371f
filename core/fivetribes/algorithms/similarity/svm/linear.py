"""The same problem for a linear kernel, in time that grows only in step with the rows.

It works on w and b themselves, by the augmented Lagrangian method (Rockafellar 1976). Each round rounds off
the corner of the loss, finds the minimum of that by Newton's method, and then moves the multipliers β so that
the rounding leaves no error behind. Only rows on the margin bend the loss, so Newton's steps are cheap.
"""

from collections.abc import Iterator
from copy import copy

import numpy as np

from fivetribes.algorithms.similarity.svm.dual import Dual, gap_and_bias
from fivetribes.algorithms.similarity.svm.linear_steps import gather, project, respond
from fivetribes.contract.pauses import Pauses

_SHARPENING = 4.0
_CELLS_PER_STEP = 8_000_000
_PRODUCTS_PER_STEP = 400_000_000
_WIDEST_FACTORED = 600  # inputs; with more, conjugate gradients find the Newton step
_MOST_CONJUGATE_STEPS = 250
_MOST_LINE_STEPS = 60
_MOST_NEWTON_STEPS = 100  # in a round
_MOST_ROUNDS = 40
_SHARPEST = 1e7  # beside the first round; beyond it rounding errors would take over


class Newton:
    def __init__(self, points: np.ndarray, dual: Dual) -> None:
        self.points, self.dual = points, dual
        self.iterations, self.objective, self.gap = 0, 0.0, float(np.ptp(dual.targets))
        self._line, self._beta = np.zeros(points.shape[1] + 1), np.zeros(len(dual))
        self._errors = dual.targets.copy()  # t - f
        self._bluntest = self._sharpness = 1 / (self.gap or 1.0)

    def solving(self, tol: float, most_iterations: int) -> Pauses[None]:
        dual, last = self.dual, self.iterations + most_iterations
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
            gap, offset = gap_and_bias(self._beta, self._errors, dual.lower, dual.upper, dual.epsilon)
            self.gap = gap if settled else max(gap, tol)
            if self.gap < tol:
                self._line[-1] += offset
                self._errors -= offset
            if self.gap < tol or self.iterations >= last:
                return
            self._sharpness = min(_SHARPENING * self._sharpness, _SHARPEST * self._bluntest)

    def solution(self) -> tuple[np.ndarray, float, np.ndarray | None]:
        return self._beta.copy(), float(self._line[-1]), self._line[:-1].copy()

    def holding_out(self, held: np.ndarray, tol: float, most_iterations: int) -> Pauses[np.ndarray]:
        other = copy(self)
        other.dual, other._line, other._errors = (
            self.dual.without(held),
            self._line.copy(),
            self._errors.copy(),
        )
        other._sharpness = min(self._sharpness, 1 / tol)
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
        free = np.flatnonzero((dual.lower < beta) & (beta < dual.upper) & (beta != 0))
        rows, rates = dual.rows[free], self._sharpness * (dual.upper[free] - dual.lower[free])
        ridge = np.append(np.ones(len(downhill) - 1), 0.0 if len(free) else 1.0)  # b is not penalised
        if len(downhill) > _WIDEST_FACTORED:
            return (yield from self._conjugate_gradients(rows, rates, ridge, downhill))
        curvature, size = (
            np.diag(ridge),
            min(_PRODUCTS_PER_STEP // len(ridge), _CELLS_PER_STEP // 4) // len(ridge),
        )
        for first in range(0, len(rows), size):
            roots = np.sqrt(rates[first : first + size, None])
            block = np.hstack([self.points[rows[first : first + size]] * roots, roots])
            curvature += block.T @ block
            if len(rows) > size:
                yield
        curvature[np.diag_indices(len(ridge))] *= 1 + 1e-13  # rounding could leave it singular
        return np.linalg.solve(curvature, downhill)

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
