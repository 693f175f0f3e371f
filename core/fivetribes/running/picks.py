"""Settings that were picked for their score. A later score on the same rows flatters them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from fivetribes.data.table import Table
from fivetribes.evaluation.tuning.knobs import Values, in_words, knobs_of, with_values
from fivetribes.evaluation.tuning.trials import Trial
from fivetribes.running.curves import Curve
from fivetribes.running.run import Run
from fivetribes.running.verdict import verdict
from fivetribes.translation import tr


@dataclass(frozen=True, eq=False)
class Pick:
    """The best values of a search or a curve, finished or not."""

    run: Run  # a plain run with the settings that they started from
    values: Values
    honest: str = ""  # the score of the search as a whole, where it has one

    @classmethod
    def of_search(cls, run: Run) -> "Pick | None":
        if (best := chosen_trial(run)) is None:
            return None
        honest = verdict(run).score if run.leading in run.scores and not run.caution else ""
        return cls(replace(run, search=None), best.values, honest)

    @classmethod
    def of_curve(cls, curve: Curve) -> "Pick | None":
        return None if (best := curve.best) is None else cls(replace(curve.run), best.values)

    def adopted(self) -> Run:
        """A fresh run with these values."""
        learner = with_values(self.run.learner, self.values)
        return replace(self.run, algorithm=learner.algorithm, recipe=learner.recipe, caution="")

    def is_used_by(self, run: Run) -> bool:
        return run.plugin.id == self.run.plugin.id and not _changes(run, self.values)

    def flatters(self, run: Run) -> bool:
        """Whether `run` keeps what this pick changed, and is scored on the rows that chose it."""
        if run.plugin.id != self.run.plugin.id or run.check is None or run.test is not None:
            return False
        searched_again = run.search.space if run.search else ()
        kept = {name: v for name, v in _changes(self.run, self.values).items() if name not in searched_again}
        return bool(kept) and not _changes(run, kept) and _same_rows(run, self.run)


def chosen_trial(run: Run) -> Trial | None:
    """So far."""
    if run.search is None:
        return None
    start = run.given
    return run.search.chosen(run.trials, start, run.search.aim(run.metrics))


def choice_in_words(run: Run, chosen: Trial) -> str:
    if _changes(replace(run), chosen.values):  # a fresh copy has the settings that it started from
        return tr("Best: {settings}", settings=" · ".join(in_words(run.learner, chosen.values)))
    return tr("No trial clearly beat the starting settings, so they stay.")


def caution_for(run: Run, picks: Iterable[Pick | None]) -> str:
    """Why its score will flatter; empty if it will not."""
    found = [pick for pick in picks if pick is not None and pick.flatters(run)]
    if not found:
        return ""
    honest = next((pick.honest for pick in found if pick.honest), "")
    remedy = (
        tr("Tuning's honest score was {honest}.", honest=honest)
        if honest
        else tr("A finished search on the Tune page gives an honest one.")
    )
    return tr(
        "These settings were picked on these same rows, so this score flatters them. {remedy}", remedy=remedy
    )


def _changes(run: Run, values: Values) -> dict[str, object]:
    knobs = knobs_of(run.learner)
    return {
        name: value for name, value in values.items() if name not in knobs or knobs[name].current != value
    }


def _same_rows(run: Run, other: Run) -> bool:
    """Ignoring a column, or opening the file again, leaves the same answers to have been peeked at."""
    one, two = (each.source.target if isinstance(each.source, Table) else None for each in (run, other))
    if one is None or two is None or one.name != two.name:
        return False
    return one.values is two.values or np.array_equal(one.values, two.values, equal_nan=True)
