"""Everything that handles settings understands algorithms inside others."""

import json
import shlex
from dataclasses import replace

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.datasets import load_iris
from sklearn.model_selection import GridSearchCV

import fivetribes
from fivetribes import InputError
from fivetribes.cli.commands import execute
from fivetribes.contract.algorithm import finish
from fivetribes.contract.discovery import installed
from fivetribes.evaluation.tuning.knobs import knobs_of
from fivetribes.running.compiling import Compiler
from fivetribes.running.fit import plan
from fivetribes.sklearn import estimator
from fivetribes.storage import scripts
from support.nesting import Committee, committee  # noqa: F401 (a fixture)
from support.samples import SAMPLE

pytestmark = pytest.mark.usefixtures("committee")
DEEP = {
    "estimators": "c45, self-training",
    "estimators.0.max_depth": 2,
    "estimators.1.estimator.n_neighbors": 1,
}


def test_a_list_is_given_with_commas_as_json_or_by_position():
    as_json = [{"id": "c45", "parameters": {"max_depth": 2}}, "cart"]
    dotted = Committee.configured({"estimators": "c45,cart", "estimators__0__max_depth": 2})
    assert dotted == Committee.configured({"estimators": as_json})
    assert [each.id for each in dotted.estimators] == ["c45", "cart"]
    with pytest.raises(InputError, match=r"from 0 to 1, as in estimators\.0\.max_depth"):
        Committee.configured({"estimators.cart.max_depth": 2})
    with pytest.raises(InputError, match="CART: max_depth cannot be -1"):
        Committee.configured({"estimators.0.max_depth": -1})


def test_changes_are_named_down_to_the_innermost():
    assert plan("committee", SAMPLE["iris"], {}).changes == []
    assert plan("self-training", SAMPLE["iris"], {"estimator": "cart"}).changes == ["Classifier: CART"]
    assert plan("committee", SAMPLE["iris"], DEEP).changes == [
        "Members: C4.5, Self-training",
        "C4.5: Greatest depth: 2",
        "Self-training: Classifier: Neighbours: 1",
    ]


