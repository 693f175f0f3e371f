"""What sets each cluster apart: a table of its means, shaded by how far they lie from everyone's."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtGui import QColor

from fivetribes.evaluation.clusters.profile import Profile, cluster_name
from fivetribes.running.clusters import profile_of
from fivetribes.storage.sheets import Sheet, SheetColumn, lazy_column
from fivetribes.translation import tr
from fivetribes.words import counted, exact_number
from fivetribes_desktop.explore.heat_map import negative_to_positive
from fivetribes_desktop.explore.tips import sentences
from fivetribes_desktop.export.tables import SheetJob
from fivetribes_desktop.views.base import Frame, Selection
from fivetribes_desktop.views.following import Following
from fivetribes_desktop.views.parts import Caption, stacked
from fivetribes_desktop.views.shaded import ShadedTable, tinted
from fivetribes_desktop.views.table import TableColumn

_SLIGHT, _FULLEST = 0.2, 1.6  # effects
_PURPLE = "#9565d6"
_LONGEST_CELL = 14  # characters
_MEASURED = 12  # rows and columns


class _Means(ShadedTable):
    room_for_a_name = 76
    profile: Profile

    def show_profile(self, profile: Profile) -> None:
        self.profile, traits = profile, profile.traits
        columns = [
            TableColumn(cluster_name(cluster), partial(_cell, profile, at))
            for at, cluster in enumerate(profile.clusters.tolist())
        ]
        columns.insert(0, TableColumn(tr("All rows"), lambda row: traits[row].typical))
        # A long category is cut short, so that several clusters can be seen at once.
        cells = (column.text(row) for column in columns[:_MEASURED] for row in range(len(traits))[:_MEASURED])
        widest = [f" {cell[:_LONGEST_CELL]} " for cell in cells]
        self.show_cells(tr("Column"), [trait.name for trait in traits], columns, widest)

    def shade(self, row: int, column: int) -> QColor | None:
        effect = self.profile.effects[row, column - 1] if column else 0
        if abs(effect) < _SLIGHT:
            return None
        low, *_, high = negative_to_positive()
        colour = _PURPLE if self.profile.traits[row].values else high if effect > 0 else low
        return tinted(colour, min(1, (abs(effect) - _SLIGHT) / (_FULLEST - _SLIGHT)))

    def exported_table(self) -> SheetJob:
        return partial(_sheet, self.profile)


def _cell(profile: Profile, at: int, row: int) -> str:
    return profile.traits[row].cell(at)


def _sheet(profile: Profile) -> Sheet:
    """As on show, but with the means of numbers in full."""
    traits = profile.traits

    def column(title: str, means: list[float], cells: list[str]) -> SheetColumn:
        numbers = np.where([bool(trait.values) for trait in traits], np.nan, means)
        texts = [cell if np.isnan(n) else exact_number(n) for n, cell in zip(numbers, cells, strict=True)]
        return SheetColumn(title, texts.__getitem__, numbers.__getitem__)

    columns = [
        lazy_column(tr("Column"), lambda row: traits[row].name),
        column(tr("All rows"), [trait.overall[0] for trait in traits], [trait.typical for trait in traits]),
    ]
    for at, cluster in enumerate(profile.clusters):
        columns.append(
            column(cluster_name(cluster), [t.means[at] for t in traits], [t.cell(at) for t in traits])
        )
    return Sheet(columns, len(traits))


class ProfileView(Following):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.table, self.caption = _Means(), Caption()
        self.table.setAccessibleName(tr("Each cluster's mean of each column"))
        self.set_content(stacked(self.table, self.caption))

    def job(self, frame: Frame) -> Callable[[], Any]:
        return partial(profile_of, frame.run, frame.model)

    def present(self, profile: Profile) -> str:
        if not profile.traits:
            return tr("No column varies, so nothing sets the clusters apart.")
        self.table.show_profile(profile)
        self.caption.write(
            sentences(
                tr("Means: blue is high and orange low.") * any(not trait.values for trait in profile.traits),
                tr("Purple: a value that is commoner there.")
                * any(bool(trait.values) for trait in profile.traits),
                tr("{clusters} left out.", clusters=counted(profile.left_out, "more cluster"))
                * (profile.left_out > 0),
            )
        )
        return ""
