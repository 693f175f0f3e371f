from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fivetribes import InputError
from fivetribes.data.dataset import training_data
from fivetribes.evaluation.check import Check
from support.samples import table

keys = st.lists(st.none() | st.integers(0, 12), min_size=2, max_size=60)
shapes = st.sampled_from([{"folds": 2}, {"folds": 10}, {"method": "hold-out"}])


def dealt(key, notes=None, **settings):
    """The splits, or None where the dealer says that there can be none."""
    source = table(key=key, y=["ab"[row % 2] for row in range(len(key))])
    dealer, data = Check.configured(settings).dealer(source), training_data(source, True, [])
    if dealer.can_split(data):
        return dealer.splits(data, np.random.default_rng(0), [] if notes is None else notes)
    with pytest.raises(InputError, match="two"):
        dealer.splits(data, np.random.default_rng(0), [])
    return None


@given(keys, st.sampled_from([{"folds": 3, "repeats": 2}, {"folds": 99}, {"method": "leave-one-out"}]))
def test_each_repeat_tests_every_row_once_and_learns_from_the_rest(key, settings):
    splits, rows = dealt(key, **settings), list(range(len(key)))
    assert sorted(row for split in splits for row in split.held) == sorted(rows * settings.get("repeats", 1))
    assert all(len(s.held) and sorted([*s.training, *s.held]) == rows for s in splits)


def test_repeats_deal_afresh():
    first, _, second, _ = dealt(range(40), folds=2, repeats=2)
    assert set(first.held) not in (set(second.held), set(second.training))


@given(keys, shapes | st.just({"method": "leave-one-out"}))
def test_no_group_is_on_both_sides(key, settings):
    splits = dealt(key, group="key", **settings)
    assert (splits is None) == (len(set(key)) < 2)
    for split in splits or ():
        learnt, tested = ({key[row] for row in rows} for rows in (split.training, split.held))
        assert learnt and tested and not learnt & tested and learnt | tested == set(key)


@given(keys, shapes)
def test_a_fold_learns_from_all_earlier_times_and_no_others(key, settings):
    splits, times = dealt(key, time="key", **settings), np.array(key, float)
    assert (splits is None) == (len(set(key) - {None}) < 2)
    for split in splits or ():
        assert len(split.training)
        assert split.training.tolist() == np.flatnonzero(times < times[split.held].min()).tolist()


def test_row_order_can_stand_for_time():
    splits = dealt([0] * 12, time="#", folds=3)
    assert [(len(s.training), s.held.tolist()) for s in splits] == [(n, [n, n + 1, n + 2]) for n in (3, 6, 9)]


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({}, ["only 6 rows"]),
        ({"group": "key"}, ["2 rows with no “key” count as one group", "only 3 groups"]),
        ({"time": "key"}, ["leaves out 2 rows", "leaves 1 fold"]),
    ],
)
def test_what_could_not_be_done_as_asked_is_noted(settings, said):
    dealt([1, 1, 2, 2, None, None], notes := [], **settings)
    assert all(words in note for words, note in zip(said, notes, strict=True))


def test_rows_that_were_left_out_do_not_shift_the_groups():
    source = table(key=[9, 1, 1, 2, 2], y=[None, *"abab"])
    data = training_data(source, True, [])
    splits = Check(group="key").dealer(source).splits(data, np.random.default_rng(0), [])
    assert sorted(data.rows[split.held].tolist() for split in splits) == [[1, 2], [3, 4]]
    assert not Check(group="key").dealer(source).can_split(replace(data, rows=data.rows[:2]))


@pytest.mark.parametrize(
    ("key", "settings", "reason"),
    [
        (range(4), {"group": "y"}, "column to predict"),
        ("abcd", {"time": "key"}, "dates or numbers"),
        (range(4), {"time": "key", "group": "key"}, "not both"),
        (range(4), {"time": "key", "repeats": 2}, "no chance"),
        (range(20_001), {"method": "leave-one-out"}, "limit is 20,000"),
    ],
)
def test_checks_that_make_no_sense_are_refused(key, settings, reason):
    with pytest.raises(InputError, match=reason):
        dealt(key, **settings)
