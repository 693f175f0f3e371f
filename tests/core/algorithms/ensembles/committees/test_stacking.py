import itertools

import numpy as np
import pandas as pd
import pytest

import fivetribes
from fivetribes import InputError
from fivetribes.algorithms.ensembles.committees.blending import blend_weights


@pytest.mark.parametrize("classes", [0, 3])
@pytest.mark.parametrize("seed", range(3))
def test_no_weights_on_a_grid_blend_better(seed, classes):
    rng = np.random.default_rng(seed)
    y, weights = rng.integers(3, size=50) if classes else rng.normal(size=50), rng.random(50)
    truth = np.eye(3)[y] if classes else y
    votes = np.array([truth + rng.normal(bias, 1, truth.shape) for bias in rng.normal(size=3)])

    def loss(shares):
        return weights @ ((np.tensordot(shares, votes, 1) - truth) ** 2).reshape(50, -1).sum(axis=1)

    found = blend_weights(list(votes), y, weights)
    grid = [(a, b, 1 - a - b) for a, b in itertools.product(np.linspace(0, 1, 41), repeat=2) if a + b <= 1]
    assert found.min() >= 0 and found.sum() == pytest.approx(1)
    assert loss(found) <= min(map(loss, grid)) * (1 + 1e-8)


def test_twins_share_a_weight_and_a_perfect_member_takes_all():
    y, wrong = np.random.default_rng(0).normal(size=(2, 30))
    assert blend_weights([wrong, wrong], y) == pytest.approx([0.5, 0.5], abs=1e-4)
    assert blend_weights([wrong, y], y).tolist() == [0, 1]


@pytest.mark.parametrize("classify", [True, False])
def test_a_memoriser_gets_no_credit_for_noise(classify):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(400, 4)), columns=[*"abcy"])
    frame = frame.assign(y=np.where(frame.y > 0, "up", "down")) if classify else frame
    run = fivetribes.fit("stacking", frame, estimators=["memoriser", "baseline"])
    assert np.array_equal(run.model.members[0].predict(run.prepared.X), run.prepared.y)
    assert run.summary["weights"][0] < 0.15
    assert min(run.model.errors) > (0.42 if classify else 0.9)

    final = "logistic" if classify else "ols"
    topped = fivetribes.fit("stacking", frame, estimators=["memoriser"], final_estimator=final)
    assert topped.model.error > (0.42 if classify else 0.9)


def test_with_a_fold_for_each_row_it_is_scikit_learns():
    from sklearn.ensemble import StackingRegressor
    from sklearn.linear_model import LinearRegression
    from sklearn.model_selection import LeaveOneOut
    from sklearn.tree import DecisionTreeRegressor

    X = np.random.default_rng(0).normal(size=(30, 2))
    y = X[:, 0] + 2 * (X[:, 1] > 0)
    stump = {"id": "cart", "parameters": {"pruning": "none", "max_depth": 1}}
    frame = pd.DataFrame({"a": X[:, 0], "b": X[:, 1], "y": y})
    run = fivetribes.fit("stacking", frame, estimators=["ols", stump], final_estimator="ols", folds=30)
    members = [("line", LinearRegression()), ("stump", DecisionTreeRegressor(max_depth=1))]
    peer = StackingRegressor(members, LinearRegression(), cv=LeaveOneOut()).fit(X, y)
    assert run.predict(frame) == pytest.approx(peer.predict(X))


def test_the_stack_beats_members_that_each_know_half():
    X = np.random.default_rng(0).uniform(-1, 1, (400, 6))
    frame = (
        pd.DataFrame(X).rename(columns=str).assign(y=X[:, 1:].sum(axis=1) + np.sign(np.abs(X[:, 0]) - 0.5))
    )
    model = fivetribes.fit("stacking", frame, estimators=["ols", "cart"], final_estimator="ols").model
    assert model.error < model.blend_errors[-1] < model.member_errors.min()


@pytest.mark.parametrize(("sample", "linear"), [("iris", "logistic"), ("diabetes", "ols")])
def test_the_usual_learners_suit_the_task(sample, linear):
    run = fivetribes.fit("stacking", f"sample:{sample}")
    assert run.summary["estimators"] == [linear, "gradient-boosting", "knn", "svm"]
    assert set(run.summary["estimators"]) <= set(run.algorithm.plugins_used())
    assert run.model.error < np.median(run.model.member_errors) * 1.1


def test_a_final_learner_is_saved_and_must_suit_the_task(tmp_path):
    run = fivetribes.fit("stacking", "sample:iris", estimators="cart,cart", final_estimator="c45", folds=2)
    fivetribes.save(tmp_path / "stack.tribes", run)
    (loaded,) = fivetribes.load(tmp_path / "stack.tribes")
    assert (loaded.predict("sample:iris") == run.predict("sample:iris")).all()
    assert "CART (2)" in loaded.model.text() and "member " in loaded.model.text()
    with pytest.raises(InputError, match="cannot predict numbers"):
        fivetribes.fit("stacking", "sample:diabetes", final_estimator="c45")
