"""Each file in tests/fixtures/inputs gives its right result."""

from collections import Counter
from itertools import combinations

import numpy as np
import pytest

from fivetribes import InputError, read
from fivetribes.data.dataset import matrix, training_data
from fivetribes.data.readers import Ambiguous
from fivetribes.running.tasks import TASKS


def test_clean_file_opens_without_a_note(inputs):
    table = read(inputs / "clean.csv")
    assert (len(table), table.notes, table.target.name) == (10, (), "outcome")
    assert table["dose"].values.mean() == pytest.approx(0.328)
    assert table["weight"].values.mean() == pytest.approx(71.35)
    assert table["site"].categories == ("east", "north", "south")
    assert table["outcome"].categories == ("better", "same")


@pytest.mark.parametrize(
    "name",
    [
        "semicolon-decimal-comma.csv",
        "title-and-empty-rows.csv",
        "excel-utf8.csv",
        "excel-unicode.txt",
        "title.xlsx",
    ],
)
def test_same_table_as_the_clean_file(inputs, contents, clean, name):
    table = read(inputs / name)
    assert contents(table) == clean
    assert ("Dose trial export" in " ".join(table.notes)) == ("title" in name)


def test_no_header(inputs, contents, clean):
    table = read(inputs / "no-header.data")
    assert [column[1:] for column in contents(table)] == [column[1:] for column in clean]
    assert [column.name for column in table.columns] == ["column 1", "column 2", "column 3", "column 4"]


@pytest.mark.parametrize(("name", "first"), [("gbk.csv", "剂量"), ("big5.csv", "劑量")])
def test_chinese_encodings(inputs, contents, clean, name, first):
    table = read(inputs / name)
    assert table.columns[0].name == first
    assert [column[-1] for column in contents(table)[:2]] == [column[-1] for column in clean[:2]]


def test_codes(inputs):
    table = read(inputs / "codes.csv")
    assert table["case"].role == "label"
    assert [table["case"].cell(row) for row in range(10)] == [str(900719925474099301 + n) for n in range(10)]
    postcode = table["postcode"]
    assert (postcode.kind, postcode.role, postcode.cell(0)) == ("category", "input", "00501")


def test_missing_marks(inputs):
    table = read(inputs / "missing-marks.csv")
    assert (table["dose"].kind, table["dose"].missing, table["site"].missing) == ("number", 3, 0)
    assert any("“site”" in note and "“NA”" in note for note in table.notes)
    assert read(inputs / "missing-marks.csv", missing=["NA", "?"])["site"].missing == 4


def test_headers(inputs):
    table = read(inputs / "headers.csv")
    assert [column.name for column in table.columns] == ["dose", "dose (2)", "site #", "outcome"]
    assert "Dropped 2 empty columns with no name." in table.notes


def test_markup_stays_as_typed(inputs):
    table = read(inputs / "markup.csv")
    assert [column.name for column in table.columns] == ["a<b", "<b>weight</b>", "R&D", "income"]
    assert set(table["R&D"].categories) == {"=1+1", "@south", "<i>east"}
    assert table["income"].categories == ("<=50K", ">50K")


def test_the_last_row_settles_the_date_order(inputs, read_text):
    visit = read(inputs / "dates.csv")["visit"]
    assert (visit.kind, visit.role, visit.cell(0), visit.cell(9)) == (
        "date",
        "input",
        "2024-02-03",
        "2024-06-25",
    )
    shorter = "".join((inputs / "dates.csv").read_text(encoding="utf-8").splitlines(keepends=True)[:-1])
    with pytest.raises(Ambiguous, match=r"“visit”.*03/02/2024.*line 2") as asked:
        read_text(shorter)
    assert (asked.value.flag, list(asked.value.choices)) == ("--date-order", ["dmy", "mdy"])
    assert read_text(shorter, date_order="mdy")["visit"].cell(0) == "2024-03-02"


def test_new_rows_match_by_name(inputs):
    features, notes = training_data(read(inputs / "clean.csv"), True, []).features, []
    new = read(inputs / "new-rows.csv")
    np.testing.assert_equal(
        matrix(new, features, notes)[0], [[0.7, 0, 70], [0.1, np.nan, 65], [0.55, 1, np.nan]]
    )
    assert new["note"].cell(2) == "third"
    with pytest.raises(InputError, match="“dose”"):
        matrix(read(inputs / "new-rows-without-dose.csv"), features, notes)


@pytest.mark.parametrize("layout", ["ragged", "padded", "01", "long"])
def test_every_basket_layout_gives_the_same_baskets(inputs, contents, layout):
    baskets = contents(TASKS["itemsets"].arrange(read(inputs / f"baskets-{layout}.csv"), None, []))
    lines = (inputs / "baskets-ragged.csv").read_text(encoding="utf-8").splitlines()
    assert baskets == [sorted(set(line.split(","))) for line in lines]
    counts = Counter(part for basket in baskets for n in range(1, 6) for part in combinations(basket, n))
    assert (len(baskets), sum(count >= 7 for count in counts.values())) == (25, 11)
    assert counts["green tea", "milk"] == 7
