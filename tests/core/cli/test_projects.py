"""--save, rerun, inspect, and a project as the data."""

import json
import re
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import fivetribes
from fivetribes import cli
from fivetribes.cli.commands import app
from support.commands import INPUTS


@pytest.fixture
def project(tmp_path):
    return tmp_path / "work.tribes"


def names(project):
    return [run.name for run in fivetribes.load(project).runs]


def without_plugin(run):
    """The same run, as a plugin that is not installed made it."""
    run.plugin = replace(run.plugin, id="acme.tree", title="Acme")
    return run


def test_no_command_is_taken_for_a_file_to_open():
    assert {command.name for command in app.registered_commands} <= set(cli._COMMANDS)


def test_each_command_adds_to_the_project(command, project):
    first = command("run", "c45", "sample:iris", "--cv", 3, "--save", project, "--json")[0]
    assert "Saved “C4.5 (2)”" in command("run", "c45", "sample:weather", "--save", project)[1]
    command("compare", "sample:iris", "cart", "id3", "--cv", 2, "--save", project, "--name", "树")
    command("tune", "cart", "sample:iris", "--search", "max_depth=1,2", "--save", project, "--name", "tuned")
    command("curve", "cart", "sample:iris", "--vary", "max_depth=1,2", "--save", project)
    saved = fivetribes.load(project)
    assert names(project) == ["C4.5", "C4.5 (2)", "树: CART", "树: ID3", "tuned"]
    assert saved["C4.5"].scores == first["scores"]
    assert [type(study).__name__ for study in saved.studies] == ["Comparison", "Curve"]
    assert len(saved.studies[1].points) == 2
    assert command("rerun", project)[0].endswith("The same: 5 of 5 runs.\n")


@pytest.mark.parametrize(
    ("target", "message"),
    [
        ("data.csv", "ends in .tribes"),
        ("nowhere/p.tribes", "no folder"),
        ("copy.tribes", "not a project"),
        ("folder.tribes", "not a file"),
    ],
)
def test_a_bad_place_is_refused_before_the_data_is_read(command, tmp_path, target, message):
    for name in ("data.csv", "copy.tribes"):
        shutil.copyfile(INPUTS / "clean.csv", tmp_path / name)
    (tmp_path / "folder.tribes").mkdir()
    assert message in command("run", "c45", "absent.csv", "--save", tmp_path / target, status=2)[1]
    for name in ("data.csv", "copy.tribes"):
        assert (tmp_path / name).read_bytes() == (INPUTS / "clean.csv").read_bytes()


def test_a_name_needs_a_project_and_must_be_free(command, project):
    assert "--save" in command("run", "c45", "sample:iris", "--name", "a", status=2)[1]
    command("run", "c45", "sample:iris", "--name", "a", "--save", project)
    assert "already" in command("run", "id3", "sample:iris", "--name", "A", "--save", project, status=2)[1]
    assert names(project) == ["a"]


def test_a_project_is_data_with_its_roles_and_filters(command, project, tmp_path):
    file = shutil.copyfile(INPUTS / "codes.csv", tmp_path / "codes.csv")
    options = ("--target", "site", "--ignore", "dose", "--where", "weight > 60")
    first = command("run", "cart", file, *options, "--save", project, "--json")[0]
    file.unlink()
    again = command("run", "cart", project, "--save", project, "--json")[0]
    assert again["scores"] == first["scores"] == fivetribes.fit("cart", project).scores
    assert fivetribes.read(project)["case"].cell(0) == "900719925474099301"
    assert names(project) == ["CART", "CART (2)"]
    assert len(command("compare", project, "cart", "c45", "--json")[0]["results"]) == 2
    assert "read already" in command("run", "cart", project, "--separator", ";", status=2)[1]
    tested = command("run", "cart", project, "--test", INPUTS / "codes.csv", "--separator", ",", "--json")[0]
    assert "test" in tested["scores"]


def test_rerun_needs_no_original_and_leaves_the_project_alone(command, project, tmp_path):
    file = shutil.copyfile(INPUTS / "clean.csv", tmp_path / "clean.csv")
    run = fivetribes.fit("mlp", file, cv=2, seed=4, epochs=5, test=file)
    fivetribes.save(project, run, fivetribes.fit("apriori", [["a", "b"], ["a"]]))
    file.unlink()
    before = project.read_bytes()
    said = command("rerun", project, "--json")[0]
    assert said["same"] and said["results"][0]["scores"] == run.scores
    assert "Apriori: The results are the same." in command("rerun", project, "--run", "apriori")[0]
    assert project.read_bytes() == before
    command("rerun", project, "--run", "apriori", "--save", project)
    assert names(project)[-1] == "Apriori again"


@pytest.mark.parametrize(
    ("change", "status", "words"),
    [(1e-13, 0, "the same, apart from rounding"), (1e-4, 1, "scores.cv.accuracy was")],
)
def test_rerun_learns_afresh_and_tells_of_a_difference(command, project, change, status, words):
    run = fivetribes.fit("cart", "sample:iris", cv=2)
    run.scores["cv"]["accuracy"] -= change
    fivetribes.save(project, run)
    assert words in command("rerun", project, status=status)[0]
    assert command("rerun", project, "--json", status=status)[0]["same"] is (status == 0)


def test_runs_that_cannot_be_used_are_listed_and_kept(command, project):
    stopped = fivetribes.fit("cart", "sample:iris")
    stopped.finished = False
    fivetribes.save(project, without_plugin(fivetribes.fit("c45", "sample:iris")), stopped)
    assert "no finished run" in command("rerun", project, status=2)[1]
    assert "nothing to compare" in command("rerun", project, "--run", "cart")[0]
    command("run", "id3", "sample:weather", "--save", project)
    found = command("inspect", project, "--json")[0]
    assert found["rows"] == 14
    assert [run["algorithm"] for run in found["runs"]] == ["acme.tree", "cart", "id3"]
    assert "“acme.tree”, is not installed" in command("inspect", project)[0]
    assert [each["same"] for each in command("rerun", project, "--json")[0]["results"]] == [None, None, True]
    assert "not installed" in command("predict", project, "sample:iris", "--run", "Acme", status=2)[1]


@pytest.mark.parametrize("arguments", [["inspect"], ["rerun"], ["explain"], ["run", "c45"]])
def test_a_damaged_project_gets_one_message(command, project, arguments):
    project.write_text(json.dumps({"not": "a project"}))
    out, err = command(*arguments, project, status=2)
    assert (out, err.count("\n")) == ("", 1) and "work.tribes is damaged" in err


def test_the_manuals_python_works_as_printed(tmp_path, monkeypatch):
    manual = (Path(__file__).parents[3] / "docs" / "scripting.md").read_text("utf-8")
    monkeypatch.chdir(tmp_path)
    made = {}
    exec("".join(re.findall(r"```python\n(.*?)```", manual.partition("## scikit-learn")[0], re.DOTALL)), made)
    project = fivetribes.load("work.tribes")
    assert [run.name for run in project] == ["CART"] and project[-1] is project["cart"]
    assert "CART" in project and "Unpruned" not in project and "load" in dir(fivetribes)
    with pytest.raises(fivetribes.InputError, match="Give a file name, then"):
        fivetribes.save(made["run"], "work.tribes")
