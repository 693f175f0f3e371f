"""A run's ROC, precision-recall and calibration curves, and the threshold that moves along the first two."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QWidget

from fivetribes.evaluation.predictions import Predictions
from fivetribes.evaluation.thresholds import Counts
from fivetribes.running.run import Run
from fivetribes.translation import tr
from fivetribes_desktop import theme
from fivetribes_desktop.explore.tips import sentences
from fivetribes_desktop.forms.slider import Slider
from fivetribes_desktop.text import label
from fivetribes_desktop.views.base import Frame, Selection
from fivetribes_desktop.views.pens import wide_pen
from fivetribes_desktop.views.scores.base import ScoreView, count_text, counting_of, share_text
from fivetribes_desktop.views.scores.class_curves import CALIBRATION, PRECISION_RECALL, ROC, ClassCurves, Kind

_STEPS = 100
_PANEL_WIDTH = 35  # digits
_FIGURES = {
    "found": (tr("Found"), tr("Rows of this class that reach the threshold: true positives.")),
    "missed": (tr("Missed"), tr("Rows of this class that do not reach it: false negatives.")),
    "false_alarms": (tr("False alarms"), tr("Other rows that reach it: false positives.")),
    "cleared": (tr("Rightly left out"), tr("Other rows that do not reach it: true negatives.")),
    "precision": (tr("Precision"), tr("Of the rows that reach the threshold, the share in this class.")),
    "recall": (tr("Recall"), tr("Of the rows in this class, the share that reach the threshold.")),
}


class ThresholdPanel(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setFixedWidth(_PANEL_WIDTH * self.fontMetrics().horizontalAdvance("0"))
        self.title = label()
        self.slider = Slider()
        self.slider.setMaximum(_STEPS)
        self.slider.setAccessibleName(tr("Threshold"))
        self.figures = {name: label() for name in _FIGURES}
        grid = QGridLayout(self)
        grid.setContentsMargins(8, 4, 2, 0)
        grid.setVerticalSpacing(3)
        grid.addWidget(self.title, 0, 0, 1, 2)
        grid.addWidget(self.slider, 1, 0, 1, 2)
        for row, (name, (title, help)) in enumerate(_FIGURES.items(), 2):
            named = label(title, "muted")
            named.setToolTip(help)
            grid.addWidget(named, row, 0)
            grid.addWidget(self.figures[name], row, 1, Qt.AlignmentFlag.AlignRight)
        caution = tr("A threshold picked on these rows may do worse on new ones.")
        grid.addWidget(label(caution, "warning", wrap=True), grid.rowCount(), 0, 1, 2)
        grid.setRowStretch(grid.rowCount(), 1)

    def show_counts(self, threshold: float, counts: Counts) -> None:
        self.slider.setValue(round(threshold * _STEPS))
        self.title.setText(tr("Threshold: a probability of {threshold:.0%} or more", threshold=threshold))
        for name, figure in self.figures.items():
            spell = count_text if name in counts._fields else share_text
            figure.setText(spell(getattr(counts, name)))


class CurveView(ScoreView):
    kind: Kind

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.curves = ClassCurves([self.kind])
        self.curves.positive.changed.connect(lambda: self.pick(positive=self.curves.positive.value()))
        self.curves.drawn.connect(self._curves_drawn)
        content = QWidget()
        self._row = QHBoxLayout(content)
        self._row.setContentsMargins(0, 0, 0, 0)
        self._row.addWidget(self.curves, 1)
        self.set_content(content)

    @property
    def busy(self) -> bool:
        return super().busy or self.curves.busy

    def draw(self, frame: Frame) -> None:
        if frame.model is not None and not frame.model.has_probabilities:
            self.say(
                tr(
                    "{title} gives no probabilities, so it has no curves and no threshold.",
                    title=frame.run.plugin.title,
                )
            )
            return
        super().draw(frame)
        if self.picked.positive is not None and self.curves.positive.count():
            self.curves.positive.set_value(self.picked.positive)

    def present(self, run: Run, found: Predictions) -> None:
        if found.probabilities is None:
            self.say(
                tr("With this many rows and classes the probabilities are not kept, so there are no curves.")
            )
            return
        name = run.plugin.title
        self.curves.show_predictions({name: found}, run.classes, {name: pg.mkColor(theme.current().accent)})
        self.remark(sentences(counting_of(run), self.kind.help))

    def _curves_drawn(self) -> None:
        self.draw(self._frame)


class ThresholdView(CurveView):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        colours = theme.current()
        self.panel = ThresholdPanel()
        self.panel.slider.valueChanged.connect(lambda step: self.pick(threshold=step / _STEPS))
        self._row.addWidget(self.panel)
        self.point = pg.ScatterPlotItem(size=11, brush=colours.text, pen=wide_pen(colours.card, 2))
        self.point.setZValue(1)
        self.curves.curves.plot.addItem(self.point)

    @staticmethod
    def place(counts: Counts) -> tuple[float, float]:
        raise NotImplementedError

    def draw(self, frame: Frame) -> None:
        super().draw(frame)
        for sweep in self.curves.sweeps.values():
            counts = sweep.counts(self.picked.threshold)
            self.panel.show_counts(self.picked.threshold, counts)
            place = self.place(counts)
            self.point.setData(pos=[] if np.isnan(place).any() else [place])  # no rows, so no precision


class RocView(ThresholdView):
    kind = ROC

    @staticmethod
    def place(counts: Counts) -> tuple[float, float]:
        return counts.false_alarm_rate, counts.recall


class PrecisionRecallView(ThresholdView):
    kind = PRECISION_RECALL

    @staticmethod
    def place(counts: Counts) -> tuple[float, float]:
        return counts.recall, counts.precision


class CalibrationView(CurveView):
    kind = CALIBRATION
