"""Scoring many settings on the same folds."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from fivetribes.contract.algorithm import Progress, Steps
from fivetribes.contract.executor import Executor
from fivetribes.contract.pauses import relayed
from fivetribes.data.dataset import Dataset
from fivetribes.data.timeline import Timeline
from fivetribes.data.tokens import Tokens
from fivetribes.errors import InputError
from fivetribes.evaluation.check import Check
from fivetribes.evaluation.checking import spread, training_score
from fivetribes.evaluation.learner import Learner, Stream
from fivetribes.evaluation.predictions import Predictions
from fivetribes.evaluation.scores import Metric
from fivetribes.evaluation.splits import Split, hold_out
from fivetribes.evaluation.tuning.knobs import Values, with_values
from fivetribes.evaluation.tuning.sharing import SharedPreparation
from fivetribes.translation import tr

MOST_FITS = 200_000


@dataclass(eq=False)
class Trial:
    """Filled in on another thread. `score` is set last, unless `problem` is."""

    values: Values
    share: float = 1.0  # of each fold's training rows
    round: int = 1  # of successive halving
    rows: int = 0  # learnt from, on average
    folds: int = 1
    seconds: float = 0.0  # for one fit, on average
    training: float = np.nan  # the score on the rows learnt from, if that was asked for
    spread: float = np.nan  # of the score, from fold to fold
    score: float = np.nan  # of all the folds' predictions, pooled
    problem: str = ""  # why these settings cannot be used

    @property
    def scored(self) -> bool:
        return not math.isnan(self.score)

    @property
    def noise(self) -> float:
        """The score's standard error; 0 with one fold."""
        return 0.0 if np.isnan(self.spread) else self.spread / self.folds**0.5

    def report(self) -> dict[str, Any]:
        if self.problem:
            return {"parameters": dict(self.values), "round": self.round, "problem": self.problem}
        figures = {name: getattr(self, name) for name in ("score", "spread", "training", "rows", "seconds")}
        known = {name: figure for name, figure in figures.items() if not np.isnan(figure)}
        return {"parameters": dict(self.values), "round": self.round, **known}


def ranked(trials: Sequence[Trial], metric: Metric) -> list[Trial]:
    """Those that have a score: the latest round first, then the best. The earlier wins a tie."""
    scored = [trial for trial in trials if trial.scored]
    fractions, powers = np.frexp([-metric.sign * trial.score for trial in scored])
    losses = np.ldexp(fractions.round(12), powers)  # so that rounding errors break no ties
    rounds = np.array([trial.round for trial in scored])
    return [scored[position] for position in np.lexsort((losses, -rounds))]


def folds_in(check: Check, rows: int) -> int:
    """Before the rows are dealt. Few groups or times may leave fewer."""
    return check.repeats * {"folds": min(check.folds, rows), "leave-one-out": rows}.get(check.method, 1)


def limit_fits(fits: int) -> None:
    if fits > MOST_FITS:
        raise InputError(
            tr(
                "That would be {fits:,} fits, and the limit is {most_fits:,}. Use fewer folds or values.",
                fits=fits,
                most_fits=MOST_FITS,
            )
        )


class _Part(NamedTuple):
    predictions: Predictions
    rows: int
    seconds: float
    training: float


@dataclass(frozen=True, eq=False)
class Bench:
    """Where trials are run: the settings that they vary, the rows, the folds and the score."""

    learner: Learner
    data: Dataset
    splits: Sequence[Split]
    metric: Metric
    with_training: bool = False
    _shared: SharedPreparation = field(default_factory=SharedPreparation, init=False)

    def trying(self, trials: Sequence[Trial], stage: str, executor: Executor) -> Steps[None]:
        """Settings that do not suit the data fail alone, unless all do."""
        folds = len(self.splits)
        limit_fits(len(trials) * folds)
        unfinished: dict[Trial, dict[int, _Part | str]] = {trial: {} for trial in trials}

        def arrived(position: int, part: _Part | str) -> None:
            parts = unfinished[trial := trials[position // folds]]
            parts[position % folds] = part
            # Whichever thread takes the parts out concludes, and their memory is freed.
            if len(parts) == folds and unfinished.pop(trial, None) is not None:
                self._conclude(trial, [parts[number] for number in range(folds)])

        fits = [(trial, number) for trial in trials for number in range(folds)]
        yield Progress(0, len(trials), stage=stage)
        yield from relayed(
            executor.mapping(self._fit, fits, arrived, stage),
            lambda done: Progress(done.step // folds, len(trials), stage=done.stage),
        )
        if not any(trial.scored for trial in trials):
            raise InputError(trials[0].problem)

    def _fit(self, which: tuple[Trial, int]) -> Steps[_Part | str]:
        """What one trial gave in one fold, or what was wrong."""
        try:
            return (yield from self._part(*which))
        except InputError as error:
            return str(error)

    def _part(self, trial: Trial, number: int) -> Steps[_Part]:
        metric, split, learner = self.metric, self.splits[number], with_values(self.learner, trial.values)

        def training() -> Steps[Dataset]:
            return split.taking(self.data, self._thinned(split, trial.share))

        fitted, rows, seconds = yield from self._shared.learning(learner, (number, trial.share), training)
        if metric.needs_probabilities and not fitted.model.has_probabilities:
            raise InputError(
                tr("{title} needs probabilities, which this model does not give.", title=metric.title)
            )
        predictions = yield from fitted.predicting(self.data.take(split.held), metric.needs_probabilities)
        own = np.nan
        if self.with_training:
            own = yield from training_score(fitted, (yield from training()), metric)
        return _Part(predictions, rows, seconds, own)

    def _conclude(self, trial: Trial, outcomes: list[_Part | str]) -> None:
        parts = [part for part in outcomes if isinstance(part, _Part)]
        if len(parts) < len(outcomes):
            trial.problem = next(problem for problem in outcomes if isinstance(problem, str))
            return
        rows, trial.seconds, trial.training = np.mean([part[1:] for part in parts], axis=0).tolist()
        trial.rows, trial.folds = round(rows), len(parts)
        trial.spread = spread([self.metric.measure(part.predictions) for part in parts])
        trial.score = self.metric.measure(Predictions.joined([part.predictions for part in parts]))
        if not trial.scored:
            trial.problem = tr("These rows have no {title}. Choose another score.", title=self.metric.title)

    def _thinned(self, split: Split, share: float) -> np.ndarray:
        """Some of the training rows, with the classes in proportion."""
        rows = split.training
        if round(share * len(rows)) >= len(rows) or len(rows) < 2:
            return rows
        rng = Stream.THINNING.of(self.learner.seed)
        if isinstance(self.data, Tokens | Timeline):
            return self.data.sample(rows, round(share * len(rows)), rng)
        return rows[hold_out(self.data.y[rows], share, rng)[1]]
