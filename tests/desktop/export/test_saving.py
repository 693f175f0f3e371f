"""The menu, the file dialog, and what is said afterwards."""

import shutil
import threading
from pathlib import Path

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent, QGuiApplication, QImage
from PySide6.QtWidgets import QApplication, QMenu, QMessageBox

from fivetribes.contract.algorithm import Progress
from fivetribes.storage.sheets import Sheet, lazy_column
from fivetribes_desktop.workers.background import Background
from support.exporting import INPUTS, rows_of, shown, texts_in
from support.samples import SAMPLE


@pytest.fixture
def tabs(driver, exporter):
    driver.open(shutil.copy(INPUTS / "clean.csv", exporter.folder))
    return exporter.turn_to("Data").tabs


def save_table(exporter, tabs, name, kind=""):
    exporter.pick(tabs.export, "Save the table")
    exporter.answer(name, kind)


def names(exporter):
    return sorted(path.name for path in exporter.folder.iterdir() if path.name != "clean.csv")


def test_the_suffix_follows_the_type_and_the_folder_is_remembered(exporter, tabs):
    for name, kind in (("a", ""), ("b v1.2", "CSV"), ("c.CSV", "Excel")):
        save_table(exporter, tabs, name, kind)
        assert exporter.outcome().startswith("Saved 10 rows as ")
    assert names(exporter) == ["a.xlsx", "b v1.2.csv", "c.CSV"]
    assert rows_of(exporter.folder / "c.CSV")[0] == ["dose", "weight", "site", "outcome"]
    exporter.pick(tabs.export, "Save a picture")
    assert Path(exporter.dialog().selectedFiles()[0]) == exporter.folder / "clean Rows"
    exporter.dialog().reject()


@pytest.mark.parametrize("answer", ["Cancel", "Replace"])
def test_adding_a_suffix_asks_before_it_replaces(driver, exporter, tabs, answer):
    (path := exporter.folder / "old.csv").write_text("mine")
    save_table(exporter, tabs, "old", "CSV")
    (question,) = shown(driver.window, QMessageBox)
    assert "old.csv already exists" in question.text() and "Cancel" in question.defaultButton().text()
    driver.click(next(button for button in question.buttons() if answer in button.text()))
    exporter.settle()
    assert (path.read_text(encoding="utf-8") == "mine") == (answer == "Cancel")


def test_an_input_is_never_overwritten(exporter, tabs):
    save_table(exporter, tabs, "clean", "CSV")
    assert exporter.outcome() == "clean.csv is an input here, and would be lost. Choose another name."
    assert (exporter.folder / "clean.csv").read_bytes() == (INPUTS / "clean.csv").read_bytes()


def test_a_failure_stays_until_it_is_dismissed(driver, exporter, tabs):
    save_table(exporter, tabs, "gone/rows")
    assert "rows.xlsx could not be written" in exporter.outcome()
    notice = exporter.notice
    assert driver.window.rect().contains(notice.geometry()) and notice.button.text() == "Dismiss"
    driver.click(notice.button)
    assert not notice.isVisible()


def test_cancel_leaves_no_file(driver, exporter, tabs):
    endless = Sheet([lazy_column("n", str)], 10**12)
    tabs.rows.exported_table = lambda: lambda: endless
    save_table(exporter, tabs, "long", "CSV")
    driver.until(lambda: exporter.notice.bar.maximum() and names(exporter))
    driver.click(exporter.notice.button)
    assert exporter.outcome() == "The export was stopped."
    Background.finish_all()
    assert names(exporter) == []


def test_an_export_outlives_its_view(driver, exporter):
    driver.open(SAMPLE["iris"])
    driver.run("c45")
    view, go_on = driver.view("Rules"), threading.Event()
    rules = view.table.exported_table()

    def slowly():
        while not go_on.wait(0.01):
            yield Progress()
        return rules()

    view.table.exported_table = lambda: slowly
    exporter.pick(exporter.button_for(view), "Save the table")
    exporter.answer("rules")
    driver.run("baseline")
    go_on.set()
    assert exporter.outcome() == "Saved 5 rows as rules.xlsx"


def test_the_keyboard_and_the_right_button_reach_the_menu(driver, exporter, tabs):
    assert tabs.export.focusPolicy() & Qt.FocusPolicy.TabFocus
    driver.qtbot.keyClick(tabs.export, Qt.Key.Key_Space)
    assert len(exporter.menu().actions()) == 5
    exporter.menu().close()
    at = QPoint(30, 30)
    QApplication.sendEvent(tabs.rows.viewport(), QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, at))
    exporter.pick(None, "Copy a picture")
    assert exporter.outcome() == "Copied the picture" and QGuiApplication.clipboard().image().width() > 500


def test_a_right_drag_moves_the_scatter_and_a_right_click_offers_the_menu(driver, exporter, tabs):
    tabs.tabs.setCurrentIndex(1)
    exporter.settle()
    plot, start = tabs.explorers["Scatter"].plot.viewport(), QPoint(200, 100)
    for end, menus in ((QPoint(260, 100), 0), (start, 1)):
        driver.qtbot.mousePress(plot, Qt.MouseButton.RightButton, pos=start)
        QApplication.sendEvent(plot, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, start, start))
        driver.qtbot.mouseRelease(plot, Qt.MouseButton.RightButton, pos=end)
        assert len(shown(driver.window, QMenu)) == menus
    exporter.menu().close()


def test_each_kind_of_picture_is_written_and_the_plot_stays_as_it_was(driver, exporter):
    driver.open(SAMPLE["iris"])
    driver.run("c45")
    view = driver.view("Error against size")
    exporter.settle()
    button, before = exporter.button_for(view), view.grab().toImage()
    view.plot.sigDeviceRangeChanged.connect(view.updateGeometry)  # as a label that wraps would
    assert QImage(str(exporter.save(button, ".png"))).width() == 2 * 740
    assert exporter.save(button, ".pdf").read_bytes().startswith(b"%PDF")
    assert "error" in texts_in(exporter.svg(view))
    exporter.settle()
    assert view.grab().toImage() == before
