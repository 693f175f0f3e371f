"""The real window at 1280x720, outside pytest, with none of the user's own settings."""

import os
import tempfile
from contextlib import contextmanager

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication

from fivetribes.contract.discovery import installed
from fivetribes_desktop.runtime import Collector
from fivetribes_desktop.window.main_window import MainWindow
from support.window import Driver, Hands


@contextmanager
def opened_window(theme):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application = QApplication([])
    Collector(application)
    with tempfile.TemporaryDirectory() as folder:
        settings = QSettings(f"{folder}/window.ini", QSettings.Format.IniFormat)
        settings.setValue("theme", theme)
        window = MainWindow(installed(), settings)
        window.resize(1280, 720)
        window.show()
        try:
            yield Driver(Hands(), window)
        finally:
            window.close_unasked()
