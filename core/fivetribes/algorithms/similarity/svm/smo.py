"""Sequential minimal optimisation (Platt 1998), with the shrinking of Joachims (1999)."""

import math
from copy import copy

import numpy as np

from fivetribes.algorithms.similarity.svm.dual import Dual, gap_and_bias
from fivetribes.algorithms.similarity.svm.smo_steps import Active, Cache, narrow, optimise, set_shifts
from fivetribes.algorithms.similarity.svm.space import Space
from fivetribes.algorithms.similarity.svm.tiles import TILE, scratch
from fivetribes.contract.pauses import Pauses

_FEWEST_TO_SHRINK = 600
_SHRINK_EVERY = 500  # iterations
_WORTH_SHRINKING = 0.75  # when no more than this share of the rows would be left
_ROWS_PER_STEP = 10_000_000  # iterations times active rows
_WORK_PER_STEP = 300_000_000  # on kernel rows that were not cached
_MOST_SLOTS = 1 << 19


class SMO:
    """Raises one β and lowers another, again and again, choosing the pair that gains most."""

    def __init__(
        self, space: Space, points: np.ndarray, dual: Dual, cache_bytes: float, gradual: bool
    ) -> None:
        self.space, self.points, self.dual = space, points, dual
        self.iterations, self.objective, self.gap = 0, 0.0, 0.0
        self.gradual = gradual  # short steps at first, to be watched
        self._beta, self._residuals = np.zeros(len(dual)), dual.targets.copy()
        self._diagonal = space.with_themselves(points[dual.rows] if space.kernel != "rbf" else dual.rows)
        width = _whole_tiles(len(dual))
        self._memory = np.zeros(width * max(2, min(len(dual), int(cache_bytes / 4 / width))), np.float32)
        self._set_aside: list[tuple[np.ndarray, np.ndarray]] = []  # rows, and every β as it was then
        self._cache: Cache
        self._activate(np.arange(len(dual)))

    def solving(self, tol: float, most_iterations: int) -> Pauses[None]:
        point: np.ndarray = np.empty(self.points.shape[1], self.space.dtype)
        formula, values, began = self.space.formula, scratch(), self.iterations
        while True:
            done, rows = self.iterations - began, len(self._rows)
            steps = min(_ROWS_PER_STEP // rows, done // 3 if self.gradual else _ROWS_PER_STEP) + 1
            if rows >= _FEWEST_TO_SHRINK:
                steps = min(steps, _SHRINK_EVERY - done % _SHRINK_EVERY)
            self.iterations, gain, top, bottom = optimise(
                formula,
                self._tiles,
                self._active,
                self._cache,
                self.dual.epsilon,
                tol,
                self.iterations,
                min(self.iterations + steps, began + most_iterations),
                1 + _WORK_PER_STEP // (rows * self.space.work_per_value),
                point,
                values,
            )
            self.objective, self.gap = self.objective + gain, max(0.0, top - bottom)
            done = self.iterations - began
            if self.gap < tol or done >= most_iterations:
                if not self._set_aside:
                    return
                yield from self._restoring()
                if self.gap < tol or done >= most_iterations:
                    return
                self._shrink()
            elif done % _SHRINK_EVERY == 0:
                self._shrink()
            yield

    def solution(self) -> tuple[np.ndarray, float, np.ndarray | None]:
        beta = self._beta.copy()
        beta[self._rows] = self._active.beta
        bias = gap_and_bias(*self._active[:4], self.dual.epsilon)[1]
        if self.space.kernel != "linear":
            return beta, bias, None
        support = np.flatnonzero(beta)
        return beta, bias, np.einsum("i,ij->j", beta[support], self.points[self.dual.rows[support]])

    def holding_out(self, held: np.ndarray, tol: float, most_iterations: int) -> Pauses[np.ndarray]:
        other, before = copy(self), self._active.beta
        other.dual, other.gradual, other._set_aside = self.dual.without(held), False, []
        beta = other._beta = _balanced(before.clip(other.dual.lower, other.dual.upper))
        every = np.arange(len(beta))
        other._residuals = self._active.residuals - (yield from self._change(every, beta - before))
        other._active = other._arrays(every)
        other._shrink()
        other._cache.used[:] = other._cache.used.clip(max=1)  # earlier folds kept other clocks
        yield from other.solving(tol, most_iterations)
        self._cache = other._cache  # it has used the same memory
        return (self.dual.targets - other._active.residuals)[held] + other.solution()[1]

    def _shrink(self) -> None:
        """Set aside the rows at a bound that no partner could move just now."""
        # With the sigmoid kernel the problem is not convex, and shrinking would change the answer.
        if len(self._rows) < _FEWEST_TO_SHRINK or self.space.kernel == "sigmoid":
            return
        active = self._active
        set_shifts(active, self.dual.epsilon)
        rising, falling = active.residuals + active.rising, active.residuals + active.falling
        idle = (rising < falling.min()) & (falling > rising.max())
        if not 2 <= len(kept := np.flatnonzero(~idle)) <= _WORTH_SHRINKING * len(idle):
            return
        self._store()
        self._set_aside.append((self._rows[idle], self._beta.copy()))
        old = self._cache
        old.slots[:], old.slots[kept] = -1, np.arange(len(kept))  # now where each row goes
        self._activate(self._rows[kept])
        narrow(old, kept, self._cache)

    def _restoring(self) -> Pauses[None]:
        """Bring back the rows that were set aside, with their residuals up to date."""
        self._store()
        while self._set_aside:
            rows, then = self._set_aside.pop()
            self._residuals[rows] -= yield from self._change(rows, self._beta - then)
            yield
        self._activate(np.arange(len(self.dual)))
        self.gap = gap_and_bias(*self._active[:4], self.dual.epsilon)[0]

    def _change(self, rows: np.ndarray, change: np.ndarray) -> Pauses[np.ndarray]:
        """What a change of β adds to f at these rows."""
        moved, places = np.flatnonzero(change), self.dual.rows
        vectors = self.points[places[moved]]
        return (yield from self.space.expanding(self.points, places[rows], vectors, change[moved, None]))[
            :, 0
        ]

    def _store(self) -> None:
        self._beta[self._rows], self._residuals[self._rows] = self._active.beta, self._active.residuals

    def _arrays(self, rows: np.ndarray) -> Active:
        whole = (self._beta, self._residuals, self.dual.lower, self.dual.upper, self._diagonal)
        return Active._make([*(each[rows] for each in whole), *np.empty((2, len(rows)))])

    def _activate(self, rows: np.ndarray) -> None:
        self._rows, self._active = rows, self._arrays(rows)
        self._tiles = self.space.tiled(self.points, self.dual.rows[rows])
        width = _whole_tiles(len(rows))
        slots = max(2, min(len(rows), len(self._memory) // width, _MOST_SLOTS))
        memory = self._memory[: slots * width].reshape(slots, width)
        self._cache = Cache(memory, np.full(len(rows), -1), np.full(slots, -1), np.zeros(slots, np.int64))


def _whole_tiles(rows: int) -> int:
    return math.ceil(rows / TILE) * TILE


def _balanced(beta: np.ndarray) -> np.ndarray:
    """Make the sum zero again, by taking from as few rows as will do."""
    excess = beta.sum()
    heavy = np.flatnonzero(beta * excess > 0)
    heavy = heavy[np.argsort(-abs(beta[heavy]), kind="stable")]
    sizes = abs(beta[heavy])
    beta[heavy] -= np.sign(excess) * (abs(excess) - (sizes.cumsum() - sizes)).clip(0, sizes)
    return beta
