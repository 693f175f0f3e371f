import csv
import io
import os
import shutil
import subprocess
import sys

import pytest

import fivetribes
from fivetribes.data.readers import preview
from support.commands import INPUTS, PROGRAM


@pytest.fixture
def trained(tmp_path):
    def train(data=INPUTS / "clean.csv", algorithm="cart", **options):
        return fivetribes.save(tmp_path / "p.tribes", fivetribes.fit(algorithm, data, **options)).path

    return train


def cells(text):
    return list(csv.reader(io.StringIO(text)))


def test_own_columns_then_prediction_then_probabilities(command, trained):
    out, err = command("predict", trained(), INPUTS / "new-rows.csv")
    assert out.splitlines() == [
        "note,site,weight,dose,prediction,P(better),P(same)",
        "first,east,70,0.7,better,1,0",
        "second,west,65,0.1,same,0,1",
        "third,north,,0.55,better,1,0",
    ]
    assert "“west”" in err and "“weight” has 1 missing value" in err


def test_a_missing_column_is_refused_by_name(command, trained):
    out, err = command("predict", trained(), INPUTS / "new-rows-without-dose.csv", status=2)
    assert out == "" and "“dose”" in err


@pytest.mark.parametrize("name", ["markup.csv", "codes.csv"])
def test_cells_come_through_as_typed(command, trained, tmp_path, name):
    project, own = trained(INPUTS / name), cells((INPUTS / name).read_text("utf-8"))
    out, err = command("predict", project, INPUTS / name)
    assert [row[: len(own[0])] for row in cells(out)] == own and "Accuracy is 100.0%" in err
    for suffix in ("csv", "xlsx"):
        assert command("predict", project, INPUTS / name, "--output", tmp_path / f"out.{suffix}")[0] == ""
    assert (tmp_path / "out.csv").read_text("utf-8-sig") == out
    first = preview(tmp_path / "out.xlsx").rows[1]
    assert {"=1+1", "900719925474099301", "00501"} & set(own[1]) <= set(first)


def test_threshold_flags_and_reading_options(command, trained, tmp_path):
    project, file = trained(algorithm="baseline"), tmp_path / "new.csv"
    file.write_text("dose|weight|site\n0.1|-9|east\n")
    options = ("--separator", "bar", "--missing=-9", "--flags", "--positive", "same", "--threshold")
    for threshold, answer in (0.4, "same"), (0.6, "better"):
        row = cells(command("predict", project, file, *options, threshold)[0])[1]
        assert row == ["0.1", "-9", "east", answer, "0.5", "0.5", "missing: weight"]


def test_the_run_is_the_latest_that_predicts_or_the_best_of_a_comparison(command, trained):
    trained("sample:iris", target="petal width")
    project = trained("sample:shopping", "apriori")
    out, err = command("predict", project, "sample:iris")
    assert cells(out)[0][-2:] == ["species", "prediction"] and "“CART”" in err
    assert "does not predict" in command("predict", project, "sample:iris", "--run", "apriori", status=2)[1]
    assert "Did you mean" in command("predict", project, "sample:iris", "--run", "CARTS", status=2)[1]
    command("compare", "sample:iris", "c45", "baseline", "--cv", 2, "--save", project)
    assert "Using the run “C4.5”" in command("predict", project, "sample:iris")[1]


@pytest.mark.parametrize("victim", ["p.tribes", "new.csv", "clean.csv"])
@pytest.mark.parametrize("way", ["spelling", "symlink_to", "hardlink_to"])
def test_no_input_is_overwritten(command, trained, tmp_path, victim, way):
    project = trained(shutil.copyfile(INPUTS / "clean.csv", tmp_path / "clean.csv"))
    file = shutil.copyfile(INPUTS / "new-rows.csv", tmp_path / "new.csv")
    before, other = (tmp_path / victim).read_bytes(), tmp_path / ".." / tmp_path.name / victim
    if way == "symlink_to" and sys.platform == "win32":
        pytest.skip("links need privileges on Windows")
    if way != "spelling":
        getattr(other := tmp_path / "link.csv", way)(tmp_path / victim)
    assert "would be lost" in command("predict", project, file, "--output", other, status=2)[1]
    assert (tmp_path / victim).read_bytes() == before


@pytest.mark.parametrize(("name", "message"), [("out.json", ".xlsx, .csv"), ("no/out.csv", "no folder")])
def test_a_bad_output_is_refused_before_any_work(command, tmp_path, name, message):
    assert (
        message in command("predict", "absent.tribes", "absent.csv", "--output", tmp_path / name, status=2)[1]
    )


def test_output_is_utf8_in_any_locale(trained):
    legacy = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONIOENCODING": "cp1252"}
    arguments = [PROGRAM, "predict", trained(INPUTS / "gbk.csv", "baseline"), INPUTS / "gbk.csv"]
    assert subprocess.check_output(arguments, env=legacy).decode("utf-8").startswith("剂量,")


@pytest.mark.skipif(sys.platform == "win32", reason="closed pipes are reported otherwise")
def test_a_closed_pipe_is_quiet_and_costs_no_save(tmp_path):
    project = tmp_path / "p.tribes"
    reader, writer = os.pipe()
    os.close(reader)
    for arguments in (
        ["run", "baseline", "sample:digits", "--save", project],
        ["predict", project, "sample:digits"],
    ):
        done = subprocess.run([PROGRAM, *arguments], stdout=writer, stderr=subprocess.PIPE, encoding="utf-8")
        assert all(line.startswith("Note: ") for line in done.stderr.splitlines()), done.stderr
    os.close(writer)
    assert fivetribes.load(project).run().finished


def test_explain_gives_what_python_gives(command, trained):
    project = trained("sample:iris", ignore="petal length", cv=3)
    run = fivetribes.load(project).run()
    found = command("explain", project, "--json")[0]["importance"]
    assert found[0]["column"] == "petal width"
    assert [each["loss"] for each in found] == run.importance().means.tolist()
    assert "150 rows of iris.csv" in command("explain", project, "--test", "sample:iris", "--metric", "f1")[0]
    found = command("explain", project, "--column", "Petal Width", "--json")[0]
    assert found["averages"] == run.dependence("petal width").averages.tolist()
    assert "virginica" in command("explain", project, "--column", "petal width")[0]
    assert "no input" in command("explain", project, "--column", "species", status=2)[1]


def test_explain_spells_dates_and_categories(command, trained, tmp_path):
    rows = "".join(f"2024-03-{day:02},{'ab'[day % 2]},{day * 1.5}\n" for day in range(1, 21))
    (tmp_path / "days.csv").write_text(f"day,shift,sales\n{rows}")
    project = trained(tmp_path / "days.csv")
    assert "2024-03-10" in command("explain", project, "--column", "day")[0]
    assert sorted(command("explain", project, "--column", "shift", "--json")[0]["values"]) == ["a", "b"]
