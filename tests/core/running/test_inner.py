"""An algorithm inside another, and rows with no target."""

import numpy as np
import pandas as pd
import pytest

import fivetribes
from fivetribes import Accepts, Field, Inner, InputError, Member, Model, Plugin, Progress, Supervised
from fivetribes.contract.algorithm import finish
from fivetribes.contract.discovery import installed
from fivetribes.contract.fields import settings_in_effect
from fivetribes.running.verdict import verdict
from support.samples import SAMPLE


class Held(Model):
    member: Member
    unlabelled: int

    def predict(self, X):
        return self.member.predict(X)

    def supervised_only(self):
        return self.member if self.unlabelled else None

    def verify_for(self, features, target):
        self.member.verify_for(features, target)


class Holder(Supervised):
    accepts = Accepts(missing=True, categories=True, unscaled=True, weights=True, unlabelled=True)
    estimator: Inner = Field(lambda: Inner.of("cart", max_depth=1), title="Learner")

    def fit(self, data, rng):
        yield Progress()
        member = yield from self.estimator.learning(data, rng)
        return Held(member=member, unlabelled=len(data.unlabelled or ()))


class Peeker(Holder):
    accepts = Accepts(unlabelled=True)


@pytest.fixture(autouse=True)
def holders(monkeypatch):
    for name, kind in {"holder": Holder, "peeker": Peeker}.items():
        monkeypatch.setitem(
            installed().plugins, name, Plugin(name, name, ["classification", "regression"], kind)
        )


def few_labels():
    x = np.linspace(-1, 3, 200)
    return pd.DataFrame({"x": x, "y": np.where(np.arange(200) % 10, None, np.where(x > 1, "high", "low"))})


def test_it_is_given_by_id_by_dots_or_as_it_is_saved():
    dotted = Holder.configured({"estimator": "c45", "estimator.max_depth": 2})
    saved = dotted.model_dump(mode="json", serialize_as_any=True)
    assert (saved["estimator"]["id"], saved["estimator"]["parameters"]["max_depth"]) == ("c45", 2)
    assert (
        Holder.configured(saved)
        == dotted
        == Holder().with_values({"estimator": "c45", "estimator.max_depth": 2})
    )
    assert next(settings_in_effect(dotted)) == ("Learner", "C4.5", True)


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ("car", "Did you mean “cart”"),
        ("apriori", "does not predict"),
        (3, "give the id"),
        ({"id": "cart", "parameters": {"depth": 1}}, "no parameter “depth”"),
    ],
)
def test_mistakes_are_named(given, said):
    with pytest.raises(InputError, match=said):
        Holder.configured({"estimator": given})


def test_nesting_has_a_limit():
    given = "cart"
    for _ in range(2000):
        given = {"id": "holder", "parameters": {"estimator": given}}
    with pytest.raises(InputError, match="nested up to") as refusal:
        Holder.configured({"estimator": given})
    assert len(str(refusal.value)) < 300


def test_an_inner_algorithm_must_suit_the_task():
    with pytest.raises(InputError, match="cannot predict numbers"):
        fivetribes.fit("holder", SAMPLE["diabetes"], estimator="id3")


def test_a_member_gets_its_own_preparation_and_is_saved(tmp_path):
    run = fivetribes.fit("holder", SAMPLE["loans"], estimator="mlp", parameters={"estimator.epochs": 5})
    assert run.model.member.preparation.outputs and not run.preparation.outputs
    fivetribes.save(tmp_path / "held.tribes", run)
    (loaded,) = fivetribes.load(tmp_path / "held.tribes")
    assert loaded.algorithm == run.algorithm
    assert (loaded.predict(SAMPLE["loans"]) == run.predict(SAMPLE["loans"])).all()


def test_tuning_reaches_inside():
    run = fivetribes.tune("holder", SAMPLE["iris"], {"estimator.max_depth": [1, 3]}, cv=2, inner_folds=2)
    assert run.parameters["estimator"]["parameters"]["max_depth"] == 3


def test_unlabelled_rows_reach_only_those_that_accept_them_and_are_never_scored():
    plain, run = (fivetribes.fit(name, few_labels(), cv=4) for name in ("cart", "holder"))
    assert plain.prepared.unlabelled is None and "Left out 180 rows with no value for “y”." in plain.notes
    assert run.model.unlabelled == 180 and not any("Left out" in note for note in run.notes)
    assert len(run.evaluations["cv"].predictions) == 20
    assert run.scores["cv"]["supervised_accuracy"] == pytest.approx(run.scores["cv"]["accuracy"])
    assert any("without the unlabelled rows" in detail for detail in verdict(run).details)


def test_scaling_is_learnt_from_unlabelled_rows_too_and_comes_back_from_a_project(tmp_path):
    run = fivetribes.fit("peeker", few_labels())
    everyone = run.prepared.with_unlabelled()
    assert (everyone.X.mean(), everyone.X.std()) == pytest.approx((0, 1))
    assert everyone.y[20:].tolist() == [-1] * 180 and sorted(everyone.rows) == [*range(200)]
    fivetribes.save(tmp_path / "few.tribes", run)
    (loaded,) = fivetribes.load(tmp_path / "few.tribes")
    finish(loaded.restoring())
    assert np.array_equal(loaded.prepared.unlabelled.X, run.prepared.unlabelled.X)
