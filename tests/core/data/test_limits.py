"""Weights and targets at the ends of what floats hold."""

import numpy as np
import pandas as pd
import pytest

import fivetribes
from fivetribes import InputError

FRAME = pd.DataFrame({"x": [0.5, 1.5, 2.5, 4.5], "y": [1.5, 2.5, 3.5, 6.5]})


@pytest.mark.parametrize(("unit", "kept"), [(1e14, True), (1e-14, True), (1e307, False), (1e-308, False)])
def test_weights_that_can_count_no_rows_keep_their_proportions(unit, kept):
    weights = np.array([0, 1, 1, 2])
    found = fivetribes.read(FRAME).with_weights(weights * unit).weights
    np.testing.assert_allclose(found, weights * unit if kept else weights)


def test_a_weight_that_drowns_all_others_is_refused():
    table = fivetribes.read(FRAME)
    with pytest.raises(InputError, match="Row 2 weighs over 1e15 times any other"):
        table.with_weights([1, 1e30, 1, 1])
    for weights in ([0, 1e30, 0, 0], [1, 1, 1, 1e-300]):
        table.with_weights(weights)


@pytest.mark.parametrize("unit", [1e70, 1e-71])
def test_a_target_beyond_the_limit_is_refused_but_may_be_an_input(unit):
    frame = FRAME.assign(y=FRAME.y * unit)
    with pytest.raises(InputError, match="between 1e-70 and 1e70"):
        fivetribes.fit("baseline", frame, target="y")
    assert fivetribes.fit("baseline", frame, target="x").finished
