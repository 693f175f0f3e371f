import pytest

from fivetribes.words import counted, exact_number, percent, short_number


@pytest.mark.parametrize(
    ("fraction", "text"),
    [(0, "0%"), (1, "100%"), (0.953, "95%"), (0.996, "99.6%"), (0.99996, "99.996%"), (0.0004, "0.04%")],
)
def test_a_percentage_is_perfect_only_when_it_is(fraction, text):
    assert percent(fraction) == text


def test_numbers_read_naturally():
    assert [short_number(v) for v in (0.123456, 1234.6, 123456.7)] == ["0.1235", "1235", "123,457"]
    assert [exact_number(v) for v in (3.0, -0.0, 0.1)] == ["3", "0", "0.1"]
    assert [counted(1, "row"), counted(1200, "leaf", "leaves")] == ["1 row", "1,200 leaves"]
