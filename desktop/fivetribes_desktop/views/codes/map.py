"""Each row at its code, coloured by the target that the algorithm was never shown."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QWidget

from fivetribes.contract.pauses import Pauses
from fivetribes.contract.representation import Representation
from fivetribes.data.exploring.cloud import Cloud, Dimension
from fivetribes.data.exploring.components import main_directions
from fivetribes.data.exploring.sampling import sample
from fivetribes.data.preparation.representing import encoding
from fivetribes.data.table import Table
from fivetribes.data.unsupervised import left_out_target
from fivetribes.running.codes import codes_as_table
from fivetribes.running.run import Run
from fivetribes.running.surface.scales import offsets
from fivetribes.translation import tr
from fivetribes.words import percent, quoted
from fivetribes_desktop.explore.cloud_plot import CloudPlot
from fivetribes_desktop.explore.colours import TargetKey
from fivetribes_desktop.explore.tips import sentences
from fivetribes_desktop.export.pieces import print_as
from fivetribes_desktop.views.base import Frame, Selection
from fivetribes_desktop.views.codes.base import CodeView, PickedRow
from fivetribes_desktop.views.parts import Caption, stacked


class Mapped(NamedTuple):
    cloud: Cloud
    codes: np.ndarray
    sentence: str


def mapping(run: Run, model: Representation) -> Pauses[Mapped]:
    table, data = run.source, run.prepared
    assert isinstance(table, Table)
    codes = yield from encoding(model, data.X)
    places, about = codes, tr("Each row lies at its code.")
    titles = [tr("code {number}", number=number + 1) for number in range(model.code_size)]
    if model.code_size > 2:
        some = codes[sample(len(codes), model.code_size)]
        centred = some - some.mean(axis=0)
        if unit := np.abs(centred).max():
            shares, loadings = main_directions(centred.T / unit, 2)
            places, titles = (codes - some.mean(axis=0)) @ loadings.T, [tr("Component 1"), tr("Component 2")]
            kept = percent(round(float(shares[:2].sum()), 9))
            about = tr("The map keeps {kept} of the codes' variance.", kept=kept)
    dimensions = []
    for title, values in zip(titles[:2], places.T, strict=False):
        dimensions.append(Dimension(title, "number", np.full(len(table), np.nan)))
        dimensions[-1].places[data.rows] = values
    if len(dimensions) == 1:
        spread = 0.8 * offsets(np.arange(len(table)), 1)
        dimensions.append(Dimension(tr("rows, spread out"), "category", spread, ("",)))
    target = left_out_target(table)
    hidden = "" if target is None else tr("It was never shown {name}.", name=quoted(target.name))
    return Mapped(Cloud(table, *dimensions), codes, sentences(about, hidden))


class CodeMap(CodeView):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.key, self.plot, self.caption = TargetKey(), CloudPlot(), Caption()
        self.plot.setAccessibleName(tr("Map of the rows' codes"))
        self.open = QPushButton(tr("Open the codes as a table"))
        self.open.setToolTip(tr("Work on the codes, with the target and the labels, in place of this data"))
        self._mapped: Mapped | None = None
        line = QHBoxLayout(foot := QWidget())
        line.setContentsMargins(0, 0, 0, 0)
        line.addWidget(self.caption, 1)
        line.addWidget(self.open)
        print_as(self.open, "")
        self.set_content(stacked(self.key, self.plot, foot))
        self.plot.picked.connect(self._pick)
        self.open.clicked.connect(self._open)

    def job(self, frame: Frame) -> Callable[[], Any]:
        return partial(mapping, frame.run, frame.model)

    def draw(self, frame: Frame) -> None:
        super().draw(frame)
        self.open.setEnabled(not frame.learning and not self._background.busy)

    def present(self, mapped: Mapped) -> str:
        self._mapped = mapped
        self.plot.show_cloud(mapped.cloud, None)
        self.key.show_grouping(mapped.cloud.grouping)
        self.caption.write(mapped.sentence)
        return ""

    def _pick(self, rows: np.ndarray) -> None:
        self.selection.set(PickedRow(int(rows[0])) if len(rows) == 1 else None)

    def _open(self) -> None:
        run, mapped = self.frame.run, self._mapped
        assert mapped is not None and isinstance(run.source, Table)
        self.selection.table_made.emit(
            codes_as_table(run.source, run.prepared.rows, mapped.codes, run.source)
        )
