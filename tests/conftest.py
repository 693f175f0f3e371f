import gc
import os
import tempfile
import threading

import pytest
from hypothesis import settings

from fivetribes_desktop import screen
from support.environments import environment, locked_versions, wheel  # noqa: F401 (fixtures)

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
HOME = tempfile.TemporaryDirectory(prefix="fivetribes-home-")  # the user's own plugins stay out of it
os.environ["FIVETRIBES_HOME"] = HOME.name
os.environ.pop("FIVETRIBES_SAFE_MODE", None)
os.environ["FIVETRIBES_LANGUAGE"] = os.environ.get("FIVETRIBES_TEST_LANGUAGE", "en")
QT_OBSTACLE = screen.obstacle()
collect_ignore = ["desktop", "plugins"] if QT_OBSTACLE else []
LONGEST = {"test_built_ins", "test_endurance", "test_saving", "test_every_view", "test_tour", "test_running"}

# Seeded and without deadlines: the first call of a kernel compiles it.
settings.register_profile("fivetribes", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("fivetribes")


def pytest_addoption(pluginmanager):
    if QT_OBSTACLE:  # pytest-qt would crash on importing Qt
        pluginmanager.set_blocked("pytest-qt")


def pytest_collection_modifyitems(items):
    """The longest files start first, or one process would still be at them when the others have finished."""
    items.sort(key=lambda item: item.path.stem not in LONGEST)


def pytest_unconfigure():
    HOME.cleanup()


def pytest_terminal_summary(terminalreporter):
    if QT_OBSTACLE:
        terminalreporter.write_line(f"The window's tests were left out. {QT_OBSTACLE}", yellow=True)


@pytest.fixture(scope="session")
def gui_thread_collection(qapp):
    """As in the application: once there are widgets, only the GUI thread may collect garbage."""
    from fivetribes_desktop.runtime import Collector

    yield Collector(qapp)
    gc.enable()


@pytest.fixture(scope="session", autouse=True)
def short_races():
    """Many tests run every algorithm with its defaults. The race's own tests ask for more candidates."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("fivetribes.algorithms.ensembles.auto.entrants.MOST_CANDIDATES", 3)
        yield


@pytest.fixture
def catalogue():
    from fivetribes.contract.discovery import installed

    return installed()


@pytest.fixture
def remembered():
    """The settings that the window starts with."""
    return {}


@pytest.fixture
def window(qtbot, qapp, tmp_path, catalogue, remembered, gui_thread_collection):
    """The real window at 1280x720. The test fails if closing it leaves a thread behind."""
    from PySide6.QtCore import QEvent, QSettings

    from fivetribes_desktop.window.main_window import MainWindow

    threads = set(threading.enumerate())
    kept = QSettings(str(tmp_path / "window.ini"), QSettings.Format.IniFormat)
    for name, value in remembered.items():
        kept.setValue(name, value)
    made = MainWindow(catalogue, kept)
    made.resize(1280, 720)
    made.show()
    yield made
    made.close_unasked()
    workers = made.model_page.runs.workers if made.model_page else []
    assert not any(worker.isRunning() for worker in workers)
    assert not {thread for thread in threading.enumerate() if thread.name.startswith("fivetribes")} - threads
    made.deleteLater()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)  # or the next test would restyle it too


@pytest.fixture
def driver(qtbot, window):
    from support.window import Driver

    return Driver(qtbot, window)
