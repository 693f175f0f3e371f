"""The window with the keyboard alone, and what it remembers of its layout."""

from collections import Counter

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication, QDialog, QLabel, QMenu

from fivetribes_desktop.window.focus import Ring
from fivetribes_desktop.window.main_window import MainWindow
from fivetribes_desktop.window.welcome import Shelf
from support.classroom import begin, settle
from support.samples import SAMPLE
from support.tour.inspecting import faults_of_controls

Key, CONTROL = Qt.Key, Qt.KeyboardModifier.ControlModifier


def activate(driver):
    driver.window.activateWindow()
    driver.until(driver.window.isActiveWindow)


def press(driver, *keys):
    driver.qtbot.keyClick(QApplication.focusWidget() or driver.window, *keys)
    return QApplication.focusWidget()


def area_of(widget):
    return QRect(widget.mapTo(widget.window(), QPoint()), widget.size())


def test_tab_goes_round_the_page_as_it_is_laid_out_with_a_ring_and_names(driver):
    driver.open(SAMPLE["iris"])
    driver.run("cart")
    activate(driver)
    page, stops = driver.page, []
    page.algorithms.search.setFocus()
    while (held := press(driver, Key.Key_Tab)) not in stops:
        stops.append(held)
    assert held is stops[0]
    tree, depth = driver.view("Tree").diagram, page.settings.panel.rows["max_depth"].editor
    marks = [page.algorithms.tree, tree, depth, page.settings.buttons["run"], page.runs.list]
    assert [stop for stop in stops if stop in marks] == marks
    assert not [fault for fault in faults_of_controls(driver.window) if not fault.startswith("Cut")]

    stops[stops.index(tree) + 1].setFocus()
    assert press(driver, Key.Key_Backtab) is tree
    driver.until(lambda: driver.window.findChild(Ring))
    ring = driver.window.findChild(Ring)
    driver.until(lambda: ring.isVisible() and ring.geometry().center() == area_of(tree).center())
    press(driver, Key.Key_Tab, CONTROL)
    assert page.results.board.cards["main"].title == "Rules"
    press(driver, Key.Key_PageUp, CONTROL)
    assert page.results.board.cards["main"].title == "Tree"


def test_no_keys_clash_and_the_help_menu_lists_them(driver):
    driver.open(SAMPLE["iris"])
    window = driver.window
    keys = Counter(key.toString() for each in window.findChildren(QAction) for key in each.shortcuts())
    assert keys.most_common(1)[0][1] == 1
    for menu in (window.menuBar(), *window.menuBar().findChildren(QMenu)):
        letters = [QKeySequence.mnemonic(each.text()).toString() for each in menu.actions()]
        assert not [letter for letter in letters if letter and letters.count(letter) > 1]
    window.commands.shortcuts.trigger()
    listing = window.findChild(QDialog)
    assert {"Next tab", "F6"} <= {each.text() for each in listing.findChildren(QLabel)}
    assert not listing.windowIcon().pixmap(16).isNull()
    listing.close()


def test_a_divider_moved_by_keys_is_there_in_the_next_run_and_the_next_launch(driver, catalogue):
    driver.open(SAMPLE["iris"])
    driver.run("cart")
    board = driver.page.results.board
    usual = board.sizes()[0]
    driver.qtbot.keyClick(board.handle(1), Key.Key_Up)
    assert board.sizes()[0] == usual - 24
    driver.window.close_unasked()
    again = type(driver)(driver.qtbot, MainWindow(catalogue, driver.window.settings))
    again.window.resize(1280, 720)
    again.window.show()
    again.open(SAMPLE["iris"])
    again.run("cart")
    try:
        again.until(lambda: abs(again.page.results.board.sizes()[0] - (usual - 24)) <= 2)
    finally:
        again.window.close_unasked()
        again.window.deleteLater()


def test_the_working_takes_the_small_cards_place_in_a_short_window(driver):
    begin(driver, "04-trees")
    driver.window.guide.go_to(1)
    settle(driver)
    results = driver.page.results
    results.put_main_view_first(False)  # or the lesson alone would hide them
    small = results.board.cards["left"]
    assert not small.isVisible() and driver.window.height() == 720
    driver.click(results.working.fold)
    assert small.isVisible() and not results.working.table.isVisible()
    driver.click(results.working.fold)
    driver.window.resize(1280, 1300)
    driver.until(small.isVisible)


def test_every_shelf_of_the_first_screen_starts_in_sight(driver):
    window = driver.window
    window.files.remember("sales.xlsx")
    window.desk.start_afresh()
    welcome = window.desk.welcome
    shelves = welcome.findChildren(Shelf)
    driver.until(lambda: len({shelf.y() for shelf in shelves}) == len(shelves))
    shelves.sort(key=Shelf.y)
    assert len(shelves) == 4 and all(window.rect().contains(area_of(shelf)) for shelf in shelves)
    assert not welcome.tiles["Wine"].isVisible()
    driver.click(shelves[1].more)
    assert welcome.tiles["Wine"].isVisible()
