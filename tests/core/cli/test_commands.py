import json
import os
import subprocess
import sys

import pytest

from support.commands import PROGRAM
from support.samples import SAMPLE


def test_list(command):
    listed = {entry["id"]: entry for entry in command("list", "--json")[0]}
    tasks = ["classification", "regression"]
    assert listed["cart"] == {"id": "cart", "title": "CART", "family": "Trees and rules", "tasks": tasks}
    assert "FP-Growth" in command("list")[0]
    assert 'pruning="error-based"' in command("list", "c45")[0]


def test_inspect(command):
    found = command("inspect", "sample:iris", "--json")[0]
    assert found["rows"] == 150
    first = {"name": "sepal length", "kind": "number", "role": "input", "missing": 0, "min": 4.3, "max": 7.9}
    assert found["columns"][0] == first | {"mean": pytest.approx(5.84333, abs=1e-5)}
    assert found["columns"][-1]["values"] == ["setosa", "versicolor", "virginica"]
    assert "1,000 baskets" in command("inspect", "sample:shopping")[0]


def test_run_as_json_has_the_scores_that_were_asked_for(command):
    plain = command("run", "c45", "sample:weather", "--json")[0]
    assert set(plain) >= {"algorithm", "parameters", "seed", "seconds", "notes", "scores", "model"}
    assert list(plain["scores"]) == ["train"]
    assert (plain["model"]["leaves"], plain["model"]["size"], plain["model"]["root"]) == (5, 8, "outlook")
    options = ("--cv", 3, "--repeats", 2, "--test", SAMPLE["iris"], "--seed", 4, "--ignore", "petal width")
    full = command(
        "run", "cart", "sample:iris", "--set", "max_depth=1", "--set", "pruning=none", *options, "--json"
    )[0]
    assert set(full["scores"]) == {"train", "cv", "test"}
    assert (full["seed"], full["parameters"]["max_depth"], full["model"]["root"]) == (4, 1, "petal length")
    assert full["scores"]["test"]["accuracy"] == pytest.approx(2 / 3)


def test_run_for_people_leads_with_the_score_on_unseen_rows(command):
    assert "of unseen rows\n10-fold cross-validation" in command("run", "c45", "sample:iris")[0]
    assert "not checked on unseen rows" in command("run", "c45", "sample:iris", "--cv", 0)[0]
    assert "cheese → tomatoes" in command("run", "apriori", "sample:shopping")[0]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (("run", "c45", "nowhere.csv"), "nowhere.csv"),
        (("run", "c45"), "needs a data file"),
        (("run", "c46", "sample:iris"), "Did you mean “c45”"),
        (("run", "c45", "sample:iris", "--set", "pruning"), "NAME=VALUE"),
        (("run", "mlp", "sample:iris", "--set", "epochs=NaN"), "epochs cannot be"),
        (("run", "c45", "sample:iris", "--test", "sample:wine"), "no column"),
        (("inspect", "sample:iris", "--header-row", "x"), "header_row"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(command, arguments, said):
    out, err = command(*arguments, status=2)
    assert out == ""
    assert said in err
    assert len(err.splitlines()) == 1


def test_names_from_a_file_cannot_drive_the_terminal(command, tmp_path):
    (tmp_path / "odd.csv").write_text("x,[bold]y\n" + "1,a\x1b[2Jb\n2,好\n" * 20, encoding="utf-8")
    out = command("inspect", tmp_path / "odd.csv")[0]
    assert "[bold]y" in out
    assert "好" in out
    assert "\x1b" not in out


def test_the_installed_program_runs_without_qt():
    environment = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    done = subprocess.run(
        [PROGRAM, "run", "c45", "sample:iris", "--json"], capture_output=True, env=environment
    )
    assert json.loads(done.stdout)["model"]["leaves"] == 5
    assert b"PySide6" not in done.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a screen")
def test_without_a_screen_the_window_says_so():
    environment = {
        k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    }
    done = subprocess.run([PROGRAM], capture_output=True, text=True, env=environment)
    assert done.returncode == 1
    assert done.stderr.startswith("There is no screen")


def test_filtering_preparing_and_exploring(command):
    options = ("--where", "species != setosa", "--json")
    explored = command("inspect", "sample:iris", "--explore", *options)[0]
    assert explored["rows"] == 100
    assert explored["explore"]["ranking"][0]["column"].startswith("petal")
    assert "Strongest correlations" in command("inspect", "sample:iris", "--explore")[0]
    run = command("run", "mlp", "sample:iris", "--prepare", "select=1", *options)[0]
    assert (run["preparation"], run["model"]["layers"][0]) == ({"select": 1}, 1)


def test_an_ambiguous_file_names_the_option_that_settles_it(command, tmp_path):
    (tmp_path / "visits.csv").write_text("visit,code,y\n03/02/2024,1.0,a\n04/05/2024,2.0,b\n")
    assert "--date-order dmy" in command("inspect", tmp_path / "visits.csv", status=2)[1]
    options = ("--date-order", "dmy", "--kind", "code=category", "--json")
    visit, code, _ = command("inspect", tmp_path / "visits.csv", *options)[0]["columns"]
    assert (visit["min"], code["values"]) == ("2024-02-03", ["1.0", "2.0"])
