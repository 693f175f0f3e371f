"""An optimiser is judged against random search with as many tries."""

import math
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from fivetribes.contract.algorithm import Progress, Steps
from fivetribes.contract.definition import called
from fivetribes.contract.model import Model
from fivetribes.contract.pauses import relayed
from fivetribes.contract.problem import Objective, Solution, Words
from fivetribes.errors import BadAnswer
from fivetribes.evaluation.checking import BASELINE
from fivetribes.evaluation.scores import Scores
from fivetribes.running.judging import Judge
from fivetribes.translation import marked, tr
from fivetribes.words import counted, short_number

if TYPE_CHECKING:
    from fivetribes.running.run import Run

BEST_SO_FAR = marked("best so far")
_MOST_TRIES = 1_000_000
_TRIES_UNCOUNTED, _POPULATION_UNCOUNTED = 1000, 10  # against a solver that never asked for a score


class OptimisationJudge(Judge):
    def following(self, steps: Steps[Model], given: Objective) -> Steps[Model]:
        model = yield from relayed(steps, partial(_with_best_so_far, given))
        self.verify(model, given)
        assert isinstance(model, Solution)
        (value,) = given.afresh().evaluate(model.best[None])
        if not math.isclose(value, model.best_value, rel_tol=1e-6, abs_tol=1e-9):
            raise BadAnswer(
                tr(
                    "The optimiser says that its solution scores {best_value}, but it scores {value}. "
                    "Either it has a fault, or the problem does not always give the same score.",
                    best_value=model.best_value,
                    value=value,
                )
            )
        return _presented(model, given)

    def verify(self, model: Model, given: Objective) -> None:
        if not isinstance(model, Solution):
            raise BadAnswer(
                tr("An optimiser must return a Solution, not a {name}.", name=type(model).__name__)
            )
        given.checked(model.best[None])

    def scoring(self, model: Solution, given: Objective, rng: np.random.Generator) -> Steps[Scores]:
        scores = {
            "best_value": model.best_value,
            "evaluations": float(given.evaluations),
            "minimised": float(given.minimise),
            **(yield from given.problem.checking(model.best)),
        }
        if given.problem.affordable() is not None:
            return scores
        tries, rival = min(given.evaluations or _TRIES_UNCOUNTED, _MOST_TRIES), given.afresh()
        size = given.largest_population or _POPULATION_UNCOUNTED  # so that it stops as promptly
        while rival.evaluations < tries:
            yield Progress(rival.evaluations, tries, stage="Comparing with random search")
            rival.evaluate(rival.repaired(rival.space.sample(rng, min(size, tries - rival.evaluations))))
        return scores | {BASELINE + "best_value": rival.best_value, BASELINE + "evaluations": float(tries)}

    def words_on(self, run: "Run") -> Words:
        scores, problem = run.scores["train"], getattr(run.source, "definition", None)
        return self.words(scores) if problem is None else problem.worded(scores, self.words(scores))

    def words(self, scores: Scores) -> tuple[str, tuple[str, ...], str]:
        best, tried = scores["best_value"], scores["evaluations"]
        details = (
            tr("lower is better") if scores["minimised"] else tr("higher is better"),
            *[tr("{candidates} tried", candidates=counted(tried, "candidate"))] * bool(tried),
            *([_beside_random_search(scores)] if BASELINE + "best_value" in scores else []),
        )
        if not math.isfinite(best):
            return tr("No allowed solution was found"), details, ""
        return tr("Best value found: {best}", best=short_number(best, 6)), details, short_number(best)


def _beside_random_search(scores: Scores) -> str:
    naive, tries = scores[BASELINE + "best_value"], scores[BASELINE + "evaluations"]
    effort = tr("as many tries") if tries == scores["evaluations"] else counted(tries, "try", "tries")
    if not math.isfinite(naive):
        return tr("random search finds nothing allowed in {tries}", tries=effort)
    return tr("random search finds {value} in {tries}", value=short_number(naive, 6), tries=effort)


def _with_best_so_far(objective: Objective, progress: Progress) -> Progress:
    if objective.best is None:
        return progress
    metrics, own = progress.metrics, progress.model or objective.solution
    if (progress.step or metrics) and math.isfinite(objective.best_value):
        metrics = {BEST_SO_FAR: objective.best_value, **metrics}
    return replace(progress, metrics=metrics, model=lambda: _presented(own(), objective))


def _presented(model: Model, objective: Objective) -> Solution:
    solution = _no_worse_than_seen(model, objective)
    problem = objective.problem
    words = {
        "description": str(called(problem.describe, solution.best)),
        "names": tuple(called(problem.names)),
        "listed": tuple(called(problem.listed, solution.best)),
    }
    return solution.model_copy(update=words)


def _no_worse_than_seen(model: Model, objective: Objective) -> Solution:
    """An optimiser may have wandered away from its best."""
    if not isinstance(model, Solution):
        return objective.solution()
    if objective.best is None or objective.sign * model.best_value < objective.sign * objective.best_value:
        return model
    return model.model_copy(update={"best": objective.best, "best_value": objective.best_value})
