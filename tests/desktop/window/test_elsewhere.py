"""Work that the window hands to other processes: wrapped estimators, and a cluster."""

from dataclasses import replace

import pytest
from PySide6.QtWidgets import QDialog

import fivetribes
from fivetribes.contract.discovery import installed
from support import wrapped
from support.clusters import dask_cluster
from support.samples import SAMPLE


@pytest.fixture
def catalogue():
    return replace(installed(), plugins=installed().plugins | {p.id: p for p in wrapped.fivetribes_plugins()})


def test_a_wrapped_estimator_is_stopped_and_its_crash_is_its_own(driver, tmp_path):
    driver.open(SAMPLE["diabetes"])
    driver.choose("sk.rogue", vice="hang", mark=str(tmp_path / "began"))
    driver.press("run")
    driver.until((tmp_path / "began").exists)
    driver.press("stop")
    driver.wait()
    assert driver.worker.outcome == "stopped"
    driver.choose("sk.rogue", vice="exit")
    driver.press("run")
    driver.wait()
    assert driver.page.results.headline.problem.text() == "Rogue failed: it called sys.exit(7)."
    assert driver.run("sk.neighbours").scores["cv"]["r2"] > 0.3


@pytest.mark.parametrize("where", ["Model", "Predict"])
def test_a_loaded_estimator_is_refitted_with_one_click(driver, tmp_path, where):
    driver.open(SAMPLE["iris"])
    run = driver.run("sk.extra")
    assert not driver.page.refit.isVisible()
    fivetribes.save(tmp_path / "work.tribes", run)
    driver.page.runs.remove.trigger()
    driver.open(tmp_path / "work.tribes")
    driver.wait()
    workspace = driver.window.workspace
    workspace.show_page("Predict")
    predicting = workspace.page
    predicting.take_file(str(SAMPLE["iris"]))
    driver.until(lambda: "Refit" in predicting.file.headline.problem.text())
    workspace.show_page(where)
    driver.click(workspace.page.refit)
    driver.until(lambda: not workspace.page.refit.isVisible())
    workspace.show_page("Predict")
    driver.until(lambda: "150" in predicting.file.headline.sentence.text())
    assert driver.worker.job.scores == run.scores and not predicting.refit.isVisible()


def test_a_cluster_is_tried_used_and_given_up(driver, tmp_path):
    def dialog():
        driver.window.commands.cluster.trigger()
        return next(each for each in driver.window.findChildren(QDialog) if each.isVisible())

    driver.open(SAMPLE["iris"])
    local, sign = driver.run("cart"), driver.window.cluster
    with dask_cluster(tmp_path, 1) as cluster:
        asked = dialog()
        driver.qtbot.keyClicks(asked.entries["address"], "node1")
        driver.click(asked.use)
        assert "unencrypted" in asked.problem.text() and not sign.isVisible()
        asked.entries["address"].setText(cluster.address)
        driver.click(asked.use)
        driver.until(sign.isVisible)
        remote = driver.run("cart")
        assert remote.scores == local.scores and remote.executor.address == cluster.address
    driver.click(dialog().local)
    assert not sign.isVisible() and driver.run("cart").scores == local.scores
