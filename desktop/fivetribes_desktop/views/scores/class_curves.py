"""ROC, precision-recall and calibration curves of one class, for one model or several."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from fivetribes.contract.pauses import Pauses
from fivetribes.evaluation.predictions import Predictions
from fivetribes.evaluation.thresholds import MOST_POINTS, Points, Sweep, rarest_class
from fivetribes.translation import tr
from fivetribes.words import listed
from fivetribes_desktop import theme
from fivetribes_desktop.export.pieces import only_in_pictures
from fivetribes_desktop.forms.editors import Choice
from fivetribes_desktop.text import label
from fivetribes_desktop.views.key import Entry, Key
from fivetribes_desktop.views.plot import Plot
from fivetribes_desktop.workers.background import Background

_ENDS = np.array([0.0, 1.0])


@dataclass(frozen=True)
class Kind:
    title: str
    x_label: str
    y_label: str
    help: str
    points: Callable[[Sweep], Points]
    baseline: Callable[[float], Points]  # from the class's share of the rows


def _in_steps(sweep: Sweep) -> Points:
    recall, precision = sweep.precision_recall(MOST_POINTS // 2)
    return Points(np.append(0, recall.repeat(2))[:-1], precision.repeat(2))


ROC = Kind(
    "ROC",
    tr("false alarm rate"),
    tr("recall"),
    tr("The nearer the top left corner, the better."),
    Sweep.roc,
    lambda _: Points(_ENDS, _ENDS),
)
PRECISION_RECALL = Kind(
    tr("Precision-recall"),
    tr("recall"),
    tr("precision"),
    tr("The nearer the top right corner, the better."),
    _in_steps,
    lambda share: Points(_ENDS, np.full(2, share)),
)
CALIBRATION = Kind(
    tr("Calibration"),
    tr("probability given"),
    tr("how often it was so"),
    tr("On the diagonal, the probabilities can be taken at their word."),
    Sweep.calibration,
    lambda share: Points(np.array([share]), np.array([share])),
)
KINDS = (ROC, PRECISION_RECALL, CALIBRATION)


class CurvePlot(QWidget):
    """One kind of curve for each named sweep, with the baseline's."""

    def __init__(self) -> None:
        super().__init__()
        self.key, self.plot = Key(), Plot(legend=False)
        self.plot.x_axis.percent = self.plot.y_axis.percent = True
        self.plot.plotItem.setRange(xRange=_ENDS, yRange=_ENDS, padding=0.06)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.key.above(self.plot))

    def show_sweeps(self, kind: Kind, sweeps: Mapping[str, Sweep], colours: Mapping[str, QColor]) -> None:
        plot, muted, faint = self.plot, QColor(theme.current().muted), QColor(theme.current().line)
        plot.label_axes(kind.x_label, kind.y_label)
        plot.setAccessibleName(tr("{title} curve", title=kind.title))
        plot.setToolTip(kind.help)
        for line in plot.lines.values():
            line.setData([], [])
        entries: list[Entry] = [("line", colours[name], name) for name in sweeps]
        entries.append(("dot" if kind is CALIBRATION else "dashed line", muted, tr("baseline")))
        if kind is CALIBRATION:
            plot.set_line("perfect", _ENDS, _ENDS, faint, dashed=True)
            entries.append(("dashed line", faint, tr("perfect")))
        plot.set_line("baseline", *kind.baseline(next(iter(sweeps.values())).share), muted, dashed=True)
        for index, (name, sweep) in enumerate(sweeps.items()):
            plot.set_line(str(index), *kind.points(sweep), colours[name])
            if kind is CALIBRATION:
                plot.lines[str(index)].setSymbol("o")
        self.key.show_entries(entries)


class ClassCurves(QWidget):
    """A `CurvePlot` under choosers of the curve and the class. Rows are sorted off the GUI thread."""

    drawn = Signal()

    def __init__(self, kinds: Sequence[Kind] = KINDS) -> None:
        super().__init__()
        self.sweeps: dict[str, Sweep] = {}  # those on show
        self._predictions: Mapping[str, Predictions] = {}
        self._colours: Mapping[str, QColor] = {}
        self._classes: Sequence[str] = ()
        self.kind = Choice({kind: kind.title for kind in kinds})
        self.kind.setAccessibleName(tr("Curve"))
        self.kind.setMinimumContentsLength(13)
        self.positive = Choice()
        self.positive.setAccessibleName(tr("The class to find"))
        self.positive.setMinimumContentsLength(14)
        self.curves, self._heading = CurvePlot(), label(style="muted")
        only_in_pictures(self._heading)
        self._heading.hide()
        self.message = label(style="muted", wrap=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.choosers = QHBoxLayout()
        for widget in (self.kind, label(tr("Class"), "muted"), self.positive):
            self.choosers.addWidget(widget)
        self.choosers.addStretch()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(3)
        layout.addLayout(self.choosers)
        layout.addWidget(self._heading)
        layout.addWidget(self.curves, 1)
        layout.addWidget(self.message)
        self.kind.setVisible(len(kinds) > 1)
        self._sorter = Background(self)
        self._sorter.done.connect(self._show)
        self.kind.changed.connect(self._kind_changed)
        self.positive.changed.connect(self._sort)

    @property
    def busy(self) -> bool:
        return self._sorter.busy

    def show_predictions(
        self,
        predictions: Mapping[str, Predictions],
        classes: Sequence[str],
        colours: Mapping[str, QColor] | None = None,
    ) -> None:
        """By the models' names. The rarest class is chosen at first."""
        self._predictions = predictions
        self._colours = colours or {name: theme.class_colour(i) for i, name in enumerate(predictions)}
        if predictions and tuple(classes) != self._classes:
            self._classes = tuple(classes)
            self.positive.offer(dict(enumerate(classes)), rarest_class(next(iter(predictions.values()))))
        self._sort()

    def hand_over_choosers(self) -> None:
        """They go to a card's header, and so out of the picture, where a line takes their place."""
        self.choosers.setParent(None)
        self._heading.show()

    def _kind_changed(self) -> None:
        if not self.busy:
            self._show(self.sweeps)

    def _sort(self) -> None:
        self._sorter.run(partial(_sweeping, dict(self._predictions), self.positive.value()))

    def _show(self, sweeps: dict[str, Sweep]) -> None:
        self.sweeps = sweeps
        self._heading.setText(
            tr(
                "{kind} curves of the class {name}",
                kind=self.kind.currentText(),
                name=self.positive.currentText(),
            )
        )
        without = [name for name, each in self._predictions.items() if each.probabilities is None]
        message = (
            tr("Left out for want of probabilities: {without}.", without=listed(without)) if without else ""
        )
        if problem := _no_curve_reason(next(iter(sweeps.values()))) if sweeps else "":
            message = problem
        elif sweeps:
            self.curves.show_sweeps(self.kind.value(), sweeps, self._colours)
        self.curves.setVisible(bool(sweeps) and not problem)
        self.message.setText(message)
        self.message.setVisible(bool(message))
        self.drawn.emit()


def _no_curve_reason(sweep: Sweep) -> str:
    if 0 < sweep.share < 1:
        return ""
    return tr(
        "All of these rows are in this class, so it has no curve."
        if sweep.share
        else "None of these rows are in this class, so it has no curve."
    )


def _sweeping(predictions: Mapping[str, Predictions], code: int) -> Pauses[dict[str, Sweep]]:
    sweeps = {}
    for name, each in predictions.items():
        if each.probabilities is not None:
            sweeps[name] = Sweep.of(each, code)
            yield
    return sweeps
