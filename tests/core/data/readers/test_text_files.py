"""Separators, headers, rows that are not data, and files that cannot be read."""

import csv
import gzip
import pickle
import subprocess
import sys

import numpy as np
import pytest

from fivetribes import InputError, read
from fivetribes.data.readers import Ambiguous, Pasted, ReadOptions, job, preview, text


def each_line(template):
    return lambda text: "".join(template.format(*line.split(",")) + "\n" for line in text.splitlines())


def below_header(line):
    return lambda text: text.replace("\n", f"\n{line}\n", 1)


SAME = {
    "tabs": lambda text: text.replace(",", "\t"),
    "bars": lambda text: text.replace(",", "|"),
    "full-width commas": lambda text: text.replace(",", "，"),
    "aligned with spaces": each_line("{:>8} {:>8}  {:<7} {}"),
    "spaces round cells": each_line("{} , {} , {} , {} "),
    "all quoted": each_line('"{}","{}","{}","{}"'),
    "old Mac line ends": lambda text: text.replace("\n", "\r"),
    "no last line end": str.rstrip,
    "padded with NULs": lambda text: text.replace("north", "north\0"),
}
SAME_WITH_NOTE = {
    "title": lambda text: "Trial, spring 2024\n\n" + text,
    "export details": lambda text: "Exported,2024-01-05\nRows,10\nBy,Ann\n" + text,
    "comments": lambda text: "# one, two, three, four, five\n# six\n" + text,
    "group names": lambda text: "Measured,,Recorded,\n" + text,
    "separator line": lambda text: "sep=;\n" + text.replace(",", ";"),
    "code fence": lambda text: f"```\n{text}```\n",
    "units": below_header("mg,kg,,"),
    "dashes for units": below_header("-,-,,"),
    "Markdown": lambda text: below_header("|---|---|---|---|")(each_line("| {} | {} | {} | {} |")(text)),
    "blank line between rows": lambda text: text.replace("\n", "\r\r\n"),
    "trailing separator": each_line("{},{},{},{},"),
    "totals": lambda text: text + "Total,713.5,,\n",
    "Chinese totals": lambda text: text + "3.28,713.5,合计,\n",
    "totals without a label": lambda text: text + "3.28,713.5,,\n",
    "footnote": lambda text: text + "\nSource: the trial office\n",
    "header again": lambda text: text.replace("0.2,", "dose,weight,site,outcome\n0.2,"),
    "letter case": lambda text: text.replace("north", "NORTH", 1).replace("same", "same.", 1),
}


@pytest.mark.parametrize("change", SAME | SAME_WITH_NOTE)
def test_a_file_as_people_save_it_gives_the_clean_table(read_text, clean_text, clean, contents, change):
    table = read_text((SAME | SAME_WITH_NOTE)[change](clean_text), "data.txt")
    assert contents(table) == clean
    assert bool(table.notes) == (change in SAME_WITH_NOTE)


@pytest.mark.parametrize("change", SAME | SAME_WITH_NOTE)
def test_the_previewed_options_give_the_same_table(saved, clean_text, clean, contents, change):
    path = saved((SAME | SAME_WITH_NOTE)[change](clean_text), "data.txt")
    assert contents(read(path, **dict(preview(path).options))) == clean


def test_pasted_cells(clean_text, clean, contents):
    assert contents(read(Pasted(clean_text.replace(",", "\t").replace("\n", "\r\n")))) == clean


@pytest.mark.parametrize(
    ("content", "names", "rows"),
    [
        ("dose\n0,435\n0,12\n", ["dose"], 2),
        ("city\nNew York\nParis\nNew York\n", ["city"], 3),
        ("0,0,0\n0,1,1\n1,0,1\n", ["column 1", "column 2", "column 3"], 3),
        ("sun,no\nrain,yes\nsun,no\nrain,no\nsun,yes\n", ["column 1", "column 2"], 5),
        ("colour,size\nteal,huge\nred,big\nred,small\nblue,big\nblue,small\n", ["colour", "size"], 5),
        ("land,2019,2020\nA,1.5,2.5\nB,10,11\nC,4,5\n", ["land", "2019", "2020"], 3),
        ("0,1,2\n0.5,0.25,0.1\n0.7,0.3,0.9\n", ["0", "1", "2"], 2),
        ('"a" "b"\n"1" 2.5 3\n"2" 4 5\n', ["column 1", "a", "b"], 2),
        ("By,Ann\n\nx,y\n1.5,2\n2.5,3\n3.5,1\n1,1\n", ["x", "y"], 4),
        ('a,b\n"two\nlines",1\n5" pipe,2\n', ["a", "b"], 2),
        ("firm,sales,city\nAcme,3,Rome\nBolt,4,Oslo\nTotal,5,Paris\n", ["firm", "sales", "city"], 3),
        ("a,b\n1,2\n1,2\n2,4\n", ["a", "b"], 3),
    ],
)
def test_header_and_rows(read_text, content, names, rows):
    table = read_text(content)
    assert ([column.name for column in table.columns], len(table)) == (names, rows)


