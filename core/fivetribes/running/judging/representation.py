"""Codes are judged by how well they rebuild rows that were not learnt from."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from fivetribes.contract.algorithm import Progress, Steps
from fivetribes.contract.model import Model
from fivetribes.contract.pauses import quietly
from fivetribes.contract.representation import Representation
from fivetribes.contract.soundness import require
from fivetribes.data.dataset import Dataset, coding
from fivetribes.data.preparation import Preparation
from fivetribes.data.preparation.representing import require_representation
from fivetribes.data.table import Table
from fivetribes.errors import InputError
from fivetribes.evaluation.cautions import overlap_cautions
from fivetribes.evaluation.checking import STAGE
from fivetribes.evaluation.learner import Learner
from fivetribes.evaluation.rebuilding import Errors, Rivals, measuring, rivals_of
from fivetribes.evaluation.splits import Split
from fivetribes.running.judging import Judge, Words
from fivetribes.translation import tr
from fivetribes.words import short_number

if TYPE_CHECKING:
    from fivetribes.running.run import Run

_SCORING = Progress(stage="Scoring")


class RepresentationJudge(Judge):
    takes_test = takes_folds = True

    def following(self, steps: Steps[Model], given: Dataset) -> Steps[Model]:
        return require_representation((yield from steps), given)

    def verify(self, model: Model, given: Dataset) -> None:
        require(isinstance(model, Representation), "its model gives no codes")

    def assessing(self, run: "Run") -> Steps[None]:
        model, prepared = run.model, run.prepared
        assert isinstance(model, Representation)
        if model.code_size >= model.input_size:
            run.remark(tr("The code is no shorter than a row, so PCA loses nothing and cannot be beaten."))
        rivals = yield from quietly(rivals_of(prepared, model.code_size), _SCORING)
        run.scores["train"] = (yield from _errors(model, rivals, Preparation(), prepared)).scores()
        if isinstance(run.test, Table):
            rows = yield from _test_rows(run, run.test)
            run.scores["test"] = (yield from _errors(model, rivals, run.preparation, rows)).scores()
        if run.check is not None:
            found: dict[int, Errors] = {}
            job, folds = _Fold(run.given, run.dataset, run.splits), range(len(run.splits))
            yield Progress(0, len(folds), stage=STAGE)
            yield from run.executor.mapping(job, folds, found.__setitem__, STAGE)
            run.scores[run.check.key] = Errors.joined([found[fold] for fold in folds]).scores()

    def words_on(self, run: "Run") -> Words:
        key = run.leading if run.leading in run.scores else "train"
        own, pca, naive = (
            short_number(run.scores[key][name], 3) for name in ("rmse", "pca_rmse", "baseline_rmse")
        )
        rivals = (
            tr("PCA of the same size gives ±{pca}", pca=pca),
            tr("the column means give ±{naive}", naive=naive),
        )
        if key == "train":
            unchecked = tr("not checked on unseen rows, where it will usually do worse")
            return tr("Rebuilds training rows with error ±{own}", own=own), (unchecked, *rivals), ""
        details = (way_of(run, key), *rivals)
        return tr("Rebuilds unseen rows with error ±{own}", own=own), details, f"±{own}"


def way_of(run: "Run", key: str) -> str:
    """How the rows behind these scores were kept back."""
    if key == "test" and run.test is not None:
        return tr("tested on {name}", name=run.test.name)
    assert run.check is not None
    return str(run.check.model_copy(update={"folds": min(run.check.folds, len(run.dataset))}))


@dataclass(frozen=True, eq=False)
class _Fold:
    learner: Learner
    data: Dataset
    splits: Sequence[Split]

    def __call__(self, number: int) -> Steps[Errors]:
        split = self.splits[number]
        preparation, training = yield from self.learner.preparing((yield from split.taking(self.data)), [])
        model = require_representation((yield from self.learner.fitting(training)), training)
        rivals = yield from quietly(rivals_of(training, model.code_size))
        return (yield from _errors(model, rivals, preparation, (yield from self.data.taking(split.held))))


def _errors(model: Representation, rivals: Rivals, preparation: Preparation, rows: Dataset) -> Steps[Errors]:
    X = yield from preparation.transforming(rows.X, rows.texts)
    return (yield from quietly(measuring(model, rivals, X, rows.weights), _SCORING))


def _test_rows(run: "Run", test: Table) -> Steps[Dataset]:
    data, notes = run.dataset, list(test.notes)
    if not len(test):
        raise InputError(tr("{name} has no rows to test on.", name=test.name))
    X, texts = yield from coding(test, data.features, notes)
    rows = Dataset(X, np.full(len(X), -1), data.features, data.target, test.weights, texts=texts)
    run.remark(*(tr("{name}: {note}", name=test.name, note=note) for note in notes))
    run.remark(*(yield from overlap_cautions(data, rows, test.name)))
    return rows
