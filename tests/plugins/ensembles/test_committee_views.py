"""The views of bagging, AdaBoost and stacking, in the real window."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt

from fivetribes import Inner
from fivetribes.words import percent


@pytest.fixture(autouse=True)
def opened(driver, tmp_path):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(80, 2)), columns=["a<b", "花瓣"])
    frame.loc[9] = 0, 2
    frame["kind"] = np.where(frame["花瓣"] > 0, "<b>高", "low")
    frame.loc[2, "kind"], frame.loc[9, "kind"] = None, "low"
    frame.to_csv(tmp_path / "rows.csv", index=False)
    driver.open(tmp_path / "rows.csv")


def cells(view, column):
    model = view.table.model()
    return [model.index(row, column).data() for row in range(model.rowCount())]


def test_bagging_shows_its_errors_and_any_trees(driver, qtbot):
    bag = driver.run("bagging", n_estimators=6).model
    assert np.array_equal(driver.view("Out-of-bag error").plot.lines["together"].getData()[1], bag.errors)
    assert np.array_equal(driver.view("Each member alone").dots.getData()[1], bag.member_errors)
    browser = driver.view("Trees")
    qtbot.keyClick(browser.slider, Qt.Key.Key_Right)
    assert np.array_equal(browser.diagram.scene.outline.weights, bag.tree(1).weight)

    driver.run("bagging", n_estimators=2, estimator=Inner.of("baseline"), bootstrap=False)
    assert "the learner is Baseline" in driver.view("Trees").message
    assert "none is out of bag" in driver.view("Out-of-bag error").message


def test_adaboost_points_to_the_mislabelled_row(driver):
    stump = Inner.of("cart", pruning="none", max_depth=1)
    model = driver.run("adaboost", n_estimators=3, estimator=stump).model
    surface = driver.studied("Row weights")
    sizes, weights = surface.plot.rows.data["size"], model.row_weights[surface.sheet.plane.shown]
    assert (np.diff(sizes[weights.argsort()]) >= 0).all() and sizes.max() > 2 * sizes.min()
    hardest = driver.view("Hardest rows")
    assert (cells(hardest, 0)[0], cells(hardest, 1)[0]) == ("10", "low")
    assert np.array_equal(driver.view("Error by round").plot.lines["training"].getData()[1], model.errors)


def test_stacking_lists_its_learners_beside_the_stack(driver):
    stack = driver.run("stacking", estimators=[Inner.of("cart"), Inner.of("baseline")], folds=2).model
    learners = driver.view("Learners")
    assert cells(learners, 0) == ["CART", "Baseline", "The stack"]
    assert cells(learners, 1) == [f"{error:.1%}" for error in stack.errors]
    assert cells(learners, 3) == [*map(percent, stack.shares), ""]
    curve = driver.view("Error as learners join").plot.lines["averaged"]
    assert np.array_equal(curve.getData()[1], stack.blend_errors)
