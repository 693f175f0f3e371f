"""A row and its neighbours as the file has them, with their distances and their vote."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QModelIndex, QSignalBlocker
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHBoxLayout, QSpinBox, QWidget

from fivetribes.data.table import Column, Table
from fivetribes.translation import tr
from fivetribes.words import percent, short_number
from fivetribes_desktop import theme
from fivetribes_desktop.text import label
from fivetribes_desktop.views.bars import BarCells, Shares
from fivetribes_desktop.views.base import Selection
from fivetribes_desktop.views.parts import Caption, stacked
from fivetribes_desktop.views.source_table import table_column
from fivetribes_desktop.views.table import ArrayTable, TableColumn, figures
from fivetribes_plugins.similarity.neighbours.subject import Point, Subject, SubjectView

_MOST_COLUMNS = 100
_BAR, _BAR_WIDTH = 3, 56


class TableView(SubjectView):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.table, self.caption, self.number = ArrayTable(), Caption(), QSpinBox()
        self.number.setAccessibleName(tr("Row"))
        self.number.setKeyboardTracking(False)
        self.number.valueChanged.connect(self._pick_by_number)
        self.table.setItemDelegateForColumn(_BAR, BarCells(self.table, self._bar))
        self.table.doubleClicked.connect(self._pick_line)
        line = QHBoxLayout(chooser := QWidget())
        line.setContentsMargins(0, 0, 0, 4)
        for widget in (label(tr("Row")), self.number, label(tr("or double-click a neighbour"), "muted")):
            line.addWidget(widget)
        line.addStretch()
        self.set_content(stacked(chooser, self.caption, self.table))
        self._rows, self._says = np.empty(0, np.int64), np.empty(0)  # by line; rows of `run.prepared`

    @property
    def _subject(self) -> Subject:
        assert self.follower.subject is not None
        return self.follower.subject

    def present(self, subject: Subject) -> None:
        source = subject.run.source
        assert isinstance(source, Table) and source.target is not None
        found, own = subject.found, [] if isinstance(subject.pick, Point) else [subject.pick]
        self._rows = np.array([*own, *found.neighbours])
        distances, self._says = (
            np.append([np.nan] * len(own), each) for each in (found.distances, found.says)
        )
        records = subject.records(self._rows)
        leading = [
            figures(tr("Row"), records + 1, "{:,}".format),
            figures(tr("Distance"), distances, _distance, tr("After any standardising, over all the inputs")),
            figures(
                tr("Vote"),
                self._says,
                lambda say: "" if np.isnan(say) else percent(say),
                tr("Its share of the answer"),
            ),
        ]
        cells = [_cells(column, records) for column in (source.target, *source.inputs[:_MOST_COLUMNS])]
        bar = TableColumn("", lambda line: "")
        self.table.show_records([*leading, bar, *cells], np.arange(len(records)), [*leading, *cells])
        self.table.setColumnWidth(_BAR, _BAR_WIDTH)
        self.caption.write(subject.outcome())
        with QSignalBlocker(self.number):
            self.number.setRange(1, len(source))
            self.number.setValue(int(records[0]) + 1 if own else self.number.value())

    def _bar(self, line: int) -> Shares:
        run = self._subject.run
        colour = (
            theme.class_colour(run.prepared.y[self._rows[line]]) if run.classes else theme.current().accent
        )
        return [] if np.isnan(say := self._says[line]) else [(say / np.nanmax(self._says), QColor(colour))]

    def _pick_line(self, index: QModelIndex) -> None:
        self.selection.set(int(self._rows[self.table.record_at(index.row())]))

    def _pick_by_number(self, number: int) -> None:
        if len(rows := np.flatnonzero(self._subject.run.prepared.rows == number - 1)):
            self.selection.set(int(rows[0]))
            if self._subject.pick == int(rows[0]):  # so no search will follow
                self.present(self._subject)
        else:
            self.caption.write(tr("Row {number:,} was not learnt from. Choose another.", number=number))
            self.table.show_records([], np.empty(0, np.int64))


def _distance(distance: float) -> str:
    return tr("this row") if np.isnan(distance) else short_number(distance, 3)


def _cells(column: Column, records: np.ndarray) -> TableColumn:
    return table_column(replace(column, values=column.values[records]))
