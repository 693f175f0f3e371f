"""A numeric series in the window."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt

from fivetribes.contract.discovery import installed
from fivetribes_desktop.window.check_editor import WAYS
from support.forecasters import PLUGINS
from support.samples import SAMPLE


@pytest.fixture
def catalogue():
    return replace(installed(), plugins={p.id: p for p in [installed().find("baseline"), PLUGINS[0]]})


def test_a_series_is_forecast_drawn_and_continued(driver):
    driver.open(SAMPLE["shop-sales"])
    assert driver.page.settings.plugin.id == "test.lags"
    run = driver.run("test.lags")
    ways = driver.page.settings.check.way
    assert (ways.value(), ways.count()) == ("hold-out", 3)
    assert driver.headline.endswith("for repeating the last value")
    plot = driver.studied("Forecast").forecast
    unseen = plot.plot.lines["unseen"].yData
    assert np.array_equal(unseen[144:], run.evaluations["test"].predictions.predicted)
    assert np.isnan(unseen[:144]).all()
    assert plot.stretch.getRegion()[0] == run.source["month"].values[144]

    driver.window.workspace.show_page("Predict")
    page = driver.window.workspace.page
    assert page.tab is page.ahead
    driver.until(lambda: page.ahead.found)
    driver.qtbot.keyClick(page.ahead.steps, Qt.Key.Key_Up)
    driver.until(lambda: page.ahead.found)
    assert np.array_equal(page.ahead.found.answers, run.predict(ahead=13))
    page.take_file(str(SAMPLE["shop-sales"]))
    driver.until(lambda: page.file.found)
    assert page.file.found.scores["rmse"] == run.scores["train"]["rmse"]


def test_other_algorithms_get_their_usual_checks_back(driver):
    driver.open(SAMPLE["shop-sales"])
    driver.choose("test.lags")
    driver.page.settings.check.way.set_value("folds")
    assert all(held[0] > learnt[-1] for learnt, held in driver.run("test.lags").folds)
    driver.choose("baseline")
    assert driver.page.settings.check.way.count() == len(WAYS)


def test_months_that_are_written_as_text_order_the_rows_and_label_the_axis(driver, tmp_path):
    months = pd.date_range("2015", periods=96, freq="MS").strftime("%b-%y")
    frame = pd.DataFrame({"Month": months, "sales": np.sin(np.arange(96))})
    frame[::-1].to_csv(path := tmp_path / "newest first.csv", index=False)
    driver.open(path)
    assert np.allclose(driver.run("test.lags").prepared.values, frame["sales"])
    assert driver.page.settings.sequences.choices["order"].value() == "Month"
    assert len(driver.studied("Forecast").forecast.plot.ticks[0]) > 1
