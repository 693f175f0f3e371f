"""A large file takes a faster way, which must give just what the way for small files gives."""

import threading

import numpy as np
import pytest

from fivetribes import InputError, read
from fivetribes.data.readers import bulk, delimited, preview, reading, text

ROWS = 1500
LATE = "900,0.25,10001,north,1"


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr(text, "_FIRST_BLOCK", 1000)
    monkeypatch.setattr(bulk, "_BLOCK", 9000)
    monkeypatch.setattr(bulk, "_LARGEST_BLOCK", 9000)
    monkeypatch.setattr(delimited, "_BULK_FROM", 0)


def content_with(late=LATE, end=""):
    rng = np.random.default_rng(0)
    lines = [
        f"{rng.integers(999)},{rng.normal()!r},{10000 + n % 7},{'ab'[n % 2]},{n % 3}" for n in range(ROWS)
    ]
    lines[1000] = late
    return "count,size,area,site,grade\n" + "\n".join(lines) + "\n" + end


def outcome(path, contents):
    try:
        table = read(path)
    except InputError as error:
        return str(error)
    return contents(table), [note for note in table.notes if "counted “" not in note]


@pytest.mark.parametrize("separator", [",", ";", " ", "，"])
@pytest.mark.parametrize(
    "late",
    [
        LATE,
        *(LATE.replace("0.25", cell) for cell in ["", "NA", "n/a", "inf", "about 3", "TRUE", "12%"]),
        *(
            LATE.replace("10001", cell)
            for cell in ["00501", '"00501"', "900719925474099301", "9" * 30, "1.500"]
        ),
        *(LATE.replace("north", cell) for cell in ['"x,\ny"', '5"', '"open', "NA", " A "]),
        *["", ",,,,", LATE[:-2], LATE[:-1], LATE + ",9", LATE + ",", "count,size,area,site,grade"],
    ],
)
def test_a_late_surprise_has_the_same_result(saved, contents, request, late, separator):
    content = content_with(late, "Total,5,,,\n").replace(",", separator)
    path = saved(
        content.replace("0.", "0,").replace("1.", "1,").replace("2.", "2,").replace("3.", "3,")
        if separator == ";"
        else content,
        "data.txt",
    )
    expected = outcome(path, contents)
    request.getfixturevalue("small_blocks")
    assert outcome(path, contents) == expected


def test_rows_that_end_in_a_separator(read_text, contents, small_blocks):
    header, body = content_with().split("\n", 1)
    assert contents(read_text(header + "\n" + body.replace("\n", ",\n"))) == contents(
        read_text(content_with())
    )


def test_progress_and_cancel(saved, small_blocks):
    threads = threading.active_count()
    steps = reading(saved(content_with()))
    halfway = next(step for step in steps if step.total and step.step > step.total / 2)
    assert halfway.stage == "Reading"
    steps.close()
    assert threading.active_count() == threads


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "gb18030"])
def test_the_encoding_is_found_from_the_start_of_the_file(read_text, monkeypatch, small_blocks, encoding):
    monkeypatch.setattr(text, "_SAMPLE_BYTES", 1001)
    content = "剂量,地区,结果\n" + "0.5,华北,好转\n1.25,华南,不变\n" * 400
    assert read_text(content.encode(encoding))["地区"].categories == ("华北", "华南")


def test_a_late_change_of_encoding_is_named(saved, monkeypatch):
    monkeypatch.setattr(text, "_SAMPLE_BYTES", 1000)
    path = saved(content_with(LATE.replace("north", "Zürich")).encode("cp1252"))
    with pytest.raises(InputError, match="Line 1,002"):
        read(path)
    assert read(path, encoding="cp1252")["site"].cell(1000) == "Zürich"


def test_preview_reads_only_the_first_rows(saved, small_blocks):
    assert preview(saved(content_with(LATE + ",9"))).problem is None