def test_options_overrule_the_file(read_text):
    assert len(read_text("a,b\n1,2\n", header_row=0)) == 2
    assert read_text("1,2\n3,4\n5,6\n", header_row=2)["3"].values.tolist() == [5]
    assert len(read_text("0,1\n0,1\n1,1\n", header_row=1)) == 2
    assert read_text("a:b\n1:2\n", separator=":")["b"].values.tolist() == [2]
    assert read_text("a,b\nŁ,2\n".encode("cp1250"), encoding="cp1250")["a"].cell(0) == "Ł"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        (" \n,,\n", "is empty"),
        ("a,b,c\n", "column names in line 1, but no rows"),
        ("a,b\n?,NA\n,?\n?,?\n", "Every value .* is missing, from column “a”"),
        ("a,b,c\n1.5,2,x\n2.5,3,y\n3.5", "Line 4 .* 1 cell, .* cut short"),
        ("a,b\n1.5,x\n2,5,y\n3.5,x\n", "Line 3 .* 3 cells, but the table has 2 columns"),
        ('a,b\n"x\ny",1\n"z,2\nw,3\n', "Line 4 .* quotation mark"),
        ('a,b\n"x,1\ny,2\n"z",3\n', "Line 2 .* quotation mark"),
        (bytes(5000), "binary data from line 1"),
        (np.random.default_rng(0).bytes(5000), "not a workbook, nor text"),
        (gzip.compress(b"a,b\n1,2\n", mtime=0), "gzip archive"),
        ('[{"a": 1}]', "is JSON"),
        ("<html><table>", "web page"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_bad_input_gets_one_clear_message(saved, content, message):
    with pytest.raises(InputError, match=message):
        read(saved(content))
    assert preview(saved(content)).problem is not None


def test_an_overlong_cell_is_named(read_text):
    usual = csv.field_size_limit(1000)  # other libraries change it
    try:
        with pytest.raises(InputError, match=r"Line 2 .* cell of over 1,000"):
            read_text("a,b\n1," + "x" * 2000)
    finally:
        csv.field_size_limit(usual)


def test_bad_sources_and_options(tmp_path, inputs):
    for source, options, message in [
        (tmp_path / "absent.csv", {}, "no file"),
        (tmp_path, {}, "folder"),
        (3, {}, "cannot be read"),
        (inputs / "clean.csv", {"seperator": ";"}, "Did you mean “separator”"),
        (inputs / "clean.csv", {"separator": ";;"}, "one character"),
        (inputs / "clean.csv", {"encoding": "klingon"}, "an encoding such as"),
        (inputs / "clean.csv", {"header_row": 99}, "Row 99"),
        (inputs / "clean.csv", {"kinds": {"dosse": "text"}}, "Did you mean “dose”"),
        (inputs / "gbk.csv", {"encoding": "utf-8"}, "Line 1 .* not Unicode"),
    ]:
        with pytest.raises(InputError, match=message):
            read(source, **options)


def test_short_rows_are_asked_about(read_text, clean_text):
    content = clean_text.replace("90.0,east,same", "90.0,east")
    with pytest.raises(Ambiguous, match="Line 7") as asked:
        read_text(content, layout="table")
    assert pickle.loads(pickle.dumps(asked.value)).option == "uneven_rows"  # it can cross processes
    assert read_text(content, uneven_rows="fill")["outcome"].missing == 1
    assert len(read_text(content, uneven_rows="skip")) == 9


@pytest.mark.parametrize(
    ("module", "limit", "message"),
    [(text, "MOST_BYTES", "GB"), (job, "MOST_CELLS", "cells"), (job, "MOST_COLUMNS", "columns")],
)
def test_limits(inputs, monkeypatch, module, limit, message):
    monkeypatch.setattr(module, limit, 3)
    with pytest.raises(InputError, match=f"{message}, and the limit is"):
        read(inputs / "clean.csv")


def test_preview_shows_raw_rows_and_settled_options(inputs):
    shown = preview(inputs / "semicolon-decimal-comma.csv")
    assert (shown.rows[1], shown.problem) == (("0,435", "61,5", "north", "better"), None)
    assert shown.options == ReadOptions(
        encoding="utf-8", separator=";", header_row=1, decimal=",", layout="table"
    )


def test_a_small_file_needs_no_heavy_import(inputs):
    script = (
        "import sys, fivetribes; fivetribes.read(sys.argv[1]); print({'pandas', 'numba'} & set(sys.modules))"
    )
    done = subprocess.run(
        [sys.executable, "-c", script, inputs / "clean.csv"], capture_output=True, text=True
    )
    assert done.stdout.strip() == "set()"


@pytest.mark.parametrize("rows", [2, 30, 1000])
@pytest.mark.parametrize("word", ["£5 off", "¥5 off", "high ℃", "✓", "√", "≥60", "é"])
def test_utf_8_with_few_symbols_is_not_garbled(read_text, word, rows):
    table = read_text("bmi,group\n" + "".join(f"{20 + i % 9}.5,{word}\n" for i in range(rows)))
    assert table["group"].categories == (word,)


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        *((encoding, words) for encoding in ("gbk", "big5") for words in ("男 女", "是 否")),
        *(("cp1251", words) for words in ("Да Нет", "Да Не", "Так Ні", "мёд чай")),
    ],
)
def test_two_words_are_enough_to_tell_an_older_encoding(tmp_path, encoding, words):
    rows = "".join(f"{n},{n / 7:.2f},{word}\n" for n, word in enumerate(words.split() * 15))
    (tmp_path / "few.csv").write_bytes(f"a,b,c\n{rows}".encode(encoding))
    assert set(read(tmp_path / "few.csv")["c"].categories) == set(words.split())
