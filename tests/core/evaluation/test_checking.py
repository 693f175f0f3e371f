"""Whole runs: equal to scikit-learn's, the same for one seed, honest, and quick to stop."""

import threading
from dataclasses import replace
from typing import ClassVar

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import cross_val_predict, cross_validate

import fivetribes
from fivetribes import Accepts, Model, Progress, Supervised
from fivetribes.contract import threads
from fivetribes.contract.algorithm import finish
from fivetribes.evaluation import checking
from fivetribes.evaluation.tuning import sharing
from fivetribes.running.fit import plan, with_search
from fivetribes.sklearn import estimator
from support.checks import mixed_frame, predictors
from support.quick import quick

SCORERS = {
    "classification": {"accuracy": "accuracy", "balanced_accuracy": "balanced_accuracy", "f1": "f1_macro"},
    "regression": {"rmse": "neg_root_mean_squared_error", "mae": "neg_mean_absolute_error", "r2": "r2"},
}
RANKING_SCORERS = {"auc": "roc_auc_ovr", "log_loss": "neg_log_loss"}


@pytest.fixture(autouse=True)
def threads_even_for_tiny_fits(monkeypatch):
    monkeypatch.setenv("FIVETRIBES_THREADS", "3")
    monkeypatch.setattr(threads, "_BUSY_STEPS_PER_SECOND", np.inf)
    monkeypatch.setattr(threads, "_PROBE_SECONDS", 1e-6)


@pytest.mark.parametrize(("algorithm", "task"), predictors())
def test_a_run_equals_scikit_learns_cross_validation_on_its_folds(algorithm, task):
    frame = mixed_frame(task).drop(columns="review")
    run = fivetribes.fit(algorithm, frame, cv=3, seed=5, **quick(algorithm))
    case = (
        estimator(algorithm, task=task, random_state=5, **quick(algorithm)),
        frame.drop(columns="y"),
        frame["y"],
    )
    ours = run.evaluations["cv"].predictions
    ours = ours.take(ours.rows.argsort())
    predicted = np.array(run.classes)[ours.predicted] if run.classes else ours.predicted
    assert predicted.tolist() == cross_val_predict(*case, cv=run.folds).tolist()
    scorers = SCORERS[task]
    if ours.probabilities is not None:
        scorers = scorers | RANKING_SCORERS
        theirs = cross_val_predict(*case, cv=run.folds, method="predict_proba")
        np.testing.assert_allclose(ours.probabilities, theirs, atol=1e-6)
    theirs = cross_validate(*case, cv=run.folds, scoring=scorers, return_train_score=True)
    for key, name in scorers.items():
        expected = theirs[f"test_{key}"] * (-1 if name.startswith("neg_") else 1)
        np.testing.assert_allclose(run.evaluations["cv"].by_fold(key), expected, atol=1e-6)
    own = [fold.training_score for fold in run.evaluations["cv"].folds]
    np.testing.assert_allclose(own, abs(theirs[f"train_{next(iter(scorers))}"]), atol=1e-6)


@pytest.mark.parametrize("options", [{"cv": 4, "repeats": 2}, {"holdout": 0.3}, {"cv": 3, "group": "colour"}])
def test_the_folds_depend_on_the_seed_and_not_on_the_algorithm(options):
    def folds(algorithm, **more):
        run = plan(algorithm, mixed_frame("classification"), {}, **options, **more)
        run.arrange()
        return [(training.tolist(), held.tolist()) for training, held in run.folds]

    for each in predictors("classification"):
        assert folds(each.values[0], prepare={"select": 2, "balance": "undersample"}) == folds("baseline")
    assert any(folds("baseline", seed=seed) != folds("baseline") for seed in (1, 2))


@pytest.mark.parametrize(("algorithm", "task"), predictors())
def test_one_seed_gives_one_result_whatever_the_threads_and_the_order_of_columns(
    monkeypatch, algorithm, task
):
    def result(frame, count):
        monkeypatch.setenv("FIVETRIBES_THREADS", str(count))
        prepare = {"balance": "undersample"} if task == "classification" else {"impute": "median"}
        options = {"target": "y", "use": "review", "prepare": prepare, "cv": 2, "inner_folds": 2, "seed": 3}
        run = fivetribes.tune(algorithm, frame, {"select": [4, 9]}, **options, **quick(algorithm))
        assert any(feature.form == "text" for feature in run.data.features)
        unseen = run.evaluations["cv"].predictions.predicted.tolist()
        return run.scores, [t.score for t in run.trials], unseen, run.predict(frame).tolist(), run.own_notes

    frame = mixed_frame(task)
    assert result(frame, 1) == result(frame, 4) == result(frame.iloc[:, ::-1], 2)


def test_sharing_preparation_among_trials_changes_no_score(monkeypatch):
    def scores():
        search = {"select": [1, 3], "scale": [True, False], "epochs": [2, 5]}
        run = fivetribes.tune("perceptron", mixed_frame("classification"), search, cv=2, method="halving")
        return run.scores, [(trial.score, trial.rows) for trial in run.trials]

    shared = scores()
    monkeypatch.setattr(sharing, "_MOST_CELLS_KEPT", 0)
    assert scores() == shared


