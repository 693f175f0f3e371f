"""The values and actions of a Gymnasium environment's states, as a heat map."""

from math import ceil, prod, sqrt

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from fivetribes.contract.environment import Policy
from fivetribes.translation import tr
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.key import Key
from fivetribes_plugins.reinforcement.environments.heat import Heat, known_values
from fivetribes_plugins.reinforcement.environments.heat_table import HeatTable, Side

_MOST_STATES = 4000


class _Canvas(QWidget):
    table: HeatTable | None = None

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.table is not None:
            with QPainter(self) as painter:
                self.table.paint(painter, QRectF(self.rect()).adjusted(0, 4, -8, 0))


class StatesView(View):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.canvas, self.key = _Canvas(), Key()
        self.set_content(self.key.above(self.canvas))

    def draw(self, frame: Frame) -> None:
        if (model := frame.model) is None:
            return self.say(tr("Waiting for the first step…"))
        if len(model.actions) > _MOST_STATES or np.isnan(known_values(model)).all():
            return self.say(
                tr("A heat map needs the values of at most {most_states:,} states.", most_states=_MOST_STATES)
            )
        self.say("")
        states = frame.run.source.definition.states  # type: ignore[union-attr]
        table = self.canvas.table = _table(model, states.shape, states.firsts)
        self.key.show_entries(
            table.heat.entries() + [("", QColor(), tr("digits are actions"))] * (table.marks is not None)
        )
        self.canvas.repaint()


def _table(model: Policy, shape: tuple[int, ...], firsts: tuple[int, ...]) -> HeatTable:
    """A tuple's first part runs down, and the rest across with the last changing slowest."""
    values, count = known_values(model), len(model.actions)
    if len(shape) > 1:
        states = np.arange(count).reshape(shape).reshape(shape[0], -1, order="F")
        others = np.transpose(np.unravel_index(range(prod(shape[1:])), shape[1:], order="F")) + firsts[1:]
        rows = Side(tr("first part of the state"), [str(firsts[0] + row) for row in range(shape[0])])
        columns = Side(tr("its other parts"), [",".join(map(str, each)) for each in others])
    else:
        across = 10 * ceil(sqrt(count) / 6) if count > 100 else ceil(sqrt(count))
        states = np.arange(ceil(count / across) * across).reshape(-1, across)
        rows = Side(tr("state"), [str(firsts[0] + first) for first in states[:, 0]])
        columns = Side(tr("plus"), [str(column) for column in range(across)])
    known = np.append(np.isfinite(values), False)[np.minimum(states, count)]
    down, along = np.flatnonzero(known.any(axis=1)), np.flatnonzero(known.any(axis=0))
    kept, states = np.ix_(down, along), np.minimum(states, count - 1)
    return HeatTable(
        np.where(known, values[states], np.nan)[kept],
        None if getattr(model, "random", False) else model.actions[states][kept],
        Heat.of(values),
        Side(rows.title, [rows.names[at] for at in down.tolist()]),
        Side(columns.title, [columns.names[at] for at in along.tolist()]),
    )
