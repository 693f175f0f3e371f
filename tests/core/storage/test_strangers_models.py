"""Other people's plugins in a project: there, gone, back again, or holding what cannot be saved."""

from typing import Any, ClassVar

import numpy as np
import pytest

import fivetribes
from fivetribes import InputError, Model, Plugin, Progress, Regressor
from fivetribes.contract.discovery import installed
from fivetribes.contract.model import Record
from fivetribes.storage.runs import Shelved
from support.projects import Opened

DATA = "sample:diabetes"


class Link(Record):
    rest: "Link | None" = None


class Tree(Model):
    """The namesake of a built-in model."""

    weights: np.ndarray
    mean: np.floating
    extra: Any = None

    def predict(self, X):
        return X @ self.weights + self.mean


class Fitter(Regressor):
    extra: ClassVar[Any] = None

    def fit(self, data, rng):
        yield Progress(1, 1, {"mse": np.float32(2)})
        return Tree(weights=np.linalg.lstsq(data.X, data.y)[0], mean=data.y.mean(), extra=self.extra)


PLUGIN = Plugin("acme.line", "Line", ["regression"], "acme:Fitter")


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.setitem(installed().plugins, PLUGIN.id, PLUGIN)
    monkeypatch.setattr("fivetribes.contract.loading.load", with_fitter(fivetribes.lazy.load))
    return tmp_path / "work.tribes"


def with_fitter(load):
    return lambda name: Fitter if name == PLUGIN.algorithm else load(name)


def chain(length):
    return Link(rest=chain(length - 1) if length else None)


def saved_with(extra, path, monkeypatch):
    monkeypatch.setattr(Fitter, "extra", extra)
    return fivetribes.save(path, fivetribes.fit(PLUGIN.id, DATA, cv=2), fivetribes.fit("baseline", DATA))


def test_a_run_whose_plugin_is_missing_stays_and_works_once_it_is_back(path):
    comparison = fivetribes.compare(DATA, [PLUGIN.id, "cart"], cv=2)
    fivetribes.save(path, comparison)
    before = path.read_bytes()
    del installed().plugins[PLUGIN.id]
    project = fivetribes.load(path)
    gone = project.runs[0]
    assert isinstance(gone, Shelved) and gone.headline.startswith("Typical error")
    assert "cannot be shown without Line" in project.problems[0]
    with pytest.raises(InputError, match=r"“acme\.line”, is not installed.*can be used are: CART"):
        project["Line"]
    project.save()
    assert path.read_bytes() == before
    fivetribes.save(path, fivetribes.fit("baseline", DATA))
    installed().plugins[PLUGIN.id] = PLUGIN
    project = fivetribes.load(path)
    assert np.array_equal(project["Line"].predict(DATA), comparison.runs[0].predict(DATA))
    assert project.studies[0].report()["verdict"] == comparison.report()["verdict"]


@pytest.mark.parametrize(
    "extra",
    [
        {1: [np.inf, None, True], (2, "b"): {"$array": "not one"}},
        [np.array(2.5), np.empty((0, 3)), np.arange(12).reshape(3, 4).T, np.arange(9)[::2], np.array(["甲"])],
        np.array([(1, [2.0, 3.0])], np.dtype([("a", "i1"), ("b", "f8", 2)], align=True)),
        [np.array(["2024-01-31"], "M8[D]"), list(range(2500)), chain(90)],
    ],
    ids=["values", "arrays", "fields", "others"],
)
def test_whatever_the_contract_allows_comes_back(path, monkeypatch, extra):
    saved_with(extra, path, monkeypatch)
    np.testing.assert_equal(fivetribes.load(path)["Line"].model.extra, extra)


@pytest.mark.parametrize("extra", [object(), np.array([{}]), np.ma.array([1]), chain(150)], ids=type)
def test_a_model_that_cannot_be_saved_is_named_and_costs_nothing_else(path, monkeypatch, extra):
    project = saved_with(extra, path, monkeypatch)
    assert project.problems[0].startswith("Line: Its model could not be saved, since it holds")
    run, other = fivetribes.load(path).runs
    assert run.model is None and run.scores == project.runs[0].scores and other.finished
    assert "could not be saved" in run.problem and "damaged" not in run.problem


def test_a_renamed_class_reads_files_with_its_old_name(path, monkeypatch):
    class Joint(Record):
        size: int

    saved_with(chain(0), path, monkeypatch)
    (opened := Opened(path)).change("Line", "model.extra", {"$record": ["Hinge", {"size": 2}]})
    opened.write(path)
    assert "another version" in fivetribes.load(path).runs[0].reason
    monkeypatch.setattr(Joint, "stored_as", "Hinge")
    assert fivetribes.load(path)["Line"].model.extra == Joint(size=2)


def test_a_fault_in_a_models_caption_does_not_stop_the_save(path, monkeypatch):
    with monkeypatch.context() as faulty:
        faulty.setattr(Tree, "caption", lambda _: 1 / 0)
        saved_with(None, path, monkeypatch)
    assert fivetribes.load(path)["Line"].finished
