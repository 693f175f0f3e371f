"""A table of pixels as the pictures that its rows are."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from fivetribes.contract.algorithm import Progress, Steps
from fivetribes.data.pixels import darkest_and_lightest, picture_columns
from fivetribes.data.table import Column, Table
from fivetribes.errors import InputError
from fivetribes.translation import tr
from fivetribes.words import counted
from fivetribes_desktop import theme
from fivetribes_desktop.explore.base import Explorer
from fivetribes_desktop.forms.editors import Choice
from fivetribes_desktop.text import shortened
from fivetribes_desktop.views.gallery import Gallery

_MOST_CLASSES_OFFERED = 1000


class _ByRow(Sequence[Any]):
    """Worked out only for the pictures in sight."""

    def __init__(self, rows: np.ndarray, of_row: Callable[[int], Any]) -> None:
        self._rows, self._of_row = rows, of_row

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, position: Any) -> Any:
        return self._of_row(int(self._rows[position]))


class PictureExplorer(Explorer):
    def __init__(self) -> None:
        super().__init__()
        self.gallery, self.only = Gallery(tr("Pictures")), Choice()
        self._pictures: np.ndarray = np.zeros(0)
        self._rows = np.zeros(0, np.int64)
        self._classes: Column | None = None
        self.only.setMinimumContentsLength(16)
        self.add_control(tr("Class"), self.only)
        self.set_content(self.gallery, main=self.gallery)
        self.only.changed.connect(self._fill)
        self.gallery.picked.connect(lambda position: self.select(self._rows[[position]], adding=False))

    def job(self, table: Table) -> Callable[[], Steps[tuple[np.ndarray, Column | None]]]:
        return partial(_pictures_of, table)

    def draw(self, result: tuple[np.ndarray, Column | None]) -> None:
        self._pictures, self._classes = result
        names = self._classes.categories[:_MOST_CLASSES_OFFERED] if self._classes else ()
        choices: dict[Any, str] = {None: tr("All")}
        choices.update((name, shortened(name, 40)) for name in names)
        self.only.offer(choices, self.only.value() if self.only.value() in names else None)
        self.only.setEnabled(bool(names))
        self._fill()

    def selection_changed(self) -> None:
        alone = self.selected is not None and len(self.selected) == 1
        places = np.flatnonzero(self._rows == self.selected).tolist() if alone else []
        self.gallery.select(next(iter(places), None))

    def _fill(self) -> None:
        if not self.drawn or (table := self.table) is None:
            return
        classes, rows = self._classes, np.arange(len(table))
        if classes is not None and self.only.value() in classes.categories:
            rows = np.flatnonzero(classes.values == classes.categories.index(self.only.value()))
        self._rows, target = rows, table.target
        label = next((column for column in table.columns if column.role == "label"), None)

        def caption(row: int) -> str:
            name = label.cell(row) if label else tr("Row {number:,}", number=row + 1)
            name = name.rpartition("/")[2] if table.from_pictures else name
            return name if target is None else f"{target.cell(row)}\n{name}"

        def colour(row: int) -> Any:
            known = classes is not None and classes.values[row] >= 0
            return theme.class_colour(int(classes.values[row])) if classes and known else theme.current().line

        colours = _ByRow(rows, colour) if classes else ()
        self.gallery.show_pictures(
            _ByRow(rows, self._pictures.__getitem__), _ByRow(rows, caption), colours, span=(0, 255)
        )
        self.selection_changed()
        height, width = self._pictures.shape[1:3]
        size = tr(
            "{pictures} of {width}×{height} pixels.",
            pictures=counted(len(rows), "picture"),
            width=width,
            height=height,
        )
        self.write_note(size, hint=tr("Click one to select its row."))


def _pictures_of(table: Table) -> Steps[tuple[np.ndarray, Column | None]]:
    """A byte for each pixel, and the target if it holds classes."""
    if (found := picture_columns(table)) is None:
        raise InputError(tr("These columns are not the pixels of a picture."))
    layout, columns = found
    low, high = (0, 255) if table.from_pictures else darkest_and_lightest(columns)
    levels = np.zeros((layout.size, len(table)), np.uint8)
    for column, place in zip(columns, layout.places, strict=True):
        levels[place] = np.rint(np.fmax(column.values - low, 0) * (255 / (high - low or 1)))
        yield Progress()
    target = table.target
    classes = target.as_category() if target is not None and target.looks_like_classes else None
    return levels.reshape(*layout.shape, -1).transpose(3, 0, 1, 2), classes
