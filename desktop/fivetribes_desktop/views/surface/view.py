"""A model's decision surface or fitted curve over one or two columns, as it learns.

To draw on top of it, subclass `SurfaceView` and write any of `study`, `decorate` and `clicked`:

    class MarginView(SurfaceView):
        @staticmethod
        def study(sheet):  # off the GUI thread; a generator can be stopped midway
            return sheet.model.decision(sheet.X)

        def decorate(self, sheet, found):
            self.marks.contour(found, 1, dashed=True, name="margin")
            self.marks.rings(sheet.plane.places(sheet.model.support), name="support vector")

    class SmallMarginView(MarginView):
        small = True

`sheet.X` is the grid as prepared rows, and `sheet.model` the model that it was drawn for. `sheet.plane` has
the chosen `names`, `is_curve`, the rows that are `shown` and `shown_unlabelled`, and any rows' `places`.
`self.marks` draws contours, curves, bands, rings, dots and links, and holds a `note` and a `hint` for the
caption; see `marks.py`.
"""

import time
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from fivetribes.contract.algorithm import finish
from fivetribes.contract.plugin import PICTURES
from fivetribes.data.dataset import Dataset
from fivetribes.data.preparation import Preparation
from fivetribes.evaluation.learner import Fitted
from fivetribes.running.run import Run
from fivetribes.running.surface.columns import Columns
from fivetribes.running.surface.plane import Plane
from fivetribes.running.surface.sheet import Sheet, most_cells, preparing_places
from fivetribes.translation import tr
from fivetribes_desktop.export.pieces import only_in_pictures
from fivetribes_desktop.log import describe_fault
from fivetribes_desktop.text import as_html, shortened
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.parts import stacked
from fivetribes_desktop.views.surface.controls import Chosen, Controls
from fivetribes_desktop.views.surface.detail import Detail
from fivetribes_desktop.views.surface.jobs import Answered, Laid, asking, laying
from fivetribes_desktop.views.surface.notes import Keys, SliceCaption
from fivetribes_desktop.views.surface.plot import Spot, SurfacePlot
from fivetribes_desktop.workers.background import Background

_MOST_CELLS, _MOST_CELLS_WHEN_SMALL = 80_000, 20_000
_REST_PER_GRID = 2  # while it learns, most of the time is left to the fit
_SETTLING_SECONDS = 0.3  # a model that lasts this long is probably paused, and worth a finer grid
_SLICE_HELP = tr("This is a slice, so a row can lie off its colour or curve and still be predicted rightly.")


