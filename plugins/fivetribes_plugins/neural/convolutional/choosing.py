"""What the views share: the picture that is being looked at, and the choice of a layer."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtWidgets import QHBoxLayout, QWidget

from fivetribes.algorithms.neural.convolutional.model import ConvolutionalModel
from fivetribes.contract.algorithm import Steps
from fivetribes.data.dataset import Dataset
from fivetribes.running.run import Run
from fivetribes.translation import tr
from fivetribes_desktop.forms.editors import Choice


@dataclass(frozen=True)
class Pick:
    """The value of the run's `Selection`."""

    row: int = 0  # of the table
    tested: bool = False  # whether that is the test file


class LayerChoice(Choice):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("Layer"))
        self.setMinimumContentsLength(8)

    def show_layers(self, count: int) -> None:
        if count != self.count():
            self.offer({depth: tr("Layer {depth}", depth=depth + 1) for depth in range(count)}, 0)

    @property
    def chosen(self) -> int:
        return self.value() or 0


def across(*widgets: QWidget, stretched: QWidget) -> QWidget:
    row = QWidget()
    layout = QHBoxLayout(row)
    layout.setContentsMargins(0, 0, 0, 0)
    for widget in widgets:
        layout.addWidget(widget, widget is stretched)
    return row


def rows_of(run: Run, tested: bool) -> Dataset:
    return run.test_rows if tested and run.test_rows is not None else run.dataset


def places_of(data: Dataset, rows: np.ndarray | list[int]) -> np.ndarray:
    """Where the table's rows are in `data`. One that was left out gives way to the next."""
    assert data.rows is not None
    return data.rows.searchsorted(rows).clip(max=len(data) - 1)


def pictures_at(run: Run, model: ConvolutionalModel, data: Dataset, places: np.ndarray) -> Steps[np.ndarray]:
    """Unprepared rows, as the model sees them."""
    return model.lens.layout.pictures((yield from run.preparation.transforming(data.X[places], data.texts)))
