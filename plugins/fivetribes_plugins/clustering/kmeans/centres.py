"""The centres as a table, in the columns' own units."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from fivetribes.algorithms.clustering.kmeans.model import Centred
from fivetribes.evaluation.clusters.profile import cluster_name
from fivetribes.running.run import Run
from fivetribes.translation import tr
from fivetribes.words import percent, short_number
from fivetribes_desktop.views.base import Frame, Selection
from fivetribes_desktop.views.following import Following
from fivetribes_desktop.views.parts import Caption, stacked
from fivetribes_desktop.views.table import ArrayTable, TableColumn, figures

_NOISE = 1e-12  # a share of a column's size that is only rounding


def _columns(run: Run, model: Centred) -> list[TableColumn]:
    """The inputs are in the file's order."""
    outputs, inputs = run.preparation.outputs, []
    centres = model.centres * [each.spread for each in outputs] + [each.centre for each in outputs]
    sizes = np.abs(centres).max(axis=0)
    centres[np.abs(centres) < _NOISE * sizes] = 0
    order = {column.name: at for at, column in enumerate(run.source.columns)}  # type: ignore[union-attr]
    for output, values in zip(outputs, centres.T, strict=True):
        name, is_share = output.feature.name, output.category is not None
        column = figures(name, values.round(9), percent) if is_share else figures(name, values, short_number)
        inputs.append((order.get(name.partition("=")[0] if is_share else name, len(order)), column))
    return [
        TableColumn(tr("Cluster"), cluster_name, partial(np.arange, model.count)),
        figures(tr("Rows"), model.sizes, "{:,}".format),
        *(column for _, column in sorted(inputs, key=lambda each: each[0])),
    ]


class CentresView(Following):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.table, caption = ArrayTable(), Caption()
        self.table.setAccessibleName(tr("The centre of each cluster"))
        caption.write(
            tr("Each centre in the columns' own units. For a category, the share of rows that have it.")
        )
        self.set_content(stacked(self.table, caption))

    def job(self, frame: Frame) -> Callable[[], Any]:
        return lambda: (_columns(frame.run, frame.model), np.arange(frame.model.count))

    def present(self, found: tuple[list[TableColumn], np.ndarray]) -> str:
        self.table.show_records(*found)
        return ""
