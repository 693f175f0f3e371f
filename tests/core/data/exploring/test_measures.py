import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.decomposition import PCA
from sklearn.impute import SimpleImputer
from sklearn.metrics import mutual_info_score
from sklearn.preprocessing import StandardScaler

import fivetribes
from fivetribes.data.exploring import correlations, overview, principal_components, ranking
from fivetribes.data.exploring.pairs import telling_pair
from fivetribes.data.table import Column, Table
from fivetribes.errors import InputError
from support.samples import SAMPLE, column, table


def numbers(X):
    return Table(tuple(Column(f"x{i}", "number", values.copy()) for i, values in enumerate(X.T)))


def related(rows, width, gaps=0.0, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, 3)) * (3, 2, 1) @ rng.normal(size=(3, width)) + rng.normal(size=(rows, width))
    return np.where(rng.random(X.shape) < gaps, np.nan, X)


@pytest.mark.parametrize("method", ["pearson", "spearman"])
@pytest.mark.parametrize("gaps", [0, 0.1, 0.8])
def test_correlations_match_pandas_with_ties_and_gaps(method, gaps):
    X = related(60, 7, gaps).round()
    found = correlations(numbers(X), method)
    expected = pd.DataFrame(X).corr(method, min_periods=3).to_numpy()
    np.testing.assert_allclose(found.matrix, expected, atol=1e-10)
    assert found.shared[0, 1] == len(pd.DataFrame(X[:, :2]).dropna())


@pytest.mark.parametrize(("scale", "offset"), [(1, 1e9), (1e200, 0), (1e-200, 0)])
def test_units_do_not_matter(scale, offset):
    X = related(50, 4, 0.1)
    plain, moved = numbers(X), numbers(X * scale + offset)
    np.testing.assert_allclose(correlations(moved).matrix, correlations(plain).matrix, atol=1e-6)
    np.testing.assert_allclose(
        principal_components(moved).scores, principal_components(plain).scores, atol=1e-5
    )


def test_a_two_valued_category_gives_the_point_biserial_correlation():
    x, passed = [1, 2, 3, 5, 8, 4], ["no", "no", "yes", "no", "yes", "yes"]
    found = correlations(table(x=x, place=list("abcabc"), passed=passed))
    assert found.labels == ("x", "passed = yes")
    assert found.matrix[0, 1] == pytest.approx(stats.pointbiserialr([p == "yes" for p in passed], x)[0])


def test_a_wide_table_keeps_its_strongest_pairs_and_the_target():
    rng = np.random.default_rng(1)
    X = rng.normal(size=(200, 700))
    X[:, 650] = -X[:, 3] + 0.1 * rng.normal(size=200)
    X[4:, [10, 11]], X[:4, [10, 11]] = np.nan, np.arange(4)[:, None]  # perfect, but on four rows
    X[:2, 11], X[4:50, 11] = np.nan, rng.normal(size=46)
    found = correlations(numbers(X).with_roles(target="x99"))
    assert (len(found.columns), found.candidates) == (32, 700)
    assert "x99" in found.columns
    assert found.strongest(1)[0] == ("x3", "x650", pytest.approx(stats.pearsonr(X[:, 3], X[:, 650])[0]))


@pytest.mark.parametrize("shape", [(80, 6), (12, 40)])
def test_components_match_scikit_learn(shape):
    X = related(*shape, gaps=0.1)
    prepared = StandardScaler().fit_transform(SimpleImputer().fit_transform(X))
    expected = PCA(svd_solver="full").fit(prepared)
    found = principal_components(numbers(X))
    np.testing.assert_allclose(found.shares, expected.explained_variance_ratio_[:10], atol=1e-10)
    np.testing.assert_allclose(found.loadings, expected.components_[:2], atol=1e-8)
    np.testing.assert_allclose(found.scores.T, expected.transform(prepared)[:, :2], atol=1e-8)
    assert found.heaviest(0, 1)[0][0] == f"x{expected.components_[0].argmax()}"


def test_a_category_column_weighs_as_much_as_a_number():
    rng = np.random.default_rng(2)
    x, place = rng.normal(size=90), rng.choice(["a", "b", "c", None], 90, p=[0.5, 0.3, 0.1, 0.1])
    indicators = pd.get_dummies(pd.Series(place), dtype=float)
    indicators[pd.isna(place)] = np.nan
    filled = indicators.fillna(indicators.mean()).to_numpy()
    prepared = np.column_stack([x / x.std(), filled / np.sqrt(filled.var(axis=0).sum())])
    found = principal_components(table(x=x, place=place, target=x))
    assert found.terms == ("x", "place = a", "place = b", "place = c")
    np.testing.assert_allclose(found.scores.T, PCA(2).fit_transform(prepared), atol=1e-8)


