"""One row, typed into a form, and its answer as it is typed."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from PySide6.QtGui import QColor

from fivetribes.data.readers import Ambiguous
from fivetribes.running.coded_rows import CodedRows
from fivetribes.running.compiling import Compiler
from fivetribes.running.prediction import Prediction
from fivetribes.running.typical import TypicalRow, typical_row
from fivetribes.translation import tr, tr_in
from fivetribes.words import percent, quoted, short_number
from fivetribes_desktop import theme
from fivetribes_desktop.export.button import Subject
from fivetribes_desktop.text import label
from fivetribes_desktop.views.bars import BarCells, Shares
from fivetribes_desktop.views.table import ArrayTable, TableColumn
from fivetribes_desktop.window.parts import Card, stack
from fivetribes_desktop.window.predict.answers import answer_colour, answer_text
from fivetribes_desktop.window.predict.row_form import RowForm
from fivetribes_desktop.window.predict.tab import Tab, message
from fivetribes_desktop.window.run_status import status_of
from fivetribes_desktop.window.view_card import export_header

_MOST_IN_FIXED_ORDER = 12  # so that a few bars keep their places as they change; more are sorted
_REFERENCES = (tr("This row"), tr("Lowest"), tr("Mean"), tr("Highest"))


class RowTab(Tab):
    def __init__(self, compiler: Compiler) -> None:
        super().__init__(compiler)
        self.found: Prediction | None = None
        self._typical: TypicalRow | None = None
        self._lengths = np.empty(0)  # of the bars
        self.form, self.bars, self.hint, self._title = (
            RowForm(),
            ArrayTable(),
            message(),
            label(style="title"),
        )
        self.bars.setAccessibleName(tr("The answer in detail"))
        self.bars.horizontalHeader().hide()
        self.bars.setItemDelegateForColumn(2, BarCells(self.bars, self._bar))
        card = Card()
        card.box.addLayout(export_header(card, self._title, self._on_show))
        for widget in (self.bars, self.hint):
            card.box.addWidget(widget, 1)
        below = stack(None, self.form, card, horizontal=True)
        below.setStretch(0, 3)
        below.setStretch(1, 2)
        # Room for a note, so that the form does not jump while the user types.
        self.headline.setMinimumHeight(5 * self.fontMetrics().height() + 8)
        self.headline.box.addStretch()
        stack(self, self.headline).addLayout(below, 1)
        self._starter = self.background(self._show_form)
        self._predictor = self.background(self._show)
        self.form.changed.connect(self._predict)

    def _on_show(self) -> Subject:
        return None if self.bars.isHidden() else (self.bars, self._title.text())

    def refresh(self) -> None:
        self._typical = None
        self.form.show_row(None)
        self._clear()
        self._title.setText(tr("Probabilities") if self.run.classes else tr("Beside the training rows"))
        if self.run.task.encodes:
            self._title.setText(tr("The row's code"))
        self.say(tr("Finding typical values…"))
        self.start(self._starter, partial(typical_row, self.run))

    def refuse(self, error: Exception) -> None:
        self._clear()
        if isinstance(error, Ambiguous):
            remedy = tr("Write dates as 2024-03-31, and numbers as 1234.5.")
            self.say(tr("There is no prediction"), problem=f"{error.question} {remedy}")
        else:
            super().refuse(error)

    def _clear(self, why: str = tr("The answer will be shown here.")) -> None:
        self.found = None
        self.hint.setText(why)
        self.hint.show()
        self.bars.hide()

    def _show_form(self, typical: TypicalRow) -> None:
        self._typical = typical
        self.form.show_row(typical)
        self._predict()

    def _predict(self) -> None:
        if self._typical is not None:
            self.start(self._predictor, partial(self._typical.predicting, dict(self.form.typed)))

    def _show(self, found: Prediction) -> None:
        assert self.worker is not None
        answer, chances = answer_text(found, 0), found.probabilities
        headline = tr(
            "{title}: {value}", title=self.run.target, value=quoted(answer) if found.classes else answer
        )
        if self.run.task.unsupervised:
            headline = tr("Cluster: {answer}", answer=answer)
        if isinstance(found, CodedRows):
            headline, code = _unusualness(found), found.codes[0]
            self._show_bars(
                [*map(tr, found.rebuilt.code_names)],
                code,
                np.abs(code) / (np.abs(code).max() or 1),
                short_number,
            )
        elif chances is not None:
            chance = percent(chances[0, found.answers[0]])
            headline = tr("{answer}, with a probability of {chance}", answer=headline, chance=chance)
            self._show_bars(found.classes, chances[0], chances[0], percent)
        elif found.classes:
            self._clear(
                tr("{title} names one answer, and gives no probabilities.", title=self.run.plugin.title)
            )
        else:
            y = self.run.dataset.y
            values = np.array([found.answers[0], y.min(), y.mean(), y.max()])
            lengths = values - min(0, values.min())
            self._show_bars(_REFERENCES, values, lengths / (lengths.max() or 1), short_number)
        self.found = found
        self.say(headline, self.run.plugin.title, status_of(self.worker).headline, notes=found.notes)

    def _show_bars(
        self, names: Sequence[str], values: np.ndarray, lengths: np.ndarray, spell: Callable[[float], str]
    ) -> None:
        self._lengths = lengths
        columns = [
            TableColumn(tr("Name"), names.__getitem__),
            TableColumn(
                tr_in("cell", "Value"), lambda at: spell(values[at]), numeric=True, values=values.__getitem__
            ),
            TableColumn("", lambda _: "", stretch=True),
        ]
        few = len(names) <= _MOST_IN_FIXED_ORDER or self.run.task.encodes
        order = np.arange(len(names)) if few else np.argsort(-values, kind="stable")
        self.bars.show_records(columns, order, columns[:2])
        self.hint.hide()
        self.bars.show()

    def _bar(self, at: int) -> Shares:
        colours = theme.current()
        if self.found is not None and self.found.classes:
            return [(self._lengths[at], answer_colour(self.found, at))]
        return [
            (self._lengths[at], QColor(colours.line if at and not self.run.task.encodes else colours.accent))
        ]


def _unusualness(found: CodedRows) -> str:
    error = short_number(found.errors[0], 3)
    if found.unusual[0]:
        return tr(
            "Unusual: rebuilt with an error of ±{error}, mostly in {blame}", error=error, blame=found.blame(0)
        )
    return tr("Not unusual: rebuilt with an error of ±{error}", error=error)
