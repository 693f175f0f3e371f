"""The search finds exactly what measuring every pair by the definition finds."""

from dataclasses import replace

import numpy as np
import pytest

from fivetribes.algorithms.similarity.neighbours.finder import remembering
from fivetribes.algorithms.similarity.neighbours.index import indexing, scrambled
from fivetribes.contract.algorithm import finish

POWERS = [1.0, 1.5, 2.0, 3.0, 7.0, np.inf]


def by_definition(old, new, categories, power, weights=None):
    differences = np.zeros((len(new), len(old), old.shape[1]))
    for column, count in enumerate(categories):
        apart = np.abs(new[:, column, None] - old[:, column])
        apart = np.sqrt(2) * np.sign(apart) if count else apart
        if (known := ~np.isnan(old[:, column])).any():
            share = None if weights is None else weights[known]
            apart[:, ~known] = np.sqrt(np.average(apart[:, known] ** 2, axis=1, weights=share))[:, None]
        differences[..., column] = np.nan_to_num(apart)
    return np.linalg.norm(differences, power, axis=2)


def finder_of(X, most, categories=None, power=2.0, weights=None):
    return finish(remembering(X, categories or [0] * X.shape[1], weights, power, most))


def either_way(finder, new, count):
    """With a tree and without, which must agree."""
    index = finder.index
    rows = np.empty((len(index.order), new.shape[1]))
    rows[index.members] = index.rows
    ranked = index.order, rows, np.sort(index.members)
    indexes = (finish(indexing(finder.ruler, *ranked, tree)) for tree in (True, False))
    descended, swept = (replace(finder, index=index).nearest(new, count) for index in indexes)
    np.testing.assert_array_equal(descended, swept)
    return swept


def assert_nearest(old, new, count, categories=None, power=2.0, weights=None):
    finder = finder_of(old, count, categories, power, weights)
    distances, found = either_way(finder, new, count)
    true = by_definition(old, new, categories or [0] * old.shape[1], power, weights)
    np.testing.assert_allclose(distances, np.sort(true, axis=1)[:, :count], rtol=1e-9, atol=0)
    np.testing.assert_allclose(distances, np.take_along_axis(true, found, axis=1), rtol=1e-9, atol=0)
    assert all(len(set(each)) == count for each in found)
    return finder


@pytest.mark.parametrize("power", POWERS)
@pytest.mark.parametrize("columns", [3, 14])
def test_numbers(power, columns):
    X = np.random.default_rng(0).normal(size=(1037, columns))
    assert_nearest(X[:1000], X[1000:], 7, power=power)


def test_a_tree_is_kept_only_where_it_rules_rows_out():
    rng = np.random.default_rng(0)
    scattered = rng.normal(size=(20_000, 12))
    flat = scattered[:, :2] @ rng.normal(size=(2, 12))
    assert len(finder_of(flat, 5).index.nodes) and not len(finder_of(scattered, 5).index.nodes)


@pytest.mark.parametrize("seed", range(60))
def test_any_mixture_of_numbers_categories_and_gaps(seed):
    rng = np.random.default_rng(seed)
    rows, categories = (
        int(rng.choice([1, 2, 64, 65, 700])),
        rng.choice([0, 0, 2, 9], rng.integers(1, 12)).tolist(),
    )
    X = np.empty((rows + 21, len(categories)))
    for values, count in zip(X.T, categories, strict=True):
        numbers = (rng.standard_cauchy(len(X)) * 10.0 ** rng.integers(-2, 3)).round(rng.choice([0, 9]))
        values[:] = rng.integers(count, size=len(X)) if count else numbers
        for part in (values[:rows], values[rows:]):
            part[rng.random(len(part)) < rng.choice([0, 0, 0.1, 0.6, 1])] = np.nan
    weights = rng.uniform(0.1, 3, rows) if seed % 2 else None
    count = min(rows, int(rng.choice([1, 5, 80])))
    assert_nearest(X[:rows], X[rows:], count, categories, POWERS[seed // 2 % len(POWERS)], weights)


@pytest.mark.parametrize("columns", [2, 12])
@pytest.mark.parametrize("trouble", ["offset", "near copies", "far clusters", "outlier", "far queries"])
def test_what_float32_cannot_tell_apart(trouble, columns):
    rng = np.random.default_rng(1)
    X = rng.normal(size=(840, columns))
    if trouble == "offset":
        X += 1e12
    elif trouble == "near copies":
        X = X[rng.integers(10, size=len(X))] + 1e-8 * X
    elif trouble == "far clusters":
        X += 1e7 * rng.integers(-1, 2, (len(X), 1))
    else:
        X[slice(0, 840, 20) if trouble == "outlier" else slice(800, None)] *= 1e60
    assert_nearest(X[:800], X[800:], 5)


@pytest.mark.parametrize("unit", [2.0**-900, 2.0**900])
def test_units_whose_squares_would_overflow(unit):
    X = np.random.default_rng(2).normal(size=(300, 3))
    X[::7, 0] = np.nan
    distances, found = finder_of(X, 4).nearest(X[:50], 4)
    scaled, same = finder_of(X * unit, 4).nearest(X[:50] * unit, 4)
    assert (found == same).all() and (scaled == distances * unit).all()


@pytest.mark.parametrize("columns", [2, 9])
def test_ties_go_by_a_fixed_order(columns):
    X = np.random.default_rng(3).integers(3, size=(3000, columns)).astype(float)
    order = scrambled(len(X))
    true = by_definition(X[order], X[:30], [0] * columns, 2)
    assert (either_way(finder_of(X, 20), X[:30], 20)[1] == order[true.argsort(kind="stable")[:, :20]]).all()


def test_copies_that_could_never_be_found_are_not_searched():
    X = np.random.default_rng(4).integers(2, size=(5000, 2)).astype(float)
    assert len(assert_nearest(X, X[:9] + 0.1, 6).index.members) == 4 * 6


def test_the_order_of_ties_holds_every_row_once():
    assert all(sorted(scrambled(count)) == list(range(count)) for count in range(1, 130))
