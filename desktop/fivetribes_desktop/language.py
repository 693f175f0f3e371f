"""What Qt needs to know of the language: its own buttons and dialogs, and the shapes of the characters."""

import os

from PySide6.QtCore import QLibraryInfo, QLocale, QTranslator
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QApplication

from fivetribes.language import ENGLISH, SIMPLIFIED, TRADITIONAL, VARIABLE, chosen, current, nearest

_QT_CATALOGUES = {SIMPLIFIED: "qtbase_zh_CN", TRADITIONAL: "qtbase_zh_TW"}
# For Windows, macOS and Linux. Left to itself, Qt may take a font that gives characters their Japanese forms.
FONTS = {
    SIMPLIFIED: ("Microsoft YaHei UI", "PingFang SC", "Noto Sans CJK SC"),
    TRADITIONAL: ("Microsoft JhengHei UI", "PingFang TC", "Noto Sans CJK TC"),
}


def of_desktop() -> str:
    """Unlike Python's locale, it is known to a program that was started from the Finder."""
    return nearest(next(iter(QLocale.system().uiLanguages()), ""))


def settle() -> None:
    """Before anything is worded."""
    os.environ[VARIABLE] = os.environ.get(VARIABLE) or chosen() or of_desktop()
    current.cache_clear()


def speak(application: QApplication) -> None:
    if current() == ENGLISH:
        return
    translator = QTranslator(application)
    translator.load(_QT_CATALOGUES[current()], QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath))
    application.installTranslator(translator)
    font = application.font()
    font.setFamilies([font.family(), *FONTS[current()]])
    application.setFont(font)


def lacks_font(language: str) -> bool:
    return language != ENGLISH and not QFontDatabase.families(QFontDatabase.WritingSystem.SimplifiedChinese)
