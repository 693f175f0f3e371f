from dataclasses import replace
from importlib.metadata import EntryPoint

import pytest
from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QFileDialog, QMessageBox

from fivetribes.contract.discovery import discover, installed
from fivetribes_desktop.window.main_window import MainWindow
from support.window import Driver


class User(Driver):
    """Also saves, and answers questions."""

    names: list  # what the next file dialogs will answer

    @property
    def question(self):
        return next((box for box in self.window.findChildren(QMessageBox) if box.isVisible()), None)

    @property
    def names_listed(self):
        return [self.page.runs.list.item(row).text() for row in range(self.page.runs.list.count())]

    def answer(self, text):
        self.until(lambda: self.question)
        self.click(next(button for button in self.question.buttons() if button.text() == text))
        self.settle()

    def settle(self):
        self.until(lambda: not self.window.keeper.busy and not self.window.opener.busy)

    def save(self, path=None):
        self.names += [str(path)] * (path is not None)
        self.click(self.window.bar.save)
        self.settle()

    def open_project(self, path):
        self.open(path)
        self.wait()

    def autosaved(self):
        self.until(lambda: self.window.keeper.autosave.idle)

    def pick_run(self, name):
        runs = self.page.runs.list
        self.click(runs.viewport(), runs.visualItemRect(runs.item(self.names_listed.index(name))).center())
        self.wait()

    def turn_to(self, name):
        tabs = self.window.page_tabs
        self.click(tabs, tabs.tabRect([tabs.tabText(i) for i in range(tabs.count())].index(name)).center())
        return self.window.workspace.page


@pytest.fixture
def catalogue():
    strangers = discover([EntryPoint("strangers", "support.strangers", "fivetribes")])
    return replace(installed(), plugins=installed().plugins | strangers.plugins)


@pytest.fixture
def user(qtbot, window, monkeypatch):
    monkeypatch.setattr(User, "names", names := [], raising=False)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (names.pop(0), ""))
    return User(qtbot, window)


@pytest.fixture
def another(user, qtbot, tmp_path, catalogue):
    """Opens one more window, with the same settings and recovery folder."""
    windows = []

    def opened(plugins=catalogue):
        windows.append(
            MainWindow(plugins, QSettings(str(tmp_path / "window.ini"), QSettings.Format.IniFormat))
        )
        windows[-1].resize(1280, 720)
        windows[-1].show()
        return User(qtbot, windows[-1])

    yield opened
    for window in windows:
        window.close_unasked()
        window.deleteLater()
