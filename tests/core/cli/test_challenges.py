"""Problems and environments from the command line, and in projects."""

import json
import shlex
import zipfile

import pytest

import fivetribes
from fivetribes import EnvironmentSpec, InputError
from fivetribes.running.verdict import verdict
from support.challenges import Corridor, Knapsack
from support.posing import with_third_parties

WALK = ("run", "zenith.tabular", "--set", "environment=acme.corridor", "--set", "environment.size=5")


@pytest.fixture(autouse=True)
def catalogue(monkeypatch):
    return with_third_parties(monkeypatch)


@pytest.fixture
def runs():
    return [
        fivetribes.fit("cart", "sample:weather"),
        fivetribes.fit("zenith.climber", problem=Knapsack(items=20), rounds=9, seed=3),
        fivetribes.fit("zenith.tabular", environment=Corridor(slip=0.1), episodes=30, seed=4),
    ]


def test_run_takes_no_file(command):
    result, _ = command(*WALK, "--set", "episodes=99", "--json")
    assert result["model"] == {"greedy_return": 6} and result["parameters"]["episodes"] == 99
    said, _ = command(*WALK)
    assert "on Corridor (Size: 5)" in said and "earns 6 in an episode" in said and "at random earns" in said
    result, _ = command("run", "zenith.climber", "--set", "problem=acme.sphere", "--json")
    assert result["model"]["best"] == pytest.approx([1, 1, 1], abs=0.01)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (("run", "zenith.tabular"), "--set environment=ID"),
        ((*WALK, "--set", "environment.sise=4"), "Did you mean “size”"),
        ((*WALK, "--sheet", "one"), "no file to read"),
        ((*WALK, "--test", "sample:iris"), "cannot be checked"),
        (("list", "acme.tour", "--environments"), "There is no environment “acme.tour”"),
    ],
)
def test_mistakes(command, arguments, said):
    assert said in command(*arguments, status=2)[1]


def test_they_are_listed_apart_from_the_algorithms(command, catalogue):
    assert [each["id"] for each in command("list", "--json")[0]] == list(catalogue.plugins)
    listed, _ = command("list", "--environments", "--json")
    assert [each["id"] for each in listed] == ["acme.corridor", "acme.tabled", "acme.drift"]
    assert "For --set problem=ID\nacme.knapsack" in command("list")[0]
    assert "environment.size=6" in command("list", "acme.corridor")[0]
    catalogue.challenges.clear()
    assert "No problem is installed" in command("list", "--problems")[1] and "--set" not in command("list")[0]


def test_scripts_and_commands_repeat_a_run(command, runs, capsys):
    for run in runs[1:]:
        exec(run.as_python(), names := {})
        assert names["run"].scores == run.scores and str(run.summary) in capsys.readouterr().out
        assert command(*shlex.split(run.as_command())[1:], "--json")[0]["scores"] == run.scores


def test_runs_are_saved_loaded_and_rerun(command, runs, tmp_path):
    fivetribes.save(path := tmp_path / "work.tribes", *runs)
    for old, new in zip(runs, fivetribes.load(path), strict=True):
        assert (new.summary, verdict(new), new.history.steps) == (
            old.summary,
            verdict(old),
            old.history.steps,
        )
    assert [each["same"] for each in command("rerun", path, "--json")[0]["results"]] == [True] * 3
    with zipfile.ZipFile(path) as archive:
        stored = json.loads(archive.read(json.loads(archive.read("project.json"))["data"]["$data"]))
    parameters = {"step_limit": 200, "size": 6, "slip": 0.1}
    named = {"kind": "environment", "id": "acme.corridor", "title": "Corridor", "parameters": parameters}
    assert stored == {"challenge": named}


def test_a_project_stands_for_its_environment(command, tmp_path):
    command(*WALK, "--save", path := tmp_path / "work.tribes")
    assert "5 states and 2 actions" in command("inspect", path)[0]
    assert command("inspect", path, "--json")[0]["environment"] == "acme.corridor"
    result, _ = command("run", "zenith.planner", path, "--set", "environment.size=3", "--json")
    assert result["model"]["greedy_return"] == 8
    assert fivetribes.fit("zenith.planner", path).summary["greedy_return"] == 6
    assert "needs a table" in command("compare", path, "cart", status=2)[1]
    assert "no run that predicts" in command("predict", path, "sample:iris", status=2)[1]


class Narrower(Corridor):
    slip: float = fivetribes.Field(0, le=0)


class Longer(Corridor):
    def counts(self):
        return 9, 2


@pytest.mark.parametrize(
    ("successor", "said"),
    [(None, "“acme.corridor” is not installed"), (Narrower, "slip cannot be 0.1"), (Longer, "shape")],
)
def test_runs_outlast_a_missing_or_changed_plugin(command, runs, catalogue, tmp_path, successor, said):
    fivetribes.save(path := tmp_path / "work.tribes", *runs)
    before, spec = path.read_bytes(), catalogue.challenges.pop("acme.corridor")
    if successor is not None:
        catalogue.challenges[spec.id] = EnvironmentSpec(spec.id, spec.title, successor)
    project = fivetribes.load(path)
    assert project.runs[2].headline == verdict(runs[2]).headline and project[1].summary == runs[1].summary
    with pytest.raises(InputError, match=said):
        project.run("zenith.tabular")
    assert "Tabular learner" in command("inspect", path)[0]
    project.save()
    assert path.read_bytes() == before
    catalogue.challenges[spec.id] = spec
    assert fivetribes.load(path)[2].summary == runs[2].summary
