"""The views of k-means and of Gaussian mixtures, in the real window."""

import numpy as np
import pandas as pd
import pyqtgraph as pg
import pytest

from support.centring import blobs


@pytest.fixture
def frame(driver, tmp_path):
    frame = pd.DataFrame(blobs(300, 2, seed=3, apart=6) * [10, 1000] + 500, columns=["身高", "a<b"])
    frame.assign(kind=["p", "q"] * 150).to_csv(tmp_path / "rows.csv", index=False)
    driver.open(tmp_path / "rows.csv")
    return frame


def lines_of(view):
    return [
        np.column_stack(item.getData()) for item in view.marks.items if isinstance(item, pg.PlotCurveItem)
    ]


def test_kmeans_shows_centres_in_the_columns_own_units_and_how_they_got_there(driver, frame):
    model = driver.run("kmeans", n_clusters=4, n_init=5, init="random").model
    means = frame.groupby(model.labels).mean().to_numpy()
    paths = lines_of(driver.studied("Map"))[-1].reshape(4, -1, 2)
    assert paths.shape[1] == model.starts.rounds + 2
    np.testing.assert_allclose(paths[:, -2], means)

    table = driver.studied("Centres").table.model()
    assert [column.title for column in table.columns] == ["Cluster", "Rows", "身高", "a<b"]
    np.testing.assert_allclose(table.columns[3].keys(), means[:, 1])

    curves = driver.view("Inertia")
    np.testing.assert_array_equal(curves.plot.lines["best"].yData, model.starts.curve)
    assert curves.key.entries[0][2].startswith("best of 5: ") and np.isnan(curves.others.yData).sum() == 4


def test_a_mixtures_ellipses_hold_what_the_caption_says(driver, frame):
    model = driver.run("gaussian-mixture", n_components=1).model
    view = driver.studied("Map")
    _, outer, inner = (line - frame.mean().to_numpy() for line in lines_of(view))
    for outline, share in ((outer, 0.95), (inner, 0.5)):
        squares = (outline @ np.linalg.inv(frame.cov(ddof=0)) * outline).sum(axis=1)
        np.testing.assert_allclose(1 - np.exp(-squares / 2), share, rtol=1e-3)
    assert "95%" in view.caption.sentence
    assert driver.view("Likelihood").key.entries[0][2].endswith(f": BIC {model.bic:,.1f}")
