"""Stepwise selection of columns for a linear or a logistic model."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, ClassVar, Literal

import numpy as np

from fivetribes.algorithms.regression.linear import settings
from fivetribes.algorithms.regression.linear.factoring import gram_of
from fivetribes.algorithms.regression.linear.least_squares import Squares
from fivetribes.algorithms.regression.linear.models import LinearModel
from fivetribes.algorithms.regression.linear.odds import MOST_TESTED, Odds
from fivetribes.algorithms.regression.linear.pacing import READING, paced, patiently
from fivetribes.algorithms.regression.linear.records import Moves
from fivetribes.algorithms.regression.linear.searches import LogisticSearch, Search, beginning
from fivetribes.algorithms.regression.linear.surveying import refuse_too_many, surveying
from fivetribes.contract.algorithm import Accepts, Field, Progress, Steps, Supervised
from fivetribes.contract.candidates import Candidate, Traits
from fivetribes.contract.model import Model
from fivetribes.contract.pauses import Pauses
from fivetribes.data.dataset import Dataset
from fivetribes.errors import InputError
from fivetribes.translation import tr, tr_in
from fivetribes.words import counted

_MOST_OPTIONS = 50
_STAGE = "Choosing columns"


class Stepwise(Supervised):
    accepts: ClassVar[Accepts] = settings.RAW_DATA

    direction: Literal["both", "forward", "backward"] = Field(
        "both",
        title="Direction",
        description="Forward starts with no columns and adds them. Backward starts with all and drops them. "
        "Both starts with all, and may bring a dropped one back.",
        labels={"both": "Both ways", "forward": "Forward", "backward": "Backward"},
        search=["both", "forward"],
    )
    criterion: Literal["aic", "bic"] = Field(
        "aic",
        title="Criterion",
        description="What a column must improve to stay. BIC is stricter than AIC, and keeps fewer.",
        labels={"aic": "AIC", "bic": "BIC"},
        search=["aic", "bic"],
    )

    @classmethod
    def candidates(cls, data: Traits) -> Iterator[Candidate]:
        if data.width <= 30 and data.classes <= 2:  # beyond that it is slow, and a lasso does as well
            yield Candidate(cost=9, complexity=1, growth=1)

    def fit(self, data: Dataset, rng: np.random.Generator) -> Steps[Model]:
        """Efroymson (1960), with an information criterion in place of F tests, as in R's `step`.

        Add or drop the one column that lowers the criterion most, until none does.
        """
        rows, omissions = yield from paced(surveying(data), READING)
        problem = (Odds if data.classes else Squares).of(rows, data.target, omissions)
        yield (step := Progress(model=problem.guess, stage=_STAGE))
        search, start = yield from paced(self._starting(problem), step)
        trail = _Trail(self.criterion, start, ["", *(feature.name for feature in data.features)])
        trail = trail.reaching(search)
        while True:
            changes, best = yield from paced(self._looking(search, start), step)
            metrics = {self.criterion.upper(): search.criterion}
            model = partial(trail.model, search, changes)
            yield (step := Progress(len(trail.path), None, metrics, model, _STAGE))
            if best is search:
                break
            trail, search = trail.reaching(best, search), best
        final = yield from paced(search.concluding(), step)
        return trail.model(search, changes, final)

    def _looking(self, search: Search, start: str) -> Pauses[tuple[np.ndarray, Search]]:
        chosen = search.tableau.chosen
        rises, terms = yield from patiently(len(search.tableau.cells), search.tableau.trials)
        room = search.count / 2 if start == "too many terms" else np.inf
        may_add = (self.direction != "backward") & (terms > 0) & (len(search.terms) + terms <= room)
        allowed = np.where(chosen, self.direction != "forward", may_add)
        allowed[0] = False  # the constant stays
        if len(idle := np.flatnonzero(allowed & chosen & (terms == 0))):  # the others say all that these do
            moved = yield from search.moving(idle[-1])
            if isinstance(moved, LogisticSearch):
                moved = yield from moved.fitting(moved.weights)
            return np.where(np.arange(len(chosen)) == idle[-1], 0, np.inf), moved
        if not allowed.any():
            return np.full(len(chosen), np.inf), search
        return (yield from search.looking(rises, terms, allowed))

    def _starting(self, problem: Odds | Squares) -> Pauses[tuple[Search, str]]:
        rows = problem.rows
        # Whole weights count as repeated rows. Others, as in R, leave the number of rows alone.
        count = rows.weight if (rows.weights == np.rint(rows.weights)).all() else len(rows)
        price = 2.0 if self.criterion == "aic" else math.log(count)
        if isinstance(problem, Odds):
            refuse_too_many(
                rows.design, problem.likelihood.size, MOST_TESTED, tr_in("after a count", "coefficients")
            )
        gram = yield from gram_of(rows, None if isinstance(problem, Odds) else rows.y)
        begin, terms = partial(beginning, problem, gram, count, price), len(rows.design)
        if terms >= count > 1:
            if self.direction == "backward":
                raise InputError(
                    tr(
                        "Backward selection starts with all {terms:,} terms, which {rows} cannot fit. "
                        "Choose the direction Forward or Both ways.",
                        terms=terms,
                        rows=counted(len(rows), "row"),
                    )
                )
            return (yield from begin(full=False)), "too many terms"
        if self.direction == "forward" or (isinstance(problem, Odds) and len(problem.classes) == 1):
            return (yield from begin(full=False)), "empty"
        if isinstance(problem, Squares) or self.direction == "backward":
            return (yield from begin(full=True)), "full"
        if (
            not len((yield from problem.plainly_separating()))
            and (full := (yield from begin(full=True))).misfit
        ):
            return full, "full"
        return (yield from begin(full=False)), "separated"


@dataclass(frozen=True)
class _Trail:
    """The moves so far."""

    criterion: Any
    start: Any
    names: list[str]  # by the tableau's columns
    path: tuple[str, ...] = ()
    values: tuple[float, ...] = ()
    selected: tuple[int, ...] = ()  # in the order that they came in

    def reaching(self, search: Search, before: Search | None = None) -> "_Trail":
        chosen, path = search.tableau.chosen, self.path
        if before is not None:
            path += (self._move(before, int(np.argmax(chosen != before.tableau.chosen))),)
        selected = dict.fromkeys([*self.selected, *np.flatnonzero(chosen)[1:].tolist()])
        kept = tuple(column for column in selected if chosen[column])
        return replace(self, path=path, values=(*self.values, search.criterion), selected=kept)

    def model(self, search: Search, changes: np.ndarray, fitted: LinearModel | None = None) -> LinearModel:
        options = np.argsort(changes, kind="stable")[: min(_MOST_OPTIONS, np.isfinite(changes).sum())]
        moves = Moves(
            criterion=self.criterion,
            start=self.start,
            path=self.path,
            values=np.array(self.values),
            selected=tuple(self.names[column] for column in self.selected),
            options=tuple(self._move(search, column) for column in options),
            changes=changes[options],
        )
        return (fitted or search.model()).model_copy(update={"moves": moves})

    def _move(self, search: Search, column: int) -> str:
        return f"{'-' if search.tableau.chosen[column] else '+'} {self.names[column]}"
