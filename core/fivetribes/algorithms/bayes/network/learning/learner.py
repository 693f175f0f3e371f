"""From a table to a network: search for the arrows, then estimate the probabilities.

With gaps it is Friedman's structural EM, with the expected counts of new families taken from draws.
"""

from collections.abc import Callable
from functools import partial
from itertools import count
from typing import Any

import numpy as np

from fivetribes.algorithms.bayes.network.learning.climbing import Arrows, Found, climbing
from fivetribes.algorithms.bayes.network.learning.estimating import (
    Estimator,
    bic_of,
    counting,
    smoothed,
)
from fivetribes.algorithms.bayes.network.learning.gaps import Gaps
from fivetribes.algorithms.bayes.network.learning.model import LearntNetwork
from fivetribes.algorithms.bayes.network.learning.rows import Rows
from fivetribes.algorithms.bayes.network.learning.scoring import Scorer, indexing
from fivetribes.algorithms.bayes.network.learning.starting import guessing
from fivetribes.algorithms.bayes.network.learning.variables import Variables
from fivetribes.algorithms.bayes.network.learning.watching import telling
from fivetribes.contract.algorithm import Progress, Steps, finish
from fivetribes.contract.pauses import Pauses, quietly
from fivetribes.data.network import Network
from fivetribes.errors import InputError
from fivetribes.translation import marked, tr
from fivetribes.words import counted

SEARCHING, ESTIMATING = marked("Finding arrows"), marked("Estimating")
BIC, LIKELIHOOD = "BIC", marked("smoothed log-likelihood")

_MOST_SEARCHES = 20
_ROUGHLY, _CLOSELY = (5, 1e-3), (1000, 1e-7)  # the most rounds of EM, and the tolerance


class Learner:
    def __init__(self, variables: Variables, rows: Rows, prior_rows: float, rng: np.random.Generator) -> None:
        self.variables, self.rows, self.prior_rows, self.rng = variables, rows, prior_rows, rng
        self.no_arrows: Arrows = ((),) * len(rows.widths)
        self._remarks, self._changes, self._pause = list(variables.remarks), 0, Progress(stage=SEARCHING)

    def searching(self, max_parents: int, restarts: int) -> Steps[LearntNetwork]:
        if self.rows.codes.min() < 0:
            return (yield from self._converging((yield from self._alternating(max_parents, restarts))))
        found = yield from self._climbing(self.rows, self.no_arrows, max_parents, restarts)
        return (yield from self.estimating(found.parents))

    def estimating(self, parents: Arrows) -> Steps[LearntNetwork]:
        pause = Progress(stage=ESTIMATING)
        if self.rows.codes.min() < 0:
            if (estimator := (yield from quietly(self._estimator(parents, self.rows), pause))) is None:
                raise InputError(
                    tr("With these arrows the gaps are too costly to work out. Give fewer arrows.")
                )
            return (yield from self._converging(estimator))
        network = self.bare(parents)
        counts = yield from quietly(counting(network, self.rows), pause)
        likelihood = float(counts @ np.log(smoothed(network, counts, 0).probabilities))
        return self._final(smoothed(network, counts, self.prior_rows), likelihood)

    def bare(self, parents: Arrows) -> Network:
        return Network(self.variables.names, self.variables.states, parents, np.empty(0))

    def _alternating(self, max_parents: int, restarts: int) -> Steps[Estimator]:
        """Fill in the gaps and search, for as long as that raises BIC on what was observed."""
        start = (yield from quietly(guessing(self.rows), self._pause)) if max_parents else self.no_arrows
        best, allowed = (yield from quietly(self._trying(start, self.rows), self._pause)), max_parents
        if best is None:
            raise InputError(tr("The rows have too many gaps to work out. Ignore the emptiest columns."))
        for search in range(1, _MOST_SEARCHES + 1):
            filling = best.gaps.filling(np.log(best.network.probabilities), self.rng)
            filled = yield from quietly(filling, self._pause)
            start = tuple(own[:allowed] for own in best.network.parents)
            found = yield from self._climbing(filled, start, allowed, restarts // search, best.bic)
            if found.parents == start:
                break
            if (tried := (yield from quietly(self._trying(found.parents, filled), self._pause))) is None:
                allowed = max(map(len, found.parents)) - 1
            elif tried.bic > best.bic + self.rows.margin:
                best = tried
            else:
                break
        if allowed < max_parents:
            most = counted(allowed, "parent")
            self._remarks.append(
                tr("Kept to {most} each: with more, the gaps were too costly to work out.", most=most)
            )
        yield self._change(best.bic, partial(self._model, best.network))
        return best

    def _climbing(
        self, rows: Rows, start: Arrows, max_parents: int, restarts: int, bic: float | None = None
    ) -> Steps[Found]:
        """`bic` is the start's score on what was observed. The curve adds to that the gains on `rows`."""
        scorer, offset = Scorer(rows, (yield from quietly(indexing(rows), self._pause)), max_parents), None

        def step(found: Found) -> Progress:
            nonlocal offset
            if offset is None:
                offset = 0.0 if bic is None else bic - found.bic
            return self._change(
                found.bic + offset, lambda: self._model(finish(quietly(self._counted(found.parents, rows))))
            )

        return (yield from telling(climbing(scorer, start, restarts, self.rng), step, SEARCHING))

    def _change(self, bic: float, model: Callable[[], LearntNetwork]) -> Progress:
        self._pause = Progress(self._changes, stage=SEARCHING)
        self._changes += 1
        return Progress(self._pause.step, None, {BIC: bic}, model, SEARCHING)

    def _counted(self, parents: Arrows, rows: Rows) -> Pauses[Network]:
        network = self.bare(parents)
        return smoothed(network, (yield from counting(network, rows)), self.prior_rows)

    def _estimator(self, parents: Arrows, rows: Rows) -> Pauses[Estimator | None]:
        """It starts from the counts in `rows`. None if the gaps are too costly with these arrows."""
        network = self.bare(parents)
        # A chance near 0 would take EM many rounds to raise.
        gaps = Gaps(
            smoothed(network, (yield from counting(network, rows)), max(1, self.prior_rows)), self.rows
        )
        if not (yield from gaps.planning()):
            return None
        return Estimator(gaps, (yield from counting(network, self.rows)), self.prior_rows)

    def _trying(self, parents: Arrows, rows: Rows) -> Pauses[Estimator | None]:
        if (estimator := (yield from self._estimator(parents, rows))) is not None:
            for _ in estimator.rounds(*_ROUGHLY):
                yield
        return estimator

    def _converging(self, estimator: Estimator) -> Steps[LearntNetwork]:
        rounds = count(1)

        def step(climbed: float) -> Progress:
            model = partial(self._model, estimator.network)
            return Progress(next(rounds), None, {LIKELIHOOD: climbed}, model, ESTIMATING)

        yield from telling(estimator.rounds(*_CLOSELY), step, ESTIMATING)
        if not estimator.converged:
            self._remarks.append(
                tr(
                    "EM had not settled after {most:,} rounds: the gaps leave much open.",
                    most=_CLOSELY[0],
                )
            )
        return self._final(estimator.network, estimator.likelihood)

    def _model(self, network: Network, **scores: Any) -> LearntNetwork:
        return LearntNetwork.about(network, cuts=self.variables.cuts, remarks=tuple(self._remarks), **scores)

    def _final(self, network: Network, likelihood: float) -> LearntNetwork:
        return self._model(network, log_likelihood=likelihood, bic=bic_of(network, likelihood, self.rows))
