"""Which class the model answers at each place on a plane of two inputs, with the rows on top."""

import math

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QVBoxLayout, QWidget

from fivetribes.algorithms.neural.models import DenseModel, NetworkModel
from fivetribes.data.dataset import Dataset
from fivetribes_desktop import theme
from fivetribes_desktop.export.pieces import print_as
from fivetribes_desktop.text import label
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.key import Key
from fivetribes_desktop.views.plot import Plot
from fivetribes_plugins.neural.plane import Plane, affordable_points, sample_of, telling_inputs

_MOST_CHOICES = 200
_LEAST_CELLS = 150
_AXIS_ROOM = 60  # pixels
_PALEST, _DEEPEST = 25, 85  # a region's opacity, out of 255, where the model is least and most sure
_SLICE_HELP = (
    "The colours are a slice: the other inputs are given typical values.\n"
    "So a row can lie on another class's colour and still be predicted rightly."
)


class DecisionMapView(View):
    """The selection is the pair of inputs on show, so that a run's maps agree."""

    roomy = True
    most_cells = 40_000

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.plot = Plot()
        self.plot.plotItem.showGrid(y=False)
        self.plot.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        self.regions = pg.ImageItem(axisOrder="row-major")
        self.rows = pg.ScatterPlotItem(pen=pg.mkPen(theme.current().card, width=0.6))
        self.mistakes = pg.ScatterPlotItem(pen=pg.mkPen(theme.current().text), brush=None)
        for item in (self.regions, self.rows, self.mistakes):
            self.plot.addItem(item)
        self.key = Key()
        self.choosers = (QComboBox(), QComboBox())
        self._hint = label("Only ringed rows are mistakes", "muted")
        self._controls = self._control_row()
        content = QWidget()
        column = QVBoxLayout(content)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(2)
        column.addWidget(self.key.above(self.plot), 1)
        column.addWidget(self._controls)
        self.set_content(content)
        self._sample: Dataset | None = None
        self._default_pair = self._pair = (-1, -1)
        self.plot.sigDeviceRangeChanged.connect(self._label_axes)

    def _control_row(self) -> QWidget:
        controls = QWidget()
        print_as(controls, "")
        row = QHBoxLayout(controls)
        row.setContentsMargins(0, 0, 0, 0)
        for title, chooser in zip(("Across", "Up"), self.choosers, strict=True):
            chooser.setAccessibleName(title)
            chooser.setFixedWidth(170)
            chooser.activated.connect(self._choose)
            row.addWidget(label(title, "muted"))
            row.addWidget(chooser)
        row.addWidget(self._hint, 1, Qt.AlignmentFlag.AlignRight)
        return controls

    def _choose(self) -> None:
        self.selection.set(tuple(chooser.currentData() for chooser in self.choosers))

    def draw(self, frame: Frame) -> None:
        model, data = frame.model, frame.run.prepared
        if model is None or not isinstance(data, Dataset):
            self.say("Waiting for the first weights…" if frame.learning else "This run has no model.")
        elif not data.features:
            self.say("There is no input to draw.")
        elif affordable_points(model) < _LEAST_CELLS:
            self.say("This network is too large to map as it learns.")
        else:
            self.say("")
            sample = self._sample = self._sample or self._set_up(data)
            if (pair := self.selection.value or self._default_pair) != self._pair:
                self._lay_plane(frame, sample, pair)
            self._paint_regions(model)
            if self.roomy:
                wrong = model.predict(sample.X) != sample.y
                self.mistakes.setData(pos=self._places[wrong], size=self._dot + 3)

    def _set_up(self, data: Dataset) -> Dataset:
        sample = sample_of(data)
        ranked = telling_inputs(sample)[:_MOST_CHOICES]
        self._default_pair = (ranked[0], ranked[:2][-1])
        for chooser in self.choosers:
            for index in sorted(ranked):
                chooser.addItem(data.features[index].name, index)
        self._controls.setVisible(self.roomy and len(ranked) > 2)
        colours = [theme.class_colour(code) for code in range(len(data.classes))]
        self._palette = np.array([colour.getRgb() for colour in colours], np.uint8)
        self._brushes = np.array([pg.mkBrush(colour) for colour in colours])
        self._dot = (8 if len(sample) <= 200 else 6) - 2 * (not self.roomy)
        entries = [("dot", colour, name) for colour, name in zip(colours, data.classes, strict=True)]
        if self.roomy:
            entries.insert(0, ("ring", QColor(theme.current().text), "predicted wrongly"))
        if len(data.features) > 2:
            entries.insert(0, ("", QColor(), f"2 of {len(data.features):,} inputs"))
            self.plot.setToolTip(_SLICE_HELP)
        if self.roomy and len(sample) < len(data):
            entries.insert(0, ("", QColor(), f"{len(sample):,} of {len(data):,} rows"))
        self.key.show_entries(entries)
        return sample

    def _lay_plane(self, frame: Frame, sample: Dataset, pair: tuple[int, int]) -> None:
        self._pair, self._plane = pair, Plane.through(sample.X, *pair)
        # The axes are in the file's units, not the standardised ones that the model reads.
        outputs = frame.run.preparation.outputs
        centre, spread = np.array(
            [(outputs[i].centre, outputs[i].spread) if outputs else (0, 1) for i in pair]
        ).T
        self._places = centre + spread * self._plane.points
        low, high = centre + spread * self._plane.low, centre + spread * self._plane.high
        self._area = QRectF(*low, *(high - low))
        self.rows.setData(pos=self._places, brush=self._brushes[sample.y], size=self._dot)
        for axis, places in zip(
            (self.plot.x_axis, self.plot.y_axis), (centre + spread * sample.X[:, pair]).T, strict=True
        ):
            axis.whole = bool(np.allclose(places, places.round(), rtol=0))
        self.plot.setRange(self._area, padding=0)
        self.plot.plotItem.showAxis("left", pair[0] != pair[1])
        self._label_axes()
        for chooser, index in zip(self.choosers, pair, strict=True):
            chooser.setCurrentIndex(chooser.findData(index))

    def _label_axes(self) -> None:
        if self._sample is not None and self._pair[0] >= 0:
            across, up = (self._sample.features[i].name for i in self._pair)
            elide, ending = self.fontMetrics().elidedText, Qt.TextElideMode.ElideMiddle
            width, height = self.plot.width() - _AXIS_ROOM, self.plot.height() - _AXIS_ROOM
            self.plot.label_axes(elide(across, ending, width), elide(up, ending, max(height, 80)))

    def _paint_regions(self, model: DenseModel) -> None:
        rows = math.isqrt(min(self.most_cells, affordable_points(model)) // 2)
        grid = self._plane.grid(2 * rows, rows)
        if isinstance(model, NetworkModel):
            probabilities = model.predict_proba(grid)
            answers, chance = probabilities.argmax(axis=1), 1 / probabilities.shape[1]
            sureness = (probabilities.max(axis=1) - chance) / (1 - chance)
        else:
            answers, sureness = model.predict(grid), np.ones(len(grid))
        image = self._palette[answers]
        image[:, 3] = _PALEST + (_DEEPEST - _PALEST) * sureness
        self.regions.setImage(image.reshape(rows, 2 * rows, 4), autoLevels=False, rect=self._area)


class SmallDecisionMapView(DecisionMapView):
    roomy = False
    most_cells = 12_000
