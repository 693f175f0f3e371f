"""Solves every pair of classes, or the one problem of a number, and builds the machine so far."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import numpy as np

from fivetribes.algorithms.similarity.svm.calibration import UNCALIBRATED, calibrating
from fivetribes.algorithms.similarity.svm.dual import Dual, Solver
from fivetribes.algorithms.similarity.svm.duels import duels_of
from fivetribes.algorithms.similarity.svm.examples import Examples
from fivetribes.algorithms.similarity.svm.linear import Newton
from fivetribes.algorithms.similarity.svm.model import Machine, Outcome
from fivetribes.algorithms.similarity.svm.smo import SMO
from fivetribes.contract.algorithm import Progress, Steps
from fivetribes.contract.pauses import Pauses, seldom
from fivetribes.contract.threads import parallel_map, thread_count
from fivetribes.translation import marked

_MOST_ITERATIONS = {"smo": 10_000_000, "linear": 2000}  # for each pair, where the user sets no limit
_CELLS_TOGETHER = 4_000_000  # small pairs advance side by side, so that the whole picture forms at once
_MOST_TOGETHER = 64
_WORTH_THREADS = 50_000  # cells in a pair
_ROWS_PER_STEP = 200_000


class Effort(NamedTuple):
    solver: Literal["smo", "linear"]
    tol: float
    max_iter: int | None
    cache_bytes: float
    gradual: bool = True


class _Answer(NamedTuple):
    support: np.ndarray  # positions among the examples
    beta: np.ndarray
    bias: float
    weights: np.ndarray | None


@dataclass(eq=False)
class Training:
    examples: Examples
    effort: Effort
    about: dict[str, Any]  # the machine's fields that learning does not change
    epsilon: float = 0.0
    rng: np.random.Generator | None = None  # for calibration; without it there are no probabilities
    _solving: dict[int, tuple[np.ndarray, Solver]] = field(default_factory=dict)
    _answers: dict[int, _Answer] = field(default_factory=dict)

    def __post_init__(self) -> None:
        y = self.examples.y
        classify = bool(self.about["target"].categories)
        self._codes = np.flatnonzero(np.bincount(y)) if classify else np.empty(0, np.int64)
        self._members = [np.flatnonzero(y == code) for code in self._codes]
        self._pairs = duels_of(len(self._codes)).pairs if classify else np.zeros((1, 2), int)
        self._figures = np.zeros((len(self._pairs), 3))  # iterations, objective and gap
        self._sigmoids = np.tile(UNCALIBRATED, (len(self._pairs), 1))
        self._seed = int(self.rng.integers(2**63)) if self.rng else None

    def steps(self) -> Steps[Machine]:
        shown = None
        for group, threaded in self._groups():
            jobs = [self._learning(pair, self.effort.cache_bytes / len(group)) for pair in group]
            while jobs:
                ended = parallel_map(_advance, jobs) if threaded else [_advance(job) for job in jobs]
                jobs = [job for job, over in zip(jobs, ended, strict=True) if not over]
                outcome = self._outcome(False)
                metrics = {marked("objective"): outcome.objective, marked("optimality gap"): outcome.gap}
                fresh, shown = outcome != shown, outcome
                yield Progress(outcome.iterations, None, metrics if fresh else {}, self.machine, "Optimising")
        return self.machine(ended=True)

    def _groups(self) -> Iterator[tuple[range, bool]]:
        rows = len(self.examples.rows) * 2 // max(2, len(self._codes))
        cells = rows * (width := self.examples.points.shape[1])
        cached = self.effort.cache_bytes // (4 * rows**2 if self.effort.solver == "smo" else 24 * width**2)
        size = max(thread_count(), int(min(_CELLS_TOGETHER // cells, cached, _MOST_TOGETHER)))
        for first in range(0, len(self._pairs), size):
            yield range(first, min(first + size, len(self._pairs))), cells > _WORTH_THREADS

    def _learning(self, pair: int, cache_bytes: float) -> Pauses[None]:
        examples, effort = self.examples, self.effort
        members, dual = self._dual(pair)
        if len(members) > _ROWS_PER_STEP:
            yield
        solver: Solver
        if effort.solver == "linear":
            solver = Newton(examples.points, dual)
        else:
            solver = SMO(examples.space, examples.points, dual, cache_bytes, effort.gradual)
        self._solving[pair] = members, solver
        most_iterations = effort.max_iter or _MOST_ITERATIONS[effort.solver]
        for _ in solver.solving(effort.tol, most_iterations):
            self._figures[pair] = solver.iterations, solver.objective, solver.gap
            yield
        self._figures[pair] = solver.iterations, solver.objective, solver.gap
        self._answers[pair] = _answer(*self._solving.pop(pair))
        if self._seed is not None:
            yield
            rng, refit = (
                np.random.default_rng([self._seed, pair]),
                min(most_iterations, solver.iterations + 1000),
            )
            work = calibrating(solver, examples.weights[members], len(self._codes) - 1, refit, rng)
            self._sigmoids[pair] = yield from seldom(work)

    def _dual(self, pair: int) -> tuple[np.ndarray, Dual]:
        rows, costs = self.examples.rows, self.examples.costs
        if not len(self._codes):
            return np.arange(len(rows)), Dual(rows, self.examples.y, -costs, costs, self.epsilon)
        first, second = (self._members[side] for side in self._pairs[pair])
        members, signs = np.concatenate([first, second]), np.repeat([1.0, -1.0], [len(first), len(second)])
        if self.effort.solver == "linear":  # it reads the points where they lie, which is quickest in order
            order = np.argsort(rows[members])
            members, signs = members[order], signs[order]
        limits = signs * costs[members]
        return members, Dual(rows[members], signs, np.minimum(limits, 0), np.maximum(limits, 0))

    def _outcome(self, ended: bool) -> Outcome:
        iterations, objective, _ = self._figures.sum(axis=0)
        figures = {
            "iterations": int(iterations),
            "objective": objective,
            "gap": self._figures[:, 2].max(initial=0),
        }
        return Outcome(solver=self.effort.solver, tol=self.effort.tol, ended=ended, **figures)

    def machine(self, ended: bool = False) -> Machine:
        examples, linear = self.examples, self.examples.space.kernel == "linear"
        answers = self._answers | {pair: _answer(*each) for pair, each in self._solving.items()}
        largest, biases = np.zeros(len(examples.rows)), np.zeros(len(self._pairs))
        for pair, answer in answers.items():
            largest[answer.support] = np.maximum(largest[answer.support], abs(answer.beta))
            biases[pair] = answer.bias
        support = np.flatnonzero(largest)
        owners = np.searchsorted(self._codes, examples.y[support])
        rivals = len(self._codes) - 1 if len(self._codes) else 1
        coefficients = np.zeros((0 if linear else len(support), rivals))
        vectors = (
            np.zeros((len(biases), examples.points.shape[1]))
            if linear
            else examples.points[examples.rows[support]]
        )
        for pair, answer in answers.items():
            if linear:
                vectors[pair] = answer.weights
            else:
                first, second = self._pairs[pair]
                rival = np.where(answer.beta > 0, max(0, second - 1), first)
                coefficients[np.searchsorted(support, answer.support), rival] = answer.beta
        return Machine(
            **self.about,
            space=examples.space,
            outcome=self._outcome(ended),
            codes=self._codes,
            support=examples.rows[support],
            owners=owners,
            bounded=largest[support] >= examples.costs[support],
            vectors=vectors,
            coefficients=coefficients,
            biases=biases,
            sigmoids=None if self._seed is None else self._sigmoids.copy(),
        )


def _advance(job: Pauses[None]) -> bool:
    """Take one step, and say whether the job is over."""
    return next(job, True) is True


def _answer(members: np.ndarray, solver: Solver) -> _Answer:
    beta, bias, weights = solver.solution()
    support = np.flatnonzero(beta)
    return _Answer(members[support], beta[support], bias, weights)
