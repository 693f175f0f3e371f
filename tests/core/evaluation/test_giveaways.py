import numpy as np
import pandas as pd
import pytest

import fivetribes
from fivetribes.data.exploring.giveaways import giveaways
from support.samples import SAMPLE


def frame(seed, rows=300):
    random = np.random.default_rng(seed)
    calls = random.normal(size=rows)
    left = calls + random.normal(size=rows) > 0
    columns = {"calls": calls, "age": random.normal(size=rows), "plan": random.choice(["a", "b"], rows)}
    return pd.DataFrame(columns | {"left": np.where(left, "yes", "no")}), left, random


@pytest.mark.parametrize("seed", range(3))
def test_an_amount_or_a_gap_that_follows_the_event_is_named_first(seed):
    data, left, random = frame(seed)
    data["refund"] = left * random.uniform(20, 200, len(data))
    data["reason"] = np.where(left, random.choice(["price", "moved"], len(data)), None)
    run = fivetribes.fit("baseline", data, target="left")
    assert run.giveaways == ("refund", "reason")
    assert run.own_notes[0].startswith("“refund” and “reason” each all but give the answer away")


def test_a_number_in_other_units_gives_a_number_away():
    data, _, _ = frame(0)
    data["price"] = np.exp(data["calls"] + data["age"])
    run = fivetribes.fit("baseline", data.assign(tax=data["price"] / 5), target="price")
    assert run.giveaways == ("tax",)


def test_sorting_by_the_target_blames_no_column():
    data = frame(0)[0].sort_values("left").assign(same=1.5)
    assert fivetribes.fit("baseline", data, target="left").giveaways == ()


@pytest.mark.parametrize("sample", ["iris", "wine", "loans"])
def test_columns_that_are_merely_good_are_left_alone(sample):
    assert giveaways(fivetribes.fit("baseline", SAMPLE[sample]).source) == ()
