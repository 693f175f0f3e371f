import numpy as np
import pandas as pd
import pytest
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

import fivetribes
from fivetribes import InputError
from fivetribes.cli.commands import execute
from fivetribes.contract.algorithm import finish
from fivetribes.contract.pauses import quietly
from fivetribes.data.dataset import NO_TARGET, Dataset
from fivetribes.evaluation.rebuilding import rivals_of, unusual_above
from fivetribes.running.verdict import verdict
from fivetribes.sklearn import estimator
from support.representers import SEEN, with_representers
from support.samples import SAMPLE


@pytest.fixture(autouse=True)
def catalogue(monkeypatch):
    return with_representers(monkeypatch)


@pytest.fixture
def plane():
    """Six columns of different sizes that two hidden numbers nearly explain."""
    rng = np.random.default_rng(0)
    hidden = rng.normal(size=(300, 2))
    angles = np.linspace(0, np.pi, 6, endpoint=False)
    values = hidden @ [np.cos(angles), np.sin(angles)] + rng.normal(size=(300, 6)) / 20
    frame = pd.DataFrame(values * [1, 10, 100, 1, 10, 100], columns=list("fedcba"))
    return frame.assign(kind=np.where(hidden[:, 0] > 0, "up", "down"))


@pytest.mark.parametrize(("sample", "scaled"), [("wine", True), ("digits", False)])
def test_scores_on_folds_are_those_of_scikit_learns_pca(sample, scaled):
    run = fivetribes.fit("acme.axes", SAMPLE[sample], size=3, cv=3)
    X, misses, naive = run.dataset.X, [], []
    for training, held in run.folds:
        scaler = StandardScaler(with_std=scaled).fit(X[training])
        pca, rows = PCA(3, svd_solver="full").fit(scaler.transform(X[training])), scaler.transform(X[held])
        misses.append(rows - pca.inverse_transform(pca.transform(rows)))
        naive.append(rows)
    scores, expected = run.scores["cv"], np.sqrt(np.mean(np.vstack(misses) ** 2))
    assert scores["rmse"] == pytest.approx(expected) == scores["pca_rmse"]
    assert scores["baseline_rmse"] == pytest.approx(np.sqrt(np.mean(np.vstack(naive) ** 2)))
    assert verdict(run).headline.startswith("Rebuilds unseen rows")
    assert all((data.y == -1).all() for data in SEEN)


def test_the_axes_of_a_wide_table_are_as_good_as_exact_ones():
    X = np.random.default_rng(0).normal(size=(80, 900)) / np.arange(1, 901) ** 0.5
    rivals = finish(quietly(rivals_of(Dataset(X, np.full(80, -1), (), NO_TARGET), 4)))
    kept = ((X - rivals.means) @ rivals.axes).var(axis=0, ddof=1)
    assert kept == pytest.approx(PCA(4, svd_solver="full").fit(X).explained_variance_, rel=1e-4)


def test_a_hold_out_and_a_test_file_with_no_target(plane):
    run = fivetribes.fit("acme.axes", plane[:200], test=plane[200:].drop(columns="kind"))
    errors = run.predict(plane[200:])["reconstruction error"]
    assert run.scores["test"]["rmse"] == pytest.approx(np.sqrt((errors**2).mean()))
    assert fivetribes.fit("acme.axes", plane, holdout=0.25).scores["test"]["rmse"] < 0.1
    assert len(SEEN[-1]) == 225
    with pytest.raises(InputError, match="no column “a”"):
        fivetribes.fit("acme.axes", plane, test=plane.drop(columns="a"))


@pytest.mark.parametrize("columns", [1, 5, 60])
def test_about_one_ordinary_row_in_a_thousand_is_flagged(columns):
    errors = np.sqrt(np.mean(np.random.default_rng(0).normal(size=(20_000, columns)) ** 2, axis=1))
    assert 0.0003 < np.mean(errors > unusual_above(errors, 1)) < 0.003


def test_a_row_that_breaks_the_pattern_is_flagged_and_its_column_blamed(plane):
    run, new = fivetribes.fit("acme.axes", plane[:250], cv=3), plane[250:].copy()
    new.loc[260, "d"] += 100  # well within the column's range
    found = run.predict(new)
    assert list(found.index[found.unusual]) == [260] and found["most to blame"][260].startswith("d (")
    assert np.array_equal(found[["code 1", "code 2"]], run.encode(new))
    rebuilt = run.decode(run.encode(plane))
    assert np.abs((rebuilt - plane.iloc[:, :6]) / plane.iloc[:, :6].std()).max(axis=None) < 0.25
    table = run.predictions(new).as_table()
    assert [each.name for each in table.inputs] == ["code 1", "code 2"] and table.target.name == "kind"


def test_rows_that_are_rebuilt_exactly_are_not_unusual(plane):
    run = fivetribes.fit("acme.axes", plane, size=6)
    assert not run.predict(plane).unusual.any() and "no shorter than a row" in " ".join(run.notes)


def test_the_commands_run_save_predict_and_repeat(plane, tmp_path, capsys):
    data, project, own, new = (str(tmp_path / name) for name in ("d.csv", "p.tribes", "own.csv", "new.csv"))
    plane.to_csv(data, index=False)
    assert execute(["run", "acme.axes", data, "--save", project, "--output", own]) == 0
    assert "Rebuilds unseen rows" in capsys.readouterr().out
    assert execute(["predict", project, data, "--output", new]) == execute(["rerun", project]) == 0
    assert execute(["run", "acme.axes", data, "--json"]) == 0
    added = ["code 1", "code 2", "reconstruction error", "unusual", "most to blame"]
    assert list(pd.read_csv(new)) == list(pd.read_csv(own)) == [*plane, *added]
    assert pd.read_csv(new)["code 1"].tolist() == pytest.approx(pd.read_csv(own)["code 1"].tolist())
    capsys.readouterr()
    for refused in (
        ["compare", data, "acme.axes", "cart"],
        ["tune", "acme.axes", data],
        ["explain", project],
    ):
        assert execute(refused) == 2 and "Axes" in capsys.readouterr().err


def test_it_is_a_transformer(plane):
    X = plane.drop(columns="kind")
    made = estimator("acme.axes", size=2).set_output(transform="pandas")
    codes = made.fit_transform(X)
    assert codes.shape == (300, 2) and -0.1 < made.score(X) < 0
    assert list(codes) == ["code 1", "code 2"]
    assert np.abs((made.inverse_transform(codes) - X) / X.std()).max(axis=None) < 0.25


def test_pca_that_loses_nothing_scores_zero():
    X = np.random.default_rng(0).normal(size=(30, 2)) @ np.random.default_rng(1).normal(size=(2, 5))
    run = fivetribes.fit("acme.axes", pd.DataFrame(X, columns=list("abcde")), size=2)
    assert run.scores["train"]["pca_rmse"] == 0
