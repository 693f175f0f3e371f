"""Third-party plugins get the whole window, and their faults stay their own."""

from importlib.metadata import EntryPoint

import pytest

from fivetribes.contract.discovery import discover
from support.samples import SAMPLE


@pytest.fixture
def catalogue():
    modules = ("support.strangers", "no_such_module")
    return discover(EntryPoint(module, module, "fivetribes") for module in modules)


def test_a_short_plugin_gets_a_form_live_curves_and_cross_validation(driver):
    assert "no_such_module" in driver.window.plugin_banner.message.text()
    driver.open(SAMPLE["diabetes"])
    run = driver.run("acme.lms", epochs=120)
    assert run.scores["cv"]["r2"] > 0.45
    assert len(driver.view("Progress").plot.plotItem.listDataItems()[0].yData) == 120


def test_each_step_is_one_step(driver):
    driver.open(SAMPLE["diabetes"])
    driver.choose("acme.lms")
    for _ in range(4):
        driver.press("step")
    driver.until(lambda: driver.worker.progress and driver.worker.progress.step == 4)
    driver.press("stop")
    driver.wait()
    assert driver.worker.job.model.epochs == 4


def test_a_very_long_run_keeps_a_short_history_with_its_last_step(driver):
    driver.open(SAMPLE["diabetes"])
    driver.page.settings.check.set_value(None)
    driver.run("acme.lms", epochs=10_001)
    history = driver.worker.frame().history
    assert 1000 < len(history) <= 4000
    assert (history[0].step, history[-1].step) == (1, 10_001)


def test_own_panel_worker_and_views(driver):
    driver.open(SAMPLE["diabetes"])
    driver.choose("acme.own")
    driver.page.settings.panel.slider.setValue(7)
    assert driver.run("acme.own").model.epochs == 7
    assert type(driver.worker).__name__ == "OwnWorker"
    assert "no paint" in driver.page.results.board.cards["main"].views[0].message
    assert driver.view("Curves").message == ""


def test_faults_are_shown_in_place(driver):
    driver.open(SAMPLE["diabetes"])
    driver.choose("acme.absent")
    assert "could not be loaded" in driver.page.settings.problem.text()
    driver.choose("acme.crashing")
    driver.press("run")
    driver.wait()
    assert "the <b>wheels</b> came off" in driver.page.results.headline.problem.text()
    assert driver.run("acme.lms").model is not None
