"""The loop: act, let the window work a moment, check it, and keep count."""

import faulthandler
import os
import time
from collections import Counter, deque
from contextlib import ExitStack, contextmanager
from unittest.mock import patch
from weakref import WeakSet

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from fivetribes_desktop.runtime import Collector
from fivetribes_desktop.workers.pace import FULL_SPEED
from support.random_use import actions, staleness
from support.random_use.alarms import described, listening
from support.random_use.leaks import Remains, check_growth
from support.random_use.user import User
from support.window import PATIENCE

_PAUSES = 0, 0, 1, 1, 5, 5, 15, 40  # milliseconds
_MOST_RUNS_AT_ONCE, _ACTIONS_PER_RUN = 3, 60  # beyond these a run is stopped, since its settings may be huge
_ACTIONS_PER_CHECKPOINT = 1000


class Session:
    def __init__(self, folder, seed, patient=False):
        self.faults = {}  # each one's last lines, and its whole text with the actions before it
        self.done, self.outcomes, self.checkpoints = Counter(), Counter(), {}
        self._seed, self._patient = seed, patient
        self._journal, self._last = folder / "journal.txt", deque(maxlen=16)
        self._journal.touch()
        self._algorithms, self._counted = set(), WeakSet()
        self._unblocker = QTimer(interval=300)
        self._unblocker.timeout.connect(self._unblock)
        self.user = User(folder, seed, self.note)

    def note(self, text, indent="    "):
        self._last.append(indent + text)
        with self._journal.open("a", encoding="utf-8") as journal:
            print(indent + text, file=journal)

    def report(self, fault):
        if (key := "\n".join(fault.splitlines()[-3:])) not in self.faults:
            self.faults[key] = "\n".join([f"FAULT with seed {self._seed}, after:", *self._last, fault, ""])
            print(self.faults[key], flush=True)

    @contextmanager
    def checked(self):
        try:
            yield
        except Exception as error:
            self.report(described(error))

    @contextmanager
    def going(self):
        with ExitStack() as stack:
            stack.enter_context(listening(self.report))
            stack.enter_context(self.user.files.answering())
            stack.enter_context(patch("fivetribes.algorithms.ensembles.auto.entrants.MOST_CANDIDATES", 3))
            QApplication.clipboard().setText("a\tb\n1\tx\n2\ty\n3\tx\n")
            # The offscreen platform frees a copied picture only after Python has ended, which crashes.
            stack.callback(QApplication.clipboard().clear)
            self.checkpoints[0] = self._before = Remains.now()
            yield
            self.checkpoint()
            with self.checked():
                check_growth(self.checkpoints)

    def act(self):
        user = self.user
        if user.window is None:
            user.open_window()
        with self.checked():
            self._choose_and_act()
        user.wait(user.chance.choice(_PAUSES))
        self.look()
        if self.done.total() % _ACTIONS_PER_CHECKPOINT == 0:
            self.checkpoint()

    def look(self):
        user = self.user
        with self.checked():
            if self._patient:
                if user.workspace is not None:
                    user.workspace.model_page.results.pace_bar.set_pace(FULL_SPEED)
                user.wait_for(user.is_quiet, 5)
            if not user.window.isVisible():
                return user.close_window()
            self._follow_runs()
            staleness.check(user.window)

    def _choose_and_act(self):
        user, number = self.user, self.done.total() + 1
        self._unblocker.start()
        try:
            while True:
                action = user.chance.choices(list(actions.WEIGHTS), list(actions.WEIGHTS.values()))[0]
                written = self._journal.stat().st_size
                name = "answer" if (asking := user.asking) else action.__name__
                self.note(f"{number} {name} on {type(asking).__name__ if asking else user.page_name}", "")
                if (actions.answer(user, asking) if asking else action(user)) is not False:
                    break
                self._last.pop()
                os.truncate(self._journal, written)  # it was not on offer
        finally:
            self._unblocker.stop()
            self.done[name] += 1

    def _unblock(self):
        """Some menus and boxes wait in an event loop of their own, inside the action that opened them."""
        asking = self.user.asking
        if asking is not None and self.user.window.thread().loopLevel() > self.user.waits:
            asking.close()

    def _follow_runs(self):
        user, now = self.user, self.done.total()
        for age, worker in enumerate(reversed(user.running)):
            began = vars(worker).setdefault("first_seen", now)
            if age >= _MOST_RUNS_AT_ONCE or now - began > _ACTIONS_PER_RUN:
                worker.stop()
        for worker in user.workspace.model_page.runs.workers if user.workspace else ():
            if worker.isFinished() and worker not in self._counted:
                self._counted.add(worker)
                self.outcomes["refused" if worker.outcome == "failed" else worker.outcome] += 1
                self._algorithms.add(worker.job.plugin.id)

    def checkpoint(self):
        with self.checked():
            if self.user.window is not None:
                self.note("closes the window", "")
                self.user.close_window()
        self.user.wait(50)
        self.checkpoints[self.done.total()] = remains = Remains.now()
        with self.checked():
            remains.check_against(self._before)

    def summary(self):
        def listed(counts):
            return ", ".join(f"{name} {count}" for name, count in counts.most_common())

        yield f"Actions: {listed(self.done)}"
        yield f"Runs of {len(self._algorithms)} algorithms: {listed(self.outcomes)}"
        yield from (f"After {count:,} actions: {remains}" for count, remains in self.checkpoints.items())
        yield f"Seed {self._seed}: {self.done.total():,} actions, {len(self.faults)} faults"


def main(folder, seed, count, patient):
    faulthandler.enable()
    application, started = QApplication([]), time.monotonic()
    application.setQuitOnLastWindowClosed(False)
    Collector(application)
    session = Session(folder, seed, patient)
    with session.going():
        for _ in range(count):
            faulthandler.dump_traceback_later(PATIENCE / 1000 + 30, exit=True)
            session.act()
    print(*session.summary(), sep="\n", end=f", {time.monotonic() - started:.0f} s\n", flush=True)
    return bool(session.faults)
