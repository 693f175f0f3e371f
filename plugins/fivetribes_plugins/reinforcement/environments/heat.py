"""The colours of values, and the arrows of a policy."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from fivetribes.algorithms.reinforcement.learners.models import Experience
from fivetribes.contract.environment import Policy
from fivetribes.translation import tr
from fivetribes.words import short_number
from fivetribes_desktop import theme
from fivetribes_desktop.views.key import Entry

# From the lowest value to the highest. Lightness changes steadily, so no colour vision is needed.
_RAMPS = {
    "light": ((250, 238, 180), (188, 229, 208), (104, 189, 214), (52, 116, 209)),
    "dark": ((66, 54, 120), (46, 102, 150), (48, 156, 158), (170, 222, 160)),
}
AGENT = "#f28c18"


def known_values(model: Policy) -> np.ndarray:
    """NaN where nothing has been learnt. Other people's learners may keep no values, or count no visits."""
    values = np.full(len(model.actions), np.nan) if model.values is None else model.values
    return np.where(model.visits > 0, values, np.nan) if isinstance(model, Experience) else values


@dataclass(frozen=True)
class Heat:
    low: float = 0.0
    high: float = 0.0

    @classmethod
    def of(cls, values: np.ndarray) -> "Heat":
        known = values[np.isfinite(values)]
        return cls(float(known.min()), float(known.max())) if len(known) else cls()

    def colours(self, values: np.ndarray) -> list[QColor]:
        ramp, blank = np.array(_RAMPS[theme.current().name]), QColor(theme.current().window)
        shares = (values.ravel() - self.low) / (self.high - self.low or 1)
        channels = [np.interp(shares, np.linspace(0, 1, len(ramp)), each).tolist() for each in ramp.T]
        return [
            blank if r != r else QColor(int(r), int(g), int(b)) for r, g, b in zip(*channels, strict=True)
        ]

    def entries(self) -> list[Entry]:
        low, high = self.colours(np.array([self.low, self.high]))
        return [
            ("dot", low, tr("value {low}", low=short_number(self.low, 3))),
            ("dot", high, tr("to {high}", high=short_number(self.high, 3))),
        ]


def ink_on(colour: QColor) -> QColor:
    light = 0.3 * colour.redF() + 0.59 * colour.greenF() + 0.11 * colour.blueF() > 0.53
    return QColor(theme.LIGHT.text if light else theme.LIGHT.card)


def round_pen(colour: QColor | str, width: float) -> QPen:
    return QPen(
        QColor(colour), width, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin
    )


def paint_arrow(painter: QPainter, centre: QPointF, move: tuple[int, int], size: float, ink: QColor) -> None:
    """`move` is in rows and columns, and `size` is half the length."""
    along, across = QPointF(move[1], move[0]) * size, QPointF(-move[0], move[1]) * (0.65 * size)
    tip, neck = centre + along, centre + along * 0.3
    painter.setPen(round_pen(ink, min(2.0, max(1.0, size / 4))))
    painter.drawLines([centre - along, tip, neck + across, tip, neck - across, tip])
