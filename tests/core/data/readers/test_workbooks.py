import zipfile
from datetime import date, datetime

import pytest
import xlsxwriter

from fivetribes import InputError, read
from fivetribes.data.readers import preview, workbook

TABLE = [["x", "kind"], *([n + 0.5, "ab"[n % 2]] for n in range(8))]


@pytest.fixture
def book(tmp_path):
    def save(sheets, finish=lambda sheet: None):
        with xlsxwriter.Workbook(tmp_path / "book.xlsx", {"default_date_format": "mm/dd/yy"}) as file:
            for name, rows in sheets.items():
                sheet = file.add_worksheet(name)
                for position, row in enumerate(rows):
                    sheet.write_row(position + 1, 1, row)
            finish(sheet)
        return tmp_path / "book.xlsx"

    return save


def test_the_first_real_table_is_read_and_another_can_be_chosen(book):
    path = book({"Cover": [["Made by"], ["Ann"]], "Empty": [], "数据": TABLE, "More": TABLE[:3]})
    table = read(path)
    assert (len(table), "“数据”" in table.notes[0]) == (8, True)
    assert len(read(path, sheet="more")) == len(read(path, sheet=4)) == 2
    shown = preview(path)
    assert (shown.sheets, shown.options.sheet) == (("Cover", "Empty", "数据", "More"), "数据")
    assert shown.rows[shown.options.header_row - 1] == ("x", "kind")
    with pytest.raises(InputError, match="“Empty” is empty"):
        read(path, sheet="Empty")
    assert "no sheet" in str(preview(path, shown.options.changed(sheet="Other")).problem)


def test_cells_keep_their_types(book):
    rows = [
        ["when", "paid", "mixed", "size", "code"],
        [date(2024, 2, 3), True, 1.234, 1, "007"],
        [datetime(2024, 3, 4, 12), False, "70,25", "large", 12],
    ]
    assert [[column.cell(0), column.cell(1)] for column in read(book({"Data": rows})).columns] == [
        ["2024-02-03", "2024-03-04T12:00:00"],
        ["TRUE", "FALSE"],
        ["1.234", "70.25"],
        ["1", "large"],
        ["007", "12"],
    ]


def test_a_doubtful_mark_in_text_is_asked_about(book):
    with pytest.raises(InputError, match=r"“1\.200” in row 3"):
        read(book({"Data": [["a", "b"], ["1.200", 1], [17, 2]]}))


def test_merged_cells_and_formula_errors(book):
    def finish(sheet):
        sheet.merge_range(10, 2, 11, 2, "c")
        sheet.write_column(10, 1, [20, 21])
        sheet.write_formula(2, 1, "=1/0", None, "#DIV/0!")

    table = read(book({"Data": TABLE}, finish))
    assert (table["kind"].cell(9), table["x"].kind, table["x"].missing) == ("c", "number", 1)


def test_baskets_in_a_workbook(book, contents):
    rows = [["milk", "bread"], ["bread"], ["milk", "eggs", "bread"], ["eggs", "milk"]]
    assert contents(read(book({"Data": rows}))) == list(map(sorted, rows))


def test_the_extension_does_not_matter(book, saved):
    assert len(read(saved(book({"Data": TABLE}).read_bytes(), "book.csv"))) == 8
    assert len(read(saved("a\tb\n1\t2\n", "export.xls"))) == 1


def test_damaged_and_oversized_workbooks_are_refused(book, saved, tmp_path, monkeypatch):
    with pytest.raises(InputError, match="damaged or cut short"):
        read(saved(book({"Data": TABLE}).read_bytes()[:2000], "half.xlsx"))
    with pytest.raises(InputError, match="stray cells"):
        read(book({"Data": TABLE}, lambda sheet: sheet.write(1_000_000, 16_000, 1)))
    with zipfile.ZipFile(tmp_path / "packed.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", bytes(1_000_000))
    monkeypatch.setattr(workbook, "MOST_UNPACKED_BYTES", 100_000)
    with pytest.raises(InputError, match="unpacks to"):
        read(tmp_path / "packed.xlsx")
