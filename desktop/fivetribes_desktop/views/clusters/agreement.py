"""Clusters against a class that they were never shown."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtGui import QColor

from fivetribes.contract.clustering import NOISE
from fivetribes.evaluation.clusters.agreement import Agreement
from fivetribes.evaluation.clusters.profile import cluster_name
from fivetribes.running.clusters import agreement_of
from fivetribes.translation import tr
from fivetribes.words import percent, quoted
from fivetribes_desktop import theme
from fivetribes_desktop.views.base import Frame, Selection
from fivetribes_desktop.views.following import Following
from fivetribes_desktop.views.parts import Caption, stacked
from fivetribes_desktop.views.shaded import ShadedTable, tinted
from fivetribes_desktop.views.table import figures


class _Counts(ShadedTable):
    counts = np.empty((0, 0))

    def show_agreement(self, found: Agreement) -> None:
        kept = found.counts.any(axis=1)
        self.counts, clusters = found.counts[kept], np.append(np.arange(len(found.counts) - 1), NOISE)[kept]
        columns = [
            figures(name, each, "{:,}".format)
            for name, each in zip(found.classes, self.counts.T, strict=True)
        ]
        self.show_cells(
            tr("Cluster"), list(map(cluster_name, clusters.tolist())), columns, [f"{self.counts.max():,}"]
        )

    def shade(self, row: int, column: int) -> QColor | None:
        share = self.counts[row, column] / self.counts[row].sum()
        return tinted(theme.current().accent, share) if share else None


class AgreementView(Following):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.table, self.caption, self.figures = _Counts(), Caption(), Caption()
        self.table.setAccessibleName(tr("Clusters down, known classes across"))
        self.set_content(stacked(self.table, self.caption, self.figures))

    def job(self, frame: Frame) -> Callable[[], Any]:
        return partial(agreement_of, frame.run, frame.model)

    def present(self, found: Agreement | None) -> str:
        if found is None:
            return tr(
                "There is no known class to compare the clusters with. Make a column of classes the target."
            )
        self.table.show_agreement(found)
        self.caption.write(
            tr(
                "Rows by {column}. {purity} have their cluster's commonest class, against {baseline_purity} "
                "with one cluster.",
                column=quoted(found.column),
                purity=percent(found.purity),
                baseline_purity=percent(found.baseline_purity),
            )
        )
        self.figures.write(
            tr(
                "Adjusted Rand index {adjusted_rand:z.2f} and mutual information {mutual_information:.2f}, "
                "where 1 is a perfect match.",
                adjusted_rand=found.adjusted_rand,
                mutual_information=found.mutual_information,
            )
        )
        return ""
