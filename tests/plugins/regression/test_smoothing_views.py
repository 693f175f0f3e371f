"""The views of MARS and LOESS, in the real window."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

from fivetribes.running.fit import plan
from fivetribes_desktop.views.base import Frame, Selection
from fivetribes_plugins.regression.loess.tracing import TracingView
from support.samples import SAMPLE


def test_a_click_moves_the_window_in_every_view(driver):
    driver.open(SAMPLE["turbine"])
    run = driver.run("loess", span=0.4, robust_iterations=3)
    view, weights = driver.view("Local fits"), driver.view("Weights in the window")
    assert len(view.outliers.data) == len(driver.view("Residuals and outliers").outliers.data) == 7
    driver.click(view.plot.viewport(), view.plot.position_of(5, 1000).toPoint())
    driver.until(lambda: abs(view.point.getData()[0][0] - 5) < 0.1)
    (x,), (y,) = view.point.getData()
    assert y == pytest.approx(run.predict({"wind speed (m/s)": x})[0])
    driver.until(lambda: weights.shown.at == view.shown.at)
    assert 58 <= np.count_nonzero(weights.rows.getData()[1]) <= 64  # 40% of the rows, less those on the rim
    driver.qtbot.keyClick(view.plot, Qt.Key.Key_Right)
    driver.until(lambda: view.point.getData()[0][0] > x + 0.2)


def test_the_curve_is_traced_from_left_to_right(qtbot, gui_thread_collection):
    run, view, reached = plan("loess", SAMPLE["turbine"], {}), TracingView(Selection()), []
    qtbot.addWidget(view)
    for model in [step.model() for step in run.learning() if step.model][1::5]:
        view.draw(Frame(run, model, [], True))
        reached.append(view.curve.getData()[0].max())
    assert reached[0] < 4 < reached[1] < reached[2] < reached[-1] == pytest.approx(16.8)


def test_the_shapes_and_the_formula_show_the_model(driver, tmp_path):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.uniform(0, 10, (300, 7)), columns=["a<b", *"cdefgh"])
    y = 6 * abs(frame["a<b"] - 5) + frame.iloc[:, 1:].sum(axis=1) + rng.normal(size=300)
    kinds = rng.choice(["甲", "乙", "丙"], 300)
    frame.assign(kind=kinds, y=y + 12 * (kinds == "乙")).to_csv(tmp_path / "rows.csv", index=False)
    driver.open(tmp_path / "rows.csv")
    run = driver.run("mars")
    shapes = driver.view("Shapes")
    bent, levels = shapes.plots[:2]
    x, heights = bent.curve.getData()
    assert bent.name == "a<b" and x[heights.argmin()] == pytest.approx(5, abs=0.5)
    answers = run.predict(frame.iloc[[0] * len(x)].assign(**{"a<b": x, "kind": "甲"}))
    np.testing.assert_allclose(np.diff(heights), np.diff(answers), atol=1e-9)
    assert np.ptp(levels.levels.getData()[1]) == pytest.approx(12, abs=0.5)
    shapes.more.trigger()
    driver.until(lambda: shapes.key.entries[-1][2] == "inputs 7–8 of 8")

    formula = driver.view("Formula")
    assert (
        formula.table.model().rowCount() == driver.view("Error by size").kept.value() == run.summary["terms"]
    )
    formula.copy.trigger()
    assert QGuiApplication.clipboard().text().split() == run.summary["formula"].split()
