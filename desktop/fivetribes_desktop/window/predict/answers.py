"""A file's predictions as a table, with the answers first, where they are in sight."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem, QWidget

from fivetribes.contract.clustering import NOISE
from fivetribes.data.pixels import PixelLayout, picture_columns, without_pixels
from fivetribes.data.table import Column, Written
from fivetribes.running.coded_rows import CodedRows
from fivetribes.running.prediction import Prediction, probability_title
from fivetribes.translation import tr
from fivetribes.words import counted, percent, short_number
from fivetribes_desktop import theme
from fivetribes_desktop.export.destination import TABLE_FORMATS, ask_where
from fivetribes_desktop.export.notices import Teller
from fivetribes_desktop.views.clusters import cluster_colour
from fivetribes_desktop.views.codes.unusual import error_columns
from fivetribes_desktop.views.shading import image_of, span_of
from fivetribes_desktop.views.source_table import source_columns
from fivetribes_desktop.views.table import ArrayTable, Index, TableColumn, figures

_MOST_CLASSES_SHOWN = 4  # of more, only the predicted one's probability is
_ANSWER = 1  # the column
_THUMBNAIL = 20  # screen pixels
_TINT = 50  # of 255


class _Marks(QStyledItemDelegate):
    def __init__(self, table: "AnswerTable") -> None:
        super().__init__(table)
        self._table = table

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        option.font.setBold(index.column() == _ANSWER)
        if (picture := self._table.thumbnail(self._table.record_at(index.row()), index.column())) is not None:
            option.features |= QStyleOptionViewItem.ViewItemFeature.HasDecoration
            option.icon, option.decorationSize = QIcon(picture), QSize(_THUMBNAIL, _THUMBNAIL)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        if (colour := self._table.tint(self._table.record_at(index.row()), index.column())) is not None:
            colour.setAlpha(_TINT)
            painter.fillRect(option.rect.adjusted(1, 1, -1, -1), colour)


class AnswerTable(ArrayTable):
    """An answer has its class's colour, and a flagged cell is marked."""

    def __init__(self) -> None:
        super().__init__()
        self.columns: list[TableColumn] = []
        self._found: Prediction | None = None
        self._flags: dict[int, np.ndarray] = {}
        self._pixels: tuple[PixelLayout, list[Column]] | None = None
        self._file_column = 0
        self.setAccessibleName(tr("Predictions"))
        self.setItemDelegate(_Marks(self))

    def show_prediction(self, found: Prediction, only_flagged: bool) -> None:
        if found is not self._found:
            number, *own = source_columns(table := without_pixels(found.table))
            names = [column.name for column in table.columns]
            if (written := found.table.written) is not None:
                places = {name: position for position, name in enumerate(written.names)}
                own = [_as_written(c, written, places[name]) for c, name in zip(own, names, strict=True)]
            added = [number, *_answer_columns(found)]
            flags = found.flags.cells
            self._flags = {at: flags[name] for at, name in enumerate(names, len(added)) if name in flags}
            self._pixels = picture_columns(found.table) if table.from_pictures else None
            self._file_column = len(added)
            self._found, self.columns = found, [*added, *own]
        self.show_records(
            self.columns, np.flatnonzero(found.flagged) if only_flagged else np.arange(len(found))
        )
        self.setColumnWidth(_ANSWER, self.columnWidth(_ANSWER) * 8 // 7)  # it is bold
        if self._pixels is not None:
            self.setColumnWidth(self._file_column, self.columnWidth(self._file_column) + 2 * _THUMBNAIL)

    def thumbnail(self, record: int, column: int) -> QPixmap | None:
        """Beside a picture file's name: the picture as the model saw it."""
        if self._pixels is None or column != self._file_column:
            return None
        layout, columns = self._pixels
        picture = np.zeros(layout.size)
        picture[layout.places] = [each.values[record] for each in columns]
        image = image_of(picture.reshape(layout.shape), 0, span_of(picture)[1])
        side = 2 * _THUMBNAIL  # for dense screens
        return QPixmap.fromImage(image.scaled(side, side, Qt.AspectRatioMode.KeepAspectRatio))

    def tint(self, record: int, column: int) -> QColor | None:
        if column == _ANSWER and isinstance(self._found, CodedRows) and self._found.unusual[record]:
            return QColor(theme.current().danger)
        if column == _ANSWER and self._found is not None and self._found.classes:
            return answer_colour(self._found, int(self._found.answers[record]))
        return (
            QColor(theme.current().danger) if column in self._flags and self._flags[column][record] else None
        )


def answer_colour(found: Prediction, code: int) -> QColor:
    if not found.clusters:
        return theme.class_colour(code)
    return cluster_colour(code if found.classes[code].isdecimal() else NOISE)


def answer_text(found: Prediction, row: int) -> str:
    answer = found.answers[row]
    return found.classes[answer] if found.classes else "" if np.isnan(answer) else short_number(answer)


def export_answers(
    button: QWidget, found: Prediction, name: str, flags: bool, inputs: Sequence[str] = ()
) -> None:
    """Ask where, suggesting this name, and save them there."""
    teller = Teller.under(button)

    def save(path: str) -> None:
        name, job = Path(path).name, partial(found.saving, path, flags, inputs)
        teller.notice().run(
            tr("Saving {name}…", name=name),
            job,
            lambda _: tr("Saved {rows} as {name}", rows=counted(len(found), "row"), name=name),
        )

    ask_where(button, tr("Export the predictions"), name, TABLE_FORMATS, save, teller.refuse)


def _answer_columns(found: Prediction) -> list[TableColumn]:
    answers, chances = found.answers, found.probabilities
    columns = [TableColumn(tr("Prediction"), partial(answer_text, found), lambda: answers, not found.classes)]
    if isinstance(found, CodedRows):
        codes = zip(map(tr, found.rebuilt.code_names), found.codes.T, strict=True)
        columns = [
            *error_columns(found.rebuilt, found.blame),
            *(figures(*each, short_number) for each in codes),
        ]
    if chances is not None and len(found.classes) <= _MOST_CLASSES_SHOWN:
        columns += map(_shares, map(probability_title, found.classes), chances.T)
    elif chances is not None:
        columns.append(_shares(tr("Its probability"), chances[np.arange(len(found)), answers]))
    if found.flags.cells:
        flags, help = found.flags, tr("Why an answer is less sure")
        columns.append(TableColumn(tr("Flags"), flags.describe, lambda: ~flags.rows, help=help))
    return columns


def _shares(title: str, values: np.ndarray) -> TableColumn:
    return TableColumn(title, lambda row: percent(values[row]), lambda: values, numeric=True)


def _as_written(column: TableColumn, written: Written, position: int) -> TableColumn:
    def text(row: int) -> str:
        return written.rows[row].split("\0", position + 1)[position]

    return TableColumn(column.title, text, column.keys, column.numeric)
