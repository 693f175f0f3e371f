"""What each filter finds in one picture."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QSignalBlocker

from fivetribes.contract.algorithm import Steps
from fivetribes.translation import tr
from fivetribes.words import chance, quoted
from fivetribes_desktop.text import label
from fivetribes_desktop.views.base import Frame, Selection
from fivetribes_desktop.views.controls import number_box
from fivetribes_desktop.views.following import Following
from fivetribes_desktop.views.gallery import Gallery
from fivetribes_desktop.views.parts import Caption, stacked
from fivetribes_plugins.neural.convolutional.choosing import (
    LayerChoice,
    Pick,
    across,
    pictures_at,
    places_of,
    rows_of,
)

_PICTURE_WIDTH = 130


class _Seen(NamedTuple):
    picture: np.ndarray
    maps: list[np.ndarray]
    chances: np.ndarray
    truth: int
    row: int


class FeatureMapsView(Following):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.number = number_box(tr("Row"), 1, 1, 1, self._choose_row)
        self.layer, self.caption = LayerChoice(), Caption()
        self.layer.changed.connect(selection.changed)
        self.picture, self.gallery = Gallery(tr("The picture")), Gallery(tr("Feature maps"))
        self.picture.setFixedWidth(_PICTURE_WIDTH)
        controls = across(
            label(tr("Row"), "muted"), self.number, self.layer, self.caption, stretched=self.caption
        )
        note = Caption()
        note.write(tr("There is a map for each filter. It is light where the filter matches."))
        self.set_content(stacked(controls, across(self.picture, self.gallery, stretched=self.gallery), note))

    @property
    def pick(self) -> Pick:
        return self.selection.value or Pick()

    def _choose_row(self) -> None:
        self.selection.set(Pick(self.number.value() - 1, self.pick.tested))

    def choices(self) -> Any:
        return self.pick, self.layer.chosen

    def job(self, frame: Frame) -> Callable[[], Steps[_Seen]]:
        run, model, pick = frame.run, frame.model, self.pick

        def look() -> Steps[_Seen]:
            data = rows_of(run, pick.tested)
            places = places_of(data, [pick.row])
            pictures = yield from pictures_at(run, model, data, places)
            maps, chances = model.feature_maps(pictures[0]), model.chances(pictures)[0]
            assert data.rows is not None
            return _Seen(pictures[0], maps, chances, int(data.y[places[0]]), int(data.rows[places[0]]))

        return look

    def present(self, result: _Seen) -> str:
        data, answer = rows_of(self.frame.run, self.pick.tested), int(result.chances.argmax())
        assert data.rows is not None
        with QSignalBlocker(self.number):
            if self.number.maximum() != data.rows[-1] + 1:
                self.number.setRange(1, int(data.rows[-1]) + 1)
            if self.number.value() != self.pick.row + 1:  # or it would undo what is being typed
                self.number.setValue(self.pick.row + 1)
        self.layer.show_layers(len(result.maps))
        maps, row = result.maps[self.layer.chosen], result.row + 1
        name = tr("Test row {row:,}", row=row) if self.pick.tested else tr("Row {row:,}", row=row)
        truth = quoted(data.classes[result.truth]) if result.truth >= 0 else tr("an unknown class")
        self.picture.show_pictures(result.picture[None], [f"{name}\n{truth}"])
        self.gallery.show_pictures(maps, [str(number) for number in range(1, len(maps) + 1)], span="each")
        said, sure = quoted(data.classes[answer]), chance(result.chances[answer])
        self.caption.write(tr("The network says {said}: {sure}.", said=said, sure=sure))
        return ""
