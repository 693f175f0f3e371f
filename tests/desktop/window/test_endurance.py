import gc
import random
import threading

import pytest
from PySide6.QtCore import QEvent, QSettings

from fivetribes_desktop.window.main_window import MainWindow
from support.samples import SAMPLE
from support.window import Driver

JOBS = [
    ("digits", "mlp"),
    ("loans", "cart"),
    ("shopping", "fp-growth"),
    ("xor", "perceptron"),
    ("digits", "c45"),
]


@pytest.mark.timeout(900)
def test_200_start_stop_and_close_cycles_leave_nothing_behind(
    qtbot, qapp, tmp_path, catalogue, gui_thread_collection
):
    chance = random.Random(0)
    settings = QSettings(str(tmp_path / "window.ini"), QSettings.Format.IniFormat)
    threads = {thread for thread in threading.enumerate() if not thread.daemon}
    for cycle in range(200):
        sample, algorithm = JOBS[cycle % len(JOBS)]
        window = MainWindow(catalogue, settings)
        window.show()
        driver = Driver(qtbot, window)
        driver.open(SAMPLE[sample])
        driver.choose(algorithm)
        for _ in range(chance.choice([1, 1, 2])):
            driver.press(chance.choice(["run", "run", "step"]))
        qtbot.wait(chance.randrange(1, 50))
        for name in chance.choice([[], ["stop"], ["pause"], ["pause", "stop"]]):
            driver.click(driver.page.settings.buttons[name])
        window.close_unasked()
        assert all(w.isFinished() and w.outcome != "failed" for w in driver.page.runs.workers)
        assert {thread for thread in threading.enumerate() if not thread.daemon} <= threads
        window.deleteLater()
        qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    assert not [widget for widget in qapp.topLevelWidgets() if isinstance(widget, MainWindow)]
