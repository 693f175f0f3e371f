"""The grid of pictures."""

import numpy as np
import pytest
from PySide6.QtCore import QSize, Qt

from fivetribes_desktop.export.composing import piece_of
from fivetribes_desktop.views.gallery import Gallery
from fivetribes_desktop.views.shading import image_of


@pytest.fixture
def gallery(qtbot):
    qtbot.addWidget(made := Gallery("Pictures"))
    made.resize(400, 300)
    made.show()
    return made


def test_values_become_greys_colours_or_two_hues():
    assert image_of(np.array([[0, 4, 8]]), 0, 8).pixelColor(1, 0).name() == "#808080"
    assert image_of(np.array([[[1, 0, 0]]]), 0, 1).pixelColor(0, 0).name() == "#ff0000"
    signed = image_of(np.array([[-2, np.nan, 1]]), -2, 1, signed=True)
    assert signed.pixelColor(0, 0).red() > signed.pixelColor(0, 0).blue()
    assert signed.pixelColor(2, 0).red() < signed.pixelColor(2, 0).blue()


@pytest.mark.parametrize(("count", "columns"), [(0, None), (1, None), (30, None), (32, 16)])
def test_a_few_pictures_fit_without_scrolling(gallery, count, columns):
    gallery.show_pictures(
        np.ones((count, 5, 7)), columns=columns, row_titles=("Seen", "Made") if columns else ()
    )
    assert all(gallery.grid.rect().contains(gallery.grid.area_of(index)) for index in range(count))
    assert gallery.grid.verticalScrollBar().maximum() == 0


def test_mouse_and_keys_pick_and_bring_into_sight(gallery, qtbot):
    picked, grid = [], gallery.grid
    gallery.picked.connect(picked.append)
    gallery.show_pictures(np.zeros((900, 4, 4)), ["a<b"] * 900)
    qtbot.mouseClick(grid.viewport(), Qt.MouseButton.LeftButton, pos=grid.area_of(3).center())
    for key in (Qt.Key.Key_Right, Qt.Key.Key_Down, Qt.Key.Key_End):
        qtbot.keyClick(grid, key)
    assert picked == [3, 4, 4 + grid.tiling.columns, 899] and grid.rect().contains(grid.area_of(899))
    gallery.show_pictures(np.zeros((5, 4, 4)))
    assert gallery.current is None


def test_an_export_holds_more_than_is_in_sight(gallery):
    gallery.resize(200, 100)
    gallery.show_pictures(np.zeros((90, 4, 4)), signed=True)
    assert piece_of(gallery, QSize()).size.height() > 200
