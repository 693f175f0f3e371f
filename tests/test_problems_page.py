"""The code on the page about problems and environments works as printed."""

import re
from importlib.metadata import EntryPoint
from pathlib import Path

import pytest

import fivetribes
from fivetribes.contract.discovery import discover
from support.posing import with_third_parties

PAGE = Path(__file__).parents[1] / "docs" / "problems.md"


def test_its_plugins_work_together_and_with_other_peoples(tmp_path, monkeypatch):
    (tmp_path / "maze").mkdir()
    for name, code in re.findall(r"```python\n# (maze/\S+)\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL):
        (tmp_path / name).write_text(code)
    monkeypatch.syspath_prepend(tmp_path)
    found = discover([EntryPoint("maze", "maze", "fivetribes")])
    with_third_parties(monkeypatch, *found.challenges.values()).plugins.update(found.plugins)
    for optimiser in ("maze.climber", "zenith.climber"):
        for problem in ("maze.bowl", "acme.sphere"):
            assert fivetribes.fit(optimiser, problem=problem).summary["best"] == pytest.approx(
                [1] * 3, abs=0.02
            )
    for learner in ("maze.learner", "zenith.planner"):
        for environment, best in {"maze.corridor": -5, "acme.tabled": 5}.items():
            assert fivetribes.fit(learner, environment=environment).summary == {"greedy_return": best}
    scores = fivetribes.fit("maze.learner", environment="maze.ledge").scores["train"]
    assert (scores["greedy_return"], scores["baseline_greedy_return"]) == pytest.approx((1, 0.5))
