import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import mutual_info_score

from fivetribes.data.relevance import Relevance, equal_count_cuts, groups_of


@given(st.lists(st.integers(0, 25), max_size=80), st.integers(2, 12))
def test_cuts_are_the_changes_of_value_nearest_to_equal_shares(values, bins):
    changes = sorted(set(values))[:-1]
    if len(changes) >= bins:
        below = {cut: sum(value <= cut for value in values) for cut in changes}
        nearest = [min(changes, key=lambda c: abs(below[c] * bins - len(values) * n)) for n in range(1, bins)]
        changes = sorted(set(nearest))
    assert equal_count_cuts(np.array(values, float), bins).tolist() == changes


@given(st.integers(0, 10**6), st.integers(2, 150), st.sampled_from([2, 100]), st.booleans(), st.booleans())
def test_a_block_scores_each_columns_information_beyond_a_shuffles(seed, rows, classes, coded, weighted):
    rng = np.random.default_rng(seed)
    target, weights = rng.permutation(rows) % classes, rng.integers(1, 4 if weighted else 2, rows)
    block = np.array(
        [(target + rng.integers(0, 2, rows) * rng.integers(0, 99, rows)) % n for n in (1, 3, 99, 99)], float
    )
    block[rng.random(block.shape) < rng.choice([0, 0.3, 1], (4, 1))] = np.nan

    def information(groups):
        return mutual_info_score(groups.repeat(weights), target.repeat(weights))

    expected = []
    for column in block:
        cuts = equal_count_cuts(column[~np.isnan(column)], int(np.clip(rows // 10, 2, 10)))
        groups = np.where(np.isnan(column), -1, column if coded else np.searchsorted(cuts, column)).astype(
            int
        )
        gain = information(groups) - information(np.random.default_rng(0).permutation(groups))
        expected.append(max(0, gain) / information(target))
    found = Relevance(target, weights.astype(float) if weighted else None).of(groups_of(block, coded))
    assert found == pytest.approx(expected, abs=1e-9)
