"""Someone at the window: it opens one, waits for it, and closes it."""

import random
import threading
import time
from weakref import WeakSet

from PySide6.QtCore import QEventLoop, QSettings, QTimer
from PySide6.QtWidgets import QApplication

from fivetribes.contract.discovery import installed
from fivetribes_desktop.window.main_window import MainWindow
from fivetribes_desktop.workers.background import Background
from support.random_use.files import Files
from support.random_use.results import check_saved
from support.window import PATIENCE


class User:
    def __init__(self, folder, seed, note):
        self.chance, self.note = random.Random(seed), note
        self.files = Files(folder, self.chance)
        self.repeated = WeakSet()
        self.window, self.waits = None, 0
        self._settings = QSettings(str(folder / "window.ini"), QSettings.Format.IniFormat)

    @property
    def workspace(self):
        return self.window.keeper.workspace

    @property
    def page_name(self):
        on_show = self.workspace is self.window.desk.currentWidget()
        return self.workspace.page_name if on_show else None

    @property
    def asking(self):
        return QApplication.activePopupWidget() or QApplication.activeModalWidget()

    @property
    def running(self):
        return self.workspace.model_page._running if self.workspace else []

    def open_window(self):
        self.window = window = MainWindow(installed(), self._settings)
        commands = window.commands
        for outward in (commands.plugins, commands.cluster, commands.languages.menuAction()):
            outward.setEnabled(False)
        for outward in (window.plugin_banner, window.cluster):
            outward.setEnabled(False)
        window.keeper.saved.connect(check_saved)
        window.resize(1280, 720)
        window.show()
        window.prepare_in_background()

    def close_window(self):
        self.window.close_unasked()
        window, self.window = self.window, None
        window.deleteLater()
        workers = window.model_page.runs.workers if window.model_page else []
        assert not any(worker.isRunning() for worker in workers), "a run goes on in a closed window"
        threads = [each.name for each in threading.enumerate() if each.name.startswith("fivetribes")]
        assert not threads, f"a closed window left behind {threads}"

    def wait(self, milliseconds):
        """In a real event loop, which alone deletes what is to be deleted later."""
        loop = QEventLoop()
        QTimer.singleShot(milliseconds, loop, loop.quit)
        self.waits += 1
        loop.exec()
        self.waits -= 1

    def wait_for(self, condition, seconds):
        end = time.monotonic() + seconds
        while not (met := condition()) and time.monotonic() < end:
            self.wait(15)
        return met

    def under_way(self):
        window = self.window
        busy = [type(job.parent()).__name__ for job in window.findChildren(Background) if job.busy]
        busy += [repr(worker.job) for worker in self.running if not worker.paused]
        if (board := window.model_page and window.model_page.results.board) and not board.up_to_date:
            busy.append("drawing")
        played = window.desk.playground and window.desk.playground.page
        return busy + ["lesson"] * window.guide.busy + ["playground"] * bool(played and played.busy)

    def is_quiet(self):
        return not self.window.isVisible() or not self.under_way()

    def stop_long_work(self):
        """All that has a Stop button, or can be skipped."""
        for worker in self.running:
            worker.stop()
        for name, page in self.workspace.pages.items() if self.workspace else ():
            for errand in page.errands if name == "Tune" else ():
                if errand.running:
                    errand.stop()
            if name in ("Compare", "Predict"):
                page.controls.stop.trigger()
            if name == "Model":
                page.results.timeline.to_end()
        if (played := self.window.desk.playground and self.window.desk.playground.page) and played.replaying:
            played.replay.trigger()

    def rest(self):
        def rested():
            self.stop_long_work()  # each time, since a lesson may yet start something
            return not self.window.isVisible() or (self.is_quiet() and not self.running)

        for _ in range(2):  # the end of one job may start the next
            self.wait(15)
            assert self.wait_for(rested, PATIENCE / 1000), f"it never comes to rest: {self.under_way()}"
