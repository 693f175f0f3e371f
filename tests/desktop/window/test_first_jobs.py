"""An analyst's first jobs: find what predicts a column, and put the best model to use."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PySide6.QtWidgets import QFileDialog

from fivetribes_desktop.export.destination import TABLE_FORMATS, ask_where
from support.samples import SAMPLE


@pytest.fixture
def leaky(tmp_path):
    random = np.random.default_rng(0)
    data = pd.DataFrame(random.normal(size=(120, 3)), columns=["calls", "age", "fee"])
    left = data["calls"] + random.normal(size=120) > 0
    data.assign(refund=left * 9.5, left=np.where(left, "yes", "no")).to_csv(tmp_path / "a.csv", index=False)
    return tmp_path / "a.csv"


def compared(driver, *ids):
    workspace = driver.window.workspace
    workspace.show_page("Compare")
    for each in ids:
        workspace.page.chooser.algorithms[each].box.setChecked(True)
    driver.click(workspace.page.chooser.buttons["run"])
    driver.until(lambda: workspace.page.idle)
    return workspace.page


def test_a_leak_is_named_and_dropped_with_one_click(driver, leaky):
    driver.open(leaky)
    results = driver.page.results
    assert "If “left” is not what you want to predict" in results.headline.details.text()
    driver.run("cart", max_depth=2)
    assert "“refund” alone" in results.headline.notes.text()
    driver.click(results.ignore_button)
    driver.wait()
    run = driver.worker.job
    assert run.source is driver.window.workspace.source and run.source["refund"].role == "ignored"
    assert run.algorithm.max_depth == 2 and run.scores["cv"]["accuracy"] < 0.9
    assert results.ignore_button.isHidden()


def test_a_comparison_offers_to_drop_a_leak_too(driver, leaky):
    driver.open(leaky)
    page = compared(driver, "cart")
    driver.click(page.ignore_button)
    driver.until(lambda: page.idle)
    assert page.comparison.runs[0].scores["cv"]["accuracy"] < 0.9 and page.ignore_button.isHidden()


def test_predicting_after_a_comparison_uses_its_leader_until_another_run_is_chosen(driver):
    driver.open(SAMPLE["iris"])
    workspace, older = driver.window.workspace, driver.run("baseline")
    page = compared(driver, "cart", "c45")
    names, best = page.comparison.names, page.board.standing.best.run
    workspace.show_page("Predict")
    assert workspace.page.choice.value().job.model is best.model
    driver.page.runs.select(driver.page.runs.workers[-1])
    workspace.show_page("Model")
    workspace.show_page("Predict")
    assert workspace.page.choice.value().job is older
    workspace.show_page("Compare")
    driver.click(page.board.predict_button)
    assert workspace.page.choice.value().job.model is best.model
    assert len(driver.page.runs.workers) == 2 and page.comparison.names == names


def test_opening_the_leader_shows_its_own_result(driver):
    driver.open(SAMPLE["iris"])
    driver.run("baseline")
    driver.click(compared(driver, "cart").board.open_button)
    driver.wait()
    assert driver.worker.job.plugin.id == "cart" and not driver.view("Tree").message


def test_reasons_for_not_suiting_name_no_flags(driver):
    driver.open(SAMPLE["loans"])
    driver.window.workspace.show_page("Compare")
    remarks = [tick.remark.text() for tick in driver.window.workspace.page.chooser.algorithms.values()]
    assert any("Choose one under" in each for each in remarks) and not any("(--" in each for each in remarks)


def test_the_first_export_starts_beside_the_data(driver, leaky):
    driver.open(leaky)
    ask_where(driver.window, "Export", "rows", TABLE_FORMATS, print, print)
    dialog = driver.window.findChild(QFileDialog)
    assert Path(dialog.directory().path()) == leaky.parent
    dialog.reject()
