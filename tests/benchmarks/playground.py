"""From a gesture to the paint of each refitted panel, on 500 points: `python -m benchmarks.playground`."""

import statistics
import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks.application.watch import Watch

GESTURES = 20
LIMIT = 100  # milliseconds, for the quick learners


def time_task(page, watch, task):
    from PySide6.QtCore import QEvent, QObject

    watch(lambda: page.set_up(task, count=500), lambda: not page.busy)
    easel, painted = page.easel, {}

    class Eye(QObject):
        def eventFilter(self, canvas, event):
            if event.type() == QEvent.Type.Paint and canvas.scene is not None:
                canvas.paintEvent(event)
                painted.setdefault((canvas, canvas.scene.points), time.perf_counter())
                return True
            return False

    eye = Eye()
    for panel in page.panels:
        panel.canvas.installEventFilter(eye)
    easel.press(easel.sketch.points.places[0], "move")
    rng, waits = np.random.default_rng(0), {panel: [] for panel in page.panels}
    watch.stall()
    for _ in range(GESTURES):
        started = time.perf_counter()
        watch(
            lambda: easel.drag(rng.uniform(-2, 2, 2)),
            lambda: all((panel.canvas, easel.sketch.points) in painted for panel in page.panels),
        )
        watch.rest(0.25)  # the next gesture meets the scoring under way
        for panel, times in waits.items():
            times.append(1000 * (painted[panel.canvas, easel.sketch.points] - started))

    painted.clear()
    for angle in np.linspace(0, 6, 120):  # a mouse that reports 60 times a second
        easel.drag(np.array([np.cos(angle), np.sin(angle)]))
        watch.rest(1 / 60)
    seconds = max(painted.values()) - min(painted.values())
    print(f"{task}: longest stall {watch.stall():.0f} ms")
    for panel, times in waits.items():
        rate = sum(canvas is panel.canvas for canvas, _ in painted) / seconds
        median = statistics.median(times)
        print(
            f"  {panel.plugin.id:14} median {median:4.0f} ms, worst {max(times):4.0f} ms, "
            f"{rate:2.0f} refits a second in a drag{'' if median < LIMIT else ' (slow)'}"
        )


def main(folder):
    from PySide6.QtCore import QSettings
    from PySide6.QtWidgets import QApplication

    from fivetribes.contract.discovery import installed
    from fivetribes.playground.sketch import TASKS
    from fivetribes_desktop.runtime import Collector
    from fivetribes_desktop.window.main_window import MainWindow

    Collector(QApplication([]))
    window = MainWindow(installed(), QSettings(str(folder / "window.ini"), QSettings.Format.IniFormat))
    window.resize(1280, 720)
    window.show()
    watch = Watch()
    seconds = watch(window.desk.show_playground, lambda: window.desk.playground.page)
    print(f"Opens in {seconds:.2f} s, longest stall {watch.stall():.0f} ms")
    for task in TASKS:
        time_task(window.desk.playground.page, watch, task)
    window.close_unasked()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
