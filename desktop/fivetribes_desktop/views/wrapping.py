"""A table in which one column holds long text, such as rules."""

from typing import Any

from PySide6.QtCore import Qt, QTimer

from fivetribes_desktop.views.table import ArrayTable

_ROW_PADDING = 8
_CELL_MARGINS = 20


class WrappingTable(ArrayTable):
    """Rows grow to hold that column. Only those on show are measured, since there may be millions."""

    def __init__(self, column: int = 0) -> None:
        super().__init__()
        self._column = column
        self._measuring = QTimer(self, singleShot=True, interval=0)
        self._measuring.timeout.connect(self.fit_rows_on_show)
        self.model().modelReset.connect(self.fit_rows_on_show)
        self.verticalScrollBar().valueChanged.connect(self._measure_soon)
        self.verticalScrollBar().rangeChanged.connect(self._measure_soon)
        self.horizontalHeader().sectionResized.connect(self._measure_soon)

    def show_records(self, *given: Any, **named: Any) -> None:
        super().show_records(*given, **named)
        self.setWordWrap(True)

    def _measure_soon(self) -> None:
        self._measuring.start()

    def fit_rows_on_show(self) -> None:
        row, room = max(self.rowAt(0), 0), self.viewport().height()
        width, usual = (
            max(self.columnWidth(self._column) - _CELL_MARGINS, 1),
            self.verticalHeader().defaultSectionSize(),
        )
        while row < self.model().rowCount() and room > 0:
            text = self.model().index(row, self._column).data()
            needed = self.fontMetrics().boundingRect(0, 0, width, 0, Qt.TextFlag.TextWordWrap, text).height()
            self.setRowHeight(row, max(min(needed + _ROW_PADDING, self.viewport().height()), usual))
            row, room = row + 1, room - self.rowHeight(row)
