import numpy as np
import pytest

from fivetribes import InputError
from fivetribes.data.filtering import filtered
from fivetribes.data.table import Column, Table
from support.samples import table

PLAIN = table(
    **{"n": range(4), "age": [20, 30, None, 50], "a<b": [1, 0, 1, 0], "pay": ["<=50K", ">50K", None, ">50K"]}
)
PEOPLE = Table((*PLAIN.columns, Column("seen", "date", np.array([0, 0.5, 1, np.nan]))))


@pytest.mark.parametrize(
    ("where", "rows"),
    [
        ("age>=30", [1, 3]),
        ("AGE ≠ 30", [0, 2, 3]),
        ("age is missing", [2]),
        ("pay is not missing", [0, 1, 3]),
        ("pay = <=50K", [0]),
        ("pay == '>50k'", [1, 3]),
        ("pay != <=50K, >50K", [2]),
        ("pay contains 50", [0, 1, 3]),
        ("a<b > 0", [0, 2]),
        ("seen <= 1970-01-01", [0, 1]),
        ("seen > 1970-01-01 06:00", [1, 2]),
        (["age > 20", "n < 3"], [1]),
    ],
)
def test_conditions(where, rows):
    assert filtered(PEOPLE, where)["n"].values.tolist() == rows


@pytest.mark.parametrize(
    ("where", "said"),
    [
        ("age", "not a condition"),
        ("ages > 1", "Did you mean “age”"),
        ("age > 1,5", "number written as"),
        ("age > __import__('os')", "number written as"),
        ("seen > 03/02/2024", "date written as"),
        ("pay > 3", "takes only"),
        ("pay = rich", "The choices are"),
        ("age > 99", "No row is left"),
    ],
)
def test_mistakes_are_named(where, said):
    with pytest.raises(InputError, match=said):
        filtered(PEOPLE, where)
