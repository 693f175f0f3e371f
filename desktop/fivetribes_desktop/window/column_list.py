"""Each column's kind, role, gaps and histogram, with controls to change the kind and the role."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from PySide6.QtCore import QItemSelectionModel, QRectF, QSize, QStringListModel, Qt, Signal
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import (
    QAbstractItemView,
    QLineEdit,
    QListView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from fivetribes.data.summary import describe, histogram
from fivetribes.data.table import Table
from fivetribes.translation import tr, tr_in
from fivetribes.words import counted
from fivetribes_desktop import theme
from fivetribes_desktop.forms.editors import Choice
from fivetribes_desktop.forms.panel import Row
from fivetribes_desktop.text import label
from fivetribes_desktop.views.table import Index
from fivetribes_desktop.window.painting import fill, is_selected, write
from fivetribes_desktop.window.parts import Card, stack
from fivetribes_desktop.workers.background import Background

_KINDS = {
    "number": tr_in("kind", "Number"),
    "category": tr_in("kind", "Category"),
    "date": tr("Date"),
    "text": tr("Text"),
}
_ROLES = {"input": tr("Input"), "target": tr("Target"), "label": tr("Label"), "ignored": tr("Ignored")}
_ROLE_HELP = tr(
    "Models learn from inputs to predict the target. A label is carried along but not learnt from."
)
_HISTOGRAM_WIDTH = 72


def _histograms(table: Table, found: dict[str, np.ndarray]) -> Iterator[int]:
    for position, column in enumerate(table.columns):
        found[column.name] = histogram(column)
        yield position


class _Painter(QStyledItemDelegate):
    def __init__(self, owner: "ColumnList") -> None:
        super().__init__(owner)
        self._owner = owner

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, 2 * option.fontMetrics.height() + 12)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        column, colours = self._owner.table[index.data()], theme.current()
        used = column.role in ("input", "target")
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if is_selected(option):
            fill(painter, option.rect, colours.selected, 6)
        area, height = option.rect.adjusted(8, 6, -8, -6), option.fontMetrics.height()
        counts = self._owner.histograms.get(column.name, ())
        if len(counts) and (tallest := max(counts)):
            width = min(_HISTOGRAM_WIDTH / len(counts), 18)
            for position, count in enumerate(counts):
                tall = max(1.0, area.height() * count / tallest) if count else 0
                bar = QRectF(
                    area.right() - (len(counts) - position) * width, area.bottom() - tall, width - 0.8, tall
                )
                by_class = column.role == "target" and column.kind == "category"
                painter.fillRect(
                    bar,
                    theme.class_colour(position)
                    if by_class
                    else QColor(colours.muted if used else colours.line),
                )
        area.adjust(0, 0, -_HISTOGRAM_WIDTH - 6, -height)
        ink = colours.accent if column.role == "target" else colours.text if used else colours.muted
        write(painter, area, column.name, ink, bold=used)
        facts = [
            tr(column.kind),
            _ROLES[column.role].lower(),
            *([counted(column.missing, "gap")] if column.missing else []),
        ]
        write(painter, area.translated(0, height), " · ".join(facts), colours.muted)
        painter.restore()


class ColumnList(Card):
    kind_chosen = Signal(object, str)  # the columns' names, and the kind
    role_chosen = Signal(object, str)

    def __init__(self) -> None:
        super().__init__()
        self.table = Table(())
        self.histograms: dict[str, np.ndarray] = {}
        self._names = QStringListModel(self)
        self.search = QLineEdit(placeholderText=tr("Search columns"), clearButtonEnabled=True)
        self.search.setAccessibleName(self.search.placeholderText())
        self.list = QListView(uniformItemSizes=True)
        self.list.setAccessibleName(tr("Columns"))
        self.list.setModel(self._names)
        self.list.setItemDelegate(_Painter(self))
        self.list.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.list.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.about = label(style="muted", wrap=True)
        self.about.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 2)
        self.about.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.kind, self.role = Choice(), Choice()
        for widget in (self.search, self.list, self.about):
            self.box.addWidget(widget)
        kind_row = Row(tr("Kind"), self.kind, tr("The column is read again from its original text."))
        self.box.addLayout(stack(None, kind_row, Row(tr("Role"), self.role, _ROLE_HELP), horizontal=True))
        self._counter = Background(self)
        self._counter.progressed.connect(self._repaint)
        self._counter.done.connect(self._repaint)
        self.search.textChanged.connect(self._list_names)
        self.list.selectionModel().selectionChanged.connect(self.show_selected)
        self.kind.changed.connect(lambda: self.kind_chosen.emit(self.selected, self.kind.value()))
        self.role.changed.connect(lambda: self.role_chosen.emit(self.selected, self.role.value()))

    @property
    def selected(self) -> list[str]:
        names = self._names.stringList()
        return [names[index.row()] for index in self.list.selectionModel().selectedRows()]

    def select(self, name: str) -> None:
        index = self._names.index(self._names.stringList().index(name))
        self.list.selectionModel().setCurrentIndex(index, QItemSelectionModel.SelectionFlag.ClearAndSelect)

    def show_table(self, table: Table) -> None:
        self.table, self.histograms = table, {}
        self._counter.run(partial(_histograms, table, self.histograms), after=0.03)
        self._list_names()

    def show_selected(self) -> None:
        """Make the controls say what the selected columns are."""
        columns = [self.table[name] for name in self.selected]
        roles = {role: text for role, text in _ROLES.items() if role != "target" or len(columns) == 1}
        for control, choices, found in (
            (self.kind, _KINDS, {column.kind for column in columns}),
            (self.role, roles, {column.role for column in columns}),
        ):
            common = next(iter(found)) if len(found) == 1 else None
            control.offer(choices if common else {None: tr("Mixed") if found else "", **choices}, common)
            control.setEnabled(bool(columns))
        self.about.setText(
            describe(columns[0])
            if len(columns) == 1
            else tr("{columns} selected", columns=counted(len(columns), "column"))
        )

    def _list_names(self) -> None:
        wanted = self.search.text().casefold()
        names = [column.name for column in self.table.columns if wanted in column.name.casefold()]
        if names != self._names.stringList():  # otherwise the selection and the scroll position stay
            self._names.setStringList(names)
            if names:
                self.select(names[0])
        self.show_selected()
        self._repaint()

    def _repaint(self) -> None:
        self.list.viewport().update()