class SurfaceView(View):
    small = False  # for the lower cards: no controls, and it follows the large view's columns

    @classmethod
    def suits(cls, run: Run) -> bool:
        return PICTURES not in run.plugin.suits  # two pixels of a picture decide nothing

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.plot, self.keys = SurfacePlot(self.small), Keys(self.small)
        self.controls, self.caption = Controls(), SliceCaption()
        self.marks, self.key = self.plot.marks, self.keys.key
        self.set_content(content := stacked(self.keys, self.plot, self.caption, self.controls))
        content.layout().setStretch(1, 1)  # type: ignore[union-attr]
        if self.small:
            self.controls.hide()
            only_in_pictures(self.caption)
        self.controls.chosen.connect(selection.set_columns)
        self.plot.clicked.connect(self._click)
        self._background = Background(self)
        self._background.done.connect(self._receive)
        self._background.failed.connect(self._fail)
        self._frame: Frame
        self._fault = ""
        self._columns: Columns | None = None
        self._chosen: Chosen | None = None
        self._plane: Plane | None = None
        self._model: Any = None  # the last that was asked
        self._answered = Answered()
        self._detail = Detail(0)
        self._refining = False
        self._rested = 0.0
        self._decorated_for: Any = None

    # For subclasses.

    @staticmethod
    def study(sheet: Sheet) -> Any:
        """Work out what `decorate` needs. As it stands, which of the rows on show are predicted wrongly."""
        data, rows = sheet.run.prepared, sheet.plane.shown
        if not data.classes or len(sheet.X) < min(len(rows), most_cells(sheet.plane)):
            return None  # they would take longer than the grid
        fitted = Fitted(Preparation(), sheet.model)
        predicted, _ = yield from fitted.answering(data.X[rows], {}, len(data.classes), probabilities=False)
        return rows[predicted != data.y[rows]]

    def decorate(self, sheet: Sheet, found: Any) -> None:
        """Draw with `self.marks`, which start empty. Called for each sheet and each new `selection.value`."""
        if found is not None and not self.small:
            self.marks.rings(sheet.plane.places(found), name=tr("predicted wrongly"))

    def clicked(self, sheet: Sheet, spot: Spot) -> None:
        """A click on the plot. `decorate` follows."""

    @property
    def sheet(self) -> Sheet | None:
        """The one on show."""
        return self._answered.sheet

    def prepared_row(self, spot: Spot) -> np.ndarray:
        """One row by the prepared columns: the clicked row, or else the row that the place stands for."""
        assert self._plane is not None
        prepared = self._plane.run.prepared
        rows = prepared.unlabelled if spot.unlabelled else prepared
        if spot.row is None or rows is None:
            return finish(preparing_places(self._plane, np.array([spot.place])))
        return rows.X[[spot.row]]

    def redecorate(self) -> None:
        self._decorated_for = self.selection.value
        self.marks.clear()
        if self.sheet is not None:
            self.decorate(self.sheet, self._answered.found)
        self._describe()

    # Following the run.

    @property
    def busy(self) -> bool:
        return self._background.busy

    def draw(self, frame: Frame) -> None:
        if frame.model is not None and frame.model.needs_refit:  # the run may have been refitted since
            frame = replace(frame, model=frame.run.model)
        self._frame = frame
        if obstacle := self._fault or self._obstacle(frame):
            self._background.cancel()
            self._model = None
            self.say(obstacle)
            return
        self.say("" if self._plane else tr("Placing the rows…"))
        if self.selection.value is not self._decorated_for:
            self.redecorate()
        idle = not self._background.busy  # a subclass may be `busy` with work of its own
        if self.selection.columns != self._chosen or (self._plane is None and idle):
            self._lay(self.selection.columns)
        elif frame.model is not self._model and (idle or self._refining):
            # Cancelling a first grid for each new model would mean never finishing one.
            rest = max(0.0, self._rested - time.perf_counter()) if frame.learning else 0
            self._ask(self._detail.first(), rest, refining=False)

    def _obstacle(self, frame: Frame) -> str:
        if frame.model is None:
            return tr("Waiting for the first model…") if frame.learning else tr("This run has no model.")
        if frame.model.needs_refit:
            return tr("A project does not hold this model itself. Press Refit to draw it.")
        if not isinstance(frame.run.prepared, Dataset) or not len(frame.run.prepared):
            return tr("The rows that it learnt from are not here.")
        if self._columns is not None and not self._columns.positions:
            return tr("There is no column of numbers, dates or categories to draw it over.")
        return ""

    def _lay(self, chosen: Chosen | None) -> None:
        self._chosen, self._refining = chosen, False
        self._background.run(partial(laying, self._frame.run, self._columns, chosen))

    def _ask(self, cells: int, after: float, refining: bool) -> None:
        assert self._plane is not None
        self._model, self._refining = self._frame.model, refining
        pieces = self._detail.pieces(cells)
        self._background.run(partial(asking, self._plane, self._model, cells, pieces, self.study), after)

    def _receive(self, result: Laid | Answered) -> None:
        try:
            if isinstance(result, Laid):
                self._show_plane(result)
            else:
                self._show_answers(result)
        except Exception as error:
            self._fail(error)
        self.draw(self._frame)

    def _fail(self, error: Exception) -> None:
        """Raised again once it is said, for the log and for `plugins check`."""
        self._fault = describe_fault(tr("This view"), error)
        self.draw(self._frame)
        raise error

    def _show_plane(self, laid: Laid) -> None:
        if self._columns is None:
            self.controls.offer(list(laid.columns.positions))
        self._columns, self._plane = laid.columns, laid.plane
        self._model, self._answered = None, Answered()
        if (plane := laid.plane) is not None:
            finest = _MOST_CELLS_WHEN_SMALL if self.small else _MOST_CELLS
            self._detail.finest = max(1, min(finest, most_cells(plane)))
            self.controls.show_chosen(laid.chosen)
            self.controls.hold.setVisible(plane.can_follow)
            self.plot.lay(plane)
            self._describe()

    def _show_answers(self, answered: Answered) -> None:
        self._answered = answered
        self.plot.show_sheet(answered.sheet)
        self.redecorate()
        if answered.sheet is None:
            return
        self._detail.record(answered.cells, answered.seconds)
        self._rested = time.perf_counter() + _REST_PER_GRID * answered.seconds
        lasting = self._frame.model is self._model and not self._frame.hurried
        if lasting and (finer := self._detail.after(answered.cells)):
            self._ask(finer, _SETTLING_SECONDS if self._frame.learning else 0, refining=True)

    def _click(self, spot: Spot) -> None:
        if self.sheet is not None:
            self.clicked(self.sheet, spot)
            self.redecorate()

    def _describe(self) -> None:
        if (plane := self._plane) is None:
            return
        problem, others = self._answered.problem, plane.about_others()
        self.keys.describe(plane, self.plot)
        if self.sheet is None:
            self.caption.describe(problem or tr("Asking the model…"))
        else:
            self.caption.describe(self.marks.note, plane, self.marks.hint)
        told = problem or (others and f"{shortened(others, 400)}\n{_SLICE_HELP}")
        self.plot.setToolTip(told and as_html(told))


class SmallSurfaceView(SurfaceView):
    small = True
