"""Every algorithm through the window: `python -m benchmarks.application.breadth [ID]...`, on a screen.

Each line gives seconds and, in brackets, the longest stall in milliseconds. Exits with 1 if one is too long.
"""

import argparse
import sys
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import shapes
from benchmarks.application.apart import played
from benchmarks.application.user import User
from benchmarks.application.watch import Watch

_LONGEST_STALL = 100


class Visit:
    """All that is done with one algorithm on one set of data."""

    def __init__(self, user, trial, cap):
        self.user, self.window, self.trial, self.cap = user, user.window, trial, cap
        self.found = {}

    def timed(self, name, begin):
        """Until the window is at rest again, or for `cap` seconds."""
        self.user.watch.stall()
        started = time.perf_counter()
        self.user.watch(begin, lambda: self.user.page.idle or time.perf_counter() > started + self.cap)
        if (worker := self.user.page.runs.selected) is not None:
            worker.stop()
        self.user.watch.until(lambda: self.user.page.idle)
        self.user.settle(started + self.cap)
        self.found[name] = time.perf_counter() - started, self.user.watch.stall()

    def run(self):
        from fivetribes_desktop.window.document import Document
        from fivetribes_desktop.workers.pace import FULL_SPEED

        self.window.desk.start_afresh()
        self.window.opener.give(Document(self.trial.data, self.trial.data))
        self.user.choose(self.trial.plugin.id, {})
        self.user.page.results.pace_bar.set_pace(FULL_SPEED)
        self.user.settle()
        self.timed("run", self.window.commands.run.trigger)
        return self.user.page.runs.selected

    def look(self, scores):
        from fivetribes_desktop.export.pictures import Picture

        results = self.user.page.results
        if scores:
            self.timed("scores", partial(results.headline.switch.setCurrentIndex, 1))
        for card in results.board.cards.values():
            for tab in range(card.tabs.count()):
                name = card.tabs.tabText(tab)
                if tab not in card.views:
                    self.timed(name, partial(card.tabs.setCurrentIndex, tab))
                self.timed(f"export {name}", partial(Picture.of, card.views[tab]))

    def predict(self):
        self.window.workspace.show_page("Predict")
        self.user.settle()
        if (tab := self.window.workspace.page.file).isVisible() and self.trial.data.kind == "table":
            self.timed("predict", partial(tab.chooser.set_table, self.trial.data))

    def save(self, path):
        from PySide6.QtWidgets import QFileDialog

        QFileDialog.getSaveFileName = lambda *_: (str(path), "")
        self.timed("save", self.window.commands.save.trigger)


def visiting(window, folder, asked):
    """Gives the stalls that were too long."""
    user = User(window, Watch(time.thread_time if asked["cpu"] else time.perf_counter))
    plugins, long, scored = window.catalogue.plugins, [], set()
    for plugin_id in asked["ids"] or plugins:
        for trial in shapes.trials(plugins[plugin_id], asked["sizes"], asked["shapes"]):
            visit = Visit(user, trial, asked["cap"])
            if (worker := visit.run()) is None or worker.job.model is None:
                print(
                    f"{trial}: {worker.problem or 'stopped' if worker else user.page.settings.problem.text()}"
                )
                continue
            visit.look(scores=False)
            data = trial.kind, trial.size, trial.shape  # the views of scores are alike for all algorithms
            if data not in scored and worker.job.finished and user.page.results.headline.switch.isVisible():
                scored.add(data)
                visit.look(scores=True)
            visit.predict()
            visit.save(Path(folder, "visit.tribes"))
            said = (f"{name} {seconds:.2f} ({stall:.0f})" for name, (seconds, stall) in visit.found.items())
            print(f"{trial}:", ", ".join(said), flush=True)
            long += [(ms, f"{trial}: {name}") for name, (_, ms) in visit.found.items() if ms > _LONGEST_STALL]
    return long


if __name__ == "__main__":
    from benchmarks.application import breadth  # the child imports the scene by its module's name

    parser = argparse.ArgumentParser(description="Time every algorithm and view through the window.")
    parser.add_argument("ids", nargs="*", help="only these algorithms")
    parser.add_argument("--sizes", nargs="+", choices=shapes.SIZES, default=shapes.SIZES)
    parser.add_argument("--shapes", nargs="+", choices=shapes.SHAPES, default=shapes.SHAPES)
    parser.add_argument("--cap", type=float, default=5, help="seconds after which a run is stopped")
    parser.add_argument(
        "--cpu", action="store_true", help="on a busy machine: stalls in the window's own time"
    )
    with TemporaryDirectory() as scratch:
        stalls = played(breadth.visiting, scratch, vars(parser.parse_args()), patience=None)
    print(*(f"{stall:6.0f} ms  {where}" for stall, where in sorted(stalls, reverse=True)), sep="\n")
    sys.exit(bool(stalls))
