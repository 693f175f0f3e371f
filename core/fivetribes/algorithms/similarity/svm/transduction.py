"""The state of a transductive fit: the machine so far, and its guess for each unlabelled row."""

from collections.abc import Generator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from fivetribes.algorithms.similarity.svm.examples import Examples
from fivetribes.algorithms.similarity.svm.first_guesses import in_proportion, neighbour_graph, spreading
from fivetribes.algorithms.similarity.svm.model import Machine
from fivetribes.algorithms.similarity.svm.switching import Balance, switched
from fivetribes.algorithms.similarity.svm.training import Effort, Training
from fivetribes.algorithms.similarity.svm.transductive_model import TransductiveMachine
from fivetribes.contract.algorithm import Progress, Result, Steps
from fivetribes.contract.pauses import quietly
from fivetribes.translation import marked

_MOST_LABELLED_IN_GRAPH = 5000
_SWITCHING_TOL = 0.01
_CELLS_PER_STEP = 500_000


@dataclass(eq=False)
class Transduction:
    """Classes are positions in `plain.codes` here."""

    labelled: Examples
    effort: Effort
    about: dict[str, Any]
    plain: Machine
    unlabelled: np.ndarray  # positions among the points
    chosen: np.ndarray  # those of them that have a say, as positions in `unlabelled`
    weights: np.ndarray  # of those
    class_weights: np.ndarray

    def __post_init__(self) -> None:
        self.machine, self.classes = self.plain, len(self.plain.codes)
        self.labels = np.searchsorted(self.plain.codes, self.labelled.y)
        self.guesses, self.confidence = np.full(len(self.chosen), -1), np.zeros(len(self.chosen))
        self.fits = self.switches = 0
        self._rows = self.unlabelled[self.chosen]

    def guessing_by_machine(self) -> Steps[None]:
        """Joachims' start: the plain machine's ranking, cut where the labelled rows' shares say."""
        counts = np.bincount(self.labels, self.labelled.weights)
        losses = yield from self._judging()
        self.guesses = yield from self._quietly(in_proportion(-losses, counts / counts.sum()))

    def guessing_by_neighbours(self) -> Steps[None]:
        """Labels spread between neighbours. A row that none reaches gets the plain machine's class."""
        order = np.argsort(self.labels, kind="stable")[:: len(self.labels) // _MOST_LABELLED_IN_GRAPH + 1]
        seeds = np.union1d(order, np.unique(self.labels, return_index=True)[1])
        points = self.labelled.points[np.concatenate([self.labelled.rows[seeds], self._rows])]
        losses = yield from self._judging()
        graph = yield from self._quietly(neighbour_graph(points))
        shown = 0
        for step, reached in enumerate(spreading(graph, self.labels[seeds], self.classes), 1):
            if step > shown * 5 // 4:
                shown = step
                self._take(reached)
            if step == shown or step % (1 + _CELLS_PER_STEP // reached.size) == 0:
                yield Progress(self.fits, model=self.model, stage="Spreading labels")
        self._take(reached)
        self.guesses = np.where(self.guesses < 0, losses.argmin(axis=1), self.guesses)

    def _take(self, reached: np.ndarray) -> None:
        total = reached.sum(axis=1)
        self.guesses = np.where(total > 0, reached.argmax(axis=1), -1)
        self.confidence = reached.max(axis=1) / np.where(total > 0, total, 1)

    def switching(self, cost: float, balance: Balance) -> Steps[int]:
        """Fit the guesses as if they were labels, then switch those that pay. Gives how many that was."""
        rough = self.effort._replace(tol=max(self.effort.tol, _SWITCHING_TOL), gradual=False)
        self.machine = yield from self._quietly(self._training(cost, rough, None).steps())
        new = switched(self.guesses, (yield from self._judging()), balance)
        changes = int(np.count_nonzero(new != self.guesses))
        self.guesses, self.switches, self.fits = new, self.switches + changes, self.fits + 1
        yield self._progress(
            {marked("transductive objective"): self.machine.outcome.objective, marked("switched"): changes}
        )
        return changes

    def concluding(self, cost: float, rng: np.random.Generator | None) -> Steps[TransductiveMachine]:
        """The last fit, to the full tolerance. Every unlabelled row then gets the class that it predicts."""
        machine = yield from self._quietly(
            self._training(cost, self.effort._replace(gradual=False), rng).steps()
        )
        winners, confidence = yield from self._quietly(self._answering(machine, self.unlabelled))
        return self._model(machine, machine.codes[winners], confidence)

    def model(self) -> TransductiveMachine:
        guesses, confidence = np.full(len(self.unlabelled), -1), np.zeros(len(self.unlabelled))
        guesses[self.chosen], confidence[self.chosen] = (
            np.append(self.plain.codes, -1)[self.guesses],
            self.confidence,
        )
        outcome = self.machine.outcome.model_copy(update={"ended": False})
        so_far = {"outcome": outcome, "sigmoids": self.plain.sigmoids}
        return self._model(self.machine.model_copy(update=so_far), guesses, confidence)

    def _model(self, machine: Machine, guesses: np.ndarray, confidence: np.ndarray) -> TransductiveMachine:
        record = {"plain": self.plain, "used": len(self.chosen), "switches": self.switches}
        return TransductiveMachine(**dict(machine), guesses=guesses, confidence=confidence, **record)

    def _training(self, cost: float, effort: Effort, rng: np.random.Generator | None) -> Training:
        known, y = self.labelled, self.plain.codes[self.guesses]
        guessed = {
            "rows": self._rows,
            "y": y,
            "weights": np.zeros(len(y)),  # a guess is no evidence for the probabilities
            "costs": cost * self.weights * self.class_weights[y],
        }
        both: dict[str, Any] = {name: np.append(getattr(known, name), more) for name, more in guessed.items()}
        return Training(replace(known, **both), effort, self.about, rng=rng)

    def _judging(self) -> Steps[np.ndarray]:
        """What each chosen row would cost in each class."""
        machine, losses, confidence = self.machine, [], []
        for rows in machine.blocks(len(self._rows)):
            values = yield from self._quietly(machine.valuing(self.labelled.points[self._rows[rows]]))
            losses.append(machine.duels.hinge_losses(values) * self.class_weights[machine.codes])
            confidence.append(machine.chances(values, machine.winners(values)).max(axis=1))
            if rows.start:
                yield self._progress({})
        self.confidence = np.concatenate(confidence) * (self.guesses >= 0)
        return np.concatenate(losses) * self.weights[:, None]

    def _answering(
        self, machine: Machine, rows: np.ndarray
    ) -> Generator[None, None, tuple[np.ndarray, np.ndarray]]:
        winners, confidence = np.empty(len(rows), np.int64), np.empty(len(rows))
        for part in machine.blocks(len(rows)):
            values = yield from machine.valuing(self.labelled.points[rows[part]])
            winners[part] = best = machine.winners(values)
            confidence[part] = machine.chances(values, best)[np.arange(len(best)), best]
            yield
        return winners, confidence

    def _quietly(self, work: Generator[Any, None, Result]) -> Steps[Result]:
        return quietly(work, self._progress({}))

    def _progress(self, metrics: Mapping[str, float]) -> Progress:
        return Progress(self.fits, None, metrics, self.model, "Switching labels")
