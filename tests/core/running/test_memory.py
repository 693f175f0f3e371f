"""A job that is too big for memory is refused, or stopped as it grows."""

import numpy as np
import pandas as pd
import pytest

import fivetribes
from fivetribes import InputError, Progress
from fivetribes.cli.commands import execute
from fivetribes.contract import memory
from fivetribes.contract.algorithm import finish
from fivetribes.contract.discovery import installed
from fivetribes.contract.threads import together
from fivetribes.data.readers import ReadOptions, reading
from support.greedy import fivetribes_plugins, pretend
from support.samples import SAMPLE

IRIS = SAMPLE["iris"]


@pytest.fixture
def computer(monkeypatch):
    monkeypatch.setitem(installed().plugins, "acme.greedy", *fivetribes_plugins())
    return pretend(monkeypatch)


@pytest.fixture
def leave(monkeypatch):
    """Sets the free bytes, and has even the smallest job ask."""

    def free(size):
        monkeypatch.setattr(memory, "_NOT_WORTH_ASKING", 0)
        monkeypatch.setattr(memory, "_SECONDS_BETWEEN_LOOKS", np.inf)
        monkeypatch.setattr(memory, "free_memory", lambda: size)

    return free


def test_a_refusal_gives_both_sizes_and_a_way_out(computer):
    memory.require_memory(4e9, "This", "Do less.")
    with pytest.raises(
        InputError, match=r"^This would need about 4\.5 GB .* 4 GB can be spared\. Do less\.$"
    ):
        memory.require_memory(4.5e9, "This", "Do less.")


def test_small_jobs_do_not_ask(monkeypatch):
    monkeypatch.setattr(memory, "free_memory", lambda: 0)
    assert fivetribes.fit("baseline", IRIS, cv=3).finished


@pytest.mark.parametrize("name", ["wide.csv", "wide.xlsx"])
def test_a_file_is_refused(leave, tmp_path, name):
    frame = pd.DataFrame(np.random.default_rng(0).random((300, 4)), columns=list("abcd"))
    (frame.to_csv if name.endswith("csv") else frame.to_excel)(tmp_path / name, index=False)
    leave(1000)
    with pytest.raises(InputError, match=f"Reading {name} would need"):
        fivetribes.read(tmp_path / name)


def test_preparation_is_refused_where_it_widens_the_table(leave):
    table = fivetribes.read(pd.DataFrame({"kind": list("abcdefghij") * 20, "y": np.arange(200) / 7}))
    leave(8 * 200 * 5)
    assert fivetribes.fit("baseline", table).finished
    with pytest.raises(InputError, match="Preparing this data would need"):
        fivetribes.fit("baseline", table, prepare={"encode": "indicators"})


def test_probabilities_of_many_classes_are_refused_while_answers_are_given(leave):
    frame = pd.DataFrame({"x": np.arange(200) / 7, "class": [f"c{n % 20}" for n in range(200)]})
    run = fivetribes.fit("baseline", frame)
    leave(8 * 200 * 5)
    assert len(run.predict(frame)) == 200
    with pytest.raises(InputError, match="Weighing 20 classes for each of 200 rows"):
        run.predict_proba(frame)


def test_the_watch_lets_a_job_take_most_of_what_there_is(computer):
    watch, pieces = memory.MemoryWatch(), []
    with pytest.raises(MemoryError, match="not enough memory"):
        while watch("step") == "step":
            pieces.append(computer.take(1e8))
    assert 3.4e9 < computer.used() < 3.8e9


def test_the_watch_spares_a_job_that_does_not_grow_on_a_full_computer(computer):
    pieces, watch = [computer.take(3.95e9)], memory.MemoryWatch()
    for _ in range(4):
        pieces.append(watch(computer.take(1e7)))


def test_reading_is_watched(computer, monkeypatch):
    def endless(source, job):
        pieces = []
        while True:
            pieces.append(computer.take(1e8))
            yield Progress()

    monkeypatch.setattr("fivetribes.data.readers.read_source", endless)
    with pytest.raises(MemoryError):
        finish(reading(IRIS, ReadOptions()))


def test_jobs_on_threads_are_watched_and_all_end(computer):
    ended, pieces = [], []

    def endless():
        try:
            while True:
                yield Progress()
        finally:
            ended.append(True)

    with pytest.raises(MemoryError):
        for _ in together([endless()], "Growing"):
            pieces.append(computer.take(1.9e9 if len(pieces) < 2 else 0))
    assert ended


@pytest.mark.parametrize("way", ["asks", "grows", "grabs"])
def test_the_rest_of_a_comparison_goes_on(computer, way):
    comparison = fivetribes.compare(IRIS, [("acme.greedy", {"way": way}), "baseline"], cv=2)
    assert "memory" in comparison.problems[0] and comparison.runs[1].finished


def test_the_command_line_says_so_in_one_line(computer, capsys):
    assert execute(["run", "acme.greedy", str(IRIS)]) == 2
    assert capsys.readouterr().err.endswith(f"Error: {memory.out_of_memory()}\n")
