import subprocess
import sys
import time
import zipfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import pytest
from sklearn.cross_decomposition import PLSRegression
from sklearn.model_selection import cross_val_predict
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import fivetribes
from fivetribes import Accepts, Plugin, Wrapper
from fivetribes.cli.commands import execute
from fivetribes.contract.discovery import installed
from fivetribes.data.preparation import Recipe
from fivetribes.data.preparation.encoding import Encoding
from fivetribes.errors import InputError, PluginFault
from fivetribes.running.fit import plan
from support import wrapped
from support.samples import SAMPLE


@pytest.fixture(autouse=True)
def plugins(monkeypatch):
    for plugin in wrapped.fivetribes_plugins():
        monkeypatch.setitem(installed().plugins, plugin.id, plugin)


@pytest.mark.parametrize(
    ("sample", "peer"), [("wine", KNeighborsClassifier), ("diabetes", KNeighborsRegressor)]
)
def test_folds_are_predicted_as_scikit_learn_would(sample, peer):
    frame = pd.read_csv(SAMPLE[sample]).select_dtypes("number" if sample == "diabetes" else ["number", "str"])
    X, y = frame.iloc[:, :-1], frame.iloc[:, -1]
    run = fivetribes.fit("sk.neighbours", frame, target=y.name, cv=4, n_neighbors=7)
    pipeline = make_pipeline(StandardScaler(), peer(7))
    theirs = cross_val_predict(pipeline, X, y, cv=run.folds)
    if run.classes:
        assert run.scores["cv"]["accuracy"] == pytest.approx((theirs == y).mean())
        np.testing.assert_allclose(run.predict_proba(frame), pipeline.fit(X, y).predict_proba(X))
    else:
        assert run.scores["cv"]["rmse"] == pytest.approx(np.sqrt(((theirs - y) ** 2).mean()))


def test_the_seed_and_the_weights_reach_it_and_a_fold_may_lack_a_class():
    frame = pd.read_csv(SAMPLE["iris"]).iloc[49:]  # one row of the first class
    runs = [fivetribes.fit("sk.extra", frame, cv=3, seed=seed) for seed in (1, 1, 2)]
    rows = pd.read_csv(SAMPLE["iris"]).iloc[:, :4] + 0.3
    first, same, other = (run.predict_proba(rows) for run in runs)
    assert (first == same).all() and (first != other).any() and "log_loss" in runs[0].scores["cv"]
    blind = frame.assign(**dict.fromkeys(frame.columns[:3], 1.0)).assign(
        **{frame.columns[3]: [*[0.0] * 100, 1]}
    )
    heavy = fivetribes.fit("sk.extra", blind, weights=[1000] + [1] * 100)
    assert heavy.predict(blind)[0] == frame.iloc[0, -1]


def test_it_is_tuned_and_its_refusals_cost_only_their_trials():
    run = fivetribes.tune("sk.neighbours", SAMPLE["iris"], {"n_neighbors": [3, 500]}, cv=2)
    assert run.parameters == {"n_neighbors": 3} and "n_neighbors" in run.trials[1].problem


def test_a_parameter_named_scale_reaches_an_estimator_that_takes_it(monkeypatch):
    class Partial(Wrapper):
        regressor = "sklearn.cross_decomposition:PLSRegression"
        scale: bool = False

    class Near(wrapped.Neighbours):
        scale: bool = False

    frame = pd.read_csv(SAMPLE["diabetes"]).select_dtypes("number")
    X, y = frame.iloc[:, :-1], frame.iloc[:, -1]
    for algorithm, peer in ((Partial, PLSRegression(scale=False)), (Near, KNeighborsRegressor())):
        monkeypatch.setitem(installed().plugins, "mine", Plugin("mine", "Mine", ["regression"], algorithm))
        np.testing.assert_allclose(fivetribes.fit("mine", frame).predict(frame), peer.fit(X, y).predict(X))


