"""Copies of a row stay on one side of every check, so that memorising earns nothing."""

import numpy as np
import pandas as pd
import pytest

import fivetribes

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
