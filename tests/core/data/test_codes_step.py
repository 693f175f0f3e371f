import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import fivetribes
from fivetribes import InputError, Progress
from fivetribes.cli.commands import execute
from fivetribes.contract.algorithm import finish
from fivetribes.running.compiling import plugins_of
from fivetribes.running.fit import plan
from fivetribes.sklearn import estimator
from support.representers import SEEN, Projecting, with_representers
from support.samples import SAMPLE, table

CODES = {"codes": "acme.axes", "codes.size": 3}


@pytest.fixture(autouse=True)
def catalogue(monkeypatch):
    return with_representers(monkeypatch)


def test_each_fold_learns_its_own_codes_from_its_training_rows_alone():
    run = fivetribes.fit("knn", SAMPLE["wine"], n_neighbors=1, prepare=CODES, cv=2)
    X, y = run.dataset.X, run.dataset.y
    for training, _ in run.folds:
        scaled = StandardScaler().fit_transform(X[training])
        assert sum(data.X.shape == scaled.shape and np.allclose(data.X, scaled) for data in SEEN) == 1
    assert len(SEEN) == 3 and all((data.y == -1).all() and not data.classes for data in SEEN)
    alike = make_pipeline(StandardScaler(), PCA(3), StandardScaler(), KNeighborsClassifier(1))
    assert run.evaluations["cv"].by_fold("accuracy") == pytest.approx(
        cross_val_score(alike, X, y, cv=run.folds)
    )
    assert "acme.axes" in [plugin.id for plugin in plugins_of(run)]


@pytest.mark.parametrize(
    ("algorithm", "sample", "others"),
    [
        ("cart", "loans", {"balance": "undersample", "select": 4, "discretise": "width"}),
        ("ols", "diabetes", {}),
        ("kmeans", "iris", {}),
        ("acme.axes", "iris", {}),
    ],
)
def test_a_project_keeps_the_codes_and_its_script_repeats_them(algorithm, sample, others, tmp_path):
    run = fivetribes.fit(algorithm, SAMPLE[sample], prepare=CODES | others)
    assert [feature.name for feature in run.prepared.features] == ["code 1", "code 2", "code 3"]
    fivetribes.save(path := tmp_path / "p.tribes", run)
    SEEN.clear()
    (loaded,) = fivetribes.load(path).runs
    finish(loaded.restoring())
    assert not SEEN and loaded.recipe == run.recipe and np.array_equal(loaded.prepared.X, run.prepared.X)
    assert np.array_equal(loaded.predict(SAMPLE[sample]), run.predict(SAMPLE[sample]))
    assert '"codes.size": 3' in run.as_python() and "--prepare codes=acme.axes" in run.as_command()
    assert run.report()["preparation"]["codes"] == {"id": "acme.axes", "parameters": {"size": 3}}
    assert execute(["rerun", str(path)]) == 0


def test_without_the_plugin_the_run_is_shelved_and_says_why(catalogue, tmp_path):
    fivetribes.save(path := tmp_path / "p.tribes", fivetribes.fit("cart", SAMPLE["iris"], prepare=CODES))
    del catalogue.plugins["acme.axes"]
    (shelved,) = fivetribes.load(path).runs
    assert "acme.axes" in shelved.reason and "not installed" in shelved.reason


def test_the_codes_settings_can_be_tuned():
    search = {"prepare.codes.size": [1, 10]}
    run = fivetribes.tune("ols", SAMPLE["diabetes"], search, prepare=CODES, cv=2, inner_folds=2)
    assert run.learner.recipe.codes.parameters.size == 10


def test_explanations_speak_of_the_tables_own_columns():
    a, b, c = np.random.default_rng(0).normal(size=(3, 100))
    run = fivetribes.fit("ols", table(a=a, b=b, c=c, y=5 * b), prepare=CODES)
    found, slope = run.importance(), run.dependence("b")
    assert found.columns[0] == "b" and found.means[1] == pytest.approx(0, abs=1e-6)
    assert slope.averages.ravel() == pytest.approx(5 * slope.values)


def test_it_can_be_stopped_while_the_codes_are_learnt(monkeypatch):
    closed = []

    def endless(self, data, rng):
        try:
            while True:
                yield Progress()
        finally:
            closed.append(True)

    monkeypatch.setattr(Projecting, "fit", endless)
    steps = plan("cart", SAMPLE["iris"], {}, prepare=CODES).steps()
    next(step for step in steps if step.stage == "Learning the codes")
    steps.close()
    assert closed


@pytest.mark.parametrize(
    ("prepare", "said"), [({"codes": "cart"}, "learns no codes"), (CODES | {"codes.size": 0}, "Axes: size")]
)
def test_mistakes_are_named(prepare, said):
    with pytest.raises(InputError, match=said):
        fivetribes.fit("cart", SAMPLE["iris"], prepare=prepare)


def test_an_estimator_takes_the_step_too():
    run = fivetribes.fit("knn", SAMPLE["wine"], n_neighbors=1, prepare=CODES, cv=2)
    made = estimator("knn", n_neighbors=1, prepare=CODES)
    assert run.evaluations["cv"].by_fold("accuracy") == pytest.approx(
        cross_val_score(made, run.dataset.X, run.dataset.y, cv=run.folds)
    )
    assert made.set_params(prepare=None).fit(run.dataset.X, run.dataset.y).run_.recipe.codes is None