@pytest.mark.parametrize(("value", "unscaled", "scaling"), [(0.0, False, "standard"), (2.0, True, "none")])
def test_a_number_named_scale_leaves_the_preparation_alone(value, unscaled, scaling):
    class Mine(Wrapper):
        accepts = Accepts(unscaled=unscaled)
        scale: float = value

    assert Encoding.settle(Recipe(), Mine()).scale == scaling


def test_a_class_in_place_of_its_name_is_explained(monkeypatch):
    class Mine(Wrapper):
        regressor = KNeighborsRegressor

    monkeypatch.setitem(installed().plugins, "mine", Plugin("mine", "Mine", ["regression"], Mine))
    with pytest.raises(PluginFault, match="module:Class"):
        fivetribes.fit("mine", SAMPLE["diabetes"])


def test_its_warnings_become_notes():
    assert "converge" in " ".join(fivetribes.fit("sk.logistic", SAMPLE["wine"], max_iter=1).notes)


@pytest.mark.parametrize(
    ("vice", "said"),
    [
        ("segfault", "crashed|ended early|violation"),
        ("late segfault", "crashed|ended early|violation"),
        ("exit", r"sys.exit\(7\)"),
        ("throw", "KeyError"),
    ],
)
def test_a_crash_costs_only_its_run(vice, said):
    with pytest.raises(PluginFault, match=said):
        fivetribes.fit("sk.rogue", SAMPLE["diabetes"], vice=vice)
    assert fivetribes.fit("sk.rogue", SAMPLE["diabetes"]).finished


def test_stopping_kills_the_child(tmp_path):
    mark = tmp_path / "pid"
    steps = plan("sk.rogue", SAMPLE["diabetes"], {"vice": "hang", "mark": str(mark)}).steps()
    while not (mark.exists() and mark.read_text()):
        next(steps)
    steps.close()
    assert not psutil.pid_exists(int(mark.read_text()))


def test_a_child_does_not_outlive_a_killed_parent(tmp_path):
    mark = tmp_path / "pid"
    code = (
        "import sys; from fivetribes.contract.algorithm import finish; "
        "from fivetribes.wrapping.children import calling; "
        "finish(calling('fivetribes.wrapping.estimators:fit', 'support.wrapped:Unruly', "
        "{'vice': 'hang', 'mark': sys.argv[1]}, 0, [], [], None, needs='os:name'))"
    )
    with subprocess.Popen(
        [sys.executable, "-c", code, mark], cwd=Path(wrapped.__file__).parents[1]
    ) as parent:
        while parent.poll() is None and not (mark.exists() and mark.read_text()):
            time.sleep(0.05)
        child = psutil.Process(int(mark.read_text()))
        assert child.pid != parent.pid
        parent.kill()
    with suppress(psutil.NoSuchProcess):
        while child.status() != psutil.STATUS_ZOMBIE:  # or else the test times out
            time.sleep(0.05)


def test_a_project_keeps_the_results_and_refits_the_model(tmp_path, capsys):
    run = fivetribes.fit("sk.extra", SAMPLE["iris"], cv=3, seed=4, prepare={"select": 3})
    fivetribes.save(path := tmp_path / "work.tribes", run)
    assert not any(
        b"sklearn." in zipfile.ZipFile(path).read(name) for name in zipfile.ZipFile(path).namelist()
    )
    loaded = fivetribes.load(path).run()
    assert loaded.report() == run.report()
    with pytest.raises(InputError, match="Refit"):
        loaded.predict(SAMPLE["iris"])
    assert (loaded.refit().predict_proba(SAMPLE["iris"]) == run.predict_proba(SAMPLE["iris"])).all()
    assert loaded.notes == run.notes
    assert execute(["predict", str(path), "sample:iris"]) == 2 and "--refit" in capsys.readouterr().err
    assert execute(["predict", str(path), "sample:iris", "--refit"]) == 0
    assert len(capsys.readouterr().out.splitlines()) == 151


def test_a_refit_that_differs_says_so(tmp_path):
    fivetribes.save(tmp_path / "work.tribes", fivetribes.fit("sk.rogue", SAMPLE["diabetes"]))
    assert "not the one that was scored" in fivetribes.load(tmp_path / "work.tribes").run().refit().notes[-1]
