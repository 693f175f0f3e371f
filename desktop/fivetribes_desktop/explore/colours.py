"""The colours of groups of rows, and the keys to them."""

from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QLinearGradient, QPainter, QPaintEvent
from PySide6.QtWidgets import QHBoxLayout, QWidget

from fivetribes.data.exploring.groups import Group, Grouping
from fivetribes_desktop import theme
from fivetribes_desktop.text import label, shortened
from fivetribes_desktop.views.diagram.lettering import Lettering
from fivetribes_desktop.views.key import Key

# Lighter at every step, so the order survives colour blindness; no end fades into either theme's card.
LOW_TO_HIGH = ("#5f46c2", "#2f80c3", "#22a884", "#93c23c", "#f5c016")
_GREYS = {"others": "#6a7386", "unknown": "#aab1be"}  # a density image keeps its colours in a picture
_SCALE_WIDTH = 160
_LONGEST_TITLE = 30  # characters


def blend(stops: Sequence[str], level: float) -> QColor:
    """The colour at `level`, from 0 to 1, along evenly spaced stops."""
    channels = np.array([QColor(stop).getRgb() for stop in stops]).T
    return QColor(*(round(np.interp(level, np.linspace(0, 1, len(stops)), each)) for each in channels))


def colour_of(group: Group) -> QColor:
    if group.kind == "class":
        return theme.class_colour(group.code)
    if group.kind == "level":
        return blend(LOW_TO_HIGH, group.level)
    return QColor(_GREYS.get(group.kind, theme.current().accent))


def faded(colour: QColor, opacity: float) -> QColor:
    return QColor(colour.red(), colour.green(), colour.blue(), round(255 * opacity))


class ScaleKey(QWidget):
    """A colour scale between the names of its two ends."""

    def __init__(self) -> None:
        super().__init__()
        self.ends = ("", "")
        self._stops: Callable[[], Sequence[str]] = tuple

    def set_scale(self, stops: Callable[[], Sequence[str]], low: str, high: str) -> None:
        """The stops are asked for at each painting, as a picture's theme is not the window's."""
        self._stops, self.ends = stops, (low, high)
        width = Lettering(self.font(), 11).width
        self.setFixedSize(round(width(low) + width(high)) + _SCALE_WIDTH + 16, 18)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        lettering, muted, (low, high) = Lettering(self.font(), 11), theme.current().muted, self.ends
        bar = QRectF(lettering.width(low) + 8, 4, _SCALE_WIDTH, 10)
        gradient = QLinearGradient(bar.topLeft(), bar.topRight())
        for position, stop in enumerate(stops := self._stops()):
            gradient.setColorAt(position / (len(stops) - 1), QColor(stop))
        with QPainter(self) as painter:
            painter.fillRect(bar, gradient)
            lettering.write(painter, QRectF(0, 0, bar.left(), 18), low, muted)
            lettering.write(painter, QRectF(bar.right(), 0, self.width() - bar.right(), 18), high, muted)


class TargetKey(QWidget):
    """The target's name with its classes or its scale. Hidden when there is no target."""

    def __init__(self) -> None:
        super().__init__()
        self.title, self.scale, self.classes = label(style="muted"), ScaleKey(), Key()
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.title)
        layout.addWidget(self.scale)
        layout.addWidget(self.classes, 1)

    def show_grouping(self, grouping: Grouping) -> None:
        self.setVisible(grouping.groups[0].kind != "all")
        self.title.setText(shortened(grouping.title, _LONGEST_TITLE))
        shades = [group for group in grouping.groups if grouping.is_scale and group.kind == "level"]
        self.scale.setVisible(bool(shades))
        if shades:
            self.scale.set_scale(lambda: LOW_TO_HIGH, shades[0].name, shades[-1].name)
        self.classes.show_colours(
            [(group.name, colour_of(group)) for group in grouping.groups[len(shades) :]]
        )
