import numpy as np
from sklearn.impute import SimpleImputer

from fivetribes import Accepts, Supervised
from fivetribes.data.dataset import training_data
from fivetribes.data.preparation import MOST_INDICATORS, fit_preparation
from support.samples import table


class Fussy(Supervised):
    scale: bool = True


class Easy(Supervised):
    accepts = Accepts(missing=True, categories=True, unscaled=True)


def prepared(source, algorithm):
    data = training_data(source, False, [])
    return fit_preparation(data, algorithm).apply(data)


def test_numbers_are_filled_with_the_mean_and_standardised():
    x = np.array([1, 4, np.nan, 9, 2.5])
    filled = SimpleImputer().fit_transform(x[:, None])
    source = table(x=x, y=range(5))
    np.testing.assert_allclose(prepared(source, Fussy(scale=False)).X, filled)
    np.testing.assert_allclose(prepared(source, Fussy()).X, (filled - np.nanmean(x)) / np.nanstd(x))


def test_constant_and_empty_columns_become_zero():
    data = prepared(table(same=[0.1] * 7, empty=[None] * 7, y=range(7)), Fussy())
    np.testing.assert_allclose(data.X, 0, atol=1e-12)


def test_categories_become_named_indicators():
    data = prepared(table(c=["a", "b", "c", "b", None], two=["n", "y", "n", "y", "y"], y=range(5)), Fussy())
    assert [feature.name for feature in data.features] == ["c=a", "c=b", "c=c", "two=y"]
    assert data.X.tolist() == [[1, 0, 0, 0], [0, 1, 0, 1], [0, 0, 1, 0], [0, 1, 0, 1], [0, 1, 0, 1]]


def test_thousands_of_values_do_not_become_thousands_of_columns():
    data = prepared(table(c=[f"v{n}" for n in range(2000)] + ["v999"] * 5, y=range(2005)), Fussy())
    assert data.X.shape[1] == MOST_INDICATORS
    assert "c=v999" in [feature.name for feature in data.features]


def test_an_algorithm_that_accepts_everything_gets_the_data_as_it_is():
    data = prepared(table(x=[1, None], c=["a", "b"], y=[0, 1]), Easy())
    np.testing.assert_array_equal(data.X, [[1, 0], [np.nan, 1]])
