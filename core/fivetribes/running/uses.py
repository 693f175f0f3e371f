"""What scripts do with a finished run: predict, explain, export and refit."""

from typing import TYPE_CHECKING, Any, cast

import numpy as np

from fivetribes.contract.algorithm import Steps, finish
from fivetribes.contract.pauses import quietly
from fivetribes.contract.theory import Theory
from fivetribes.data.facts import Facts
from fivetribes.data.preparation.representing import decoded, encoding
from fivetribes.data.readers import read_facts_like
from fivetribes.errors import InputError
from fivetribes.evaluation.clusters.profile import Profile
from fivetribes.evaluation.explaining import Dependence, Importance
from fivetribes.lazy import load
from fivetribes.running.accounts import report_of
from fivetribes.running.clusters import profile_of
from fivetribes.running.codes import Layout, representation_of
from fivetribes.running.explanation import REPEATS, dependence_of, importance_of
from fivetribes.running.judging.relational import deriving
from fivetribes.running.placing import cluster_numbers, clustering_of, own_labels
from fivetribes.running.plain_answers import (
    decision_values,
    predicted_probabilities,
    predicted_values,
    prepared_rows,
)
from fivetribes.running.predicting import predicting, predicting_ahead
from fivetribes.running.prediction import Prediction
from fivetribes.running.refitting import refitting, restoring
from fivetribes.running.replay import Replay, replaying
from fivetribes.storage.files import AnyPath
from fivetribes.translation import tr

if TYPE_CHECKING:
    from fivetribes.running.run import Run


class Uses:
    """The base of `Run`."""

    @property
    def _run(self) -> "Run":
        return cast("Run", self)

    def report(self) -> dict[str, Any]:
        """What `fivetribes run --json` prints."""
        return report_of(self._run)

    def restoring(self) -> Steps[None]:
        return restoring(self._run)

    def refitting(self) -> Steps[None]:
        return refitting(self._run)

    def refit(self) -> "Run":
        """Learn the final model again, where a project could not hold it."""
        finish(self.refitting())
        return self._run

    @property
    def clusters(self) -> np.ndarray:
        """The cluster of each of the table's rows, from 1. Noise is -1."""
        return cluster_numbers(finish(own_labels(self._run)))

    def predictions(self, rows: Any, threshold: float | None = None, positive: Any = None) -> Prediction:
        """Answers for a file, a DataFrame, a Table or one row as a dict, with flags, notes and exports."""
        return finish(predicting(self._run, rows, threshold, positive))

    def forecast(self, ahead: int, rows: Any = None) -> Prediction:
        """The next values of a numeric series, with their times: after the run's data, or after `rows`."""
        return finish(predicting_ahead(self._run, ahead, rows))

    def predict(self, rows: Any = None, ahead: int | None = None) -> np.ndarray:
        """Only the class or the number for each row. For facts, the arguments of each that is derived.

        With `ahead`, only the numbers of `forecast`. A run that learnt codes gives a DataFrame of them, with
        the reconstruction error and whether it is unusual.
        """
        if ahead is not None:
            return self.forecast(ahead, rows).predictions
        if rows is None:
            raise InputError(tr("Give the rows to predict or, for a numeric series, how many steps `ahead`."))
        if isinstance(self._run.source, Facts):
            return self.derive(rows).named_rows()
        return predicted_values(self._run, rows)

    def encode(self, rows: Any) -> np.ndarray:
        """The code of each row, from a run that learnt codes."""
        return finish(quietly(encoding(representation_of(self._run), prepared_rows(self._run, rows))))

    def decode(self, codes: Any) -> np.ndarray:
        """The rows that these codes stand for, in the table's units and order. A category is 0/1 columns."""
        model, codes = representation_of(self._run), np.atleast_2d(np.asarray(codes, np.float64))
        if codes.shape[1:] != (model.code_size,) or not np.isfinite(codes).all():
            raise InputError(
                tr("Give a row of {code_size:,} finite numbers for each code.", code_size=model.code_size)
            )
        return Layout(self._run).in_own_units(decoded(model, codes))

    def deriving(self, facts: Any) -> Steps[Facts]:
        run = self._run
        if not isinstance(theory := run.fitted.model, Theory) or not isinstance(run.source, Facts):
            raise InputError(tr("{title} learns no clauses, so it derives no facts.", title=run.plugin.title))
        return deriving(theory, read_facts_like(facts, run.source))

    def derive(self, facts: Any) -> Facts:
        """What the clauses imply, given the facts in a file or a `Facts`."""
        return finish(self.deriving(facts))

    def predict_proba(self, rows: Any) -> np.ndarray:
        return predicted_probabilities(self._run, rows)

    def decision_function(self, rows: Any) -> np.ndarray:
        return decision_values(self._run, rows)

    def importance(self, rows: Any = None, metric: str | None = None, repeats: int = REPEATS) -> Importance:
        """How much the score suffers when each column is shuffled, on rows that were not learnt from."""
        return finish(importance_of(self._run, rows, metric, repeats))

    def dependence(self, column: str) -> Dependence:
        """How the average answer changes with one column."""
        return finish(dependence_of(self._run, column))

    def profile(self) -> Profile:
        """What sets each cluster apart. Print it for a sentence on each, or take `to_frame()`."""
        return finish(profile_of(self._run, clustering_of(self._run)))

    def replay(self) -> Replay:
        """The steps by which the model was learnt, each with the model so far and any working."""
        return finish(replaying(self._run))

    def save_bif(self, path: AnyPath) -> None:
        """Write its Bayesian network. The file that it came from is never written over."""
        finish(load("fivetribes.storage.bif:saving")(self._run, path))

    def as_python(self, project: AnyPath | None = None) -> str:
        """A script that repeats it. One whose data cannot be read again needs the project that holds it."""
        return load("fivetribes.storage.scripts:as_python")(self._run, project)

    def as_command(self, project: AnyPath | None = None) -> str:
        return load("fivetribes.storage.scripts:as_command")(self._run, project)
