"""Drives the real window by clicking, as a user would."""

import time

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

PATIENCE = 240_000  # milliseconds; the first run of an algorithm compiles it


class Hands:
    """As much of pytest-qt as the driver needs."""

    mouseClick, keyClick = staticmethod(QTest.mouseClick), staticmethod(QTest.keyClick)

    def wait(self, milliseconds):
        QApplication.processEvents()
        time.sleep(milliseconds / 1000)

    def waitUntil(self, condition, timeout):
        end = time.monotonic() + timeout / 1000
        while not condition():
            assert time.monotonic() < end
            self.wait(2)


class Driver:
    def __init__(self, qtbot, window):
        self.qtbot, self.window = qtbot, window

    @property
    def page(self):
        return self.window.model_page

    @property
    def worker(self):
        return self.page.runs.selected

    @property
    def headline(self):
        return self.page.results.headline.sentence.text()

    def until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE)

    def click(self, widget, position=None):
        where = {} if position is None else {"pos": position}
        self.qtbot.mouseClick(widget, Qt.MouseButton.LeftButton, **where)

    def open(self, path):
        """A file, or else a problem or an environment from `source_of`, which is picked in the menu."""
        from fivetribes_desktop.workers.pace import FULL_SPEED

        first = self.page is None
        if hasattr(path, "spec"):
            next(a for a in self.window.commands.challenges.actions() if a.data() == path.spec).trigger()
        else:
            self.window.open_file(str(path))
        self.until(lambda: not self.window.opener.busy)
        if first and self.page is not None:
            self.page.results.pace_bar.set_pace(FULL_SPEED)

    def choose(self, plugin_id, **parameters):
        tree = self.page.algorithms.tree
        tree.scrollToItem(self.page.algorithms.items[plugin_id])
        self.click(tree.viewport(), tree.visualItemRect(self.page.algorithms.items[plugin_id]).center())
        self.until(lambda: not self.page.settings.loading)
        if parameters:
            self.page.settings.panel.set_values(parameters)

    def press(self, name):
        """Click "run", "pause", "step" or "stop"."""
        button = self.page.settings.buttons[name]
        assert button.isEnabled(), self.page.settings.problem.text()
        self.click(button)

    def wait(self):
        """Until every run has ended and been drawn."""
        self.until(lambda: self.page.idle)

    def run(self, plugin_id, **parameters):
        self.choose(plugin_id, **parameters)
        self.press("run")
        self.wait()
        assert self.worker.outcome == "finished", self.worker.problem
        return self.worker.job

    def switch_to(self, side):
        """Click "Model" or "Scores" in the headline."""
        switch = self.page.results.headline.switch
        self.click(switch, switch.tabRect(["Model", "Scores"].index(side)).center())

    def view(self, title):
        """Click the tab with this title and return its view."""
        for card in self.page.results.board.cards.values():
            for tab in range(card.tabs.count()):
                if card.tabs.tabText(tab) == title:
                    self.click(card.tabs, card.tabs.tabRect(tab).center())
                    card.tabs.setCurrentIndex(tab)  # in case it had scrolled out of sight
                    self.until(lambda card=card, tab=tab: tab in card.views)
                    assert type(card.views[tab]).__name__ != "_Broken", card.views[tab].message
                    return card.views[tab]
        raise AssertionError(f"no view is titled {title!r}")

    def studied(self, title):
        """A view, once it has drawn all that there is so far."""
        view = self.view(title)
        self.qtbot.wait(1)  # a change of selection is queued
        self.until(lambda: self.page.results.board.up_to_date and not view.busy)
        return view

    def check_with(self, way):
        """Pick one of `check_editor.WAYS` from the list, and return the editor."""
        from fivetribes_desktop.window.check_editor import WAYS

        editor = self.page.settings.check
        editor.way.showPopup()
        choices = editor.way.view()
        choices.setCurrentIndex(choices.model().index(editor.way.findText(WAYS[way]), 0))
        self.qtbot.keyClick(choices, Qt.Key.Key_Return)
        assert editor.way.value() == way
        return editor

    def use_theme(self, name):
        next(a for a in self.window.commands.themes.actions() if a.data() == name).trigger()
        self.until(lambda: not self.page or not (board := self.page.results.board) or board.up_to_date)
