"""The cart and its pole under the policy so far, beside the values of the boxes that it passes through."""

from collections.abc import Sequence
from math import cos, sin

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QAction, QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from fivetribes.algorithms.reinforcement.environments.cart_pole import (
    BOXES,
    HALF_POLE,
    TICK_SECONDS,
    TRACK_END,
    Cart,
    box_of,
)
from fivetribes.contract.environment import Policy
from fivetribes.translation import tr, tr_in
from fivetribes_desktop import theme
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.key import Key
from fivetribes_plugins.reinforcement.environments.heat import (
    AGENT,
    Heat,
    known_values,
    paint_arrow,
    round_pen,
)
from fivetribes_plugins.reinforcement.environments.heat_table import HeatTable, Side
from fivetribes_plugins.reinforcement.environments.replay import Replay

_LEANS = Side(tr("the pole's lean, in degrees"), ("<−6", "<−1", "<0", ">0", ">1", ">6"))
_SPINS = Side(tr("swinging"), (tr_in("swinging", "left"), tr("slowly"), tr_in("swinging", "right")))
_SCENE_SHARE = 0.56


class CartCanvas(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.replay = Replay(self, round(1000 * TICK_SECONDS))
        self.policy: Policy | None = None

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.policy is None:
            return
        cart, divide = self.replay.episode[int(self.replay.place)], _SCENE_SHARE * self.width()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint_scene(painter, QRectF(0, 6, divide - 14, self.height() - 6), cart, self.policy)
            _boxes(cart, self.policy).paint(
                painter, QRectF(divide, 6, self.width() - divide, self.height() - 6)
            )

    def _paint_scene(self, painter: QPainter, area: QRectF, cart: Cart, policy: Policy) -> None:
        colours, metre = theme.current(), area.width() / (2 * TRACK_END + 1.2)
        size = min(area.height() * 0.55, 2.2 * metre)  # the cart and pole are enlarged, to be seen
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colours.window))
        painter.drawRoundedRect(area, 8, 8)
        middle = QPointF(area.center().x(), area.center().y() + size * 0.7)
        painter.setPen(round_pen(colours.line, 3))
        painter.drawLine(middle - QPointF(TRACK_END * metre, 0), middle + QPointF(TRACK_END * metre, 0))
        painter.setPen(round_pen(colours.danger, 3))
        for end in (middle - QPointF(TRACK_END * metre, 0), middle + QPointF(TRACK_END * metre, 0)):
            painter.drawLine(end - QPointF(0, 5), end + QPointF(0, 5))

        hinge = middle + QPointF(cart[0] * metre, -0.3 * size)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colours.accent))
        painter.drawRoundedRect(QRectF(hinge.x() - size / 4, hinge.y(), size / 2, 0.21 * size), 5, 5)
        painter.setBrush(QColor(colours.text))
        for side in (-1, 1):
            painter.drawEllipse(hinge + QPointF(side * 0.16, 0.23) * size, 0.055 * size, 0.055 * size)
        painter.setPen(round_pen(AGENT, size / 16))
        painter.drawLine(hinge, hinge + QPointF(sin(cart[2]), -cos(cart[2])) * (2 * HALF_POLE * size))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.drawEllipse(hinge, size / 28, size / 28)
        if not getattr(policy, "random", False):
            push = 0, 2 * int(policy.actions[box_of(cart)]) - 1
            paint_arrow(painter, hinge + QPointF(0, 0.11 * size), push, size / 15, QColor(colours.on_accent))
        painter.setPen(QColor(colours.muted))
        painter.drawText(area.adjusted(10, 6, 0, 0), tr("Step {step:,}", step=int(self.replay.place)))


def _boxes(cart: Cart, policy: Policy) -> HeatTable:
    """Those with the cart's own place and speed."""
    place, pace, lean, spin = map(int, np.unravel_index(box_of(cart), BOXES))
    values = known_values(policy)
    pushes = np.array(["←", "→"])[policy.actions.reshape(BOXES)[place, pace].T]
    marks = None if getattr(policy, "random", False) else pushes
    return HeatTable(
        values.reshape(BOXES)[place, pace].T, marks, Heat.of(values), _SPINS, _LEANS, (spin, lean)
    )


class CartView(View):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.canvas, self.key = CartCanvas(), Key()
        self._learning = True
        self.set_content(self.key.above(self.canvas))

    def tools(self) -> Sequence[QAction]:
        return (self.canvas.replay.switch,)

    def draw(self, frame: Frame) -> None:
        self.say(tr("Waiting for the first step…") if frame.model is None else "")
        if frame.model is None:
            return
        rewound = frame.replayed and frame.model is not self.canvas.policy
        self.canvas.policy = frame.model
        self.canvas.replay.follow(frame.run.source.checked, frame.model)  # type: ignore[union-attr,arg-type]
        if rewound or (self._learning and not frame.learning):
            self.canvas.replay.begin()
        self._learning = frame.learning
        following = tr("following the policy so far" if frame.learning else "following the policy")
        self.key.show_entries(
            [("thick line", QColor(AGENT), following), *Heat.of(known_values(frame.model)).entries()]
        )
        self.canvas.update()
