import threading
import time

import pytest

from fivetribes import Progress
from fivetribes.contract.algorithm import finish
from fivetribes.contract.threads import parallel_map, thread_count, together


def counting(to):
    for step in range(to):
        yield Progress(step)
    return to


def endless(ticks, closed):
    try:
        while True:
            ticks.append(1)
            time.sleep(0.001)
            yield Progress()
    finally:
        closed.append(1)


@pytest.mark.parametrize("threads", ["1", "3"])
def test_results_keep_their_order(monkeypatch, threads):
    monkeypatch.setenv("FIVETRIBES_THREADS", threads)
    assert finish(together([counting(n) for n in (500, 0, 7)], "Counting")) == [500, 0, 7]
    assert parallel_map(abs, [-3, 2, -1]) == [3, 2, 1]


def test_nested_work_shares_the_threads(monkeypatch):
    monkeypatch.setenv("FIVETRIBES_THREADS", "4")
    assert parallel_map(lambda _: thread_count(), range(2)) == [2, 2]
    assert parallel_map(lambda _: thread_count(), range(9)) == [1] * 9


def test_children_rest_while_suspended_and_end_when_closed(monkeypatch):
    monkeypatch.setenv("FIVETRIBES_THREADS", "2")
    ticks, closed, before = [], [], threading.active_count()
    steps = together([endless(ticks, closed), endless(ticks, closed)], "Waiting")
    while len(ticks) < 20:
        assert next(steps).stage == "Waiting"
    seen = len(ticks)
    time.sleep(0.05)
    assert len(ticks) <= seen + 2  # at most the step that each had begun
    steps.close()
    assert closed
    assert threading.active_count() == before


def test_a_failing_child_stops_the_others(monkeypatch):
    monkeypatch.setenv("FIVETRIBES_THREADS", "2")

    def failing():
        yield Progress()
        raise KeyError("lost")

    with pytest.raises(KeyError, match="lost"):
        finish(together([endless([], []), failing()], "Waiting"))


@pytest.mark.parametrize(("busy", "expected"), [(0, 1), (float("inf"), 3)])
def test_threads_are_added_only_while_the_gil_has_room(monkeypatch, busy, expected):
    monkeypatch.setenv("FIVETRIBES_THREADS", "3")
    monkeypatch.setattr("fivetribes.contract.threads._BUSY_STEPS_PER_SECOND", busy)
    ticks = [[], [], []]
    steps = together([endless(own, []) for own in ticks], "Waiting")
    while sum(map(len, ticks)) < 50 or sum(map(bool, ticks)) < expected:
        next(steps)
    steps.close()
    assert sum(map(bool, ticks)) == expected
