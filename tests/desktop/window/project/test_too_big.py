"""A run that is too big for memory fails alone."""

from dataclasses import replace
from importlib.metadata import EntryPoint

import pytest

from fivetribes.contract.discovery import discover, installed
from support.greedy import pretend
from support.samples import SAMPLE


@pytest.fixture
def catalogue():
    greedy = discover([EntryPoint("greedy", "support.greedy", "fivetribes")])
    return replace(installed(), plugins=installed().plugins | greedy.plugins)


def test_earlier_runs_stay_and_the_project_saves_and_opens(user, another, tmp_path, monkeypatch):
    computer = pretend(monkeypatch)
    user.open(SAMPLE["iris"])
    scores, name = user.run("baseline").scores, user.names_listed[0]
    for way, said in ("asks", "1,000 GB"), ("grows", "not enough memory"), ("grabs", "not enough memory"):
        user.choose("acme.greedy", way=way)
        user.press("run")
        user.wait()
        assert user.worker.outcome == "failed" and said in user.worker.problem
        assert not computer.used()
    assert user.run("baseline").scores == scores
    user.save(tmp_path / "work")
    later = another()
    later.open_project(tmp_path / "work.tribes")
    assert later.names_listed == user.names_listed and len(user.names_listed) == 5
    later.pick_run(name)
    assert later.worker.job.scores == scores
