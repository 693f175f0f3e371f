"""The menu that switches the language."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QMenu, QWidget

from fivetribes.language import LANGUAGES, choose, chosen, current
from fivetribes.translation import tr
from fivetribes_desktop.language import lacks_font, of_desktop

# In both languages, so that it can be found from either.
_TITLE = "L&anguage / 语言"
_NO_FONT = "This computer has no font for Chinese. Install one, such as Noto Sans CJK, and choose again."


class LanguageMenu(QMenu):
    restart_wanted = Signal()
    failed = Signal(str)

    def __init__(self, parent: QWidget) -> None:
        super().__init__(_TITLE, parent)
        self.switched = False
        self._choices = QActionGroup(self)
        for language, title in {"": tr("Follow the &system"), **LANGUAGES}.items():
            QAction(title, self._choices, checkable=True).setData(language)
        self.addActions(self._choices.actions())
        self._tick()
        self._choices.triggered.connect(self._choose)

    def _tick(self) -> None:
        ticked = chosen()
        for choice in self._choices.actions():
            choice.setChecked(choice.data() == ticked)

    def _choose(self, choice: QAction) -> None:
        language = choice.data() or of_desktop()
        if lacks_font(language):
            return self._refuse(_NO_FONT)
        try:
            choose(choice.data())
        except OSError as error:
            return self._refuse(tr("The language could not be remembered: {why}.", why=error.strerror))
        self.switched = language != current()
        if self.switched:
            self.restart_wanted.emit()

    def _refuse(self, why: str) -> None:
        self._tick()
        self.failed.emit(why)