class Memory(Model):
    seen: np.ndarray

    def predict(self, X):
        return np.isin(X[:, 0], self.seen).astype(float)


class Memoriser(Supervised):
    """Answers 1 for a row that it has seen."""

    accepts: ClassVar[Accepts] = Accepts(missing=True, categories=True, unscaled=True)
    idle: bool = False

    def fit(self, data, rng):
        yield Progress()
        return Memory(seen=data.X[:, 0])


@pytest.mark.parametrize(
    "options", [{"cv": 5, "repeats": 2}, {"cv": "loo"}, {"holdout": 0.2}, {"group": "b"}, {"time": "b"}]
)
def test_no_row_is_predicted_by_a_model_or_a_trial_that_saw_it(options):
    frame = pd.DataFrame({"a": np.arange(30) + 0.5, "b": np.arange(30) % 6, "y": 0.0})
    run = replace(plan("baseline", frame, {}, task="regression", **options), algorithm=Memoriser())
    run = with_search(run, {"idle": [False, True]})
    finish(run.steps())
    assert run.scores["train"]["mae"] == pytest.approx(1)
    assert run.scores[run.leading]["mae"] == 0
    assert [trial.score for trial in run.trials] == [0, 0]


@pytest.mark.parametrize("algorithm", ["cart", "perceptron"])
def test_random_labels_with_5000_noise_columns_score_at_chance(algorithm):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(200, 5000))).assign(y=rng.permutation(["a"] * 130 + ["b"] * 70))
    settings = {"pruning": "none"} if algorithm == "cart" else {}
    search, prepare = {"select": [60, 120]}, {"balance": "weigh"}
    run = fivetribes.tune(algorithm, frame, search, prepare=prepare, cv=5, inner_folds=2, **settings)
    assert run.scores["train"]["balanced_accuracy"] > 0.8
    assert run.scores["cv"]["balanced_accuracy"] == pytest.approx(0.5, abs=0.09)  # 2.5 standard errors


class Endless(Supervised):
    """Quick on all the rows; in a fold it never ends."""

    steps: ClassVar[list[int]] = []
    closed: ClassVar[list[int]] = []
    idle: bool = False

    def fit(self, data, rng):
        try:
            while len(data) < 30:
                self.steps.append(threading.get_ident())
                threading.Event().wait(0.002)
                yield Progress()
        except GeneratorExit:
            self.closed.append(threading.get_ident())
            raise
        return Memory(seen=np.zeros(1))


@pytest.mark.parametrize("tuned", [False, True])
def test_closing_a_run_ends_every_fold_and_thread(tuned):
    frame = pd.DataFrame({"a": np.arange(40) + 0.5, "y": np.arange(40) / 7})
    run = replace(plan("baseline", frame, {}, cv=3), algorithm=Endless())
    run = with_search(run, {"idle": [False, True]}) if tuned else run
    before, steps = set(threading.enumerate()), run.steps()
    Endless.steps.clear()
    Endless.closed.clear()
    while len(set(Endless.steps)) < 3:
        next(steps)
    steps.close()
    assert set(threading.enumerate()) <= before
    assert set(Endless.closed) == set(Endless.steps)
    assert "cv" not in run.scores and not run.evaluations["cv"].complete


def test_a_test_table_is_scored_by_the_final_model_with_unknown_classes_as_wrong():
    frame = mixed_frame("classification")
    test = frame[60:].copy()
    test.iloc[0, -1], test.iloc[1, -1] = "new", None
    run = fivetribes.fit("c45", frame[:60], test=test)
    right = (run.predict(test) == test["y"]).sum()
    assert run.scores["test"]["accuracy"] == pytest.approx(right / 29)
    assert run.evaluations["test"].predictions.confusion()[-1].sum() == 1
    assert "left out 1 row with no value for “y”" in " ".join(run.notes)


@pytest.mark.parametrize("balance", ["none", "undersample", "weigh"])
def test_the_training_score_is_on_the_rows_as_they_were_given(balance):
    frame, weights = mixed_frame("classification"), np.arange(90) % 4
    run = fivetribes.fit("mlp", frame, epochs=3, weights=weights, prepare={"balance": balance})
    expected = np.average(run.predict(frame) == frame["y"], weights=weights)
    assert run.scores["train"]["accuracy"] == pytest.approx(expected)


def test_past_the_limit_on_probabilities_a_note_says_what_is_left_out(monkeypatch):
    monkeypatch.setattr(checking, "MOST_PROBABILITIES", 500)
    run = fivetribes.fit("c45", mixed_frame("classification"), cv=3, repeats=2)
    assert not {"auc", "baseline_auc"} & set(run.scores["cv"])
    assert sum("AUC and log loss are left out" in note for note in run.notes) == 1
