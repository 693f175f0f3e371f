"""The silhouette and the model's own criterion against the number of clusters. A click chooses one."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QColor, QHideEvent, QKeyEvent, QMouseEvent, QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QWidget

from fivetribes.contract.fields import values_of
from fivetribes.running.run import Run
from fivetribes.running.sweep import Sweep, counts_up_to
from fivetribes.storage.sheets import Sheet, number_column
from fivetribes.translation import tr
from fivetribes_desktop import theme
from fivetribes_desktop.export.tables import SheetJob
from fivetribes_desktop.log import explain
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.key import Key
from fivetribes_desktop.views.parts import Caption, stacked
from fivetribes_desktop.views.pens import guide_pen, wide_pen
from fivetribes_desktop.views.plot import Plot
from fivetribes_desktop.workers.background import Background

_MOST_OFFERED = 1000


class _SweepPlot(Plot):
    chosen = Signal(float)  # a place along the axis
    nudged = Signal(int)

    def __init__(self) -> None:
        super().__init__(legend=False)
        colours = theme.current()
        self.x_axis.whole = True
        self.dots = pg.ScatterPlotItem(pen=None, brush=QColor(colours.accent), size=7)
        self.ring = pg.ScatterPlotItem(pen=wide_pen(colours.text, 1.6), brush=None, size=16)
        self.current = pg.InfiniteLine(pen=guide_pen(colours.muted, Qt.PenStyle.DotLine))
        for item in (self.current, self.dots, self.ring):
            self.addItem(item)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def show_sweep(self, sweep: Sweep, title: str, figures: np.ndarray, current: int | None) -> None:
        x, known = np.array([point.value for point in sweep.points][: len(figures)]), np.isfinite(figures)
        best = known & (x == sweep.suggested)
        self.label_axes(sweep.knob.title, title)
        self.setAccessibleName(tr("{title} against {x_title}", title=title, x_title=sweep.knob.title))
        self.set_line(title, x[known], figures[known], QColor(theme.current().accent))
        self.dots.setData(x[known], figures[known])
        self.ring.setData(x[best], figures[best])
        self.current.setVisible(current is not None)
        self.current.setValue(current or 0)
        self.y_axis.textWidth, self.y_axis.picture = 0, None  # or it keeps the room of earlier points' ticks
        self.plotItem.setXRange(sweep.values[0], sweep.values[-1], padding=0.05)
        if known.any():
            self.plotItem.setYRange(figures[known].min(), figures[known].max(), padding=0.1)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.chosen.emit(self.plotItem.vb.mapSceneToView(self.mapToScene(event.position().toPoint())).x())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}.get(Qt.Key(event.key())):
            self.nudged.emit(step)
        else:
            event.ignore()


class SweepView(View):
    """It works only while it is on show, and keeps its points while only the number of clusters changes."""

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.sweep: Sweep | None = None
        self._run: Run
        self._terms: Any = None
        self._stopped = False
        self._worker = Background(self)
        self._worker.progressed.connect(self._show)
        self._worker.done.connect(self._show)
        self._worker.failed.connect(self._fail)
        self._problem = ""
        self._drawn: Any = None
        self.stop, self.more = QAction(tr("Stop"), self), QAction(tr("Try more"), self)
        self.more.setToolTip(tr("Go on to twice as many clusters"))
        self.stop.triggered.connect(self._stop_or_resume)
        self.more.triggered.connect(self._try_more)
        self.caption, self.key, self.plots = Caption(), Key(), (_SweepPlot(), _SweepPlot())
        ink, muted = QColor(theme.current().text), QColor(theme.current().muted)
        self.key.show_entries([("ring", ink, tr("suggested")), ("dashes", muted, tr("this run"))])
        beside = QWidget()
        row = QHBoxLayout(beside)
        row.setContentsMargins(0, 0, 0, 0)
        for plot in self.plots:
            row.addWidget(plot, 1)
            plot.chosen.connect(self._choose)
            plot.nudged.connect(self._nudge)
        self.set_content(stacked(self.caption, self.key.above(beside)))

    @classmethod
    def suits(cls, run: Run) -> bool:
        return bool(getattr(run.algorithm, "count_parameter", ""))

    @property
    def busy(self) -> bool:
        return self._worker.busy

    def tools(self) -> Sequence[QAction]:
        return self.stop, self.more

    def draw(self, frame: Frame) -> None:
        if frame.replayed:
            self._worker.cancel()
            return self.say(tr("This compares finished runs. Drag the timeline to its end to see it."))
        self._run = run = frame.run
        sweep = Sweep.planned(run)
        others = values_of(run.algorithm) | sweep.settings(None)
        if (terms := (id(run.source), run.recipe, run.seed, others)) != self._terms:
            self._worker.cancel()
            self.sweep, self._terms, self._problem, self._stopped = None, terms, "", False
        if self.sweep is None and not frame.learning:
            self.sweep = sweep
        self._carry_on()

    def showEvent(self, event: QShowEvent) -> None:
        if self.sweep is not None:
            self._carry_on()

    def hideEvent(self, event: QHideEvent) -> None:
        self._worker.cancel()

    def _carry_on(self) -> None:
        if self.sweep is not None and not (self.sweep.complete or self._stopped or self.busy):
            self._worker.run(self.sweep.steps)
        self._show()

    def _stop_or_resume(self) -> None:
        self._stopped = not self._stopped
        self._worker.cancel()
        self._carry_on()

    def _try_more(self) -> None:
        assert self.sweep is not None
        self.sweep.values = sorted({*self.sweep.values, *counts_up_to(2 * self.sweep.values[-1])})
        self._carry_on()

    def _fail(self, error: Exception) -> None:
        self._problem, self._stopped = explain(tr("The sweep"), error), True
        self._show()

    def _show(self) -> None:
        sweep, complete = self.sweep, self.sweep is not None and self.sweep.complete
        self.stop.setText(tr("Carry on") if self._stopped else tr("Stop"))
        self.stop.setEnabled(sweep is not None and not complete)
        self.more.setEnabled(sweep is not None and complete and 2 * sweep.values[-1] <= _MOST_OFFERED)
        self.say(tr("This starts when the run has finished.") if sweep is None else self._problem)
        if sweep is None or self._drawn == (state := (sweep, self._run, len(sweep.points), self.busy)):
            return
        self._drawn, current = state, getattr(self._run.algorithm, sweep.knob.name)
        counts = {"done": state[2], "total": len(sweep.values)}
        tried = tr(
            "Stopped after {done} of {total} values…" if self._stopped else "Tried {done} of {total} values…",
            **counts,
        )
        reading = tr("{reason}.", reason=" · ".join(sweep.reading())) if complete else tried
        self.caption.write(reading, tr("Click to choose."))
        self.plots[1].setVisible(sweep.criterion is not None)
        for plot, (title, figures) in zip(self.plots, _figures(sweep).items(), strict=False):
            plot.show_sweep(sweep, title, figures, current)

    def _choose(self, place: float) -> None:
        if self.sweep is not None and (
            usable := [each.value for each in self.sweep.points if not each.problem]
        ):
            value = min(usable, key=lambda value: abs(value - place))
            if value != getattr(self._run.algorithm, self.sweep.knob.name):
                self.selection.adjust(**self.sweep.settings(value))

    def _nudge(self, step: int) -> None:
        if self.sweep is not None:
            now = getattr(self._run.algorithm, self.sweep.knob.name) or 0
            self._choose(next((v for v in self.sweep.values[::step] if step * (v - now) > 0), now))

    def exported_table(self) -> SheetJob:
        assert self.sweep is not None
        figures = _figures(self.sweep)
        values = np.array([point.value for point in self.sweep.points][: len(figures[tr("Silhouette")])])
        columns = [number_column(*each) for each in ({self.sweep.knob.title: values} | figures).items()]
        return partial(Sheet, columns, len(values))


def _figures(sweep: Sweep) -> dict[str, np.ndarray]:
    points = sweep.points
    figures = {tr("Silhouette"): np.array([point.silhouette for point in points], float)}
    if sweep.criterion is not None:
        figures[tr(sweep.criterion.title)] = np.array([point.criterion for point in points], float)
    return figures
