"""The rows behind the scores, as the file has them, with what the model said about each."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QToolButton

from fivetribes.data.table import Table
from fivetribes.evaluation.checking import Evaluation
from fivetribes.evaluation.predictions import Predictions
from fivetribes.running.run import Run
from fivetribes.translation import tr
from fivetribes.words import counted, quoted, short_number
from fivetribes_desktop.explore.tips import sentences
from fivetribes_desktop.views.base import Selection
from fivetribes_desktop.views.scores.base import ScoreView, share_text, unit_of
from fivetribes_desktop.views.source_table import source_columns
from fivetribes_desktop.views.table import ArrayTable, TableColumn, figures

UNKNOWN = tr("(new class)")  # in a test file, one that the model never met


class Listing(NamedTuple):
    columns: list[TableColumn]
    records: np.ndarray  # positions in the predictions
    sentence: str


class RowsView(ScoreView):
    """Those of the picked cell of the confusion matrix; otherwise the mistakes, the worst first."""

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.table = ArrayTable()
        self.table.setAccessibleName(tr("Rows and their predictions"))
        self.all_mistakes = QAction(tr("All mistakes"), self, enabled=False)
        self.all_mistakes.triggered.connect(lambda: self.pick(cell=None))
        self._back = QToolButton()  # the card's header is full of tabs
        self._back.setDefaultAction(self.all_mistakes)
        self.set_content(self.table, self._back)

    def question(self) -> Hashable:
        return self.picked.cell

    @staticmethod
    def study(run: Run, evaluation: Evaluation, question: tuple[int, int] | None) -> Listing:
        predictions, table = evaluation.predictions, run.source if run.test is None else run.test
        assert isinstance(table, Table) and predictions.rows is not None
        rows, unit = predictions.rows, unit_of(run)
        own, records, sentence = (
            _of_classes(predictions, [*run.classes, UNKNOWN], question, unit)
            if run.classes
            else _of_numbers(predictions, unit)
        )
        if (weights := predictions.weights) is not None:
            own.append(_numbers(tr("Weight"), weights))
        number, *others = (through(column, rows) for column in source_columns(table))
        if not (predictions.classes and predictions.tallies[0][-1]):  # only the file names a new class
            others = [column for column in others if column.title != run.target]
        return Listing([number, *own, *others], records, sentence)

    def present(self, run: Run, found: Listing) -> None:
        self.all_mistakes.setEnabled(self.picked.cell is not None)
        self._back.setVisible(self.picked.cell is not None)
        self.table.show_records(found.columns, found.records)
        self.remark(found.sentence)


def _of_classes(p: Predictions, names: Sequence[str], cell: tuple[int, int] | None, unit: str) -> Listing:
    assert p.rows is not None
    columns = [
        TableColumn(tr("Actual"), lambda at: names[p.truth[at]], lambda: p.truth),
        TableColumn(tr("Predicted"), lambda at: names[p.predicted[at]], lambda: p.predicted),
    ]
    if cell is None:
        records = np.flatnonzero(p.truth != p.predicted)
        sentence = tr("It got {rows} of {total:,} wrong.", rows=counted(len(records), unit), total=len(p))
    else:
        records = np.flatnonzero((p.truth % len(names) == cell[0]) & (p.predicted == cell[1]))
        actual, predicted = (quoted(names[code]) for code in cell)
        sentence = tr(
            "{rows} of {actual} predicted to be {predicted}.",
            rows=counted(len(records), unit),
            actual=actual,
            predicted=predicted,
        )
    records = records[np.argsort(p.rows[records], kind="stable")]
    if p.probabilities is not None:
        given = p.probabilities[np.arange(len(p)), p.predicted]
        help = tr("How likely the model thought the predicted class.")
        columns.append(figures(tr("Probability"), given, share_text, help))
        if cell is None:
            records = records[np.argsort(-given[records], kind="stable")]
            sentence = sentences(sentence, tr("The surest mistakes come first.") * bool(len(records)))
    return Listing(columns, records, sentence)


def _of_numbers(p: Predictions, unit: str) -> Listing:
    residuals = p.truth - p.predicted
    columns = [
        _numbers(tr("Actual"), p.truth),
        _numbers(tr("Predicted"), p.predicted),
        _numbers(tr("Residual"), residuals, tr("The actual value less the predicted one.")),
    ]
    sentence = tr("{rows}, the largest errors first.", rows=counted(len(p), unit))
    return Listing(columns, np.argsort(-np.abs(residuals)), sentence)


def _numbers(title: str, values: np.ndarray, help: str = "") -> TableColumn:
    return figures(title, values, lambda value: short_number(value, 6), help)


def through(column: TableColumn, rows: np.ndarray) -> TableColumn:
    """A column of the table, read by positions in the predictions."""
    keys, values, texts = column.keys, column.values, column.texts
    assert keys is not None
    return replace(
        column,
        text=lambda at: column.text(int(rows[at])),
        keys=lambda: keys()[rows],
        values=None if values is None else lambda records: values(rows[records]),
        texts=None if texts is None else lambda records: texts(rows[records]),
    )
