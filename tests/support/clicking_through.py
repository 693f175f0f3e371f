"""Runs each named algorithm by clicking in the real window. Pytest runs this file in a clean environment."""

import os

import pytest
from PySide6.QtCore import QSettings, Qt

from fivetribes.contract.discovery import installed
from fivetribes_desktop.runtime import Collector
from fivetribes_desktop.window.main_window import MainWindow
from fivetribes_resources.samples import resolve
from support.window import Driver


@pytest.fixture
def driver(qtbot, qapp, tmp_path):
    Collector(qapp)
    window = MainWindow(installed(), QSettings(str(tmp_path / "window.ini"), QSettings.Format.IniFormat))
    window.resize(1280, 720)
    window.show()
    made = Driver(qtbot, window)
    made.open(resolve("sample:diabetes"))
    yield made
    window.close_unasked()


def test_each_is_listed_and_runs(driver):
    for plugin_id in os.environ["PLUGIN_IDS"].split():
        driver.page.algorithms.tree.scrollToItem(driver.page.algorithms.items[plugin_id])
        run = driver.run(plugin_id)
        assert run.plugin.id == plugin_id and run.scores["cv"]["r2"] > 0.3
        assert "Typical error" in driver.headline

    driver.choose("acme.lasso")
    driver.qtbot.keyClick(driver.page.settings.panel.penalty, Qt.Key.Key_PageUp)
    driver.press("run")
    driver.wait()
    run = driver.worker.job
    driver.switch_to("Model")
    assert run.parameters["penalty"] == 15
    assert sorted(driver.view("Weights").bars.opts["width"]) == sorted(run.model.weights)
