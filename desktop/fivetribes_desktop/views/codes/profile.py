"""One row and its reconstruction, as two lines across the columns."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtGui import QColor, QMouseEvent

from fivetribes.translation import tr
from fivetribes.words import short_number
from fivetribes_desktop import theme
from fivetribes_desktop.explore.tips import show_tip
from fivetribes_desktop.views.axes import TickedPlot, category_ticks
from fivetribes_desktop.views.key import Entry

_MOST_DOTTED = 40  # columns


class Profile(TickedPlot):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("One row and its reconstruction"))
        self._has_legend = False  # it would hide the last columns
        self._names: Sequence[str] = ()
        colours = theme.current()
        self.entries: list[Entry] = [
            ("line", QColor(colours.muted), tr("original")),
            ("line", theme.class_colour(1), tr("rebuilt")),
        ]

    def show_row(
        self, names: Sequence[str], originals: np.ndarray, rebuilt: np.ndarray, scaled: bool
    ) -> None:
        """The first row is drawn. The others set the scale too, so that it holds still from row to row."""
        self._names, places = names, np.arange(len(names))
        self.set_axes("", tr("scaled value") if scaled else tr("value"), partial(category_ticks, names), None)
        for (_, colour, name), rows in zip(self.entries, (originals, rebuilt), strict=True):
            self.set_line(name, places, rows[0], colour)
            self.lines[name].setSymbol("o" if len(places) <= _MOST_DOTTED else None)
        self.setXRange(-0.5, len(places) - 0.5, padding=0)
        both = np.append(originals, rebuilt)
        self.setYRange(both.min(), both.max(), padding=0.08)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at, lines = round(self.value_at(event.position()).x()), []
        if self.is_inside(event.position()) and 0 <= at < len(self._names):
            lines = [
                self._names[at],
                *(
                    tr("{title}: {value}", title=name, value=short_number(line.yData[at]))
                    for name, line in self.lines.items()
                ),
            ]
        show_tip(self, event, lines)
