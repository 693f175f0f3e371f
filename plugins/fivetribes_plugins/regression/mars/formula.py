"""The terms as a table, which read from the top is the formula."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QColor, QGuiApplication
from PySide6.QtWidgets import QWidget

from fivetribes.algorithms.regression.mars.model import Splines
from fivetribes.translation import tr
from fivetribes.words import short_number
from fivetribes_desktop import theme
from fivetribes_desktop.text import as_html
from fivetribes_desktop.views.bars import BarCells, Shares
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.parts import Caption, stacked
from fivetribes_desktop.views.table import ArrayTable, TableColumn, figures
from fivetribes_desktop.views.wrapping import WrappingTable

_HOW_TO_READ = tr("Add up each coefficient times its term.")
_LOSS = tr("How much R² would fall if this term were dropped and the others fitted again.")


class TermsView(View):
    """For a small card: the newest term is on top."""

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.table = self._new_table()
        self.table.setTextElideMode(Qt.TextElideMode.ElideMiddle)  # a term ends with its knot
        self._model: Splines | None = None
        self.set_content(self._laid_out())

    def _new_table(self) -> ArrayTable:
        return ArrayTable()

    def _laid_out(self) -> QWidget:
        self.table.horizontalHeader().hide()
        return self.table

    def draw(self, frame: Frame) -> None:
        if frame.model is None:
            return self.say(
                tr("Waiting for the first term…") if frame.learning else tr("This run has no model.")
            )
        self.say("")
        if frame.model is not self._model:
            self._model = frame.model
            self._show(frame.model)

    def _show(self, model: Splines) -> None:
        self.table.show_records(_columns(model, 4), np.arange(len(model.terms))[::-1])


class FormulaView(TermsView):
    def _new_table(self) -> ArrayTable:
        return WrappingTable(column=1)

    def _laid_out(self) -> QWidget:
        self.caption, self.copy = Caption(), QAction(tr("Copy"), self, toolTip=tr("Copy the formula as text"))
        self.copy.triggered.connect(self._copy)
        self.table.setItemDelegateForColumn(3, BarCells(self.table, self._bar))
        return stacked(self.caption, self.table)

    def tools(self) -> list[QAction]:
        return [self.copy]

    def _show(self, model: Splines) -> None:
        fills = "".join(
            tr(" A gap in {name} counts as {fill:.6g}.", name=name, fill=fill)
            for name, fill in model.fills().items()
        )
        self.caption.write(sentence := _HOW_TO_READ + fills)
        if fills and self.fontMetrics().horizontalAdvance(sentence) > self.width():
            self.caption.show_instead(_HOW_TO_READ + tr(" Point here for what gaps count as."))
            self.caption.setToolTip(as_html(sentence))
        losses = np.append(np.nan, model.losses[1:])
        worth = figures(
            tr("Worth in R²"), losses, lambda loss: "" if np.isnan(loss) else f"{loss:.4f}", _LOSS
        )
        columns = [*_columns(model, 6), worth]
        bars = TableColumn(" " * 8, lambda _: "", help=_LOSS)
        self.table.show_records([*columns, bars], np.arange(len(model.terms)), columns)

    def _bar(self, term: int) -> Shares:
        if self._model is None or not 0 < term < len(losses := self._model.losses):
            return []
        return [(losses[term] / (losses[1:].max() or 1), QColor(theme.current().accent))]

    def _copy(self) -> None:
        if self._model is not None:
            QGuiApplication.clipboard().setText("\n".join(self._model.formula()))


def _columns(model: Splines, digits: int) -> list[TableColumn]:
    coefficients = np.array([model.coefficient(term) for term in range(len(model.terms))])
    return [
        figures(
            tr("Coefficient"), coefficients, lambda value: "+" * int(value >= 0) + short_number(value, digits)
        ),
        TableColumn(
            tr("Term"),
            lambda term: model.name(term, 6, tr),
            stretch=True,
            help=tr(
                "max(0, …) is a hinge: zero on one side of its knot. [A statement] is 1 where true, else 0."
            ),
            texts=lambda terms: [model.name(term, say=tr) for term in terms],
        ),
    ]
