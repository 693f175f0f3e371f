from dataclasses import replace

import pytest

import fivetribes
from fivetribes.running.fit import plan, with_search
from fivetribes.running.picks import Pick, caution_for
from fivetribes.running.verdict import verdict
from support.samples import SAMPLE


@pytest.fixture(scope="module")
def tuned():
    return fivetribes.tune("c45", SAMPLE["iris"], {"max_depth": [1, 3]}, cv=2)


def caution(tuned, algorithm="c45", sample="iris", depth=3, **options):
    run = plan(algorithm, SAMPLE[sample], {"max_depth": depth}, **({"cv": 10} | options))
    return caution_for(run, [None, Pick.of_search(tuned)])


def test_picked_settings_on_the_same_rows_name_the_honest_score(tuned):
    assert f"honest score was {verdict(tuned).score}" in caution(tuned)
    assert caution(tuned, seed=5, ignore="sepal width") == caution(tuned)


def test_other_settings_rows_or_a_test_file_need_no_caution(tuned):
    for other in ({"depth": 2}, {"algorithm": "cart"}, {"sample": "wine"}, {"test": SAMPLE["iris"]}):
        assert not caution(tuned, **other)


def test_a_later_search_is_flattered_only_by_what_it_does_not_search_again(tuned):
    pick = Pick.of_search(tuned)
    assert not pick.flatters(with_search(pick.adopted(), "max_depth"))
    assert pick.flatters(with_search(pick.adopted(), "confidence"))


def test_settings_that_were_there_before_were_not_picked():
    curve = fivetribes.validation_curve("c45", SAMPLE["iris"], "max_depth", [1, 3], max_depth=3)
    pick = Pick.of_curve(curve)
    assert pick.is_used_by(curve.run) and not pick.flatters(replace(curve.run))
