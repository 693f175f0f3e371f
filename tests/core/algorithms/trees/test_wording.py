import numpy as np
import pandas as pd
import pytest

import fivetribes
from fivetribes.algorithms.trees.inspection import candidates
from fivetribes.algorithms.trees.learners import CART
from fivetribes.algorithms.trees.wording import Rule, branch_text, rule, threshold_text, values_text
from fivetribes.contract.model import Feature
from support.trees import LEARNERS, dataset, fitted, mixed


def test_the_outline_keeps_names_as_they_are():
    frame = pd.DataFrame({"a<b": ["R&D", "销售"] * 4, "pay": ["<=50K", ">50K"] * 3 + ["<=50K"] * 2})
    assert fivetribes.fit("id3", frame, target="pay").model.text().splitlines() == [
        "a<b = R&D: <=50K (4 rows)",
        "a<b = 销售: >50K (4 rows, 1 wrong)",
    ]


def test_a_rule_merges_the_conditions_on_a_column():
    tree = fitted(CART, dataset(np.arange(9), [0, 0, 0, 0, 1, 1, 2, 2, 2]), pruning="none")
    assert [rule(tree, leaf) for leaf in np.flatnonzero(tree.branches == 0)] == [
        Rule(["x0 ≤ 3.5"], "c0", 4, 0),
        Rule(["3.5 < x0 ≤ 5.5"], "c1", 2, 0),
        Rule(["x0 > 5.5"], "c2", 3, 0),
    ]
    tree = fitted(CART, dataset(np.arange(5), [1.0, 9, 1, 2, 1], values=[5]), pruning="none")
    conditions = sorted(rule(tree, leaf).conditions for leaf in np.flatnonzero(tree.branches == 0))
    assert conditions == [["x0 is v0, v2 or v4"], ["x0 is v1"], ["x0 is v3"]]


@pytest.mark.parametrize(
    ("threshold", "text"),
    [
        (0.1 + 0.2, "0.3"),
        (-0.0, "0"),
        (1234567.5, "1234567.5"),
        (1 / 3, "0.333333"),
        (51.507351, "51.507351"),
    ],
)
def test_thresholds_are_short_but_keep_typed_digits(threshold, text):
    assert threshold_text(Feature(name="x"), threshold) == text


def test_a_long_list_of_values_ends_in_a_count():
    assert values_text("abcdefghij", np.arange(10)) == "a, b, c, d, e or 5 others"


@pytest.mark.parametrize("learner", LEARNERS)
def test_a_candidate_names_the_test_that_its_column_alone_would_get(learner):
    data = mixed(1, 600)
    tree = fitted(learner, data, pruning="none")
    offers = candidates(tree, data, 0)
    assert len(offers) == 4
    for offer in offers:
        values = len(data.features[offer.column].categories or ())
        alone = fitted(learner, dataset(data.X[:, offer.column], data.y, [values]), pruning="none")
        assert offer.test == (f"{values} values" if values and learner is not CART else branch_text(alone, 1))
