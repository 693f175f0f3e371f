import csv
import io
import tempfile
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from fivetribes.contract.algorithm import finish
from fivetribes.errors import InputError
from fivetribes.storage import sheets
from fivetribes.storage.sheets import (
    Sheet,
    SheetColumn,
    coded_column,
    lazy_column,
    number_column,
    streaming,
    writing,
)
from fivetribes.words import exact_number

AWKWARD = [
    *(
        "=1+1",
        "+1",
        "-x",
        "@south",
        "{=A1}",
        "00501",
        "900719925474099301",
        "1e5",
        "TRUE",
        "http://a.example",
    ),
    *(
        "<i>east",
        "<r>x</r>",
        "R&D",
        " padded ",
        'say "so"',
        "a,b",
        "a\tb",
        "two\nlines",
        "剂量",
        "nan",
        "_x0041_",
    ),
]


def texts(name, cells):
    return lazy_column(name, cells.__getitem__)


def written(path, *columns, rows, title="Table"):
    finish(writing(Sheet(columns, rows, title), path))
    return path


def pages(path):
    book = CalamineWorkbook.from_path(str(path))
    return {
        name: book.get_sheet_by_name(name, load_merged_cells=False).to_python() for name in book.sheet_names
    }


def lines(path, separator=","):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, delimiter=separator))


def test_text_stays_text_in_every_format(tmp_path):
    wanted, column = [[cell] for cell in ["=name", *AWKWARD]], texts("=name", AWKWARD)
    book, commas, tabs = (
        written(tmp_path / f"t.{s}", column, rows=len(AWKWARD)) for s in ("xlsx", "csv", "tsv")
    )
    assert pages(book)["Table"] == lines(commas) == lines(tabs, "\t") == wanted
    assert commas.read_bytes().startswith(b"\xef\xbb\xbf")
    page = zipfile.ZipFile(book).read("xl/worksheets/sheet1.xml").decode()
    assert "<f" not in page and "hyperlink" not in page


@given(st.lists(st.tuples(st.text(st.characters(codec="utf-8")), st.floats()), max_size=30))
def test_csv_reads_back_exactly(rows):
    words, numbers, out = (
        [row[0] for row in rows],
        np.array([row[1] for row in rows]),
        io.StringIO(newline=""),
    )
    finish(streaming(Sheet([texts("a", words), number_column("b", numbers)], len(rows)), out))
    _, *found = csv.reader(io.StringIO(out.getvalue(), newline=""))
    assert [row[0] for row in found] == words
    np.testing.assert_array_equal([float(row[1] or "nan") for row in found], numbers)


def test_numbers_are_spelt_as_everywhere_else():
    rng = np.random.default_rng(0)
    edges = np.array([0, -0.0, 1e-4, 1e16, 100, 2.0**53, 5e-324, np.inf, -np.inf])
    usual = rng.normal(size=3000) * 10.0 ** rng.integers(-8, 20, 3000)
    for values in (edges, np.nextafter(edges, 1), usual, usual.round(2), usual.astype(np.float32), usual[:0]):
        assert number_column("x", values).texts(slice(None)) == list(map(exact_number, values))


def test_a_workbook_keeps_every_digit(tmp_path):
    numbers = np.concatenate([np.random.default_rng(0).normal(size=500), [0.1 + 0.2, 1e-300, 1e300, 3]])
    (page,) = pages(written(tmp_path / "t.xlsx", number_column("x", numbers), rows=len(numbers))).values()
    assert [row[0] for row in page[1:]] == numbers.tolist()


def test_gaps_infinities_and_long_whole_numbers(tmp_path):
    columns = (
        number_column("x", np.array([np.nan, np.inf, -0.0])),
        number_column("id", np.array([900719925474099301, 7, -(10**15)])),
        coded_column("c", np.array([1, -1, 0]), ["a", "b"]),
    )
    assert pages(written(tmp_path / "t.xlsx", *columns, rows=3))["Table"][1:] == [
        ["", "900719925474099301", "b"],
        ["inf", 7, ""],
        [0, "-1000000000000000", "a"],
    ]
    assert lines(written(tmp_path / "t.csv", columns[0], rows=3)) == [["x"], [""], ["inf"], ["0"]]


def test_padded_decimals_are_numbers_that_show_as_written(tmp_path):
    column = SheetColumn("price", ["1.50"].__getitem__, np.array([1.5]).__getitem__)
    path = written(tmp_path / "t.xlsx", column, rows=1)
    assert pages(path)["Table"][1] == [1.5]
    assert 'formatCode="0.00"' in zipfile.ZipFile(path).read("xl/styles.xml").decode()


def test_rows_past_a_sheets_limit_go_on_in_the_next(tmp_path, monkeypatch):
    monkeypatch.setattr(sheets, "EXCEL_ROWS", 26)
    found = pages(written(tmp_path / "t.xlsx", number_column("n", np.arange(60)), rows=60, title="a/b [1]?"))
    assert list(found) == ["a b  1", "a b  1 (2)", "a b  1 (3)"]
    assert [row[0] for page in found.values() for row in page[1:]] == list(range(60))
    assert all(page[0] == ["n"] for page in found.values())


def test_an_empty_table_has_its_header(tmp_path):
    column = number_column("x", np.empty(0))
    assert pages(written(tmp_path / "t.xlsx", column, rows=0))["Table"] == [["x"]]
    assert lines(written(tmp_path / "t.csv", column, rows=0)) == [["x"]]


@pytest.mark.parametrize(
    ("name", "columns", "why"),
    [
        ("t.xlsx", [texts("note", ["x" * 40_000])], "“note” has a text of over 32,767 characters in row 1"),
        ("t.xlsx", [texts("a", ["x"])] * 16_385, "16,385 columns"),
        ("t.ods", [texts("a", ["x"])], "should end in .xlsx, .csv or .tsv"),
    ],
)
def test_what_cannot_be_written_is_refused_and_the_old_file_stays(tmp_path, name, columns, why):
    (tmp_path / name).write_text("old")
    with pytest.raises(InputError, match=why):
        written(tmp_path / name, *columns, rows=1)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("name", "stage"), [("t.csv", "Export"), ("t.xlsx", "Export"), ("t.xlsx", "Packing")]
)
def test_stopping_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch, name, stage):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(sheets, "_POLL_SECONDS", 0)
    monkeypatch.setattr(sheets, "_CSV_SLICE", 10_000)
    (tmp_path / name).write_text("old")
    steps = writing(Sheet([number_column("n", np.arange(30_000))], 30_000), tmp_path / name)
    next(step for step in steps if step.stage.startswith(stage) and (step.step or not step.total))
    steps.close()
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