@pytest.mark.parametrize("settings", [DEEP, {"estimators": "cart,baseline"}], ids=["deep", "plain"])
def test_scripts_repeat_a_run(settings, capsys, monkeypatch):
    monkeypatch.setattr(scripts, "WINDOWS", False)
    run, names = fivetribes.fit("committee", SAMPLE["iris"], parameters=settings), {}
    assert execute([*shlex.split(run.as_command())[1:], "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["parameters"] == run.parameters
    exec(run.as_python(), names)
    assert names["run"].algorithm == run.algorithm
    assert "pruning" not in run.as_python()  # defaults are left out


def test_the_listing_and_comparisons_reach_inside(capsys):
    assert execute(["list", "committee"]) == 0
    listing = capsys.readouterr().out
    assert 'estimators="cart,baseline"' in listing and "estimators.0.max_depth=2" in listing
    settings = [
        "--set",
        "committee.estimators=c45",
        "--set",
        "estimator.n_neighbors=1",
        "--cv",
        "2",
        "--json",
    ]
    assert execute(["compare", "sample:iris", "committee", "self-training", *settings]) == 0
    first, second = (each["parameters"] for each in json.loads(capsys.readouterr().out)["results"])
    assert (first["estimators"][0]["id"], second["estimator"]["parameters"]["n_neighbors"]) == ("c45", 1)


def test_tuning_reaches_into_a_list_and_is_saved(tmp_path):
    space = {"estimators.0.max_depth": [1, 3]}
    run = fivetribes.tune("committee", SAMPLE["iris"], space, estimators="cart", cv=2, inner_folds=2)
    fivetribes.save(tmp_path / "tuned.tribes", run)
    assert fivetribes.load(tmp_path / "tuned.tribes")[0].learner.algorithm.estimators[0].inside.max_depth == 3
    twice = knobs_of(plan("committee", SAMPLE["iris"], {"estimators": "cart,cart"}).learner)
    assert twice["estimators.1.max_depth"].title == "CART #2: Greatest depth"
    with pytest.raises(InputError, match="vary a setting inside it"):
        fivetribes.tune("committee", SAMPLE["iris"], {"estimators": ["cart", "c45"]})


def test_the_window_waits_for_every_algorithm_behind_a_run(monkeypatch):
    asked, compiler = [], Compiler([])
    monkeypatch.setattr(compiler, "start", lambda plugin: asked.append(plugin.id))
    finish(
        compiler.waiting(plan("committee", SAMPLE["iris"], {"estimators": "c45", "extra": "self-training"}))
    )
    assert sorted(asked) == ["c45", "committee", "knn", "self-training"]


@pytest.mark.parametrize("settings", [{"estimators": "id3"}, {"extra": "id3"}], ids=["held", "named"])
def test_a_project_says_which_inner_plugin_it_lacks(settings, tmp_path, monkeypatch):
    fivetribes.save(path := tmp_path / "work.tribes", fivetribes.fit("committee", SAMPLE["iris"], **settings))
    others = {name: plugin for name, plugin in installed().plugins.items() if name != "id3"}
    broken = replace(installed().plugins["id3"], algorithm="nowhere:ID3")
    for plugins, why in ((others, "is not installed"), (others | {"id3": broken}, "could not be loaded")):
        monkeypatch.setattr(installed(), "plugins", plugins)
        assert fivetribes.load(path).runs[0].reason.startswith(f"It uses the plugin “id3”, which {why}")


def test_a_wrapped_member_makes_the_whole_model_need_a_refit(tmp_path):
    run = fivetribes.fit("committee", SAMPLE["iris"], estimators="cart,sk.neighbours")
    fivetribes.save(tmp_path / "work.tribes", run)
    (loaded,) = fivetribes.load(tmp_path / "work.tribes")
    assert loaded.needs_refit and not run.needs_refit
    assert np.array_equal(loaded.refit().predict(SAMPLE["iris"]), run.predict(SAMPLE["iris"]))


def test_a_member_skips_the_steps_that_are_only_for_show():
    run, alone = (fivetribes.fit(name, SAMPLE["iris"]) for name in ("self-training", "knn"))
    assert run.model.member.model.errors is None and alone.model.errors is not None


def test_the_adapter_names_inner_parameters_as_scikit_learn_does():
    X, y = load_iris(return_X_y=True)
    made = estimator("self-training", estimator="cart", estimator__pruning="none")
    assert clone(made).get_params()["estimator__max_depth"] is None
    assert "estimator__max_depth" not in made.get_params(deep=False)
    search = GridSearchCV(made, {"estimator__max_depth": [1, 3]}, cv=3, error_score="raise").fit(X, y)
    assert search.best_params_ == {"estimator__max_depth": 3}
    made.set_params(estimator__n_neighbors=1, estimator="knn")
    assert repr(made) == "estimator('self-training', estimator='knn', estimator__n_neighbors=1)"
    with pytest.raises(ValueError, match="Invalid parameter 'estimator__pruning'"):
        made.set_params(estimator__pruning="none")


def test_the_adapter_takes_its_own_estimators_as_inner_ones():
    X, y = load_iris(return_X_y=True)
    inner = estimator("self-training", estimator=estimator("cart", max_depth=2))
    for given in ([inner, "c45"], [("first", inner), ("second", estimator("c45"))]):
        made = clone(estimator("committee", estimators=given))
        assert made.get_params()["estimators__0__estimator__max_depth"] == 2
        fitted = made.set_params(estimators__1__max_depth=1).fit(X, y).run_.algorithm.estimators
        assert (fitted[0].inside.estimator.inside.max_depth, fitted[1].inside.max_depth) == (2, 1)
