"""A short stretch of `python -m support.random_use`, and proof that it would notice a fault."""

import gc
import logging
import threading
import weakref

import pytest
from PySide6.QtCore import QEvent, QTimer, qWarning
from PySide6.QtWidgets import QWidget

from fivetribes_desktop.window.results import Results
from support.random_use import results
from support.random_use.leaks import Remains, check_growth
from support.random_use.session import Session
from support.samples import SAMPLE
from support.window import Driver

JOBS = [
    ("digits", "mlp"),
    ("loans", "cart"),
    ("shopping", "fp-growth"),
    ("xor", "perceptron"),
    ("digits", "c45"),
]


@pytest.fixture
def session(tmp_path, gui_thread_collection):
    """Patient, so that a busy machine takes the same actions."""
    return Session(tmp_path, seed=0, patient=True)


@pytest.mark.timeout(900)
def test_runs_that_are_stopped_or_closed_midway_leave_nothing_behind(qtbot, session):
    user, chance = session.user, session.user.chance
    with session.going():
        for sample, algorithm in JOBS * 3:
            user.open_window()
            driver = Driver(qtbot, user.window)
            driver.open(SAMPLE[sample])
            driver.choose(algorithm)
            for _ in range(chance.choice([1, 1, 2])):
                driver.press(chance.choice(["run", "run", "step"]))
            user.wait(chance.randrange(1, 50))
            for name in chance.choice([[], ["stop"], ["pause"], ["pause", "stop"]]):
                driver.click(driver.page.settings.buttons[name])
            user.close_window()
            assert all(w.isFinished() and w.outcome != "failed" for w in driver.page.runs.workers)
            del driver
    assert not session.faults


@pytest.mark.timeout(900)
def test_random_use_meets_no_fault(session):
    with session.going():
        for _ in range(200):
            session.act()
    assert not session.faults
    assert session.outcomes["finished"] and len(session.done) > 20


def test_planted_faults_are_each_noticed(qtbot, session, monkeypatch):
    user, release = session.user, threading.Event()
    with session.going():
        user.open_window()
        driver = Driver(qtbot, user.window)  # which then holds on to the window
        driver.open(SAMPLE["weather"])
        driver.run("id3").scores["train"]["accuracy"] = 0.123
        with session.checked():
            results.repeat_a_run(user)
        monkeypatch.setattr(Results, "show_run", lambda *_: None)
        driver.open(SAMPLE["iris"])
        session.look()
        QTimer.singleShot(0, lambda: {}["in a slot"])
        logging.getLogger("planted").error("in the log")
        qWarning("from Qt")
        threading.Thread(target=release.wait, args=[60], name="planted").start()
        user.wait(1)
    release.set()
    said = "\n".join(session.faults)
    for sign in ("0.123", "not the selected run's", "in a slot", "in the log", "from Qt"):
        assert sign in said
    assert "'MainWindow': 1" in said and "'thread planted': 1" in said


def test_steady_growth_is_a_leak_but_one_late_import_is_not():
    def checkpoints(*megabytes):
        return {3000 + 1000 * at: Remains(size, 0, None) for at, size in enumerate(megabytes)}

    check_growth(checkpoints(500, 502, 640, 641, 641))
    with pytest.raises(AssertionError, match="30 megabytes more"):
        check_growth(checkpoints(500, 530, 560, 590, 620))


def test_replaced_views_let_go_of_their_run(driver, qapp):
    driver.open(SAMPLE["weather"])
    driver.run("id3")
    board = weakref.ref(driver.page.results.board)
    driver.page.restyle()
    driver.window.findChildren(QWidget)  # which gives each widget's wrapper a parent again
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.unfreeze()
    gc.collect()
    assert board() is None


def test_a_closed_project_gives_back_its_data_though_imports_froze_it(driver, monkeypatch):
    monkeypatch.setattr("fivetribes_desktop.window.desk._BYTES_WORTH_A_PAUSE", 0)
    monkeypatch.setattr("fivetribes_desktop.runtime._IDLE_SECONDS", float("inf"))  # waiting keeps it busy
    driver.open(SAMPLE["weather"])
    driver.run("id3")
    data = weakref.ref(driver.window.workspace.source)
    gc.freeze()
    driver.window.desk.start_afresh()
    driver.qtbot.waitUntil(lambda: data() is None, timeout=60_000)


def test_a_window_that_is_closed_at_once_starts_no_work_afterwards(qtbot, window, monkeypatch):
    started = threading.Event()
    monkeypatch.setattr(window.desk, "preparing", started.set)
    window.prepare_in_background()
    window.close()
    qtbot.wait(300)
    assert not started.is_set()
