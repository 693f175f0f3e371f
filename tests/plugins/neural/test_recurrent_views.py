"""The recurrent network's views, used by clicking in the real window."""

import numpy as np
from PySide6.QtCore import Qt

from support.samples import SAMPLE

TAGGED = "the\tD\ncat\tN\nsat\tV\n\na\tD\n<b>\tN\nran\tV\n安娜\tP\n\n" * 6


def column(driver, number):
    model = driver.studied("Step by step").table.model()
    return [model.index(row, number).data() for row in range(model.rowCount())]


def test_a_sequence_is_chosen_or_typed_and_both_views_follow(driver, qtbot, tmp_path):
    (path := tmp_path / "story.conll").write_text(TAGGED, encoding="utf-8")
    driver.open(path)
    driver.run("rnn", units=8, epochs=40)
    view = driver.studied("Step by step")
    qtbot.keyClick(view.number, Qt.Key.Key_Up)
    assert column(driver, 1) == ["a", "<b>", "ran", "安娜"]
    assert column(driver, 3) == ["✓ D", "✓ N", "✓ V", "✓ P"]
    assert driver.studied("Hidden state").image.image.shape == (4, 16, 4)
    qtbot.keyClicks(view.typed, "a cat")
    assert column(driver, 2) == ["D", "N"]
    assert driver.studied("Hidden state").image.image.shape == (2, 16, 4)


def test_each_forecast_stands_beside_the_symbol_that_came_next(driver):
    driver.open(SAMPLE["skies"])
    driver.run("rnn", units=8, epochs=2)
    assert [text[2:] for text in column(driver, 3)] == [*column(driver, 1)[1:], ""]
    assert all(column(driver, 2))


def test_a_series_shows_its_latest_values_and_states(driver):
    driver.open(SAMPLE["shop-sales"])
    run = driver.run("rnn", units=8, epochs=2)
    assert column(driver, 0)[-1] == str(len(run.prepared))
    assert column(driver, 3) == [*column(driver, 1)[1:], ""]
    assert not driver.studied("Step by step").typed.isVisible()
    opacity = driver.studied("Hidden state").image.image[..., 3]
    assert np.ptp(opacity) > 0
    assert opacity.max(axis=0).min() == 255  # the slow units too, whose states are small
