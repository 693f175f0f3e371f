import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from fivetribes.evaluation.splits import fold_numbers, hold_out

labels = st.lists(st.integers(0, 4), min_size=2, max_size=200).map(np.array)


@given(labels, st.integers(2, 10))
def test_folds_are_even_in_size_and_in_each_class(y, folds):
    dealt = fold_numbers(y, folds, np.random.default_rng(0))
    for part in (dealt, *(dealt[y == code] for code in set(y))):
        assert np.ptp(np.bincount(part, minlength=folds)) <= 1


@given(labels, st.floats(0.01, 0.9))
def test_a_hold_out_takes_its_share_of_each_class(y, fraction):
    kept, held = hold_out(y, fraction, np.random.default_rng(0))
    assert sorted([*kept, *held]) == list(range(len(y)))
    assert len(held) == np.clip(round(fraction * len(y)), 1, len(y) - 1)
    for code in set(y):
        assert abs((y[held] == code).sum() - (y == code).sum() * len(held) / len(y)) <= 1
