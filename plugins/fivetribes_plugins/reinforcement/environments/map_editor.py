"""A map with its brushes and its size. A small one can open a large twin, and the two stay alike."""

from typing import cast

import numpy as np
from PySide6.QtCore import QEvent, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QButtonGroup, QHBoxLayout, QPushButton, QSpinBox, QVBoxLayout, QWidget

from fivetribes.algorithms.reinforcement.environments.board import (
    FLOOR,
    GOAL,
    NAMES,
    START,
    WALL,
    squares_of,
    text_of,
)
from fivetribes.algorithms.reinforcement.environments.grid_world import LONGEST_SIDE
from fivetribes.translation import tr, tr_in
from fivetribes_desktop.text import label
from fivetribes_plugins.reinforcement.environments.easel import Easel, resized
from fivetribes_plugins.reinforcement.environments.squares import paint_square

_ICON = 18


def _icon(kind: str) -> QIcon:
    picture = QPixmap(3 * _ICON, 3 * _ICON)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        paint_square(painter, QRectF(picture.rect()), kind)
    return QIcon(picture)


class MapEditor(QWidget):
    changed = Signal()

    def __init__(self, large: bool = False) -> None:
        super().__init__()
        self.easel, self.brushes = Easel(), {kind: QPushButton(_icon(kind), "") for kind in NAMES}
        self.rows, self.columns = (QSpinBox(minimum=1, maximum=LONGEST_SIDE) for _ in "rc")
        self.button = QPushButton(tr("Clear") if large else tr("Larger…"))
        self.button.clicked.connect(self._clear if large else self._enlarge)
        self.larger: MapEditor | None = None  # in a window of its own
        self._twins: list[MapEditor] = []
        self.easel.painted.connect(self._edited)

        palette, sizes, group = QHBoxLayout(), QHBoxLayout(), QButtonGroup(self)
        for kind, brush in self.brushes.items():
            brush.setText(NAMES[kind].capitalize() * large)
            brush.setAccessibleName(NAMES[kind].capitalize())
            brush.setToolTip(NAMES[kind].capitalize())
            brush.setIconSize(QSize(_ICON, _ICON))
            brush.setCheckable(True)
            brush.setProperty("look", "swatch")
            group.addButton(brush, ord(kind))
            palette.addWidget(brush)
        self.brushes[WALL].setChecked(True)
        group.idClicked.connect(self._pick)
        for name, box in (
            (tr_in("of a map", "Rows"), self.rows),
            (tr_in("of a map", "Columns"), self.columns),
        ):
            box.setAccessibleName(name)
            box.setToolTip(name)
            box.setKeyboardTracking(False)  # typing 12 must not first cut the map down to 1
            box.valueChanged.connect(self._resize)
        for widget in (self.rows, label("×", "muted"), self.columns):
            sizes.addWidget(widget)
        sizes.addStretch()
        sizes.addWidget(self.button)
        column = QVBoxLayout(self)
        column.addLayout(palette)
        column.addWidget(self.easel, 1)
        column.addLayout(sizes)
        if not large:
            self.easel.setFixedHeight(130)
            self.button.setProperty("look", "swatch")
            for box in (self.rows, self.columns):
                box.setFixedWidth(58)
            column.setContentsMargins(0, 0, 0, 0)
            for layout, gap in ((column, 4), (palette, 1), (sizes, 3)):
                layout.setSpacing(gap)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:  # as when the theme is switched
            for kind, brush in self.brushes.items():
                brush.setIcon(_icon(kind))
        super().changeEvent(event)

    def value(self) -> str:
        return text_of(self.easel.squares)

    def set_value(self, value: str) -> None:
        self.easel.show_squares(squares := squares_of(value))
        for box, length in zip((self.rows, self.columns), squares.shape, strict=True):
            box.blockSignals(True)
            box.setValue(length)
            box.blockSignals(False)
        for twin in self._twins:
            twin.set_value(value)

    def twin(self) -> "MapEditor":
        twin = MapEditor(large=True)
        twin.set_value(self.value())
        twin.changed.connect(self._follow_twin)
        self._twins.append(twin)
        return twin

    def _pick(self, code: int) -> None:
        self.easel.brush = chr(code)

    def _edited(self) -> None:
        self.set_value(self.value())
        self.changed.emit()

    def _resize(self) -> None:
        self.easel.show_squares(resized(self.easel.squares, self.rows.value(), self.columns.value()))
        self._edited()

    def _clear(self) -> None:
        self.easel.show_squares(
            np.where(np.isin(self.easel.squares, [START, GOAL]), self.easel.squares, FLOOR)
        )
        self._edited()

    def _enlarge(self) -> None:
        if self.larger is None:
            self.larger = self.twin()
            self.larger.setParent(self, Qt.WindowType.Tool)  # so that Undo and Run keep their keys
            self.larger.setWindowTitle(tr("Paint the map"))
            self.larger.resize(720, 560)
        self.larger.show()
        self.larger.raise_()

    def _follow_twin(self) -> None:
        self.set_value(cast(MapEditor, self.sender()).value())
        self.changed.emit()
