import numpy as np
import pytest

from fivetribes_desktop.views.surface.contours import contour, crossings
from fivetribes_desktop.views.surface.detail import Detail


def test_a_circle_is_one_closed_line():
    up, across = np.mgrid[:40, :60]
    points = contour(np.hypot(across - 30.2, up - 18.1), 10)
    assert np.isnan(points[:, 0]).sum() == 1 and (points[0] == points[-2]).all()
    np.testing.assert_allclose(np.hypot(*(points[:-1] - (30.2, 18.1)).T), 10, atol=0.02)
    assert np.hypot(*np.diff(points[:-1], axis=0).T).max() < 1.5


def test_open_lines_and_none():
    image = np.abs(np.mgrid[:5, :9][1] - 4.0)
    points = contour(image, 1.5)
    assert np.isnan(points[:, 0]).sum() == 2 and sorted(points[:, 0][points[:, 1] == 0]) == [2.5, 5.5]
    assert crossings(image[0], 1.5).tolist() == [2.5, 5.5]
    assert not len(contour(image, 9))


@pytest.mark.parametrize(("per_cell", "last"), [(1e-7, 80_000), (1e-3, 3200), (0.1, 200)])
def test_grids_get_finer_while_the_model_can_afford_them(per_cell, last):
    detail = Detail(80_000)
    sizes, cells = [], detail.first()
    while cells:
        sizes.append(cells)
        detail.record(cells, cells * per_cell)
        cells = detail.after(cells)
    assert (sizes[0], sizes[-1]) == (200, last)
