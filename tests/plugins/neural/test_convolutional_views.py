"""The convolutional network's views, in the real window."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPointF, Qt

import fivetribes
from fivetribes_plugins.neural.convolutional.likeness import Likeness
from support.handwriting import FORMS, drawn
from support.samples import SAMPLE

LEFT = Qt.MouseButton.LeftButton


def draw_on(qtbot, pad, strokes):
    for stroke in strokes:
        points = [(pad.square.topLeft() + QPointF(*point) * pad.square.width()).toPoint() for point in stroke]
        qtbot.mousePress(pad, LEFT, pos=points[0])
        for point in points[1:]:
            qtbot.mouseMove(pad, point)
        qtbot.mouseRelease(pad, LEFT, pos=points[-1])


def as_strokes(arrays):
    return [[QPointF(*point) for point in stroke] for stroke in arrays]


def test_digits_drawn_with_the_mouse_or_the_keys_are_recognised(driver, qtbot):
    driver.open(SAMPLE["digits"])
    driver.check_with("none")
    driver.run("cnn")
    view, rng = driver.studied("Draw"), np.random.default_rng(0)
    assert view.answer.text() == "Nothing drawn" and not view.clear.isEnabled()
    for digit, forms in FORMS.items():
        draw_on(qtbot, view.pad, drawn(forms[0], rng))
        assert view.answer.text() == f"It says “{digit}”"
        assert view.table.record_at(0) == int(digit)
        driver.click(view.clear)
    keys = Qt.Key
    for key in [keys.Key_Space, *[keys.Key_Right] * 5, *[keys.Key_Down, keys.Key_End] * 4, keys.Key_Space]:
        qtbot.keyClick(view.pad, key)
    assert view.answer.text() == "It says “7”"
    qtbot.keyClick(view.pad, keys.Key_Backspace)
    assert view.answer.text() == "Nothing drawn"


def test_mistakes_are_of_unseen_rows_and_lead_to_their_feature_maps(driver, qtbot):
    driver.open(SAMPLE["strokes"])
    run = driver.run("cnn", epochs=1, filters=(5, 7))
    answers = run.evaluations["cv"].predictions
    wrong = answers.rows[answers.predicted != answers.truth]
    mistakes = driver.studied("Mistakes")
    assert len(mistakes.gallery) == len(wrong) > 0
    assert f"Wrong on {len(wrong)} of 48 unseen pictures" in mistakes.caption.sentence
    qtbot.keyClick(mistakes.gallery.grid, Qt.Key.Key_End)
    maps = driver.studied("Feature maps")
    row = maps.number.value() - 1
    assert row in wrong
    picture = run.model.lens.layout.pictures(run.prepared.X[[row]])[0]
    assert np.array_equal(mistakes.gallery.grid.content.pictures[-1], picture)
    maps.layer.set_value(1)
    assert np.array_equal(
        driver.studied("Feature maps").gallery.grid.content.pictures, run.model.feature_maps(picture)[1]
    )
    filters = driver.view("Filters")
    driver.until(lambda: len(filters.gallery) == 5)
    filters.layer.set_value(1)
    driver.until(lambda: len(filters.gallery) == 7)


def test_it_is_set_aside_for_a_table_that_is_not_pictures(driver):
    driver.open(SAMPLE["breast-cancer"])
    assert "needs pictures" in driver.page.algorithms.items["cnn"].toolTip(0)


@pytest.mark.parametrize(("paper", "ink"), [((0.0,), (1.0,)), ((1.0,), (0.1,)), ((1, 1, 0.8), (0, 0, 0.5))])
def test_a_drawing_takes_the_pictures_colours_size_and_place(qapp, paper, ink):
    pictures = np.tile(np.array(paper, float), (3, 20, 30, 1))
    pictures[:, 2:12, 15:25], pictures[:, 4:10, 17:23] = ink, paper
    ring = np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)]) * 0.2 + [0.1, 0.7]
    likeness = Likeness.of(pictures)
    assert np.abs(likeness.picture(as_strokes([ring])) - pictures[0]).mean() < 0.02
    left_alone = np.abs(likeness.picture(as_strokes([ring]), fitted=False) - paper).sum(axis=2)
    assert left_alone[12:, :12].sum() == pytest.approx(left_alone.sum()) and left_alone.any()


def test_a_dot_on_blank_pictures_is_still_a_picture(qapp):
    assert np.isfinite(Likeness.of(np.zeros((2, 4, 4, 1))).picture(as_strokes([[(0.5, 0.5)]]))).all()


def test_dark_digits_on_light_paper_are_recognised_too(qapp):
    frame = pd.read_csv(SAMPLE["digits"])
    frame.iloc[:, :64] = 255 - 15 * frame.iloc[:, :64]
    run, rng = fivetribes.fit("cnn", frame, epochs=12), np.random.default_rng(0)
    likeness = Likeness.of(run.model.lens.layout.pictures(run.prepared.X))
    pictures = [likeness.picture(as_strokes(drawn(form, rng))) for forms in FORMS.values() for form in forms]
    assert np.sum(run.model.chances(np.array(pictures)).argmax(axis=1) == np.arange(20) // 2) >= 18
