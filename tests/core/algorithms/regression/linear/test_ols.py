import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.linear_model import Lasso, Ridge

import fivetribes
from fivetribes import InputError
from fivetribes.algorithms.regression.linear import surveying
from fivetribes.algorithms.regression.linear.diagnostics import diagnosing
from fivetribes.contract.algorithm import finish


def houses(rows=120):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"age": rng.uniform(0, 80, rows), "area": rng.normal(90, 20, rows)})
    frame["town"] = rng.choice(["Wye", "Ayr", "Ely"], rows)
    frame["view"] = rng.choice(["sea", "road"], rows)
    return frame.assign(y=3 * frame.area - frame.age + 40 * (frame.town == "Ely") + rng.normal(0, 15, rows))


def matrix_of(frame):
    coded = pd.get_dummies(frame.drop(columns="y"), prefix_sep="=", drop_first=True, dtype=float)
    return coded.assign(**{"(Intercept)": 1.0})


def correlated(rows, columns):
    rng = np.random.default_rng(1)
    X = (rng.normal(size=(rows, columns)) + 2 * rng.normal(size=(rows, 1))) * rng.uniform(0.5, 9, columns) + 3
    return pd.DataFrame(X).add_prefix("x").assign(y=X[:, :3] @ [2, -1, 1] + rng.normal(size=rows))


def fit(frame, **keywords):
    return fivetribes.fit("ols", frame, target="y", **keywords)


def slopes(run):
    return np.array(list(run.summary["coefficients"].values()))[1:]


@pytest.mark.parametrize("rows", [120, 30_000])
def test_the_table_follows_the_textbook_with_categories_and_weights(rows):
    frame = houses(rows)
    weights, Z = np.random.default_rng(0).uniform(0.2, 3, rows), matrix_of(frame)
    found = fit(frame, weights=weights).summary
    inverse = np.linalg.inv(Z.T @ Z.mul(weights, axis=0))
    b = pd.Series(inverse @ (Z.T @ (weights * frame.y)), Z.columns)
    freedom = rows - len(b)
    variance = weights @ (frame.y - Z @ b) ** 2 / freedom
    errors = pd.Series(np.sqrt(variance * inverse.diagonal()), Z.columns)
    assert found["coefficients"] == pytest.approx(b.to_dict())
    assert found["std_errors"] == pytest.approx(errors.to_dict())
    assert found["p_values"]["view=sea"] == pytest.approx(
        2 * stats.t.sf(abs(b / errors)["view=sea"], freedom)
    )
    assert found["intervals"]["age"] == pytest.approx(stats.t.interval(0.95, freedom, b.age, errors.age))
    spreads = np.sqrt(variance * freedom / rows / weights)
    assert found["aic"] == pytest.approx(2 * (len(b) + 1 - stats.norm.logpdf(frame.y, Z @ b, spreads).sum()))


def test_many_columns_match_lapack():
    frame = correlated(400, 150)
    expected = np.linalg.lstsq(matrix_of(frame), frame.y)[0][:-1]
    np.testing.assert_allclose(slopes(fit(frame)), expected, atol=1e-9)


def test_collinear_columns_are_named_but_nearly_collinear_ones_are_kept():
    frame = houses()
    nearly = frame.age + np.random.default_rng(2).normal(0, 1e-4, len(frame))
    frame = frame.assign(nearly=nearly, total=frame.age + 0.1 * frame.area, same=7.0, where=frame.town)
    run = fit(frame)
    assert set(run.summary["collinear"]) == {"same", "total", "where=Ely", "where=Wye"}
    assert any("collinear" in note and "“total”" in note for note in run.notes)
    Z = matrix_of(frame.drop(columns=["same", "total", "where"]))
    expected = dict(zip(Z.columns, np.linalg.lstsq(Z, frame.y)[0], strict=True))
    assert run.summary["coefficients"] == pytest.approx(expected, rel=1e-7)


def test_powers_are_of_the_raw_column_and_stop_where_they_add_nothing():
    frame = houses().assign(flag=lambda f: (f.view == "sea") * 1.0)[["age", "flag", "y"]]
    found = fit(frame, degree=3).summary
    Z = matrix_of(frame).assign(**{"age^2": frame.age**2, "age^3": frame.age**3})
    assert found["coefficients"] == pytest.approx(dict(zip(Z, np.linalg.lstsq(Z, frame.y)[0], strict=True)))
    assert found["collinear"] == ["flag^2", "flag^3"]


@pytest.mark.parametrize("unit", [1e-150, 1e150])
def test_units_change_no_test(unit):
    frame = houses()
    found = fit(frame.assign(area=frame.area * unit, y=frame.y / unit**0.4)).summary
    assert found["t_values"] == pytest.approx(fit(frame).summary["t_values"])


