"""Random tables and baskets, written by other libraries, come back as they were."""

import csv
import io
from datetime import date

import pandas as pd
import pytest
import xlwt
from hypothesis import given, settings
from hypothesis import strategies as st

from fivetribes import read
from fivetribes.data.readers import Pasted

quick = settings(max_examples=40, deadline=None, derandomize=True, database=None)

WORDS = [
    "red",
    "green tea",
    "a,b",
    "x;y",
    'say "hi"',
    "it's",
    "<=50K",
    "R&D",
    "北京",
    "Zürich",
    "p|q",
    "two\nlines",
]
CELLS = {
    "number": st.one_of(
        st.integers(-(10**9), 10**9).map(float), st.floats(-1e6, 1e6).map(lambda x: round(x, 6))
    ),
    "category": st.sampled_from(WORDS),
    "date": st.dates(date(1950, 1, 1), date(2049, 1, 1)),
}


@st.composite
def tables(draw):
    """Columns by name. The first has no gaps, so that no row is empty."""
    rows = draw(st.integers(2, 7))
    columns = {
        "size": draw(st.lists(st.integers(0, 999).map(lambda n: n + 0.25), min_size=rows, max_size=rows))
    }
    for name in draw(st.lists(st.sampled_from(["b c", "重量", "e,f", "<g>"]), min_size=1, unique=True)):
        cells = CELLS[draw(st.sampled_from(list(CELLS)))]
        columns[name] = [
            draw(cells),
            *draw(st.lists(cells | st.none(), min_size=rows - 1, max_size=rows - 1)),
        ]
    return columns


def rows_of(columns):
    return [list(columns), *zip(*columns.values(), strict=True)]


def as_text(columns, separator, decimal="."):
    stream = io.StringIO()
    rows = [
        [repr(c).replace(".", decimal) if isinstance(c, float) else c for c in row]
        for row in rows_of(columns)
    ]
    csv.writer(stream, delimiter=separator).writerows(rows)
    return stream.getvalue()


def as_arff(columns, sparse):
    def quote(cell):
        return "'" + str(cell).replace("'", "\\'").replace("\n", "\\n") + "'"

    types = {float: "numeric", date: "date yyyy-MM-dd", str: "{" + ",".join(map(quote, WORDS)) + "}"}
    lines = [
        "@relation r",
        *(f"@attribute {quote(name)} {types[type(c[0])]}" for name, c in columns.items()),
        "@data",
    ]
    for row in rows_of(columns)[1:]:
        cells = [
            "?" if cell is None else repr(cell) if isinstance(cell, float) else quote(cell) for cell in row
        ]
        pairs = [f"{at} {cell}" for at, cell in enumerate(cells) if row[at] not in (0, WORDS[0])]
        lines.append("{" + ",".join(pairs) + "}" if sparse else ",".join(cells))
    return "\n".join(lines)


def write(columns, form, path):
    frame = pd.DataFrame(columns)
    if form in ("xlsx", "ods"):
        frame.to_excel(path.with_suffix("." + form), index=False)
        return path.with_suffix("." + form)
    if form == "xls":
        book = xlwt.Workbook()
        sheet = book.add_sheet("Data")
        for r, row in enumerate(rows_of(columns)):
            for c, cell in enumerate(row):
                sheet.write(
                    r, c, cell, xlwt.easyxf(num_format_str="D-MMM-YY" if isinstance(cell, date) else None)
                )
        book.save(path)
    elif form == "semicolons":
        path.write_bytes(as_text(columns, ";", ",").encode("utf-16"))
    elif form == "csv":
        path.write_bytes(as_text(columns, ",").encode("utf-8-sig"))
    elif "arff" in form:
        path.write_bytes(as_arff(columns, "sparse" in form).encode("utf-8-sig"))
    return {"frame": frame, "pasted": Pasted(as_text(columns, "\t"))}.get(form, path)


@pytest.mark.parametrize(
    "form", ["csv", "semicolons", "pasted", "arff", "sparse arff", "xlsx", "xls", "ods", "frame"]
)
@quick
@given(columns=tables())
def test_tables(tmp_path_factory, form, columns):
    table = read(write(columns, form, tmp_path_factory.getbasetemp() / "round-trip"))
    assert [column.name for column in table.columns] == list(columns)
    for column, cells in zip(table.columns, columns.values(), strict=True):
        convert = {"number": float, "date": date.fromisoformat, "category": str}[column.kind]
        assert [convert(text) if (text := column.cell(row)) else None for row in range(len(table))] == cells


@pytest.mark.parametrize("layout", ["baskets", "indicators", "pairs"])
@quick
@given(
    baskets=st.lists(st.lists(st.sampled_from(WORDS[:-1]), min_size=1, max_size=6), min_size=1, max_size=12)
)
def test_baskets(contents, layout, baskets):
    rows = {
        "baskets": baskets,
        "indicators": [WORDS[:-1], *([int(word in basket) for word in WORDS[:-1]] for basket in baskets)],
        "pairs": [["order", "item"], *([n, item] for n, basket in enumerate(baskets) for item in basket)],
    }[layout]
    stream = io.StringIO()
    csv.writer(stream).writerows(rows)
    read_back = read(Pasted(stream.getvalue()), layout=layout, separator=",")
    assert contents(read_back) == [sorted(set(basket)) for basket in baskets]
