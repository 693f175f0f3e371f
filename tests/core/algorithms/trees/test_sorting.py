"""The sorted lists, against a plain sort."""

import numpy as np
import pytest
from scipy.stats import rankdata

from fivetribes.algorithms.trees.sorting import GAP, RANK_SHIFT, ROW_MASK, sort_columns, unsorted_sample
from fivetribes.contract.algorithm import finish
from fivetribes.contract.model import Feature
from fivetribes.data.dataset import Dataset

RNG = np.random.default_rng(0)
COLUMNS = {
    "measurements": RNG.normal(size=300),
    "ties and both zeros": RNG.choice([-2.5, -0.0, 0.0, 7], 300),
    "alike in all but the last bits": 1e15 + RNG.integers(40, size=300),
    "the same below zero": -1 - RNG.integers(40, size=300) * 2.0**-52,
    "extremes and both kinds of gap": RNG.choice([-1.7e308, -5e-324, 5e-324, 1.7e308, np.nan, -np.nan], 300),
}


@pytest.mark.parametrize("left_out", [None, np.arange(0, 300, 3)])
def test_ranks_rise_with_the_values_and_gaps_come_last(left_out):
    X = np.column_stack(list(COLUMNS.values()))
    data = Dataset(X, X[:, 0], tuple(Feature(name=name) for name in COLUMNS), Feature(name="y"))
    sample = unsorted_sample(data, np.ones(len(X)), left_out)
    finish(sort_columns(sample))
    for values, entries in zip(X.T, sample.entries, strict=True):
        rows = entries & ROW_MASK
        assert sorted(rows) == sample.members.tolist()
        assert (np.diff(entries) > 0).all()
        expected = np.nan_to_num(rankdata(values[rows], "dense", nan_policy="omit") - 1, nan=GAP)
        assert (entries >> RANK_SHIFT == expected).all()
    assert sample.has_gaps.tolist() == [False] * 4 + [True]
