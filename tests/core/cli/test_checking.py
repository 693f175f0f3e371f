import json

import pytest

import fivetribes
from fivetribes.cli.commands import execute
from support.checks import mixed_frame


@pytest.fixture
def run(capsys, tmp_path):
    """`fivetribes run c45` on a frame: its report, or its complaint."""

    def run(frame, *options, status=0):
        frame.to_csv(tmp_path / "data.csv", index=False)
        assert execute(["run", "c45", str(tmp_path / "data.csv"), "--json", *map(str, options)]) == status
        out, err = capsys.readouterr()
        return err if status else json.loads(out)

    return run


@pytest.fixture
def frame():
    return mixed_frame("classification").drop(columns="review").assign(ward=[*range(9)] * 10)


@pytest.mark.parametrize(
    ("options", "method", "folds"),
    [
        ({"cv": 4, "repeats": 2, "seed": 7}, "4-fold cross-validation, 2 times", 8),
        ({"cv": "loo"}, "leave-one-out", 90),
        ({"cv": "loo", "group": "ward"}, "leave-one-out, grouped by ward", 9),
        ({"group": "ward"}, "9-fold cross-validation, grouped by ward", 9),
        ({"cv": 3, "time": "day"}, "3-fold cross-validation in order of day", 3),
        ({"holdout": 0.25, "repeats": 3}, "25% hold-out, 3 times", 3),
        ({"holdout": 0.25, "time": "#"}, "25% hold-out in row order", 0),
    ],
)
def test_each_check_gives_what_python_does(run, frame, tmp_path, options, method, folds):
    report = run(frame, *(part for name, value in options.items() for part in (f"--{name}", value)))
    assert (report["evaluation"]["method"], len(report["evaluation"]["folds"])) == (method, folds)
    assert list(report["scores"]) == ["train", "test" if "holdout" in options else "cv"]
    assert report["scores"] == fivetribes.fit("c45", tmp_path / "data.csv", **options).scores


def test_a_test_file_and_folds_go_together(run, frame, tmp_path):
    frame[60:].iloc[:, ::-1].to_csv(tmp_path / "later.csv", index=False)
    report = run(frame[:60], "--cv", 3, "--test", tmp_path / "later.csv")
    assert set(report["scores"]) == {"train", "cv", "test"}
    assert report["evaluation"]["method"] == "tested on later.csv"
    assert sum(map(sum, report["evaluation"]["confusion"])) == 30


@pytest.mark.parametrize("option", ["--group", "--time", "--weights", "--ignore", "--use"])
def test_a_last_column_with_another_use_is_not_the_target(run, frame, option):
    frame = frame.rename(columns={"y": "grade"})
    frame.insert(
        len(frame.columns) - 1, "notes", ["late", "seen", "late"] * 30
    )  # which the reader passes over
    assert list(run(frame, option, "Ward")["evaluation"]["classes"]) == ["a", "b", "c"]


def test_a_target_that_was_named_stays_the_target(run, frame):
    assert "is the column to predict" in run(frame, "--target", "ward", "--group", "ward", status=2)


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        (["--cv", 1], "at least 2 folds"),
        (["--cv", "many"], "at least 2 folds"),
        (["--cv", 3, "--holdout", 0.2], "not both"),
        (["--holdout", 20], "between 0 and 1"),
        (["--repeats", 0], "repeats cannot be 0"),
        (["--group", "wart"], "ward"),
        (["--time", "colour"], "dates or numbers"),
        (["--time", "day", "--cv", "loo"], "not leave-one-out"),
    ],
)
def test_mistakes_get_one_clear_message(run, frame, options, reason):
    assert reason in run(frame, *options, status=2)
