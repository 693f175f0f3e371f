"""A numeric series with its forecasts: of the values learnt from, of those kept back, and beyond the end."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QVBoxLayout, QWidget

from fivetribes.running.outlook import Outlook, outlook_of
from fivetribes.translation import tr
from fivetribes_desktop import theme
from fivetribes_desktop.views.axes import TickedPlot, date_ticks
from fivetribes_desktop.views.base import Frame, Selection
from fivetribes_desktop.views.following import Following
from fivetribes_desktop.views.key import Entry, Key
from fivetribes_desktop.views.parts import Caption, stacked

_SHADE, _SHADE_IN_KEY = 30, 90  # of 255


class ForecastPlot(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.key, self.plot = Key(), TickedPlot(legend=False)
        self.plot.setAccessibleName(tr("The series and its forecasts"))
        self.stretch = pg.LinearRegionItem(movable=False, pen=pg.mkPen(None))
        self.stretch.setZValue(-1)
        self.plot.addItem(self.stretch)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.key.above(self.plot))

    def show_outlook(self, outlook: Outlook) -> None:
        known, muted = outlook.shown, QColor(theme.current().muted)
        onward = np.append(known.times[-1], outlook.ahead_times), np.append(known.values[-1], outlook.ahead)
        lines = {
            "truth": (tr("actual"), known.times, known.values, muted),
            "learnt": (tr("forecast, learnt from"), known.times, outlook.learnt, theme.class_colour(4)),
            "unseen": (tr("forecast, unseen"), known.times, outlook.unseen, theme.class_colour(5)),
            "ahead": (tr("next values"), *onward, theme.class_colour(2)),
        }
        entries: list[Entry] = []
        for name, (title, x, y, colour) in lines.items():
            self.plot.set_line(name, x, y, colour)
            entries += [("line", colour, title)] * bool(np.isfinite(y).any())
        self.stretch.setVisible(outlook.kept_back_from is not None)
        if outlook.kept_back_from is not None:
            self.stretch.setRegion((max(outlook.kept_back_from, known.times[0]), known.times[-1]))
            self.stretch.setBrush(_faint(muted, _SHADE))
            entries.append(("thick line", _faint(muted, _SHADE_IN_KEY), tr("kept back")))
        self.key.show_entries(entries)
        heights = np.concatenate([y for _, _, y, _ in lines.values()])
        self.plot.setXRange(known.times[0], outlook.ahead_times[-1], padding=0.01)
        self.plot.setYRange(np.nanmin(heights), np.nanmax(heights), padding=0.05)
        self.plot.set_axes(known.clock or tr("row"), known.name, date_ticks if known.dated else None, None)


def _faint(colour: QColor, alpha: int) -> QColor:
    return QColor(colour.red(), colour.green(), colour.blue(), alpha)


class ForecastView(Following):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.forecast, self.caption = ForecastPlot(), Caption()
        self.set_content(stacked(self.forecast, self.caption))

    def choices(self) -> Any:
        return len(self.frame.run.scores)

    def job(self, frame: Frame) -> Callable[[], Any]:
        return partial(outlook_of, frame.run, frame.model)

    def present(self, result: Outlook) -> str:
        self.forecast.show_outlook(result)
        shown = len(result.shown.values)
        self.caption.write(
            tr("Each forecast is one step ahead. The next values build on each other.")
            if shown == result.total
            else tr(
                "The latest {shown:,} of {total:,} values, each forecast one step ahead.",
                shown=shown,
                total=result.total,
            )
        )
        return ""
