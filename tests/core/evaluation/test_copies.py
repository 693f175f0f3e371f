"""Copies of a row stay on one side of every check, so that memorising earns nothing."""

import numpy as np
import pandas as pd
import pytest

import fivetribes
from fivetribes.evaluation.splits import validation_split
from support.samples import SAMPLE

ROWS = 100


def noise():
    rng = np.random.default_rng(0)
    return pd.DataFrame(rng.normal(size=(ROWS, 6)), columns=[*"abcdef"]).assign(
        y=rng.choice(["p", "q"], ROWS)
    )


def tripled():
    return pd.concat([noise()] * 3, ignore_index=True)


@pytest.mark.parametrize("check", [{"cv": 5}, {"cv": 2, "repeats": 2}, {"holdout": 0.5}, {"cv": "loo"}])
def test_no_fold_tests_a_copy_of_a_row_that_it_learnt(check):
    run = fivetribes.fit("baseline", tripled(), **check)
    for training, held in run.folds:
        assert len(training) + len(held) == 3 * ROWS and not set(training % ROWS) & set(held % ROWS)
    assert "67% of the rows are exact copies" in " ".join(run.notes)


def test_tuning_is_not_won_by_memorising():
    run = fivetribes.tune("knn", tripled(), {"n_neighbors": [1, 15]})
    assert max(run.scores["cv"]["accuracy"], *(trial.score for trial in run.trials)) < 0.7


def test_pruning_and_stacking_are_not_misled():
    grown, pruned = (fivetribes.fit("cart", tripled(), pruning=way) for way in ("none", "cost-complexity"))
    assert pruned.summary["leaves"] < grown.summary["leaves"] / 2
    stack = fivetribes.fit(
        "stacking", tripled(), estimators=["knn", "baseline"], estimators__0__n_neighbors=1
    )
    assert stack.summary["error"] > 0.3


def test_a_row_that_makes_up_much_of_the_table_is_dealt_like_any_other():
    run = fivetribes.fit("baseline", pd.concat([noise(), *[noise()[:1]] * ROWS], ignore_index=True), cv=5)
    assert [len(held) for _, held in run.folds] == [40] * 5 and "copies" not in " ".join(run.notes)


@pytest.mark.parametrize(
    ("algorithm", "settings", "figure"),
    [("random-forest", {"n_estimators": 30}, "oob_error"), ("bagging", {"n_estimators": 15}, "oob_error")],
)
def test_no_member_is_judged_on_a_copy_of_a_row_that_it_drew(algorithm, settings, figure):
    assert fivetribes.fit(algorithm, tripled(), **settings).summary[figure] > 0.3


def test_validation_rows_are_no_copies_of_training_rows():
    data = fivetribes.fit("baseline", tripled()).dataset
    training, held = validation_split(data, 0.2, np.random.default_rng(0))
    assert len(held) == 60 and not set(training % ROWS) & set(held % ROWS)


def test_copied_categories_are_told_from_those_that_match_by_chance():
    rng = np.random.default_rng(0)
    answers = pd.DataFrame(rng.choice([*"abcd"], (300, 12)), columns=[*"abcdefghijkl"])
    doubled = pd.concat([answers.assign(y=rng.choice(["p", "q"], 300))] * 2, ignore_index=True)
    assert fivetribes.fit("id3", doubled, cv=5).scores["cv"]["accuracy"] < 0.6

    party = rng.random(300) < 0.5  # whose members vote alike, but for one time in fourteen
    votes = pd.DataFrame(party[:, None] ^ (rng.random((300, 24)) < 0.07)).rename(columns=str).assign(y=party)
    assert votes.duplicated().mean() > 0.1
    assert "copies" not in " ".join(fivetribes.fit("baseline", votes, cv=5).notes)


@pytest.mark.parametrize("times", [2, 3, 10])
def test_many_copies_do_not_pass_for_chance(times):
    iris = pd.concat([pd.read_csv(SAMPLE["iris"])] * times, ignore_index=True)
    assert fivetribes.fit("knn", iris, cv=10, n_neighbors=1).scores["cv"]["accuracy"] < 0.97
