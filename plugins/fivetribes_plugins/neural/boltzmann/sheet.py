"""Rows of numbers, one for each input: as pictures where those are pixels, or else as a heat map."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QVBoxLayout, QWidget

from fivetribes.translation import tr
from fivetribes.words import short_number
from fivetribes_desktop.explore.heat_map import negative_to_positive
from fivetribes_desktop.views.gallery import Gallery
from fivetribes_desktop.views.shaded import ShadedTable, tinted
from fivetribes_desktop.views.table import figures


class Pictures(NamedTuple):
    pictures: np.ndarray
    captions: Sequence[str]
    span: tuple[float, float]
    signed: bool


class Cells(NamedTuple):
    """The inputs run down the side, where their names have room."""

    names: Sequence[str]
    titles: Sequence[str]
    values: np.ndarray  # inputs by titles
    shades: np.ndarray  # likewise, from -1 to 1


class HeatMap(ShadedTable):
    shades = np.empty((0, 0))

    def shade(self, row: int, column: int) -> QColor | None:
        level, scale = self.shades[row, column], negative_to_positive()
        return tinted(scale[-1 if level > 0 else 0], min(1, abs(level))) if abs(level) > 0.1 else None


class Sheet(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.gallery, self.table = Gallery(name), HeatMap()
        self.table.setAccessibleName(name)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.gallery)
        layout.addWidget(self.table)

    def show_content(self, content: Pictures | Cells) -> None:
        self.gallery.setVisible(isinstance(content, Pictures))
        self.table.setVisible(isinstance(content, Cells))
        if isinstance(content, Pictures):
            pictures, captions, span, signed = content
            self.gallery.show_pictures(pictures, captions, span=span, signed=signed)
            return
        self.table.shades = content.shades
        columns = [figures(*each, _spelt) for each in zip(content.titles, content.values.T, strict=True)]
        widest = ["-0.000", _spelt(content.values.min()), _spelt(content.values.max())]
        self.table.show_cells(tr("Input"), content.names, columns, widest)


def _spelt(value: float) -> str:
    return short_number(value, 3)
