import numpy as np
import pandas as pd
import pytest

import fivetribes
from fivetribes.algorithms.ensembles.committees import bagging
from fivetribes.contract.algorithm import finish


def line(classify):
    x = np.arange(60.0)
    y = np.random.default_rng(0).normal(x / 20)
    return pd.DataFrame({"x": x, "y": np.where(y > 1.5, "b", "a") if classify else y})


def bag_of_memories(frame, **settings):
    """With the rows that each member drew, which it remembers."""
    run = fivetribes.fit("bagging", frame, estimator="memoriser", n_estimators=9, **settings)
    drawn = []
    for member in run.model.members:
        everyone = finish(member.preparation.transforming(run.prepared.X, {}))[:, 0]
        drawn.append(np.isclose(everyone[:, None], member.model.X[:, 0]).sum(axis=1))
    return run, np.array(drawn)


@pytest.mark.parametrize("classify", [True, False])
def test_the_answer_and_the_out_of_bag_error_are_those_of_the_definition(classify):
    run, drawn = bag_of_memories(line(classify))
    X, y, unseen = run.prepared.X, run.prepared.y, drawn == 0
    votes = np.array([member.predict(X) for member in run.model.members])
    assert (drawn.sum(axis=1) == 60).all() and 0.3 < unseen.mean() < 0.44
    average = run.model.predict_proba(X)[:, 1] if classify else run.model.predict(X)
    assert average == pytest.approx(votes.mean(axis=0))
    for count in (1, 4, 9):
        judged = unseen[:count].any(axis=0)
        means = (votes * unseen)[:count].sum(axis=0)[judged] / unseen[:count].sum(axis=0)[judged]
        error = np.mean((means > 0.5) != y[judged]) if classify else np.mean((means - y[judged]) ** 2) ** 0.5
        assert run.model.errors[count - 1] == pytest.approx(error)
    assert run.summary["oob_error"] == run.model.errors[-1]


def test_samples_may_be_smaller_and_without_replacement():
    _, drawn = bag_of_memories(line(True), max_samples=0.25, bootstrap=False)
    assert drawn.max() == 1 and (drawn.sum(axis=1) == 15).all()
    whole = fivetribes.fit("bagging", line(True), bootstrap=False, n_estimators=2)
    assert whole.summary["oob_error"] is None and "no out-of-bag error" in whole.model.text()


def test_it_is_as_good_as_scikit_learns():
    from sklearn.ensemble import BaggingRegressor

    run = fivetribes.fit("bagging", "sample:diabetes")
    peer = BaggingRegressor(n_estimators=50, oob_score=True, random_state=0).fit(
        run.prepared.X, run.prepared.y
    )
    assert run.summary["oob_error"] == pytest.approx(np.std(peer.oob_prediction_ - run.prepared.y), rel=0.04)
    assert run.summary["oob_error"] < 0.8 * run.summary["member_oob_error"]


def test_working_ahead_on_threads_changes_nothing(monkeypatch):
    alone = fivetribes.fit("bagging", "sample:wine", n_estimators=11).model
    monkeypatch.setattr(bagging, "_WORTH_A_THREAD", 1e-12)
    monkeypatch.setenv("FIVETRIBES_THREADS", "3")
    threaded = fivetribes.fit("bagging", "sample:wine", n_estimators=11).model
    assert np.array_equal(alone.errors, threaded.errors)
    assert [each.model.text() for each in alone.members] == [each.model.text() for each in threaded.members]
