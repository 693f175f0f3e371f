"""Boosting's views and the two that ensembles share, in the real window."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
from PySide6.QtCore import Qt

import fivetribes
from fivetribes_desktop.views.base import Frame, Selection
from fivetribes_plugins.ensembles.browser import TreeBrowser
from support.samples import SAMPLE


def test_a_run_shows_its_trees_losses_and_inputs(driver, qtbot, tmp_path):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(300, 2)), columns=["a<b", "花瓣"])
    frame["kind"] = np.array(["<=50K", "b", "c"])[np.digitize(frame["花瓣"], [-0.5, 0.5])]
    frame.loc[::10, "花瓣"] = np.nan
    frame.to_csv(tmp_path / "rows.csv", index=False)
    driver.open(tmp_path / "rows.csv")
    model = driver.run("gradient-boosting", max_iter=8, early_stopping="on").model

    browser = driver.view("Trees")
    assert (browser.number.value(), browser.total.text()) == (1, f"of {model.tree_count}")
    assert browser.title.sentence == "Round 1: what it adds to the score of “<=50K”"
    for _ in range(4):
        qtbot.keyClick(browser.slider, Qt.Key.Key_Right)
    assert browser.number.value() == 5
    assert browser.title.sentence == "Round 2: what it adds to the score of “b”"
    outline = browser.diagram.scene.outline
    assert np.array_equal(outline.weights, model.tree(4).weight)
    assert sum(outline.content(node).branch.endswith("or missing") for node in (1, 2)) == 1
    assert outline.tooltip(1).startswith("花瓣: ≤")

    loss = driver.view("Loss by round")
    assert np.array_equal(loss.plot.lines["validation"].getData()[1], model.history.validation)
    assert loss.best.value() == model.rounds

    cells = driver.view("Inputs used").table.model()
    assert [cells.index(row, 0).data() for row in range(2)] == ["花瓣", "a<b"]


def test_a_small_table_shows_the_validation_loss_of_a_trial_fit(driver):
    driver.open(SAMPLE["diabetes"])
    model = driver.run("gradient-boosting").model
    lines = driver.studied("Loss by round").plot.lines
    training, validation = (lines[name].getData()[1] for name in ("training", "validation"))
    assert model.history.validation_rows == 0 and len(validation) == len(training) == 101
    assert 2 * training[-1] < validation[-1] < validation[0]


def test_the_browser_follows_any_model_until_a_tree_is_picked(qtbot):
    run, browser = fivetribes.fit("cart", "sample:iris"), TreeBrowser(Selection())
    qtbot.addWidget(browser)

    def shown(count):
        model = SimpleNamespace(tree_count=count, tree=lambda _: run.model, tree_title=str)
        browser.draw(Frame(run, model, [], learning=True))
        return browser.message or browser.title.sentence

    assert [shown(count) for count in (0, 3, 9)] == ["Waiting for the first tree…", "2", "8"]
    qtbot.keyClick(browser.number, Qt.Key.Key_Down)
    assert [shown(count) for count in (20, 4)] == ["7", "3"]
    assert [text for _, _, text in browser.key.entries] == list(run.classes)
