"""Stepwise selection of columns for a linear or a logistic model."""

import math
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, ClassVar, Literal

import numpy as np

from fivetribes.algorithms.regression.linear import settings
from fivetribes.algorithms.regression.linear.factoring import gram_of
from fivetribes.algorithms.regression.linear.least_squares import Squares
from fivetribes.algorithms.regression.linear.models import LinearModel
from fivetribes.algorithms.regression.linear.odds import COLLINEAR, MOST_TESTED, Odds
from fivetribes.algorithms.regression.linear.pacing import paced, patiently
from fivetribes.algorithms.regression.linear.records import Moves
from fivetribes.algorithms.regression.linear.rows import moments_of
from fivetribes.algorithms.regression.linear.searches import LinearSearch, LogisticSearch, Search
from fivetribes.algorithms.regression.linear.surveying import refuse_too_many, surveying
from fivetribes.algorithms.regression.linear.sweeping import Tableau
from fivetribes.contract.algorithm import Accepts, Field, Progress, Steps, Supervised
from fivetribes.contract.model import Model
from fivetribes.contract.pauses import Pauses
from fivetribes.data.dataset import Dataset
from fivetribes.errors import InputError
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

    def fit(self, data: Dataset, rng: np.random.Generator) -> Steps[Model]:
        """Efroymson (1960), with an information criterion in place of F tests, as in R's `step`.

        Add or drop the one column that lowers the criterion most, until none does.
        """
        search, start = yield from paced(self._starting(data), stage="Reading the rows")
        trail = _Trail(self.criterion, start, ["", *(feature.name for feature in data.features)])
        trail = trail.reaching(search)
        while True:
            changes, best = yield from paced(self._looking(search, start), stage=_STAGE)
            metrics = {self.criterion.upper(): search.criterion}
            model = partial(trail.model, search, changes)
            yield Progress(len(trail.path), None, metrics, model, _STAGE)
            if best is search:
                break
            trail, search = trail.reaching(best, search), best
        final = yield from paced(search.concluding(), stage="Fitting the chosen columns")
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

    def _starting(self, data: Dataset) -> Pauses[tuple[Search, str]]:
        rows, omissions = yield from surveying(data)
        # Whole weights count as repeated rows. Others, as in R, leave the number of rows alone.
        count = rows.weight if data.weights is not None and not (rows.weights % 1).any() else len(rows)
        price = 2.0 if self.criterion == "aic" else math.log(count)
        if data.classes:
            odds = Odds.of(rows, data.target, omissions)
            if len(odds.classes) == 1:  # no column can help
                rows = rows.only(np.arange(1))
                odds = Odds.of(rows, data.target, omissions)
            refuse_too_many(rows.design, odds.likelihood.size, MOST_TESTED, "coefficients")
            gram = yield from gram_of(rows, None)
        else:
            squares = Squares.of(rows, data.target, omissions)
            gram = yield from gram_of(rows, squares.rows.y)
        owners = rows.design.source + 1
        means, deviations = moments_of(gram[0, :-1], gram.diagonal()[:-1])

        def searching(terms: np.ndarray) -> Pauses[Search]:
            chosen = np.isin(np.arange(len(data.features) + 1), terms)
            tableau = yield from patiently(len(gram), partial(Tableau.of, gram, owners, chosen, COLLINEAR**2))
            if not data.classes:
                total = gram[-1, -1] - gram[0, -1] ** 2 / gram[0, 0]
                return LinearSearch(tableau, count, price, squares, means, total)
            measured, null = replace(odds, means=means, deviations=deviations), odds.likelihood.null_weights()
            return (
                yield from LogisticSearch(tableau, count, price * len(null), measured, null).fitting(null)
            )

        start = (
            "too many terms"
            if len(owners) >= count > 1
            else "empty"
            if self.direction == "forward"
            else "full"
        )
        if start == "too many terms" and self.direction == "backward":
            raise InputError(
                f"Backward selection starts with all {len(owners):,} terms, which "
                f"{counted(len(rows), 'row')} cannot fit. Choose the direction Forward or Both ways."
            )
        may_turn = bool(data.classes) and self.direction == "both" and len(owners) > 1
        if start == "full" and may_turn and len((yield from odds.plainly_separating())):
            start = "separated"
        if start == "full":
            search = yield from searching(owners)
            if not (may_turn and search.misfit == 0):
                return search, start
            start = "separated"
        return (yield from searching(owners[:1])), start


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
