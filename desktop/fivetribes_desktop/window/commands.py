"""The window's actions and menus. Pages connect to the ones that they carry out."""

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar

from fivetribes.translation import marked, tr
from fivetribes_desktop.window.language_menu import LanguageMenu
from fivetribes_desktop.window.parts import action

Key = QKeySequence.StandardKey

PAGES = {
    marked("Data"): f"{__package__}.data_page:DataPage",
    marked("Model"): f"{__package__}.model_page:ModelPage",
    marked("Compare"): f"{__package__}.compare.page:ComparePage",
    marked("Tune"): f"{__package__}.tune.page:TunePage",
    marked("Predict"): f"{__package__}.predict.page:PredictPage",
}
PLAYGROUND = marked("Playground")  # its tab follows theirs, but it is no part of a project


class Commands(QObject):
    def __init__(self, bar: QMenuBar) -> None:
        super().__init__(bar)
        self.open = action(self, tr("&Open…"), None, Key.Open)
        self.open.setIconText(tr("Open…"))
        self.open_folder = action(self, tr("Open a &folder of pictures…"), None, "Ctrl+Shift+O")
        self.open_folder.setIconText(tr("Open a folder of pictures…"))
        self.new = action(self, tr("&New project"), None, Key.New)
        self.save = action(self, tr("&Save"), None, Key.Save)
        self.save_as = action(self, tr("Save &as…"), None, "Ctrl+Shift+S")
        self.report = action(self, tr("Write a re&port…"))
        self.copy_python = action(self, tr("Copy as P&ython"))
        self.copy_command = action(self, tr("Copy as co&mmand"))
        self.paste = action(self, tr("&Paste cells as data"), None, Key.Paste)
        self.reading = action(self, tr("&How the file is read…"))
        self.reading.setIconText(tr("Read again…"))
        self.reading.setToolTip(tr("Change the encoding, separator, header row, sheet or missing marks"))
        self.undo = action(self, tr("&Undo"), None, Key.Undo)
        self.redo = action(self, tr("&Redo"), None, Key.Redo)
        self.undo.setIconText(tr("Undo"))
        self.redo.setIconText(tr("Redo"))
        self.pages = QActionGroup(self, enabled=False)
        titles = tr("&Data"), tr("&Model"), tr("&Compare"), tr("&Tune"), tr("&Predict")
        for number, (page, title) in enumerate(zip(PAGES, titles, strict=True), 1):
            self.pages.addAction(action(self, title, None, f"Ctrl+{number}")).setData(page)
        self.pages.setExclusive(False)
        self.playground = action(self, tr("Play&ground"), None, f"Ctrl+{len(PAGES) + 1}")
        self.quit = action(self, tr("&Quit"), None, "Ctrl+Q")
        self.samples = QMenu(tr("Samp&les"), bar)
        self.challenges = QMenu(tr("Problems and &environments"), bar)
        self.recent = QMenu(tr("Open &recent"), bar)
        self.run = action(self, tr("&Run"), None, "Ctrl+R", "F5", "Ctrl+Return")
        self.pause = action(self, tr("&Pause"), None, "F6")
        self.step = action(self, tr("S&tep"), None, "F7")
        self.stop = action(self, tr("&Stop"), None, "Ctrl+.", "F8")
        for control in (self.run, self.pause, self.step, self.stop):
            control.setData(control.text())  # pages change the text
        self.search = action(self, tr("&Find an algorithm"), None, Key.Find)
        self.cluster = action(self, tr("Use a &cluster…"))
        self.plugins = action(self, tr("Plu&gins…"))
        self.help = action(self, tr("About the a&lgorithm"), None, "F1")
        self.lessons = action(self, tr("L&essons…"), None, "Ctrl+L")
        self.lessons.setIconText(tr("Lessons"))
        self.shortcuts = action(self, tr("&Keyboard shortcuts"), None, "Ctrl+/")
        self.next_view = action(self, tr("&Next tab"), None, "Ctrl+PgDown", "Ctrl+Tab")
        self.previous_view = action(self, tr("Pre&vious tab"), None, "Ctrl+PgUp", "Ctrl+Shift+Tab")
        self.about = action(self, tr("&About Five Tribes"))
        self.themes = QActionGroup(self)
        for name, text in (
            ("system", tr("Follow the &system")),
            ("light", tr("&Light")),
            ("dark", tr("Dar&k")),
        ):
            choice = QAction(text, self.themes, checkable=True)
            choice.setData(name)
        self.languages = LanguageMenu(bar)
        self.share = QMenu(bar)
        self.share.addActions([self.report, self.copy_python, self.copy_command])
        self.offer_work(False)

        file = bar.addMenu(tr("&File"))
        file.addActions([self.new, self.open, self.open_folder])
        file.addMenu(self.recent)
        file.addMenu(self.samples)
        file.addMenu(self.challenges)
        file.addAction(self.reading)
        file.addSeparator()
        file.addActions([self.save, self.save_as, self.report])
        file.addSeparator()
        file.addActions([self.plugins, self.quit])
        edit = bar.addMenu(tr("&Edit"))
        edit.addActions([self.undo, self.redo])
        edit.addSeparator()
        edit.addActions([self.copy_python, self.copy_command, self.paste])
        bar.addMenu(tr("&Run")).addActions(
            [self.run, self.pause, self.step, self.stop, self.search, self.cluster]
        )
        view = bar.addMenu(tr("&View"))
        view.addActions([*self.pages.actions(), self.playground])
        view.addSeparator()
        view.addActions([self.next_view, self.previous_view])
        view.addSeparator()
        view.addActions(self.themes.actions())
        view.addSeparator()
        view.addMenu(self.languages)
        bar.addMenu(tr("&Help")).addActions([self.lessons, self.help, self.shortcuts, self.about])

    def offer_work(self, there_is_data: bool) -> None:
        """The rest are switched on by whatever carries them out."""
        self.pages.setEnabled(there_is_data)
        for command in (self.new, self.save, self.save_as, self.report, self.search):
            command.setEnabled(there_is_data)
        if not there_is_data:
            controls = self.run, self.pause, self.step, self.stop
            for command in (
                *controls,
                self.reading,
                self.undo,
                self.redo,
                self.copy_python,
                self.copy_command,
            ):
                command.setEnabled(False)
