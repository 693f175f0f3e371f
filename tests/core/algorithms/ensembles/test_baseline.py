import numpy as np
import pytest
from sklearn import metrics
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.model_selection import cross_val_predict

import fivetribes
from support.checks import TASKS, mixed_frame
from support.samples import table

WEIGHTS = [None, np.arange(90) % 5 + 0.5]


@pytest.mark.parametrize("weights", WEIGHTS, ids=["plain", "weighted"])
@pytest.mark.parametrize("task", TASKS)
def test_the_baseline_beside_a_score_is_scikit_learns_dummy(task, weights):
    frame, weighed = mixed_frame(task), {"sample_weight": weights}
    run = fivetribes.fit("cart", frame, cv=7, weights=weights, pruning="none")

    def said(dummy, method="predict"):
        return cross_val_predict(dummy, frame, frame["y"], cv=run.folds, method=method, params=weighed)

    if task == "regression":
        numbers = said(DummyRegressor())
        cases = {"rmse": (metrics.root_mean_squared_error, numbers), "r2": (metrics.r2_score, numbers)}
    else:
        classes, chances = said(DummyClassifier()), said(DummyClassifier(), "predict_proba")
        cases = {
            "accuracy": (metrics.accuracy_score, classes),
            "kappa": (metrics.cohen_kappa_score, classes),
            "log_loss": (metrics.log_loss, chances),
        }
    for key, (score, answers) in cases.items():
        assert run.scores["cv"][f"baseline_{key}"] == pytest.approx(score(frame["y"], answers, **weighed))


@pytest.mark.parametrize("weights", WEIGHTS, ids=["plain", "weighted"])
@pytest.mark.parametrize("options", [{"cv": 7, "repeats": 2}, {"holdout": 0.3}, {"time": "day"}])
@pytest.mark.parametrize("task", TASKS)
def test_the_plugin_scores_what_stands_beside_every_other_run(task, options, weights):
    own, other = (
        fivetribes.fit(name, mixed_frame(task), weights=weights, **options) for name in ("baseline", "cart")
    )
    for part, scores in other.scores.items():
        beside = {
            key.removeprefix("baseline_"): v for key, v in scores.items() if key.startswith("baseline_")
        }
        assert {key: own.scores[part][key] for key in beside} == pytest.approx(beside)
        assert len(beside) == len(own.task.scoring.metrics)


def test_it_says_what_it_always_answers():
    classes = fivetribes.fit("baseline", table(x=range(4), y="abbb"))
    assert classes.summary == {"prediction": "b"}
    assert classes.model.text() == "y is always b: the class of 75% of the training rows."
    assert classes.predict_proba(table(x=[9], y="a")).tolist() == [[0.25, 0.75]]
    assert fivetribes.fit("baseline", table(x=range(2), y=[0.5, 2.5])).model.caption() == "always 1.5"
