"""One input's probabilities, given the class and its parent."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QColor

from fivetribes.algorithms.bayes.dependent.tan_model import TanModel
from fivetribes.translation import tr
from fivetribes.words import quoted
from fivetribes_desktop import theme
from fivetribes_desktop.views.base import Frame, Selection
from fivetribes_desktop.views.parts import Caption, stacked
from fivetribes_desktop.views.shaded import ShadedTable, tinted
from fivetribes_desktop.views.table import figures
from fivetribes_plugins.bayes.studied import Pick, StudiedView


class Table(NamedTuple):
    caption: str
    lines: list[str]
    codes: np.ndarray  # each line's class
    values: list[str]
    chances: np.ndarray  # lines by values


class TableView(StudiedView):
    """Until an input is selected, it shows the one with the strongest edge."""

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.caption, self.table = Caption(), _Cells()
        self.table.setAccessibleName(tr("Table of probabilities"))
        self.set_content(stacked(self.caption, self.table))

    def study(self, frame: Frame, pick: Pick) -> Callable[[], Table | str]:
        return partial(_table, frame.model, pick.column)

    def present(self, table: Table) -> None:
        self.table.shown = table
        self.caption.write(table.caption)
        columns = [
            figures(name, own, "{:.0%}".format)
            for name, own in zip(table.values, table.chances.T, strict=True)
        ]
        self.table.show_cells(tr("Given"), table.lines, columns, ["100%"])


class _Cells(ShadedTable):
    shown: Table
    side_share, room_for_a_name = 0.6, 140

    def shade(self, row: int, column: int) -> QColor:
        return tinted(theme.class_colour(self.shown.codes[row]), self.shown.chances[row, column])


def _table(model: TanModel, at: int | None) -> Table | str:
    if not len(model.order):
        return tr("No input has joined the tree.")
    at = int(model.order[model.bits.argmax()]) if at is None else at
    parent, present = model.parent_of[at], np.flatnonzero(model.sizes)
    givens = [""] if parent < 0 else [f"{name}, " for name in model.value_names(parent)]
    name = quoted(model.name(at))
    if parent < 0:
        caption = tr("{name}, given the class", name=name)
    else:
        caption = tr("{name}, given {parent} and the class", name=name, parent=quoted(model.name(parent)))
    return Table(
        caption,
        [given + model.classes[code] for code in present for given in givens],
        present.repeat(len(givens)),
        list(model.value_names(at)),
        model.table(at).transpose(2, 0, 1)[present].reshape(-1, model.coding.widths[at]),
    )