@pytest.mark.filterwarnings("ignore:.*not seen in training")
def test_incomplete_rows_are_left_out_counted_and_still_predicted():
    frame = houses()
    gappy = frame.assign(area=frame.area.mask(frame.index < 10), town=frame.town.mask(frame.index > 114))
    run, complete = fit(gappy), frame[10:115]
    assert run.summary["coefficients"] == pytest.approx(fit(complete).summary["coefficients"])
    assert (run.summary["n"], run.summary["rows_left_out"]) == (105, 15)
    assert any("15 rows" in note for note in run.notes)
    for change in ({"area": np.nan}, {"town": None}, {"town": "Rye"}):  # each has the average effect
        assert run.predict(complete.assign(**change)).mean() == pytest.approx(complete.y.mean())


def test_columns_that_would_leave_too_few_rows_are_left_out_instead():
    frame = houses()
    rare = frame.age.where(frame.index < 4) ** 2
    run = fit(frame.assign(rare=rare))
    assert (run.summary["n"], run.summary["columns_left_out"]) == (120, ["rare"])
    halves = frame.assign(age=frame.age.mask(frame.index < 61), area=frame.area.mask(frame.index >= 61))
    assert fit(halves).summary["columns_left_out"] == ["age"]


def test_the_rarest_of_very_many_levels_share_a_term(monkeypatch):
    monkeypatch.setattr(surveying, "MOST_LEVELS", 2)
    frame = houses()
    frame.loc[:9, "town"] = ["Rye", "Usk"] * 5
    run = fit(frame)
    pooled = frame.town.where(frame.town.isin(frame.town.value_counts().index[:2]), "zzz")
    assert "town=(other)" in run.summary["coefficients"]
    np.testing.assert_allclose(
        run.predict(frame), fit(frame.assign(town=pooled)).predict(frame.assign(town=pooled))
    )


def test_too_many_terms_are_refused_with_the_column_to_blame():
    rows = np.arange(5000)
    frame = pd.DataFrame({name: pd.Categorical(rows % (900 + n)) for n, name in enumerate("abcd")})
    with pytest.raises(InputError, match=r"limit is 3,000.*“d”"):
        fit(frame.assign(y=np.sin(rows)))


def test_more_columns_than_rows_give_the_smallest_fit_and_no_tests():
    frame = correlated(15, 40)
    run, X = fit(frame), frame.drop(columns="y").to_numpy()
    expected = np.linalg.lstsq((X - X.mean(axis=0)) / X.std(axis=0), frame.y)[0] / X.std(axis=0)
    np.testing.assert_allclose(slopes(run), expected, atol=1e-9)
    assert set(run.summary["p_values"].values()) == {None}


@pytest.mark.parametrize("shape", [(200, 12), (30, 70)])
@pytest.mark.parametrize("scale", [False, True])
@pytest.mark.parametrize("peer", [Ridge(7.0), Lasso(0.2, tol=1e-13, max_iter=10**6)], ids=["ridge", "lasso"])
def test_penalties_match_scikit_learn(peer, scale, shape):
    frame = correlated(*shape)
    X = frame.drop(columns="y").to_numpy()
    units = X.std(axis=0) if scale else 1
    run = fit(frame, penalty=type(peer).__name__.lower(), alpha=peer.alpha, scale=scale)
    peer.fit(X / units, frame.y)
    np.testing.assert_allclose(slopes(run), peer.coef_ / units, atol=1e-7)
    np.testing.assert_allclose(run.predict(frame), peer.predict(X / units), atol=1e-6)
    assert set(run.summary["p_values"].values()) == {None}


@pytest.mark.parametrize("penalty", ["ridge", "lasso"])
def test_the_automatic_strength_beats_no_penalty_on_few_rows(penalty):
    frame = correlated(550, 45)
    plain, shrunk = (fit(frame[:50], test=frame[50:], penalty=each) for each in ("none", penalty))
    assert shrunk.scores["test"]["rmse"] < 0.9 * plain.scores["test"]["rmse"]
    again = fit(frame[:50], penalty=penalty, alpha=shrunk.summary["alpha"])
    np.testing.assert_allclose(slopes(again), slopes(shrunk))


def test_cooks_distance_is_how_far_the_fit_moves_without_the_row():
    frame = houses(30)
    frame.loc[3, "age"] = np.nan
    run, kept = fit(frame), frame.dropna()
    found, Z = finish(diagnosing(run.model, run.prepared)), matrix_of(kept).to_numpy()
    np.testing.assert_array_equal(found.rows, kept.index)
    np.testing.assert_allclose(found.leverage, (Z @ np.linalg.pinv(Z)).diagonal())
    without = [np.linalg.lstsq(np.delete(Z, row, 0), np.delete(kept.y, row))[0] for row in range(len(Z))]
    moved = np.square(without @ Z.T - found.fitted).sum(axis=1)
    np.testing.assert_allclose(found.cooks, moved / Z.shape[1] / run.summary["sigma"] ** 2)
