"""Works the window of an installation that has been used before, with the event loop under watch."""

import math
import time
from functools import partial

from benchmarks.application.watch import Watch


class User:
    def __init__(self, window, watch=None):
        self.window, self.watch = window, watch or Watch()
        window.compiler.start_next = lambda: False  # what the scene does not use is left uncompiled

    @property
    def page(self):
        return self.window.model_page

    def open(self, path):
        return self.watch(partial(self.window.open_file, str(path)), lambda: not self.window.opener.busy)

    def choose(self, algorithm, parameters):
        """To be run with no check on unseen rows."""
        page = self.page
        self.watch(partial(page.algorithms.choose, algorithm), lambda: not page.settings.loading)
        page.settings.panel.set_values(parameters)
        page.settings.check.set_value(None)
        self.watch.until(lambda: not self.window.compiler.busy)

    def run(self):
        """Seconds until it has ended and is drawn."""
        seconds = self.watch(self.window.commands.run.trigger, lambda: self.page.idle)
        worker = self.page.runs.selected
        assert worker.outcome == "finished", worker.problem
        return seconds

    def settle(self, deadline=math.inf):
        """Until no view is working anything out, twice running, since one job's end may start the next."""
        from fivetribes_desktop.workers.background import Background

        def settled():
            return time.perf_counter() > deadline or not any(job.busy for job in jobs)

        for _ in range(2):
            jobs = self.window.findChildren(Background)
            self.watch.until(settled)
