"""Rows beside what the model rebuilds from their codes: as pictures, or as profiles of the columns."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtWidgets import QHBoxLayout, QSpinBox, QWidget

from fivetribes.contract.representation import Representation
from fivetribes.data.pixels import PixelLayout, pixel_layout
from fivetribes.data.preparation.encoding import in_one_unit
from fivetribes.data.preparation.representing import decoded, encoded
from fivetribes.evaluation.rebuilding import root_mean_square
from fivetribes.running.codes import Layout
from fivetribes.running.run import Run
from fivetribes.translation import tr
from fivetribes.words import short_number
from fivetribes_desktop.export.pieces import print_as
from fivetribes_desktop.text import label
from fivetribes_desktop.views.base import Frame, Selection
from fivetribes_desktop.views.codes.base import CodeView, PickedRow, is_scaled
from fivetribes_desktop.views.codes.profile import Profile
from fivetribes_desktop.views.gallery import Gallery
from fivetribes_desktop.views.key import Key
from fivetribes_desktop.views.parts import Caption, stacked

_PICTURES = 8
_ROWS_LOOKED_AT = 200  # to tell whether the columns are pixels


class Pairs(NamedTuple):
    rows: np.ndarray  # of the table, the chosen one first
    originals: np.ndarray  # prepared, with the columns in the file's order
    rebuilt: np.ndarray
    names: list[str]
    pictures: np.ndarray | None  # the originals, then the rebuilt ones
    span: tuple[float, float]


def pairing(run: Run, model: Representation, row: int | None) -> Pairs:
    """The chosen row, then others from all through the table."""
    data, layout = run.prepared, Layout(run)
    first = min(int(np.searchsorted(data.rows, row or 0)), len(data) - 1)
    others = np.random.default_rng(0).choice(len(data), min(len(data), _PICTURES), replace=False)
    chosen = np.append(first, np.sort(others[others != first][: _PICTURES - 1]))
    X = data.X[chosen]
    rebuilt, pictures, span = decoded(model, encoded(model, X)), None, (0.0, 1.0)
    if picture := picture_in(layout):
        pixels, span = picture
        pictures = pixels.pictures(layout.in_own_units(np.vstack([X, rebuilt])), span[0])
    names = [feature.name for feature in layout.features]
    return Pairs(data.rows[chosen], X[:, layout.order], rebuilt[:, layout.order], names, pictures, span)


def picture_in(layout: Layout) -> tuple[PixelLayout, tuple[float, float]] | None:
    """The picture that a run's columns make, if any, with its darkest and lightest values."""
    run = layout.run
    some = layout.in_own_units(run.prepared.X[:: len(run.prepared) // _ROWS_LOOKED_AT + 1])
    pixels = None if run.preparation.codes else pixel_layout(layout.features, run.algorithm.picture_width)
    if pixels is None or not in_one_unit(pixels, some):
        return None
    return pixels, (float(some[:, pixels.columns].min()), float(some[:, pixels.columns].max()))


class Reconstructions(CodeView):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.gallery, self.caption = Gallery(tr("Rows and their reconstructions")), Caption()
        self.key, self.plot = Key(), Profile()
        self._profile = self.key.above(self.plot)
        self.row = QSpinBox(minimum=1)
        self.row.setKeyboardTracking(False)
        self.row.setAccessibleName(tr("The row to show"))
        line = QHBoxLayout(foot := QWidget())
        line.setContentsMargins(0, 0, 0, 0)
        line.addWidget(self.caption, 1)
        for widget in (label(tr("Row"), "muted"), self.row):
            line.addWidget(widget)
            print_as(widget, "")
        self.set_content(stacked(self.gallery, self._profile, foot))
        self.row.valueChanged.connect(lambda number: selection.set(PickedRow(number - 1)))

    def choices(self) -> int | None:
        return self.picked_row

    def job(self, frame: Frame) -> Callable[[], Any]:
        return partial(pairing, frame.run, frame.model, self.picked_row)

    def present(self, pairs: Pairs) -> str:
        self.row.blockSignals(True)
        self.row.setMaximum(len(self.frame.run.source))
        if self.row.value() != (number := (self.picked_row or 0) + 1):  # or typing would be undone
            self.row.setValue(number)
        self.row.blockSignals(False)
        self.gallery.setVisible(pairs.pictures is not None)
        self._profile.setVisible(pairs.pictures is None)
        errors = [short_number(error, 3) for error in root_mean_square(pairs.originals - pairs.rebuilt)]
        if pairs.pictures is None:
            self.plot.show_row(pairs.names, pairs.originals, pairs.rebuilt, is_scaled(self.frame.run))
            self.key.show_entries(self.plot.entries)
            self.caption.write(
                tr(
                    "Row {number:,} is rebuilt with a typical error of ±{error}.",
                    number=pairs.rows[0] + 1,
                    error=errors[0],
                )
            )
            return ""
        captions = [
            *(tr("Row {number:,}", number=row + 1) for row in pairs.rows),
            *(f"±{error}" for error in errors),
        ]
        self.gallery.show_pictures(
            pairs.pictures,
            captions,
            span=pairs.span,
            columns=len(errors),
            row_titles=(tr("Original"), tr("Rebuilt")),
        )
        self.caption.write(
            tr("Training rows, each above what is rebuilt from its code, with the typical error.")
        )
        return ""
