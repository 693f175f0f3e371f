"""Rows with no target: how they are read, dealt into folds and reported."""

import json

import numpy as np
import pandas as pd
import pytest

import fivetribes
from fivetribes.cli.commands import execute
from fivetribes.contract.algorithm import finish
from fivetribes.evaluation.check import Check
from fivetribes.running.fit import plan
from fivetribes.running.verdict import verdict
from fivetribes.sklearn import estimator
from support.samples import SAMPLE


@pytest.mark.parametrize("gap", ["", "?"])
@pytest.mark.parametrize("labels", ["ab", "01", "0123"])
def test_a_target_that_is_nearly_empty_is_found(labels, gap, tmp_path):
    cells = [gap] * 392 + [*labels * 4][:8]
    rows = [f"{np.sin(row):.3f},{np.cos(row):.3f},{cell}" for row, cell in enumerate(cells)]
    (path := tmp_path / "few.csv").write_text("\n".join(["u,v,kind", *rows]))
    table = fivetribes.read(path)
    assert (len(table), table.labelled, table.target.name) == (400, 8, "kind")
    assert table.target.looks_like_classes


@pytest.mark.parametrize(("each", "folds"), [(2, 5), (7, 7), (300, 10)])
def test_the_default_check_goes_by_the_labelled_rows(each, folds):
    frame = pd.DataFrame({"x": np.sin(np.arange(30_000)), "y": [*"ab" * each, *[None] * (30_000 - 2 * each)]})
    assert Check.default_on(fivetribes.read(frame)) == Check(folds=folds)


def visits():
    rng = np.random.default_rng(0)
    key = np.where(np.arange(300) % 31, rng.integers(0, 20, 300), np.nan)
    labelled = (np.arange(300) % 4 == 0) & ~(key > 16)
    y = np.where(labelled, rng.choice(["a", "b"], 300), None)
    return pd.DataFrame({"key": key, "x": rng.normal(size=300), "y": y})


@pytest.mark.parametrize("way", ["group", "time"])
def test_a_fold_learns_from_no_unlabelled_row_of_its_groups_or_a_later_time(way):
    frame = visits()
    run = plan("self-training", frame, {}, target="y", cv=3, repeats=1 + (way == "group"), **{way: "key"})
    data, keys = run.arrange(), frame["key"].to_numpy()
    blank = data.unlabelled.rows
    for split in run.splits:
        held = keys[data.rows[split.held]]
        allowed = keys[blank] < held.min() if way == "time" else ~pd.Series(keys[blank]).isin(held)
        assert finish(split.taking(data)).unlabelled.rows.tolist() == blank[allowed].tolist()


def test_scores_and_trials_are_unmoved_by_later_unlabelled_rows():
    frame = visits()
    moved = frame.assign(x=frame["x"] + 50 * (frame["y"].isna() & (frame["key"] >= 16)))
    options = {"target": "y", "cv": 2, "time": "key", "inner_folds": 2, "max_iter": 2}
    first, second = (
        fivetribes.tune("self-training", each, {"estimator.n_neighbors": [1, 3]}, **options)
        for each in (frame, moved)
    )
    assert first.scores["cv"] == second.scores["cv"]
    assert [trial.score for trial in first.trials] == [trial.score for trial in second.trials]


def test_the_supervised_score_is_that_of_the_inner_classifier_on_the_same_folds(capsys):
    assert execute(["run", "self-training", "sample:moons", "--cv", "6", "--json"]) == 0
    scores = json.loads(capsys.readouterr().out)["scores"]["cv"]
    alone = fivetribes.fit("knn", SAMPLE["moons"], cv=6, parameters={"n_neighbors": 3, "weights": "distance"})
    assert scores["accuracy"] > scores["supervised_accuracy"] == pytest.approx(alone.scores["cv"]["accuracy"])
    assert execute(["run", "self-training", "sample:moons"]) == 0
    said = capsys.readouterr().out
    assert "6-fold cross-validation · 83% without the unlabelled rows" in said and "83.3%" in said


def test_no_score_is_presented_without_a_check(capsys):
    run = fivetribes.fit("self-training", SAMPLE["moons"])
    assert verdict(run).headline == "Guessed 588 labels" and "says nothing" in run.notes[0]
    assert execute(["run", "self-training", "sample:moons", "--cv", "0"]) == 0
    assert "Accuracy" not in capsys.readouterr().out


@pytest.mark.parametrize(
    ("classes", "mark"), [((0, 1), -1), ((0, 1), np.nan), ((0, 1), None), ("ab", None), ("ab", -1)], ids=str
)
def test_the_adapter_reads_each_mark_for_no_label(classes, mark):
    X = np.r_[0:10, 20:30].reshape(-1, 1)
    y = [classes[0], *[mark] * 18, classes[1]]
    fitted = estimator("self-training", max_iter=3).fit(X, y)
    assert fitted.classes_.tolist() == [*classes] and fitted.run_.summary["unlabelled"] == 18
    assert fitted.predict(X).tolist() == [classes[0]] * 10 + [classes[1]] * 10
    assert fitted.score(X, y) == 1


def test_minus_one_is_a_class_beside_one_other_and_to_other_algorithms():
    X = np.arange(6).reshape(-1, 1)
    assert estimator("self-training").fit(X, [-1, -1, -1, 1, 1, 1]).classes_.tolist() == [-1, 1]
    assert estimator("c45").fit(X, [-1, -1, 0, 0, 1, 1]).classes_.tolist() == [-1, 0, 1]
