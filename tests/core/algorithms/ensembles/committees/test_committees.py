"""What bagging, AdaBoost and stacking all promise."""

import numpy as np
import pandas as pd
import pytest

import fivetribes
from fivetribes import Inner, InputError, Plugin
from fivetribes.algorithms.ensembles.committees.teaching import Teacher, teacher_for
from fivetribes.contract.algorithm import finish
from fivetribes.contract.discovery import installed
from fivetribes.contract.soundness import Damaged
from support.wrapped import Logistic

IDS = ["bagging", "adaboost", "stacking"]


def around(plugin_id, inner):
    if plugin_id == "stacking":
        return {"estimators": [inner, "baseline"], "folds": 3}
    return {"estimator": inner, "n_estimators": 8}


def mixed(classify, rows=120):
    rng = np.random.default_rng(0)
    size, colour = rng.normal(size=rows), rng.choice(["red", "green", "蓝"], rows)
    y = 2 * size + 3 * (colour == "red") + rng.normal(0, 0.3, rows)
    frame = pd.DataFrame(
        {"size": size, "colour": colour, "y": np.where(y > 1, "hi", "lo") if classify else y}
    )
    frame.loc[::17, "size"], frame.loc[::23, "colour"] = np.nan, None
    return frame


@pytest.mark.parametrize("classify", [True, False])
@pytest.mark.parametrize("inner", ["cart", "memoriser"])
@pytest.mark.parametrize("plugin_id", IDS)
def test_any_learner_predicts_unseen_rows_with_gaps_and_categories(plugin_id, inner, classify):
    frame = mixed(classify, 240)
    predicted = fivetribes.fit(plugin_id, frame[::2], **around(plugin_id, inner)).predict(frame[1::2])
    truth = frame.y[1::2].to_numpy()
    assert (np.mean(predicted == truth) if classify else np.corrcoef(predicted, truth)[0, 1]) > 0.85


@pytest.mark.parametrize("plugin_id", IDS)
def test_a_refused_sample_is_worked_around_and_noted(plugin_id):
    frame = mixed(True)
    frame.loc[0, "y"] = "rare"
    settings = around(plugin_id, "fussy") | ({"sampling": "resample"} if plugin_id == "adaboost" else {})
    model = fivetribes.fit(plugin_id, frame, **settings).model
    assert len(model.members) >= (8 if plugin_id == "bagging" else 2)
    assert any(note.startswith("Fussy refused") for note in model.notes())


@pytest.mark.parametrize("plugin_id", IDS)
def test_a_learner_that_cannot_work_says_why(plugin_id):
    with pytest.raises(InputError, match="It never learns"):
        fivetribes.fit(plugin_id, mixed(True), **around(plugin_id, "refuser"))
    with pytest.raises(InputError, match=r"^ID3 cannot predict numbers"):
        fivetribes.fit(plugin_id, mixed(False), **around(plugin_id, "id3"))


def test_a_wrapped_estimator_goes_inside_each(monkeypatch):
    monkeypatch.setitem(
        installed().plugins, "theirs", Plugin("theirs", "Theirs", ["classification"], Logistic)
    )
    for plugin_id in IDS:
        run = fivetribes.fit(plugin_id, mixed(True), **around(plugin_id, "theirs"))
        assert run.scores["train"]["accuracy"] > 0.9


@pytest.mark.parametrize("plugin_id", IDS)
def test_huge_targets_only_scale_the_answers(plugin_id):
    frame, settings = mixed(False), around(plugin_id, "memoriser")
    plain = fivetribes.fit(plugin_id, frame, **settings).predict(frame)
    huge = fivetribes.fit(plugin_id, frame.assign(y=frame.y * 2.0**220), **settings).predict(frame)
    assert huge / 2.0**220 == pytest.approx(plain)


@pytest.mark.parametrize("classify", [True, False])
@pytest.mark.parametrize("scale", [0.001, 1])
def test_trees_that_share_a_sorting_are_those_that_cart_would_grow(classify, scale):
    data, inner = fivetribes.fit("baseline", mixed(classify)).prepared, Inner.of("cart", pruning="none")
    inner = inner.with_values({"min_samples_leaf": 3})
    weights = scale * np.random.default_rng(1).poisson(1, len(data)).astype(float)
    quick, plain = (
        finish(teacher.weighing(weights, np.random.default_rng(0)))
        for teacher in (finish(teacher_for(inner, data)), Teacher(inner, data))
    )
    assert quick.model.leaves == plain.model.leaves > 2
    assert finish(quick.voting(data.X)) == pytest.approx(finish(plain.voting(data.X)))


@pytest.mark.parametrize(
    ("plugin_id", "field", "value"),
    [
        ("bagging", "weights", np.zeros(8)),
        ("bagging", "members", ()),
        ("bagging", "errors", np.zeros(2)),
        ("adaboost", "row_weights", np.full(120, np.nan)),
        ("stacking", "weights", np.array([2.0, -1])),
        ("stacking", "member_errors", np.array([0, np.nan])),
    ],
)
def test_a_garbled_model_is_refused(plugin_id, field, value):
    model = fivetribes.fit(plugin_id, mixed(True), **around(plugin_id, "baseline")).model
    model.verify()
    with pytest.raises(Damaged):
        model.model_copy(update={field: value}).verify()
