"""The window's actions and menus. Pages connect to the ones that they carry out."""

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar

from fivetribes_desktop.window.parts import action

Key = QKeySequence.StandardKey


class Commands(QObject):
    def __init__(self, bar: QMenuBar) -> None:
        super().__init__(bar)
        self.open = action(self, "&Open…", None, Key.Open)
        self.open.setIconText("Open…")
        self.quit = action(self, "&Quit", None, "Ctrl+Q")
        self.samples = QMenu("&Samples", bar)
        self.recent = QMenu("Open &recent", bar)
        self.run = action(self, "&Run", None, "Ctrl+R", "F5", "Ctrl+Return")
        self.pause = action(self, "&Pause", None, "F6")
        self.step = action(self, "S&tep", None, "F7")
        self.stop = action(self, "&Stop", None, "Ctrl+.", "F8")
        self.search = action(self, "&Find an algorithm", None, Key.Find)
        self.about = action(self, "&About Five Tribes")
        self.themes = QActionGroup(self)
        for name, text in (("system", "Follow the &system"), ("light", "&Light"), ("dark", "&Dark")):
            choice = QAction(text, self.themes, checkable=True)
            choice.setData(name)
        for waiting in (self.run, self.pause, self.step, self.stop, self.search):
            waiting.setEnabled(False)

        file = bar.addMenu("&File")
        file.addAction(self.open)
        file.addMenu(self.recent)
        file.addMenu(self.samples)
        file.addSeparator()
        file.addAction(self.quit)
        bar.addMenu("&Run").addActions([self.run, self.pause, self.step, self.stop, self.search])
        bar.addMenu("&View").addActions(self.themes.actions())
        bar.addMenu("&Help").addAction(self.about)
