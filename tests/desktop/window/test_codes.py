import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt

from fivetribes_desktop.window.commands import PAGES
from support.representers import with_representers
from support.samples import SAMPLE


@pytest.fixture
def catalogue(monkeypatch):
    return with_representers(monkeypatch)


def test_the_worst_row_is_shown_rebuilt_and_the_codes_open_as_a_table(driver, qtbot):
    driver.open(SAMPLE["wine"])
    run = driver.run("acme.axes")
    assert driver.headline.startswith("Rebuilds unseen rows")
    worst = int(run.predict(run.source)["reconstruction error"].argmax())
    table = driver.studied("Unusual rows").table
    assert table.record_at(0) == worst
    table.selectRow(0)
    qtbot.keyClick(table, Qt.Key.Key_Down)
    qtbot.keyClick(table, Qt.Key.Key_Up)
    view = driver.studied("Reconstructions")
    assert view.row.value() == worst + 1 and len(view.plot.lines["rebuilt"].yData) == 13
    driver.click(driver.studied("Code map").open)
    driver.until(lambda: driver.window.workspace.source.name == "wine codes")
    opened = driver.window.workspace.source
    assert np.allclose(opened["code 2"].values, run.encode(run.source)[:, 1])
    assert opened.target.name == run.source.target.name


def test_new_rows_get_codes_and_flags(driver, tmp_path):
    rows = pd.read_csv(SAMPLE["iris"])[:5]
    rows.iloc[3, 2] = 6.0
    rows.to_csv(path := tmp_path / "new.csv", index=False)
    driver.open(SAMPLE["iris"])
    driver.run("acme.axes")
    tabs = driver.window.page_tabs
    driver.click(tabs, tabs.tabRect(list(PAGES).index("Predict")).center())
    page = driver.window.workspace.page
    page.take_file(str(path))
    driver.until(lambda: page.file.found)
    assert page.file.headline.sentence.text() == "Worked out the codes of 5 rows: 1 unusual"
    page.file.only_flagged.set_value(True)
    assert page.file.table.model().rowCount() == 1 and page.file.table.record_at(0) == 3
    page.tabs.setCurrentIndex(1)
    driver.until(lambda: page.row.found)
    assert page.row.bars.model().rowCount() == 2
    page.tabs.setCurrentIndex(0)
    driver.click(page.file.open_codes)
    driver.until(lambda: driver.window.workspace.source.name == "new codes")


def test_codes_are_chosen_under_preparation(driver):
    driver.open(SAMPLE["iris"])
    driver.choose("cart")
    settings = driver.page.settings
    settings.tabs.setCurrentIndex(1)
    editor = settings.recipe.rows["codes"].editor
    assert editor.choice.findText("Axes") > 0 > editor.choice.findText("CART")
    editor.choice.setCurrentIndex(editor.choice.findText("Axes"))
    driver.until(lambda: editor.panel and not settings.loading)
    editor.panel.set_values({"size": 3})
    run = driver.run("cart")
    assert run.prepared.X.shape[1] == 3 and "Learnt codes: Axes" in run.changes
    assert not driver.studied("Decision surface").message