def test_thousands_of_categories_give_few_indicators():
    codes = np.arange(9000, dtype=np.int32) % 3000
    city = Column("city", "category", codes, tuple(map(str, range(3000))))
    assert len(principal_components(Table((city, column("x", codes % 7)))).terms) == 21


def test_a_large_table_is_sampled_but_every_row_is_placed():
    X = related(130_000, 3)
    large = numbers(X)
    found = principal_components(large)
    assert (found.sampled, found.rows) == (True, 100_000)
    expected = PCA(1).fit_transform(StandardScaler().fit_transform(X))[:, 0]
    assert abs(stats.pearsonr(found.scores[0], expected)[0]) > 0.9999
    np.testing.assert_allclose(correlations(large).matrix, np.corrcoef(X.T), atol=0.01)
    assert sum("100,000 rows" in note for note in overview(large)["notes"]) == 2


def test_scores_are_shares_of_the_targets_entropy():
    rng = np.random.default_rng(3)
    y = rng.choice(list("abc"), 5000)
    blurred = {
        f"kept {share}": np.where(rng.random(5000) < share, y, rng.permutation(y)) for share in (0, 1, 0.6)
    }
    found = ranking(table(**blurred, y=y))
    assert found.columns == ("kept 1", "kept 0.6", "kept 0")
    expected = [mutual_info_score(blurred[name], y) / mutual_info_score(y, y) for name in found.columns]
    np.testing.assert_allclose(found.scores, expected, atol=0.005)


def test_ranking_finds_a_curve_and_skips_rows_with_no_target():
    x, noise = np.random.default_rng(4).normal(size=(2, 600))
    found = ranking(table(noise=noise, x=x, y=np.where(np.arange(600) < 100, np.nan, x**2)))
    assert (found.columns[0], found.rows, found.sampled) == ("x", 500, False)
    assert found.scores[0] > 0.4 > 0.05 > found.scores[1]


def test_ranking_follows_row_weights():
    y = list("ab") * 100
    both = table(early=y[:100] + ["a"] * 100, late=["a"] * 100 + y[100:], y=y)
    assert ranking(both.with_weights([9] * 100 + [1] * 100)).columns[0] == "early"
    assert ranking(both.with_weights([1] * 100 + [9] * 100)).columns[0] == "late"


def test_labels_and_ignored_columns_take_no_part():
    columns = list(numbers(related(40, 5)).with_roles(target="x4", ignore=["x0"]).columns)
    columns[1] = replace(columns[1], role="label")
    some = Table(tuple(columns))
    assert set(ranking(some).columns) == set(principal_components(some).terms) == {"x2", "x3"}
    assert correlations(some).columns == ("x2", "x3", "x4")


@pytest.mark.parametrize(
    ("measure", "data", "words"),
    [
        (ranking, numbers(related(9, 2)), "Choose a target"),
        (ranking, table(x=[1, 2, 3], y=list("aaa")), "does not vary"),
        (ranking, table(y=list("aba")), "nothing to rank"),
        (correlations, table(x=list("abc"), y=[1, 2, 3]), "two number columns"),
        (correlations, table(x=[1], y=[2]), "at least 3 rows"),
        (principal_components, table(a=[1, 1, 1], b=[1, 2, 3], y=[1, 2, 3]), "two input columns"),
    ],
)
def test_what_cannot_be_measured_is_explained(measure, data, words):
    with pytest.raises(InputError, match=words):
        measure(data)


def test_the_overview_is_json():
    found = json.loads(json.dumps(overview(fivetribes.read(SAMPLE["iris"])), allow_nan=False))
    assert {entry["column"] for entry in found["ranking"][:2]} == {"petal length", "petal width"}
    assert found["correlations"][0]["pearson"] == pytest.approx(0.963, abs=0.001)
    assert found["variance_shares"][:2] == pytest.approx([0.730, 0.229], abs=0.001)
    assert len(overview(table(x=[1], y=[2]))["notes"]) == 3


def test_the_first_pair_adds_a_second_column_that_says_something_new():
    a, b, noise = np.random.default_rng(5).normal(size=(3, 900))
    y = np.where(a > 0, "high", np.where(b > 0.5, "left", "right"))
    assert set(telling_pair(table(noise=noise, a=a, copy=a + noise / 99, b=b, y=y))) - {"a", "copy"} == {"b"}
    assert telling_pair(table(noise=noise, a=a, y=a + b / 9)) == ("a", "y")
    assert telling_pair(numbers(np.column_stack([noise, a, b, a + b / 9]))) == ("x1", "x3")
