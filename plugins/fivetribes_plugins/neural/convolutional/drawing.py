"""Draw something, and have the network classify it as you go."""

from collections.abc import Callable
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QPushButton

from fivetribes.contract.algorithm import Steps
from fivetribes.data.exploring.sampling import sample
from fivetribes.translation import tr
from fivetribes.words import chance, quoted
from fivetribes_desktop import theme
from fivetribes_desktop.text import label
from fivetribes_desktop.views.bars import BarCells, Shares
from fivetribes_desktop.views.base import Frame, Selection
from fivetribes_desktop.views.following import Following
from fivetribes_desktop.views.gallery import Gallery
from fivetribes_desktop.views.parts import Caption, stacked
from fivetribes_desktop.views.table import ArrayTable, TableColumn, figures
from fivetribes_plugins.neural.convolutional.choosing import across, pictures_at
from fivetribes_plugins.neural.convolutional.likeness import Likeness
from fivetribes_plugins.neural.convolutional.pad import Pad

_PICTURES_STUDIED = 300
_SIDE_WIDTH, _TABLE_WIDTH = 140, 250


class DrawingView(Following):
    """The training pictures are studied off the GUI thread. One picture is quick enough to classify on it."""

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.pad, self.seen, self.table = Pad(), Gallery(tr("What the network sees")), ArrayTable()
        self.answer, self.clear, self.caption = (
            label(style="title", wrap=True),
            QPushButton(tr("Clear")),
            Caption(),
        )
        self.answer.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.fitted = QCheckBox(tr("Centre and scale"))
        self.fitted.setChecked(True)
        self.fitted.setToolTip(tr("Turn this off where the class depends on a thing’s place or size."))
        self.fitted.toggled.connect(self._classify)
        self.table.setAccessibleName(tr("Chances"))
        self.table.setItemDelegateForColumn(2, BarCells(self.table, self._bar))
        self.table.setFixedWidth(_TABLE_WIDTH)
        side = stacked(self.answer, self.seen, self.fitted, self.clear)
        side.setFixedWidth(_SIDE_WIDTH)
        self.caption.write(tr("Draw with the mouse, or with the arrow keys and Space."))
        self.set_content(stacked(self.caption, across(self.pad, side, self.table, stretched=self.pad)))
        self.clear.clicked.connect(self.pad.clear)
        self.pad.changed.connect(self._classify)
        self.chances = np.zeros(0)
        self._likeness: Likeness | None = None

    def job(self, frame: Frame) -> Callable[[], Any]:
        run, model, known = frame.run, frame.model, self._likeness

        def study() -> Steps[Likeness]:
            places = sample(len(run.dataset), 1, _PICTURES_STUDIED)
            return known or Likeness.of((yield from pictures_at(run, model, run.dataset, places)))

        return study

    def present(self, result: Likeness) -> str:
        self._likeness = result
        self._classify()
        return ""

    def _classify(self) -> None:
        if self._likeness is None:
            return
        model, likeness, strokes = self.frame.model, self._likeness, self.pad.strokes
        if strokes:
            picture = likeness.picture(strokes, self.fitted.isChecked())
            self.chances = model.chances(picture[None])[0]
            self.answer.setText(tr("It says {answer}", answer=quoted(model.classes[self.chances.argmax()])))
        else:
            picture, self.chances = (
                np.broadcast_to(likeness.paper, likeness.shape),
                np.zeros(len(model.classes)),
            )
            self.answer.setText(tr("Nothing drawn"))
        self.seen.show_pictures(picture[None], [tr("What it sees")], span=likeness.span)
        self.clear.setEnabled(bool(strokes))
        columns = [
            TableColumn(tr("Class"), model.classes.__getitem__),
            figures(tr("Chance"), self.chances, chance if strokes else lambda _: ""),
            TableColumn("", lambda _: "", stretch=True),
        ]
        self.table.show_records(columns, np.argsort(-self.chances, kind="stable"), columns[:2])

    def _bar(self, code: int) -> Shares:
        return [(self.chances[code], theme.class_colour(code))]
