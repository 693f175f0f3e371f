"""A table that sorts with NumPy and writes a cell only when it is on show, so millions of rows are cheap."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from fivetribes.storage.sheets import Sheet, SheetColumn, number_column
from fivetribes.translation import tr
from fivetribes_desktop.export.tables import SheetJob, shown_column
from fivetribes_desktop.text import as_html, widest
from fivetribes_desktop.workers.background import Background

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_ROWS_MEASURED = 30
_COLUMNS_MEASURED = 40
_LETTERS_MEASURED = 80
_WIDEST_COLUMN, _WIDEST_TITLE = 320, 190
_MOST_SORTED_IN_PLACE = 100_000  # more are sorted off the GUI thread


@dataclass(frozen=True)
class TableColumn:
    title: str
    text: Callable[[int], str]  # the cell of a record
    keys: Callable[[], np.ndarray] | None = None  # a sort key for every record; None: not sortable
    numeric: bool = False  # aligned right
    stretch: bool = False  # shares the spare width
    help: str = ""
    centred: bool = False
    # For exports, which call these and `text` off the GUI thread. Each takes an array of records.
    values: Callable[[np.ndarray], np.ndarray] | None = None  # the numbers that `text` rounds
    texts: Callable[[np.ndarray], Sequence[str]] | None = None  # in place of `text`
    unit: str = ""  # of `values`, where `text` names it in each cell

    def exported(self, records: np.ndarray) -> SheetColumn:
        if (values := self.values) is not None:
            title = tr("{title} ({unit})", title=self.title, unit=self.unit) if self.unit else self.title
            return number_column(title, lambda rows: values(records[rows]))

        def texts(rows: slice) -> Sequence[str]:
            return self.texts(records[rows]) if self.texts else list(map(self.text, records[rows].tolist()))

        return (shown_column if self.numeric else SheetColumn)(self.title, texts)


def figures(title: str, values: np.ndarray, spell: Callable[[Any], str], help: str = "") -> TableColumn:
    """A number for each record: shown as `spell` writes it, and sorted and exported as it is."""
    return TableColumn(
        title,
        lambda record: spell(values[record]),
        lambda: values,
        True,
        help=help,
        values=values.__getitem__,
    )


def sheet_of(columns: Sequence[TableColumn], records: np.ndarray) -> Sheet:
    return Sheet([column.exported(records) for column in columns], len(records))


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
        if orientation == Qt.Orientation.Vertical:  # a row goes by its first cell
            return self.data(self.index(section, 0), role) if section < len(self.records) else None
        if section >= len(self.columns):
            return None
        column = self.columns[section]
        if role == Qt.ItemDataRole.ToolTipRole:
            return as_html(column.help or column.title)
        if role == Qt.ItemDataRole.TextAlignmentRole:
            return self._alignment(section)
        return column.title if role == Qt.ItemDataRole.DisplayRole else None

    def _alignment(self, section: int) -> Qt.AlignmentFlag:
        if self.columns[section].centred:
            return Qt.AlignmentFlag.AlignCenter
        side = Qt.AlignmentFlag.AlignRight if self.columns[section].numeric else Qt.AlignmentFlag.AlignLeft
        return side | Qt.AlignmentFlag.AlignVCenter


class ArrayTable(QTableView):
    """Shows records, named by their positions in the caller's arrays. The user's sort order is kept."""

    def __init__(self) -> None:
        super().__init__()
        self._model = _Records(self)
        self._given = self._model.records
        self._exported: Sequence[TableColumn] = ()
        self._sorted_by: tuple[int, Qt.SortOrder] = (-1, Qt.SortOrder.AscendingOrder)
        self._sorter = Background(self)
        self._sorter.done.connect(self._show_sorted)
        self.setModel(self._model)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)  # Tab leaves the table; the arrows move in it
        self.setAlternatingRowColors(True)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setTextElideMode(Qt.TextElideMode.ElideRight)
        header.setDefaultSectionSize(120)
        header.setSortIndicatorShown(True)
        header.setSortIndicator(*self._sorted_by)
        header.sectionClicked.connect(self._header_clicked)

    @property
    def sorting(self) -> bool:
        return self._sorter.busy

    def show_records(
        self, columns: Sequence[TableColumn], records: np.ndarray, exported: Sequence[TableColumn] = ()
    ) -> None:
        """`exported` are the columns of an export, where they differ from those shown."""
        keys, order = self._keys_among(columns), self._sorted_by[1]
        self._given, self._exported = records, exported or columns
        self._sorter.cancel()
        if keys is not None and len(records) > _MOST_SORTED_IN_PLACE:
            self._sorter.run(partial(_in_order, records, keys, order))
        elif keys is not None:
            records = _in_order(records, keys, order)
        same_columns = [c.title for c in columns] == [c.title for c in self._model.columns]
        scrolled = self.horizontalScrollBar().value()
        self._model.beginResetModel()
        self._model.columns, self._model.records = columns, records
        self._model.endResetModel()
        self.fit_columns()
        self.horizontalScrollBar().setValue(scrolled if same_columns else 0)

    def _keys_among(self, columns: Sequence[TableColumn]) -> Callable[[], np.ndarray] | None:
        return columns[self._sorted_by[0]].keys if 0 <= self._sorted_by[0] < len(columns) else None

    def exported_table(self) -> SheetJob:
        """It sorts for itself, since the table may not have finished."""
        columns, records = self._exported, self._given
        keys, order = self._keys_among(self._model.columns), self._sorted_by[1]
        return lambda: sheet_of(columns, records if keys is None else _in_order(records, keys, order))

    def record_at(self, row: int) -> int:
        return int(self._model.records[row])

    def row_of(self, record: int) -> int | None:
        rows = np.flatnonzero(self._model.records == record)
        return int(rows[0]) if len(rows) else None

    def _show_sorted(self, records: np.ndarray) -> None:
        self._model.records = records
        self.clearSelection()
        self.viewport().update()

    def sort_by(self, section: int, order: Qt.SortOrder) -> None:
        self._sorted_by = (section, order)
        self.horizontalHeader().setSortIndicator(section, order)
        self.show_records(self._model.columns, self._given, self._exported)

    def _header_clicked(self, section: int) -> None:
        column = self._model.columns[section]
        if column.keys is None:
            self.horizontalHeader().setSortIndicator(*self._sorted_by)
            return
        first, second = Qt.SortOrder.AscendingOrder, Qt.SortOrder.DescendingOrder
        if column.numeric:
            first, second = second, first
        self.sort_by(section, second if self._sorted_by == (section, first) else first)

    def fit_columns(self) -> None:
        header = self.horizontalHeader()
        sample = self._model.records[:_ROWS_MEASURED].tolist()
        for section, column in enumerate(self._model.columns[:_COLUMNS_MEASURED]):
            if column.stretch:
                header.setSectionResizeMode(section, QHeaderView.ResizeMode.Stretch)
                continue
            header.setSectionResizeMode(section, QHeaderView.ResizeMode.Interactive)
            header.resizeSection(section, self.width_for(column, sample))

    def width_for(self, column: TableColumn, records: Sequence[int]) -> int:
        measure = self.fontMetrics().horizontalAdvance
        texts = {text[:_LETTERS_MEASURED] for text in map(column.text, records)}
        # Digits are all as wide, but of two names the shorter may be the wider.
        needed = max(map(measure, [widest(texts)] if column.numeric else texts), default=0)
        title = min(measure(column.title) + 24, _WIDEST_TITLE)
        return min(max(title, needed + 22), _WIDEST_COLUMN)


def _in_order(records: np.ndarray, keys: Callable[[], np.ndarray], order: Qt.SortOrder) -> np.ndarray:
    values = keys()[records]
    if order == Qt.SortOrder.AscendingOrder:
        return records[np.argsort(values, kind="stable")]
    # Negating keeps gaps (NaN) at the end.
    return records[
        np.argsort(-values, kind="stable") if values.dtype.kind in "fi" else np.argsort(values)[::-1]
    ]
