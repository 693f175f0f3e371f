"""A table that sorts with NumPy and writes a cell only when it is on show, so millions of rows are cheap."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from fivetribes_desktop.text import as_html

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_ROWS_MEASURED = 30
_WIDEST_COLUMN = 320


@dataclass(frozen=True)
class TableColumn:
    title: str
    text: Callable[[int], str]  # the cell of a record
    keys: Callable[[], np.ndarray] | None = None  # a sort key for every record; None: not sortable
    numeric: bool = False  # aligned right
    stretch: bool = False  # shares the spare width
    help: str = ""


class _Records(QAbstractTableModel):
    columns: Sequence[TableColumn] = ()
    records = np.empty(0, dtype=np.int64)

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.records)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.DisplayRole:
            return self.columns[index.column()].text(int(self.records[index.row()]))
        if role == Qt.ItemDataRole.ToolTipRole:
            return as_html(self.data(index))
        return self._alignment(index.column()) if role == Qt.ItemDataRole.TextAlignmentRole else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.columns):
            return None
        column = self.columns[section]
        if role == Qt.ItemDataRole.ToolTipRole:
            return as_html(column.help or column.title)
        if role == Qt.ItemDataRole.TextAlignmentRole:
            return self._alignment(section)
        return column.title if role == Qt.ItemDataRole.DisplayRole else None

    def _alignment(self, section: int) -> Qt.AlignmentFlag:
        side = Qt.AlignmentFlag.AlignRight if self.columns[section].numeric else Qt.AlignmentFlag.AlignLeft
        return side | Qt.AlignmentFlag.AlignVCenter


class ArrayTable(QTableView):
    """Shows records, named by their positions in the caller's arrays. The user's sort order is kept."""

    def __init__(self) -> None:
        super().__init__()
        self._model = _Records(self)
        self._given = self._model.records
        self._sorted_by: tuple[int, Qt.SortOrder] = (-1, Qt.SortOrder.AscendingOrder)
        self.setModel(self._model)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setAlternatingRowColors(True)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setSortIndicatorShown(True)
        header.setSortIndicator(*self._sorted_by)
        header.sectionClicked.connect(self._header_clicked)

    def show_records(self, columns: Sequence[TableColumn], records: np.ndarray) -> None:
        self._given = records
        self._model.beginResetModel()
        self._model.columns = columns
        self._model.records = self._in_order(columns)
        self._model.endResetModel()
        self._fit_columns()

    def record_at(self, row: int) -> int:
        return int(self._model.records[row])

    def sort_by(self, section: int, order: Qt.SortOrder) -> None:
        self._sorted_by = (section, order)
        self.horizontalHeader().setSortIndicator(section, order)
        self.show_records(self._model.columns, self._given)

    def _header_clicked(self, section: int) -> None:
        column = self._model.columns[section]
        if column.keys is None:
            self.horizontalHeader().setSortIndicator(*self._sorted_by)
            return
        first, second = Qt.SortOrder.AscendingOrder, Qt.SortOrder.DescendingOrder
        if column.numeric:
            first, second = second, first
        self.sort_by(section, second if self._sorted_by == (section, first) else first)

    def _in_order(self, columns: Sequence[TableColumn]) -> np.ndarray:
        section, order = self._sorted_by
        if not 0 <= section < len(columns) or (keys := columns[section].keys) is None:
            return self._given
        values = keys()[self._given]
        if order == Qt.SortOrder.AscendingOrder:
            return self._given[np.argsort(values)]
        # Negating keeps gaps (NaN) at the end.
        return self._given[np.argsort(-values) if values.dtype.kind in "fi" else np.argsort(values)[::-1]]

    def _fit_columns(self) -> None:
        header, measure = self.horizontalHeader(), self.fontMetrics().horizontalAdvance
        sample = self._model.records[:_ROWS_MEASURED].tolist()
        for section, column in enumerate(self._model.columns):
            if column.stretch:
                header.setSectionResizeMode(section, QHeaderView.ResizeMode.Stretch)
                continue
            header.setSectionResizeMode(section, QHeaderView.ResizeMode.Interactive)
            longest = max((column.text(record) for record in sample), key=len, default="")
            header.resizeSection(
                section, min(max(measure(column.title) + 34, measure(longest) + 22), _WIDEST_COLUMN)
            )
