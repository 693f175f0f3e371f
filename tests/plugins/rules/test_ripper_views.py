import numpy as np
from PySide6.QtCore import QPointF

from support.samples import SAMPLE


def cells(table, column):
    return [table.model().index(row, column).data() for row in range(table.model().rowCount())]


def bright_classes(driver):
    view = driver.studied("Rows plotted")
    bright = np.array([brush.color().alpha() == 255 for brush in view.plot.rows.data["brush"]])
    return np.bincount(view.sheet.run.prepared.y[view.sheet.plane.shown][bright], minlength=3).tolist()


def drawn(driver, title):
    view = driver.view(title)
    driver.qtbot.wait(1)  # a change of selection is queued
    driver.until(lambda: driver.page.results.board.up_to_date)
    return view


def step(driver):
    before = driver.worker and driver.worker.progress
    driver.press("step")
    driver.until(lambda: driver.worker.progress is not before)


def test_a_rule_is_grown_and_pruned_and_its_rows_fade(driver):
    driver.open(SAMPLE["iris"])
    driver.choose("ripper")
    step(driver)
    growth = driver.view("Grow and prune")
    driver.until(lambda: growth.caption.sentence == "New rule for “setosa”: growing…")
    assert cells(growth.table, 1) == ["34 of 34"] and bright_classes(driver) == [50, 50, 50]
    step(driver)
    driver.until(lambda: cells(growth.table, 2) == ["16 of 16"])
    step(driver)
    driver.until(lambda: cells(driver.view("Rules").table, 2) == ["50", "100"])
    assert bright_classes(driver) == [0, 50, 50]
    assert drawn(driver, "Rows left").plot.lines["setosa"].yData.tolist() == [150, 100]
    before, after = drawn(driver, "Description length").plot.lines["setosa"].yData
    assert after < before / 5
    driver.press("stop")
    driver.wait()
    assert driver.worker.job.model.caption() == "1 rule"


def test_picking_a_rule_shows_its_rows(driver):
    driver.open(SAMPLE["iris"])
    model = driver.run("ripper").model
    table = driver.view("Rules").table
    assert cells(table, 1) == ["setosa", "versicolor", "virginica"]
    assert driver.studied("Rows of the rule").table.model().rowCount() == model.covered[-1]
    driver.view("Rules")
    driver.click(table.viewport(), table.visualRect(table.model().index(1, 0)).center())
    assert bright_classes(driver) == model.counts[1].tolist()
    assert drawn(driver, "Grow and prune").caption.sentence.startswith("Rule 2 for “versicolor”")
    assert cells(driver.studied("Rows of the rule").table, 1).count("versicolor") == model.counts[1, 1]

    view = driver.studied("Covering")
    setosa = view.sheet.plane.places(np.array([0]))[0]
    driver.click(view.plot.viewport(), view.plot.mapFromScene(view.plot.box.mapViewToScene(QPointF(*setosa))))
    assert bright_classes(driver) == [50, 0, 0]
    assert [index.row() for index in drawn(driver, "Rules").table.selectionModel().selectedRows()] == [0]
