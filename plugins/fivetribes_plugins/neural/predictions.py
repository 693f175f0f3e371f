"""Predicted against actual values: the closer to the diagonal, the better."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor

from fivetribes.data.dataset import Dataset
from fivetribes.words import counted
from fivetribes_desktop import theme
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.key import Key
from fivetribes_desktop.views.plot import Plot
from fivetribes_plugins.neural.plane import affordable_points, sample_of


class PredictionsView(View):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.plot = Plot("actual", "predicted")
        self.plot.addItem(pg.InfiniteLine(angle=45, pen=pg.mkPen(theme.current().muted)))
        self._colour = QColor(theme.current().accent)
        self._colour.setAlpha(150)
        self.rows = pg.ScatterPlotItem(pen=None, brush=pg.mkBrush(self._colour), size=6)
        self.plot.addItem(self.rows)
        self.key = Key()
        self.set_content(self.key.above(self.plot))
        self._sample: Dataset | None = None

    def draw(self, frame: Frame) -> None:
        model, data = frame.model, frame.run.prepared
        if model is None or not isinstance(data, Dataset):
            self.say("Waiting for the first weights…" if frame.learning else "This run has no model.")
            return
        self.say("")
        sample = self._sample = self._sample or sample_of(data)
        stride = 1 + len(sample) // max(1, affordable_points(model))
        actual, predicted = sample.y[::stride], model.predict(sample.X[::stride])
        self.rows.setData(actual, predicted)

        rows = counted(len(data), "training row")
        rows = rows if len(actual) == len(data) else f"{len(actual):,} of {rows}"
        self.key.show_entries([("dot", self._colour, rows), ("line", QColor(theme.current().muted), "exact")])
        target = self.fontMetrics().elidedText(data.target.name, Qt.TextElideMode.ElideMiddle, 200)
        self.plot.label_axes(f"actual {target}", "predicted")
        both = np.concatenate([actual, predicted])
        self.plot.setXRange(actual.min(), actual.max(), padding=0.05)
        self.plot.setYRange(both.min(), both.max(), padding=0.06)
