import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.io import arff

from fivetribes import InputError, read
from fivetribes.data.readers import Pasted
from support.reference import reference_path

ARFF = r"""% An invented example
@RELATION 'odd cases'
@attribute 'dose mg' REAL % a remark
@attribute 地区 {南, 北, 'far, away', unused}
@attribute remark string
@attribute seen date "dd/MM/yyyy HH:mm"
@attribute class{no,yes}
@data
0.5, 北, 'it\'s 50%', '03/02/2024 12:00', yes
?,'far, away',"?",?,no, {2.5}
{0 007, 4 yes}
1e2 南 plain "04/02/2024 00:00" no % parted by spaces
"""


def test_every_feature(read_text):
    table = read_text(ARFF, "wrongly-named.txt")
    assert [(c.name, c.kind, [c.cell(row) for row in range(4)]) for c in table.columns] == [
        ("dose mg", "number", ["0.5", "", "7", "100"]),
        ("地区", "category", ["北", "far, away", "南", "南"]),
        ("remark", "text", ["it's 50%", "?", "", "plain"]),
        ("seen", "date", ["2024-02-03T12:00:00", "", "", "2024-02-04"]),
        ("class", "category", ["yes", "no", "yes", "no"]),
    ]
    assert table["地区"].categories == ("南", "北", "far, away", "unused")
    assert table.weights.tolist() == [1, 2.5, 1, 1]
    assert (table["remark"].role, table.target.name) == ("label", "class")
    assert read_text(ARFF, kinds={"dose mg": "category"})["dose mg"].cell(2) == "007"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("0.5, 北", "0.5, 西", "Line 9 .* “西” for “地区”"),
        ("0.5, 北", "much, 北", "Line 9 .* “much” for “dose mg”"),
        ("0.5, 北,", "0.5,", "Line 9 .* 4 values, but there are 5"),
        ("03/02/2024", "2024-02-03", "Line 9 .* should be a date"),
        ("away',\"", 'away,"', "Line 10 .* quotation mark"),
        ("{2.5}", "{-1}", "Line 10 .* weight"),
        ("4 yes}", "5 yes}", "Line 11 .* position"),
        ("string", "relational", "Line 5 .* “relational”"),
        ("unused}", "unused", "Line 5 .* closed"),
        ("@data", "", "Line 9 .* @data"),
        (ARFF.partition("@data")[2], "", "Line 8 .* no rows"),
    ],
)
def test_damage_is_named_with_its_line(old, new, message):
    with pytest.raises(InputError, match=message):
        read(Pasted(ARFF.replace(old, new)))


_EDITS = st.tuples(
    st.integers(0, len(ARFF)), st.integers(0, 30), st.text("{}'\",?%@\\ \n09e.-a\0\x85", max_size=3)
)


@settings(max_examples=500, deadline=None, derandomize=True, database=None)
@given(st.lists(_EDITS, min_size=1, max_size=3))
def test_damaged_text_gives_a_sound_table_or_a_message(edits):
    text = ARFF
    for start, length, new in edits:
        text = text[:start] + new + text[start + length :]
    try:
        table = read(Pasted(text), layout="table")
    except InputError as error:
        assert "Pasted cells" in str(error) or "“" in str(error)
        return
    for column in table.columns:
        assert len(column.values) == len(table)
        assert (
            (column.values < len(column.categories)).all()
            if column.is_coded
            else not np.isinf(column.values).any()
        )


@pytest.mark.parametrize("name", ["iris", "labor", "vote", "cpu", "diabetes", "credit-g"])
def test_agrees_with_scipy(name):
    path = reference_path(f"tables/{name}.arff")
    rows, meta = arff.loadarff(path)
    table = read(path)
    assert table.target is table.columns[-1] and len(table.inputs) == len(meta.names()) - 1
    for column, attribute in zip(table.columns, meta.names(), strict=True):
        if column.is_coded:
            expected = [cell.decode().strip("'").replace("?", "") for cell in rows[attribute]]
            assert [column.cell(row) for row in range(len(table))] == expected
        else:
            np.testing.assert_equal(column.values, rows[attribute])
