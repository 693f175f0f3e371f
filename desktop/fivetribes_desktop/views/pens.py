"""Plots' pens are measured in the screen's own dots, so on a dense screen they must be widened."""

from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QPen

from fivetribes_desktop.theme import screen_density


def wide_pen(colour: Any, width: float) -> QPen:
    """A width of 1 stays a single dot, which is a hundred times quicker to draw."""
    return pg.mkPen(colour, width=width * screen_density() if width > 1 else width)


def guide_pen(colour: Any, style: Qt.PenStyle = Qt.PenStyle.DashLine) -> QPen:
    """A pixel wide, for a line that marks a place."""
    return pg.mkPen(colour, width=screen_density(), style=style)
