"""A board with its values as colours, its policy as arrows, and the agent moving over it."""

from collections.abc import Sequence
from itertools import pairwise
from math import ceil, floor

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QPointF, QSize, Qt
from PySide6.QtGui import QAction, QColor, QHelpEvent, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QToolTip

from fivetribes.algorithms.reinforcement.environments.board import MOVES, NAMES, STOOD_ON, WALL, Layout
from fivetribes.algorithms.reinforcement.learners.models import Experience
from fivetribes.contract.environment import Policy
from fivetribes.translation import tr, tr_in
from fivetribes.words import short_number
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.key import Key
from fivetribes_plugins.reinforcement.environments.heat import (
    AGENT,
    Heat,
    ink_on,
    known_values,
    paint_arrow,
    round_pen,
)
from fivetribes_plugins.reinforcement.environments.replay import Replay
from fivetribes_plugins.reinforcement.environments.squares import Squares, ground_of, paint_square

_SMALLEST_WITH_ARROW, _SMALLEST_WITH_FIGURE = 8, 38  # pixels


class BoardCanvas(Squares):
    def __init__(self) -> None:
        super().__init__()
        self.replay = Replay(self, 30)
        self.policy: Policy | None = None
        self.values, self.arrows = np.full(1, np.nan), ""
        self._still = QPixmap()  # all that does not move
        self._still_episode = self.replay.episode

    def show_policy(self, layout: Layout, policy: Policy | None) -> None:
        self.squares, self.policy = layout.squares, policy
        self.arrows = "" if getattr(policy, "random", False) else layout.arrows
        values = np.nan if policy is None else known_values(policy)
        self.values = np.where(np.isin(self.squares.ravel(), STOOD_ON), values, np.nan)
        self._still = QPixmap()
        self.repaint()  # now, so that the window knows how long this view takes

    def paintEvent(self, event: QPaintEvent) -> None:
        size = self.size() * self.devicePixelRatio()
        if self._still.size() != size or self._still_episode is not self.replay.episode:
            self._still, self._still_episode = QPixmap(size), self.replay.episode
            self._still.setDevicePixelRatio(self.devicePixelRatio())
            self._still.fill(Qt.GlobalColor.transparent)
            with QPainter(self._still) as painter:
                self._paint_board(painter)
                self._paint_way(painter)
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._still)
            self._paint_agent(painter)

    def paint_whole(self, painter: QPainter) -> QSize:
        painter.translate(-self.corner)
        self._paint_board(painter)
        self._paint_way(painter)
        return QSize(*self.squares.shape[::-1]) * self.side

    def _paint_board(self, painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        font, side = self.font(), self.side
        font.setPixelSize(min(13, max(10, side // 5)))
        painter.setFont(font)
        colours, figures = Heat.of(self.values).colours(self.values), side >= _SMALLEST_WITH_FIGURE
        actions = (
            self.policy.actions.tolist()
            if self.policy and self.arrows and side >= _SMALLEST_WITH_ARROW
            else []
        )
        for square, (area, kind) in enumerate(zip(self.areas(), self.squares.ravel().tolist(), strict=True)):
            known = bool(np.isfinite(value := self.values[square]))
            paint_square(painter, area, kind, colours[square] if known else None)
            if not (known or (self.policy and self.policy.values is None and kind in STOOD_ON)):
                continue
            ink = ink_on(colours[square])
            if actions:
                centre = area.center() - QPointF(0, side / 7 * figures)
                paint_arrow(
                    painter, centre, MOVES[self.arrows[actions[square]]], side / (6.5 if figures else 4), ink
                )
            if figures and known:
                painter.setPen(ink)
                lower = area.adjusted(0, side * 0.36 if actions else 0, 0, 0)
                painter.drawText(lower, Qt.AlignmentFlag.AlignCenter, _figure(value))

    @property
    def _way(self) -> list[int]:
        """While it learns, where it has really just been. Afterwards, a replay."""
        return self.replay.episode or (
            self.policy.trail.tolist() if isinstance(self.policy, Experience) else []
        )

    def _paint_agent(self, painter: QPainter) -> None:
        if not (way := self._way):
            return
        place = self.replay.place if self.replay.episode else len(way) - 1
        here, onward = self.centre_of(way[floor(place)]), self.centre_of(way[ceil(place)])
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(round_pen("white", max(1.0, self.side / 22)))
        painter.setBrush(QColor(AGENT))
        radius = max(3.5, self.side * 0.19)
        painter.drawEllipse(here + (onward - here) * (place % 1), radius, radius)

    def _paint_way(self, painter: QPainter) -> None:
        """On large squares it only bridges the gaps, and so hides no arrow or figure."""
        if self.replay.episode and not self.arrows:  # a random policy's whole way is a scribble
            return
        lines = [QLineF(self.centre_of(a), self.centre_of(b)) for a, b in set(pairwise(self._way))]
        lines = [line for line in lines if 0 < line.length() < 1.1 * self.side]  # not a fall from a cliff
        if self.side >= _SMALLEST_WITH_FIGURE / 2:
            lines = [QLineF(line.pointAt(0.4), line.pointAt(0.6)) for line in lines]
        painter.setPen(round_pen(AGENT, max(2.0, self.side / 9)))
        painter.drawLines(lines)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (square := self.square_at(QPointF(event.pos()))) is not None:
            QToolTip.showText(event.globalPos(), self.about(square), self)
            return True
        return super().event(event)

    def about(self, square: int) -> str:
        lines = [tr("State {square}: {kind}", square=square, kind=NAMES[self.squares.flat[square]])]
        if self.policy is not None and np.isfinite(self.values[square]):
            lines.append(tr("Value {value}", value=short_number(self.values[square])))
            if isinstance(self.policy, Experience) and (exact := self.policy.exact_values) is not None:
                lines.append(tr("Exactly {exact}", exact=short_number(exact[square])))
            if (worths := self.policy.action_values) is not None:
                lines += [
                    f"{arrow} {short_number(worths[square, at])}" for at, arrow in enumerate(self.arrows)
                ]
        return "\n".join(lines)


def _figure(value: float) -> str:
    return f"{value:.2f}" if abs(value) < 1 else short_number(value, 3)


class BoardView(View):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.canvas, self.key = BoardCanvas(), Key()
        self._layout_shown: Layout | None = None
        self._enlarge = QAction(tr("Enlarge"), self, checkable=True)
        self._enlarge.toggled.connect(selection.room_wanted)
        self.set_content(self.key.above(self.canvas))

    def tools(self) -> Sequence[QAction]:
        return self.canvas.replay.switch, self._enlarge

    def draw(self, frame: Frame) -> None:
        source, model, replay = frame.run.source, frame.model, self.canvas.replay
        layout = self._layout_shown = self._layout_shown or source.definition.layout()  # type: ignore[union-attr]
        replay.switch.setEnabled(replaying := model is not None and not frame.learning)
        if replaying:
            replay.follow(source.checked, model)  # type: ignore[union-attr,arg-type]
            replay.steps_per_tick = max(0.16, max(layout.squares.shape) / 80)
        else:
            replay.episode = []  # the timeline may have gone back from the end
        self.canvas.show_policy(layout, model)
        kinds = [kind for kind in NAMES if kind in layout.squares and kind not in (*STOOD_ON, WALL)]
        entries = [("dot", ground_of(kind), f"{NAMES[kind]} {layout.reward_of(kind):g}") for kind in kinds]
        if np.isfinite(self.canvas.values).any():
            entries = Heat.of(self.canvas.values).entries() + entries
        if model is not None:
            entries.append(
                (
                    "dot",
                    QColor(AGENT),
                    tr("following the policy") if replaying else tr_in("agent", "the learner"),
                )
            )
        self.key.show_entries(entries)
