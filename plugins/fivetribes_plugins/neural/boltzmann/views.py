"""What each hidden unit looks for, and the rows that the machine dreams up."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtWidgets import QPushButton

from fivetribes.algorithms.neural.boltzmann.model import BoltzmannModel
from fivetribes.contract.pauses import Pauses
from fivetribes.running.codes import Layout
from fivetribes.running.run import Run
from fivetribes.translation import tr
from fivetribes_desktop.explore.tips import sentences
from fivetribes_desktop.views.base import Frame, Selection
from fivetribes_desktop.views.codes.base import CodeView
from fivetribes_desktop.views.codes.reconstructions import picture_in
from fivetribes_desktop.views.controls import in_a_row, number_box
from fivetribes_desktop.views.parts import Caption, stacked
from fivetribes_plugins.neural.boltzmann.sheet import Cells, Pictures, Sheet

_MOST_PICTURES, _MOST_COLUMNS, _MOST_INPUTS = 256, 64, 500
_FULL_COLOUR = 0.995  # of the weights; a few large ones would leave the rest pale
_SAMPLED_PICTURES, _SAMPLED_ROWS = 24, 8
_USUAL_STEPS, _MOST_STEPS = 200, 100_000
_FAR = 2.5  # standard deviations from a column's mean
_ROWS_LOOKED_AT = 1000

Shown = tuple[Pictures | Cells, str]


class _SheetView(CodeView):
    def __init__(self, selection: Selection, name: str) -> None:
        super().__init__(selection)
        self.sheet, self.caption = Sheet(name), Caption()

    def present(self, shown: Shown) -> str:
        self.sheet.show_content(shown[0])
        self.caption.write(shown[1])
        return ""


class WeightsView(_SheetView):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection, tr("The weights of each hidden unit"))
        self.set_content(stacked(self.sheet, self.caption))

    def job(self, frame: Frame) -> Callable[[], Shown]:
        return partial(_weights, frame.run, frame.model)


class SamplesView(_SheetView):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection, tr("Rows that the machine made up"))
        self.steps = number_box(tr("Gibbs steps"), 1, _MOST_STEPS, _USUAL_STEPS, self._redraw)
        self.seed = number_box(tr("Seed"), 0, 999_999, 0, self._redraw)
        self.again = QPushButton(tr("Draw again"))
        self.again.clicked.connect(self.seed.stepUp)
        controls = in_a_row(tr("Gibbs steps"), self.steps, tr("Seed"), self.seed, self.again)
        controls.layout().addStretch()  # type: ignore[union-attr]
        self.set_content(stacked(controls, self.sheet, self.caption))

    def choices(self) -> Any:
        return self.steps.value(), self.seed.value()

    def job(self, frame: Frame) -> Callable[[], Pauses[Shown]]:
        return partial(_sampling, frame.run, frame.model, *self.choices())

    def _redraw(self) -> None:
        self.draw(self.frame)


def _weights(run: Run, model: BoltzmannModel) -> Shown:
    layout = Layout(run)
    picture = picture_in(layout)
    weights = np.nan_to_num(model.weights[:, : _MOST_PICTURES if picture else _MOST_COLUMNS][layout.order])
    reach, count, total = (
        float(np.quantile(np.abs(weights), _FULL_COLOUR)) or 1.0,
        weights.shape[1],
        model.code_size,
    )
    remarks = []
    if count < total:
        remarks.append(tr("The first {count:,} of {total:,} hidden units.", count=count, total=total))
    if picture:
        remarks.append(
            tr(
                "Each picture is a hidden unit. Bright pixels turn it on where it is blue, and off where "
                "orange."
            )
        )
        return Pictures(picture[0].pictures(weights.T), (), (-reach, reach), True), sentences(*remarks)
    remarks.append(
        tr("Each column is a hidden unit. High values turn it on where it is blue, and off where orange.")
    )
    titles = [tr("Unit {unit}", unit=unit + 1) for unit in range(count)]
    return _cells(layout, titles, weights.astype(float).round(2) + 0.0, weights / reach, remarks)


def _sampling(run: Run, model: BoltzmannModel, steps: int, seed: int) -> Pauses[Shown]:
    layout = Layout(run)
    picture = picture_in(layout)
    X = yield from model.sampling(
        _SAMPLED_PICTURES if picture else _SAMPLED_ROWS, steps, np.random.default_rng(seed)
    )
    if picture:
        pixels, span = picture
        pictures = Pictures(pixels.pictures(layout.in_own_units(X), span[0]), (), span, False)
        return pictures, tr("The machine made these up, starting from noise.")
    some = run.prepared.X[:: len(run.prepared) // _ROWS_LOOKED_AT + 1]
    spreads = some.std(axis=0)
    shades = (X - some.mean(axis=0)) / (_FAR * np.where(spreads > 0, spreads, np.inf))
    titles = [str(row + 1) for row in range(len(X))]
    sentence = tr("Each column is a made-up row. Blue is above an input’s mean, and orange below.")
    return _cells(layout, titles, layout.in_own_units(X).T, shades.T[layout.order], [sentence])


def _cells(
    layout: Layout, titles: list[str], values: np.ndarray, shades: np.ndarray, remarks: list[str]
) -> Shown:
    names = [feature.name for feature in layout.features[:_MOST_INPUTS]]
    if (shown := len(names)) < (total := len(values)):
        remarks = [tr("The first {shown:,} of {total:,} inputs.", shown=shown, total=total), *remarks]
    return Cells(names, titles, values[:shown], shades[:shown]), sentences(*remarks)
