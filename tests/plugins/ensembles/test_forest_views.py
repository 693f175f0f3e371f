"""The forest's views, in the real window."""

import numpy as np
import pandas as pd
from PySide6.QtCore import Qt

from fivetribes_plugins.ensembles.forest import trees


def test_a_run_shows_its_trees_error_and_inputs(driver, qtbot, tmp_path, monkeypatch):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(300, 2)), columns=["a<b", "花瓣"])
    frame["kind"] = np.array(["<=50K", "b", "c"])[np.digitize(frame["花瓣"], [-0.5, 0.5])]
    frame.loc[::10, "花瓣"] = np.nan
    frame.to_csv(tmp_path / "rows.csv", index=False)
    driver.open(tmp_path / "rows.csv")
    forest = driver.run("random-forest", n_estimators=8, max_features=2).model

    browser = driver.view("Trees")
    qtbot.keyClick(browser.slider, Qt.Key.Key_Right)
    outline = browser.diagram.scene.outline
    assert np.array_equal(outline.weights, forest.tree(1).weight)
    assert browser.title.sentence == f"{forest.tree(1).leaves} leaves"
    assert sum(outline.content(node).branch.endswith("or missing") for node in (1, 2)) == 1
    assert outline.tooltip(1).startswith("花瓣: ≤") and "training rows" in outline.tooltip(1)

    monkeypatch.setattr(trees, "MOST_NODES", 3)
    qtbot.keyClick(browser.slider, Qt.Key.Key_Right)
    assert len(browser.diagram.scene.outline.weights) == 3
    assert browser.title.sentence.endswith("top levels shown")

    error = driver.view("Out-of-bag error")
    assert np.array_equal(error.plot.lines["forest"].getData(), [np.arange(1, 9), forest.errors])
    assert driver.view("Inputs used").table.model().index(0, 0).data() == "花瓣"

    driver.run("random-forest", n_estimators=2, bootstrap=False)
    assert driver.view("Out-of-bag error").message.startswith("Every tree learnt from every row")
