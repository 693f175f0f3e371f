"""A cut in a date reads as a date."""

import re

import pandas as pd
import pytest

import fivetribes
from fivetribes.contract.model import Feature
from fivetribes.data.preparation.cuts import date_of_cut


def visits(step):
    """The class changes after the 40th. For days, that is at the end of a leap year."""
    moments = pd.date_range("2020-11-22", periods=900, freq=step)
    return pd.DataFrame({"visit": moments, "y": ["early"] * 40 + ["late"] * 860})


@pytest.mark.parametrize(
    ("algorithm", "options"),
    [("c45", {}), ("cart", {}), ("ripper", {}), ("cart", {"prepare": {"discretise": "mdl"}})],
)
def test_a_test_on_days_names_the_last_day_that_passes_it(algorithm, options):
    assert "≤ 2020-12-31" in fivetribes.fit(algorithm, visits("D"), **options).model.text()


def test_a_test_on_times_names_the_time():
    assert "≤ 2020-11-23 15:00:00" in fivetribes.fit("c45", visits("h")).model.text()


def test_evolved_rules_name_dates_too():
    text = fivetribes.fit("lcs", visits("D"), trials=2000).model.text()
    assert re.search(r"[≤>] 202\d-\d\d-\d\d", text) and not re.search(r"[≤>] 202\d\.", text)


def test_a_scaled_year_or_an_impossible_one_stays_a_number():
    assert "2020-" not in fivetribes.fit("cart", visits("D"), prepare={"scale": "standard"}).model.text()
    assert not any(
        date_of_cut(Feature(name="x", form="day"), float(year)) for year in ("inf", "nan", "1e300")
    )
