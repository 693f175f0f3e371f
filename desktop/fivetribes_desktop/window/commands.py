"""The window's actions and menus. Pages connect to the ones that they carry out."""

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar

from fivetribes_desktop.window.parts import action

Key = QKeySequence.StandardKey

PAGES = {
    "Data": f"{__package__}.data_page:DataPage",
    "Model": f"{__package__}.model_page:ModelPage",
    "Compare": f"{__package__}.compare.page:ComparePage",
    "Tune": f"{__package__}.tune.page:TunePage",
    "Predict": f"{__package__}.predict.page:PredictPage",
}


class Commands(QObject):
    def __init__(self, bar: QMenuBar) -> None:
        super().__init__(bar)
        self.open = action(self, "&Open…", None, Key.Open)
        self.open.setIconText("Open…")
        self.paste = action(self, "&Paste cells as data", None, Key.Paste)
        self.reading = action(self, "&How the file is read…")
        self.reading.setIconText("Read again…")
        self.reading.setToolTip("Change the encoding, separator, header row, sheet or missing marks")
        self.undo = action(self, "&Undo", None, Key.Undo)
        self.redo = action(self, "&Redo", None, Key.Redo)
        self.undo.setIconText("Undo")
        self.redo.setIconText("Redo")
        self.pages = QActionGroup(self, enabled=False)
        for number, page in enumerate(PAGES, 1):
            self.pages.addAction(action(self, f"&{page}", None, f"Ctrl+{number}")).setData(page)
        self.pages.setExclusive(False)
        self.quit = action(self, "&Quit", None, "Ctrl+Q")
        self.samples = QMenu("&Samples", bar)
        self.recent = QMenu("Open &recent", bar)
        self.run = action(self, "&Run", None, "Ctrl+R", "F5", "Ctrl+Return")
        self.pause = action(self, "&Pause", None, "F6")
        self.step = action(self, "S&tep", None, "F7")
        self.stop = action(self, "&Stop", None, "Ctrl+.", "F8")
        for control in (self.run, self.pause, self.step, self.stop):
            control.setData(control.text())  # pages change the text
        self.search = action(self, "&Find an algorithm", None, Key.Find)
        self.about = action(self, "&About Five Tribes")
        self.themes = QActionGroup(self)
        for name, text in (("system", "Follow the &system"), ("light", "&Light"), ("dark", "&Dark")):
            choice = QAction(text, self.themes, checkable=True)
            choice.setData(name)
        for waiting in (
            self.run,
            self.pause,
            self.step,
            self.stop,
            self.search,
            self.reading,
            self.undo,
            self.redo,
        ):
            waiting.setEnabled(False)

        file = bar.addMenu("&File")
        file.addAction(self.open)
        file.addMenu(self.recent)
        file.addMenu(self.samples)
        file.addAction(self.reading)
        file.addSeparator()
        file.addAction(self.quit)
        bar.addMenu("&Edit").addActions([self.undo, self.redo, self.paste])
        bar.addMenu("&Run").addActions([self.run, self.pause, self.step, self.stop, self.search])
        view = bar.addMenu("&View")
        view.addActions(self.pages.actions())
        view.addSeparator()
        view.addActions(self.themes.actions())
        bar.addMenu("&Help").addAction(self.about)
