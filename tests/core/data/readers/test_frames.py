import numpy as np
import pandas as pd
import pytest

from fivetribes import InputError, read


def test_floats_are_shared_with_the_frame():
    frame = pd.DataFrame(np.random.default_rng(0).random((50, 3)))
    assert all(np.shares_memory(column.values, frame[int(column.name)]) for column in read(frame).columns)


def test_every_dtype_and_the_frame_is_unchanged():
    frame = pd.DataFrame(
        {
            "float": [1.5, np.inf],
            "nullable": pd.array([1, None], "Int64"),
            "long": [900719925474099301, 900719925474099302],
            "flag": pd.array([True, None], "boolean"),
            "when": pd.to_datetime(["2024-02-03 01:00+01:00", None]),
            "wait": pd.to_timedelta([60, None], "s"),
            "mixed": [2.5, "3"],
            "word": [" b", None],
            "size": pd.Categorical(["small", None], ["small", "large"]),
        }
    )
    before = frame.copy()
    table = read(frame)
    assert [(c.kind, c.cell(0), c.cell(1)) for c in table.columns] == [
        ("number", "1.5", ""),
        ("number", "1", ""),
        ("category", "900719925474099301", "900719925474099302"),
        ("category", "True", ""),
        ("date", "2024-02-03", ""),
        ("number", "60", ""),
        ("number", "2.5", "3"),
        ("category", "b", ""),
        ("category", "small", ""),
    ]
    assert table["size"].categories == ("small", "large")
    assert read(frame, kinds={"nullable": "category"})["nullable"].categories == ("1",)
    pd.testing.assert_frame_equal(frame, before)


def test_a_frame_means_what_its_file_means(inputs, contents, clean):
    assert contents(read(pd.read_csv(inputs / "clean.csv"))) == clean
    assert contents(read(pd.read_csv(inputs / "clean.csv", dtype=str))) == clean


@pytest.mark.parametrize(
    ("frame", "message"), [({"a": []}, "no rows"), ({"a": [[1], [2]]}, "“a” holds lists")]
)
def test_unusable_frames(frame, message):
    with pytest.raises(InputError, match=message):
        read(pd.DataFrame(frame))


@pytest.mark.parametrize("missing", [None, ["7"]])
def test_neighbouring_numbers_read_as_each_does_alone(missing):
    frame = pd.DataFrame(
        {
            "single": np.array([0.5, np.nan], np.float32),
            "infinite": [1.5, -np.inf],
            "empty": [np.nan, np.nan],
            "long": [900719925474099301, 900719925474099302],
            "whole": np.array([7, 8], np.uint8),
        }
    )
    together = read(frame, missing=missing)
    for column in together.columns:
        alone = read(frame[[column.name]], missing=missing).columns[0]
        assert (column.kind, column.cell(0), column.cell(1)) == (alone.kind, alone.cell(0), alone.cell(1))
    assert together["long"].kind == "category" and together["infinite"].missing == 1
    assert together["whole"].missing == bool(missing)
