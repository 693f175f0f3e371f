"""Fill values are gaps, and real numbers of any size are not."""

import numpy as np
import pandas as pd
import pytest

import fivetribes
from fivetribes.data.readers import read_like

USUAL = [12.5, 0.0, -3.25, 1013.5, 7.0, 8.5]
FILLS = [1e20, float(np.float32(1e20)), -1e30, -9.99e33, 9.96921e36, -3.4e38, -3.4028235e38, 1.797e308]


def as_frame(values):
    return pd.DataFrame({"depth": np.array(values, float), "y": np.arange(len(values)) % 2})


def as_csv(values):
    return "depth,y\n" + "".join(f"{value:.16e},{row % 2}\n" for row, value in enumerate(values))


def as_arff(values):
    head = "@relation r\n@attribute depth numeric\n@attribute y {0,1}\n@data\n"
    return head + as_csv(values).partition("\n")[2]


@pytest.fixture(params=["csv", "arff", "frame"])
def source(request, saved):
    if request.param == "frame":
        return as_frame
    return lambda values: saved({"csv": as_csv, "arff": as_arff}[request.param](values), "d." + request.param)


@pytest.mark.parametrize("fills", [*([fill] for fill in FILLS), [1e30, -1e30], [1e30] * 20])
def test_a_fill_value_is_a_gap_with_a_note(source, fills):
    table = fivetribes.read(source(USUAL + fills))
    np.testing.assert_array_equal(table["depth"].values, USUAL + [np.nan] * len(fills))
    assert any(f"fill value {fills[0]!r} as missing" in note and "To keep it" in note for note in table.notes)


@pytest.mark.parametrize(
    "values",
    [
        pytest.param([0, 12, 512, 900, 4e12], id="one disk image among small files"),
        pytest.param([0, 1, 0, 1, 1, 1.7e12], id="a timestamp among flags"),
        pytest.param([0, 1, 0, 1, 1.7e18, 1.7e18], id="nanoseconds among flags"),
        pytest.param([1, 2, 3, 999_999_999_999_999], id="an ID"),
        pytest.param([0.5, 3, 20, 4.2e45], id="a Bayes factor"),
        pytest.param([70.5, 4000, 5.972e24, 1.989e30], id="masses"),
        pytest.param([1, 1e10, 1e20, 1e30, 1e40], id="a grid of powers"),
        pytest.param([1, 2, 1e20, 1e40, 1e60], id="three powers"),
        pytest.param([0, 1e30, 0, 1e30], id="two values"),
        pytest.param([1, 2, 1e30, 2.5e30], id="a round one among its like"),
        pytest.param(10 ** np.random.default_rng(0).exponential(8, 500), id="a long tail"),
    ],
)
def test_real_numbers_are_kept(source, values):
    table = fivetribes.read(source(values))
    np.testing.assert_allclose(table["depth"].values, values, 1e-15)
    np.testing.assert_allclose(read_like(source(values[-1:]), table)["depth"].values, values[-1:], 1e-15)


def test_a_far_value_that_is_kept_gets_a_note(read_text):
    (note,) = read_text(as_csv([*USUAL, 2.5e30])).notes
    assert "kept 2.5e+30, at line 8" in note
    assert not read_text(as_csv([0, 1, 1.7e12, 1.8e12, 1.9e12])).notes


@pytest.mark.parametrize("marks", ["NA", ""])
def test_missing_marks_turn_it_off_for_new_rows_too(source, marks):
    table = fivetribes.read(source([*USUAL, 1e30]), missing=marks)
    assert table["depth"].values[-1] == 1e30 and not table.notes
    assert read_like(source([1e300]), table)["depth"].values[0] == 1e300


@pytest.mark.parametrize("trained", [USUAL, [*USUAL, 1e30]])
def test_new_rows_are_read_alike_however_few_and_after_saving(source, trained, tmp_path):
    run = fivetribes.fit("logistic", source(trained), target="y")
    fivetribes.save(tmp_path / "p.tribes", run)
    for table in (run.source, fivetribes.load(tmp_path / "p.tribes")[0].source):
        for values, expected in ([1e30], [np.nan]), ([2.5e30, 1e30, 1], [2.5e30, np.nan, 1]):
            new = read_like(source(values), table)
            np.testing.assert_array_equal(new["depth"].values, expected)
            assert any("fill value" in note for note in new.notes)


def test_the_frame_is_left_as_it_was():
    fivetribes.read(frame := as_frame([*USUAL, 1e30, np.inf]))
    assert frame.depth.tolist()[-2:] == [1e30, np.inf]
