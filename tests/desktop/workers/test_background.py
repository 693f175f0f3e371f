import threading
import time

import pytest

from fivetribes_desktop.workers.background import Background


@pytest.fixture
def background(qapp):
    made = Background(qapp)
    yield made
    Background.finish_all()
    made.deleteLater()


def test_the_latest_request_wins(qtbot, background):
    release, results = threading.Event(), []
    background.done.connect(results.append)
    for function in (release.wait, lambda: "second", lambda: "third"):
        background.run(function)
    release.set()
    qtbot.waitUntil(lambda: not background.busy)
    assert results == ["third"]


def test_a_generator_reports_progress_and_can_be_cancelled(qtbot, background):
    closed = threading.Event()

    def endless():
        try:
            while True:
                time.sleep(0.001)
                yield "working"
        finally:
            closed.set()

    with qtbot.waitSignal(background.progressed) as progress:
        background.run(endless)
    background.cancel()
    assert progress.args == ["working"]
    assert closed.wait(10)


def test_errors_are_never_lost(qtbot, background):
    with qtbot.captureExceptions() as raised:
        background.run(lambda: 1 / 0)
        qtbot.waitUntil(lambda: not background.busy)
    assert raised[0][0] is ZeroDivisionError
    with qtbot.waitSignal(background.failed) as failure:
        background.run(lambda: 1 / 0)
    assert isinstance(failure.args[0], ZeroDivisionError)
