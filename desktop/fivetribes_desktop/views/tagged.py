"""Sequences as running text, with an answer under each symbol and mistakes marked."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QPainter, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QStyledItemDelegate, QStyleOptionViewItem

from fivetribes.translation import tr
from fivetribes_desktop import theme
from fivetribes_desktop.text import shortened
from fivetribes_desktop.views.shaded import tinted
from fivetribes_desktop.views.table import ArrayTable, Index, TableColumn

MOST_TOKENS = 3000  # laid out at once
_LONGEST_TEXT = 24
_PADDING, _GAP = 5, 3


class Token(NamedTuple):
    symbol: str
    answer: str
    code: int  # of the answer, for its colour
    truth: str = ""  # only where the answer is wrong
    forecast: bool = False  # then the truth is the symbol itself


Line = list[tuple[Token, int]]  # with their widths


class TaggedText(ArrayTable):
    """Each row of the table is a line of one sequence."""

    def __init__(self) -> None:
        super().__init__()
        self.sequences: Sequence[tuple[str, Sequence[Token]]] = ()
        self.lines: list[Line] = []
        self.coloured = True
        self._laid_out_for = 0
        self.setAccessibleName(tr("Sequences and their answers"))
        self.setAlternatingRowColors(False)
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)  # so the width stays put
        self.horizontalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(2 * self.fontMetrics().height() + 14)
        self.setItemDelegateForColumn(1, _LinePainter(self))

    def show_sequences(self, sequences: Sequence[tuple[str, Sequence[Token]]], coloured: bool = True) -> None:
        """Each with its name. Without `coloured` only mistakes stand out."""
        self.sequences, self.coloured = sequences, coloured
        self._lay_out()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self.viewport().width() != self._laid_out_for:
            self._lay_out()

    def _lay_out(self) -> None:
        measure, self._laid_out_for = self.fontMetrics().horizontalAdvance, self.viewport().width()
        texts = {text for _, tokens in self.sequences for token in tokens for text in _texts(token)}
        widths = {text: measure(text) + 2 * _PADDING for text in texts}
        margin = max((measure(shortened(name, _LONGEST_TEXT)) for name, _ in self.sequences), default=0) + 20
        self.lines, names, room = [], [], 0
        for name, tokens in self.sequences:
            for position, token in enumerate(tokens):
                width = max(widths[text] for text in _texts(token))
                if not position or width > room:
                    self.lines.append([])
                    names.append("" if position else shortened(name, _LONGEST_TEXT))
                    room = self._laid_out_for - margin
                self.lines[-1].append((token, width))
                room -= width + _GAP
        columns = [
            TableColumn(tr("Sequence"), names.__getitem__),
            TableColumn(tr("Tokens"), partial(_spelt, self.lines), stretch=True),
        ]
        scrolled = self.verticalScrollBar().value()
        self.show_records(columns, np.arange(len(names)))
        self.setColumnWidth(0, margin)
        self.verticalScrollBar().setValue(scrolled)


def _spelt(lines: list[Line], line: int) -> str:
    return " ".join("/".join(_texts(token)) for token, _ in lines[line])


def _texts(token: Token) -> tuple[str, str]:
    answer, truth = (shortened(text, _LONGEST_TEXT) for text in (token.answer, token.truth))
    return shortened(token.symbol, _LONGEST_TEXT), tr(
        "{answer}, not {truth}", answer=answer, truth=truth
    ) if truth and not token.forecast else answer


class _LinePainter(QStyledItemDelegate):
    def __init__(self, table: TaggedText) -> None:
        super().__init__(table)
        self._table = table

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        colours, left, top = theme.current(), option.rect.left(), option.rect.top() + 4
        height = option.fontMetrics.height() + 2
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for token, width in self._table.lines[index.row()]:
            above, below = QRect(left, top, width, height), QRect(left, top + height, width, height)
            painter.setPen(Qt.PenStyle.NoPen)
            if token.truth or self._table.coloured:
                painter.setBrush(
                    tinted(colours.danger if token.truth else theme.class_colour(token.code).name(), 0.3)
                )
                painter.drawRoundedRect(above.united(below), 4, 4)
            plain = not (token.truth or self._table.coloured)
            inks = colours.text, colours.muted if plain else colours.text
            for area, text, ink in zip((above, below), _texts(token), inks, strict=True):
                painter.setPen(QColor(ink))
                painter.drawText(area, Qt.AlignmentFlag.AlignCenter, text)
            left += width + _GAP
        painter.restore()
