"""Awkward data works for every plugin, and the notes tell the truth about it."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import fivetribes
from fivetribes.data.table import Table
from fivetribes.evaluation.cautions import UNTUNED
from support.checks import mixed_frame, predictors
from support.quick import quick
from support.reference import reference_path
from support.samples import SAMPLE, table

X = np.linspace(-1, 1, 30)
SIDES = ["ab"[int(x > 0)] for x in X]


def checked(algorithm, source, **options):
    """A run whose leading scores are numbers, and its notes as one text."""
    run = fivetribes.fit(algorithm, source, **quick(algorithm) | options)
    key = "accuracy" if run.classes else "rmse"
    assert np.isfinite([run.scores[run.leading][key], run.scores[run.leading][f"baseline_{key}"]]).all()
    return run, " ".join(run.own_notes)


def target(task):
    return SIDES if task == "classification" else 3 * X


@pytest.mark.parametrize(("algorithm", "task"), predictors("classification"))
@pytest.mark.parametrize("rows", [1, 2])
def test_a_class_with_fewer_rows_than_folds(algorithm, task, rows):
    _, notes = checked(algorithm, table(x=X, y=SIDES[rows:] + ["c"] * rows), cv=3)
    assert "The class “c” has fewer rows than the 3 folds" in notes
    assert ("One fold had no row of “c” to learn from" in notes) == (rows == 1)


@pytest.mark.parametrize(("algorithm", "task"), predictors())
@pytest.mark.parametrize("values", [(5e6, -7e6), ("u", "v")], ids=["number", "category"])
def test_a_column_that_is_empty_in_a_fold_has_no_say_there(algorithm, task, values):
    def first_row(value):
        run, notes = checked(algorithm, table(rare=[value] + [None] * 29, x=X, y=target(task)), cv=3)
        assert "One fold had no value of “rare” to learn from" in notes
        unseen = run.evaluations["cv"].predictions
        return unseen.predicted[unseen.rows == 0]

    assert first_row(values[0]) == first_row(values[1])


@pytest.mark.parametrize(("algorithm", "task"), predictors("classification"))
def test_folds_with_one_class(algorithm, task):
    run, notes = checked(algorithm, table(x=X, y=SIDES), cv=5, time="#")
    assert "3 folds had only the class “a” to learn from" in notes
    assert np.isnan(run.evaluations["cv"].by_fold("auc")).all()


@pytest.mark.parametrize(("algorithm", "task"), predictors())
def test_two_rows(algorithm, task):
    source = table(x=[1, 2], y=target(task)[14:16])
    assert "There are only 2 rows" in checked(algorithm, source, cv=10)[1]
    tuned = fivetribes.tune(algorithm, source, {"impute": ["mean", "median"]}, **quick(algorithm))
    assert UNTUNED in tuned.notes


@pytest.mark.parametrize(("algorithm", "task"), predictors("regression"))
def test_a_constant_target(algorithm, task):
    run, notes = checked(algorithm, table(x=X, y=[0.1] * 30), cv=3)
    assert (run.scores["cv"]["rmse"], run.scores["cv"]["baseline_rmse"]) == (pytest.approx(0), 0)
    assert "“y” is the same in every row" in notes


@pytest.mark.parametrize(("algorithm", "task"), predictors("regression"))
def test_an_enormous_target(algorithm, task):
    plain, large = (checked(algorithm, table(x=X, y=X * 2.0**power), cv=3) for power in (0, 200))
    assert large[0].scores["cv"]["r2"] == pytest.approx(plain[0].scores["cv"]["r2"])
    for power in (1000, -1000):
        with pytest.raises(fivetribes.InputError, match=r"“y” reach .* Use other units"):
            checked(algorithm, table(x=X, y=X * 2.0**power), cv=3)


def test_tuning_goes_on_where_the_first_period_cannot_be_split():
    source = table(year=[2020, 2021, 2022] * 10, x=X, y=SIDES)
    run = fivetribes.tune("c45", source, {"max_depth": [1, 2]}, time="year")
    assert run.evaluations["cv"].complete and UNTUNED in run.notes


def test_a_hold_out_names_the_classes_that_it_does_not_test():
    _, notes = checked("baseline", table(x=X, y=["c", *SIDES[1:]]), holdout=0.2, time="#")
    assert "No row of “a” and “c” was kept back" in notes


def test_a_thousand_folds_make_few_notes():
    labels = [f"class {n}" for n in range(500)] + ["common"] * 500
    run, notes = checked("baseline", table(x=np.arange(1000), y=labels), cv="loo")
    assert len(run.own_notes) <= 5
    assert "Leaving a row out" in notes and "Other classes" in notes


def test_copied_rows_are_pointed_out_unless_the_folds_are_grouped():
    frame = mixed_frame("regression").assign(case=np.arange(90) + 0.5)
    doubled = pd.concat([frame, frame[:30]])
    assert "25% of the rows are exact copies" in checked("baseline", doubled, cv=3, use="review")[1]
    assert "copies" not in checked("baseline", doubled, cv=3, group="case")[1]
    assert "copies" not in checked("baseline", frame, cv=3)[1]


@pytest.mark.parametrize("use", [[], ["review"]])
def test_a_test_table_that_overlaps_the_training_rows_is_pointed_out(use):
    frame = mixed_frame("classification")
    assert "shares 10 rows" in checked("baseline", frame[:60], test=frame[:49:-1], use=use)[1]
    assert "shares" not in checked("baseline", frame[:60], test=frame[60:], use=use)[1]


def test_testing_on_the_training_file_is_pointed_out_even_with_only_categories():
    assert "shares 14 rows" in checked("baseline", SAMPLE["weather"], test=SAMPLE["weather"])[1]


@pytest.mark.parametrize(
    "name",
    [
        *(name for name, path in SAMPLE.items() if name != "shopping" and path.suffix == ".csv"),
        *(f"{name}.arff" for name in ("contact-lenses", "cpu", "credit-g", "labor", "soybean", "vote")),
        "cars.csv",
    ],
)
def test_rows_that_are_alike_by_chance_raise_no_alarm(name):
    source = fivetribes.read(SAMPLE.get(name) or reference_path(f"tables/{name}"))
    halves = np.array_split(np.random.default_rng(0).permutation(len(source)), 2)
    one, other = (Table(tuple(replace(c, values=c.values[rows]) for c in source.columns)) for rows in halves)
    assert "copies" not in checked("baseline", source, cv=2)[1]
    assert "shares" not in checked("baseline", one, test=other)[1]
